//! What an activation costs, and whether it can be paid.

use super::judge::Plan;
use crate::num::Num;
use crate::rules::tables::{Ability, InterceptKind};
use crate::sim::attributes::minimum;
use crate::sim::listeners;
use crate::sim::listeners::Occurrence;
use crate::sim::query::Query;
use crate::state::rows::{Context, Cost, Costs, EventNumbers};
use crate::vocabulary::{AttributeId, Entity};

pub(super) fn price_cast<'r>(
    query: &mut Query<'r, '_>,
    caster: Entity,
    ability: &Ability,
    plan: &mut Plan<'r>,
) {
    for (attribute, formula) in &ability.cost {
        let mut amount = query.number(formula, &plan.context).max(Num::ZERO);
        if listeners::may_intercept(query, caster.index(), InterceptKind::Cost) {
            let mut occurrence = Occurrence::of_cast(caster, &plan.context);
            (occurrence.attribute, occurrence.numbers) =
                (Some(*attribute), EventNumbers::of(amount));
            amount = listeners::preview_intercepts(
                query,
                InterceptKind::Cost,
                occurrence,
                &mut plan.firings,
            )
            .unwrap_or_default();
        }
        plan.costs.push(Cost {
            attribute: *attribute,
            direct: amount.settled(),
            by_effect: Num::ZERO,
        });
    }
    price_effect(query, caster, ability, &plan.context, &mut plan.costs);
}

/// Sets what the ability's `cost_effect` would take, if it were applied now.
pub(super) fn price_effect(
    query: &mut Query<'_, '_>,
    caster: Entity,
    ability: &Ability,
    context: &Context,
    costs: &mut Costs,
) {
    let Some(effect) = ability.cost_effect.map(|effect| &query.rules.effects[effect]) else {
        return;
    };
    let mut context = context.aimed_at(caster);
    context.origin.lineage = query.bind(&effect.lets, &context);
    costs.iter_mut().for_each(|cost| cost.by_effect = Num::ZERO);
    for modifier in &effect.modifiers {
        let attribute = modifier.attribute;
        let at = costs.partition_point(|cost| cost.attribute < attribute);
        if costs.get(at).is_none_or(|cost| cost.attribute != attribute) {
            costs.insert(at, Cost { attribute, direct: Num::ZERO, by_effect: Num::ZERO });
        }
        costs[at].by_effect =
            (costs[at].by_effect - query.magnitude(&modifier.magnitude, &context)).settled();
    }
}

/// With `ignore_reserved`, what the running cast has reserved counts as free, as it is about to be.
pub(super) fn first_lacking(
    query: &Query<'_, '_>,
    index: u32,
    costs: &[Cost],
    ignore_reserved: bool,
) -> Option<AttributeId> {
    let state = query.state();
    let short = |cost: &&Cost| {
        let by_cast =
            if ignore_reserved { Num::ZERO } else { state.reserved_by_cast(index, cost.attribute) };
        let reserved = by_cast + state.reserved_by_game(index, cost.attribute);
        let value = state.value(index, cost.attribute);
        let left = value.base.min(value.current) - reserved - cost.total();
        let floor = minimum(state, index, cost.attribute).unwrap_or_default();
        let kills = query.rules.edition.costs_never_kill
            && Some(cost.attribute) == query.rules.game.life
            && left.settled() <= Num::ZERO;
        cost.total().settled() > Num::ZERO && (left.settled() < floor || kills)
    };
    costs.iter().find(short).map(|cost| cost.attribute)
}
