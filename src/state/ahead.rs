//! Reading rows ahead of using them.
//!
//! In a large world a step spends most of its time waiting for memory, one row after another.
//! Touching a batch's rows in a tight loop first lets the processor wait for them all at once.

use core::hint::black_box;

use arrayvec::ArrayVec;

use super::State;
use super::rows::Identity;
use crate::vocabulary::AttributeId;

/// How many steps' rows to read at a time: enough to overlap, and few enough to stay in the cache.
pub(crate) const BATCH: usize = 64;

/// A world this small stays in the nearer caches anyway.
const SMALL_WORLD: u32 = 300;

impl State {
    /// Touches what a step on each (entity, attribute) reads. It has no effect but on speed.
    #[inline]
    pub(crate) fn read_ahead(&self, steps: impl Iterator<Item = (u32, Option<AttributeId>)>) {
        if self.entity_count() < SMALL_WORLD {
            return;
        }
        let mut modified = ArrayVec::<_, BATCH>::new();
        let mut seen = 0;
        for (index, attribute) in steps.take(BATCH) {
            seen ^= u32::from(self.get::<Identity>(index).is_some());
            let Some(attribute) = attribute else { continue };
            seen ^= self.touch_values(index, attribute);
            if self.may_be_modified(index, attribute) {
                modified.push((index, attribute));
            }
        }
        // Each of these passes follows the pointers that the one before it has fetched.
        let newest: ArrayVec<_, BATCH> =
            modified.iter().filter_map(|&(index, _)| self.touch_holdings(index)).collect();
        for slot in newest {
            seen ^= self.instance(slot).map_or(0, |held| held.serial);
        }
        for &(index, attribute) in &modified {
            let read = self.effects_modifying(index, attribute).filter_map(|(_, held)| held);
            seen = read.fold(seen, |seen, held| seen ^ held.magnitude.to_bits() as u32);
        }
        black_box(seen);
    }
}
