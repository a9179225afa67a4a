//! A trapezoid of free space, with upright sides.

use super::plane::{Rect, Xy};

/// The steps, in bits, that are tried first to bring a point on the border inside.
const NUDGES: [Xy; 4] = [Xy::new(8, 8), Xy::new(-8, 8), Xy::new(8, -8), Xy::new(-8, -8)];

/// Its heights are rounded outwards, so that a ray along an outline is never cut off.
#[derive(Clone, Copy, Debug)]
pub(super) struct Cell {
    /// Each pair is for the left side, then the right.
    pub x: [i64; 2],
    pub floor: [i64; 2],
    pub ceiling: [i64; 2],
}

impl Cell {
    #[inline]
    pub fn bounds(&self) -> Rect {
        let low = Xy::new(self.x[0], self.floor[0].min(self.floor[1]));
        Rect { low, high: Xy::new(self.x[1], self.ceiling[0].max(self.ceiling[1])) }
    }

    pub fn holds(&self, point: Xy) -> bool {
        self.holds_by(point, 0)
    }

    /// Whether a point is further inside than any rounding. Then it is outside every outline and in
    /// no other cell, which a search relies on at both of its ends.
    #[inline]
    pub fn surrounds(&self, point: Xy) -> bool {
        self.holds_by(point, 2)
    }

    #[inline]
    fn holds_by(&self, point: Xy, margin: i64) -> bool {
        let side = |y: [i64; 2], lift: i64| {
            let edge = Xy::new(self.x[1] - self.x[0], y[1] - y[0]);
            edge.cross(point - Xy::new(self.x[0], y[0] + lift))
        };
        self.bounds().grown(-margin).holds(point)
            && side(self.floor, margin) >= 0
            && side(self.ceiling, -margin) <= 0
    }

    /// The nearest point that it [surrounds](Self::surrounds). A sliver has none.
    pub fn nearest(&self, to: Xy) -> Option<Xy> {
        if self.surrounds(to) {
            return Some(to);
        }
        let [left, right] = self.x;
        let ring = [
            (left, self.floor[0]),
            (right, self.floor[1]),
            (right, self.ceiling[1]),
            (left, self.ceiling[0]),
        ]
        .map(|(x, y)| Xy::new(x, y));
        let on_edges = (0..4).map(|edge| to.nearest_between(ring[edge], ring[(edge + 1) % 4]));
        let border = on_edges.min_by_key(|&point| (point - to).squared())?;
        // In a sharp tip no nudge helps, so it backs away towards the middle by growing steps.
        let inwards = ring.iter().fold(Xy::default(), |sum, &vertex| sum + (vertex - border));
        let steps = (2..48).rev().map(|shift| Xy::new(inwards.x >> shift, inwards.y >> shift));
        NUDGES.into_iter().chain(steps).map(|step| border + step).find(|&it| self.surrounds(it))
    }
}
