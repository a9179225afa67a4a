//! The two kinds of number that a formula can be worked out in.

use core::cmp::Ordering;
use core::ops::{Add, Div, Mul, Neg, Sub};

use crate::num::{Exact, Num};

/// Each method is that of the same name on [`Num`].
pub(super) trait Arithmetic:
    Copy
    + Ord
    + From<Num>
    + Neg<Output = Self>
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
{
    fn from_exact(value: Exact) -> Self;
    fn to_num(self) -> Num;
    fn compare_settled(self, other: Self) -> Ordering;
    fn is_true(self) -> bool;
    fn is_at_limit(self) -> bool;
    fn abs(self) -> Self;
    fn floor(self) -> Self;
    fn ceil(self) -> Self;
    fn round(self) -> Self;
    fn sqrt(self) -> Self;
    fn pow(self, exponent: Self) -> Self;
    fn modulo(self, divisor: Self) -> Self;
    fn scaled(self, numerator: Self, denominator: Self) -> Self;
}

/// Passes the methods that both types have on to the type's own.
macro_rules! shared_methods {
    () => {
        shared_methods! {
            is_true() -> bool, is_at_limit() -> bool, abs() -> Self, floor() -> Self,
            ceil() -> Self, round() -> Self, sqrt() -> Self, pow(exponent) -> Self,
            modulo(divisor) -> Self, scaled(numerator, denominator) -> Self
        }
    };
    ($($name:ident($($argument:ident),*) -> $output:ty),+) => {$(
        #[inline]
        fn $name(self $(, $argument: Self)*) -> $output {
            Self::$name(self $(, $argument)*)
        }
    )+};
}

impl Arithmetic for Num {
    shared_methods!();

    fn from_exact(value: Exact) -> Self {
        value.to_num()
    }

    #[inline]
    fn to_num(self) -> Num {
        self
    }

    #[inline]
    fn compare_settled(self, other: Self) -> Ordering {
        self.settled().cmp(&other.settled())
    }
}

impl Arithmetic for Exact {
    shared_methods!();

    #[inline]
    fn from_exact(value: Exact) -> Self {
        value
    }

    #[inline]
    fn to_num(self) -> Num {
        Self::to_num(self)
    }

    #[inline]
    fn compare_settled(self, other: Self) -> Ordering {
        self.steps().cmp(&other.steps())
    }
}
