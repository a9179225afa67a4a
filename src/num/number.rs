//! The simulation's one kind of number.

use fixed::types::I32F32;

/// A fixed-point number with 32 whole and 32 fractional bits.
///
/// Arithmetic saturates and never panics: `*` rounds down, `/` rounds toward zero, and `x / 0` is
/// 0. `==` and `<` compare every bit, so compare [`settled`](Self::settled) values to ignore the
/// dust that binary fractions leave.
///
/// ```
/// use lockcast::Num;
///
/// let damage = Num::from(100) * Num::ratio(115, 100);
/// assert!(damage < Num::from(115));
/// assert_eq!(damage.settled(), Num::from(115));
/// assert_eq!(damage.to_int(), 115);
/// ```
#[derive(Clone, Copy, Default, Eq)]
pub struct Num(pub(super) I32F32);

pub(super) const FRACTION: u64 = 0xFFFF_FFFF;
pub(super) const HALF: u64 = 1 << 31;
/// A settled value is a whole number of these steps in 1.
pub(super) const STEPS: u64 = 10_000;

impl Num {
    /// 0.
    pub const ZERO: Self = Self(I32F32::ZERO);
    /// 1.
    pub const ONE: Self = Self(I32F32::ONE);
    /// The largest number, just under 2,147,483,648.
    pub const MAX: Self = Self(I32F32::MAX);
    /// The smallest number, -2,147,483,648.
    pub const MIN: Self = Self(I32F32::MIN);

    /// A whole number.
    #[inline]
    pub const fn from_int(whole: i32) -> Self {
        Self::from_bits((whole as i64) << 32)
    }

    /// The number nearest to `numerator / denominator`, or 0 if `denominator` is 0.
    pub const fn ratio(numerator: i32, denominator: i32) -> Self {
        if denominator == 0 {
            return Self::ZERO;
        }
        Self::saturate(divide_to_nearest((numerator as i128) << 32, denominator as i128))
    }

    /// The number that is `bits` / 2³².
    #[inline]
    pub const fn from_bits(bits: i64) -> Self {
        Self(I32F32::from_bits(bits))
    }

    /// This number times 2³².
    #[inline]
    pub const fn to_bits(self) -> i64 {
        self.0.to_bits()
    }

    /// The whole number that [`floor`](Self::floor) gives.
    #[inline]
    pub const fn to_int(self) -> i32 {
        (self.floor().to_bits() >> 32) as i32
    }

    /// The nearest float, for presentation. Never feed it back into the simulation.
    pub fn to_f64(self) -> f64 {
        self.0.to_num()
    }

    /// Rounded to the nearest 0.0001, alike on both sides of zero.
    #[inline(always)]
    #[must_use]
    pub const fn settled(self) -> Self {
        match self.to_bits() {
            bits if bits as u32 != 0 => self.nearest_step(),
            i64::MIN => Self::from_bits(Self::limit(true).to_bits() + 1),
            _ => self,
        }
    }

    #[inline]
    const fn nearest_step(self) -> Self {
        let size = self.to_bits().unsigned_abs();
        let fraction = ((steps_in(size) << 32) + STEPS / 2) / STEPS;
        let size = (size & !FRACTION) + fraction;
        let size = if size > i64::MAX as u64 { i64::MAX } else { size as i64 };
        Self::from_bits(if self.to_bits() < 0 { -size } else { size })
    }

    /// Whether it settles to anything but 0.
    #[inline]
    pub const fn is_true(self) -> bool {
        self.to_bits().unsigned_abs() > HALF / STEPS
    }

    /// Its size, without the sign.
    #[inline]
    #[must_use]
    pub const fn abs(self) -> Self {
        Self(self.0.saturating_abs())
    }

    /// Settled, then rounded down.
    #[inline]
    #[must_use]
    pub const fn floor(self) -> Self {
        Self(self.settled().0.saturating_floor())
    }

    /// Settled, then rounded up.
    #[inline]
    #[must_use]
    pub const fn ceil(self) -> Self {
        Self(self.settled().0.saturating_ceil())
    }

    /// Settled, then rounded to the nearest whole number, with ties away from zero.
    #[inline]
    #[must_use]
    pub const fn round(self) -> Self {
        Self(self.settled().0.saturating_round())
    }

    /// The square root, rounded down. That of a negative is 0.
    #[must_use]
    pub fn sqrt(self) -> Self {
        let bits = u128::try_from(self.to_bits()).unwrap_or(0);
        Self::from_bits((bits << 32).isqrt() as i64)
    }

