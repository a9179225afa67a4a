//! Checksums, and going back in time.

use alloc::vec::Vec;

use super::World;
use crate::error::Error;
use crate::state::{Checkpoint, Event};

impl World {
    /// A hash of all that the future depends on, queued commands included. It is kept up as the
    /// state is written, so asking costs next to nothing. It detects accidents, not cheating.
    pub fn checksum(&self) -> u64 {
        self.view.state.checksum()
    }

    /// The same number as [`checksum`](Self::checksum), from a walk over every row. It is for
    /// tests of that one.
    pub fn walked_checksum(&self) -> u64 {
        self.view.state.walked_checksum()
    }

    /// Marks this moment, to [`restore`](Self::restore) later.
    ///
    /// From the first checkpoint on, the world logs what it overwrites. Memory grows with that
    /// until [`forget_before`](Self::forget_before) or
    /// [`forget_checkpoints`](Self::forget_checkpoints).
    pub fn checkpoint(&mut self) -> Checkpoint {
        self.view.state.checkpoint()
    }

    /// Goes back to a checkpoint, at a cost that follows what changed since. It can be restored
    /// again, but those taken after it are gone. The events are emptied.
    ///
    /// # Errors
    /// [`Error::UnknownCheckpoint`].
    pub fn restore(&mut self, checkpoint: Checkpoint) -> Result<(), Error> {
        self.view.state.restore(checkpoint)?;
        self.view.events.clear();
        self.scratch.trace.clear();
        Ok(())
    }

    /// Drops the checkpoints older than this one, and the log that only they needed.
    ///
    /// # Errors
    /// [`Error::UnknownCheckpoint`].
    pub fn forget_before(&mut self, checkpoint: Checkpoint) -> Result<(), Error> {
        self.view.state.forget_before(checkpoint)
    }

    /// Drops every checkpoint, and stops logging.
    pub fn forget_checkpoints(&mut self) {
        self.view.state.forget_all();
    }

    /// Puts events ahead of those of the tick just run.
    pub(crate) fn prepend_events(&mut self, mut events: Vec<Event>) {
        if !events.is_empty() {
            events.extend(self.events());
            self.view.events.clear();
            events.into_iter().for_each(|event| self.view.events.push(event));
        }
    }
}
