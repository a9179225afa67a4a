use super::*;
use crate::num::Stream;
use crate::num::chance::{draw, mix, passes, roll, weighted};

#[test]
fn the_bits_never_change() {
    assert_eq!(Stream::new(0).bits(), 0xE220_A839_7B1D_CDAF);
    assert_eq!(mix(1, 2), 0x081A_5C13_7785_6B73);
    assert_eq!(draw(7, 20, 3, 1), 0x4DDF_5007_4234_B563);
}

#[test]
fn a_roll_includes_both_ends_and_only_whole_numbers() {
    let ends = |lo, hi| [0, u64::MAX].map(|bits| roll(bits, num(lo), num(hi)).to_string());
    assert_eq!(ends("20", "26"), ["20", "26"]);
    assert_eq!(ends("3", "-3"), ["-3", "3"]);
    assert_eq!(ends("1.5", "3.5"), ["2", "3"]);
    assert_eq!(ends("1.2", "1.8"), ["1", "1"]);
    assert_eq!(roll(0, Num::MIN, Num::MAX), Num::from(-i32::MAX));
    assert_eq!(roll(u64::MAX, Num::MIN, Num::MAX), Num::from(i32::MAX));
}

#[test]
fn zero_never_passes_and_one_always_does() {
    assert!(!passes(0, Num::ZERO) && passes(u64::MAX, Num::ONE));
}

#[test]
fn draws_are_even_along_each_of_their_inputs() {
    let runs: [fn(u32) -> u64; 4] = [
        |n| draw(n.into(), 1, 1, 0),
        |n| draw(0, n, 1, 0),
        |n| draw(0, 1, n.into(), 0),
        |n| draw(0, 1, 1, n),
    ];
    for run in runs {
        let mut faces = [0; 6];
        (0..12_000).for_each(|n| faces[roll(run(n), num("0"), num("5")).count() as usize] += 1);
        assert!(faces.iter().all(|count| (1850..2150).contains(count)), "{faces:?}");
    }
}

#[test]
fn a_stream_keeps_its_odds() {
    let mut stream = Stream::new(9);
    let passed = (0..10_000).filter(|_| stream.chance(num("0.25"))).count();
    assert!((2350..2650).contains(&passed), "{passed}");
    assert!((0..100).all(|_| (-2..=2).contains(&stream.roll(-2, 2))));
}

#[test]
fn a_weighted_pick_has_each_weights_share_of_the_bits() {
    let weights = ["0", "1", "-5", "3", "0"].map(num);
    let picks = [0, (1 << 62) - 1, 1 << 62, u64::MAX].map(|bits| weighted(bits, &weights));
    assert_eq!(picks, [2, 2, 4, 4]);
    assert_eq!(weighted(u64::MAX, &[Num::MAX; 16]), 16);
    assert_eq!(weighted(7, &[Num::ZERO, -Num::ONE]), 0);
}
