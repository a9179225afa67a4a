//! Points as vectors, for games, and the way in from floats.

use core::ops::{Add, AddAssign, Div, Mul, Neg, Sub, SubAssign};

use fixed::types::I32F32;

use super::{Direction, Num, Point};

impl Num {
    /// The number nearest to a float, saturating. NaN gives 0.
    ///
    /// It is for input, such as a cursor's place. Floats may differ between peers, so put the
    /// result in an order, and never make one inside a tick.
    pub fn from_f64(value: f64) -> Self {
        match I32F32::checked_from_num(value) {
            Some(number) => Self(number),
            None if value.is_nan() => Self::ZERO,
            None if value < 0.0 => Self::MIN,
            None => Self::MAX,
        }
    }
}

impl Point {
    /// `[0, 0]`.
    pub const ZERO: Self = Self { x: Num::ZERO, y: Num::ZERO };

    /// The nearest point within [`LIMIT`](Self::LIMIT), for input. See [`Num::from_f64`].
    pub fn from_f64(x: f64, y: f64) -> Self {
        Self { x: Num::from_f64(x), y: Num::from_f64(y) }.clamped()
    }

    /// The nearest floats, for presentation.
    pub fn to_f64(self) -> [f64; 2] {
        [self.x.to_f64(), self.y.to_f64()]
    }

    /// The point `length` from the origin, at an angle counter-clockwise from +x, within
    /// [`LIMIT`](Self::LIMIT).
    pub fn polar(degrees: impl Into<Num>, length: impl Into<Num>) -> Self {
        Self::ZERO.offset(Direction::from_degrees(degrees.into()), length.into())
    }

    /// Its angle counter-clockwise from +x, from 0 to under 360. The origin has none.
    pub fn degrees(self) -> Option<Num> {
        Direction::between(Self::ZERO, self.bounded()).map(Direction::degrees)
    }

    /// Its distance from the origin, rounded down and saturating.
    pub fn length(self) -> Num {
        Self::ZERO.distance(self)
    }

    /// The point in the same direction that is `length` from the origin. The origin stays.
    #[must_use]
    pub fn with_length(self, length: impl Into<Num>) -> Self {
        Direction::between(Self::ZERO, self.bounded())
            .map_or(self, |direction| Self::ZERO.offset(direction, length.into()))
    }

    /// The dot product.
    pub fn dot(self, other: Self) -> Num {
        self.x * other.x + self.y * other.y
    }
}

impl Add for Point {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { x: self.x + other.x, y: self.y + other.y }
    }
}

impl Sub for Point {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self { x: self.x - other.x, y: self.y - other.y }
    }
}

impl Mul<Num> for Point {
    type Output = Self;

    fn mul(self, factor: Num) -> Self {
        Self { x: self.x * factor, y: self.y * factor }
    }
}

impl Div<Num> for Point {
    type Output = Self;

    fn div(self, divisor: Num) -> Self {
        Self { x: self.x / divisor, y: self.y / divisor }
    }
}

impl Neg for Point {
    type Output = Self;

    fn neg(self) -> Self {
        Self { x: -self.x, y: -self.y }
    }
}

impl AddAssign for Point {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl SubAssign for Point {
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_float_gives_a_number() {
        let floats = [1.5, -0.25, f64::NAN, f64::INFINITY, -1e300];
        let numbers = [Num::ratio(3, 2), Num::ratio(-1, 4), Num::ZERO, Num::MAX, Num::MIN];
        assert_eq!(floats.map(Num::from_f64), numbers);
        assert_eq!(Point::from_f64(1e9, f64::NAN), Point::new(Point::LIMIT, 0));
    }

    #[test]
    fn points_are_vectors() {
        let (a, b) = (Point::new(3, 4), Point::new(1, -2));
        assert_eq!([a + b, a - b, -a], [[4, 2], [2, 6], [-3, -4]].map(Point::from));
        assert_eq!(a * Num::from(4) / Num::from(2), Point::new(6, 8));
        assert_eq!((a.length(), a.dot(b)), (5.into(), (-5).into()));
        assert_eq!(a.with_length(10).to_string(), "[6, 8]");
        assert_eq!(Point::polar(270, 2), Point::new(0, -2));
        assert_eq!(Point::new(-1, 1).degrees(), Some(135.into()));
        assert_eq!((Point::ZERO.degrees(), Point::ZERO.with_length(1)), (None, Point::ZERO));
    }

    #[test]
    fn the_largest_points_saturate() {
        let far = Point::new(Num::MAX, Num::MIN);
        assert_eq!((far + far, far.length()), (far, Num::MAX));
        assert_eq!(far.degrees(), Some(315.into()));
        assert_eq!(far.with_length(Num::MAX), far.clamped());
    }
}
