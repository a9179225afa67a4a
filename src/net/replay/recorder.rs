//! Writes a replay as the game runs.

use alloc::vec::Vec;

use super::format::Encoder;
use super::{Checksums, ReplayError};
use crate::net::{ConfirmedTick, Input, Simulation};
use crate::rules::Rules;
use crate::snapshot::SIMULATION_VERSION;
use crate::vocabulary::Tick;
use crate::world::World;

/// Writes a [`Replay`](super::Replay): the start with its rules, then each tick's input and
/// checksum.
///
/// It only appends. Write out what [`take_bytes`](Self::take_bytes) gives after each tick, and a
/// crash loses no more than the tick that it interrupts.
#[derive(Clone, Debug)]
pub struct Recorder {
    encoder: Encoder,
    rules: Rules,
    tick: Tick,
}

impl Recorder {
    /// Starts from the simulation as it is, at any tick.
    pub fn new(simulation: &impl Simulation) -> Self {
        let world = simulation.world();
        let encoder = Encoder::start(SIMULATION_VERSION, world, &simulation.save());
        Self { encoder, rules: world.rules().clone(), tick: world.tick() }
    }

    /// Records the next tick: what it was given, and [`World::checksum`] just after it ran. With
    /// rollback, record a tick only once it is confirmed.
    ///
    /// It leaves a game's own state unchecked. [`confirmed`](Self::confirmed) and
    /// [`ran`](Self::ran) do not.
    ///
    /// # Errors
    /// [`ReplayError::OutOfTurn`], or [`ReplayError::World`] for a command that no world under
    /// these rules would take. Nothing is recorded.
    pub fn record(&mut self, tick: Tick, input: &Input, checksum: u64) -> Result<(), ReplayError> {
        self.write(tick, input, Checksums { world: checksum, game: None })
    }

    /// Records the next tick as a session confirmed it, with the checksum of the game's own state.
    ///
    /// # Errors
    /// As for [`record`](Self::record).
    pub fn confirmed(&mut self, tick: &ConfirmedTick) -> Result<(), ReplayError> {
        self.write(tick.tick, &tick.input, Checksums::new(tick.checksum, tick.game_checksum))
    }

    /// Records the tick that the simulation has just run on `input`, with the checksum of the
    /// game's own state.
    ///
    /// # Errors
    /// As for [`record`](Self::record).
    pub fn ran(&mut self, simulation: &impl Simulation, input: &Input) -> Result<(), ReplayError> {
        let world = simulation.world();
        self.write(world.tick(), input, Checksums::new(world.checksum(), simulation.checksum()))
    }

    fn write(
        &mut self,
        tick: Tick,
        input: &Input,
        checksums: Checksums,
    ) -> Result<(), ReplayError> {
        check_tick(self.tick.saturating_add(1), tick)?;
        self.encoder.tick(input, checksums, &self.rules)?;
        self.tick = tick;
        Ok(())
    }

    /// Records what was done to the world directly since the last tick, such as
    /// [`World::spawn`]. Call it after the edits, and before submitting the next input.
    ///
    /// It stores a whole snapshot, so prefer an [`Action`](crate::Action) for what happens often.
    ///
    /// # Errors
    /// [`ReplayError::OutOfTurn`] if the world is not at the last tick recorded, or
    /// [`ReplayError::World`] if it has other rules.
    pub fn edit(&mut self, world: &World) -> Result<(), ReplayError> {
        check_tick(self.tick, world.tick())?;
        if world.rules().fingerprint() != self.rules.fingerprint() {
            return Err(crate::error::Error::OtherRules("world").into());
        }
        self.encoder.edit(world);
        Ok(())
    }

    /// Keeps bytes of the game's own, such as names or chat, at the last tick recorded.
    pub fn note(&mut self, bytes: &[u8]) {
        self.encoder.note(bytes);
    }

    /// Keeps the world as it was just after a recorded tick on which it desynced. Inputs cannot
    /// give back a state that a fault made, so [`Replay::diff`](super::Replay::diff) needs this
    /// to name the rows.
    pub fn evidence(&mut self, world: &World) {
        self.encoder.evidence(world);
    }

    /// The last tick recorded, or the one that it started from.
    pub fn tick(&self) -> Tick {
        self.tick
    }

    /// The bytes that have not been taken yet.
    #[must_use]
    pub fn take_bytes(&mut self) -> Vec<u8> {
        core::mem::take(&mut self.encoder.bytes)
    }

    /// Marks the replay as complete, and gives the bytes that have not been taken yet.
    #[must_use]
    pub fn finish(mut self) -> Vec<u8> {
        self.encoder.end();
        self.take_bytes()
    }
}

fn check_tick(expected: Tick, given: Tick) -> Result<(), ReplayError> {
    if given == expected { Ok(()) } else { Err(ReplayError::OutOfTurn { expected, given }) }
}
