//! Orders: the activation queue, and the orders that wait.

mod take;

use alloc::collections::VecDeque;

pub(crate) use take::{Refusal, drop_waiting, refuse, take_order};

use crate::command::Order;
use crate::sim::Sim;
use crate::state::rows::{Sender, WaitingOrder};

#[derive(Clone, Debug, Default)]
pub(super) struct Scratch {
    /// The activation queue. `None` is a player's order past the limit.
    queue: VecDeque<(Order, Option<Sender>)>,
}

impl Scratch {
    pub(super) fn push(&mut self, order: Order, sender: Option<Sender>) {
        self.queue.push_back((order, sender));
    }
}

pub(crate) fn take_queued_orders(sim: &mut Sim<'_>) {
    while let Some((order, sender)) = sim.scratch.orders.queue.pop_front() {
        take::take_order(sim, order, sender);
    }
}

pub(crate) fn retry_waiting_orders(sim: &mut Sim<'_>) {
    let mut from = 0;
    while let Some(index) = sim.state().store::<WaitingOrder>().present().next_from(from) {
        from = index + 1;
        let waiting =
            sim.state().get::<WaitingOrder>(index).filter(|waiting| waiting.since < sim.now());
        if let Some((unit, waiting)) = sim.state().entity_at(index).zip(waiting.cloned()) {
            take::retry_order(sim, unit, waiting);
        }
    }
}

/// An order that an action gives.
pub(crate) fn order_for_next_tick(sim: &mut Sim<'_>, order: Order) {
    sim.view.state.inbox.from_actions.push(order);
}
