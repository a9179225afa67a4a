//! A queue indexed by frame, whose oldest items can be dropped.
#![cfg_attr(not(feature = "relay"), allow(dead_code, reason = "the links use the rest"))]

use alloc::collections::VecDeque;

/// A count of ticks from the start of a session. Frame 0 runs its first tick.
pub(super) type Frame = u32;

#[derive(Clone, Debug)]
pub(super) struct FrameQueue<T> {
    first: Frame,
    items: VecDeque<T>,
}

impl<T> Default for FrameQueue<T> {
    fn default() -> Self {
        Self::starting_at(0)
    }
}

impl<T> FrameQueue<T> {
    pub(super) fn starting_at(first: Frame) -> Self {
        Self { first, items: VecDeque::new() }
    }

    /// The oldest frame that is kept.
    pub(super) fn first(&self) -> Frame {
        self.first
    }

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

    pub(super) fn pop_first(&mut self) -> Option<T> {
        self.items.pop_front().inspect(|_| self.first += 1)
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
