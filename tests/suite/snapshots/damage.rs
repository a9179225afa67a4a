use lockcast::SnapshotError;

use super::forge::Forgery;
use super::{World, busy, rules_with};

fn refusal(world: &World, bytes: &[u8]) -> SnapshotError {
    World::from_snapshot(world.rules().clone(), bytes).unwrap_err()
}

#[test]
fn a_snapshot_cut_anywhere_is_truncated() {
    let (world, _) = busy::world();
    let bytes = world.snapshot();
    for length in 0..bytes.len() {
        assert!(matches!(refusal(&world, &bytes[..length]), SnapshotError::Truncated), "{length}");
    }
}

#[test]
fn a_bit_flipped_anywhere_past_the_magic_is_corruption() {
    let (world, _) = busy::world();
    let mut bytes = world.snapshot_with_rules();
    for at in 0..bytes.len() {
        bytes[at] ^= 1 << (at % 8);
        match refusal(&world, &bytes) {
            SnapshotError::NotASnapshot if at < 8 => {}
            SnapshotError::Corrupt(_) if at >= 8 => {}
            error => panic!("byte {at}: {error}"),
        }
        bytes[at] ^= 1 << (at % 8);
    }
    bytes.push(0);
    assert!(refusal(&world, &bytes).to_string().contains("past the end"));
}

#[test]
fn a_later_format_kind_of_row_or_field_needs_a_newer_version() {
    let (world, _) = busy::world();
    let [mut format, mut kind, mut field] = [(); 3].map(|()| Forgery::of(&world));
    format.words[1] = 2;
    kind.rows.splice(kind.rows.len() - 1.., [99, 0, 0]);
    field.rows = vec![1, 99, 0, 0, 0];
    for (forgery, reason) in [(format, "format 2"), (kind, "kind 99"), (field, "of Clock")] {
        let error = refusal(&world, &forgery.seal());
        assert!(matches!(&error, SnapshotError::Newer(it) if it.contains(reason)), "{error}");
    }
}

#[test]
fn another_simulation_version_still_loads() {
    let (world, _) = busy::world();
    let mut forgery = Forgery::of(&world);
    forgery.words[2] = 40;
    let loaded = World::from_snapshot(world.rules().clone(), &forgery.seal()).unwrap();
    assert_eq!(loaded.checksum(), world.checksum());
}

#[test]
fn other_rules_are_told_by_both_fingerprints() {
    let ((world, _), rules) = (busy::world(), rules_with(&[("attributes.Power.default", "11")]));
    let Err(SnapshotError::OtherRules { saved, given, .. }) =
        World::from_snapshot(rules.clone(), &world.snapshot())
    else {
        panic!("it was not refused for its rules");
    };
    assert_eq!((saved, given), (world.rules().fingerprint(), rules.fingerprint()));
}

#[test]
fn a_tiny_snapshot_cannot_ask_for_a_large_table() {
    let (world, _) = busy::world();
    let huge = [0xfe, 0xff, 0xff, 0xff, 0x0f];
    for (before, after, reason) in [
        (&[3][..], &[0, 0][..], "a length runs past the end"),
        (&[10, 1], &[1, 1, 0, 0], "its owner does not exist"),
        (&[4], &[0], "a length runs past the end"),
    ] {
        let forgery = Forgery { rows: [before, &huge, after].concat(), ..Forgery::of(&world) };
        let error = refusal(&world, &forgery.seal()).to_string();
        assert!(error.contains(reason), "{error}");
    }
}

#[test]
fn a_long_unknown_name_is_not_copied_whole_each_time_that_it_is_repeated() {
    let (world, _) = busy::world();
    // No entities and 100 attributes: a name of 16,384 bytes, and 99 repeats of it.
    let rows = [&[3, 0, 100, 0, 0x80, 0x80, 1][..], &[b'x'; 1 << 14], &[1; 99], &[0]].concat();
    let bytes = Forgery { rows, ..Forgery::of(&world) }.seal();
    assert!(refusal(&world, &bytes).to_string().len() < 300);
    let other_rules = rules_with(&[("attributes.Power.default", "11")]);
    let (_, report) = World::migrate(other_rules, &bytes).unwrap();
    assert!((100 * 96..100 * 300).contains(&format!("{report:?}").len()));
}

#[test]
fn bytes_after_the_last_section_are_refused_though_the_hashes_cover_them() {
    let (world, _) = busy::world();
    let mut forgery = Forgery::of(&world);
    forgery.rows.push(0);
    assert!(refusal(&world, &forgery.seal()).to_string().contains("past the end"));
}

#[test]
fn repeated_keys_and_sections_are_refused() {
    let (world, _) = busy::world();
    let wall = [0, 1, 0, 0, 2, 2];
    for (rows, reason) in [
        ([&[27, 2][..], &wall, &wall, &[0]].concat(), "walls: it is repeated or out of order"),
        (vec![1, 0, 1, 0, 0], "its sections are out of order"),
    ] {
        let error = refusal(&world, &Forgery { rows, ..Forgery::of(&world) }.seal()).to_string();
        assert!(error.contains(reason), "{error}");
    }
}
