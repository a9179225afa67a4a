//! What a session tells the game.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::command::Order;
use crate::error::Error;
use crate::net::{ConfirmedTick, Mismatch, ReplayError};
use crate::vocabulary::{Player, Tick};

/// What one call of `advance` came to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Progress {
    /// The match has not started. [`missing`](super::Session::missing) says who it waits for.
    Connecting,
    /// The world is one tick further on, or several if it is catching up with a relay.
    Advanced,
    /// It is waiting for the others. Earlier ticks may still have been corrected.
    Stalled,
    /// The last tick has run, and every remaining peer agrees on it.
    Finished,
    /// Somebody has [paused](super::Session::pause) the match.
    Paused,
}

/// Something that happened to a session whose transport has addresses of type `A`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum SessionEvent<A> {
    /// Every peer has agreed on the rules, the seed and the starting state.
    Started,
    /// A tick will not be simulated again. Each comes once and in order, except that the ticks
    /// go on from another after [`Loaded`](Self::Loaded).
    Confirmed(ConfirmedTick),
    /// A player has been out of touch for a quarter of the timeout.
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
    /// A player who had disconnected from the relay is back.
    #[non_exhaustive]
    Rejoined {
        /// Who.
        player: Player,
        /// The first tick that may have their input again, which is the same on every peer.
        tick: Tick,
    },
    /// Another player's [bytes](super::Session::chat), which waited for no tick. They are not to
    /// be trusted.
    #[non_exhaustive]
    Chat {
        /// Who sent them.
        player: Player,
        /// What they sent.
        bytes: Vec<u8>,
    },
    /// The match has stopped, at the word of this player, or of the relay's host.
    Paused(Option<Player>),
    /// The match goes on.
    Unpaused,
    /// Another player was put out for good.
    Kicked(Player),
    /// The local player's orders overflow their tick, and the rest wait for later ones.
    #[non_exhaustive]
    Backlog {
        /// How much longer than the input delay the last of them waits.
        ticks: Tick,
    },
    /// The match has ended for this peer, with these accepted but not run.
    Unplayed(Unplayed),
    /// A mesh has lost touch with half of its players or more. They may be playing on too.
    #[non_exhaustive]
    Split {
        /// The players on this side, the local one included.
        side: Vec<Player>,
        /// Whether they are fewer than those who were lost.
        is_minority: bool,
    },
    /// The relay has gone quiet, and the session is connecting to it again.
    Reconnecting,
    /// The relay has taken the session back.
    Reconnected,
    /// The match was under way when this session joined it, and it is about to catch up.
    #[non_exhaustive]
    JoinedLate {
        /// Where the others are.
        tick: Tick,
    },
    /// The simulation has jumped to another player's state, to catch up or to resync. It stays at
    /// that tick until the next `advance`, so this is the moment to start a new recording.
    #[non_exhaustive]
    Loaded {
        /// Where it is now.
        tick: Tick,
    },
    /// A relay has found a player's checksum to be the odd one out. It may be the local player's.
    /// The rest play on.
    #[non_exhaustive]
    OutOfStep {
        /// Whose.
        player: Player,
        /// The first tick that differs.
        tick: Tick,
    },
}

/// A player, as the lobby or a scoreboard shows them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Seat {
    /// Who.
    pub player: Player,
    /// Whether they are here.
    pub presence: Presence,
    /// The time there and back: to them on a mesh, and between them and a relay.
    pub ping: Option<Duration>,
}

/// Whether a player is here.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Presence {
    /// The lobby is waiting for them.
    Missing,
    /// They are in touch.
    Present,
    /// They have been out of touch for a quarter of the timeout.
    Quiet,
    /// They have left or timed out. Through a relay they may come back.
    Gone,
    /// They were put out for good.
    Kicked,
}

/// What the local player sent that no confirmed tick ran, in the order sent.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Unplayed {
    /// From [`send`](super::Session::send).
    pub orders: Vec<Order>,
    /// From [`send_message`](super::Session::send_message).
    pub messages: Vec<Vec<u8>>,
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
    /// This peer is cut off from most of the players, and was
    /// [set to end](super::Settings::end_minority) then.
    #[error("this peer is cut off from most of the players: {} of {players} are on its side", side.len())]
    #[non_exhaustive]
    Minority {
        /// The players on this side, the local one included.
        side: Vec<Player>,
        /// How many were in the match until then.
        players: usize,
    },
    /// The other players, or the relay's host, have put this one out for good.
    #[error("this player was kicked from the match")]
    Kicked,
    /// The peer that a spectator watches has gone silent.
    #[error("the peer being watched has gone silent")]
    HostLost,
    /// The relay could not be reached again within the timeout.
    #[error("the relay has stopped answering")]
    RelayLost,
    /// The match on the relay is not the one that this session was set up for. No tick has run.
    #[error("the match on the relay has {0}")]
    OtherMatch(Mismatch),
    /// Another session has joined the relay with the same invite, and has the seat now.
    #[error("another peer has joined with the same invite, and has taken the seat")]
    Replaced,
    /// The relay has all the spectators that it takes.
    #[error("the relay has no room for another spectator")]
    NoRoom,
    /// The others' state was needed, and could not be had or did not load.
    #[error("cannot catch up with the match: {0}")]
    CannotCatchUp(String),
    /// What a spectator was sent does not load, or does not play out as it did for the players.
    #[error(transparent)]
    Feed(#[from] ReplayError),
    /// A message is too long.
    #[error("this takes {bytes} bytes, and the most is {most}")]
    #[non_exhaustive]
    TooLarge {
        /// Its size.
        bytes: usize,
        /// The limit.
        most: usize,
    },
    /// Too much is waiting to be sent: 1,024 ticks' worth of orders, 4 MiB, or a flood of chat.
    #[error("too many orders or messages are waiting to be sent")]
    Backlog,
    /// An order would run after the last tick, or the session has failed.
    #[error("the match ends before this could run")]
    TooLate,
    /// [`sync_test`](super::sync_test) ran a tick again, and it came out otherwise.
    #[error("tick {0} gave another checksum when it was simulated again")]
    Unrepeatable(Tick),
    /// The world refused an order, or could not run a tick.
    #[error(transparent)]
    World(#[from] Error),
    /// A library under the session refused a call, which is a bug in this crate.
    #[error("internal error: {0}")]
    Internal(String),
}
