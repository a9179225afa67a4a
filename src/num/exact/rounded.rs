//! Arithmetic to 18 decimal places, for fractions that have outgrown their integers.

use super::{Exact, LIMIT_BITS, divide, nearest};

/// How many units make 1. The limit is under 2¹¹⁰ of them.
pub(super) const UNITS: u64 = 10_u64.pow(Exact::PLACES);

impl Exact {
    /// Its size in units, to the nearest.
    pub(super) fn units(self) -> u128 {
        let (whole, rest) = divide(self.size(), self.denominator);
        whole * u128::from(UNITS) + nearest(u128::from(rest) * u128::from(UNITS), self.denominator)
    }

    /// `digits` / 10^`places`. It drops trailing zeros, so that what follows can be exact again.
    pub(super) fn decimal(mut digits: u128, mut places: u32) -> Self {
        for zeros in [16, 8, 4, 2, 1] {
            if places >= zeros
                && digits.trailing_zeros() >= zeros
                && let (shorter, 0) = divide(digits, 10_u64.pow(zeros))
            {
                (digits, places) = (shorter, places - zeros);
            }
        }
        Self::new(digits as i128, 10_u64.pow(places))
    }
}

#[cold]
pub(super) fn aligned(left: Exact, right: Exact) -> (i128, i128, u64) {
    let signed = |value: Exact| value.units() as i128 * value.numerator.signum();
    (signed(left), signed(right), UNITS)
}

#[cold]
pub(super) fn multiply(left: Exact, right: Exact) -> Exact {
    let (small, large) = (left.abs().min(right.abs()), left.abs().max(right.abs()));
    // The smaller is left unrounded, since the larger would magnify its error.
    let (whole, rest) = divide(small.size(), small.denominator);
    let (units, rest) = (large.units(), u128::from(rest));
    let (times, left_over) = divide(units, small.denominator);
    let part = times * rest + nearest(u128::from(left_over) * rest, small.denominator);
    let total = units.saturating_mul(whole).saturating_add(part).min(i128::MAX as u128);
    Exact::decimal(total, Exact::PLACES).negated_if(left.is_negative() != right.is_negative())
}

/// `right` is not 0.
#[cold]
pub(super) fn quotient(left: Exact, right: Exact) -> Exact {
    let (dividend, divisor, _) = left.aligned(right);
    let size = long_division(dividend.unsigned_abs(), divisor.unsigned_abs().max(1));
    size.negated_if(left.is_negative() != right.is_negative())
}

/// Three places at a time, which is all that a divisor of 114 bits leaves room for.
fn long_division(dividend: u128, divisor: u128) -> Exact {
    let (mut digits, mut rest) = (dividend / divisor, dividend % divisor);
    if digits >> LIMIT_BITS != 0 {
        return Exact::MAX;
    }
    for _ in 0..Exact::PLACES / 3 {
        (digits, rest) = (digits * 1000 + rest * 1000 / divisor, rest * 1000 % divisor);
    }
    Exact::decimal(digits + u128::from(2 * rest >= divisor), Exact::PLACES)
}
