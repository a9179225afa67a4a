//! The datagrams that peers exchange.
//!
//! Every datagram stands alone and repeats whatever has not been acknowledged, so loss,
//! duplicates and reordering need no handling of their own.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::{Mismatch, Transport};
use crate::net::{Simulation, pack, unpack};
use crate::snapshot::SIMULATION_VERSION;
use crate::vocabulary::{Player, Tick};

pub(super) const MAX_DATAGRAM_BYTES: usize = 1200;
/// The most that one player sends for one tick. It fits in a datagram beside a [`Status`].
pub(super) const MAX_TURN_BYTES: usize = 1000;
/// How often a peer sends when it has no new data.
pub(super) const HEARTBEAT_INTERVAL: Duration = Duration::from_millis(40);
/// Bounds the work of one poll, however fast datagrams come.
const MAX_DATAGRAMS_PER_POLL: usize = 4096;

const MAGIC: &[u8] = b"LC";
const PROTOCOL: u8 = 1;

/// A count of ticks from the start of the session. Frame 0 runs its first tick.
pub(super) type Frame = u32;

/// All that one player sends for one tick.
pub(super) type Turn = Vec<TurnItem>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum TurnItem {
    Order(Vec<u8>),
    Message(Vec<u8>),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) enum Datagram {
    /// The handshake, sent until the receiver acknowledges it.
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

/// What peers must agree on before the first tick.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct MatchParams {
    simulation_version: u32,
    fingerprint: u64,
    seed: u64,
    players: Player,
    tick: Tick,
    checksum: u64,
}

impl MatchParams {
    pub(super) fn new(simulation: &impl Simulation, players: Player) -> Self {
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

    /// Tells this match's datagrams from those of another between the same addresses.
    pub(super) fn id(&self) -> u32 {
        xxh3_64(&pack(self)) as u32
    }

    /// The first cause, since each of them also changes the checksum.
    pub(super) fn mismatch(&self, theirs: &Self) -> Option<Mismatch> {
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

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Status {
    pub match_id: u32,
    /// Whether the sender has accepted the receiver's hello.
    pub hello_acked: bool,
    /// The frames that the sender has run, and how far that seems ahead of the receiver.
    pub frame: Frame,
    pub lead: i16,
    /// How many turns the sender has of each player.
    pub turns_received: Vec<Frame>,
    /// The players that the sender has dropped. A sender that includes itself is leaving.
    pub dropped: PlayerSet,
    /// How many of the receiver's checksums it has.
    pub checksums_received: Frame,
    pub checksums: FrameSpan<[u8; 8]>,
    pub turns: Vec<(Player, FrameSpan<Turn>)>,
}

impl Status {
    pub(super) fn fits_in_a_datagram(&self) -> bool {
        // The protocol and the variant take a byte each.
        MAGIC.len() + 2 + pack(self).len() + size_of::<u64>() <= MAX_DATAGRAM_BYTES
    }
}

/// One item for each of some consecutive frames.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct FrameSpan<T> {
    pub first: Frame,
    pub items: Vec<T>,
}

/// A set of players.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct PlayerSet(u8);

impl PlayerSet {
    pub(super) const MAX: usize = 8;

    pub(super) fn contains(self, player: Player) -> bool {
        self.0 >> player & 1 == 1
    }

    pub(super) fn with(self, player: Player) -> Self {
        Self(self.0 | 1 << player)
    }

    pub(super) fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl Datagram {
    pub(super) fn send<T: Transport>(&self, transport: &mut T, to: &T::Address) {
        let mut bytes = [MAGIC, &[PROTOCOL], &pack(self)].concat();
        bytes.extend(xxh3_64(&bytes).to_le_bytes());
        transport.send(to, &bytes);
    }

    /// What has arrived, less whatever is damaged.
    pub(super) fn receive<T: Transport>(transport: &mut T) -> Vec<(T::Address, Self)> {
        let arrived = std::iter::from_fn(|| transport.receive()).take(MAX_DATAGRAMS_PER_POLL);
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
