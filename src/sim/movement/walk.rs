//! Walking along waypoints, chasing, and walking into range.

use super::pursuit;
use crate::codec::SmallList;
use crate::command::{Order, Origin};
use crate::host::Site;
use crate::num::{Direction, Num, Point};
use crate::sim::{Sim, listeners, orders};
use crate::state::Event;
use crate::state::rows::{Body, BotState, Context, Goal, WaitingOrder, Walk};
use crate::vocabulary::{Entity, EventKind, Reason};

/// One unit's walking on one tick.
pub(super) struct Stride {
    pub body: Body,
    /// The distance that it may still go.
    pub left: Num,
    pub blocked: bool,
}

/// Sets off for 0.9 of `range` from the waiting order's target, or else its point.
pub(crate) fn start_approach(
    sim: &mut Sim<'_>,
    unit: Entity,
    target: Option<Entity>,
    range: Num,
    context: &Context,
) {
    let Some((here, there)) = sim.query().site(unit).zip(approached_site(sim, unit, target)) else {
        return;
    };
    let route = sim.game.route(unit, there, sim.view).unwrap_or_default();
    let waypoints: SmallList<_> =
        route.into_iter().take(Order::MAX_ITEMS).map(|point| point.clamped()).collect();
    let goal = Goal::Approach {
        target,
        reach: range.max(Num::ZERO).scaled(9.into(), 10.into()),
        gap: sim.query().distance(here, there).unwrap_or_default().settled(),
        progressed: sim.now(),
    };
    let request = context.origin.lineage.request;
    sim.view.state.put(unit.index(), Walk { goal, waypoints, passed: 0, request });
}

fn approached_site(sim: &mut Sim<'_>, unit: Entity, target: Option<Entity>) -> Option<Site> {
    match target {
        Some(target) => sim.query().site(target),
        None => sim.state().get::<WaitingOrder>(unit.index())?.activation.aim.point.map(Site::from),
    }
}

/// A unit that was `pushed` on this tick goes nowhere by itself, but its goal is still judged.
pub(super) fn advance_walk(sim: &mut Sim<'_>, unit: Entity, pushed: bool) {
    let index = unit.index();
    let Some(mut walk) = sim.state().get::<Walk>(index).cloned() else { return };
    let still = pushed || sim.state().has_any(index, &sim.rules.game.disabled_by);
    let speed = sim
        .rules
        .game
        .speed
        .filter(|_| !still)
        .map(|speed| sim.state().value(index, speed).current);
    let left = sim.per_tick(speed.unwrap_or_default());
    let mut stride = Stride { body: sim.state().body(index), left, blocked: false };
    let goes_on = match walk.goal {
        Goal::Arrive => walk_to_the_end(sim, unit, &mut walk, &mut stride),
        Goal::Chase { .. } => advance_chase(sim, unit, &mut walk, &mut stride).is_some(),
        Goal::Approach { .. } => advance_approach(sim, unit, &mut walk, &mut stride).is_some(),
    };
    if !goes_on {
        sim.view.state.remove::<Walk>(index);
    } else if sim.state().get::<Walk>(index) != Some(&walk) {
        sim.view.state.put(index, walk);
    }
}

/// Goes toward `goal`, and gives whether it got to within `reach` of it.
fn stride_toward(sim: &Sim<'_>, stride: &mut Stride, goal: Point, reach: Num) -> bool {
    let Some(from) = stride.body.position else { return true };
    if sim.game.owns_movement() {
        return from.within(goal, reach.max(stride.left));
    }
    if from.within(goal, reach) {
        return true;
    }
    if stride.left <= Num::ZERO {
        return false;
    }
    let needed = from.distance(goal) - reach;
    let arrives = needed.settled() <= stride.left.settled();
    let wanted = from.toward(goal, if arrives { needed } else { stride.left });
    let to = super::short_of_walls(sim, from, wanted);
    stride.left = if arrives { (stride.left - needed).max(Num::ZERO) } else { Num::ZERO };
    stride.blocked = to != wanted;
    stride.body = Body {
        position: Some(to),
        facing: Direction::between(from, goal).unwrap_or(stride.body.facing),
    };
    arrives && !stride.blocked
}

/// Gives whether it has passed every waypoint.
fn pass_waypoints(sim: &Sim<'_>, walk: &mut Walk, stride: &mut Stride) -> bool {
    while let Some(&waypoint) = walk.waypoints.get(walk.passed as usize) {
        if !stride_toward(sim, stride, waypoint, Num::ZERO) {
            return false;
        }
        walk.passed += 1;
    }
    true
}

