//! The fingerprint follows meaning and names, and nothing else.

use lockcast::Rules;

use super::BROAD;

fn changed(from: &str, to: &str) -> u64 {
    assert!(BROAD.contains(from), "{from}");
    Rules::from_toml(&BROAD.replace(from, to)).unwrap().fingerprint()
}

/// Snapshots and replays hold fingerprints, so this value may never change.
const GOLDEN: u64 = 0x4a50_51f1_9077_e5d6;

#[test]
fn the_fingerprint_is_pinned() {
    assert_eq!(Rules::from_toml(BROAD).unwrap().fingerprint(), GOLDEN);
}

#[test]
fn layout_does_not_change_it() {
    for (from, to) in [
        ("\n", " # note\r\n"),
        ("speed = 14\nturn = 540", "turn = 540\nspeed = 14"),
        ("speed = 14", "speed = '+1_4.00'"),
        ("speed = 14", "speed = 1.4e1"),
        ("speed = 14", "speed = 0xE"),
        ("tick_rate = 30", "tick_rate = '30'"),
        ("\"1.5s\"", "' 1.50 s'"),
        ("roll(20, 26)", "roll (20,26 )"),
        ("'État')", "\\\"État\\\")"),
        ("summoner(self)", "summoner( self )"),
        ("effects = \"Ward\"", "effects = ['Ward']"),
        ("[\"State.Stun\", \"État.Gelé\"]", "['État.Gelé', 'State.Stun', 'State.Stun']"),
        ("[\"spent\", \"expired\"]", "['expired', 'spent']"),
        ("priority = 2", "priority = 3\n[cues.Other]"),
        ("tick_rate = 30", "tick_rate = 30\nexternal = 'Bolt'"),
        ("[cues.Flames]", "[scenario]\nseed = 1\n[cues.Flames]"),
    ] {
        assert_eq!(changed(from, to), GOLDEN, "{to}");
    }
}

#[test]
fn a_key_at_its_default_does_not_change_it() {
    for (from, to) in [
        ("Strength = {}", "Strength = { default = 0.0, on_max_change = 'clamp' }"),
        ("depth = 32", "depth = 32, steps = 1_000_000, orders = 64"),
        ("turn = 540", "turn = 540\nlifetime = '60 s'\nrelation = 'enemy'\npierce = 0\ncues = []"),
        (
            "stationary = false",
            "stationary = false\ncharges = 1\nrecovery = '0s'\nface_target = true\ncost = {}",
        ),
        ("{ kind = \"point\" }", "{ kind = 'point', relation = 'any', count = 1, recheck = true }"),
        (
            "{ apply = \"Effect.Burn\" }",
            "{ apply = 'Effect.Burn', to = 'target', stacks = 1, detached = false }",
        ),
    ] {
        assert_eq!(changed(from, to), GOLDEN, "{to}");
    }
}

#[test]
fn meaning_and_names_do_change_it() {
    for (from, to) in [
        ("50.25", "50.2500001"),
        ("\"1.5s\"", "'1.5t'"),
        ("Strength", "Power"),
        ("[\"Flames\", \"Smoke\"]", "['Smoke', 'Flames']"),
        ("Strength = {}", "Strength = {}\nLuck = {}"),
        ("stationary = false", ""),
        ("distance = 4 } }", "distance = 4 }, to = 'target' }"),
    ] {
        assert_ne!(changed(from, to), GOLDEN, "{to}");
    }
}
