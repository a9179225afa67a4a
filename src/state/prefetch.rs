//! Prefetching rows.
//!
//! In a large world a step spends most of its time waiting for memory, one row after another.
//! Touching a batch's rows in a tight loop first lets the processor wait for them all at once.

use core::hint::black_box;

use arrayvec::ArrayVec;

use super::State;
use super::instances::Undo;
use super::rows::{Cooldown, Grant, Identity, Instance, Walk};
use crate::vocabulary::{AttributeId, Id};

/// How many steps' rows to read at a time: enough to overlap, and few enough to stay in the cache.
pub(crate) const BATCH: usize = 64;

/// A world this small stays in the nearer caches anyway.
const SMALL_WORLD: u32 = 2_000;

/// Walks indices in order, and has each batch of them read before it gives the first.
#[derive(Debug)]
pub(crate) struct PrefetchCursor {
    from: u32,
    read_up_to: u32,
}

impl PrefetchCursor {
    /// `next_from` gives the lowest member from an index on. It is asked afresh each time, so the
    /// members may change on the way, and what was read ahead decides nothing.
    #[inline]
    pub(crate) fn next(
        &mut self,
        next_from: impl Fn(u32) -> Option<u32>,
        read: impl FnOnce(&[u32]),
    ) -> Option<u32> {
        let index = next_from(self.from)?;
        self.from = index + 1;
        if index >= self.read_up_to {
            let members = core::iter::successors(Some(index), |&last| next_from(last + 1));
            let batch: ArrayVec<u32, BATCH> = members.take(BATCH).collect();
            self.read_up_to = batch.last().unwrap_or(&index) + 1;
            read(&batch);
        }
        Some(index)
    }
}

impl State {
    #[inline]
    fn is_small(&self) -> bool {
        self.entity_count() < SMALL_WORLD
    }

    pub(crate) fn cursor(&self) -> PrefetchCursor {
        let read_up_to = if self.is_small() { u32::MAX } else { 0 };
        PrefetchCursor { from: 0, read_up_to }
    }

    /// Touches what walking reads, for each of these units.
    pub(crate) fn prefetch_walkers(&self, units: &[u32]) {
        let speed = self.rules.tables().game.speed;
        for &index in units {
            black_box(self.get::<Walk>(index).map(|walk| (walk.passed, walk.goal)));
            black_box((self.entity_at(index), self.body(index).position.is_some()));
            black_box(self.tags(index).next());
            black_box(speed.map(|speed| self.value(index, speed).current));
        }
    }

    /// Touches what a bot's decision reads of its own unit.
    pub(crate) fn prefetch_bots(&self, units: &[u32]) {
        self.prefetch_walkers(units);
        for &index in units {
            let (grants, cooldowns) =
                (self.store::<Grant>().of(index), self.store::<Cooldown>().of(index));
            black_box((grants.first().map(|row| row.0), grants.last().map(|row| row.0)));
            black_box((cooldowns.first().map(|row| row.0), cooldowns.last().map(|row| row.0)));
            black_box(self.touch_effect_lists(index));
            for attribute in (0..self.rules.tables().attributes.len().min(16)).step_by(4) {
                black_box(self.value(index, AttributeId::at(attribute)).current);
            }
        }
    }

    /// Touches the first instance that `held` gives for each carrier, and what it points to.
    /// Each pass follows the pointers that the one before it has fetched.
    pub(crate) fn prefetch_instances<'s>(
        &'s self,
        carriers: &[u32],
        held: impl Fn(u32) -> Option<&'s Instance>,
    ) {
        if self.is_small() {
            return;
        }
        for &index in carriers {
            black_box(self.touch_effect_lists(index));
        }
        let instances: ArrayVec<_, BATCH> =
            carriers.iter().take(BATCH).filter_map(|&index| held(index)).collect();
        for instance in instances {
            black_box((instance.extras.holder, instance.extras.lineage.level));
        }
    }

    /// Touches what undoing these writes reads.
    pub(super) fn prefetch_undos(&self, undos: &[Undo]) {
        if self.is_small() {
            return;
        }
        let mut seen = 0;
        for &undo in undos {
            if let Undo::Inserted { slot, .. }
            | Undo::Replaced(slot)
            | Undo::Landed(slot, _)
            | Undo::Refreshed(slot, _) = undo
            {
                seen ^= self.instance(slot).map_or(0, |held| held.lands ^ held.ends);
            }
            if let Undo::Inserted { carrier, .. } | Undo::Removed { carrier, .. } = undo {
                seen ^= self.touch_effect_lists(carrier).map_or(0, |slot| slot.0);
            }
        }
        black_box(seen);
    }

    /// Touches what a step on each (entity, attribute) reads. It has no effect but on speed.
    #[inline]
    pub(crate) fn prefetch(&self, steps: impl Iterator<Item = (u32, Option<AttributeId>)>) {
        if self.is_small() {
            return;
        }
        let mut modified = ArrayVec::<_, BATCH>::new();
        let mut seen = 0;
        for (index, attribute) in steps.take(BATCH) {
            seen ^= u32::from(self.get::<Identity>(index).is_some());
            let Some(attribute) = attribute else { continue };
            seen ^= self.touch_values(index, attribute);
            if self.may_be_modified(index, attribute) {
                modified.push(index);
            }
        }
        // Each of these passes follows the pointers that the one before it has fetched.
        for &index in &modified {
            seen ^= self.touch_effect_lists(index).map_or(0, |slot| slot.0);
        }
        for &index in &modified {
            seen ^= self.newest_serial(index);
        }
        black_box(seen);
    }
}
