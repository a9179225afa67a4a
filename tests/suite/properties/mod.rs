//! What holds for any rules and any commands.
//!
//! Runs are seeded. `LOCKCAST_CASES=50` runs fifty times as many cases, and `LOCKCAST_SEED` picks
//! other ones. A failure shrinks, and is kept in `proptest-regressions/`.

mod aggregator;
mod casting;
mod coverage;
mod crowds;
mod decimals;
mod determinism;
mod generate;
mod invariants;
mod loading;
mod motion;
mod rare;
mod selectors;
mod short_cuts;
mod ways;

use proptest::test_runner::{Config, FileFailurePersistence, RngSeed};

fn setting(variable: &str, default: u32) -> u32 {
    std::env::var(variable).map_or(default, |text| text.parse().expect("a whole number"))
}

fn config(cases: u32) -> Config {
    let failures = FileFailurePersistence::Direct("proptest-regressions/properties.txt");
    Config {
        cases: cases * setting("LOCKCAST_CASES", 1),
        rng_seed: RngSeed::Fixed(setting("LOCKCAST_SEED", 0).into()),
        failure_persistence: Some(Box::new(failures)),
        max_shrink_iters: setting("LOCKCAST_SHRINKS", 600),
        max_local_rejects: u32::MAX,
        ..Config::default()
    }
}
