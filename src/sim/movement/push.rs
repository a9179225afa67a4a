//! Pushes: movement along a fixed line, in place of walking.

use crate::num::{Direction, Num};
use crate::rules::tables::InterceptKind;
use crate::sim::{Sim, actions, listeners, turns};
use crate::state::rows::{Context, Push};
use crate::verbs::{Call, Verb};
use crate::vocabulary::Entity;

/// A push that may not start runs no `on_end`, and does not stop a push that is under way.
pub(crate) fn may_push(sim: &mut Sim<'_>, unit: Entity, context: &Context) -> bool {
    let is_free = |sim: &Sim<'_>| !sim.state().is_attached(unit.index());
    is_free(sim) && !listeners::is_blocked(sim, InterceptKind::Push, unit, context) && is_free(sim)
}

/// Ends a push where it is, as a wall would.
pub(crate) fn stop_push(sim: &mut Sim<'_>, unit: Entity) {
    if let Some(push) = sim.state().get::<Push>(unit.index()).cloned() {
        sim.view.state.remove::<Push>(unit.index());
        queue_on_end(sim, &push);
    }
}

/// Replaces a push that is under way, whose `on_end` never runs.
pub(crate) fn start_push(
    sim: &mut Sim<'_>,
    unit: Entity,
    (heading, left): (Direction, Num),
    speed: Num,
    call: Call<'_>,
) {
    if is_leap_of_the_dead(sim, unit, call.context) {
        return;
    }
    let (action, context) = (call.action.clone(), call.context.clone());
    let push =
        Push { heading, step: sim.per_tick(speed), left, action, context, started: sim.now() };
    sim.view.state.put(unit.index(), push);
}

/// Gives whether the unit is being pushed.
#[inline]
pub(super) fn advance_push(sim: &mut Sim<'_>, unit: Entity) -> bool {
    sim.state().get::<Push>(unit.index()).is_some() && take_step(sim, unit)
}

#[inline(never)]
fn take_step(sim: &mut Sim<'_>, unit: Entity) -> bool {
    let index = unit.index();
    let Some(push) = sim.state().get::<Push>(index) else { return false };
    // Such a leap comes only from a snapshot made before the correction that stops them starting.
    if is_leap_of_the_dead(sim, unit, &push.context) {
        sim.view.state.remove::<Push>(index);
        return false;
    }
    if push.started == sim.now() {
        return true;
    }
    let is_last = push.left.settled() <= push.step.settled();
    let (step, mut ends) =
        (if is_last { push.left } else { push.step }, is_last || push.step <= Num::ZERO);
    if let Some(from) = sim.state().position(unit).filter(|_| !sim.game.owns_movement()) {
        let wanted = from.offset(push.heading, step);
        let to = super::short_of_walls(sim, unit, from, wanted);
        ends |= to != wanted || to == from;
        sim.view.state.set_position(index, to);
        super::travel::note_leg(sim, index, from, to);
    }
    if ends {
        end_push(sim, index);
    } else {
        sim.view.state.update(index, |push: &mut Push| push.left -= step);
    }
    true
}

/// A leap that its unit died before it could make. One that a trigger gives a corpse is meant for it,
/// unless that is an echo.
fn is_leap_of_the_dead(sim: &Sim<'_>, unit: Entity, context: &Context) -> bool {
    context.source == Some(unit)
        && sim.view.corrections.death_ends_leaps
        && !sim.state().is_alive(unit)
        && (context.origin.lineage.descent.is_empty() || context.targets.echo.is_some())
}

fn end_push(sim: &mut Sim<'_>, index: u32) {
    let Some(push) = sim.state().get::<Push>(index).cloned() else { return };
    sim.view.state.remove::<Push>(index);
    match sim.rules.edition.teams_take_turns {
        true => sim.scratch.movement.ended.push((index, push)),
        false => queue_on_end(sim, &push),
    }
}

pub(super) fn queue_endings(sim: &mut Sim<'_>) {
    let mut ended = core::mem::take(&mut sim.scratch.movement.ended);
    turns::sort_by_team(sim, &mut ended, |ended| ended.0);
    ended.drain(..).for_each(|(_, push)| queue_on_end(sim, &push));
    sim.scratch.movement.ended = ended;
}

fn queue_on_end(sim: &mut Sim<'_>, Push { action, context, .. }: &Push) {
    if let Verb::Push(push) = &action.get(sim.rules).verb {
        push.on_end.iter().for_each(|&id| actions::queue_action(sim, &action.sibling(id), context));
    }
}
