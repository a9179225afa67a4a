//! One table's undo log.

use alloc::collections::VecDeque;

use arrayvec::ArrayVec;

use super::BATCH;

/// What was overwritten since the oldest checkpoint. With no checkpoint it keeps nothing.
#[derive(Clone, Debug)]
pub(super) struct Log<T> {
    entries: VecDeque<T>,
    /// Where each checkpoint stands, counted as if nothing had been forgotten.
    marks: VecDeque<usize>,
    forgotten: usize,
}

impl<T> Default for Log<T> {
    fn default() -> Self {
        Self { entries: VecDeque::new(), marks: VecDeque::new(), forgotten: 0 }
    }
}

impl<T> Log<T> {
    #[inline(always)]
    pub(super) fn push(&mut self, entry: T) {
        self.push_with(|| entry);
    }

    #[inline(always)]
    pub(super) fn push_with(&mut self, entry: impl FnOnce() -> T) {
        if !self.marks.is_empty() {
            self.entries.push_back(entry());
        }
    }

    /// The newest entry, if it came after the newest checkpoint.
    #[inline]
    pub(super) fn pop(&mut self) -> Option<T> {
        let mark = self.marks.back()?.wrapping_sub(self.forgotten);
        if self.entries.len() > mark { self.entries.pop_back() } else { None }
    }

    /// As many as a batch of those, newest first.
    #[inline]
    pub(super) fn pop_batch(&mut self) -> ArrayVec<T, BATCH> {
        core::iter::from_fn(|| self.pop()).take(BATCH).collect()
    }
}

/// What a checkpoint does to every log, whatever it holds.
pub(super) trait Marks {
    fn mark(&mut self);
    /// Drops every checkpoint but the oldest `count`.
    fn keep_oldest(&mut self, count: usize);
    fn forget_oldest(&mut self, count: usize);
}

impl<T> Marks for Log<T> {
    fn mark(&mut self) {
        self.marks.push_back(self.forgotten.wrapping_add(self.entries.len()));
    }

    fn keep_oldest(&mut self, count: usize) {
        self.marks.truncate(count);
    }

    fn forget_oldest(&mut self, count: usize) {
        self.marks.drain(..count);
        let oldest = self.marks.front().map(|mark| mark.wrapping_sub(self.forgotten));
        let needless = oldest.unwrap_or(self.entries.len());
        self.entries.drain(..needless);
        self.forgotten = self.forgotten.wrapping_add(needless);
    }
}
