//! The sealed ticks that the relay keeps, for those who have to catch up.

use renet2::Bytes;

use crate::net::frame_queue::{Frame, FrameQueue};
use crate::net::relay::channel::encode;
use crate::net::relay::wire::{Part, SealedTick, Tenure, ToClient};
use crate::vocabulary::Player;

/// What the log may hold, with each frame counted as its bytes and its bookkeeping.
const MAX_LOG_BYTES: usize = 32 << 20;
const FRAME_OVERHEAD_BYTES: usize = 128;

struct Entry {
    message: Bytes,
    /// Whose turns it has, each with its first serial number.
    turns: Vec<(Player, Tenure, u64)>,
}

impl Entry {
    fn bytes(&self) -> usize {
        self.message.len() + size_of_val(self.turns.as_slice()) + FRAME_OVERHEAD_BYTES
    }
}

/// The most recent sealed ticks, ready to send.
#[derive(Default)]
pub(super) struct Log {
    entries: FrameQueue<Entry>,
    bytes: usize,
}

impl Log {
    pub(super) fn first(&self) -> Frame {
        self.entries.first()
    }

    pub(super) fn end(&self) -> Frame {
        self.entries.end()
    }

    pub(super) fn can_follow_from(&self, frame: Frame) -> bool {
        (self.first()..=self.end()).contains(&frame)
    }

    pub(super) fn message(&self, frame: Frame) -> Option<&Bytes> {
        self.entries.get(frame).map(|entry| &entry.message)
    }

    /// The serial number of a session's first item that was sealed on `frame` or later.
    pub(super) fn first_serial(&self, frame: Frame, player: Player, tenure: Tenure) -> Option<u64> {
        let mut turns = self.entries.since(frame).flat_map(|(_, entry)| &entry.turns);
        turns.find(|it| (it.0, it.1) == (player, tenure)).map(|it| it.2)
    }

    pub(super) fn push(&mut self, tick: SealedTick) {
        let turns = tick.iter().filter_map(|part| match *part {
            Part::Turn { player, tenure, first_serial, .. } => Some((player, tenure, first_serial)),
            _ => None,
        });
        let entry = Entry { turns: turns.collect(), message: encode(&ToClient::Tick(tick)) };
        self.bytes += entry.bytes();
        self.entries.push(entry);
        while self.bytes > MAX_LOG_BYTES {
            self.bytes -= self.entries.pop_first().map_or(self.bytes, |entry| entry.bytes());
        }
    }
}
