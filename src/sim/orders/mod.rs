//! Orders: the activation queue, and the orders that wait.

mod activate;
mod engage;
mod group;
mod lock;
mod queue;
mod take;
mod waiting;

use alloc::collections::VecDeque;

pub(crate) use activate::decide;
pub(crate) use engage::run_attack_moves;
pub(crate) use lock::{is_locked_out, take_unlocked_orders};
pub(crate) use queue::{advance_queues, clear_queue, judge_place, make_room, refund_queue};
pub(crate) use take::{Refusal, refuse, take_order};
pub(crate) use waiting::{displace, lose_target, report_dropped, take_main, take_waiting};

use crate::command::Order;
use crate::sim::{Sim, turns};
use crate::state::rows::Sender;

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
    turns::each(sim, |sim, from| sim.state().next_waiting_from(from), |_, _| {}, activate::retry);
}

/// An order that an action gives.
pub(crate) fn order_for_next_tick(sim: &mut Sim<'_>, order: Order) {
    sim.view.state.inbox.from_actions.push(order);
}
