//! The datagrams that the peers of a mesh exchange.
//!
//! Every datagram stands alone and repeats whatever has not been acknowledged, so loss,
//! duplicates and reordering need no handling of their own.

use std::ops::{BitOr, BitOrAssign, Sub};

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::net::frame_queue::Frame;
use crate::net::transport::arrivals;
use crate::net::{MatchParams, Transport, pack, unpack};
use crate::vocabulary::Player;

pub(in crate::net) const MAX_PLAYERS: usize = 8;
pub(super) const MAX_DATAGRAM_BYTES: usize = 1200;

const MAGIC: &[u8] = b"LC";
const PROTOCOL: u8 = 2;

/// Drawn at random by each session. It tells a peer that has restarted from the one before, and
/// vouches for one whose address has changed.
pub(super) type Instance = [u8; 4];

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(in crate::net) enum Datagram {
    /// Sent until the receiver has started, so that it can say what differs.
    Hello {
        params: MatchParams,
        from: Player,
        to: Player,
    },
    Status(Status),
    /// A spectator has this many bytes of its replay.
    Watch {
        received: u64,
    },
    /// Bytes of a spectator's replay.
    Feed {
        offset: u64,
        bytes: Vec<u8>,
    },
    /// Stands for any datagram of another protocol.
    #[serde(skip)]
    OtherProtocol,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(in crate::net) struct Status {
    /// A hash of the params, which tells this match from another between the same addresses.
    pub(super) match_id: [u8; 4],
    pub(super) to: Player,
    /// The receiver's instance, as far as the sender knows it.
    pub(super) to_instance: Option<Instance>,
    /// The sender's own.
    pub(super) report: Report,
    /// The reports of those whom the receiver does not hear.
    pub(super) forwarded: Vec<Report>,
    pub(super) chunks: Vec<Chunk>,
}

/// All that a peer says of itself. Each replaces the last, and any peer may pass it on.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Report {
    pub player: Player,
    pub instance: Instance,
    /// Counts its reports from 1.
    pub beat: u32,
    pub started: bool,
    pub frames: Frame,
    pub verified: Frame,
    /// One for each player.
    pub heard: Vec<Heard>,
    /// Those whose datagrams reach it with nobody's help.
    pub direct: PlayerSet,
    /// Those whom it would drop, if the rest agreed.
    pub suspects: PlayerSet,
    pub kick_votes: PlayerSet,
    pub out: Out,
    pub pause: Pause,
}

/// What a peer has of another.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Heard {
    /// The last report, and how long ago it came.
    pub beat: u32,
    pub held_ms: u16,
    /// How many frames ahead of that report this peer is.
    pub lead: i8,
    /// How much of the stream.
    pub bytes: u64,
}

/// Who is out of the match. Each set only grows.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Out {
    /// All of them. A peer that includes itself is leaving.
    pub dropped: PlayerSet,
    /// Those who said goodbye or were kicked, and so are not playing on elsewhere.
    pub left: PlayerSet,
    pub kicked: PlayerSet,
}

/// The latest word on pausing. Of two, the greater stands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct Pause {
    pub serial: u32,
    pub by: Option<Player>,
}

/// Some bytes of a player's stream.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Chunk {
    pub player: Player,
    pub instance: Instance,
    pub offset: u64,
    pub bytes: Vec<u8>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct PlayerSet(u8);

impl PlayerSet {
    pub(super) fn of(player: Player) -> Self {
        Self(1_u8.checked_shl(player.into()).unwrap_or(0))
    }

    pub(super) fn contains(self, player: Player) -> bool {
        self.0 & Self::of(player).0 != 0
    }

    pub(super) fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    pub(super) fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub(super) fn iter(self) -> impl Iterator<Item = Player> {
        (0..MAX_PLAYERS as Player).filter(move |&player| self.contains(player))
    }
}

impl FromIterator<Player> for PlayerSet {
    fn from_iter<I: IntoIterator<Item = Player>>(players: I) -> Self {
        players.into_iter().map(Self::of).fold(Self::default(), Self::bitor)
    }
}

impl BitOr for PlayerSet {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for PlayerSet {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

impl Sub for PlayerSet {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

impl Datagram {
    pub(in crate::net) fn send<T: Transport>(&self, transport: &mut T, to: &T::Address) {
        let mut bytes = [MAGIC, &[PROTOCOL], &pack(self)].concat();
        bytes.extend(xxh3_64(&bytes).to_le_bytes());
        debug_assert!(bytes.len() <= MAX_DATAGRAM_BYTES, "the receiver would discard it");
        transport.send(to, &bytes);
    }

    /// What has arrived, less whatever is damaged.
    pub(in crate::net) fn receive<T: Transport>(transport: &mut T) -> Vec<(T::Address, Self)> {
        let arrived = arrivals(transport).into_iter();
        arrived.filter_map(|(from, bytes)| Some((from, Self::read(&bytes)?))).collect()
    }

    fn read(bytes: &[u8]) -> Option<Self> {
        let (hashed, hash) = bytes.split_last_chunk()?;
        if bytes.len() > MAX_DATAGRAM_BYTES || *hash != xxh3_64(hashed).to_le_bytes() {
            return None;
        }
        match hashed.strip_prefix(MAGIC)?.split_first()? {
            (&PROTOCOL, body) => unpack(body),
            _ => Some(Self::OtherProtocol),
        }
    }
}
