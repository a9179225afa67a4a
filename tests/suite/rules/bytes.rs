//! Rules as bytes.

use lockcast::def::source_files;
use lockcast::scenario::Source;
use lockcast::{Code, Name, Rules};
use proptest::prelude::*;

use super::BROAD;

fn bytes() -> Vec<u8> {
    Rules::from_toml(BROAD).unwrap().to_bytes()
}

/// Gives changed bytes the hash that lets them reach the decoder.
fn resealed(mut bytes: Vec<u8>) -> Vec<u8> {
    bytes.truncate(bytes.len() - 8);
    bytes.extend(xxhash_rust::xxh3::xxh3_64(&bytes).to_le_bytes());
    bytes
}

#[test]
fn bytes_give_back_the_same_rules_with_their_cue_settings() {
    let rules = Rules::from_bytes(&bytes()).unwrap();
    assert_eq!(rules.to_bytes(), bytes());
    assert_eq!(rules.fingerprint(), Rules::from_toml(BROAD).unwrap().fingerprint());
    let (flames, other) =
        (rules.cue_settings(Name::new("Flames")), rules.cue_settings(Name::new("Tick")));
    assert_eq!((flames.priority, flames.cost, flames.confirmed), (2, 1, true));
    assert_eq!((other.priority, other.cost, other.confirmed), (0, 1, false));
}

#[test]
fn bytes_that_are_cut_short_or_newer_say_so() {
    let mut bytes = bytes();
    for length in 0..bytes.len() {
        let error = Rules::from_bytes(&bytes[..length]).unwrap_err();
        assert_eq!(error.diagnostics()[0].code(), Code::BadBytes);
    }
    bytes[4] = 2;
    assert!(Rules::from_bytes(&bytes).unwrap_err().to_string().contains("newer"));
}

#[test]
fn huge_lengths_and_endless_nesting_are_refused() {
    for content in [vec![0xfb, 0xff, 0xff, 0xff, 0x7f], vec![0x0b; 100_000]] {
        let error = Rules::from_bytes(&resealed([b"LCRU\x01", &content[..], &[0; 8]].concat()))
            .unwrap_err();
        assert_eq!(error.diagnostics()[0].code(), Code::BadBytes);
    }
}

/// Rules that load must survive their own bytes, and an error must say something.
fn assert_sound(loaded: Result<Rules, lockcast::LoadError>) {
    match loaded {
        Ok(rules) => {
            assert_eq!(Rules::from_bytes(&rules.to_bytes()).unwrap().to_bytes(), rules.to_bytes())
        }
        Err(error) => assert!(!error.to_string().is_empty()),
    }
}

#[test]
fn the_rules_of_every_case_load_and_survive_their_bytes() {
    let cases = source_files(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cases")).unwrap();
    assert!(cases.len() > 100);
    for source in cases
        .iter()
        .map(Source::load)
        .filter(|it| it.is_scenario() && it.expected_error().is_none())
    {
        assert_sound(Ok(source.compile().unwrap().rules().clone()));
    }
}

fn formula_parts() -> impl Strategy<Value = Vec<&'static str>> {
    let parts = "1|0.5|2.|.5|1e3|s|t|e|_|2s|+|-|*|<|=|==|(|)|,|.| |not|and|min(|self|Mana|level|param|'A'|'|é";
    prop::collection::vec(prop::sample::select(parts.split('|').collect::<Vec<_>>()), 1..6)
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn changed_bytes_load_soundly_or_not_at_all(at: prop::sample::Index, byte: u8) {
        static BYTES: std::sync::LazyLock<Vec<u8>> = std::sync::LazyLock::new(bytes);
        let mut bytes = BYTES.clone();
        *at.get_mut(&mut bytes) = byte;
        assert_sound(Rules::from_bytes(&resealed(bytes)));
    }

    #[test]
    fn any_formula_that_loads_survives_its_canonical_form(parts in formula_parts()) {
        let formula = parts.concat();
        assert_sound(super::load(&format!("abilities.A.on_start.heal = \"{formula}\"")));
        assert_sound(super::load(&format!("abilities.A.on_start.move = [\"{formula}\", 'level']")));
    }
}
