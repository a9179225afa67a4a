//! Effects: applying them, their periods and endings, auras and passives.

mod apply;
mod auras;
mod capture;
mod clocks;
mod copy;
mod end;
mod memory;
mod passives;
mod periods;

use alloc::vec::Vec;

use crate::rules::tables::{Effect, Modifier};
use crate::sim::{Sim, actions, quick, turns};
use crate::state::{BATCH, Due, Slot, reserve_total};
use crate::vocabulary::{Reason, TimeSpan};
pub(crate) use apply::{Application, Ownership, apply_effect};
pub(crate) use auras::update_auras;
pub(crate) use capture::capture_values;
pub(crate) use clocks::modify_duration;
pub(crate) use copy::{Copying, copy_instances};
pub(crate) use end::{
    announce_ending, dispel, each_instance, end_cast_effects, end_each, end_within_step,
    remove_effect,
};
pub(crate) use memory::{end_if_spent, first_memory, set_own_var, set_vars};
pub(crate) use passives::update_passives;
pub(crate) use periods::land_on_application;

#[derive(Clone, Debug, Default)]
pub(super) struct Scratch {
    due: Vec<Due>,
    auras: auras::Scratch,
    taken: clocks::Taken,
}

impl Scratch {
    pub(super) fn begin_tick(&mut self) {
        self.taken = clocks::Taken::Nothing;
    }

    pub(super) fn reserve(&mut self, steps: usize) {
        reserve_total(&mut self.due, steps);
    }
}

/// A row may have changed since it was listed, so each is checked again when its turn comes.
pub(crate) fn run_effects(sim: &mut Sim<'_>) {
    let mut due = core::mem::take(&mut sim.scratch.effects.due);
    sim.view.state.take_due_landings(&mut due);
    sim.scratch.effects.taken = clocks::Taken::Landings;
    visit_due(sim, &mut due, Effect::period_modifiers, |sim, slot| {
        quick::quick_land(sim, slot).or_else(|| periods::land_if_due(sim, slot))
    });
    actions::drain_queue(sim);
    sim.view.state.take_due_endings(&mut due);
    sim.scratch.effects.taken = clocks::Taken::Endings;
    if sim.rules.usage.partial_landings {
        turns::sort_by_team(sim, &mut due, Due::carrier);
        due.iter().for_each(|due| _ = periods::land_partly(sim, due.slot));
        actions::drain_queue(sim);
    }
    visit_due(
        sim,
        &mut due,
        |effect| &effect.modifiers,
        |sim, slot| quick::quick_expire(sim, slot).or_else(|| expire_if_due(sim, slot)),
    );
    actions::drain_queue(sim);
    sim.scratch.effects.due = due;
}

/// Empties `due`. `modifiers` says which attributes a visit is likely to change.
#[inline]
fn visit_due(
    sim: &mut Sim<'_>,
    due: &mut Vec<Due>,
    modifiers: impl Fn(&Effect) -> &[Modifier],
    visit: impl Fn(&mut Sim<'_>, Slot) -> Option<()>,
) {
    turns::sort_by_team(sim, due, Due::carrier);
    for batch in due.chunks(BATCH) {
        let instances = batch.iter().filter_map(|due| sim.state().instance(due.slot));
        let first =
            |effect| modifiers(&sim.rules.effects[effect]).first().map(|first| first.attribute);
        sim.state().prefetch(instances.map(|held| (held.carrier, first(held.effect))));
        for due in batch {
            visit(sim, due.slot);
            actions::run_urgent(sim);
        }
    }
    due.clear();
}

#[inline(never)]
fn expire_if_due(sim: &mut Sim<'_>, slot: Slot) -> Option<()> {
    let instance = sim.state().instance(slot).filter(|instance| instance.ends == sim.now())?;
    let (carrier, effect) =
        (sim.state().entity_at(instance.carrier)?, &sim.rules.effects[instance.effect]);
    if instance.outlasts_expiry(effect) {
        let duration = TimeSpan {
            ticks: instance.duration_ticks(effect),
            early: instance.extras.duration_early,
        };
        let (now, left) = (sim.now(), duration.after(instance.extras.end_early));
        end::change_instance(sim, carrier, slot, |instance| {
            instance.stacks -= 1;
            instance.end_after(now, left);
        });
    } else {
        end::end_instance(sim, carrier, slot, Reason::Expired);
    }
    Some(())
}
