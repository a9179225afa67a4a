//! Orders that wait until a unit's earlier ones are done.

use super::take::Refusal;
use super::{activate, take};
use crate::command::{Intent, Origin};
use crate::num::Num;
use crate::rules::tables::{Commit, InterceptKind};
use crate::sim::abilities::{Attempt, Plan};
use crate::sim::query::Query;
use crate::sim::{Sim, abilities, listeners, turns};
use crate::state::rows::{Cast, Context, OrderQueue, Payment, QueuedOrder, Sender, Stage};
use crate::vocabulary::{AttributeId, Entity, Reason, Reasons};

/// What refuses an order at once, though it is queued: it is not this sender's to give.
pub(crate) fn judge_sender(query: &Query<'_, '_>, unit: Entity, sender: Sender) -> Reasons {
    let mut reasons = abilities::judge_unit(query, unit, Sender::Action);
    if let (Sender::Player { player }, Some(identity)) = (sender, query.state().identity(unit)) {
        reasons.add_if(identity.player != Some(player), Reason::NotControlled);
    }
    reasons
}

/// What a new order that has to wait finds.
pub(crate) struct Place<'r> {
    /// What refuses it a place in the queue.
    pub reasons: Reasons,
    pub lacking: Option<AttributeId>,
    /// For an ability that pays as it is queued.
    plan: Option<Plan<'r>>,
}

/// `None` if it can be taken at once.
pub(crate) fn judge_place<'r>(
    query: &mut Query<'r, '_>,
    unit: Entity,
    order: &QueuedOrder,
) -> Option<Place<'r>> {
    let mut place =
        Place { reasons: judge_sender(query, unit, order.sender), lacking: None, plan: None };
    if !place.reasons.is_empty() {
        return Some(place);
    }
    let waiting = query.state().get::<OrderQueue>(unit.index()).map_or(0, |row| row.orders.len());
    (waiting > 0 || !is_due(query, unit, order)).then_some(())?;
    place.reasons.add_if(waiting >= query.rules.game.limits.queue as usize, Reason::TooManyOrders);
    let prepays = |it: &Attempt<'_>| {
        matches!(
            query.rules.abilities[it.activation.ability].commit,
            Commit::Start { prepays: true, .. }
        )
    };
    if let Some(attempt) = order.attempt(unit).filter(prepays) {
        let plan = activate::judge_without_drawing(query, attempt);
        for reason in [Reason::NotGranted, Reason::Insufficient] {
            place.reasons.add_if(plan.reasons.contains(reason), reason);
        }
        (place.lacking, place.plan) = (plan.lacking, Some(plan));
    }
    Some(place)
}

/// Takes those whose turn has come, which are not waiting and so do not count against the limit.
pub(crate) fn make_room(sim: &mut Sim<'_>, unit: Entity) {
    if sim.state().exists(unit) {
        advance(sim, unit.index());
    }
}

pub(super) fn join(sim: &mut Sim<'_>, unit: Entity, order: QueuedOrder) {
    make_room(sim, unit);
    match judge_place(&mut sim.query(), unit, &order) {
        None => drop(take::take_now(sim, unit, order)),
        Some(Place { reasons: Reasons::NONE, plan, .. }) => enqueue(sim, unit, order, plan),
        Some(Place { reasons, lacking, .. }) => take::refuse(
            sim,
            unit,
            Refusal { lacking, ..Refusal::of(&order.intent, order.request, reasons) },
        ),
    }
}

/// It pays once it is in the queue, so that whatever paying brings about finds it there.
fn enqueue(sim: &mut Sim<'_>, unit: Entity, mut order: QueuedOrder, plan: Option<Plan<'_>>) {
    order.paid = plan.as_ref().map(|plan| Payment { costs: plan.costs.clone(), payer: plan.payer });
    let row = sim.state().get::<OrderQueue>(unit.index());
    let orders =
        row.into_iter().flat_map(|row| row.orders.iter().cloned()).chain([order]).collect();
    sim.view.state.put(unit.index(), OrderQueue { orders });
    if let Some(mut plan) = plan {
        abilities::pay(sim, plan.payer.unwrap_or(unit), &plan.costs, &plan.context);
        plan.firings.retain(|firing| firing.intercept.on == InterceptKind::Cost);
        listeners::fire_all(sim, &plan.firings);
        listeners::end_used_up(sim, &plan.firings);
    }
}

#[inline]
pub(crate) fn clear_queue(sim: &mut Sim<'_>, unit: Entity) {
    if let Some(queue) = sim.state().get::<OrderQueue>(unit.index()).cloned() {
        sim.view.state.remove::<OrderQueue>(unit.index());
        refund_queue(sim, unit, &queue);
    }
}

/// For orders that have left the queue without starting.
pub(crate) fn refund_queue(sim: &mut Sim<'_>, unit: Entity, queue: &OrderQueue) {
    queue
        .orders
        .iter()
        .filter_map(|order| order.paid.as_ref())
        .for_each(|paid| refund(sim, unit, paid));
}

pub(super) fn refund(sim: &mut Sim<'_>, unit: Entity, paid: &Payment) {
    abilities::pay_back(
        sim,
        paid.payer.unwrap_or(unit),
        &paid.costs,
        Num::ONE,
        &Context::of(unit, Origin::default()),
    );
}

impl QueuedOrder {
    fn attempt(&self, caster: Entity) -> Option<Attempt<'_>> {
        let (activation, paid) = (self.intent.activation()?, self.paid.as_ref());
        Some(Attempt { caster, activation, request: self.request, sender: self.sender, paid })
    }
}

pub(crate) fn advance_queues(sim: &mut Sim<'_>) {
    let next_from =
        |sim: &Sim<'_>, from| sim.state().store::<OrderQueue>().present().next_from(from);
    turns::each(sim, next_from, |_, _| {}, advance);
}

fn advance(sim: &mut Sim<'_>, index: u32) {
    while let Some((unit, head)) = due_head(sim, index) {
        match sim.state().get::<OrderQueue>(index).is_some_and(|row| row.orders.len() > 1) {
            true => sim.view.state.update(index, |row: &mut OrderQueue| drop(row.orders.remove(0))),
            false => sim.view.state.remove::<OrderQueue>(index),
        }
        take::take_now(sim, unit, head);
    }
}

fn due_head(sim: &mut Sim<'_>, index: u32) -> Option<(Entity, QueuedOrder)> {
    let query = &mut sim.query();
    let (unit, row) = (query.state().entity_at(index)?, query.state().get::<OrderQueue>(index)?);
    row.orders.first().filter(|head| is_due(query, unit, head)).map(|head| (unit, head.clone()))
}

fn is_due(query: &mut Query<'_, '_>, unit: Entity, order: &QueuedOrder) -> bool {
    let (state, index) = (query.state(), unit.index());
    let is_holding =
        state.get::<Cast>(index).is_some_and(|it| matches!(it.stage, Stage::Holding { .. }));
    match &order.intent {
        _ if state.is_paused(index) => false,
        // A held cast ends only on a release, so a release that waited for it would never run.
        Intent::Release { .. } if is_holding => true,
        _ if state.has_orders_to_finish(index) => false,
        Intent::Activate { activation } => {
            activation.keep
                || !order.attempt(unit).is_some_and(|it| activate::is_only_busy(query, it))
        }
        _ => true,
    }
}
