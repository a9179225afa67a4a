//! What a session tells the game.

use std::fmt;

use crate::error::Error;
use crate::net::{Input, ReplayError};
use crate::vocabulary::{Player, Tick};

/// What one call of `advance` came to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Progress {
    /// Some peer has yet to be heard from.
    Connecting,
    /// The world is one tick further on.
    Advanced,
    /// It is waiting for the others. Earlier ticks may still have been corrected.
    Stalled,
    /// The last tick has run, and every remaining peer agrees on it.
    Finished,
}

/// Something that happened to a session whose transport has addresses of type `A`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum SessionEvent<A> {
    /// Every peer has agreed on the rules, the seed and the starting state.
    Started,
    /// A tick will not be simulated again. Each comes once, in order.
    Confirmed(ConfirmedTick),
    /// A player has been silent for a quarter of the timeout.
    Interrupted(Player),
    /// An interrupted player has been heard from.
    Resumed(Player),
    /// A player has left or timed out, and the rest play on.
    #[non_exhaustive]
    Disconnected {
        /// Who.
        player: Player,
        /// The first tick without their input, which is the same on every peer.
        tick: Tick,
    },
    /// Someone asks to watch. Nothing is sent to them unless they are
    /// [admitted](super::Session::admit).
    SpectatorAsked(A),
    /// A spectator stopped keeping up, and is no longer sent anything.
    SpectatorLost(A),
}

/// All that [`Recorder::record`](crate::net::Recorder::record) needs of a tick.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ConfirmedTick {
    /// Which tick.
    pub tick: Tick,
    /// What it was given.
    pub input: Input,
    /// The world's checksum after it.
    pub checksum: u64,
}

/// Counts since the session started.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Statistics {
    /// How often a misprediction was corrected.
    pub rollbacks: u64,
    /// The ticks that those ran again.
    pub resimulated_ticks: u64,
    /// How often `advance` had a tick to run, and waited.
    pub stalls: u64,
}

/// What two peers disagree on before the first tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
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
        })
    }
}

/// Why a session cannot start, go on, or take an order.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SessionError {
    /// The settings or the simulation break the session's contract.
    #[error("{0}")]
    Misuse(&'static str),
    /// A peer cannot play this match. No tick has run.
    #[error("player {player} has {cause}")]
    #[non_exhaustive]
    Mismatch {
        /// Whose peer.
        player: Player,
        /// What differs.
        cause: Mismatch,
    },
    /// A peer's checksum differs. The simulation has been taken back to just after that tick, to
    /// be kept as [evidence](crate::net::Recorder::evidence).
    #[error("desync on tick {tick}: {local:016x} here, and {remote:016x} for player {player}")]
    #[non_exhaustive]
    Desync {
        /// The first tick that differs.
        tick: Tick,
        /// Whose peer.
        player: Player,
        /// This peer's checksum.
        local: u64,
        /// Theirs.
        remote: u64,
    },
    /// The others stopped hearing this peer, and play on without it.
    #[error("player {by} stopped hearing this peer, and has dropped it")]
    #[non_exhaustive]
    Dropped {
        /// Who said so.
        by: Player,
    },
    /// The peer that a spectator watches has gone silent.
    #[error("the peer being watched has gone silent")]
    HostLost,
    /// What a spectator was sent does not load, or does not play out as it did for the players.
    #[error(transparent)]
    Feed(#[from] ReplayError),
    /// An order or a message would not fit in a tick by itself.
    #[error("this takes {bytes} bytes, and a player sends {most} for one tick at most")]
    #[non_exhaustive]
    TooLarge {
        /// Its size.
        bytes: usize,
        /// The limit.
        most: usize,
    },
    /// 1,024 ticks' worth of orders are waiting to be sent.
    #[error("too many orders are waiting to be sent")]
    Backlog,
    /// An order would run after the last tick.
    #[error("the match ends before this could run")]
    TooLate,
    /// [`sync_test`](super::sync_test) ran a tick again, and it came out otherwise.
    #[error("tick {0} gave another checksum when it was simulated again")]
    Unrepeatable(Tick),
    /// The world refused an order, or could not run a tick.
    #[error(transparent)]
    World(#[from] Error),
    /// GGRS refused a call, which is a bug in this crate.
    #[error("GGRS failed: {0}")]
    Internal(String),
}

impl SessionError {
    pub(super) fn internal(error: ggrs::GgrsError) -> Self {
        Self::Internal(error.to_string())
    }
}
