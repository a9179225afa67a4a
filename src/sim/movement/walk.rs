//! Walking along waypoints, steering and chasing.

use super::stride::Stride;
use super::target::{self, Target};
use super::{approach, crowd, pursuit, turn};
use crate::command::Origin;
use crate::host::Site;
use crate::num::{Direction, Num, Point};
use crate::sim::{Sim, bots, listeners};
use crate::space::Deflection;
use crate::state::Event;
use crate::state::rows::{AttackMove, BotState, Cast, Goal, Walk};
use crate::vocabulary::{Entity, EventKind};

/// A unit that was `pushed` on this tick goes nowhere by itself, but its goal is still judged.
#[inline(always)]
pub(super) fn advance_walk(sim: &mut Sim<'_>, unit: Entity, pushed: bool) {
    if stands_by_its_quarry(sim, unit, pushed).is_none() {
        take_stride(sim, unit, pushed);
    }
}

#[inline(never)]
fn take_stride(sim: &mut Sim<'_>, unit: Entity, pushed: bool) {
    let index = unit.index();
    let Some(mut walk) = sim.state().get::<Walk>(index).cloned() else { return };
    let left = stride_length(sim, index, pushed);
    let stride = &mut Stride::new(sim, unit, left);
    let goes_on = match walk.goal {
        Goal::Arrive => advance_move(sim, &mut walk, stride),
        Goal::Chase { .. } => advance_chase(sim, &mut walk, stride).is_some(),
        Goal::Approach { .. } => approach::advance(sim, &mut walk, stride).is_some(),
        Goal::Steer { way } => {
            steer(sim, way, stride);
            true
        }
    };
    if !goes_on {
        return sim.view.state.end_walk(index);
    }
    crowd::note_progress(sim, &walk, stride, left);
    if sim.state().get::<Walk>(index) != Some(&walk) {
        sim.view.state.put(index, walk);
    }
}

#[inline(always)]
fn stride_length(sim: &Sim<'_>, index: u32, pushed: bool) -> Num {
    let still = pushed
        || sim.state().has_any(index, &sim.rules.game.disabled_by)
        || sim.state().is_attached(index);
    if still { Num::ZERO } else { sim.per_tick(sim.state().speed(index)) }
}

/// Most of a battle is bots that are within reach already, for whom a walk changes no row.
#[inline(always)]
fn stands_by_its_quarry(sim: &mut Sim<'_>, unit: Entity, pushed: bool) -> Option<()> {
    let (query, index) = (&sim.query(), unit.index());
    let state = query.state();
    let goal = state.get::<Walk>(index)?.goal;
    let Goal::Chase { quarry, reach, within: true } = goal else { return None };
    let is_plain = !state.solid_or_wall().contains(index)
        && state.get::<AttackMove>(index).is_none()
        && state.get::<BotState>(index).is_some();
    (is_plain && state.is_alive(quarry)).then_some(())?;
    let here = Site { entity: Some(unit), position: state.body(index).position };
    let there = Site { entity: Some(quarry), position: state.body(quarry.index()).position };
    if !query.in_range(here, there, reach) || target::is_screened(query, unit, goal, here, there) {
        return None;
    }
    pursuit::note(sim, unit, there, reach, stride_length(sim, index, pushed), None);
    Some(())
}

fn steer(sim: &mut Sim<'_>, way: Point, stride: &mut Stride) -> Option<()> {
    let cast = sim.state().get::<Cast>(stride.unit.index()).map(|cast| cast.ability);
    let turning = sim.state().turning_order(stride.unit.index()).map(|it| it.activation.ability);
    let is_held = cast.into_iter().chain(turning).any(|id| sim.rules.abilities[id].stationary);
    let from = stride.body.position.filter(|_| !is_held && !sim.game.owns_movement())?;
    let heading = Direction::between(Point::default(), way).filter(|_| stride.left > Num::ZERO)?;
    let wanted = from.offset(heading, stride.left * Point::default().distance(way).min(Num::ONE));
    let to =
        crowd::step_among_bodies(sim, stride.unit, [from, wanted], wanted).unwrap_or_else(|| {
            sim.query().slide(stride.unit, [from, wanted], Deflection::Glance, |_, _| None)
        });
    (stride.body.position, stride.body.facing) = (Some(to), heading);
    super::travel::note_leg(sim, stride.unit.index(), from, to);
    stride.finish(sim);
    Some(())
}

/// Gives whether it has passed every waypoint.
pub(super) fn pass_waypoints(sim: &mut Sim<'_>, walk: &mut Walk, stride: &mut Stride) -> bool {
    let (unit, first) = (stride.unit, walk.passed);
    while (walk.passed as usize) < walk.waypoints.len() {
        let Some(target) = target::target_of(&sim.query(), unit, walk) else { return false };
        if walk.passed != first && !super::paths::may_set_off(sim, stride, target) {
            return false;
        }
        let reached =
            stride.along_path(sim, target) && stride.toward(sim, target.point, target.short);
        if !reached && !crowd::is_beside(sim, stride, walk, target) {
            // A waypoint that cannot be reached is skipped, if there is another to go on to.
            let goes_on = walk.repeats || walk.passed as usize + 1 < walk.waypoints.len();
            if !(stride.blocked && goes_on && sim.rules.edition.walks_find_ways) {
                return false;
            }
            stride.blocked = false;
        }
        walk.passed += 1;
        sim.view.state.forget_way(unit.index());
    }
    true
}

