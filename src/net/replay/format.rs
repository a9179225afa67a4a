//! A replay's bytes: the magic, and then records that can each be checked as soon as it is whole.

use alloc::format;
use alloc::vec::Vec;

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::ReplayError;
use crate::command::Command;
use crate::error::Error;
use crate::net::{Input, pack, unpack};
use crate::rules::Rules;
use crate::vocabulary::{Player, Tick};
use crate::world::World;

pub(super) const MAGIC: &[u8] = b"LCPLAY\r\n";
/// Ends a finished replay, so that a damaged length is not mistaken for a crash.
pub(super) const TRAILER: &[u8] = b"LCDONE\r\n";
const FORMAT: u32 = 1;

const KIND_BITS: u32 = 4;
const START: u64 = 1;
const TICK: u64 = 2;
const EDIT: u64 = 3;
const END: u64 = 4;
const RETURNED: u64 = 5;
/// Kinds from here up change no state, so a reader skips those that it does not know.
const FIRST_OPTIONAL: u64 = 8;
const NOTE: u64 = 8;
const EVIDENCE: u64 = 9;
const GAME_CHECKSUM: u64 = 10;

/// What a replay starts from.
#[derive(Clone, Debug)]
pub(crate) struct Start {
    pub simulation_version: u32,
    pub world: World,
    /// The game's own state.
    pub saved: Vec<u8>,
}

/// A whole world in the middle of a replay.
#[derive(Clone, Debug)]
pub(crate) struct Keyframe {
    pub checksum: u64,
    pub snapshot: Vec<u8>,
}

/// What a tick gave.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Checksums {
    pub world: u64,
    /// The whole simulation's, if it was recorded and is not just the world's.
    pub game: Option<u64>,
}

impl Checksums {
    pub(crate) fn new(world: u64, simulation: u64) -> Self {
        Self { world, game: (simulation != world).then_some(simulation) }
    }

    /// The two games' checksums, if both are known and they differ.
    pub(crate) fn games_differing(self, other: Self) -> Option<(u64, u64)> {
        self.game.zip(other.game).filter(|(own, other)| own != other)
    }
}

/// What follows the start.
#[derive(Clone, Debug)]
pub(crate) enum Record {
    Tick {
        input: Input,
        checksums: Checksums,
    },
    Edit(Keyframe),
    Note(Vec<u8>),
    Evidence(Keyframe),
    /// A record that is unknown, or that only adds to the next tick.
    Skipped,
    End,
}

/// A record's hash, and the four bytes of it that are written. Each hash seeds the next, so no
/// record can be lost, repeated or moved unnoticed.
fn chained_hash(last_hash: u64, record: &[u8]) -> (u64, [u8; 4]) {
    let hash = xxh3_64_with_seed(record, last_hash);
    (hash, (hash as u32).to_le_bytes())
}

#[derive(Clone, Debug)]
pub(super) struct Encoder {
    pub bytes: Vec<u8>,
    last_hash: u64,
}

impl Encoder {
    pub(super) fn start(simulation_version: u32, world: &World, saved: &[u8]) -> Self {
        let mut encoder = Self { bytes: MAGIC.to_vec(), last_hash: 0 };
        let snapshot = world.snapshot_with_rules();
        encoder.record(START, &pack(&(FORMAT, simulation_version, snapshot.as_slice(), saved)));
        encoder
    }

    pub(super) fn tick(
        &mut self,
        input: &Input,
        checksums: Checksums,
        rules: &Rules,
    ) -> Result<(), Error> {
        let mut payload = checksums.world.to_le_bytes().to_vec();
        if *input != Input::default() {
            let commands = Command::encode(&input.commands, rules)?;
            payload.extend(pack(&(commands, &input.messages, &input.departed)));
        }
        if !input.returned.is_empty() {
            self.record(RETURNED, &pack(&input.returned));
        }
        if let Some(game) = checksums.game {
            self.record(GAME_CHECKSUM, &game.to_le_bytes());
        }
        self.record(TICK, &payload);
        Ok(())
    }

    pub(super) fn edit(&mut self, world: &World) {
        self.keyframe(EDIT, world);
    }

    pub(super) fn evidence(&mut self, world: &World) {
        self.keyframe(EVIDENCE, world);
    }

    pub(super) fn note(&mut self, bytes: &[u8]) {
        self.record(NOTE, bytes);
    }

    pub(super) fn end(&mut self) {
        self.record(END, &[]);
        self.bytes.extend(TRAILER);
    }

    fn keyframe(&mut self, kind: u64, world: &World) {
        self.record(kind, &[&world.checksum().to_le_bytes(), world.snapshot().as_slice()].concat());
    }

    pub(super) fn record(&mut self, kind: u64, payload: &[u8]) {
        debug_assert!(kind >> KIND_BITS == 0, "the kind would overwrite the length");
        let start = self.bytes.len();
        self.bytes.extend(pack(&((payload.len() as u64) << KIND_BITS | kind)));
        self.bytes.extend(payload);
        let (hash, check) = chained_hash(self.last_hash, &self.bytes[start..]);
        self.last_hash = hash;
        self.bytes.extend(check);
    }
}

