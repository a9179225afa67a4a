//! Plays the golden scenarios. The suite and the cross-platform check share it.
//!
//! The scenarios are frozen, and their checksums change only with `SIMULATION_VERSION`.

use std::fmt::Write;

use lockcast::{Scenario, Tick, World};

/// Each scenario's name, its middle tick's checksum, its last tick and that tick's checksum.
pub const EXPECTED: &str = include_str!("checksums.txt");

/// Each with its middle tick. The first three are of edition 1, and the rest of edition 2.
pub fn scenarios() -> [(&'static str, Scenario, Tick); 7] {
    [
        ("skirmish", Scenario::from_json(include_str!("skirmish.json")).unwrap(), 150),
        ("formulas", Scenario::from_toml(include_str!("formulas.toml")).unwrap(), 60),
        ("angles", Scenario::from_toml(include_str!("angles.toml")).unwrap(), 60),
        ("duels", Scenario::from_toml(include_str!("duels.toml")).unwrap(), 100),
        ("decimals", Scenario::from_toml(include_str!("decimals.toml")).unwrap(), 100),
        ("crowds", Scenario::from_toml(include_str!("crowds.toml")).unwrap(), 100),
        ("mechanics", Scenario::from_toml(include_str!("mechanics.toml")).unwrap(), 10),
    ]
}

/// A line as in [`EXPECTED`] for each scenario, followed by its middle tick's snapshot in hex.
///
/// Given another platform's report, it resumes from those snapshots instead of playing up to them.
pub fn report(earlier: &str) -> String {
    let mut snapshots = earlier.lines().filter_map(|line| line.rsplit(' ').next());
    let mut report = String::new();
    for (name, scenario, middle) in scenarios() {
        let mut world = match snapshots.next() {
            Some(hex) => World::from_snapshot(scenario.rules().clone(), &from_hex(hex)).unwrap(),
            None => scenario.world(scenario.seed()).unwrap(),
        };
        play(&scenario, &mut world, middle);
        let (halfway, snapshot) = (world.checksum(), world.snapshot());
        play(&scenario, &mut world, scenario.ticks());
        write!(report, "{name} {halfway:016x} {} {:016x} ", world.tick(), world.checksum())
            .unwrap();
        snapshot.iter().for_each(|byte| write!(report, "{byte:02x}").unwrap());
        report.push('\n');
    }
    report
}

/// Steps up to a tick, or until the scenario ends.
pub fn play(scenario: &Scenario, world: &mut World, until: Tick) {
    while world.tick() < until && scenario.outcome(world).is_none() {
        for command in scenario.commands(world.tick() + 1) {
            world.submit(command.clone()).unwrap();
        }
        world.step().unwrap();
    }
}

fn from_hex(hex: &str) -> Vec<u8> {
    (0..hex.len()).step_by(2).map(|at| u8::from_str_radix(&hex[at..at + 2], 16).unwrap()).collect()
}
