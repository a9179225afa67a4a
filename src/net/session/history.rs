//! The simulation, with a way back to each frame that is not yet verified.

use super::SessionError;
use super::tape::Tape;
use super::wire::Frame;
use crate::error::Error;
use crate::net::{Input, Simulation};
use crate::vocabulary::Tick;

pub(super) struct History<S: Simulation> {
    pub simulation: S,
    first_tick: Tick,
    /// At `n`, the state once `n` frames have run.
    moments: Tape<Moment<S::Checkpoint>>,
}

pub(super) struct Moment<C> {
    checkpoint: C,
    /// What led to it.
    pub input: Input,
    pub checksum: u64,
    pub world_checksum: u64,
    pub is_over: bool,
}

impl<S: Simulation> History<S> {
    pub(super) fn new(simulation: S) -> Self {
        let first_tick = simulation.world().tick();
        let mut history = Self { simulation, first_tick, moments: Tape::default() };
        history.mark(Input::default());
        history
    }

    /// How many frames have run.
    pub(super) fn frames(&self) -> Frame {
        self.moments.end() - 1
    }

    /// The world's tick once `frames` have run.
    pub(super) fn tick_after(&self, frames: Frame) -> Tick {
        self.first_tick.saturating_add(frames)
    }

    pub(super) fn after(&self, frames: Frame) -> Result<&Moment<S::Checkpoint>, Error> {
        self.moments.get(frames).ok_or(Error::UnknownCheckpoint)
    }

    pub(super) fn run(&mut self, input: Input) -> Result<(), SessionError> {
        self.simulation.advance(&input)?;
        self.mark(input);
        if self.simulation.world().tick() != self.tick_after(self.frames()) {
            return Err(SessionError::Misuse(
                "a simulation must run exactly one tick in `advance`",
            ));
        }
        Ok(())
    }

    fn mark(&mut self, input: Input) {
        let (checksum, world_checksum) =
            (self.simulation.checksum(), self.simulation.world().checksum());
        let (checkpoint, is_over) = (self.simulation.checkpoint(), self.simulation.is_over());
        self.moments.push(Moment { checkpoint, input, checksum, world_checksum, is_over });
    }

    /// Goes back to when `frames` had run.
    pub(super) fn rewind(&mut self, frames: Frame) -> Result<(), Error> {
        let moment = self.moments.get(frames).ok_or(Error::UnknownCheckpoint)?;
        self.simulation.restore(&moment.checkpoint)?;
        self.moments.truncate(frames + 1);
        Ok(())
    }

    pub(super) fn forget_before(&mut self, frames: Frame) -> Result<(), Error> {
        self.moments.forget_before(frames);
        let oldest = self.moments.get(frames);
        oldest.map_or(Ok(()), |moment| self.simulation.forget_before(&moment.checkpoint))
    }

    /// The simulation, with no undo log left running.
    pub(super) fn into_simulation(mut self) -> S {
        self.simulation.world_mut().forget_checkpoints();
        self.simulation
    }
}