/// Reads records off the front of bytes that may stop anywhere. While the next is not whole, it
/// gives `None` and takes nothing.
#[derive(Clone, Debug)]
pub(crate) struct Decoder {
    last_hash: u64,
    rules: Rules,
    /// The last tick read.
    pub tick: Tick,
    /// This and the next are for the coming tick.
    returned: Vec<Player>,
    game_checksum: Option<u64>,
}

impl Decoder {
    pub(crate) fn start(bytes: &mut &[u8]) -> Result<Option<(Self, Start)>, ReplayError> {
        let Some(mut rest) = bytes.strip_prefix(MAGIC) else {
            return if MAGIC.starts_with(bytes) { Ok(None) } else { Err(ReplayError::NotAReplay) };
        };
        let corrupt = || ReplayError::Corrupt("its starting state is damaged".into());
        let mut last_hash = 0;
        let Some((kind, payload)) =
            take_record(&mut last_hash, &mut rest).map_err(|Damaged| corrupt())?
        else {
            return Ok(None);
        };
        let (format, payload) = match postcard::take_from_bytes::<u32>(payload) {
            Ok(split) if kind == START => split,
            _ => return Err(corrupt()),
        };
        if format != FORMAT {
            return Err(ReplayError::Newer(format!("it has format {format}")));
        }
        let (simulation_version, snapshot, saved) = unpack(payload).ok_or_else(corrupt)?;
        let world = World::open(snapshot)?;
        let decoder = Self {
            last_hash,
            rules: world.rules().clone(),
            tick: world.tick(),
            returned: Vec::new(),
            game_checksum: None,
        };
        *bytes = rest;
        Ok(Some((decoder, Start { simulation_version, world, saved })))
    }

    pub(crate) fn next(&mut self, bytes: &mut &[u8]) -> Result<Option<Record>, ReplayError> {
        let Some((kind, payload)) =
            take_record(&mut self.last_hash, bytes).map_err(|Damaged| self.damaged())?
        else {
            return Ok(None);
        };
        let checksummed = || {
            let (checksum, rest) = payload.split_first_chunk().ok_or_else(|| self.damaged())?;
            Ok::<_, ReplayError>((u64::from_le_bytes(*checksum), rest))
        };
        let keyframe =
            || checksummed().map(|(checksum, rest)| Keyframe { checksum, snapshot: rest.into() });
        Ok(Some(match kind {
            TICK => {
                let (world, rest) = checksummed()?;
                let mut input = self.input(rest)?;
                input.returned = core::mem::take(&mut self.returned);
                self.tick = self.tick.checked_add(1).ok_or_else(|| self.damaged())?;
                let checksums = Checksums { world, game: self.game_checksum.take() };
                Record::Tick { input, checksums }
            }
            RETURNED => {
                self.returned = unpack(payload).ok_or_else(|| self.damaged())?;
                Record::Skipped
            }
            GAME_CHECKSUM => {
                self.game_checksum = Some(checksummed()?.0);
                Record::Skipped
            }
            EDIT => Record::Edit(keyframe()?),
            EVIDENCE => Record::Evidence(keyframe()?),
            NOTE => Record::Note(payload.into()),
            END => Record::End,
            0 | START => return Err(self.damaged()),
            _ if kind >= FIRST_OPTIONAL => Record::Skipped,
            _ => return Err(ReplayError::Newer(format!("it has a record of kind {kind}"))),
        }))
    }

    fn input(&self, bytes: &[u8]) -> Result<Input, ReplayError> {
        if bytes.is_empty() {
            return Ok(Input::default());
        }
        let (commands, messages, departed) = unpack(bytes).ok_or_else(|| self.damaged())?;
        // The record is intact, and a recorder writes no command that its own version cannot read.
        let commands = Command::decode(commands, &self.rules).map_err(|error| {
            ReplayError::Newer(format!("the input after tick {}: {error}", self.tick))
        })?;
        Ok(Input { commands, messages, departed, returned: Vec::new() })
    }

    pub(super) fn damaged(&self) -> ReplayError {
        ReplayError::Corrupt(format!("a record after tick {} is damaged", self.tick))
    }
}

struct Damaged;

/// The kind and payload of the first record.
fn take_record<'a>(
    last_hash: &mut u64,
    bytes: &mut &'a [u8],
) -> Result<Option<(u64, &'a [u8])>, Damaged> {
    let (head, rest) = match postcard::take_from_bytes::<u64>(bytes) {
        Ok(split) => split,
        Err(postcard::Error::DeserializeUnexpectedEnd) => return Ok(None),
        Err(_) => return Err(Damaged),
    };
    let length = usize::try_from(head >> KIND_BITS).ok();
    let Some((payload, rest)) = length.and_then(|length| rest.split_at_checked(length)) else {
        return Ok(None);
    };
    let (next_hash, expected) = chained_hash(*last_hash, &bytes[..bytes.len() - rest.len()]);
    let Some((found, rest)) = rest.split_first_chunk() else { return Ok(None) };
    if *found != expected {
        return Err(Damaged);
    }
    (*last_hash, *bytes) = (next_hash, rest);
    Ok(Some((head & ((1 << KIND_BITS) - 1), payload)))
}
