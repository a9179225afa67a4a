//! Puts the chunks of a stream back in order.

use std::collections::BTreeMap;

/// How far past what has been acknowledged a stream is sent.
pub(in crate::net) const WINDOW_BYTES: usize = 32 * 1100;
const MAX_EARLY_CHUNKS: usize = 64;

#[derive(Debug, Default)]
pub(in crate::net) struct Reassembly {
    received: u64,
    early: BTreeMap<u64, Vec<u8>>,
}

impl Reassembly {
    /// How many bytes have come in order.
    pub(in crate::net) fn received(&self) -> u64 {
        self.received
    }

    /// Takes a chunk, and appends to `stream` whatever now follows on.
    pub(in crate::net) fn add(&mut self, offset: u64, bytes: Vec<u8>, stream: &mut Vec<u8>) {
        if offset > self.received + WINDOW_BYTES as u64 {
            return;
        }
        let known = self.early.entry(offset).or_default();
        if bytes.len() > known.len() {
            *known = bytes;
        }
        while let Some(chunk) = self.early.first_entry()
            && let Some(known) = self.received.checked_sub(*chunk.key())
        {
            let bytes = chunk.remove();
            let new = usize::try_from(known).ok().and_then(|known| bytes.get(known..));
            stream.extend(new.unwrap_or_default());
            self.received += new.map_or(0, <[u8]>::len) as u64;
        }
        if self.early.len() > MAX_EARLY_CHUNKS {
            self.early.pop_last();
        }
    }
}
