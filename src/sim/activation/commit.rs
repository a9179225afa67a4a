//! Paying for a cast, and starting its cooldowns.

use crate::num::Num;
use crate::sim::Sim;
use crate::sim::step::{Application, Holding};
use crate::state::rows::{Cast, Context};
use crate::vocabulary::{EffectId, Entity};

impl Sim<'_> {
    /// Gives whether the cast survives it. A cast that does not is still paid for in full.
    pub(super) fn commit(&mut self, caster: Entity, cast: &mut Cast) -> bool {
        let (ability, index) = (&self.rules.abilities[cast.ability], caster.index());
        let context = cast.own_context(caster);
        // From here on `costs` is what has been paid, which is all that a refund can return.
        cast.committed = true;
        cast.costs.iter_mut().for_each(|cost| cost.by_effect = Num::ZERO);
        self.store_cast(caster, cast);
        for cost in &cast.costs {
            self.change_base(index, cost.attribute, |base| base - cost.direct);
        }
        self.refresh(index);
        self.finish(caster, Some(caster), &context.origin);

        if let Some(effect) = ability.cost_effect {
            self.pay_by_effect(caster, cast, effect, &context);
        }
        if self.state().exists(caster) {
            self.start_cooldowns(caster, cast.ability, &context);
        }
        if let Some(effect) = ability.cooldown_effect {
            self.apply_to_caster(caster, effect, &context);
        }
        let survives = self.survives(caster, cast);
        if survives && ability.cost_effect.is_some() {
            self.store_cast(caster, cast);
        }
        survives
    }

    /// The effect may be rejected, so what it took is measured.
    fn pay_by_effect(
        &mut self,
        caster: Entity,
        cast: &mut Cast,
        effect: EffectId,
        context: &Context,
    ) {
        let base = |sim: &Self, attribute| sim.state().value(caster.index(), attribute).base;
        cast.costs.iter_mut().for_each(|cost| cost.by_effect = base(self, cost.attribute));
        self.apply_to_caster(caster, effect, context);
        for cost in &mut cast.costs {
            cost.by_effect = (cost.by_effect - base(self, cost.attribute)).settled().max(Num::ZERO);
        }
    }

    fn apply_to_caster(&mut self, caster: Entity, effect: EffectId, context: &Context) {
        if self.state().exists(caster) {
            self.apply(caster, Application::of(effect, Holding::Free), &mut context.clone());
        }
    }
}
