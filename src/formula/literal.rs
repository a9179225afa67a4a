//! Numbers and times as they were typed.

use alloc::format;
use alloc::string::{String, ToString};
use core::fmt;

use crate::diagnostic::{Code, Problem};
use crate::num::{Exact, Num};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Unit {
    Ticks,
    Seconds,
    Milliseconds,
}

impl Unit {
    pub(super) fn from_suffix(suffix: &str) -> Option<Self> {
        let units = [Self::Ticks, Self::Seconds, Self::Milliseconds];
        units.into_iter().find(|unit| unit.suffix() == suffix)
    }

    const fn suffix(self) -> &'static str {
        match self {
            Self::Ticks => "t",
            Self::Seconds => "s",
            Self::Milliseconds => "ms",
        }
    }
}

/// An unsigned decimal, kept as digits so that no float comes between the text and the number.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Literal {
    /// With no zero at either end.
    digits: String,
    /// How many places after the start of `digits` the decimal point is.
    point: isize,
    pub unit: Option<Unit>,
}

impl Literal {
    /// How far from its first digit a number's decimal point may be.
    const MAX_POINT_OFFSET: isize = 400;
    /// How many decimal places of a time are read. It is far more than a `Num` resolves.
    const TIME_PLACES: u32 = 15;

    /// The number at the start of `text` unless its exponent is out of range, and its length.
    pub(super) fn scan(text: &str) -> (Option<Self>, usize) {
        let run =
            |text: &str| text.bytes().take_while(|b| b.is_ascii_digit() || *b == b'_').count();
        let whole = &text[..run(text)];
        let mut length = whole.len();
        let mut fraction = "";
        if let Some(rest) = text[length..].strip_prefix('.') {
            fraction = &rest[..run(rest)];
            length += 1 + fraction.len();
        }
        let mut exponent = Some(0);
        if let Some(rest) = text[length..].strip_prefix(['e', 'E']) {
            let sign = usize::from(rest.starts_with(['+', '-']));
            if let digits @ 1.. = run(&rest[sign..]) {
                exponent = rest[..sign + digits].parse::<i16>().ok();
                length += 1 + sign + digits;
            }
        }
        (exponent.and_then(|exponent| Self::new(whole, fraction, exponent)), length)
    }

    fn new(whole: &str, fraction: &str, exponent: i16) -> Option<Self> {
        let mut all = whole.replace('_', "");
        let places = all.len() as isize;
        all.extend(fraction.chars().filter(char::is_ascii_digit));
        let zeros = all.len() - all.trim_start_matches('0').len();
        let digits = all.trim_matches('0').to_string();
        let point =
            if digits.is_empty() { 0 } else { places - zeros as isize + isize::from(exponent) };
        (point.abs() <= Self::MAX_POINT_OFFSET).then_some(Self { digits, point, unit: None })
    }

    pub(super) fn is_zero(&self) -> bool {
        self.digits.is_empty()
    }

    pub(super) fn hundredth(&self) -> Self {
        Self { point: if self.is_zero() { 0 } else { self.point - 2 }, ..self.clone() }
    }

    /// The nearest number, which for a time is in ticks. `None` if it is too large.
    pub(super) fn value(&self, tick_rate: u32) -> Option<Num> {
        let per_second = match self.unit {
            None | Some(Unit::Ticks) => return self.decimal().parse().ok(),
            Some(Unit::Seconds) => 1,
            Some(Unit::Milliseconds) => 1000,
        };
        let scaled = self.scaled(Self::TIME_PLACES)?;
        let divisor = 10u128.pow(Self::TIME_PLACES) * per_second;
        let bits =
            scaled.checked_mul(u128::from(tick_rate) << 32)?.checked_add(divisor / 2)? / divisor;
        bits.try_into().ok().map(Num::from_bits)
    }

    /// The decimal itself, which for a time is in ticks. `None` if it is too large.
    pub(super) fn exact(&self, tick_rate: u32) -> Option<Exact> {
        let (places, factor) = match self.unit {
            None | Some(Unit::Ticks) => (Exact::PLACES, 1),
            Some(Unit::Seconds) => (Exact::PLACES, tick_rate),
            Some(Unit::Milliseconds) => (Exact::PLACES - 3, tick_rate),
        };
        let numerator = self.scaled(places)?.checked_mul(factor.into())?.try_into().ok()?;
        let value = Exact::new(numerator, 10_u64.pow(Exact::PLACES));
        (!value.is_at_limit()).then(|| value.in_lowest_terms())
    }

    /// The number times 10^`places`, rounded down.
    fn scaled(&self, places: u32) -> Option<u128> {
        let kept = usize::try_from(self.point + places as isize).unwrap_or(0);
        let mut digits = self.digits.bytes().chain(core::iter::repeat(b'0')).take(kept);
        digits.try_fold(0u128, |sum, digit| sum.checked_mul(10)?.checked_add((digit - b'0').into()))
    }

    pub(super) fn out_of_range() -> Problem {
        Problem::new(Code::OutOfRange, "this number is out of range")
            .help("numbers, and times in ticks, reach 2,147,483,647 either way")
    }

    fn decimal(&self) -> String {
        let digits = &self.digits;
        match usize::try_from(self.point) {
            _ if self.is_zero() => "0".into(),
            Ok(point) if point >= digits.len() => format!("{digits:0<point$}"),
            Ok(point @ 1..) => format!("{}.{}", &digits[..point], &digits[point..]),
            _ => format!("0.{}{digits}", "0".repeat(self.point.unsigned_abs())),
        }
    }
}

impl fmt::Display for Literal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.decimal(), self.unit.map_or("", Unit::suffix))
    }
}
