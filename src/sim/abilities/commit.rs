//! Paying for a cast, and starting its cooldowns.

use super::{cooldowns, ending, start};
use crate::num::Num;
use crate::sim::effects::{Application, Ownership};
use crate::sim::{Sim, effects, step};
use crate::state::rows::{Cast, Context, Cost};
use crate::vocabulary::{AttributeId, EffectId, Entity};

/// Gives whether the cast survives it. A cast that does not is still paid for in full.
pub(super) fn commit_cast(
    sim: &mut Sim<'_>,
    caster: Entity,
    cast: &mut Cast,
    is_paid: bool,
) -> bool {
    let ability = &sim.rules.abilities[cast.ability];
    let context = ending::own_context(sim, caster, cast);
    // From here on `costs` is what has been paid, which is all that a refund can return.
    cast.committed = true;
    cast.costs.iter_mut().for_each(|cost| cost.by_effect = Num::ZERO);
    start::store_cast(sim, caster, cast);
    if !is_paid {
        pay(sim, cast.payer.unwrap_or(caster), &cast.costs, &context);
    }

    if let Some(effect) = ability.cost_effect {
        pay_by_effect(sim, caster, cast, effect, &context);
    }
    if sim.state().exists(caster) {
        cooldowns::start_cooldowns(sim, caster, cast.ability, &context);
    }
    if let Some(effect) = ability.cooldown_effect {
        apply_to_caster(sim, caster, effect, &context);
    }
    let survives = start::still_runs(sim, caster, cast);
    if survives && ability.cost_effect.is_some() {
        start::store_cast(sim, caster, cast);
    }
    survives
}

/// Takes the `direct` costs.
#[inline]
pub(crate) fn pay(sim: &mut Sim<'_>, payer: Entity, costs: &[Cost], context: &Context) {
    change_bases(sim, payer, costs.iter().map(|cost| (cost.attribute, -cost.direct)), context);
}

/// Returns a share of the `direct` costs.
pub(crate) fn pay_back(
    sim: &mut Sim<'_>,
    payer: Entity,
    costs: &[Cost],
    share: Num,
    context: &Context,
) {
    let edition = &sim.rules.edition;
    change_bases(
        sim,
        payer,
        costs.iter().map(|cost| (cost.attribute, edition.multiply(cost.direct, share).settled())),
        context,
    );
}

#[inline]
fn change_bases(
    sim: &mut Sim<'_>,
    entity: Entity,
    changes: impl Iterator<Item = (AttributeId, Num)>,
    context: &Context,
) {
    if sim.state().exists(entity) {
        step::run(sim, entity, context, |step| {
            changes
                .for_each(|(attribute, change)| step.change_base(attribute, |base| base + change))
        });
    }
}

/// The effect may be rejected, so what it took is measured.
fn pay_by_effect(
    sim: &mut Sim<'_>,
    caster: Entity,
    cast: &mut Cast,
    effect: EffectId,
    context: &Context,
) {
    let base = |sim: &Sim<'_>, attribute| sim.state().value(caster.index(), attribute).base;
    cast.costs.iter_mut().for_each(|cost| cost.by_effect = base(sim, cost.attribute));
    apply_to_caster(sim, caster, effect, context);
    for cost in &mut cast.costs {
        cost.by_effect = (cost.by_effect - base(sim, cost.attribute)).settled().max(Num::ZERO);
    }
}

fn apply_to_caster(sim: &mut Sim<'_>, caster: Entity, effect: EffectId, context: &Context) {
    if sim.state().exists(caster) {
        effects::apply_effect(
            sim,
            caster,
            Application::of(effect, Ownership::Free),
            &mut context.clone(),
        );
    }
}
