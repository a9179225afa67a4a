//! A queue indexed by frame, whose oldest items can be dropped.

use std::collections::VecDeque;

use super::wire::{Frame, FrameSpan};

#[derive(Clone, Debug)]
pub(super) struct FrameQueue<T> {
    first: Frame,
    items: VecDeque<T>,
}

impl<T> Default for FrameQueue<T> {
    fn default() -> Self {
        Self { first: 0, items: VecDeque::new() }
    }
}

impl<T> FrameQueue<T> {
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

    /// Appends the new items of a span, up to the frame `limit`. One that would leave a gap adds
    /// nothing.
    pub(super) fn extend(&mut self, span: FrameSpan<T>, limit: Frame) {
        if let Some(known) = self.end().checked_sub(span.first) {
            let room = limit.saturating_sub(self.end());
            self.items.extend(span.items.into_iter().skip(known as usize).take(room as usize));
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
