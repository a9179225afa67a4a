//! Points on the plane, and the exact vectors between them.

use core::fmt;

use serde::{Deserialize, Serialize};

use super::Num;
use super::number::divide_to_nearest;

/// A point on the plane. In serde's data model it is `[x, y]`.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(from = "[Num; 2]", into = "[Num; 2]")]
pub struct Point {
    /// The first coordinate. A facing of 0 degrees looks along it.
    pub x: Num,
    /// The second coordinate. A facing of 90 degrees looks along it.
    pub y: Num,
}

impl Point {
    /// How far from 0, either way, a coordinate in a world may be.
    pub const LIMIT: Num = Num::from_int(1_000_000);

    /// The point with these coordinates.
    pub fn new(x: impl Into<Num>, y: impl Into<Num>) -> Self {
        Self { x: x.into(), y: y.into() }
    }

    /// The straight distance to `other`, rounded down and saturating.
    pub fn distance(self, other: Self) -> Num {
        Num::root_of(self.squared_to(other))
    }

    #[inline]
    pub(crate) fn in_bounds(self) -> bool {
        self == self.clamped()
    }

    #[inline]
    pub(crate) fn clamped(self) -> Self {
        self.limited(Self::LIMIT)
    }

    /// Near enough that products of [`Vector`]s cannot overflow. It is far outside the bounds.
    #[inline]
    pub(crate) fn bounded(self) -> Self {
        self.limited(Num::from_bits(1 << 60))
    }

    #[inline]
    fn limited(self, limit: Num) -> Self {
        let clamp = |value: Num| value.max(-limit).min(limit);
        Self { x: clamp(self.x), y: clamp(self.y) }
    }

    /// Whether the settled distance is at most the settled range.
    #[inline(always)]
    pub(crate) fn within(self, other: Self, range: Num) -> bool {
        /// More than one settled step.
        const STEP: u64 = 1 << 19;
        let squared = self.squared_to(other);
        if let Ok(length) = u64::try_from(range.to_bits()) {
            // Settling decides only at the very edge.
            if squared < u128::from(length).pow(2) {
                return true;
            }
            if u128::from(length + STEP).pow(2) <= squared && length < 1 << 62 {
                return false;
            }
        }
        settles_within(squared, range)
    }

    #[inline]
    fn squared_to(self, other: Self) -> u128 {
        let square = |a: Num, b: Num| u128::from(a.to_bits().abs_diff(b.to_bits())).pow(2);
        square(self.x, other.x).saturating_add(square(self.y, other.y))
    }

    /// `step` further on the way to `goal`, and never past it. A negative step stays put.
    #[must_use]
    pub fn toward(self, goal: Self, step: Num) -> Self {
        let step = step.max(Num::ZERO);
        if self.within(goal, step) {
            return goal;
        }
        let way = self.to(goal);
        self.plus(way.scaled(step.wide(), way.length()))
    }

    /// The same between points in bounds, for a caller that has their `distance` already.
    #[inline]
    pub(crate) fn toward_at(self, goal: Self, distance: Num, step: Num) -> Self {
        let step = step.max(Num::ZERO);
        match self.within(goal, step) {
            true => goal,
            false => self.plus(self.to(goal).scaled(step.wide(), distance.wide())),
        }
    }

    #[inline]
    pub(crate) fn to(self, other: Self) -> Vector {
        Vector { x: other.x.wide() - self.x.wide(), y: other.y.wide() - self.y.wide() }
    }

    #[inline]
    pub(crate) fn plus(self, way: Vector) -> Self {
        Self { x: Num::saturate(self.x.wide() + way.x), y: Num::saturate(self.y.wide() + way.y) }
    }
}

/// [`Point::within`], given the square of the distance.
#[inline(never)]
fn settles_within(squared: u128, range: Num) -> bool {
    let beyond = range.first_beyond();
    // A distance saturates, so none is beyond the largest range.
    squared < u128::from(beyond).pow(2) || beyond > i64::MAX as u64
}

/// A displacement in the bits of a [`Num`]. Between [bounded](Point::bounded) points, products of two
/// are exact.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Vector {
    pub x: i128,
    pub y: i128,
}

impl Vector {
    #[inline]
    pub fn squared(self) -> u128 {
        let square = |part: i128| u128::from(part.unsigned_abs() as u64).pow(2);
        square(self.x).saturating_add(square(self.y))
    }

    #[inline]
    pub fn length(self) -> i128 {
        super::root::square_root(self.squared()).into()
    }

    #[inline]
    pub fn dot(self, other: Self) -> i128 {
        self.x * other.x + self.y * other.y
    }

    /// Positive when `other` is to the left.
    #[inline]
    pub fn cross(self, other: Self) -> i128 {
        self.x * other.y - self.y * other.x
    }

    #[inline]
    pub fn scaled(self, numerator: i128, denominator: i128) -> Self {
        let scale = |part: i128| divide_to_nearest(part * numerator, denominator);
        Self { x: scale(self.x), y: scale(self.y) }
    }
}

impl From<[i32; 2]> for Point {
    fn from([x, y]: [i32; 2]) -> Self {
        Self::new(x, y)
    }
}

impl From<[Num; 2]> for Point {
    fn from([x, y]: [Num; 2]) -> Self {
        Self { x, y }
    }
}

impl From<Point> for [Num; 2] {
    fn from(point: Point) -> Self {
        [point.x, point.y]
    }
}

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "[{}, {}]", self.x, self.y)
    }
}

impl fmt::Debug for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
