//! Runs a replay's inputs again, and checks each tick.

use alloc::collections::BTreeMap;
use alloc::format;

use super::seek::SeekPoint;
use super::{Checksums, Replay, ReplayError};
use crate::net::{Input, Simulation};
use crate::rules::tables::Corrections;
use crate::snapshot::SIMULATION_VERSION;
use crate::vocabulary::Tick;
use crate::world::World;

/// A [`Replay`] being played.
#[derive(Clone, Debug)]
pub struct Playback<'a, S = World> {
    pub(super) replay: &'a Replay,
    pub(super) simulation: S,
    pub(super) tick: Tick,
    pub(super) seek_points: BTreeMap<Tick, SeekPoint>,
    /// Once a tick fails, the state means nothing, so every later step fails alike.
    pub(super) failure: Option<ReplayError>,
}

impl<'a, S: Simulation> Playback<'a, S> {
    pub(super) fn new(replay: &'a Replay, simulation: S) -> Self {
        Self {
            replay,
            simulation,
            tick: replay.start().tick(),
            seek_points: BTreeMap::new(),
            failure: None,
        }
    }

    /// Repeats any direct edits, runs the next tick and checks it against the recording. It gives
    /// `false`, and runs no tick, at the end.
    ///
    /// # Errors
    /// [`ReplayError::Desync`] or [`ReplayError::OtherSimulation`], after which the simulation is
    /// as that tick left it. [`ReplayError::World`] if the rules need a game that it lacks.
    /// [`ReplayError::Snapshot`] or [`ReplayError::Corrupt`] for an edit that does not load.
    pub fn step(&mut self) -> Result<bool, ReplayError> {
        if let Some(failure) = &self.failure {
            return Err(failure.clone());
        }
        self.try_step().inspect_err(|failure| self.failure = Some(failure.clone()))
    }

    fn try_step(&mut self) -> Result<bool, ReplayError> {
        if let Some(edit) = self.replay.frame(self.tick).and_then(|frame| frame.edit.as_ref()) {
            let world = self.simulation.world_mut();
            world.load(&edit.snapshot)?;
            if world.tick() != self.tick {
                return Err(ReplayError::Corrupt(format!(
                    "the edit after tick {} is misplaced",
                    self.tick
                )));
            }
        }
        let Some(frame) = self.tick.checked_add(1).and_then(|next| self.replay.frame(next)) else {
            return Ok(false);
        };
        self.tick += 1;
        play_tick(
            &mut self.simulation,
            &frame.input,
            frame.checksums,
            self.replay.simulation_version(),
        )?;
        Ok(true)
    }

    /// Steps until `tick` has run, or to the end if that comes first.
    ///
    /// # Errors
    /// As for [`step`](Self::step).
    pub fn run_to(&mut self, tick: Tick) -> Result<(), ReplayError> {
        while self.tick < tick && self.step()? {}
        Ok(())
    }

    /// The simulation, as the last step left it.
    pub fn simulation(&self) -> &S {
        &self.simulation
    }

    /// The simulation, for settings that change no result, such as [`World::trace_hits`].
    pub fn simulation_mut(&mut self) -> &mut S {
        &mut self.simulation
    }

    /// Stops, and gives the simulation to play on with. It has every correction, even if the replay
    /// is from before them.
    pub fn into_simulation(self) -> S {
        self.simulation
    }
}

/// Runs a tick that gave the checksums `recorded` under `simulation_version`.
pub(crate) fn play_tick(
    simulation: &mut impl Simulation,
    input: &Input,
    recorded: Checksums,
    simulation_version: u32,
) -> Result<(), ReplayError> {
    // The old behaviour lasts for this tick only, so no world that a game holds can have it.
    simulation.world_mut().set_corrections(Corrections::of_version(simulation_version));
    let advanced = simulation.advance(input);
    simulation.world_mut().set_corrections(Corrections::CURRENT);
    advanced?;
    let (tick, world) = (simulation.world().tick(), simulation.world().checksum());
    let played = Checksums::new(world, recorded.game.map_or(world, |_| simulation.checksum()));
    let game_only = recorded.world == played.world;
    let (recorded, played) = match recorded.games_differing(played) {
        _ if !game_only => (recorded.world, played.world),
        Some(games) => games,
        None => return Ok(()),
    };
    if simulation_version <= SIMULATION_VERSION {
        Err(ReplayError::Desync { tick, recorded, played, game_only })
    } else {
        Err(ReplayError::OtherSimulation {
            recorded: simulation_version,
            other: SIMULATION_VERSION,
            tick,
        })
    }
}