fn walk_to_the_end(sim: &mut Sim<'_>, unit: Entity, walk: &mut Walk, stride: &mut Stride) -> bool {
    let arrived = pass_waypoints(sim, walk, stride);
    sim.view.state.set_body(unit.index(), stride.body);
    !arrived && !stride.blocked
}

/// Gives `None` once the quarry is dead or gone.
fn advance_chase(
    sim: &mut Sim<'_>,
    unit: Entity,
    walk: &mut Walk,
    stride: &mut Stride,
) -> Option<()> {
    let Goal::Chase { quarry, reach, within: was_within } = walk.goal else { return None };
    let there = sim.query().site(quarry).filter(|_| sim.state().is_alive(quarry))?;
    let within = step_within_reach(sim, unit, there, reach, stride);
    if within && sim.state().get::<BotState>(unit.index()).is_some() {
        pursuit::note(sim, unit, there, reach, stride.left, None);
    }
    if within != was_within {
        walk.goal = Goal::Chase { quarry, reach, within };
        let mut origin = Origin::default();
        origin.lineage.set_request(walk.request);
        let kind = if within { EventKind::Reached } else { EventKind::Exited };
        listeners::emit(sim, Event::new(kind, Some(unit), Some(quarry)), &origin);
    }
    Some(())
}

/// Takes the rest of the stride toward a site, and gives whether the unit ends within reach.
pub(super) fn step_within_reach(
    sim: &mut Sim<'_>,
    unit: Entity,
    there: Site,
    reach: Num,
    stride: &mut Stride,
) -> bool {
    let here = |stride: &Stride| Site { entity: Some(unit), position: stride.body.position };
    if !sim.query().in_range(here(stride), there, reach)
        && let Some(goal) = there.position
    {
        let reach = reach + sim.query().edge(here(stride)) + sim.query().edge(there);
        // By the game's own measure it may be too far even when the straight line is not.
        let close_by_line = stride.body.position.is_some_and(|from| from.within(goal, reach));
        stride_toward(sim, stride, goal, if close_by_line { Num::ZERO } else { reach });
    }
    sim.view.state.set_body(unit.index(), stride.body);
    sim.query().in_range(here(stride), there, reach)
}

/// Gives `None` once it has arrived, lost its target, or given up.
fn advance_approach(
    sim: &mut Sim<'_>,
    unit: Entity,
    walk: &mut Walk,
    stride: &mut Stride,
) -> Option<()> {
    let Goal::Approach { target, reach, gap, progressed } = walk.goal else { return None };
    let Some(there) = approached_site(sim, unit, target) else {
        orders::lose_target(sim, unit);
        return None;
    };
    let is_held = stride.left <= Num::ZERO;
    let on_route = !pass_waypoints(sim, walk, stride);
    if on_route {
        stride.left = Num::ZERO;
    }

    if step_within_reach(sim, unit, there, reach, stride) {
        pursuit::note(
            sim,
            unit,
            there,
            reach,
            stride.left,
            Some(reach.scaled(10.into(), 9.into())),
        );
        return None;
    }
    let here = sim.query().site(unit)?;
    let new_gap = sim.query().distance(here, there).unwrap_or_default().settled();
    // A route may lead away at first, so on one any change of distance counts.
    let is_kept = sim.state().get::<WaitingOrder>(unit.index())?.activation.keep;
    let waits = is_held && is_kept && sim.rules.edition.kept_orders_wait;
    let progressed =
        if waits || new_gap < gap || (on_route && new_gap != gap) { sim.now() } else { progressed };
    if sim.now().saturating_sub(progressed) >= sim.rules.game.tick_rate.div_ceil(2) {
        let waiting = orders::take_main(sim, unit.index())?;
        orders::refuse(sim, unit, waiting.refusal(Reason::OutOfRange.into()));
        return None;
    }
    walk.goal = Goal::Approach { target, reach, gap: new_gap, progressed };
    Some(())
}

/// A target that moved later in entity order may have closed the rest of the gap itself.
pub(crate) fn end_approach_within_reach(sim: &mut Sim<'_>, unit: Entity) -> Option<()> {
    let walk = sim.state().get::<Walk>(sim.state().index_of(unit)?)?;
    let Goal::Approach { target, reach, .. } = walk.goal else { return None };
    let (there, here) = (approached_site(sim, unit, target)?, sim.query().site(unit)?);
    sim.query().in_range(here, there, reach).then(|| sim.view.state.remove::<Walk>(unit.index()))
}
