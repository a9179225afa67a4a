//! Replays that only another version could have written.
#![cfg(feature = "toml")]

use super::format::Encoder;
use super::{Checksums, Replay, ReplayError};
use crate::net::{Input, pack};
use crate::{Rules, SIMULATION_VERSION, World};

/// Two idle ticks, of which the second's checksum is off by `error`.
fn recorded(version: u32, error: u64, extra_kind: Option<u64>) -> Result<Replay, ReplayError> {
    let mut world = World::new(Rules::from_toml("attributes.Health = {}").unwrap(), 1);
    let mut encoder = Encoder::start(version, &world, &[]);
    for error in [0, error] {
        extra_kind.into_iter().for_each(|kind| encoder.record(kind, b"from a later version"));
        world.step().unwrap();
        let checksums = Checksums { world: world.checksum() ^ error, game: None };
        encoder.tick(&Input::default(), checksums, world.rules()).unwrap();
    }
    encoder.end();
    Replay::from_bytes(&encoder.bytes)
}

#[test]
fn a_difference_under_another_simulation_version_is_not_called_a_desync() {
    let other = recorded(SIMULATION_VERSION + 1, 1, None).unwrap();
    let played = other.play().run_to(2);
    assert!(matches!(played, Err(ReplayError::OtherSimulation { tick: 2, .. })), "{played:?}");
    let compared = other.diff(&recorded(SIMULATION_VERSION, 0, None).unwrap());
    assert!(matches!(compared, Err(ReplayError::OtherSimulation { tick: 2, .. })), "{compared:?}");

    let played = recorded(SIMULATION_VERSION, 1, None).unwrap().play().run_to(2);
    assert!(matches!(played, Err(ReplayError::Desync { tick: 2, .. })), "{played:?}");
}

#[test]
fn another_version_that_plays_alike_is_no_error() {
    recorded(SIMULATION_VERSION + 1, 0, None).unwrap().play().run_to(2).unwrap();
}

#[test]
fn an_unknown_record_is_skipped_only_if_it_is_optional() {
    assert_eq!(recorded(SIMULATION_VERSION, 0, Some(15)).unwrap().last_tick(), 2);
    assert!(matches!(recorded(SIMULATION_VERSION, 0, Some(7)), Err(ReplayError::Newer(_))));
}

#[test]
fn an_unknown_command_is_newer_even_under_the_same_simulation_version() {
    const TICK: u64 = 2;
    let world = World::new(Rules::from_toml("attributes.Health = {}").unwrap(), 1);
    let mut encoder = Encoder::start(SIMULATION_VERSION, &world, &[]);
    let (one_command_with_field_99, none): (&[u8], &[u8]) = (&[1, 99, 0, 0], &[]);
    encoder.record(TICK, &pack(&([0_u8; 8], one_command_with_field_99, none, none)));
    let read = Replay::from_bytes(&encoder.bytes).map(|replay| replay.last_tick());
    assert!(matches!(read, Err(ReplayError::Newer(_))), "{read:?}");
}
