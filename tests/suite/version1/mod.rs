//! A snapshot and a replay that version 0.1.0 wrote, with every kind of state in them.
//!
//! The files in `tests/version1` stand for everybody's saves, so they are never written again. If
//! a test here fails, the change breaks a promise: every file opens whole, and every replay verifies
//! on every tick, whatever has been corrected since. Only a world that plays on outside a replay
//! gets the corrections.

#[cfg(feature = "std")]
mod battles;
#[cfg(feature = "std")]
mod corrections;
#[cfg(feature = "std")]
mod coverage;

use lockcast::net::{Replay, ReplayError};
use lockcast::{
    CastPhase, Entity, EventKind, Num, Point, Rules, SIMULATION_VERSION, SnapshotHeader, Wall,
    World,
};
use xxhash_rust::xxh3::xxh3_64_with_seed;

const RULES: &str = include_str!("../../version1/rules.toml");
const SNAPSHOT: &[u8] = include_bytes!("../../version1/world.snapshot");
const REPLAY: &[u8] = include_bytes!("../../version1/match.replay");

const MAGIC: &[u8] = b"LCPLAY\r\n";
const FINGERPRINT: u64 = 0x5380_5ca2_1290_6065;
/// The snapshot is of the replay's tick 5, just after its direct edit.
const CHECKSUM: u64 = 0x2e6b_b926_026d_f812;

/// The first four entities.
fn cast_of(world: &World) -> [Entity; 4] {
    std::array::from_fn(|index| world.entities().nth(index).unwrap())
}

#[test]
fn the_rules_have_the_fingerprint_that_they_had() {
    let rules = Rules::from_toml(RULES).unwrap();
    assert_eq!(rules.fingerprint(), FINGERPRINT);
    assert_eq!(World::from_snapshot(rules, SNAPSHOT).unwrap().checksum(), CHECKSUM);
    let header = SnapshotHeader::read(SNAPSHOT).unwrap();
    assert_eq!((header.simulation_version, header.fingerprint), (1, FINGERPRINT));
}

#[test]
fn the_snapshot_holds_what_it_held() {
    let world = World::open(SNAPSHOT).unwrap();
    let (rules, [mage, priest, ogre, scout]) = (world.rules(), cast_of(&world));
    let [mana, power] = ["Mana", "Power"].map(|name| rules.attribute(name).unwrap());
    assert_eq!((world.tick(), world.seed(), world.entity_count()), (5, 7, 11));
    assert_eq!((world.checksum(), world.walked_checksum()), (CHECKSUM, CHECKSUM));

    assert_eq!((world.user_data(mage), world.player(ogre)), (Some(9), Some(1)));
    assert_eq!([world.base(mage, power), world.current(mage, power)], [10, 15].map(whole));
    assert_eq!([world.base(mage, mana), world.reserved(mage, mana)], [40, 5].map(whole));
    assert_eq!(world.cast(mage).unwrap().phase, CastPhase::Windup);
    assert_eq!(world.cast(priest).unwrap().phase, CastPhase::Channel);
    assert_eq!(world.waiting_ability(scout), rules.ability("Bolt").ok());
    assert_eq!(world.stacks(ogre, rules.effect("Burn").unwrap()), Some(3));
    assert_eq!(world.stacks(priest, rules.effect("Inspired").unwrap()), Some(1));
    assert!(world.has_tag(ogre, rules.tag("Marked").unwrap()));
    assert_eq!(world.position(priest), Some(Point::from([0, 2])));
    assert_eq!(world.walls(), [Wall::new([50, 50], [60, 50])]);
    assert_eq!(world.projectiles().count(), 4);
    assert_eq!(world.entities().filter(|&entity| !world.is_alive(entity)).count(), 1);
}

fn whole(value: i32) -> Option<Num> {
    Some(value.into())
}

