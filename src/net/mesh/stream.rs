//! All that one player has said, as bytes that any peer can pass on. It only grows.

use serde::{Deserialize, Serialize};

use super::Reassembly;
use super::wire::{Chunk, Instance};
use crate::net::frame_queue::{Frame, FrameQueue};
use crate::net::session::framing::{framed, take_framed};
use crate::net::session::turn::{MAX_CHAT_BYTES, MAX_ITEM_BYTES, Turn};

/// A correct peer never gets this far ahead, so later bytes are ignored, which bounds memory.
const MAX_FRAMES_AHEAD: Frame = 512;
const MAX_KEPT_BYTES: usize = 32 << 20;

#[derive(Debug, Serialize, Deserialize)]
pub(super) enum Record {
    /// For the next frame.
    Turn(Turn),
    /// Of the next confirmed frame.
    Checksum([u8; 8]),
    Chat(Vec<u8>),
}

#[derive(Debug, Default)]
pub(super) struct Stream {
    /// Whose it is, once that is known.
    pub instance: Option<Instance>,
    /// The bytes from the offset `first` on, and how many of them have been read.
    bytes: Vec<u8>,
    first: u64,
    read: usize,
    arrivals: Reassembly,
    pub turns: FrameQueue<Turn>,
    pub checksums: FrameQueue<u64>,
    pub chat: Vec<Vec<u8>>,
    /// Whether all who remain agree that the player has no more turns.
    pub closed: bool,
}

impl Stream {
    pub(super) fn of(instance: Instance) -> Self {
        Self { instance: Some(instance), ..Self::default() }
    }

    /// How many bytes it has had.
    pub(super) fn end(&self) -> u64 {
        self.first + self.bytes.len() as u64
    }

    pub(super) fn kept_bytes(&self) -> usize {
        self.bytes.len()
    }

    /// The bytes from `offset` on, or from the oldest that is kept, and where those start.
    pub(super) fn since(&self, offset: u64) -> (u64, &[u8]) {
        let offset = offset.clamp(self.first, self.end());
        (offset, &self.bytes[(offset - self.first) as usize..])
    }

    /// Adds to the local player's own stream.
    pub(super) fn write(&mut self, record: Record) {
        self.bytes.extend(framed(&record));
        self.read = self.bytes.len();
        self.apply(record);
    }

    pub(super) fn receive(&mut self, chunk: Chunk, confirmed: Frame) {
        let is_far_ahead =
            self.turns.end().max(self.checksums.end()) > confirmed + MAX_FRAMES_AHEAD;
        if *self.instance.get_or_insert(chunk.instance) != chunk.instance
            || self.closed
            || is_far_ahead
            || self.bytes.len() > MAX_KEPT_BYTES
        {
            return;
        }
        self.arrivals.add(chunk.offset, chunk.bytes, &mut self.bytes);
        loop {
            let mut rest = &self.bytes[self.read..];
            // Every peer stops at the same garbled record, so they still agree on the turns.
            let Ok(Some(record)) = take_framed(&mut rest, MAX_ITEM_BYTES + 8) else { return };
            self.read = self.bytes.len() - rest.len();
            self.apply(record);
        }
    }

    fn apply(&mut self, record: Record) {
        match record {
            Record::Turn(turn) => self.turns.push(turn),
            Record::Checksum(bytes) => self.checksums.push(u64::from_le_bytes(bytes)),
            Record::Chat(bytes) => {
                self.chat.extend((bytes.len() <= MAX_CHAT_BYTES).then_some(bytes))
            }
        }
    }

    pub(super) fn forget_bytes_before(&mut self, offset: u64) {
        let count = offset.saturating_sub(self.first).min(self.read as u64) as usize;
        self.bytes.drain(..count);
        (self.first, self.read) = (self.first + count as u64, self.read - count);
    }
}
