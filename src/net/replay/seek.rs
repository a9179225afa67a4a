//! Moves a playback to any tick, backwards too.

use alloc::vec::Vec;

use super::{Playback, ReplayError};
use crate::net::Simulation;
use crate::vocabulary::Tick;

/// A long replay spaces its keyframes out to keep no more than this many.
const MAX_KEYFRAMES: Tick = 64;
const MIN_KEYFRAME_TICKS: Tick = 128;

/// A moment that a playback can jump to.
#[derive(Clone, Debug)]
pub(super) struct SeekPoint {
    snapshot: Vec<u8>,
    saved: Vec<u8>,
}

impl<S: Simulation> Playback<'_, S> {
    /// Goes to just after `tick`, in either direction. It plays from the nearest moment that an
    /// earlier seek passed and kept, so scrubbing to and fro is cheap. Going back also recovers
    /// from a failed step. [Clear](crate::present::Stage::clear) a stage afterwards.
    ///
    /// # Errors
    /// [`ReplayError::NoSuchTick`], [`ReplayError::World`] if the game cannot
    /// [load what it saved](Simulation::load_saved), or as for [`step`](Self::step).
    pub fn seek(&mut self, tick: Tick) -> Result<(), ReplayError> {
        self.replay.frame(tick).ok_or(ReplayError::NoSuchTick(tick))?;
        let start = self.replay.start().tick();
        // The nearest point before the tick, so that the tick itself runs and gives its events.
        let nearest = self.seek_points.range(..tick).next_back().map_or(start, |(&at, _)| at);
        if tick < self.tick || nearest > self.tick || self.failure.is_some() {
            self.failure = self.jump_to(nearest).err();
        }
        let spacing = ((self.replay.last_tick() - start) / MAX_KEYFRAMES).max(MIN_KEYFRAME_TICKS);
        while self.tick < tick && self.step()? {
            if (self.tick - start).is_multiple_of(spacing) {
                self.seek_points.entry(self.tick).or_insert_with(|| SeekPoint {
                    snapshot: self.simulation.world().snapshot(),
                    saved: self.simulation.save(),
                });
            }
        }
        self.failure.clone().map_or(Ok(()), Err)
    }

    fn jump_to(&mut self, tick: Tick) -> Result<(), ReplayError> {
        let (world, point) = (self.simulation.world_mut(), self.seek_points.get(&tick));
        match point {
            Some(point) => world.load(&point.snapshot)?,
            None => world.load(&self.replay.start().snapshot())?,
        }
        self.tick = tick;
        Ok(self.simulation.load_saved(point.map_or(self.replay.saved(), |point| &point.saved))?)
    }
}
