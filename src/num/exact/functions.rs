//! Settling and rounding a fraction, and its remainders, roots and powers.

use super::rounded::UNITS;
use super::{Exact, LIMIT_BITS, divide, nearest};
use crate::num::number::STEPS;
use crate::num::power::{LOG_BITS, Scaled};

/// How many digits of a fractional power are right. Dropping the rest makes `pow(4, 0.5)` be 2.
const POWER_DIGITS: u32 = 15;

impl Exact {
    /// The settled value, in ten-thousandths. A tie goes away from zero.
    #[inline]
    pub(crate) fn steps(self) -> i128 {
        self.size_in_steps() as i128 * self.numerator.signum()
    }

    #[inline]
    fn size_in_steps(self) -> u64 {
        match self.denominator {
            1 => self.size() as u64 * STEPS,
            100 => self.size() as u64 * (STEPS / 100),
            STEPS => self.size() as u64,
            denominator => nearest(self.size() * u128::from(STEPS), denominator) as u64,
        }
    }

    /// Whether it settles to anything but 0.
    #[inline]
    pub(crate) fn is_true(self) -> bool {
        self.size() >= u128::from(self.denominator.div_ceil(2 * STEPS))
    }

    #[inline]
    pub(crate) fn abs(self) -> Self {
        self.negated_if(self.is_negative())
    }

    /// Settled, then rounded down.
    pub(crate) fn floor(self) -> Self {
        self.whole_after_adding(if self.is_negative() { STEPS - 1 } else { 0 })
    }

    /// Settled, then rounded up.
    pub(crate) fn ceil(self) -> Self {
        -(-self).floor()
    }

    /// Settled, then rounded to the nearest whole number, with ties away from zero.
    #[inline]
    pub(crate) fn round(self) -> Self {
        self.whole_after_adding(STEPS / 2)
    }

    #[inline]
    fn whole_after_adding(self, steps: u64) -> Self {
        Self::whole(((self.size_in_steps() + steps) / STEPS) as i64).negated_if(self.is_negative())
    }

    /// `self * numerator / denominator`, or `self` if `denominator` is 0.
    pub(crate) fn scaled(self, numerator: Self, denominator: Self) -> Self {
        if denominator.is_zero() { self } else { self * (numerator / denominator) }
    }

    /// The remainder, with the sign of `divisor`. It is 0 if `divisor` is.
    pub(crate) fn modulo(self, divisor: Self) -> Self {
        let (value, size, denominator) =
            self.negated_if(divisor.is_negative()).aligned(divisor.abs());
        let rest = match (i64::try_from(value), i64::try_from(size)) {
            (_, Ok(0)) => return Self::ZERO,
            (Ok(value), Ok(size)) => value.rem_euclid(size).into(),
            _ => value.rem_euclid(size),
        };
        // A param that holds a third is just short of one, and three of them must leave nothing over.
        let is_just_short = size - rest < i128::from(denominator >> 28) && divisor.is_true();
        Self::new(if is_just_short { 0 } else { rest }, denominator)
            .negated_if(divisor.is_negative())
    }

    /// The square root, rounded down to 11 places or more. That of a negative is 0.
    pub(crate) fn sqrt(self) -> Self {
        if self.is_negative() {
            return Self::ZERO;
        }
        let units = self.units();
        // Each further place takes under 7 bits.
        let more = (units.leading_zeros() / 7).min(Self::PLACES / 2);
        Self::decimal((units * 100_u128.pow(more)).isqrt(), Self::PLACES / 2 + more)
    }

    /// A negative number has no roots, so it gives 0 unless `exponent` settles to a whole number.
    /// `0.pow(0)` is 1, and 0 to any other power is 0.
    pub(crate) fn pow(self, exponent: Self) -> Self {
        let steps = exponent.size_in_steps();
        let is_whole = steps.is_multiple_of(STEPS)
            && (self.is_negative() || divide(exponent.size(), exponent.denominator).1 == 0);
        match is_whole {
            true if exponent.is_negative() => (Self::ONE / self).repeated(steps / STEPS),
            true => self.repeated(steps / STEPS),
            false if self.is_negative() || self.is_zero() => Self::ZERO,
            false => self.root(exponent),
        }
    }

    fn repeated(self, times: u64) -> Self {
        let bits = (0..u64::BITS - times.leading_zeros()).rev();
        bits.fold(Self::ONE, |power, bit| match times >> bit & 1 {
            0 => power * power,
            _ => power * power * self,
        })
    }

    /// 2 to the power of `exponent` × log2(self).
    fn root(self, exponent: Self) -> Self {
        let log_of = |whole: u128| Scaled::new(whole, 0).log2();
        let log = log_of(self.size()) - log_of(self.denominator.into());
        let log = Self::new(log, 1 << LOG_BITS) * exponent;
        let (whole, rest) = divide(log.size(), log.denominator);
        let bits = (whole << 64) + divide(u128::from(rest) << 64, log.denominator).0;
        let Scaled { digits, shift } = Scaled::exp2(bits as i128 * log.numerator.signum());
        if shift + 63 >= i64::from(LIMIT_BITS) {
            return Self::MAX;
        }
        let units = (u128::from(digits) * u128::from(UNITS)) >> (-shift).min(127);
        let unsure = 10_u64.pow((units.max(1).ilog10() + 1).saturating_sub(POWER_DIGITS));
        Self::decimal(nearest(units, unsure) * u128::from(unsure), Self::PLACES)
    }
}
