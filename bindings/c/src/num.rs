//! The number and the point. All arithmetic is the simulation's own, so it agrees to the bit.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use lockcast as lc;

use crate::boundary::{Failure, Room, Status, Text, answer, guard};

/// A fixed-point number with 32 whole and 32 fractional bits. Its arithmetic saturates.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct Num {
    /// The number times 2^32.
    pub bits: i64,
}

/// A place on the plane. Coordinates go to 1,000,000 either way.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct Point {
    /// The first coordinate.
    pub x: Num,
    /// The second coordinate.
    pub y: Num,
}

impl From<lc::Num> for Num {
    fn from(number: lc::Num) -> Self {
        Self { bits: number.to_bits() }
    }
}

impl From<Num> for lc::Num {
    fn from(number: Num) -> Self {
        Self::from_bits(number.bits)
    }
}

impl From<lc::Point> for Point {
    fn from(point: lc::Point) -> Self {
        Self { x: point.x.into(), y: point.y.into() }
    }
}

impl From<Point> for lc::Point {
    fn from(point: Point) -> Self {
        Self::new(point.x, point.y)
    }
}

impl Num {
    fn get(self) -> lc::Num {
        self.into()
    }
}

/// A whole number.
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_num_from_int(whole: i32) -> Num {
    lc::Num::from_int(whole).into()
}

/// The number nearest to `numerator / denominator`, or 0 if `denominator` is 0.
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_num_ratio(numerator: i32, denominator: i32) -> Num {
    lc::Num::ratio(numerator, denominator).into()
}

/// The nearest number, or 0 for NaN. It is for what one peer decides and then sends, such as a
/// click: floats that each peer works out for itself may differ.
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_num_from_double(value: f64) -> Num {
    Num { bits: (value * 4_294_967_296.0).round() as i64 }
}

/// Reads a decimal, such as "1.15", to the nearest number.
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_num_parse(text: Text, out: Option<&mut MaybeUninit<Num>>) -> Status {
    answer(out, || Ok(text.get("text")?.parse::<lc::Num>().map_err(Failure::invalid)?.into()))
}

/// The nearest double, for presentation.
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_num_to_double(number: Num) -> f64 {
    number.get().to_f64()
}

/// Settled, then rounded down.
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_num_to_int(number: Num) -> i32 {
    number.get().to_int()
}

/// As a decimal, settled and with no trailing zeros. 17 bytes always hold it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lockcast_num_to_text(
    number: Num,
    text: *mut c_char,
    capacity: usize,
    length: Option<&mut MaybeUninit<usize>>,
) -> Status {
    // SAFETY: the caller gives room for `capacity`.
    let room = unsafe { Room::new(text, capacity, length) };
    guard(|| room.write(&number.get().to_string()))
}

/// The sum.
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_num_add(left: Num, right: Num) -> Num {
    (left.get() + right.get()).into()
}

/// The difference.
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_num_sub(left: Num, right: Num) -> Num {
    (left.get() - right.get()).into()
}

/// The product, rounded down.
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_num_mul(left: Num, right: Num) -> Num {
    (left.get() * right.get()).into()
}

/// The quotient, rounded toward zero. It is 0 if `right` is 0.
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_num_div(left: Num, right: Num) -> Num {
    (left.get() / right.get()).into()
}

/// The remainder, with the sign of `divisor`.
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_num_modulo(number: Num, divisor: Num) -> Num {
    number.get().modulo(divisor.get()).into()
}

/// Raised to a power, as `pow` in a formula.
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_num_pow(number: Num, exponent: Num) -> Num {
    number.get().pow(exponent.get()).into()
}

/// Rounded to the nearest 0.0001. Compare settled numbers, to ignore binary dust.
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_num_settled(number: Num) -> Num {
    number.get().settled().into()
}

/// Settled, then rounded down.
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_num_floor(number: Num) -> Num {
    number.get().floor().into()
}

/// Settled, then rounded up.
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_num_ceil(number: Num) -> Num {
    number.get().ceil().into()
}

/// Settled, then rounded to the nearest whole number, with ties away from zero.
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_num_round(number: Num) -> Num {
    number.get().round().into()
}

/// The square root, rounded down. That of a negative is 0.
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_num_sqrt(number: Num) -> Num {
    number.get().sqrt().into()
}

/// The point with these whole coordinates.
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_point_from_ints(x: i32, y: i32) -> Point {
    lc::Point::new(x, y).into()
}

/// The straight distance between two points.
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_point_distance(from: Point, to: Point) -> Num {
    lc::Point::from(from).distance(to.into()).into()
}