fn advance_move(sim: &mut Sim<'_>, walk: &mut Walk, stride: &mut Stride) -> bool {
    let arrived = pass_waypoints(sim, walk, stride);
    stride.finish(sim);
    if arrived && walk.repeats {
        walk.passed = 0;
        return true;
    }
    if !arrived && !stride.blocked {
        return true;
    }
    sim.view.state.remove::<AttackMove>(stride.unit.index());
    if sim.view.corrections.moves_report_ending {
        let kind = if arrived { EventKind::Arrived } else { EventKind::Stuck };
        announce(sim, Event::new(kind, Some(stride.unit), None).at(stride.body.position), walk);
    }
    false
}

fn announce(sim: &mut Sim<'_>, event: Event, walk: &Walk) {
    let mut origin = Origin::default();
    sim.query().set_request(&mut origin.lineage, walk.request);
    listeners::emit(sim, event, &origin);
}

/// Gives `None` once the quarry is dead or gone.
fn advance_chase(sim: &mut Sim<'_>, walk: &mut Walk, stride: &mut Stride) -> Option<()> {
    let Goal::Chase { quarry, reach, within: was_within } = walk.goal else { return None };
    let unit = stride.unit;
    let there = sim.query().site(quarry).filter(|_| sim.state().is_alive(quarry))?;
    let within = step_within_reach(sim, walk.goal, there, reach, stride);
    if sim.state().get::<AttackMove>(unit.index()).is_some() {
        if within {
            pursuit::note(sim, unit, there, reach, stride.left, Some(approach::range_for(reach)));
        }
        return Some(());
    }
    if within && sim.state().get::<BotState>(unit.index()).is_some() {
        pursuit::note(sim, unit, there, reach, stride.left, None);
    }
    if within != was_within {
        walk.goal = Goal::Chase { quarry, reach, within };
        let kind = if within { EventKind::Reached } else { EventKind::Exited };
        announce(sim, Event::new(kind, Some(unit), Some(quarry)), walk);
    }
    Some(())
}

/// Takes the rest of the stride toward a site, and gives whether the unit ends within reach.
pub(super) fn step_within_reach(
    sim: &mut Sim<'_>,
    goal: Goal,
    there: Site,
    reach: Num,
    stride: &mut Stride,
) -> bool {
    let unit = stride.unit;
    let here = |stride: &Stride| Site { entity: Some(unit), position: stride.body.position };
    let touch = target::touch_distance(&sim.query(), unit, there);
    let is_within = |sim: &mut Sim<'_>, here: Site| {
        let query = &sim.query();
        let touches = || {
            here.position.zip(there.position).is_some_and(|(here, there)| here.within(there, touch))
        };
        (query.in_range(here, there, reach) || (touch > Num::ZERO && touches()))
            && !target::is_screened(query, unit, goal, here, there)
    };
    let mut within = is_within(sim, here(stride));
    if let Some(point) = there.position.filter(|_| !within) {
        let short = (reach + sim.query().edge(here(stride)) + sim.query().edge(there)).max(touch);
        if stride.along_path(sim, Target { site: there, point, short }) {
            // By the game's own measure it may be too far even when the straight line is not.
            let is_close = stride.body.position.is_some_and(|from| from.within(point, short));
            if !is_close || !is_within(sim, here(stride)) {
                let from = stride.body.position;
                stride.toward(sim, point, if is_close { Num::ZERO } else { short });
                turn::note_pursuer(
                    sim,
                    unit,
                    there.entity.filter(|_| stride.body.position != from),
                );
            }
        }
        stride.finish(sim);
        within = is_within(sim, here(stride));
    }
    if within && touch > Num::ZERO {
        close_in(sim, goal, there, reach, stride);
    }
    if within || stride.blocked {
        crowd::hold_ground(sim, unit);
    }
    within
}

/// Touching leaves a little room, which a short range may not allow. It then walks right up.
fn close_in(
    sim: &mut Sim<'_>,
    goal: Goal,
    there: Site,
    reach: Num,
    stride: &mut Stride,
) -> Option<()> {
    let (query, unit, other) = (&mut sim.query(), stride.unit, there.entity?);
    let here = Site { entity: Some(unit), position: stride.body.position };
    (!query.in_range(here, there, reach)).then_some(())?;
    let is_for_one_ability = matches!(goal, Goal::Approach { .. })
        || query.state().get::<AttackMove>(unit.index()).is_some();
    let range = match is_for_one_ability {
        true => approach::range_for(reach),
        false => bots::shortest_range(query, unit, other, reach)?,
    };
    (!query.in_range(here, there, range)).then_some(())?;
    let radii = query.state().radius(unit.index()) + query.state().radius(other.index());
    stride.toward(sim, there.position?, radii);
    stride.finish(sim);
    Some(())
}
