//! The simulation, with a way back to each frame that is not yet verified.

use super::SessionError;
use super::frame_queue::FrameQueue;
use super::wire::Frame;
use crate::error::Error;
use crate::net::{Input, Simulation};
use crate::vocabulary::Tick;

pub(super) struct History<S: Simulation> {
    pub simulation: S,
    first_tick: Tick,
    /// At `n`, the state once `n` frames have run.
    saved_frames: FrameQueue<SavedFrame<S::Checkpoint>>,
}

pub(super) struct SavedFrame<C> {
    checkpoint: C,
    /// The input of the frame that gave this state.
    pub input: Input,
    pub checksum: u64,
    pub world_checksum: u64,
    pub is_over: bool,
}

impl<S: Simulation> History<S> {
    pub(super) fn new(simulation: S) -> Self {
        let first_tick = simulation.world().tick();
        let mut history = Self { simulation, first_tick, saved_frames: FrameQueue::default() };
        history.save_frame(Input::default());
        history
    }

    /// How many frames have run.
    pub(super) fn frames(&self) -> Frame {
        self.saved_frames.end() - 1
    }

    /// The world's tick once `frames` have run.
    pub(super) fn tick_after(&self, frames: Frame) -> Tick {
        self.first_tick.saturating_add(frames)
    }

    pub(super) fn after(&self, frames: Frame) -> Result<&SavedFrame<S::Checkpoint>, Error> {
        self.saved_frames.get(frames).ok_or(Error::UnknownCheckpoint)
    }

    pub(super) fn run(&mut self, input: Input) -> Result<(), SessionError> {
        self.simulation.advance(&input)?;
        self.save_frame(input);
        if self.simulation.world().tick() != self.tick_after(self.frames()) {
            return Err(SessionError::Misuse(
                "a simulation must run exactly one tick in `advance`",
            ));
        }
        Ok(())
    }

    fn save_frame(&mut self, input: Input) {
        let (checksum, world_checksum) =
            (self.simulation.checksum(), self.simulation.world().checksum());
        let (checkpoint, is_over) = (self.simulation.checkpoint(), self.simulation.is_over());
        self.saved_frames.push(SavedFrame { checkpoint, input, checksum, world_checksum, is_over });
    }

    /// Goes back to when `frames` had run.
    pub(super) fn rewind(&mut self, frames: Frame) -> Result<(), Error> {
        let saved = self.saved_frames.get(frames).ok_or(Error::UnknownCheckpoint)?;
        self.simulation.restore(&saved.checkpoint)?;
        self.saved_frames.truncate(frames + 1);
        Ok(())
    }

    pub(super) fn forget_before(&mut self, frames: Frame) -> Result<(), Error> {
        debug_assert!(frames <= self.frames(), "the present state must stay saved");
        self.saved_frames.forget_before(frames);
        let oldest = self.saved_frames.get(frames);
        oldest.map_or(Ok(()), |saved| self.simulation.forget_before(&saved.checkpoint))
    }

    /// The simulation, with no undo log left running.
    pub(super) fn into_simulation(mut self) -> S {
        self.simulation.world_mut().forget_checkpoints();
        self.simulation
    }
}
