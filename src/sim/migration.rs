//! What a migration needs of the simulation. It runs between ticks, so actions wait for the next.

use super::{abilities, effects, entities};
use crate::command::Origin;
use crate::num::Num;
use crate::sim::Sim;
use crate::sim::effects::{Application, Ownership};
use crate::state::rows::{Context, Holder, Instance};
use crate::vocabulary::{AbilityId, EffectId, Entity, Reason};

impl Context {
    /// The context in which an ability's passives are applied.
    pub(crate) fn of_passive(entity: Entity, ability: AbilityId, level: Num) -> Self {
        let mut context = Self::of(entity, Origin { ability: Some(ability), ..Origin::default() });
        context.origin.lineage.set_level(level);
        context
    }
}

pub(crate) fn begin_migration(sim: &mut Sim<'_>) {
    let clock = sim.state().clock;
    sim.scratch.draws.restart(!clock.seed, clock.tick);
}

/// The instance as it would be, were all that it keeps captured now.
pub(crate) fn captured_afresh(sim: &mut Sim<'_>, held: &Instance) -> Instance {
    let (mut instance, effect) = (held.clone(), &sim.rules.effects[held.effect]);
    if let Some(carrier) = sim.state().entity_at(held.carrier) {
        let mut context = held.context(carrier);
        context.origin.lineage = sim.query().bind(&effect.lets, &context);
        if effect.has_memory() {
            let mut fresh = effects::first_memory(sim, effect, &mut context);
            (fresh.edit().serial, fresh.edit().key) = (held.serial, held.extras.memory.key);
            fresh.edit().id = Some(held.extras.memory.id)
                .filter(|&id| id != 0)
                .unwrap_or_else(|| sim.view.state.next_serial());
            (instance.extras.edit().memory, context.memory) = (fresh.clone(), fresh);
        }
        effects::capture_values(sim, &mut instance, effect, &context);
    }
    instance
}

/// Gives whether it was applied.
pub(crate) fn add_passive(
    sim: &mut Sim<'_>,
    entity: Entity,
    ability: AbilityId,
    effect: EffectId,
) -> bool {
    let Some(level) = sim.state().level(entity.index(), ability) else { return false };
    let application = Application::of(effect, Ownership::By(Holder::Passive { ability }));
    effects::apply_effect(
        sim,
        entity,
        application,
        &mut Context::of_passive(entity, ability, level),
    )
    .is_some()
}

pub(crate) fn revoke_cast(sim: &mut Sim<'_>, entity: Entity) {
    abilities::interrupt(sim, entity, Reason::Revoked);
}

pub(crate) fn end_migration_of(sim: &mut Sim<'_>, entity: Entity) {
    if sim.state().is_out_of_life(entity) {
        entities::die(sim, entity, None, &Origin::default());
    }
    entities::end_effects_of_the_dead(sim);
    sim.view.state.hand_down_vars();
}
