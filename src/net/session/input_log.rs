//! Every player's turns, as far as this peer knows them. A turn never changes once it is here.

use std::collections::VecDeque;

use super::SessionError;
use super::frame_queue::FrameQueue;
use super::wire::{Frame, MAX_TURN_BYTES, Turn, TurnItem};
use crate::command::Order;
use crate::net::{Input, pack};
use crate::rules::Rules;
use crate::vocabulary::Player;

/// The most ticks' worth of orders that may wait to be sent.
const MAX_QUEUED_TURNS: usize = 1024;

#[derive(Debug, Default)]
pub(super) struct PlayerTurns {
    pub turns: FrameQueue<Turn>,
    /// Whether all who remain agree that the player has no more turns.
    pub closed: bool,
}

#[derive(Debug)]
pub(super) struct InputLog {
    pub local: Player,
    pub by_player: Vec<PlayerTurns>,
    /// The local player's coming turns. Items are added only to the last.
    queued: VecDeque<Turn>,
}

impl InputLog {
    pub(super) fn new(local: Player, players: Player) -> Self {
        let by_player = (0..players).map(|_| PlayerTurns::default()).collect();
        Self { local, by_player, queued: VecDeque::new() }
    }

    pub(super) fn players(&self) -> std::ops::Range<Player> {
        0..self.by_player.len() as Player
    }

    pub(super) fn player(&self, player: Player) -> &PlayerTurns {
        &self.by_player[usize::from(player)]
    }

    pub(super) fn player_mut(&mut self, player: Player) -> &mut PlayerTurns {
        &mut self.by_player[usize::from(player)]
    }

    /// Puts an item in the first coming turn before `end` that has room, and gives its frame.
    pub(super) fn queue(&mut self, item: TurnItem, end: Frame) -> Result<Frame, SessionError> {
        // A turn's count of items takes two bytes at most.
        let bytes = pack(&item).len() + 2;
        if bytes > MAX_TURN_BYTES {
            return Err(SessionError::TooLarge { bytes, most: MAX_TURN_BYTES });
        }
        let joins =
            self.queued.back().is_some_and(|last| pack(last).len() + bytes <= MAX_TURN_BYTES);
        let position = self.queued.len() - usize::from(joins);
        let frame = self.player(self.local).turns.end() + position as Frame;
        if frame >= end {
            return Err(SessionError::TooLate);
        } else if position >= MAX_QUEUED_TURNS {
            return Err(SessionError::Backlog);
        }
        self.queued.resize_with(position + 1, Turn::new);
        self.queued[position].push(item);
        debug_assert!(
            pack(&self.queued[position]).len() <= MAX_TURN_BYTES,
            "peers would ignore it"
        );
        Ok(frame)
    }

    /// Finalises the local player's turns for the frames before `end`.
    pub(super) fn seal(&mut self, end: Frame) {
        let turns = &mut self.by_player[usize::from(self.local)].turns;
        while turns.end() < end {
            turns.push(self.queued.pop_front().unwrap_or_default());
        }
    }

    /// Whether a player adds anything to a frame's input, if that is known yet.
    pub(super) fn acts(&self, player: Player, frame: Frame) -> Option<bool> {
        let PlayerTurns { turns, closed } = self.player(player);
        let departs = closed.then_some(frame == turns.end());
        turns.get(frame).map(|turn| !turn.is_empty()).or(departs)
    }

    /// A frame's input, from the turns of the `acting` players. An order that cannot be read is
    /// left out, alike on every peer.
    pub(super) fn input(
        &self,
        frame: Frame,
        acting: impl Iterator<Item = Player>,
        rules: &Rules,
    ) -> Input {
        let mut input = Input::default();
        for player in acting {
            let Some(turn) = self.player(player).turns.get(frame) else {
                let PlayerTurns { turns, closed } = self.player(player);
                debug_assert!(
                    *closed && frame == turns.end(),
                    "only a departure acts with no turn"
                );
                input.departed.push(player);
                continue;
            };
            for item in turn {
                match item {
                    TurnItem::Order(bytes) => {
                        let order = Order::from_bytes(bytes, rules).ok();
                        input.commands.extend(order.map(|order| order.sent_by(player)));
                    }
                    TurnItem::Message(bytes) => input.messages.push((player, bytes.clone())),
                }
            }
        }
        input
    }
}