    /// The length whose square, in bits, is `squared`. It is rounded down.
    #[inline]
    pub(crate) fn root_of(squared: u128) -> Self {
        Self::saturate(super::root::square_root(squared).into())
    }

    /// The remainder, with the sign of `divisor`. It is 0 if `divisor` settles to 0.
    #[must_use]
    pub fn modulo(self, divisor: Self) -> Self {
        if !divisor.is_true() {
            return Self::ZERO;
        }
        if divisor == divisor.settled() {
            // In decimal steps, so that the dust in 0.1 is not multiplied by the quotient.
            let steps = floored_remainder(self.steps(), divisor.steps());
            return Self::saturate(divide_to_nearest(i128::from(steps) << 32, STEPS.into()));
        }
        let rest = Self::from_bits(floored_remainder(self.to_bits(), divisor.to_bits()));
        if (divisor - rest).is_true() { rest } else { Self::ZERO }
    }

    #[inline]
    pub(crate) fn from_count(count: u32) -> Self {
        i32::try_from(count).map_or(Self::MAX, Self::from_int)
    }

    /// As a time: settled, rounded up, and at least 0.
    #[inline]
    pub(crate) fn ticks(self) -> u32 {
        ((self.settled().to_bits().max(0) as u64 + FRACTION) >> 32) as u32
    }

    /// As a count: settled, rounded down, and at least 0.
    #[inline]
    pub(crate) fn count(self) -> u32 {
        (self.settled().to_bits().max(0) >> 32) as u32
    }

    /// The number nearest to `self * numerator / denominator`, or `self` if `denominator` is 0.
    pub(crate) fn scaled(self, numerator: Self, denominator: Self) -> Self {
        if denominator == Self::ZERO {
            return self;
        }
        Self::saturate(divide_to_nearest(self.wide() * numerator.wide(), denominator.wide()))
    }

    /// Whether it is where saturation stops. `-MAX` counts, since `MIN` settles to it.
    #[inline]
    pub(crate) const fn is_at_limit(self) -> bool {
        self.to_bits().unsigned_abs() >= i64::MAX as u64
    }

    /// The bits, with room to multiply.
    #[inline]
    pub(crate) const fn wide(self) -> i128 {
        self.to_bits() as i128
    }

    #[inline]
    pub(crate) const fn saturate(bits: i128) -> Self {
        match bits as i64 as i128 == bits {
            true => Self::from_bits(bits as i64),
            false => Self::limit(bits < 0),
        }
    }

    /// Cold, so that a result which does not saturate costs one predicted branch.
    #[cold]
    #[inline]
    pub(super) const fn limit(is_negative: bool) -> Self {
        if is_negative { Self::MIN } else { Self::MAX }
    }

    /// The fewest bits of a length that settles to more than this does.
    #[inline]
    pub(crate) fn first_beyond(self) -> u64 {
        let size = self.to_bits().unsigned_abs();
        if self.to_bits() < 0 && self.is_true() {
            return 0;
        }
        (size & !FRACTION) + ((steps_in(size) << 32) + HALF).div_ceil(STEPS)
    }

    /// The settled value, in ten-thousandths.
    #[inline]
    pub(crate) fn steps(self) -> i64 {
        let size = self.to_bits().unsigned_abs();
        ((size >> 32) * STEPS + steps_in(size)) as i64 * self.to_bits().signum()
    }
}

/// The fraction of `size` in steps, to the nearest: from 0 to all of them.
#[inline]
pub(super) const fn steps_in(size: u64) -> u64 {
    ((size & FRACTION) * STEPS + HALF) >> 32
}

/// Ties go away from zero, so that mirrored geometry stays mirrored.
#[inline]
pub(crate) const fn divide_to_nearest(numerator: i128, denominator: i128) -> i128 {
    let divisor = denominator.unsigned_abs();
    let size = ((numerator.unsigned_abs() + divisor / 2) / divisor) as i128;
    if (numerator < 0) == (denominator < 0) { size } else { -size }
}

fn floored_remainder(value: i64, divisor: i64) -> i64 {
    let rest = value.wrapping_rem(divisor);
    if rest != 0 && (rest < 0) != (divisor < 0) { rest + divisor } else { rest }
}

impl From<i32> for Num {
    #[inline]
    fn from(whole: i32) -> Self {
        Self::from_int(whole)
    }
}

impl From<bool> for Num {
    #[inline]
    fn from(truth: bool) -> Self {
        Self::from_int(truth.into())
    }
}

impl From<I32F32> for Num {
    fn from(value: I32F32) -> Self {
        Self(value)
    }
}

impl From<Num> for I32F32 {
    fn from(value: Num) -> Self {
        value.0
    }
}
