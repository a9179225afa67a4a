//! Every player's turns, as far as this peer knows them. A turn never changes once it is here.

use std::collections::VecDeque;

use super::SessionError;
use super::tape::Tape;
use super::wire::{Frame, Item, MAX_TURN_BYTES, Turn};
use crate::command::Order;
use crate::net::{Input, pack};
use crate::rules::Rules;
use crate::vocabulary::Player;

/// The most ticks' worth of orders that may wait to be sent.
const MAX_QUEUED_TURNS: usize = 1024;

#[derive(Debug, Default)]
pub(super) struct Seat {
    pub turns: Tape<Turn>,
    /// Whether all who remain agree that the player has no more turns.
    pub closed: bool,
}

#[derive(Debug)]
pub(super) struct Ledger {
    pub local: Player,
    pub seats: Vec<Seat>,
    /// The local player's coming turns. Only the last takes more.
    queued: VecDeque<Turn>,
}

impl Ledger {
    pub(super) fn new(local: Player, players: Player) -> Self {
        let seats = (0..players).map(|_| Seat::default()).collect();
        Self { local, seats, queued: VecDeque::new() }
    }

    pub(super) fn players(&self) -> std::ops::Range<Player> {
        0..self.seats.len() as Player
    }

    pub(super) fn seat(&self, player: Player) -> &Seat {
        &self.seats[usize::from(player)]
    }

    pub(super) fn seat_mut(&mut self, player: Player) -> &mut Seat {
        &mut self.seats[usize::from(player)]
    }

    /// Puts an item in the first coming turn before `end` that has room, and gives its frame.
    pub(super) fn queue(&mut self, item: Item, end: Frame) -> Result<Frame, SessionError> {
        // A turn's count of items takes two bytes at most.
        let bytes = pack(&item).len() + 2;
        if bytes > MAX_TURN_BYTES {
            return Err(SessionError::TooLarge { bytes, most: MAX_TURN_BYTES });
        }
        let joins =
            self.queued.back().is_some_and(|last| pack(last).len() + bytes <= MAX_TURN_BYTES);
        let position = self.queued.len() - usize::from(joins);
        let frame = self.seat(self.local).turns.end() + position as Frame;
        if frame >= end {
            return Err(SessionError::TooLate);
        } else if position >= MAX_QUEUED_TURNS {
            return Err(SessionError::Backlog);
        }
        self.queued.resize_with(position + 1, Turn::new);
        self.queued[position].push(item);
        Ok(frame)
    }

    /// Fixes the local player's turns for the frames before `end`.
    pub(super) fn seal(&mut self, end: Frame) {
        let turns = &mut self.seats[usize::from(self.local)].turns;
        while turns.end() < end {
            turns.push(self.queued.pop_front().unwrap_or_default());
        }
    }

    /// Whether a player adds anything to a frame's input, if that is known yet.
    pub(super) fn acts(&self, player: Player, frame: Frame) -> Option<bool> {
        let seat = self.seat(player);
        let departs = seat.closed.then_some(frame == seat.turns.end());
        seat.turns.get(frame).map(|turn| !turn.is_empty()).or(departs)
    }

    /// What these players make of a frame. An order that cannot be read is left out, alike on
    /// every peer.
    pub(super) fn input(
        &self,
        frame: Frame,
        acting: impl Iterator<Item = Player>,
        rules: &Rules,
    ) -> Input {
        let mut input = Input::default();
        for player in acting {
            let Some(turn) = self.seat(player).turns.get(frame) else {
                input.departed.push(player);
                continue;
            };
            for item in turn {
                match item {
                    Item::Order(bytes) => {
                        let order = Order::from_bytes(bytes, rules).ok();
                        input.commands.extend(order.map(|order| order.sent_by(player)));
                    }
                    Item::Message(bytes) => input.messages.push((player, bytes.clone())),
                }
            }
        }
        input
    }
}
