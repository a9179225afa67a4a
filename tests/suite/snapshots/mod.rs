//! Snapshots, differences and migrations, by example.

pub mod busy;
mod damage;
mod diff;
mod editions;
pub mod forge;
mod mechanics;
mod mechanics_rows;
mod migration;
mod resume;

use lockcast::{Action, Entity, Operation, Order, Rules, Scenario, Spawn, Wall, World};

/// The busy world's rules, with some keys changed.
fn rules_with(changes: &[(&str, &str)]) -> Rules {
    let builder = Rules::builder().toml("busy", busy::RULES);
    changes.iter().fold(builder, |builder, (key, value)| builder.set(key, value)).build().unwrap()
}

/// The busy world's rules, with more definitions.
fn rules_and(more: &str) -> Rules {
    Rules::builder().toml("busy", busy::RULES).toml("more", more).build().unwrap()
}
