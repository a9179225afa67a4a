//! Moving an instance's end, perhaps to the tick that is under way.

use super::each_instance;
use crate::num::Num;
use crate::rules::tables::Effect;
use crate::sim::Sim;
use crate::state::Slot;
use crate::state::rows::Instance;
use crate::vocabulary::{Entity, NEVER, Operation, TimeSpan};

/// Which of this tick's timers the effects phase has taken.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub(super) enum Taken {
    #[default]
    Nothing,
    Landings,
    Endings,
}

/// Arms a landing or an end that was just set to this tick, since a write arms only later ones.
/// If the effects phase is already past that kind of timer, it moves to the next tick.
pub(super) fn catch_up(sim: &mut Sim<'_>, slot: Slot) {
    let Some(&Instance { lands, ends, .. }) = sim.state().instance(slot) else { return };
    let (now, taken, state) = (sim.now(), sim.scratch.effects.taken, &mut sim.view.state);
    match lands == now {
        true if taken >= Taken::Landings => state.set_landing(slot, now + 1),
        true => state.arm_landing_now(slot),
        false => {}
    }
    match ends == now {
        true if taken >= Taken::Endings => state.set_ending(slot, now + 1),
        true => state.arm_ending_now(slot),
        false => {}
    }
}

/// The `modify_duration` verb.
pub(crate) fn modify_duration(
    sim: &mut Sim<'_>,
    carrier: Entity,
    (operation, magnitude): (Operation, Num),
    test: impl Fn(&Instance, &Effect) -> bool,
) {
    each_instance(
        sim,
        carrier,
        |held, effect| held.ends != NEVER && test(held, effect),
        |sim, slot| {
            let Some(mut instance) = sim.state().instance(slot).cloned() else { return true };
            let (now, effect) = (sim.now(), &sim.rules.effects[instance.effect]);
            let left = sim.span(sim.rules.edition.apply(
                operation,
                instance.time_left(now).length(),
                magnitude,
            ));
            let ticks = left.ticks.min(NEVER - 1 - now);
            instance.end_after(
                now,
                if effect.keeps_fractions() {
                    TimeSpan { ticks, ..left }
                } else {
                    TimeSpan::whole(ticks)
                },
            );
            // An effect that sheds stacks keeps its duration, which is also that of its next stack.
            if ticks > instance.duration_ticks(effect) && !effect.sheds_stacks() {
                instance.extras.edit().duration = Some(ticks);
            }
            sim.view.state.replace_instance(slot, instance);
            catch_up(sim, slot);
            true
        },
    );
}
