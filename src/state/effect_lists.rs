//! Each entity's list of instances, oldest first, as short entries in one shared pool.
//!
//! An entry says enough for most searches to skip an instance without reading it.

use alloc::vec::Vec;
use core::num::NonZeroU32;

use super::{Slot, reserve_total};
use crate::rules::tables::EffectMask;
use crate::vocabulary::{AttributeId, EffectId, Id};

/// Blocks hold this many entries, times a power of two.
const SMALLEST_BLOCK: u32 = 16;

#[derive(Clone, Copy, Debug)]
pub(super) struct Entry {
    pub slot: Slot,
    pub effect: EffectId,
    /// An [`attribute_bit`] for each attribute that it holds a modifier of, and the flags below.
    pub modifies: u16,
}

/// It is one stack of a plain effect, so the effect alone says all that it does.
pub(super) const PLAIN: u16 = 1 << 15;
/// An aura holds it.
pub(super) const AURA_HELD: u16 = 1 << 14;

#[inline]
pub(super) fn attribute_bit(attribute: AttributeId) -> u16 {
    1 << (attribute.index() % 16).min(13)
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct List {
    start: u32,
    len: u32,
    room: u32,
    /// The last entry's serial, if that is known without reading its instance.
    pub newest: Option<NonZeroU32>,
    /// Every bit that an entry has, and perhaps more.
    pub modifies: u16,
    pub mask: EffectMask,
}

#[derive(Clone, Debug, Default)]
pub(super) struct EffectLists {
    lists: Vec<List>,
    pool: Vec<Entry>,
    /// The starts of the free blocks of each size.
    free: Vec<Vec<u32>>,
}

fn size_class(room: u32) -> usize {
    (room / SMALLEST_BLOCK).ilog2() as usize
}

impl EffectLists {
    pub(super) fn reserve(&mut self, entities: usize, instances: usize) {
        reserve_total(&mut self.lists, entities);
        let blocks = entities.min(instances).saturating_mul(SMALLEST_BLOCK as usize).max(instances);
        // Some entities will hold more than most, and move to larger blocks for a while.
        reserve_total(&mut self.pool, blocks.saturating_add(blocks / 12 + 256));
        self.free.resize_with(self.free.len().max(2), Vec::new);
        self.free.iter_mut().for_each(|free| reserve_total(free, entities / 16 + 16));
    }

    #[inline]
    pub(super) fn list(&self, index: u32) -> List {
        self.lists.get(index as usize).copied().unwrap_or_default()
    }

    #[inline]
    pub(super) fn entries(&self, index: u32) -> &[Entry] {
        let list = self.list(index);
        &self.pool[list.start as usize..][..list.len as usize]
    }

    pub(super) fn replace(&mut self, index: u32, position: usize, entry: Entry) {
        self.pool[self.lists[index as usize].start as usize + position] = entry;
    }

    pub(super) fn set_mask(&mut self, index: u32, mask: EffectMask) {
        self.lists[index as usize].mask = mask;
    }

    #[inline]
    pub(super) fn insert(&mut self, index: u32, position: usize, entry: Entry, serial: u32) {
        if index as usize >= self.lists.len() {
            self.lists.resize(index as usize + 1, List::default());
        }
        let list = self.lists[index as usize];
        if list.len == list.room {
            self.move_to_block(index, (list.room * 2).max(SMALLEST_BLOCK), entry);
        }
        let list = &mut self.lists[index as usize];
        if position == list.len as usize {
            list.newest = NonZeroU32::new(serial);
        }
        list.len += 1;
        list.modifies |= entry.modifies;
        let entries = &mut self.pool[list.start as usize..][position..list.len as usize];
        if let [.., last] = entries {
            *last = entry;
        }
        if entries.len() > 1 {
            entries.rotate_right(1);
        }
    }

    #[inline]
    pub(super) fn remove(&mut self, index: u32, position: usize) {
        let list = &mut self.lists[index as usize];
        let entries = &mut self.pool[list.start as usize..][position..list.len as usize];
        let removed = entries[0];
        if entries.len() > 1 {
            entries.copy_within(1.., 0);
        } else {
            list.newest = None;
        }
        list.len -= 1;
        if list.len == 0 {
            list.modifies = 0;
        }
        if list.room > SMALLEST_BLOCK && list.len * 16 <= list.room * 7 {
            let room = list.room / 2;
            self.move_to_block(index, room, removed);
        }
    }

    #[cold]
    fn move_to_block(&mut self, index: u32, room: u32, filler: Entry) {
        let class = size_class(room);
        self.free.resize_with(self.free.len().max(class + 1), Vec::new);
        let start = self.free[class].pop().unwrap_or_else(|| {
            let start = self.pool.len();
            self.pool.resize(start + room as usize, filler);
            start as u32
        });
        let list = &mut self.lists[index as usize];
        self.pool
            .copy_within(list.start as usize..(list.start + list.len) as usize, start as usize);
        if list.room > 0 {
            self.free[size_class(list.room)].push(list.start);
        }
        (list.start, list.room) = (start, room);
    }
}
