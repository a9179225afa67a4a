//! What a body keeps clear of, and the exact tests against its true, round shape.

use super::plane::{Rect, Xy};
use crate::num::{Num, Point};

/// About 0.00006. It is the least clearance, and the margin that outlines add to any clearance.
/// The mesh rounds by a few bits, which is far less.
pub(super) const MIN_CLEARANCE: i64 = 1 << 18;
/// How many bits nearer than its clearance a body may be, since decimals such as 0.45 are rounded.
const ROUNDING: i64 = 2;

/// A capsule. A wall has radius 0, and a building has `from == to`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Obstacle {
    pub(super) from: Xy,
    pub(super) to: Xy,
    pub(super) radius: i64,
}

impl Obstacle {
    /// The order of the ends does not matter. They and the radius are clamped to the world.
    pub(crate) fn new(from: Point, to: Point, radius: Num) -> Self {
        let (from, to) = (Xy::of(from), Xy::of(to));
        Self { from: from.min(to), to: from.max(to), radius: radius_bits(radius) }
    }

    /// How far the centre of a body stays from the segment.
    pub(super) fn clearance(&self, body: i64) -> i64 {
        (self.radius + body).max(MIN_CLEARANCE)
    }

    /// Whether its outline may reach into a box. If so, that is true of any box round that one.
    pub(super) fn may_reach(&self, body: i64, bounds: Rect) -> bool {
        let clearance = self.clearance(body);
        bounds
            .grown(clearance + clearance / 16 + 4 * MIN_CLEARANCE)
            .meets_segment(self.from, self.to)
    }

    pub(super) fn ends_in(&self, bounds: Rect) -> usize {
        usize::from(bounds.holds(self.from)) + usize::from(bounds.holds(self.to))
    }

    /// A box round all that is within its clearance.
    pub(super) fn bounds(&self, body: i64) -> Rect {
        Rect::between(self.from, self.to).grown(self.clearance(body))
    }

    /// Whether a body on this leg would come nearer than its clearance.
    pub(super) fn obstructs(&self, body: i64, from: Xy, to: Xy) -> bool {
        let (range, way) = (self.clearance(body) - ROUNDING, to - from);
        // Most are wholly to one side of the leg's line, which is quick to see.
        let clear = i128::from(range) * i128::from(way.x.abs() + way.y.abs());
        let [first, second] = [self.from, self.to].map(|end| way.cross(end - from));
        first.min(second) <= clear
            && -clear <= first.max(second)
            && (self.is_crossed(from, to)
                || [from, to].iter().any(|&end| is_near(end, self.from, self.to, range))
                || [self.from, self.to].iter().any(|&end| is_near(end, from, to, range)))
    }

    /// As with a wall, a leg that starts on the segment's line does not cross it.
    pub(super) fn is_crossed(&self, from: Xy, to: Xy) -> bool {
        let side = |a: Xy, b: Xy, point: Xy| (b - a).cross(point - a).signum();
        let start = side(self.from, self.to, from);
        start != 0
            && start != side(self.from, self.to, to)
            && side(from, to, self.from) * side(from, to, self.to) <= 0
    }

    pub(super) fn passes_through(&self, point: Xy) -> bool {
        is_near(point, self.from, self.to, ROUNDING)
    }
}

pub(super) fn radius_bits(radius: Num) -> i64 {
    radius.clamp(Num::ZERO, Point::LIMIT).to_bits()
}

/// Whether a point is less than `range` from a segment.
fn is_near(point: Xy, from: Xy, to: Xy, range: i64) -> bool {
    let (way, offset, range) = (to - from, point - from, i128::from(range));
    let along = way.dot(offset);
    if along <= 0 {
        return offset.squared() < range * range;
    }
    if along >= way.squared() {
        return (point - to).squared() < range * range;
    }
    // The first test spares most square roots.
    let across = way.cross(offset).abs();
    across < range * i128::from(way.x.abs() + way.y.abs())
        && across < range * i128::from(way.length())
}
