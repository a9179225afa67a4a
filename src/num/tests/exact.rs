//! Fractions at their extremes. `tests/suite/properties/decimals.rs` checks that they are exact.

use proptest::prelude::*;

use super::{any_num, num, seeded};
use crate::num::{Exact, Num};

/// Of every size, with the float nearest to it.
fn fraction() -> impl Strategy<Value = (Exact, f64)> {
    (any::<i128>(), 13..128_u32, any::<u64>(), 0..64_u32).prop_map(|(top, down, bottom, shift)| {
        let (top, bottom) = (top >> down, (bottom >> shift).max(1));
        (Exact::new(top, bottom), limited(top as f64 / bottom as f64))
    })
}

fn limited(value: f64) -> f64 {
    value.clamp(-(2_f64.powi(50)), 2_f64.powi(50))
}

#[track_caller]
fn assert_near(found: Exact, wanted: f64, scale: f64) {
    let found = found.steps() as f64 / 10_000.0;
    assert!((found - limited(wanted)).abs() <= 0.0001 + scale * 1e-12, "{found} for {wanted}");
}

proptest! {
    #![proptest_config(seeded(20_000))]

    #[test]
    fn any_fractions_give_about_what_floats_do((a, x) in fraction(), (b, y) in fraction()) {
        let sizes = x.abs() + y.abs();
        assert_near(a + b, x + y, sizes);
        assert_near(a * b, x * y, (x * y).abs());
        assert_near(a.sqrt(), x.max(0.0).sqrt(), x.abs().sqrt());
        assert_near(a.min(b), x.min(y), sizes);
        assert_near(a.modulo(b), y / 2.0, y.abs() * 0.51e12);
        if y.abs() > 1e-5 {
            assert_near(a / b, x / y, (x / y).abs());
        }
        let power = a.pow(b);
        if x > 1e-3 && y.abs() < 100.0 {
            assert_near(power, x.powf(y), limited(x.powf(y)));
        }
    }

    #[test]
    fn a_number_is_read_to_within_a_bit_of_itself(number in any_num()) {
        let read = Exact::from(number).to_num();
        prop_assert!(read.to_bits().abs_diff(number.to_bits()) <= 1);
    }
}

#[test]
fn a_tie_between_steps_settles_away_from_zero() {
    for halves in (-20_001..20_000).step_by(2) {
        let tie = Exact::new(halves, 20_000);
        assert_eq!(i128::from(tie.to_num().steps()), (halves + halves.signum()) / 2);
        assert_eq!(Exact::from(tie.to_num()), tie);
    }
}

#[test]
fn a_product_saturates_as_a_number_does() {
    let product = |a, b| num(a).decimal_product(num(b));
    assert_eq!(
        [product("2000000000.5", "1.5"), product("-2000000000", "1.50001")],
        [Num::MAX, Num::MIN]
    );
}
