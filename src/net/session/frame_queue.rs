//! A sequence by frame whose old end is dropped.

use std::collections::VecDeque;

use super::wire::{Frame, Run};

#[derive(Clone, Debug)]
pub(super) struct Tape<T> {
    first: Frame,
    items: VecDeque<T>,
}

impl<T> Default for Tape<T> {
    fn default() -> Self {
        Self { first: 0, items: VecDeque::new() }
    }
}

impl<T> Tape<T> {
    /// The frame that the next item is for.
    pub(super) fn end(&self) -> Frame {
        self.first + self.items.len() as Frame
    }

    pub(super) fn get(&self, frame: Frame) -> Option<&T> {
        self.items.get(frame.checked_sub(self.first)? as usize)
    }

    /// The items from `frame` on, or from the oldest that is kept.
    pub(super) fn since(&self, frame: Frame) -> impl Iterator<Item = (Frame, &T)> {
        let first = frame.clamp(self.first, self.end());
        (first..).zip(self.items.range((first - self.first) as usize..))
    }

    pub(super) fn push(&mut self, item: T) {
        self.items.push_back(item);
    }

    /// Takes what a run adds before `limit`. One that would leave a gap adds nothing.
    pub(super) fn extend(&mut self, run: Run<T>, limit: Frame) {
        if let Some(known) = self.end().checked_sub(run.first) {
            let room = limit.saturating_sub(self.end());
            self.items.extend(run.items.into_iter().skip(known as usize).take(room as usize));
        }
    }

    pub(super) fn truncate(&mut self, end: Frame) {
        self.items.truncate(end.saturating_sub(self.first) as usize);
    }

    pub(super) fn forget_before(&mut self, frame: Frame) {
        let first = frame.clamp(self.first, self.end());
        self.items.drain(..(first - self.first) as usize);
        self.first = first;
    }
}
