//! What an activation costs, who pays, and whether they can.

use super::Plan;
use crate::num::Num;
use crate::rules::tables::{Ability, InterceptKind};
use crate::sim::attributes::minimum;
use crate::sim::listeners::{self, Occurrence};
use crate::sim::query::Query;
use crate::state::rows::{Context, Cost, Costs, Payment};
use crate::vocabulary::{AttributeId, Entity};

/// Fills in the plan's costs, payer and `lacking`. Gives whether it can be paid.
pub(super) fn price_cast<'r>(
    query: &mut Query<'r, '_>,
    caster: Entity,
    ability: &Ability,
    paid: Option<&Payment>,
    plan: &mut Plan<'r>,
) -> bool {
    let mut has_payer = true;
    if let Some(paid) = paid {
        (plan.costs, plan.payer) = (paid.costs.clone(), paid.payer);
    } else {
        price_directly(query, caster, ability, plan);
        if let Some(role) = &ability.paid_by {
            let payer = query.who(role, &plan.context).filter(|&it| query.state().exists(it));
            (has_payer, plan.payer) = (payer.is_some(), payer.filter(|&it| it != caster));
        }
    }
    price_effect(query, caster, ability, &plan.context, &mut plan.costs);
    let bill = Bill { caster, payer: plan.payer, costs: &plan.costs, is_paid: plan.is_paid };
    plan.lacking = match has_payer {
        true => bill.first_lacking(query, plan.cancels),
        false => ability.cost.first().map(|cost| cost.0),
    };
    has_payer && plan.lacking.is_none()
}

fn price_directly<'r>(
    query: &mut Query<'r, '_>,
    caster: Entity,
    ability: &Ability,
    plan: &mut Plan<'r>,
) {
    for &(attribute, ref formula) in &ability.cost {
        let amount = query.number(formula, &plan.context).max(Num::ZERO);
        let occurrence = || Occurrence {
            attribute: Some(attribute),
            ..Occurrence::of_cast(caster, &plan.context)
        };
        let amount =
            listeners::adjust(query, InterceptKind::Cost, amount, occurrence, &mut plan.firings);
        plan.costs.push(Cost { attribute, direct: amount.settled(), by_effect: Num::ZERO });
    }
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

/// A cast's costs, and whose they are.
pub(super) struct Bill<'c> {
    pub caster: Entity,
    /// Who pays the `direct` costs, unless that is the caster.
    pub payer: Option<Entity>,
    pub costs: &'c [Cost],
    /// Whether those have been paid.
    pub is_paid: bool,
}

impl Bill<'_> {
    /// With `ignore_reserved`, what the running cast has reserved counts as free, as it is about to be.
    pub(super) fn first_lacking(
        &self,
        query: &Query<'_, '_>,
        ignore_reserved: bool,
    ) -> Option<AttributeId> {
        let except = ignore_reserved.then_some(self.caster);
        let is_short = |cost: &&Cost| {
            let lacks = |entity, amount| lacks(query, entity, (cost.attribute, amount), except);
            match self.payer {
                _ if self.is_paid => lacks(self.caster, cost.by_effect),
                None => lacks(self.caster, cost.total()),
                Some(payer) => {
                    !query.state().exists(payer)
                        || lacks(payer, cost.direct)
                        || lacks(self.caster, cost.by_effect)
                }
            }
        };
        self.costs.iter().find(is_short).map(|cost| cost.attribute)
    }
}

fn lacks(
    query: &Query<'_, '_>,
    entity: Entity,
    (attribute, amount): (AttributeId, Num),
    except: Option<Entity>,
) -> bool {
    let (state, index) = (query.state(), entity.index());
    let reserved = state.reserved_by_casts(entity, attribute, except)
        + state.reserved_by_game(index, attribute);
    let value = state.value(index, attribute);
    let left = (value.base.min(value.current) - reserved - amount).settled();
    let kills = query.rules.edition.costs_never_kill
        && Some(attribute) == query.rules.game.life
        && left <= Num::ZERO;
    amount.settled() > Num::ZERO
        && (left < minimum(state, index, attribute).unwrap_or_default() || kills)
}
