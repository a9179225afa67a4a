//! Taking in what was submitted.

use super::actions;
use crate::command::{Action, Command, CommandKind, Order, ResolvedAction, Work};
use crate::num::chance;
use crate::rules::tables::Tables;
use crate::sim::Sim;
use crate::state::rows::{Job, Sender};
use crate::vocabulary::{Player, Tick};
use alloc::vec::Vec;

pub(crate) fn take_commands(sim: &mut Sim<'_>) {
    actions::queue_delayed(sim);
    let from_actions = sim.view.state.inbox.from_actions.drain(..);
    from_actions.for_each(|order| sim.scratch.orders.push(order, Some(Sender::Action)));

    let commands = core::mem::take(&mut sim.view.state.inbox.from_host);
    let mut run_start = 0;
    for (at, command) in commands.iter().enumerate() {
        if !command.action().is_some_and(|action| action.joins_a_run(sim.rules)) {
            actions::queue_submitted(sim, run_start..at);
            take_command(sim, command);
            run_start = at + 1;
        }
    }
    actions::queue_submitted(sim, run_start..commands.len());
    sim.scratch.actions.submitted = commands;
    take_players_orders(sim);
}

fn take_command(sim: &mut Sim<'_>, command: &Command) {
    match &command.kind {
        CommandKind::Order { order, .. } => {
            sim.scratch.orders.push(order.clone(), Some(Sender::Host))
        }
        CommandKind::Action { action } => {
            take_job(sim, action.clone().into(), action.is_immediate(sim.rules), action.delay_ticks)
        }
    }
}

fn take_job(sim: &mut Sim<'_>, job: Job, immediate: bool, delay_ticks: Tick) {
    match &job.work {
        _ if immediate => actions::run_job(sim, job),
        Work::Compiled { action } => {
            actions::each_delay(sim, action, &job.context, |sim, own_ticks, context, is_repeat| {
                actions::schedule(
                    sim,
                    own_ticks.saturating_add(delay_ticks),
                    Job::compiled(action, context, is_repeat),
                )
            })
        }
        Work::Plain { .. } => drop(actions::schedule(sim, delay_ticks, job)),
    }
}

/// Players go in an order that is drawn anew for each tick, so that nobody is always first.
fn take_players_orders(sim: &mut Sim<'_>) {
    let (clock, orders) = (sim.view.state.clock, &mut sim.view.state.inbox.from_players);
    let turn = |&(player, _): &(Player, Order)| {
        (chance::draw(!clock.seed, clock.tick, player.into(), 0), player)
    };
    orders.sort_by_key(turn);
    enqueue_within_limit(orders, sim.rules.game.limits.orders, |order, sender| {
        sim.scratch.orders.push(order, sender)
    });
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
    pub(crate) fn is_immediate(&self, rules: &Tables) -> bool {
        use ResolvedAction as D;
        self.delay_ticks == 0
            && match &self.work {
                Work::Plain { resolved } => matches!(
                    resolved,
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
                    action.after.is_none() && action.verb.is_immediate()
                }
            }
    }
}
