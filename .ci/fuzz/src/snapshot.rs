//! A snapshot's rows, loaded and migrated under the rules of a sample.

use lockcast::World;

use crate::samples::Sample;
use crate::{exercise, framing};

pub fn run(input: &[u8]) {
    let Some((sample, rows)) = Sample::choose(input) else { return };
    let rules = sample.rules();
    let sealed = |fingerprint| framing::snapshot(fingerprint, &[], rows);
    match World::from_snapshot(rules.clone(), &sealed(rules.fingerprint())) {
        Ok(world) => {
            world.diff(&sample.world);
            exercise::world(world);
        }
        Err(_) => {
            if let Ok((world, _)) = World::migrate(rules.clone(), &sealed(0)) {
                exercise::world(world);
            }
        }
    }
}

/// Each sample at a few ticks, with the next tick's commands queued.
pub fn seeds() -> Vec<Vec<u8>> {
    let mut seeds = Vec::new();
    for (choice, sample) in Sample::all() {
        for (_, mut world) in sample.ticks().step_by(3).take(4) {
            sample.input(&world).submit_to(&mut world).unwrap();
            seeds.push([&choice, framing::rows(&world.snapshot())].concat());
        }
    }
    seeds
}
