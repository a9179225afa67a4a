//! Entities times attributes are limited, and what is past the limit is refused before it is stored.

use lockcast::{Code, Rules, Scenario, SnapshotError, Spawn, World};

const LIMIT: &str = "entities times attributes may be 125,000,000 at most";

fn attributes(count: usize) -> String {
    (0..count).map(|at| format!("attributes.A{at} = {{ default = 1 }}\n")).collect()
}

#[test]
fn a_scenario_past_the_limit_is_refused_in_one_block_or_in_several() {
    for entities in ["{ count = 500000 }", "{ name = 'a', count = 125000 }, { name = 'b' }"] {
        let text = format!("{}scenario.entities = [{entities}]", attributes(1_000));
        let error = Scenario::from_toml(&text).unwrap_err();
        let [fault] = error.diagnostics() else { panic!("{error}") };
        assert_eq!((fault.code(), fault.help()), (Code::TooLarge, Some(LIMIT)));
        assert!(fault.message().contains("125000 entities"), "{fault}");
    }
}

#[test]
fn a_snapshot_does_not_migrate_to_more_values_than_the_limit() {
    let rules = |count| Rules::from_toml(&attributes(count)).unwrap();
    let mut world = World::new(rules(1), 0);
    for _ in 0..12_501 {
        world.spawn(Spawn::new()).unwrap();
    }
    let error = World::migrate(rules(10_000), &world.snapshot()).unwrap_err();
    assert_eq!(error, SnapshotError::Impossible(format!("12501 entities: {LIMIT}")));
}
