//! The arena's bots, with everything in use.

#[path = "../../workloads/battle.rs"]
mod workload;

use lockcast::Rules;
pub use workload::{Battle, heroes};

use crate::counting;
use crate::timing::{median, microseconds, print_table, quantile};
use crate::{Figure, SIZES};

const WARM_UP_TICKS: usize = 40;
const ROUNDS: usize = 9;
const ROUND_TICKS: usize = 20;

/// Version 0.1.0's arena, so that figures stay comparable when `definitions/arena` changes.
pub fn arena() -> Rules {
    Rules::load(concat!(env!("CARGO_MANIFEST_DIR"), "/frozen/arena")).unwrap()
}

impl Battle {
    /// A battle that has been fought until the sides have met.
    pub fn joined(units: usize) -> Self {
        let mut battle = Self::new(units);
        (0..WARM_UP_TICKS).for_each(|_| battle.tick());
        battle
    }
}

/// Every size plays the same ticks of its fight, a round at a time.
pub fn grow() -> Vec<Figure> {
    let mut battles = SIZES.map(Battle::joined);
    let mut samples = [const { Vec::new() }; 3];
    for _ in 0..ROUNDS {
        for (battle, samples) in battles.iter_mut().zip(&mut samples) {
            samples.extend((0..ROUND_TICKS).map(|_| microseconds(|| battle.tick())));
        }
    }
    let medians = samples.each_ref().map(|samples| median(samples));
    let slowest = samples.each_ref().map(|samples| quantile(samples, 1.0));
    print_table("battle, microseconds a tick", &[("median", medians), ("slowest", slowest)]);
    vec![("battle_growth".into(), medians[1] / medians[0])]
}

/// Allocations in each tick of a battle of 1,000, once every unit has fought and many have died.
pub fn allocations() -> f64 {
    const UNITS: usize = 1_000;
    const TICKS: usize = 600;
    let mut battle = Battle::reserved(UNITS);
    let mut play = || (0..TICKS).for_each(|_| battle.tick());
    play();
    counting::count(play).1.calls as f64 / TICKS as f64
}
