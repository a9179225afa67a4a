//! How many times each source has drawn on this tick. It starts afresh on each, so it is not saved.

use hashbrown::HashMap;

use super::Numbering;
use crate::num::chance;
use crate::vocabulary::{Entity, Tick};

#[derive(Clone, Debug, Default)]
pub(crate) struct Draws {
    seed: u64,
    tick: Tick,
    counts: HashMap<Option<Entity>, u32>,
    numbering: Numbering,
}

impl Draws {
    pub(crate) fn new(seed: u64, tick: Tick) -> Self {
        Self { seed, tick, ..Self::default() }
    }

    /// Gives each source in an excerpt what its original would draw.
    pub(crate) fn in_excerpt(numbering: Numbering) -> Self {
        Self { numbering, ..Self::default() }
    }

    pub(crate) fn restart(&mut self, seed: u64, tick: Tick) {
        (self.seed, self.tick) = (seed, tick);
        self.counts.clear();
    }

    pub(crate) fn next(&mut self, source: Option<Entity>) -> u64 {
        let count = self.counts.entry(source).or_default();
        let ordinal = core::mem::replace(count, count.wrapping_add(1));
        let source = source.map_or(0, |source| self.numbering.original(source).to_bits());
        chance::draw(self.seed, self.tick, source, ordinal)
    }

    pub(crate) fn count(&self, source: Option<Entity>) -> u32 {
        self.counts.get(&source).copied().unwrap_or(0)
    }

    pub(crate) fn rewind(&mut self, source: Option<Entity>, count: u32) {
        if count != self.count(source) {
            self.counts.insert(source, count);
        }
    }
}
