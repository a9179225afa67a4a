//! What peers must agree on before the first tick.

use core::fmt;

use serde::{Deserialize, Serialize};

use super::Simulation;
use crate::snapshot::SIMULATION_VERSION;
use crate::vocabulary::{Player, Tick};

/// What peers must agree on before the first tick. Send it with `serde`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct MatchParams {
    simulation_version: u32,
    fingerprint: u64,
    seed: u64,
    players: Player,
    tick: Tick,
    checksum: u64,
}

impl MatchParams {
    /// Those of a match between this many players that starts from the simulation as it is.
    pub fn new(simulation: &impl Simulation, players: Player) -> Self {
        let world = simulation.world();
        Self {
            simulation_version: SIMULATION_VERSION,
            fingerprint: world.rules().fingerprint(),
            seed: world.seed(),
            players,
            tick: world.tick(),
            checksum: simulation.checksum(),
        }
    }

    /// The tick that the match starts from.
    pub fn tick(&self) -> Tick {
        self.tick
    }

    /// What differs, if anything. It gives the first cause, since each also changes the checksum.
    pub fn mismatch(&self, theirs: &Self) -> Option<Mismatch> {
        let causes = [
            (self.simulation_version != theirs.simulation_version, Mismatch::SimulationVersion),
            (self.fingerprint != theirs.fingerprint, Mismatch::Rules),
            (self.seed != theirs.seed, Mismatch::Seed),
            (self.players != theirs.players, Mismatch::Players),
            (self != theirs, Mismatch::StartingState),
        ];
        causes.into_iter().find_map(|(differs, cause)| differs.then_some(cause))
    }
}

/// What two peers disagree on before the first tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Mismatch {
    /// The form of their datagrams.
    Protocol,
    /// [`SIMULATION_VERSION`](crate::SIMULATION_VERSION).
    SimulationVersion,
    /// The rules' fingerprint.
    Rules,
    /// The world's seed.
    Seed,
    /// How many players there are, or who is which.
    Players,
    /// The tick or the checksum that they start from.
    StartingState,
    /// The time that a tick takes, which a relay has to keep for all.
    TickTime,
}

impl fmt::Display for Mismatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Protocol => "another network protocol",
            Self::SimulationVersion => "another simulation version",
            Self::Rules => "other rules",
            Self::Seed => "another seed",
            Self::Players => "another list of players",
            Self::StartingState => "another starting state",
            Self::TickTime => "another speed",
        })
    }
}
