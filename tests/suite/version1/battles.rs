//! Three battles of some 300 bots each, which version 0.1.0 recorded with `lockcast run --record`.
//!
//! They are large enough to use the spatial index, so they pin the order in which it finds things.
//! No number here may change, even for a correction: a replay must play as it was recorded.

use lockcast::net::Replay;
use lockcast::scenario::Scenario;
use lockcast::{Entity, Event, Subject, World};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::coverage::Coverage;
use crate::cases::path;

const TICKS: u32 = 160;

#[test]
fn the_front_plays_as_it_did() {
    verify("front", 2, 0x8c9b_19e5_1b83_a2b6, 0x0601_de1a_5601_499a);
}

#[test]
fn the_courtyard_plays_as_it_did() {
    verify("courtyard", 4, 0x35ba_b713_3b37_9d4a, 0x9827_49e9_e9e7_2b79);
}

#[test]
fn the_outposts_play_as_they_did() {
    verify("outposts", 3, 0x430d_6c97_4b66_272b, 0xd455_ec31_a3f7_0e29);
}

#[test]
fn each_replay_has_the_start_and_the_commands_of_its_scenario() {
    for name in ["front", "courtyard", "outposts"] {
        let scenario =
            Scenario::load(path(&format!("tests/version1/battles/{name}.toml"))).unwrap();
        let replay = open(name);
        assert_eq!(scenario.world(scenario.seed()).unwrap().checksum(), replay.start().checksum());
        for tick in 1..=TICKS {
            assert_eq!(replay.input(tick).unwrap().commands, scenario.commands(tick), "{name}");
        }
    }
}

fn open(name: &str) -> Replay {
    let bytes = std::fs::read(path(&format!("tests/version1/battles/{name}.replay"))).unwrap();
    Replay::from_bytes(&bytes).unwrap()
}

fn verify(name: &str, teams: usize, checksum: u64, event_hash: u64) {
    let replay = open(name);
    assert_eq!((replay.simulation_version(), replay.last_tick()), (1, TICKS));
    assert!(replay.is_complete() && replay.start().entity_count() > 300);

    let (mut playback, mut coverage, mut hash) = (replay.play(), Coverage::default(), 0);
    // Each step fails unless it gives the checksum that was recorded for its tick.
    while playback.step().unwrap() {
        let world = playback.simulation();
        coverage.observe(world);
        for event in world.events() {
            hash = xxh3_64_with_seed(describe(&event, world).as_bytes(), hash);
        }
    }
    let world = playback.simulation();
    assert_eq!(coverage.missing(), [""; 0], "these never happen");
    assert_eq!(coverage.teams_that_killed(), teams);
    assert_eq!(hash, event_hash, "the states are the same, but the events differ: {hash:#x}");
    assert_eq!((world.tick(), world.checksum()), (TICKS, checksum));
}

/// Every field that 0.1.0 had. `Debug` would change with the layout of ids, or with a new field.
fn describe(event: &Event, world: &World) -> String {
    let name = |subject: Option<Subject>| subject.map(|it| world.rules().name(it).unwrap().into());
    let entity = |entity: Option<Entity>| entity.map(|it| it.index().to_string());
    let fields = [
        Some(format!("{} {}", world.tick(), event.kind.code())),
        entity(event.entity),
        entity(event.other),
        entity(event.link),
        name(event.name),
        name(event.ability.map(Subject::from)),
        name(event.lacking.map(Subject::from)),
        event.point.map(|point| format!("{} {}", point.x, point.y)),
        event.request.map(|request| request.to_string()),
        event.phase.map(|phase| phase.code().into()),
        Some(event.reasons.iter().map(|reason| reason.code()).collect()),
        Some(format!("{} {} {} {}", event.amount, event.absorbed, event.overkill, event.overheal)),
        Some(format!("{} {}", event.crit, event.closes_active_cue)),
    ];
    fields.map(Option::unwrap_or_default).join(",")
}
