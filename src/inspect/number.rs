//! Fixed-point numbers in the forms that other languages read.

use crate::num::Num;

/// `number * scale` to the nearest, with halves away from zero. `f64::round` needs `std`.
pub(super) fn scaled(number: Num, scale: f64) -> i64 {
    let product = number.to_f64() * scale;
    let whole = product as i64;
    whole + (2.0 * (product - whole as f64)) as i64
}

/// The float nearest to the settled decimal. [`Num::to_f64`] would show 0.1 as 0.10000000009.
pub(super) fn decimal(value: Num) -> f64 {
    scaled(value.settled(), 10_000.0) as f64 / 10_000.0
}

/// To the nearest millisecond. [`Num::MAX`] ticks are for ever.
pub(super) fn seconds(ticks: Num, tick_rate: u32) -> f64 {
    if ticks == Num::MAX {
        return f64::INFINITY;
    }
    scaled(ticks, 1000.0 / f64::from(tick_rate)) as f64 / 1000.0
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn scaling_rounds_as_the_standard_library_does() {
        for eighths in -40..=40 {
            let number = Num::from_bits(eighths << 29);
            assert_eq!(scaled(number, 3.0), (number.to_f64() * 3.0).round() as i64, "{number}");
        }
    }

    proptest! {
        #[test]
        fn a_decimal_is_the_number_as_it_is_displayed(bits: i64, shift in 0..48_u32) {
            for number in [Num::from_bits(bits >> shift), Num::MIN, Num::MAX] {
                prop_assert_eq!(Ok(decimal(number)), number.to_string().parse());
            }
        }
    }
}
