//! Raising a number to a power.

use super::Num;

impl Num {
    /// This number to the power of `exponent`, saturating.
    ///
    /// With a whole exponent, a result that can be represented is exact. Any other exponent is a
    /// root, so it gives 0 for a negative number. `0.pow(0)` is 1, and 0 to a negative power is 0.
    #[must_use]
    pub fn pow(self, exponent: Self) -> Self {
        let whole = exponent.settled().to_bits();
        if whole == 0 {
            return Self::ONE;
        }
        if self == Self::ZERO {
            return Self::ZERO;
        }
        let base = Scaled::new(self.to_bits().unsigned_abs().into(), -32);
        if whole.trailing_zeros() < 32 {
            return if self < Self::ZERO { Self::ZERO } else { base.root(exponent).to_num() };
        }
        let times = whole >> 32;
        let size = base.repeated(times.unsigned_abs());
        let size = if times < 0 { size.reciprocal() } else { size }.to_num();
        if self < Self::ZERO && times % 2 != 0 { -size } else { size }
    }
}

/// The positive value `digits` × 2^`shift`, with the top bit of `digits` set, so that a long chain
/// of products keeps 64 significant bits whatever its size.
#[derive(Clone, Copy)]
pub(super) struct Scaled {
    pub digits: u64,
    pub shift: i64,
}

/// The fractional bits of a logarithm: few enough that any exponent can multiply it.
pub(super) const LOG_BITS: u32 = 56;
/// The natural logarithm of 2, times 2⁶⁴.
const LN_2: u128 = 0xB172_17F7_D1CF_79AC;

impl Scaled {
    pub(super) fn new(digits: u128, shift: i64) -> Self {
        let zeros = digits.leading_zeros();
        Self { digits: (digits << zeros >> 64) as u64, shift: shift + 64 - i64::from(zeros) }
    }

    fn times(self, other: Self) -> Self {
        Self::new(u128::from(self.digits) * u128::from(other.digits), self.shift + other.shift)
    }

    fn reciprocal(self) -> Self {
        Self::new((1 << 127) / u128::from(self.digits), -127 - self.shift)
    }

    fn repeated(mut self, mut times: u64) -> Self {
        let mut product = Self::new(1, 0);
        while times != 0 {
            if times % 2 == 1 {
                product = product.times(self);
            }
            self = self.times(self);
            times /= 2;
        }
        product
    }

    /// Squaring doubles a logarithm, so each one moves a bit of it into the whole part.
    pub(super) fn log2(mut self) -> i128 {
        for _ in 0..LOG_BITS {
            self = self.times(self);
        }
        (self.shift + 63).into()
    }

    /// 2 to the power of `exponent` × log2(self).
    fn root(self, exponent: Num) -> Self {
        Self::exp2((self.log2() * exponent.wide()) >> (LOG_BITS - 32))
    }

    /// 2 to the power of `log` / 2⁶⁴, by the series for the exponential.
    pub(super) fn exp2(log: i128) -> Self {
        let natural = (u128::from(log as u64) * LN_2) >> 64;
        let (mut sum, mut term, mut order) = (0, 1_u64 << 63, 0);
        while term != 0 {
            sum += u128::from(term);
            order += 1;
            term = ((u128::from(term) * natural) >> 64) as u64 / order;
        }
        Self::new(sum, (log >> 64) as i64 - 63)
    }

    fn to_num(self) -> Num {
        match -(self.shift + 32) {
            ..=0 => Num::MAX,
            drop @ 1..=64 => Num::saturate((i128::from(self.digits) + (1 << (drop - 1))) >> drop),
            _ => Num::ZERO,
        }
    }
}
