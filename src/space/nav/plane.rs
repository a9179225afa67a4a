//! Positions and boxes in the bits of a [`Num`]. They are half as wide as a
//! [`Vector`](crate::num::Vector), so that a product of two is one multiplication.

use core::ops::{Add, Neg, Sub};

use crate::num::{Num, Point};

/// A position or a displacement. Each part is under 2^56, so every product is exact.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Xy {
    pub x: i64,
    pub y: i64,
}

impl Xy {
    pub const fn new(x: i64, y: i64) -> Self {
        Self { x, y }
    }

    pub fn of(point: Point) -> Self {
        let point = point.clamped();
        Self::new(point.x.to_bits(), point.y.to_bits())
    }

    pub fn point(self) -> Point {
        Point::new(Num::from_bits(self.x), Num::from_bits(self.y))
    }

    /// Positive when `other` is to the left.
    #[inline]
    pub fn cross(self, other: Self) -> i128 {
        i128::from(self.x) * i128::from(other.y) - i128::from(self.y) * i128::from(other.x)
    }

    #[inline]
    pub fn dot(self, other: Self) -> i128 {
        i128::from(self.x) * i128::from(other.x) + i128::from(self.y) * i128::from(other.y)
    }

    #[inline]
    pub fn squared(self) -> i128 {
        self.dot(self)
    }

    pub fn length(self) -> i64 {
        Num::root_of(self.squared().unsigned_abs()).to_bits()
    }

    /// Short by at most one part in 2^28 and a bit, and several times quicker than `length`.
    #[inline]
    pub fn quick_length(self) -> i64 {
        let (x, y) = (self.x.unsigned_abs(), self.y.unsigned_abs());
        let excess = 33_u32.saturating_sub((x | y).leading_zeros());
        (((x >> excess).pow(2) + (y >> excess).pow(2)).isqrt() << excess) as i64
    }

    pub fn scaled(self, numerator: i64, denominator: i64) -> Self {
        let scale =
            |part| (i128::from(part) * i128::from(numerator) / i128::from(denominator)) as i64;
        Self::new(scale(self.x), scale(self.y))
    }

    /// A quarter turn to the left.
    pub fn turned(self) -> Self {
        Self::new(-self.y, self.x)
    }

    pub fn transposed(self) -> Self {
        Self::new(self.y, self.x)
    }

    /// The nearest point of a segment, to within a bit of its line.
    pub fn nearest_between(self, from: Self, to: Self) -> Self {
        let way = to - from;
        if way.x == 0 || way.y == 0 {
            return Rect::between(from, to).nearest(self);
        }
        let length = way.length();
        let along = (way.dot(self - from) / i128::from(length)).clamp(0, length.into());
        from + way.scaled(along as i64, length)
    }
}

impl Add for Xy {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Xy {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

impl Neg for Xy {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        Self::new(-self.x, -self.y)
    }
}

/// A box that includes its border.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Rect {
    pub low: Xy,
    pub high: Xy,
}

impl Rect {
    /// Everywhere that a body may be.
    pub const WORLD: Self = {
        let limit = Point::LIMIT.to_bits();
        Self { low: Xy::new(-limit, -limit), high: Xy::new(limit, limit) }
    };

    #[inline]
    pub fn between(a: Xy, b: Xy) -> Self {
        Self { low: Xy::new(a.x.min(b.x), a.y.min(b.y)), high: Xy::new(a.x.max(b.x), a.y.max(b.y)) }
    }

    #[inline]
    pub fn grown(self, by: i64) -> Self {
        Self { low: self.low - Xy::new(by, by), high: self.high + Xy::new(by, by) }
    }

    #[inline]
    pub fn nearest(self, to: Xy) -> Xy {
        Xy::new(to.x.max(self.low.x).min(self.high.x), to.y.max(self.low.y).min(self.high.y))
    }

    #[inline]
    pub fn holds(self, point: Xy) -> bool {
        self.meets(Self { low: point, high: point })
    }

    #[inline]
    pub fn squared_distance(self, to: Xy) -> i128 {
        (self.nearest(to) - to).squared()
    }

    #[inline]
    pub fn meets(self, other: Self) -> bool {
        let (low, high) = (other.high - self.low, self.high - other.low);
        // The sign bit is set if any of the four is negative.
        (low.x | low.y | high.x | high.y) >= 0
    }

    pub fn meets_segment(self, from: Xy, to: Xy) -> bool {
        if !self.meets(Self::between(from, to)) {
            return false;
        }
        // The box's half width across the line against its centre's distance, both doubled.
        let (way, size) = (to - from, self.high - self.low);
        let centre = (self.low - from) + (self.high - from);
        way.cross(centre).abs() <= Xy::new(way.y.abs(), way.x.abs()).dot(size)
    }

    #[inline]
    pub fn centre(self) -> Xy {
        Xy::new((self.low.x + self.high.x) >> 1, (self.low.y + self.high.y) >> 1)
    }

    /// Bit 0 of the index picks the upper half of x, and bit 1 that of y.
    #[inline]
    pub fn quarter(self, index: usize) -> Self {
        let (Self { low, high }, centre) = (self, self.centre());
        let (left, right) = if index & 1 == 0 { (low.x, centre.x) } else { (centre.x, high.x) };
        let (bottom, top) = if index & 2 == 0 { (low.y, centre.y) } else { (centre.y, high.y) };
        Self { low: Xy::new(left, bottom), high: Xy::new(right, top) }
    }

    /// The index of the quarter that is nearest to a point.
    #[inline]
    pub fn quarter_at(self, point: Xy) -> usize {
        let centre = self.centre();
        usize::from(point.x >= centre.x) + 2 * usize::from(point.y >= centre.y)
    }
}
