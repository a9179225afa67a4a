//! Phase 1: taking in what was submitted.

use alloc::vec::Vec;

use super::Sim;
use crate::command::{Action, Command, CommandKind, Order, ResolvedAction, Work};
use crate::num::chance;
use crate::rules::tables::{Tables, Verb};
use crate::state::rows::{Job, Sender};
use crate::vocabulary::{Player, Tick};

impl Sim<'_> {
    pub(super) fn take_commands(&mut self) {
        self.queue_delayed();
        let from_actions = self.view.state.inbox.from_actions.drain(..);
        self.work.orders.extend(from_actions.map(|order| (order, Some(Sender::Action))));

        let commands = core::mem::take(&mut self.view.state.inbox.from_host);
        let mut run_start = 0;
        for (at, command) in commands.iter().enumerate() {
            if !command.action().is_some_and(|action| action.joins_a_run(self.rules)) {
                self.queue_submitted(run_start..at);
                self.take_command(command);
                run_start = at + 1;
            }
        }
        self.queue_submitted(run_start..commands.len());
        self.work.queue.submitted = commands;
        self.take_players_orders();
    }

    fn take_command(&mut self, command: &Command) {
        match &command.kind {
            CommandKind::Order { order, .. } => {
                self.work.orders.push_back((order.clone(), Some(Sender::Host)))
            }
            CommandKind::Action { action } => self.take_job(
                action.clone().into(),
                action.is_immediate(self.rules),
                action.delay_ticks,
            ),
        }
    }

    fn take_job(&mut self, job: Job, immediate: bool, delay_ticks: Tick) {
        match &job.work {
            _ if immediate => self.run_job(job),
            Work::Compiled { action } => {
                self.each_delay(action, &job.context, |sim, own_ticks, context, is_repeat| {
                    sim.schedule(
                        own_ticks.saturating_add(delay_ticks),
                        Job::compiled(action, context, is_repeat),
                    )
                })
            }
            Work::Plain { .. } => drop(self.schedule(delay_ticks, job)),
        }
    }

    /// Players go in an order that is drawn anew for each tick, so that nobody is always first.
    fn take_players_orders(&mut self) {
        let (clock, orders) = (self.view.state.clock, &mut self.view.state.inbox.from_players);
        let turn = |&(player, _): &(Player, Order)| {
            (chance::draw(!clock.seed, clock.tick, player.into(), 0), player)
        };
        orders.sort_by_key(turn);
        enqueue_within_limit(orders, self.rules.game.limits.orders, |order, sender| {
            self.work.orders.push_back((order, sender))
        });
    }
}

fn enqueue_within_limit(
    orders: &mut Vec<(Player, Order)>,
    limit: u32,
    mut enqueue: impl FnMut(Order, Option<Sender>),
) {
    let (mut last, mut taken) = (None, 0_u32);
    for (player, order) in orders.drain(..) {
        taken = if last.replace(player) == Some(player) { taken.saturating_add(1) } else { 1 };
        enqueue(order, (taken <= limit).then_some(Sender::Player { player }));
    }
}

impl Action {
    #[inline]
    fn joins_a_run(&self, rules: &Tables) -> bool {
        matches!(self.work, Work::Plain { .. })
            && self.delay_ticks == 0
            && !self.is_immediate(rules)
    }

    /// Whether it happens in this phase, ahead of the orders, instead of joining the queue.
    #[inline]
    pub(super) fn is_immediate(&self, rules: &Tables) -> bool {
        use ResolvedAction as D;
        use Verb as V;
        self.delay_ticks == 0
            && match &self.work {
                Work::Plain { deed } => matches!(
                    deed,
                    D::AddTag { .. }
                        | D::RemoveTag { .. }
                        | D::Grant { .. }
                        | D::Revoke { .. }
                        | D::RevokeAll { .. }
                        | D::Team { .. }
                        | D::Teleport { .. }
                        | D::Despawn
                        | D::HandOver { .. }
                        | D::Reserve { .. }
                ),
                Work::Compiled { action } => {
                    let action = action.get(rules);
                    action.after.is_none()
                        && matches!(
                            action.verb,
                            V::AddTag(_)
                                | V::RemoveTag(_)
                                | V::Grant { .. }
                                | V::Revoke { .. }
                                | V::Team(_)
                                | V::Teleport(_)
                                | V::Despawn
                        )
                }
            }
    }
}
