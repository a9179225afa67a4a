//! Directions as unit vectors, so that moving and aiming need no trigonometry.

use super::number::divide_to_nearest;
use super::point::Vector;
use super::{Num, Point};

/// A unit vector, which also stands for its angle counter-clockwise from +x.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Direction {
    x: i64,
    y: i64,
}

const UNIT: i64 = 1 << 32;
const RIGHT_ANGLE: i64 = 90 * UNIT;
/// The fractional bits of the series for angles.
const FINE: u32 = 60;
/// π / 180, times 2⁶⁰.
const RADIANS_IN_DEGREE: i128 = 20_122_276_272_436_452;

impl Default for Direction {
    fn default() -> Self {
        Self { x: UNIT, y: 0 }
    }
}

impl Direction {
    /// Exact at multiples of 90, and symmetric about the axes and diagonals.
    pub(crate) fn from_degrees(degrees: Num) -> Self {
        let turn = degrees.to_bits().rem_euclid(4 * RIGHT_ANGLE);
        let acute = turn % RIGHT_ANGLE;
        let [cosine, sine] = cosine_and_sine(acute.min(RIGHT_ANGLE - acute));
        let (x, y) = if acute <= RIGHT_ANGLE / 2 { (cosine, sine) } else { (sine, cosine) };
        match turn / RIGHT_ANGLE {
            0 => Self { x, y },
            1 => Self { x: -y, y: x },
            2 => Self { x: -x, y: -y },
            _ => Self { x: y, y: -x },
        }
    }

    /// Settled, from 0 to under 360.
    pub(crate) fn degrees(self) -> Num {
        let (x, y) = (self.x.abs(), self.y.abs());
        let acute = if y <= x { arctangent(y, x) } else { RIGHT_ANGLE - arctangent(x, y) };
        let upper = if self.x < 0 { 2 * RIGHT_ANGLE - acute } else { acute };
        let turn = if self.y < 0 { 4 * RIGHT_ANGLE - upper } else { upper };
        Num::from_bits(Num::from_bits(turn).settled().to_bits() % (4 * RIGHT_ANGLE))
    }

    /// `None` if they are the same point.
    pub(crate) fn between(from: Point, to: Point) -> Option<Self> {
        (from != to).then(|| Self::along(from.to(to)))
    }

    pub(crate) fn reversed(self) -> Self {
        Self { x: -self.x, y: -self.y }
    }

    pub(crate) fn rotated(self, by: Self) -> Self {
        let (this, by) = (self.vector(), by.mirrored().vector());
        let turned = Self { x: narrow(by.dot(this)) as i64, y: narrow(by.cross(this)) as i64 };
        // Mending only real drift leaves a turn by a right angle exact.
        if turned.is_unit_to(30) { turned } else { Self::along(turned.vector()) }
    }

    /// Turned the shorter way by at most `most`, an angle from 0 to 180 degrees. From exactly
    /// opposite, it turns counter-clockwise.
    pub(crate) fn turned_toward(self, wanted: Self, most: Self) -> Self {
        let seen = self.sees(wanted.vector());
        if most.spans(seen, 4) {
            return wanted;
        }
        self.rotated(if seen.y < 0 { most.mirrored() } else { most })
    }

    pub(crate) fn to_point(self) -> Point {
        Point { x: Num::from_bits(self.x), y: Num::from_bits(self.y) }
    }

    /// `None` unless `point` is about 1 from the origin.
    pub(crate) fn from_point(point: Point) -> Option<Self> {
        Some(Self { x: point.x.to_bits(), y: point.y.to_bits() }).filter(|it| it.is_unit_to(28))
    }

    /// `way` as seen when looking in this direction: x is ahead, and y to the left.
    #[inline]
    pub(crate) fn sees(self, way: Vector) -> Vector {
        Vector { x: narrow(self.vector().dot(way)), y: narrow(self.vector().cross(way)) }
    }

    /// Whether `way` is within this angle of +x, on either side, or within `slack` of that edge.
    #[inline]
    pub(crate) fn spans(self, way: Vector, slack: i128) -> bool {
        let past_edge = self.sees(Vector { x: way.x, y: way.y.abs() }).y;
        // The edge's line runs on behind the apex, where a narrow angle does not.
        past_edge <= slack && (self.x <= 0 || way.x >= -slack)
    }

    /// Of a vector that is not zero.
    fn along(way: Vector) -> Self {
        // The length of a short vector would have too few bits to divide by.
        let spare = (way.x.abs() | way.y.abs()).leading_zeros() as i32 - 66;
        let resize = |part: i128| if spare >= 0 { part << spare } else { part / (1 << -spare) };
        let way = Vector { x: resize(way.x), y: resize(way.y) };
        let unit = way.scaled(UNIT.into(), way.length());
        Self { x: unit.x as i64, y: unit.y as i64 }
    }

    pub(crate) fn mirrored(self) -> Self {
        Self { x: self.x, y: -self.y }
    }

    #[inline]
    fn vector(self) -> Vector {
        Vector { x: self.x.into(), y: self.y.into() }
    }

    /// Whether the square of its length is 1 to this many fractional bits.
    fn is_unit_to(self, bits: u32) -> bool {
        self.vector().squared().abs_diff(1 << 64) <= 1 << (64 - bits)
    }
}

impl Point {
    /// `distance` away in `direction`, clamped to the bounds.
    #[inline]
    pub(crate) fn offset(self, direction: Direction, distance: Num) -> Self {
        let Vector { x, y } = direction.vector();
        self.plus(Vector { x: narrow(x * distance.wide()), y: narrow(y * distance.wide()) })
            .clamped()
    }
}

/// A product of two numbers as one, to the nearest, with ties away from zero.
#[inline]
fn narrow(product: i128) -> i128 {
    (product + (1 << 31) - i128::from(product < 0)) >> 32
}

/// By their series, for 0 to 45 degrees.
fn cosine_and_sine(degrees: i64) -> [i64; 2] {
    let radians = (i128::from(degrees) * RADIANS_IN_DEGREE) >> 32;
    let mut sums = [0_i64; 2];
    let (mut term, mut order) = (1_i64 << FINE, 0);
    while term != 0 {
        sums[order % 2] += if order % 4 < 2 { term } else { -term };
        order += 1;
        term = ((i128::from(term) * radians) >> FINE) as i64 / order as i64;
    }
    sums.map(|sum| (sum + (1 << (FINE - 33))) >> (FINE - 32))
}

/// In degrees, by Euler's series, for `0 <= rise <= run`. Each term is under half the last.
fn arctangent(rise: i64, run: i64) -> i64 {
    let (rise, run) = (i128::from(rise), i128::from(run));
    let squared = rise * rise + run * run;
    let ratio = ((rise * rise) << FINE) / squared;
    let mut term = (((rise * run) << FINE) / squared) as i64;
    let (mut radians, mut order) = (0, 0);
    while term != 0 {
        radians += i128::from(term);
        order += 2;
        term = ((i128::from(term) * ratio) >> FINE) as i64 / (order + 1) * order;
    }
    divide_to_nearest(radians << 32, RADIANS_IN_DEGREE) as i64
}
