//! Pushes: movement along a fixed line, in place of walking.

use crate::num::{Direction, Num};
use crate::sim::{Sim, actions};
use crate::state::rows::Push;
use crate::verbs::{Call, Verb};
use crate::vocabulary::Entity;

/// Replaces a push that is under way, whose `on_end` never runs.
pub(crate) fn start_push(
    sim: &mut Sim<'_>,
    unit: Entity,
    (heading, left): (Direction, Num),
    speed: Num,
    call: Call<'_>,
) {
    let (action, context) = (call.action.clone(), call.context.clone());
    let push =
        Push { heading, step: sim.per_tick(speed), left, action, context, started: sim.now() };
    sim.view.state.put(unit.index(), push);
}

/// Gives whether the unit is being pushed.
pub(super) fn advance_push(sim: &mut Sim<'_>, unit: Entity) -> bool {
    let index = unit.index();
    let Some(push) = sim.state().get::<Push>(index) else { return false };
    if push.started == sim.now() {
        return true;
    }
    let is_last = push.left.settled() <= push.step.settled();
    let (step, mut ends) =
        (if is_last { push.left } else { push.step }, is_last || push.step <= Num::ZERO);
    if let Some(from) = sim.state().position(unit).filter(|_| !sim.game.owns_movement()) {
        let wanted = from.offset(push.heading, step);
        let to = super::short_of_walls(sim, from, wanted);
        ends |= to != wanted || to == from;
        sim.view.state.set_position(index, to);
    }
    if ends {
        end_push(sim, index);
    } else {
        sim.view.state.update(index, |push: &mut Push| push.left -= step);
    }
    true
}

fn end_push(sim: &mut Sim<'_>, index: u32) {
    let Some(Push { action, context, .. }) = sim.state().get::<Push>(index).cloned() else {
        return;
    };
    sim.view.state.remove::<Push>(index);
    if let Verb::Push(push) = &action.get(sim.rules).verb {
        push.on_end
            .iter()
            .for_each(|&id| actions::queue_action(sim, &action.sibling(id), &context));
    }
}
