//! The fraction that edition 2's formulas work in.
//!
//! A division only moves digits into the denominator, so most formulas are exact, and divide once,
//! when their result becomes a [`Num`]. A fraction that outgrows its integers is rounded to 18
//! decimal places instead.

mod convert;
mod functions;
mod rounded;

use core::cmp::Ordering;
use core::ops::{Add, Div, Mul, Neg, Sub};

/// A fraction of at most 2⁵⁰ either way. It is not kept in lowest terms.
///
/// Arithmetic saturates, and `x / 0` is 0.
#[derive(Clone, Copy, Debug)]
// An `i128` would otherwise align, and so enlarge, every formula.
#[repr(C, packed(8))]
pub(crate) struct Exact {
    numerator: i128,
    /// Never 0.
    denominator: u64,
}

/// The limit is 2 to this power: the first that is past 10¹⁵.
const LIMIT_BITS: u32 = 50;

impl Exact {
    pub(crate) const ZERO: Self = Self::whole(0);
    pub(crate) const ONE: Self = Self::whole(1);
    /// The most decimal places that it holds.
    pub(crate) const PLACES: u32 = 18;
    const MAX: Self = Self::whole(1 << LIMIT_BITS);

    #[inline]
    const fn whole(value: i64) -> Self {
        Self { numerator: value as i128, denominator: 1 }
    }

    /// Saturates. `denominator` is not 0.
    #[inline(always)]
    pub(crate) fn new(numerator: i128, denominator: u64) -> Self {
        let value = Self { numerator, denominator };
        if value.is_at_limit() { Self::MAX.negated_if(numerator < 0) } else { value }
    }

    #[inline(always)]
    pub(crate) fn is_at_limit(self) -> bool {
        // Most numerators are too small to reach it over any denominator, which is quick to see.
        const SAFE: i128 = (1 << LIMIT_BITS) - 1;
        !(-SAFE..=SAFE).contains(&{ self.numerator })
            && self.size() >> LIMIT_BITS >= u128::from(self.denominator)
    }

    /// The same value, which leaves the most room for what is done with it.
    pub(crate) fn in_lowest_terms(self) -> Self {
        let (mut common, mut rest) = (self.denominator, divide(self.size(), self.denominator).1);
        while rest != 0 {
            (common, rest) = (rest, common % rest);
        }
        Self::new(self.numerator / i128::from(common), self.denominator / common)
    }

    #[inline]
    fn size(self) -> u128 {
        self.numerator.unsigned_abs()
    }

    #[inline]
    fn is_negative(self) -> bool {
        self.numerator < 0
    }

    #[inline]
    fn is_zero(self) -> bool {
        self.numerator == 0
    }

    #[inline]
    fn negated_if(self, negate: bool) -> Self {
        if negate { -self } else { self }
    }

    /// Both numerators, over one denominator. Within the limit, each is under 2¹¹⁴.
    #[inline]
    fn aligned(self, other: Self) -> (i128, i128, u64) {
        let (ours, theirs) = (self.denominator, other.denominator);
        let (our_factor, their_factor) = match (ours, theirs) {
            _ if ours == theirs => return (self.numerator, other.numerator, ours),
            (1, _) | (_, 1) => (theirs, ours),
            _ if ours.is_multiple_of(theirs) => (1, ours / theirs),
            _ if theirs.is_multiple_of(ours) => (theirs / ours, 1),
            _ => (theirs, ours),
        };
        let Some(common) = ours.checked_mul(our_factor) else {
            return rounded::aligned(self, other);
        };
        let scaled = |value: Self, factor| value.numerator * i128::from(factor);
        (scaled(self, our_factor), scaled(other, their_factor), common)
    }
}

/// The quotient and the remainder, by the processor's own division where that is wide enough.
#[inline(always)]
fn divide(dividend: u128, divisor: u64) -> (u128, u64) {
    match u64::try_from(dividend) {
        Ok(dividend) => ((dividend / divisor).into(), dividend % divisor),
        Err(_) => {
            let quotient = dividend / u128::from(divisor);
            (quotient, (dividend - quotient * u128::from(divisor)) as u64)
        }
    }
}

/// A quotient, with a tie rounded up.
#[inline(always)]
fn nearest(dividend: u128, divisor: u64) -> u128 {
    divide(dividend + u128::from(divisor / 2), divisor).0
}

#[inline]
fn product(left: i128, right: i128) -> Option<i128> {
    match (i64::try_from(left), i64::try_from(right)) {
        (Ok(left), Ok(right)) => Some(i128::from(left) * i128::from(right)),
        _ => left.checked_mul(right),
    }
}

impl Neg for Exact {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        Self { numerator: -self.numerator, ..self }
    }
}

impl Add for Exact {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        let (left, right, denominator) = self.aligned(other);
        Self::new(left + right, denominator)
    }
}

impl Sub for Exact {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        self.add(-other)
    }
}

impl Mul for Exact {
    type Output = Self;

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        let denominator = self.denominator.checked_mul(other.denominator);
        match product(self.numerator, other.numerator).zip(denominator) {
            Some((numerator, denominator)) => Self::new(numerator, denominator),
            None => rounded::multiply(self, other),
        }
    }
}

impl Div for Exact {
    type Output = Self;

    #[inline(always)]
    fn div(self, other: Self) -> Self {
        if other.is_zero() {
            return Self::ZERO;
        }
        if self.denominator == 1 && other.denominator == 1 {
            return Self::new(self.numerator, other.size() as u64).negated_if(other.is_negative());
        }
        let (ours, theirs) = match (self.denominator, other.denominator) {
            (ours, theirs) if ours == theirs => (1, 1),
            different => different,
        };
        let denominator = u64::try_from(other.size()).ok().and_then(|it| it.checked_mul(ours));
        match product(self.numerator, theirs.into()).zip(denominator) {
            Some((numerator, denominator)) => {
                Self::new(numerator, denominator).negated_if(other.is_negative())
            }
            None => rounded::quotient(self, other),
        }
    }
}

impl Ord for Exact {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        let (left, right, _) = self.aligned(*other);
        left.cmp(&right)
    }
}

impl PartialOrd for Exact {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Exact {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Exact {}
