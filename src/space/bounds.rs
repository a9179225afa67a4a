//! Boxes along the axes, and the strips that searches test them against.

use crate::num::{Num, Point};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Bounds {
    pub low: Point,
    pub high: Point,
}

impl Bounds {
    #[inline]
    pub(crate) fn of(point: Point) -> Self {
        Self { low: point, high: point }
    }

    #[inline]
    pub(crate) fn grown(self, by: Num) -> Self {
        Self {
            low: Point::new(self.low.x - by, self.low.y - by),
            high: Point::new(self.high.x + by, self.high.y + by),
        }
    }

    /// The square of the distance to its nearest point, in bits. Both are within the world's bounds.
    #[inline]
    pub(crate) fn squared_distance(self, to: Point) -> u128 {
        let along = |low: Num, high: Num, at: Num| {
            let (below, above) = (
                low.to_bits().wrapping_sub(at.to_bits()),
                at.to_bits().wrapping_sub(high.to_bits()),
            );
            u128::from(below.max(above).max(0) as u64).pow(2)
        };
        along(self.low.x, self.high.x, to.x) + along(self.low.y, self.high.y, to.y)
    }

    #[inline]
    pub(crate) fn between(a: Point, b: Point) -> Self {
        Self { low: a, high: a }.union(Self { low: b, high: b })
    }

    #[inline]
    pub(crate) fn overlaps(self, Self { low, high }: Self) -> bool {
        (self.low.x <= high.x)
            & (low.x <= self.high.x)
            & (self.low.y <= high.y)
            & (low.y <= self.high.y)
    }

    #[inline]
    pub(crate) fn holds(self, point: Point) -> bool {
        self.overlaps(Self { low: point, high: point })
    }

    #[inline]
    pub(crate) fn union(self, other: Self) -> Self {
        Self {
            low: Point::new(self.low.x.min(other.low.x), self.low.y.min(other.low.y)),
            high: Point::new(self.high.x.max(other.high.x), self.high.y.max(other.high.y)),
        }
    }
}

/// All that is within `reach` of a segment.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Strip {
    pub from: Point,
    pub to: Point,
    pub reach: Num,
}

impl Strip {
    #[inline]
    pub(crate) fn bounds(self) -> Bounds {
        Bounds::between(self.from, self.to).grown(self.reach)
    }

    /// False only if nothing within `margin` of the box is in it.
    #[inline]
    pub(crate) fn may_touch(self, bounds: Bounds, margin: Num) -> bool {
        let Bounds { low, high } = bounds.grown((self.reach + margin).min(Point::LIMIT * 4.into()));
        // These two cheap tests settle most boxes before any multiplication.
        if !Bounds::between(self.from, self.to).overlaps(Bounds { low, high }) {
            return false;
        }
        if (Bounds { low, high }).holds(self.from) {
            return true;
        }
        let way = self.from.to(self.to);
        let rises = (way.x < 0) == (way.y < 0);
        let corners = if rises {
            [Point::new(low.x, high.y), Point::new(high.x, low.y)]
        } else {
            [low, high]
        };
        let side = |corner: Point| way.cross(self.from.to(corner)).signum();
        side(corners[0]) * side(corners[1]) <= 0
    }
}
