//! The messages between a relay and its clients.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::net::frame_queue::Frame;
use crate::net::session::link::{Request, SavedState};
use crate::net::session::turn::{MAX_ITEM_BYTES, Turn, TurnItem};
use crate::net::{MatchParams, Mismatch, Presence, Seat};
use crate::vocabulary::Player;

/// What a client may have sent that is not sealed yet.
pub(super) const MAX_UNSEALED_BYTES: usize = MAX_ITEM_BYTES;
/// A client sends no more requests than one in this time.
pub(super) const REQUEST_INTERVAL: Duration = Duration::from_millis(100);

/// Counts the sessions that have held a seat, from 0.
pub(super) type Tenure = u32;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) enum ToRelay {
    /// The first message of every connection.
    Hello(Hello),
    /// Sent again on each connection until it is sealed. The serial number tells a repeat.
    Item {
        serial: u64,
        frame: Frame,
        item: TurnItem,
    },
    /// Of the next confirmed frame. The first on a connection may be of any.
    Checksum {
        frame: Frame,
        checksum: [u8; 8],
    },
    /// A state has loaded, so the client wants the ticks from this frame on.
    Follow(Frame),
    /// The client's simulation is of no use.
    NeedState,
    /// The answer to [`ToClient::AskState`].
    State(SavedState),
    Request(Request),
    /// The match has this many frames, and the client has confirmed them all.
    Done(Frame),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Hello {
    pub terms: Terms,
    /// Drawn at random by each session.
    pub instance: [u8; 8],
    /// What an earlier welcome gave.
    pub tenure: Option<Tenure>,
    /// How many sealed frames it has, unless it needs a state.
    pub sealed: Option<Frame>,
}

/// What all the clients must agree on.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Terms {
    pub params: MatchParams,
    pub tick_time: Duration,
}

impl Terms {
    pub(super) fn mismatch(&self, theirs: &Self) -> Option<Mismatch> {
        let pace = (self.tick_time != theirs.tick_time).then_some(Mismatch::TickTime);
        self.params.mismatch(&theirs.params).or(pace)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) enum ToClient {
    Welcome {
        tenure: Tenure,
        sealed: Frame,
    },
    /// The last message of a connection, and the end of the client's match.
    Refused(Refusal),
    Roster(Roster),
    /// Ticks follow from `frame` on. The client's items before `first_serial` ran before it.
    Following {
        frame: Frame,
        first_serial: u64,
    },
    Tick(SealedTick),
    /// This many of the client's checksums are the agreed ones.
    Verified(Frame),
    OutOfStep {
        player: Player,
        difference: Difference,
    },
    AskState,
    State(SavedState),
    Chat {
        player: Player,
        bytes: Vec<u8>,
    },
    /// Every player has finished or left, after this many frames were sealed.
    Over(Frame),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Refusal {
    Mismatch(Mismatch),
    Kicked,
    Replaced,
    NoRoom,
    NoState,
    /// The players' checksums differ, and none is the most common.
    Desync(Difference),
}

/// A checksum that is not another player's.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Difference {
    pub frame: Frame,
    pub own: u64,
    pub other: Player,
    pub others: u64,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Roster {
    pub started: bool,
    /// Who paused the match, where `Some(None)` is the host.
    pub paused: Option<Option<Player>>,
    /// Each player's presence, and ping in milliseconds.
    pub seats: Vec<(Presence, Option<u16>)>,
}

/// A frame's whole input. It is a list, since most are empty.
pub(super) type SealedTick = Vec<Part>;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) enum Part {
    Host(Vec<u8>),
    Turn { player: Player, tenure: Tenure, first_serial: u64, turn: Turn },
    Departed(Player),
    Returned(Player),
}

impl Roster {
    pub(super) fn to_seats(&self) -> Vec<Seat> {
        let seat = |(player, &(presence, ping)): (Player, &(Presence, Option<u16>))| Seat {
            player,
            presence,
            ping: ping.map(|ping| Duration::from_millis(ping.into())),
        };
        (0..).zip(&self.seats).map(seat).collect()
    }
}
