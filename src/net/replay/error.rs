//! Why a replay cannot be written, read or played.

use alloc::string::String;

use crate::error::Error;
use crate::snapshot::SnapshotError;
use crate::vocabulary::Tick;

/// Why a replay cannot be written, read or played.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ReplayError {
    /// The bytes do not start as a replay does.
    #[error("these bytes are not a lockcast replay")]
    NotAReplay,
    /// It was cut short before its starting state was whole, so there is nothing to play.
    #[error("the replay ends before its starting state does")]
    NoStart,
    /// The bytes are not as they were written.
    #[error("the replay is corrupt: {0}")]
    Corrupt(String),
    /// It is intact, but has a format, a record or a command that this version lacks.
    #[error("the replay needs a newer lockcast: {0}")]
    Newer(String),
    /// A snapshot in it does not load.
    #[error("the replay's state does not load: {0}")]
    Snapshot(#[from] SnapshotError),
    /// It has a newer [`SIMULATION_VERSION`](crate::SIMULATION_VERSION) than this one, and plays
    /// out otherwise here. Or two replays of different versions part on the same inputs, in a
    /// [`diff`](super::Replay::diff). Neither is a desync.
    ///
    /// An older replay plays as its own version did, so a mismatch in one is a
    /// [`Desync`](Self::Desync).
    #[error(
        "it was recorded with simulation version {recorded}, and version {other} plays tick {tick} \
         differently"
    )]
    #[non_exhaustive]
    OtherSimulation {
        /// The version in the replay.
        recorded: u32,
        /// This version, or that of the replay that it was compared with.
        other: u32,
        /// The first tick that differs.
        tick: Tick,
    },
    /// The inputs do not give the state that was recorded.
    #[error(
        "desync on tick {tick}{}: recorded {recorded:016x}, but the inputs give {played:016x}",
        if *game_only { ", in the game's own state" } else { "" }
    )]
    #[non_exhaustive]
    Desync {
        /// The first tick that differs.
        tick: Tick,
        /// The checksum in the replay.
        recorded: u64,
        /// The checksum now.
        played: u64,
        /// Whether the world is as recorded, and it is the game's own state that differs.
        game_only: bool,
    },
    /// The world refused a command, or could not run a tick.
    #[error(transparent)]
    World(#[from] Error),
    /// A recorder was given a tick that does not follow the last.
    #[error("the recording needs tick {expected} here, and was given tick {given}")]
    #[non_exhaustive]
    OutOfTurn {
        /// The tick that it needed.
        expected: Tick,
        /// The tick that it was given.
        given: Tick,
    },
    /// The tick is before the replay's start or after its end.
    #[error("the replay does not have tick {0}")]
    NoSuchTick(Tick),
    /// Two replays cannot be compared.
    #[error("the replays have no tick in common")]
    NoOverlap,
}
