//! What waits for the next tick's first phase.

use alloc::vec::Vec;

use crate::codec::record;
use crate::command::{Command, CommandKind, Order};
use crate::vocabulary::Player;

record! {
    #[derive(Default)]
    pub(crate) struct Inbox {
        /// The orders that actions gave.
        1 => from_actions: Vec<Order>,
        /// The host's own commands, as submitted.
        2 => from_host: Vec<Command>,
        /// By player, so that the order in which players were heard from leaves no trace.
        3 => from_players: Vec<(Player, Order)>,
    }
}

impl Inbox {
    /// Takes a command that has been checked.
    #[inline(always)]
    pub(crate) fn push(&mut self, command: Command) {
        match command.kind {
            CommandKind::Order { order, player: Some(player) } => self.push_players(player, order),
            _ => self.from_host.push(command),
        }
    }

    /// Every order in it, whoever gave it.
    pub(crate) fn orders(&self) -> impl Iterator<Item = &Order> {
        let from_host = self.from_host.iter().filter_map(Command::order);
        self.from_actions.iter().chain(from_host).chain(self.from_players.iter().map(|it| &it.1))
    }

    fn push_players(&mut self, player: Player, order: Order) {
        let at = self.from_players.partition_point(|&(earlier, _)| earlier <= player);
        self.from_players.insert(at, (player, order));
    }

    /// Unlike the derived `clone_from`, this keeps the buffers.
    pub(super) fn copy_from(&mut self, other: &Self) {
        self.from_actions.clone_from(&other.from_actions);
        self.from_host.clone_from(&other.from_host);
        self.from_players.clone_from(&other.from_players);
    }
}
