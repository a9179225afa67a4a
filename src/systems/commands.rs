//! Phase 1: taking in what was submitted.

use alloc::vec::Vec;

use super::Sim;
use crate::command::{Action, CommandKind, Deed, Order, Origin, Work};
use crate::num::chance;
use crate::rules::tables::{Tables, Verb};
use crate::state::rows::{Context, Job, Sender};
use crate::vocabulary::Player;

impl Sim<'_> {
    pub(super) fn take_commands(&mut self) {
        self.queue_delayed();
        let from_actions = self.view.state.inbox.from_actions.drain(..);
        self.work.orders.extend(from_actions.map(|order| (order, Some(Sender::Action))));

        let mut commands = core::mem::take(&mut self.view.state.inbox.from_host);
        for command in commands.drain(..) {
            match command.kind {
                CommandKind::Order { order, .. } => {
                    self.work.orders.push_back((order, Some(Sender::Host)))
                }
                CommandKind::Action { action } => self.take_action(action),
            }
        }
        // Nothing is submitted during this phase, so the inbox can simply have its room back.
        self.view.state.inbox.from_host = commands;
        self.take_players_orders();
    }

    #[inline]
    fn take_action(&mut self, action: Action) {
        let (immediate, delay_ticks) = (action.is_immediate(self.rules), action.delay_ticks);
        let job = Job::from(action);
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

impl From<Action> for Job {
    #[inline]
    fn from(action: Action) -> Self {
        let origin = Origin { ability: None, lineage: action.lineage };
        let context = Context::new(
            action.source,
            action.source.or(action.recipient),
            action.recipient,
            origin,
        );
        Self { work: action.work, context, is_repeat: false }
    }
}

impl Action {
    /// Whether it happens in this phase, ahead of the orders, instead of joining the queue.
    #[inline]
    pub(super) fn is_immediate(&self, rules: &Tables) -> bool {
        use Deed as D;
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
