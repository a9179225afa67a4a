//! A table that is emptied in constant time, so that a short search does not pay for a large mesh.

use alloc::vec::Vec;

#[derive(Clone, Debug, Default)]
pub(super) struct Marks<T> {
    /// Each value, and the round in which it was set.
    entries: Vec<(u64, T)>,
    round: u64,
}

impl<T: Copy + Default> Marks<T> {
    /// Empties it, and makes room for the indices under `count`.
    pub fn clear(&mut self, count: u32) {
        self.round += 1;
        self.entries.resize(self.entries.len().max(count as usize), (0, T::default()));
    }

    #[inline]
    pub fn get(&self, index: u32) -> Option<T> {
        let (round, value) = self.entries[index as usize];
        (round == self.round).then_some(value)
    }

    #[inline]
    pub fn set(&mut self, index: u32, value: T) {
        self.entries[index as usize] = (self.round, value);
    }
}
