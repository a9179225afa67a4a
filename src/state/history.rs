//! Checkpoints into the undo logs.

use alloc::collections::VecDeque;

use super::log::Marks;
use super::{Clock, Inbox, State};
use crate::error::Error;
use crate::vocabulary::Tick;

/// A moment that a world can go back to. See [`World::checkpoint`](crate::World::checkpoint).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Checkpoint {
    number: u64,
    tick: Tick,
    checksum: u64,
}

impl Checkpoint {
    /// The last tick that had run.
    pub fn tick(self) -> Tick {
        self.tick
    }

    /// The world's checksum at the time.
    pub fn checksum(self) -> u64 {
        self.checksum
    }

    /// Its place among those that its world has taken, from 1.
    pub fn number(self) -> u64 {
        self.number
    }

    /// The checkpoint that gave these three, for bindings to other languages. A world refuses one
    /// that it did not take.
    pub fn from_parts(number: u64, tick: Tick, checksum: u64) -> Self {
        Self { number, tick, checksum }
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct History {
    marks: VecDeque<Mark>,
    taken: u64,
}

#[derive(Clone, Debug)]
struct Mark {
    checkpoint: Checkpoint,
    clock: Clock,
    inbox: Inbox,
    sum: u64,
}

impl State {
    pub(crate) fn checkpoint(&mut self) -> Checkpoint {
        self.history.taken += 1;
        let checkpoint =
            Checkpoint { number: self.history.taken, tick: self.tick(), checksum: self.checksum() };
        let mark = Mark { checkpoint, clock: self.clock, inbox: self.inbox.clone(), sum: self.sum };
        self.history.marks.push_back(mark);
        self.each_log(|log| log.mark());
        checkpoint
    }

    pub(crate) fn restore(&mut self, checkpoint: Checkpoint) -> Result<(), Error> {
        let position = self.position_of(checkpoint)?;
        self.history.marks.truncate(position + 1);
        self.each_log(|log| log.keep_oldest(position + 1));

        // The clock goes back first, since timers are armed relative to it.
        let mark = &self.history.marks[position];
        self.clock = mark.clock;
        self.sum = mark.sum;
        self.inbox.copy_from(&mark.inbox);
        self.undo_values();
        self.undo_instances();
        self.undo_tables();
        self.indexes.watch.touch_all();
        self.indexes.aura_watch.touch_all();
        Ok(())
    }

    pub(crate) fn forget_before(&mut self, checkpoint: Checkpoint) -> Result<(), Error> {
        self.position_of(checkpoint).map(|position| self.forget_oldest(position))
    }

    pub(crate) fn forget_all(&mut self) {
        self.forget_oldest(self.history.marks.len());
    }

    fn forget_oldest(&mut self, count: usize) {
        self.history.marks.drain(..count);
        self.each_log(|log| log.forget_oldest(count));
    }

    fn position_of(&self, checkpoint: Checkpoint) -> Result<usize, Error> {
        let marks = &self.history.marks;
        let found = marks.binary_search_by_key(&checkpoint.number, |mark| mark.checkpoint.number);
        found.ok().filter(|&at| marks[at].checkpoint == checkpoint).ok_or(Error::UnknownCheckpoint)
    }

    fn each_log(&mut self, mut visit: impl FnMut(&mut dyn Marks)) {
        visit(&mut self.values.log);
        visit(&mut self.instances.log);
        visit(&mut self.instances.old_rows);
        self.tables.each_log(visit);
    }
}
