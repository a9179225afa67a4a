//! A simulation, with a way back to each of its recent ticks.

use alloc::vec::Vec;
use core::fmt;

use super::frame_queue::FrameQueue;
use super::{Input, Simulation};
use crate::error::Error;
use crate::state::Event;
use crate::vocabulary::{EventKind, Tick};

/// A tick that will not be simulated again, with all that a
/// [recorder](super::Recorder::confirmed) needs of it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ConfirmedTick {
    /// Which tick.
    pub tick: Tick,
    /// What it was given.
    pub input: Input,
    /// The world's checksum after it.
    pub checksum: u64,
    /// [`Simulation::checksum`] after it, which covers the game's own state too.
    pub game_checksum: u64,
    /// Its events, of the kinds that were [asked for](History::set_confirmed_events).
    pub events: Vec<Event>,
    /// Whether the simulation [was over](Simulation::is_over) after it.
    pub is_over: bool,
}

/// Runs a simulation, and keeps a checkpoint after every tick until told to forget it. It is the
/// half of rollback that any netcode needs.
///
/// It counts in frames: `n` frames have run once the simulation is `n` ticks past its start.
pub struct History<S: Simulation> {
    simulation: S,
    first_tick: Tick,
    kept_events: Vec<EventKind>,
    /// At `n`, the state once `n` frames have run, and the tick that gave it.
    saved: FrameQueue<(S::Checkpoint, ConfirmedTick)>,
}

impl<S: Simulation> History<S> {
    /// Starts from the simulation as it is, at any tick.
    pub fn new(simulation: S) -> Self {
        let first_tick = simulation.world().tick();
        let mut history =
            Self { simulation, first_tick, kept_events: Vec::new(), saved: FrameQueue::default() };
        history.save(Input::default());
        history
    }

    /// Keeps the events of these kinds with each tick from now on. By default it keeps none.
    pub fn set_confirmed_events(&mut self, kinds: impl IntoIterator<Item = EventKind>) {
        self.kept_events = kinds.into_iter().collect();
    }

    /// The simulation, as the last run or rewind left it.
    pub fn simulation(&self) -> &S {
        &self.simulation
    }

    /// How many frames have run.
    pub fn frames(&self) -> u32 {
        self.saved.end() - 1
    }

    /// The world's tick once `frames` have run.
    pub fn tick_after(&self, frames: u32) -> Tick {
        self.first_tick.saturating_add(frames)
    }

    /// The tick that brought the count to `frames`, as it last ran. Whether it is confirmed is for
    /// the netcode to know.
    ///
    /// # Errors
    /// [`Error::UnknownCheckpoint`] if it has not run, or is forgotten.
    pub fn after(&self, frames: u32) -> Result<&ConfirmedTick, Error> {
        self.saved.get(frames).map(|(_, tick)| tick).ok_or(Error::UnknownCheckpoint)
    }

    /// Runs the next frame.
    ///
    /// # Errors
    /// As for [`Simulation::advance`].
    pub fn run(&mut self, input: Input) -> Result<(), Error> {
        self.simulation.advance(&input).map(|()| self.save(input))
    }

    fn save(&mut self, input: Input) {
        let world = self.simulation.world();
        let mut events = Vec::new();
        if !self.kept_events.is_empty() {
            events.extend(world.events().filter(|event| self.kept_events.contains(&event.kind)));
        }
        let tick = ConfirmedTick {
            tick: world.tick(),
            input,
            checksum: world.checksum(),
            game_checksum: self.simulation.checksum(),
            events,
            is_over: self.simulation.is_over(),
        };
        self.saved.push((self.simulation.checkpoint(), tick));
    }

    /// Goes back to when `frames` had run.
    ///
    /// # Errors
    /// [`Error::UnknownCheckpoint`] if that is yet to come, or is forgotten.
    pub fn rewind(&mut self, frames: u32) -> Result<(), Error> {
        let (checkpoint, _) = self.saved.get(frames).ok_or(Error::UnknownCheckpoint)?;
        self.simulation.restore(checkpoint)?;
        self.saved.truncate(frames + 1);
        Ok(())
    }

    /// Gives up going back further than to when `frames` had run.
    ///
    /// # Errors
    /// As for [`Simulation::forget_before`].
    pub fn forget_before(&mut self, frames: u32) -> Result<(), Error> {
        self.saved.forget_before(frames.min(self.frames()));
        let oldest = self.saved.get(self.saved.first());
        oldest.map_or(Ok(()), |(checkpoint, _)| self.simulation.forget_before(checkpoint))
    }

    /// Jumps to another moment of the same match, from a world's snapshot and the bytes of
    /// [`Simulation::save`]. Every earlier frame is forgotten.
    ///
    /// # Errors
    /// [`Error::Malformed`] for a snapshot that does not load or is from before the start, or as
    /// for [`Simulation::load_saved`]. The simulation may be half loaded.
    pub fn load(&mut self, snapshot: &[u8], saved: &[u8]) -> Result<(), Error> {
        let world = self.simulation.world_mut();
        world.load(snapshot).map_err(|error| Error::Malformed(alloc::format!("{error}")))?;
        let frames = (world.tick().checked_sub(self.first_tick))
            .ok_or_else(|| Error::Malformed("the snapshot is from before the match".into()))?;
        let loaded = self.simulation.load_saved(saved);
        // The old checkpoints went with the old world, whether or not the game has loaded.
        self.saved = FrameQueue::starting_at(frames);
        self.save(Input::default());
        loaded
    }

    /// The simulation, with no undo log left running.
    pub fn into_simulation(mut self) -> S {
        self.simulation.world_mut().forget_checkpoints();
        self.simulation
    }
}

impl<S: Simulation> fmt::Debug for History<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("History").field("frames", &self.frames()).finish_non_exhaustive()
    }
}
