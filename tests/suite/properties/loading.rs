//! Whatever loads, however it came about, can be played on.

use lockcast::{Rules, SnapshotError, World};
use proptest::prelude::*;

use super::config;
use super::determinism::{assert_same, reloaded};
use super::generate::{Case, Dice, Host, case, play, seed, step};
use crate::snapshots::forge::Forgery;

/// Each tick's state must load too, or the first load let something through.
fn play_on(mut world: World, dice: &mut Dice, ticks: u32) {
    for _ in 0..ticks.min(u32::MAX - 1 - world.tick()) {
        play(&mut world, &[dice.bits()]);
        assert_eq!(world.checksum(), world.walked_checksum());
    }
    reloaded(&world);
}

/// Swaps some definitions for others, and renames some, so that their old names are gone.
fn rebalanced(case: &Case, dice: &mut Dice) -> Rules {
    let mut changed = case.clone();
    for definition in &mut changed.definitions {
        *definition = if dice.chance(35) { Some(dice.bits()) } else { *definition };
    }
    changed.seed ^= u64::from(dice.chance(50));
    let names = [
        "Timed1", "Leaf0", "Skill0", "Skill4", "Shot1", "Unit2", "Rage", "Mark", "global", "Steel",
    ];
    let renamed = names.into_iter().filter(|_| dice.chance(25));
    let text = renamed.fold(changed.text(), |text, name| text.replace(name, &format!("A{name}")));
    Rules::from_toml(&text).unwrap_or_else(|error| panic!("{error}"))
}

/// The world's snapshot, with one byte of its rows altered and its hashes repaired.
fn forged(world: &World, dice: &mut Dice) -> Vec<u8> {
    let mut forgery = Forgery::of(world);
    let at = dice.below(forgery.rows.len());
    match dice.below(8) {
        0 => drop(forgery.rows.remove(at)),
        1 => drop(forgery.rows.splice(at..=at, [0xff, 0xff, 0xff, 0xff, 0x0f])),
        2 => forgery.rows[at] = 0,
        3 => forgery.rows[at] = dice.bits() as u8,
        _ => forgery.rows[at] ^= 1 << dice.below(7),
    }
    forgery.seal()
}

proptest! {
    #![proptest_config(config(12))]

    #[test]
    fn a_migrated_world_loads_and_plays_on(case in case(), seed in seed()) {
        let mut dice = Dice(seed);
        let (bytes, rules) = (case.watch(|_| ()).snapshot(), rebalanced(&case, &mut dice));
        let migrate = || World::migrate_with(rules.clone(), &bytes, &Host).unwrap_or_else(|error| panic!("{error}"));
        let ((mut world, report), (mut peer, peers_report)) = (migrate(), migrate());
        assert_eq!(report, peers_report);
        peer = reloaded(&peer);
        for _ in 0..15 {
            assert_eq!(step(&mut world), step(&mut peer));
            peer = reloaded(&peer);
        }
        assert_same(&world, &peer);
    }

    #[test]
    fn a_forged_snapshot_is_refused_or_plays_on(case in case(), seed in seed()) {
        let (world, mut dice) = (case.watch(|_| ()), Dice(seed));
        let (mut tried, mut altered, mut refused) = (0, 0, 0);
        // Refusing every forgery would prove nothing about playing on, so go on until some load.
        while tried < 40 || altered < 3 || refused < 3 {
            assert!(tried < 1000, "of {tried} forgeries, {altered} loaded as another state and {refused} were refused");
            tried += 1;
            match World::from_snapshot(world.rules().clone(), &forged(&world, &mut dice)) {
                Ok(loaded) => {
                    altered += u32::from(loaded.checksum() != world.checksum());
                    play_on(loaded, &mut dice, 3);
                }
                Err(SnapshotError::Impossible(_) | SnapshotError::Corrupt(_) | SnapshotError::Newer(_)) => refused += 1,
                Err(error) => panic!("the forgery never reached the rows: {error}"),
            }
        }
    }
}
