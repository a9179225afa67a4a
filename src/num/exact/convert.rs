//! Reading a number as the decimal that it stands for, and rounding a fraction to a number.

use super::{Exact, nearest};
use crate::num::Num;
use crate::num::number::{FRACTION, HALF, STEPS, steps_in};

/// Nine places are the most that 32 bits tell apart.
const BILLION: u64 = 1_000_000_000;

/// The decimal of up to nine places that it stands for, or else its own binary value.
impl From<Num> for Exact {
    #[inline(always)]
    fn from(number: Num) -> Self {
        if number.is_whole() { Self::whole(number.to_bits() >> 32) } else { fractional(number) }
    }
}

fn fractional(number: Num) -> Exact {
    if !number.is_decimal_step() {
        return unsettled(number);
    }
    // Small denominators keep a chain of products within 64 bits.
    match number.steps() {
        steps if steps % 100 == 0 => Exact { numerator: (steps / 100).into(), denominator: 100 },
        steps => Exact { numerator: steps.into(), denominator: STEPS },
    }
}

fn unsettled(number: Num) -> Exact {
    let size = number.to_bits().unsigned_abs();
    let billionths = ((size & FRACTION) * BILLION + HALF) >> 32;
    let error = ((size & FRACTION) * BILLION).abs_diff(billionths << 32);
    // A tie between two steps may have been rounded the long way, by `toward_step`.
    let is_tie = billionths % (BILLION / STEPS) == BILLION / STEPS / 2;
    if error > if is_tie { BILLION } else { BILLION / 2 } {
        let zeros = size.trailing_zeros();
        return Exact::new((number.to_bits() >> zeros).into(), 1 << (32 - zeros));
    }
    let digits = (size >> 32) * BILLION + billionths;
    Exact::decimal(digits.into(), BILLION.ilog10()).negated_if(number < Num::ZERO)
}

impl Exact {
    /// The nearest number that settles as this does. It saturates.
    #[inline(always)]
    pub(crate) fn to_num(self) -> Num {
        if self.denominator == 1 {
            return Num::saturate(self.numerator << 32);
        }
        let (whole, rest) = super::divide(self.size(), self.denominator);
        let mut fraction = nearest(u128::from(rest) << 32, self.denominator) as u64;
        if (fraction * STEPS + HALF + STEPS) & FRACTION <= 2 * STEPS {
            fraction = toward_step(fraction, rest, self.denominator);
        }
        let size = ((whole << 32) + u128::from(fraction)) as i128;
        Num::saturate(if self.is_negative() { -size } else { size })
    }
}

/// Moves `fraction` by one bit, if it is across the midpoint of two steps from the true value.
#[cold]
fn toward_step(fraction: u64, rest: u64, denominator: u64) -> u64 {
    let steps = nearest(u128::from(rest) * u128::from(STEPS), denominator) as u64;
    fraction + steps - steps_in(fraction)
}

impl Num {
    /// The product of the decimals that the two stand for.
    #[inline]
    pub(crate) fn decimal_product(self, other: Self) -> Self {
        // Sixteenths are exact in four decimal places, and their product is exact in binary.
        let are_sixteenths = (self.to_bits() | other.to_bits()) as u64 & (FRACTION >> 4) == 0;
        if are_sixteenths { self * other } else { product(self, other) }
    }

    /// Whether it is a settled value, give or take the bit that a sum of two can be out by.
    #[inline]
    pub(crate) fn is_decimal_step(self) -> bool {
        let fraction = self.to_bits() as u64 & FRACTION;
        (fraction * STEPS + STEPS) & FRACTION <= 2 * STEPS
    }

    #[inline]
    pub(crate) fn is_whole(self) -> bool {
        self.to_bits() as u32 == 0
    }
}

#[inline(never)]
fn product(left: Num, right: Num) -> Num {
    if left.is_decimal_step() && right.is_decimal_step() {
        // With a constant denominator, the divisions compile to multiplications.
        let numerator = i128::from(left.steps()) * i128::from(right.steps());
        return Exact { numerator, denominator: STEPS * STEPS }.to_num();
    }
    (Exact::from(left) * Exact::from(right)).to_num()
}
