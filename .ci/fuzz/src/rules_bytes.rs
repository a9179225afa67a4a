//! Rules as snapshots and replays carry them.

use lockcast::Rules;

use crate::{exercise, framing, samples};

pub fn run(input: &[u8]) {
    match Rules::from_bytes(&framing::with_hash(input)) {
        Ok(rules) => exercise::rules(rules),
        Err(error) => drop(error.to_string()),
    }
}

pub fn seeds() -> Vec<Vec<u8>> {
    samples::texts("toml")
        .filter_map(|text| samples::bounded(Rules::builder().toml("rules", &text)).ok())
        .map(|rules| framing::without_hash(&rules.to_bytes()))
        .collect()
}
