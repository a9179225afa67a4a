//! Snapshots and replays that version 0.2.0 wrote, with every kind of row and record that it added.
//!
//! Like those in `tests/version1`, the files are never written again. Each is of the scenario of its
//! name, in `tests/golden` or beside it.

use std::collections::BTreeSet;

use lockcast::net::{Replay, Simulation};
use lockcast::{SnapshotHeader, World};

use crate::cases::path;

/// Each match, with the checksums of its snapshot and of its replay's last tick.
const MATCHES: [(&str, u64, u64); 5] = [
    ("duels", 0xa784_fea8_a1a7_6d22, 0xacb0_f25d_0c79_3e2f),
    ("crowds", 0x4382_729f_432c_7a06, 0x2ac0_ef29_b417_b8fa),
    ("detours", 0xe966_5672_3136_f7d3, 0x48e1_eb35_7ff7_eae3),
    ("mechanics", 0x5647_b0ac_b2c9_2409, 0x686b_7453_1167_416e),
    ("ranks", 0x0304_b79b_8f7a_db3a, 0x27a6_e6f1_24b1_06f2),
];

/// As a difference names them.
const NEW_ROWS: &str = "side orders, despawned entity, path, progress, blocker, order queue, attack-move, \
    link, attachment, spawn tick, moving, distance travelled, last release, locked order";

fn read(file: &str) -> Vec<u8> {
    std::fs::read(path(&format!("tests/version2/{file}"))).unwrap()
}

fn snapshot(name: &str) -> World {
    World::open(&read(&format!("{name}.snapshot"))).unwrap()
}

fn replay(name: &str) -> Replay {
    Replay::from_bytes(&read(&format!("{name}.replay"))).unwrap()
}

#[test]
fn the_snapshots_open_whole_and_hold_every_new_kind_of_row() {
    let mut missing: BTreeSet<_> = NEW_ROWS.split(", ").collect();
    for (name, checksum, _) in MATCHES {
        let header = SnapshotHeader::read(&read(&format!("{name}.snapshot"))).unwrap();
        assert_eq!(header.simulation_version, 2, "{name}");
        let world = snapshot(name);
        assert_eq!((world.checksum(), world.walked_checksum()), (checksum, checksum), "{name}");
        for row in world.diff(&World::new(world.rules().clone(), 0)) {
            missing.retain(|noun| !row.what.starts_with(noun));
        }
    }
    assert_eq!(missing, BTreeSet::new());
}

#[test]
fn each_replay_verifies_and_its_snapshot_plays_on_to_the_same_end() {
    for (name, _, checksum) in MATCHES {
        let (replay, mut world) = (replay(name), snapshot(name));
        assert!(replay.is_complete(), "{name}");
        let mut playback = replay.play();
        playback.run_to(replay.last_tick()).unwrap();
        for tick in world.tick() + 1..=replay.last_tick() {
            world.advance(replay.input(tick).unwrap()).unwrap();
        }
        assert_eq!([playback.simulation().checksum(), world.checksum()], [checksum; 2], "{name}");
    }
}

#[test]
fn a_replay_keeps_who_returned_and_the_games_own_checksum() {
    let replay = replay("ranks");
    assert_eq!(replay.input(3).unwrap().departed, [1]);
    assert_eq!(replay.input(9).unwrap().returned, [1]);
    assert_eq!(replay.game_checksum(7), Some(1007));
}
