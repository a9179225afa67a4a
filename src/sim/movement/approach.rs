//! Walking into range of a cast.

use super::stride::Stride;
use super::target::{self, approached_site};
use super::{pursuit, walk};
use crate::codec::SmallList;
use crate::command::Order;
use crate::host::Site;
use crate::num::Num;
use crate::sim::query::Query;
use crate::sim::{Sim, orders};
use crate::state::rows::{Context, Course, Goal, Path, WaitingOrder, Walk};
use crate::vocabulary::{Entity, Reason};

/// How near a caster walks, so that a small step does not put its target out of range again.
pub(crate) fn reach_for(range: Num) -> Num {
    range.scaled(9.into(), 10.into())
}

/// The inverse of [`reach_for`].
pub(super) fn range_for(reach: Num) -> Num {
    reach.scaled(10.into(), 9.into())
}

/// Whether the unit's path ends out of range of what it means to get within `reach` of.
pub(crate) fn path_falls_short(
    query: &Query<'_, '_>,
    unit: Entity,
    there: Site,
    reach: Num,
) -> bool {
    let path = query.state().get::<Path>(unit.index()).filter(|it| it.course == Course::FallsShort);
    path.and_then(|path| path.corners.last()).zip(there.position).is_some_and(|(&end, goal)| {
        !query.in_range(Site { entity: Some(unit), position: Some(end) }, there, range_for(reach))
            && !end.within(goal, target::touch_distance(query, unit, there))
    })
}

/// Sets off for the waiting order's target, or else its point.
pub(crate) fn start_approach(
    sim: &mut Sim<'_>,
    unit: Entity,
    target: Option<Entity>,
    range: Num,
    context: &Context,
) {
    let query = &sim.query();
    let Some((here, there)) = query.site(unit).zip(approached_site(query, unit, target)) else {
        return;
    };
    let gap = query.distance(here, there).unwrap_or_default().settled();
    // Where walks find ways, the game is asked as it is for any walk.
    let route = (!sim.rules.edition.walks_find_ways).then(|| sim.game.route(unit, there, sim.view));
    let route = route.flatten().unwrap_or_default();
    let waypoints: SmallList<_> =
        route.into_iter().take(Order::MAX_ITEMS).map(|point| point.clamped()).collect();
    let reach = reach_for(range.max(Num::ZERO));
    let goal = Goal::Approach { target, reach, gap, progressed: sim.now() };
    let walk = Walk { waypoints, ..Walk::new(goal, context.origin.lineage.request) };
    sim.view.state.start_walk(unit.index(), walk);
}

/// Gives `None` once it has arrived, lost its target, or given up.
pub(super) fn advance(sim: &mut Sim<'_>, walk: &mut Walk, stride: &mut Stride) -> Option<()> {
    let Goal::Approach { target, reach, gap, progressed } = walk.goal else { return None };
    let (unit, index) = (stride.unit, stride.unit.index());
    let Some(there) = approached_site(&sim.query(), unit, target) else {
        orders::lose_target(sim, unit);
        return None;
    };
    let is_held = stride.left <= Num::ZERO;
    let on_route = !walk::pass_waypoints(sim, walk, stride);
    if on_route {
        stride.left = Num::ZERO;
    }
    let range = range_for(reach);
    let within = walk::step_within_reach(sim, walk.goal, there, reach, stride);
    stride.finish(sim);
    let query = &sim.query();
    let here = query.site(unit)?;
    // Bodies may touch and still be out of range.
    if within
        && (target::touch_distance(query, unit, there) == Num::ZERO
            || query.in_range(here, there, range))
    {
        pursuit::note(sim, unit, there, reach, stride.left, Some(range));
        return None;
    }
    let path = query.state().get::<Path>(index);
    let along_path = path.zip(here.position).map(|(path, from)| path.length_from(from));
    let new_gap = along_path.or_else(|| query.distance(here, there)).unwrap_or_default().settled();
    let is_kept = query.state().get::<WaitingOrder>(index)?.activation.keep;
    let waits = ((is_held || stride.deflected) && is_kept && query.rules.edition.kept_orders_wait)
        || path.is_some_and(|path| path.course == Course::Awaited);
    // A route may lead away at first, so on one any change of distance counts.
    let progressed =
        if waits || new_gap < gap || (on_route && new_gap != gap) { sim.now() } else { progressed };
    if sim.now().saturating_sub(progressed) >= sim.rules.game.tick_rate.div_ceil(2) {
        let waiting = orders::take_main(sim, index)?;
        orders::refuse(sim, unit, waiting.refusal(Reason::OutOfRange.into()));
        return None;
    }
    walk.goal = Goal::Approach { target, reach, gap: new_gap, progressed };
    Some(())
}

/// A target that moved later in entity order may have closed the rest of the gap itself.
pub(crate) fn end_approach_within_reach(sim: &mut Sim<'_>, unit: Entity) -> Option<()> {
    let query = &sim.query();
    let goal = query.state().get::<Walk>(query.state().index_of(unit)?)?.goal;
    let Goal::Approach { target, reach, .. } = goal else { return None };
    let (there, here) = (approached_site(query, unit, target)?, query.site(unit)?);
    let is_there =
        query.in_range(here, there, reach) && !target::is_screened(query, unit, goal, here, there);
    is_there.then(|| sim.view.state.end_walk(unit.index()))
}
