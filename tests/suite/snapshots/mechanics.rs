//! A world with a row of each kind that vars, ties, locks, payers and tracked reads keep.

use super::{Entity, Scenario, World};

pub const TEXT: &str = include_str!("../../golden/mechanics.toml");

/// The golden scenario on tick 10, with its knight, ogre, bank, barracks, cart, rider, cargo and
/// statue.
pub fn world() -> (World, [Entity; 8]) {
    let scenario = Scenario::from_toml(TEXT).unwrap();
    let mut play = scenario.play(0).unwrap();
    (0..10).for_each(|_| assert!(play.step().unwrap()));
    let world = play.world().clone();
    let entities = core::array::from_fn(|index| world.entities().nth(index).unwrap());
    (world, entities)
}
