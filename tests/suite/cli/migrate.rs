use std::fs;

use lockcast::World;

use super::Sandbox;
use crate::snapshots::busy;

fn sandbox() -> Sandbox {
    let rules = busy::RULES.replace("max = 50", "max = 45").replace("Rage", "Fury");
    let scenario = "[scenario]\nrules = \"rules\"\nticks = 1";
    let sandbox = Sandbox::with(&[("rules/game.toml", &rules), ("scenario.toml", scenario)]);
    fs::write(sandbox.path("old.snapshot"), busy::world().0.snapshot()).unwrap();
    sandbox
}

#[test]
fn a_migration_lists_its_changes_and_writes_a_snapshot_that_opens_by_itself() {
    let sandbox = sandbox();
    let ran = sandbox.run(&["migrate", "old.snapshot", "rules", "--output", "new.snapshot"]);
    ran.assert(
        0,
        &["dropped entity #2, effect: the rules have no effect Rage", "4 repaired, 1 dropped"],
    );
    let world = World::open(&fs::read(sandbox.path("new.snapshot")).unwrap()).unwrap();
    assert_eq!(ran.last_line(), format!("tick 3 checksum {:016x}", world.checksum()));
    sandbox
        .run(&["migrate", "new.snapshot", "scenario.toml"])
        .assert(0, &["0 repaired, 0 dropped", ran.last_line()]);
}

#[test]
fn bad_input_is_named_and_nothing_is_written() {
    let sandbox = sandbox();
    for (snapshot, rules, output, message) in [
        ("scenario.toml", "rules", "new", "scenario.toml: these bytes are not a lockcast snapshot"),
        ("lost.snapshot", "rules", "new", "lost.snapshot"),
        ("old.snapshot", "nowhere", "new", "nowhere"),
        ("old.snapshot", "rules", "nowhere/new", "nowhere/new"),
    ] {
        sandbox.run(&["migrate", snapshot, rules, "-o", output]).assert(2, &[message]);
        assert!(!sandbox.path(output).exists());
    }
}
