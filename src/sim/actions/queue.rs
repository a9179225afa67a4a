//! The action queue's storage.

use crate::command::Command;
use crate::state::rows::Job;
use crate::vocabulary::Tick;
use alloc::collections::VecDeque;
use alloc::vec::Vec;
use core::ops::Range;

/// First in, first out. The host's plain actions come in long runs, so they stay where they were
/// submitted, and a run takes one entry.
#[derive(Clone, Debug, Default)]
pub(in crate::sim) struct Scratch {
    entries: VecDeque<Entry>,
    /// What the host submitted for this tick.
    pub submitted: Vec<Command>,
    len: usize,
    /// How many of the first entries were moved there, and so are urgent.
    moved_to_front: usize,
    /// Whether those are being run ahead of their turn.
    pub(super) is_running_urgent: bool,
    pub(super) due: Vec<(Tick, u64)>,
}

#[derive(Clone, Debug)]
pub(crate) enum Entry {
    /// With its depth of causes.
    Job(Job, u32),
    /// Each counts as queued until [`Scratch::start_submitted`].
    Submitted(Range<usize>),
}

impl Scratch {
    pub(crate) fn reserve(&mut self) {
        self.entries.reserve(1);
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.len
    }

    #[inline]
    pub(crate) fn push(&mut self, job: Job, depth: u32) {
        self.len += 1;
        self.entries.push_back(Entry::Job(job, depth));
    }

    pub(crate) fn push_submitted(&mut self, run: Range<usize>) {
        self.len += run.len();
        self.entries.push_back(Entry::Submitted(run));
    }

    #[inline]
    pub(crate) fn pop(&mut self) -> Option<Entry> {
        let entry = self.entries.pop_front()?;
        self.moved_to_front = self.moved_to_front.saturating_sub(1);
        self.len -= usize::from(matches!(entry, Entry::Job(..)));
        Some(entry)
    }

    /// Moves the newest entry to the front.
    pub(super) fn move_last_to_front(&mut self) {
        self.entries.rotate_right(1);
        self.moved_to_front += 1;
    }

    #[inline]
    pub(super) fn has_urgent(&self) -> bool {
        self.moved_to_front > 0
    }

    /// If anything has moved to the front, puts the rest of a run back behind it, and gives true.
    #[inline]
    pub(crate) fn requeue_if_overtaken(&mut self, rest: Range<usize>) -> bool {
        if self.moved_to_front > 0 {
            self.entries.insert(self.moved_to_front, Entry::Submitted(rest));
        }
        self.moved_to_front > 0
    }

    #[inline]
    pub(crate) fn start_submitted(&mut self) {
        self.len -= 1;
    }
}
