//! The local player's orders and messages, from `send` until their tick is confirmed.

use std::collections::VecDeque;

use super::SessionError;
use super::turn::{MAX_ITEM_BYTES, Turn, TurnItem};
use crate::net::frame_queue::Frame;

/// What a player sends for one tick. A larger item has a tick to itself.
const TURN_BYTES: usize = 1000;
const MAX_BACKLOG_FRAMES: Frame = 1024;
const MAX_BYTES: usize = 4 << 20;

#[derive(Debug)]
pub(in crate::net) struct Entry {
    /// Counts the items from 0.
    #[cfg_attr(not(feature = "relay"), expect(dead_code, reason = "only a relay needs it"))]
    pub serial: u64,
    /// The frame that it runs on if it is sealed, and otherwise the earliest.
    pub frame: Frame,
    pub is_sealed: bool,
    pub item: TurnItem,
}

#[derive(Debug, Default)]
pub(in crate::net) struct Outbox {
    /// Oldest first, so the sealed ones come before the rest.
    pub entries: VecDeque<Entry>,
    next_serial: u64,
    /// The last frame that was given an item, and the bytes that it has.
    last_turn: Option<(Frame, usize)>,
    bytes: usize,
}

impl Outbox {
    /// Puts an item in the first turn from `earliest` on that has room, and gives its frame.
    pub(super) fn queue(
        &mut self,
        item: TurnItem,
        earliest: Frame,
        end: Frame,
    ) -> Result<Frame, SessionError> {
        let bytes = item.bytes();
        if bytes > MAX_ITEM_BYTES {
            return Err(SessionError::TooLarge { bytes, most: MAX_ITEM_BYTES });
        }
        let (frame, used) = match self.last_turn.filter(|&(frame, _)| frame >= earliest) {
            Some((frame, used)) if used + bytes <= TURN_BYTES => (frame, used),
            Some((frame, _)) => (frame + 1, 0),
            None => (earliest, 0),
        };
        if frame >= end {
            return Err(SessionError::TooLate);
        } else if frame - earliest >= MAX_BACKLOG_FRAMES || self.bytes + bytes > MAX_BYTES {
            return Err(SessionError::Backlog);
        }
        self.entries.push_back(Entry { serial: self.next_serial, frame, is_sealed: false, item });
        (self.next_serial, self.bytes) = (self.next_serial + 1, self.bytes + bytes);
        self.last_turn = Some((frame, used + bytes));
        Ok(frame)
    }

    /// How many frames later than `earliest` the last item runs.
    pub(super) fn backlog(&self, earliest: Frame) -> Frame {
        self.last_turn.map_or(0, |(frame, _)| frame.saturating_sub(earliest))
    }

    /// Makes the turn of a frame final.
    pub(in crate::net) fn seal(&mut self, frame: Frame) -> Turn {
        let unsealed = self.entries.iter_mut().skip_while(|entry| entry.is_sealed);
        let seal = |entry: &mut Entry| {
            entry.is_sealed = true;
            entry.item.clone()
        };
        unsealed.take_while(|entry| entry.frame <= frame).map(seal).collect()
    }

    pub(in crate::net) fn forget_while(&mut self, mut has_run: impl FnMut(&Entry) -> bool) {
        while let Some(entry) = self.entries.pop_front_if(|entry| has_run(entry)) {
            self.bytes -= entry.item.bytes();
        }
    }
}
