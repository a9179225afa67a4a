//! Numbers as decimal text.

use core::fmt::{self, Write};
use core::str::FromStr;

use fixed::types::I32F32;

use super::Num;
use super::number::STEPS;

/// Why some text is not a [`Num`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ParseNumError {
    /// It is not a decimal.
    #[error("not a decimal number")]
    Invalid,
    /// It is a decimal, but too large either way.
    #[error("a number must be at least -2147483648 and below 2147483648")]
    OutOfRange,
}

/// Reads a decimal as typed, to the nearest.
impl FromStr for Num {
    type Err = ParseNumError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match I32F32::overflowing_from_str(text) {
            Ok((value, false)) => Ok(Self(value)),
            Ok((_, true)) => Err(ParseNumError::OutOfRange),
            Err(_) => Err(ParseNumError::Invalid),
        }
    }
}

/// Shows it settled, with no trailing zeros.
impl fmt::Display for Num {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let steps = self.steps();
        let (whole, fraction) = (steps.unsigned_abs() / STEPS, steps.unsigned_abs() % STEPS);
        let mut text = arrayvec::ArrayString::<16>::new();
        write!(text, "{whole}.{fraction:04}")?;
        f.pad_integral(steps >= 0, "", text.trim_end_matches('0').trim_end_matches('.'))
    }
}

impl fmt::Debug for Num {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
