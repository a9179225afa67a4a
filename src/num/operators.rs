//! Comparing numbers, and their arithmetic, which saturates.

use core::cmp::Ordering;
use core::hash::{Hash, Hasher};
use core::iter::Sum;
use core::ops::{Add, AddAssign, Div, DivAssign, Mul, MulAssign, Neg, Sub, SubAssign};

use super::Num;

// By bits, because `fixed` compares through code that is general over pairs of types, which is
// slow in a debug build and hinders inlining in any.
impl PartialEq for Num {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        self.to_bits() == other.to_bits()
    }
}

impl Ord for Num {
    #[inline(always)]
    fn cmp(&self, other: &Self) -> Ordering {
        self.to_bits().cmp(&other.to_bits())
    }
}

impl PartialOrd for Num {
    #[inline(always)]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Hash for Num {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.to_bits().hash(state);
    }
}

impl Add for Num {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        let sum = self.to_bits().checked_add(other.to_bits());
        sum.map_or_else(|| Self::limit(self < Self::ZERO), Self::from_bits)
    }
}

impl Sub for Num {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        let difference = self.to_bits().checked_sub(other.to_bits());
        difference.map_or_else(|| Self::limit(self < Self::ZERO), Self::from_bits)
    }
}

impl Mul for Num {
    type Output = Self;

    #[inline]
    fn mul(self, other: Self) -> Self {
        Self::saturate((self.wide() * other.wide()) >> 32)
    }
}

impl Div for Num {
    type Output = Self;

    #[inline]
    fn div(self, other: Self) -> Self {
        if other == Self::ZERO { Self::ZERO } else { Self(self.0.saturating_div(other.0)) }
    }
}

impl Neg for Num {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        Self(self.0.saturating_neg())
    }
}

impl AddAssign for Num {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl SubAssign for Num {
    #[inline]
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}

impl MulAssign for Num {
    #[inline]
    fn mul_assign(&mut self, other: Self) {
        *self = *self * other;
    }
}

impl DivAssign for Num {
    #[inline]
    fn div_assign(&mut self, other: Self) {
        *self = *self / other;
    }
}

impl Sum for Num {
    fn sum<I: Iterator<Item = Self>>(terms: I) -> Self {
        terms.fold(Self::ZERO, Add::add)
    }
}
