//! What a migration needs of the systems. It runs between ticks, so actions wait for the next one.

use super::{Application, Holding};
use crate::command::Origin;
use crate::num::Num;
use crate::sim::Sim;
use crate::state::rows::{Context, Holder, Instance};
use crate::vocabulary::{AbilityId, EffectId, Entity, Reason};

impl Context {
    /// The context in which an ability's passives are applied.
    pub(super) fn of_passive(entity: Entity, ability: AbilityId, level: Num) -> Self {
        let mut context = Self::of(entity, Origin { ability: Some(ability), ..Origin::default() });
        context.origin.lineage.set_level(level);
        context
    }
}

impl Sim<'_> {
    pub(crate) fn begin_migration(&mut self) {
        let clock = self.state().clock;
        self.work.draws.restart(!clock.seed, clock.tick);
    }

    /// The instance as it would be, were all that it keeps captured now.
    pub(crate) fn captured_afresh(&mut self, held: &Instance) -> Instance {
        let (mut instance, effect) = (held.clone(), &self.rules.effects[held.effect]);
        if let Some(carrier) = self.state().entity_at(held.carrier) {
            let mut context = held.context(carrier);
            context.origin.lineage = self.query().bind(&effect.lets, &context);
            self.capture(&mut instance, effect, &context);
        }
        instance
    }

    /// Gives whether it was applied.
    pub(crate) fn add_passive(
        &mut self,
        entity: Entity,
        ability: AbilityId,
        effect: EffectId,
    ) -> bool {
        let Some(level) = self.state().level(entity.index(), ability) else { return false };
        let application = Application::of(effect, Holding::By(Holder::Passive { ability }));
        self.apply(entity, application, &mut Context::of_passive(entity, ability, level)).is_some()
    }

    pub(crate) fn revoke_cast(&mut self, entity: Entity) {
        self.interrupt(entity, Reason::Revoked);
    }

    pub(crate) fn end_migration_of(&mut self, entity: Entity) {
        if self.state().is_out_of_life(entity) {
            self.die(entity, None, &Origin::default());
        }
        self.bury();
    }
}
