//! What a player has sent for ticks that are not sealed yet.

use std::collections::VecDeque;
use std::time::Duration;

use crate::net::frame_queue::Frame;
use crate::net::relay::rate_limit::RateLimit;
use crate::net::relay::wire::{MAX_UNSEALED_BYTES, Part, SealedTick, Tenure};
use crate::net::session::framing::Garbled;
use crate::net::session::turn::{MAX_ITEM_BYTES, TurnItem};
use crate::vocabulary::Player;

/// What the players share of the bytes that go into ticks. Everyone is sent them all, so they have
/// to fit in a connection.
const ALL_BYTES_PER_SECOND: u32 = 384_000;
const MAX_PLAYER_BYTES_PER_SECOND: u32 = 64_000;
const ITEM_BURST: Duration = Duration::from_secs(4);
/// An item that asks for a later frame than this runs sooner.
const MAX_FRAMES_AHEAD: Frame = 2048;

struct Waiting {
    tenure: Tenure,
    serial: u64,
    frame: Frame,
    item: TurnItem,
}

/// A player's items that wait for a tick.
pub(super) struct Inbox {
    waiting: VecDeque<Waiting>,
    bytes: usize,
    /// Of the session that holds the seat.
    next_serial: u64,
    rate_limit: RateLimit,
    /// Whether the log has the player in the match.
    is_seated: bool,
}

impl Inbox {
    pub(super) fn new(players: Player) -> Self {
        let share = ALL_BYTES_PER_SECOND / u32::from(players);
        let rate_limit = RateLimit::new(share.min(MAX_PLAYER_BYTES_PER_SECOND), ITEM_BURST);
        Self { waiting: VecDeque::new(), bytes: 0, next_serial: 0, rate_limit, is_seated: true }
    }

    /// What an earlier session sent still runs.
    pub(super) fn start_tenure(&mut self) {
        self.next_serial = 0;
    }

    pub(super) fn clear(&mut self) {
        self.waiting.clear();
        self.bytes = 0;
    }

    pub(super) fn add(
        &mut self,
        tenure: Tenure,
        serial: u64,
        frame: Frame,
        item: TurnItem,
        sealed: Frame,
    ) -> Result<(), Garbled> {
        if serial < self.next_serial {
            return Ok(());
        }
        // Twice the limit, since an earlier session's items may still be waiting.
        let is_too_much =
            item.bytes() > MAX_ITEM_BYTES || self.bytes + item.bytes() > 2 * MAX_UNSEALED_BYTES;
        if serial > self.next_serial || is_too_much {
            return Err(Garbled);
        }
        (self.next_serial, self.bytes) = (serial + 1, self.bytes + item.bytes());
        let frame = frame.min(sealed + MAX_FRAMES_AHEAD);
        self.waiting.push_back(Waiting { tenure, serial, frame, item });
        Ok(())
    }

    /// Adds the player's part of a tick. They depart only once all that they sent has run.
    pub(super) fn seal(
        &mut self,
        player: Player,
        is_connected: bool,
        frame: Frame,
        now: Duration,
        tick: &mut SealedTick,
    ) {
        let is_seated = is_connected || !self.waiting.is_empty();
        if is_seated != std::mem::replace(&mut self.is_seated, is_seated) {
            tick.push(if is_seated { Part::Returned(player) } else { Part::Departed(player) });
        }
        let Some(&Waiting { tenure, serial: first_serial, .. }) = self.waiting.front() else {
            return;
        };
        let mut turn = Vec::new();
        while let Some(Waiting { item, .. }) = self.waiting.pop_front_if(|it| {
            it.tenure == tenure
                && it.frame <= frame
                && self.rate_limit.try_spend(it.item.bytes(), now)
        }) {
            self.bytes -= item.bytes();
            turn.push(item);
        }
        if !turn.is_empty() {
            tick.push(Part::Turn { player, tenure, first_serial, turn });
        }
    }

    /// The serial number of a session's first item that is not sealed, whether or not it has come.
    pub(super) fn first_unsealed_serial(&self, tenure: Tenure) -> u64 {
        self.waiting.iter().find(|it| it.tenure == tenure).map_or(self.next_serial, |it| it.serial)
    }
}