#[test]
fn the_snapshot_plays_on_as_it_did() {
    let mut world = World::open(SNAPSHOT).unwrap();
    let [mage, _, ogre, scout] = cast_of(&world);
    world.step().unwrap();
    let by = |kind| world.events().filter(move |event| event.kind == kind);
    // What was queued: an action's order, a player's order, a plain action and a compiled one.
    let casters: Vec<_> = by(EventKind::Activated).filter_map(|event| event.entity).collect();
    assert_eq!(casters, [ogre, world.entities().nth(6).unwrap()]);
    assert!(by(EventKind::Applied).any(|event| event.entity == Some(scout)));
    assert!(by(EventKind::Healed).any(|it| it.entity == Some(mage) && it.request == Some(13)));
    (6..60).for_each(|_| world.step().unwrap());
    assert_eq!(world.checksum(), 0x122e_591b_0a7a_4208);
}

#[test]
fn the_replay_holds_what_it_held() {
    let replay = Replay::from_bytes(REPLAY).unwrap();
    assert_eq!((replay.simulation_version(), replay.last_tick()), (1, 40));
    assert!(replay.is_complete());
    assert_eq!(replay.start().rules().fingerprint(), FINGERPRINT);
    assert_eq!(replay.input(1).unwrap().commands.len(), 21);
    assert_eq!(replay.input(2).unwrap().messages, [(1, b"good luck".into())]);
    assert_eq!(replay.input(30).unwrap().departed, [1]);
    assert_eq!(replay.notes().collect::<Vec<_>>(), [(5, &b"half time"[..])]);
    assert_eq!(replay.evidence(25).map(|world| world.checksum()), replay.checksum(25));
    replay.play_with(|world, saved| {
        assert_eq!(saved, b"score 0 to 0");
        world
    });
}

#[test]
fn the_replay_plays_as_it_did() {
    let replay = Replay::from_bytes(REPLAY).unwrap();
    let mut playback = replay.play();
    playback.run_to(6).unwrap();
    let mut saved = World::open(SNAPSHOT).unwrap();
    saved.step().unwrap();
    assert_eq!(playback.simulation().snapshot(), saved.snapshot());
    playback.run_to(40).unwrap();
    assert_eq!(playback.simulation().checksum(), 0x4ccf_dd8c_e5ec_3ace);
}

/// Each record of a replay that is whole, as its head and its payload.
fn records_of(replay: &[u8]) -> Vec<Vec<u8>> {
    let mut rest = replay[MAGIC.len()..].strip_suffix(b"LCDONE\r\n").unwrap();
    let mut records = Vec::new();
    while let Ok((head, payload)) = postcard::take_from_bytes::<usize>(rest) {
        let length = rest.len() - payload.len() + (head >> 4);
        records.push(rest[..length].to_vec());
        rest = &rest[length + 4..];
    }
    records
}

/// A replay of these records, with their checks worked out afresh.
fn replay_of(records: &[Vec<u8>]) -> Replay {
    let (mut bytes, mut chain) = (MAGIC.to_vec(), 0);
    for record in records {
        chain = xxh3_64_with_seed(record, chain);
        bytes.extend(record);
        bytes.extend((chain as u32).to_le_bytes());
    }
    Replay::from_bytes(&bytes).unwrap()
}

fn payload_of(record: &mut [u8]) -> &mut [u8] {
    let start = record.len() - postcard::take_from_bytes::<usize>(record).unwrap().1.len();
    &mut record[start..]
}

/// What the first tick gives if `version` had recorded the replay, with another checksum for it.
fn error_of_diverging(version: u32) -> ReplayError {
    let mut records = records_of(REPLAY);
    payload_of(&mut records[0])[1] = version.try_into().unwrap();
    payload_of(&mut records[1])[0] ^= 1;
    replay_of(&records).play().step().unwrap_err()
}

#[test]
fn a_wrong_checksum_is_a_desync_in_a_replay_of_this_version_or_an_older() {
    for version in 1..=SIMULATION_VERSION {
        let error = error_of_diverging(version);
        assert!(matches!(error, ReplayError::Desync { tick: 1, .. }), "{version}: {error}");
    }
}

#[test]
fn a_newer_replay_that_plays_otherwise_says_so_and_is_no_desync() {
    let error = error_of_diverging(SIMULATION_VERSION + 1);
    assert!(matches!(error, ReplayError::OtherSimulation { tick: 1, .. }), "{error}");
    let message = error.to_string();
    assert!(message.contains("simulation version") && !message.contains("desync"), "{message}");
}
