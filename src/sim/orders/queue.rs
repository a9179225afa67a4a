//! Orders that wait until a unit's earlier ones are done.

use super::{activate, take};
use crate::command::Intent;
use crate::sim::query::Query;
use crate::sim::{Sim, abilities, turns};
use crate::state::rows::{Cast, OrderQueue, QueuedOrder, Sender, Stage};
use crate::vocabulary::{Entity, Reason, Reasons};

/// What refuses an order at once, though it is queued: it is not this sender's to give.
pub(crate) fn judge_sender(query: &Query<'_, '_>, unit: Entity, sender: Sender) -> Reasons {
    let mut reasons = abilities::judge_unit(query, unit, Sender::Action);
    if let (Sender::Player { player }, Some(identity)) = (sender, query.state().identity(unit)) {
        reasons.add_if(identity.player != Some(player), Reason::NotControlled);
    }
    reasons
}

/// What a new order finds: `None` if it can be taken at once, and otherwise what refuses it a place.
pub(crate) fn judge_place(
    query: &mut Query<'_, '_>,
    unit: Entity,
    order: &QueuedOrder,
) -> Option<Reasons> {
    let mut reasons = judge_sender(query, unit, order.sender);
    if !reasons.is_empty() {
        return Some(reasons);
    }
    let waiting = query.state().get::<OrderQueue>(unit.index()).map_or(0, |row| row.orders.len());
    reasons.add_if(waiting >= query.rules.game.limits.queue as usize, Reason::TooManyOrders);
    (waiting > 0 || !is_due(query, unit, order)).then_some(reasons)
}

pub(super) fn join(sim: &mut Sim<'_>, unit: Entity, order: QueuedOrder) {
    // Those whose turn has come are not waiting, and so do not count against the limit.
    if sim.state().exists(unit) {
        advance(sim, unit.index());
    }
    match judge_place(&mut sim.query(), unit, &order) {
        None => drop(take::take_now(sim, unit, order)),
        Some(Reasons::NONE) => {
            let row = sim.state().get::<OrderQueue>(unit.index());
            let orders =
                row.into_iter().flat_map(|row| row.orders.iter().cloned()).chain([order]).collect();
            sim.view.state.put(unit.index(), OrderQueue { orders });
        }
        Some(reasons) => take::refuse_intent(sim, unit, &order.intent, order.request, reasons),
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
        // The cast that it would wait for is waiting for it.
        Intent::Release { .. } if is_holding => true,
        _ if state.has_orders_to_finish(index) => false,
        Intent::Activate { activation } => {
            activation.keep || !activate::is_only_busy(query, unit, activation, order.sender)
        }
        _ => true,
    }
}
