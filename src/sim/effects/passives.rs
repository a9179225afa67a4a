//! The instances that a unit holds for as long as it has an ability.

use super::apply::{Application, Ownership};
use super::{apply, capture, end};
use crate::rules::tables::Effect;
use crate::sim::Sim;
use crate::state::Slot;
use crate::state::rows::{Context, Holder, Instance};
use crate::vocabulary::{AbilityId, Entity, Reason};

pub(crate) fn update_passives(sim: &mut Sim<'_>, entity: Entity, ability: AbilityId, gained: bool) {
    let Some(index) = sim.state().index_of(entity) else { return };
    let holder = Holder::Passive { ability };
    let is_its = |held: &Instance, _: &Effect| held.extras.holder == Some(holder);
    let Some(level) = sim.state().level(index, ability) else {
        return end::end_each(sim, entity, Reason::Removed, is_its);
    };
    let context = Context::of_passive(entity, ability, level);
    let mut held_already = false;
    end::each_instance(sim, entity, is_its, |sim, slot| {
        held_already = true;
        recapture(sim, entity, slot, context.clone());
        true
    });
    for &effect in sim.rules.abilities[ability].passive.iter().filter(|_| gained && !held_already) {
        if sim.state().exists(entity) {
            apply::apply_effect(
                sim,
                entity,
                Application::of(effect, Ownership::By(holder)),
                &mut context.clone(),
            );
        }
    }
}

/// A passive follows its ability's level, and keeps its place and its clocks.
fn recapture(sim: &mut Sim<'_>, carrier: Entity, slot: Slot, mut context: Context) {
    let level = context.origin.lineage.level;
    let held = sim.state().instance(slot).filter(|held| held.extras.lineage.level != level);
    let Some(mut instance) = held.cloned() else { return };
    let effect = &sim.rules.effects[instance.effect];
    context.memory = instance.extras.memory.clone();
    context.origin.lineage = sim.query().bind(&effect.lets, &context);
    capture::capture_values(sim, &mut instance, effect, &context);
    end::change_instance(sim, carrier, slot, |held| *held = instance);
}
