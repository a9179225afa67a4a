//! Two small containers that tiles are made with.

use alloc::vec::Vec;

/// A list for each index, in one allocation.
#[derive(Debug, Default)]
pub(super) struct Lists<T> {
    items: Vec<T>,
    starts: Vec<u32>,
}

impl<T> Lists<T> {
    /// The sort is stable, so each list keeps the order that its items were given in.
    pub fn new(count: usize, mut entries: Vec<(u32, T)>) -> Self {
        entries.sort_by_key(|entry| entry.0);
        let start = |index| entries.partition_point(|entry| entry.0 < index) as u32;
        let starts = (0..=count as u32).map(start).collect();
        Self { items: entries.into_iter().map(|entry| entry.1).collect(), starts }
    }

    #[inline]
    pub fn get(&self, index: u32) -> &[T] {
        let index = index as usize;
        &self.items[self.starts[index] as usize..self.starts[index + 1] as usize]
    }
}

/// Disjoint sets of indices. Each points to a lesser one of its set, or to itself.
pub(super) struct Sets(Vec<u32>);

impl Sets {
    pub fn new(count: u32) -> Self {
        Self((0..count).collect())
    }

    pub fn join(&mut self, a: u32, b: u32) {
        let (a, b) = (self.least(a), self.least(b));
        self.0[a.max(b) as usize] = a.min(b);
    }

    fn least(&mut self, mut index: u32) -> u32 {
        while self.0[index as usize] != index {
            let above = self.0[self.0[index as usize] as usize];
            self.0[index as usize] = above;
            index = above;
        }
        index
    }

    /// The number of each index's set, from 0 up, and how many sets there are.
    pub fn numbered(mut self) -> (Vec<u32>, u32) {
        let mut count = 0;
        for index in 0..self.0.len() {
            let above = self.0[index] as usize;
            self.0[index] = if above == index { count } else { self.0[above] };
            count += u32::from(above == index);
        }
        (self.0, count)
    }
}
