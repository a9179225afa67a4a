//! Golden values, and properties against floats and brute force.

#![allow(clippy::float_arithmetic)]

mod chance;
mod exact;
mod geometry;
mod number;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{Direction, Num, Point};

pub(crate) fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() }
}

pub(crate) fn num(text: &str) -> Num {
    text.parse().unwrap()
}

pub(crate) fn at(x: &str, y: &str) -> Point {
    Point::new(num(x), num(y))
}

/// Every size is about as likely as any other, and the extremes come up.
pub(crate) fn any_num() -> impl Strategy<Value = Num> {
    prop_oneof![
        10 => (any::<i64>(), 0..64).prop_map(|(bits, shift)| Num::from_bits(bits >> shift)),
        1 => proptest::sample::select(&[Num::MIN, Num::MAX, Num::ZERO, Num::ONE][..]),
    ]
}

pub(crate) fn any_point() -> impl Strategy<Value = Point> {
    [any_num(), any_num()].prop_map(Point::from)
}

pub(crate) fn num_in(low: i32, high: i32) -> impl Strategy<Value = Num> {
    (Num::from(low).to_bits()..=Num::from(high).to_bits()).prop_map(Num::from_bits)
}

pub(crate) fn point_within(size: i32) -> impl Strategy<Value = Point> {
    [num_in(-size, size), num_in(-size, size)].prop_map(Point::from)
}

pub(crate) const ORIGIN: Point = Point { x: Num::ZERO, y: Num::ZERO };

pub(crate) fn angle(degrees: i32) -> Direction {
    Direction::from_degrees(degrees.into())
}
