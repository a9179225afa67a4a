//! A fan of rays from one point, and how portals narrow it.

use super::outline::Corner;
use super::plane::Xy;
use super::tile::{Portal, Side};

/// The directions from `right` round to `left`, both included. It is under half a turn.
#[derive(Clone, Copy, Debug)]
pub(super) struct Cone {
    pub right: Xy,
    pub left: Xy,
}

impl Cone {
    pub const QUADRANTS: [Self; 4] = [
        Self { right: Xy::new(1, 0), left: Xy::new(0, 1) },
        Self { right: Xy::new(0, 1), left: Xy::new(-1, 0) },
        Self { right: Xy::new(-1, 0), left: Xy::new(0, -1) },
        Self { right: Xy::new(0, -1), left: Xy::new(1, 0) },
    ];

    /// The tangents to an outline at a corner, for one who goes round it anticlockwise or not.
    #[inline]
    pub fn tangents(corner: &Corner, anticlockwise: bool) -> Self {
        if anticlockwise {
            Self { right: corner.before, left: corner.after }
        } else {
            Self { right: -corner.before, left: -corner.after }
        }
    }

    #[inline]
    pub fn holds(&self, way: Xy) -> bool {
        self.right.cross(way) >= 0 && way.cross(self.left) >= 0
    }

    #[inline]
    pub fn is_ray(&self) -> bool {
        self.right.cross(self.left) == 0
    }

    /// The least cone that holds both. They must be parts of one cone.
    #[inline]
    pub fn around(&self, other: &Self) -> Self {
        Self {
            right: if self.right.cross(other.right) >= 0 { self.right } else { other.right },
            left: if other.left.cross(self.left) >= 0 { self.left } else { other.left },
        }
    }

    /// Two parts of one cone together, if there is no gap between them.
    #[inline]
    pub fn joined(&self, other: &Self) -> Option<Self> {
        let touch = self.right.cross(other.left) >= 0 && other.right.cross(self.left) >= 0;
        touch.then(|| self.around(other))
    }

    /// The rays from `apex` that leave by a portal.
    #[inline]
    pub fn through(&self, apex: Xy, portal: &Portal) -> Option<Self> {
        let (right, left) = (portal.right - apex, portal.left - apex);
        let is_ahead = match portal.side {
            Side::West => right.x < 0,
            Side::East => right.x > 0,
            Side::South => right.y < 0,
            Side::North => right.y > 0,
        };
        if !is_ahead {
            return None;
        }
        // Two cones overlap exactly when one holds the right edge of the other.
        let right = if self.right.cross(right) >= 0 {
            (right.cross(self.left) >= 0).then_some(right)?
        } else {
            (self.right.cross(left) >= 0).then_some(self.right)?
        };
        Some(Self { right, left: if left.cross(self.left) >= 0 { left } else { self.left } })
    }

    /// The least distance from `apex` to `target` by way of the cone's part of a portal's line.
    pub fn distance_by(&self, apex: Xy, portal: &Portal, target: Xy) -> i64 {
        let (mut cone, mut line, mut way) = (*self, portal.right - apex, target - apex);
        if portal.side >= Side::South {
            cone = Self { right: cone.left.transposed(), left: cone.right.transposed() };
            (line, way) = (line.transposed(), way.transposed());
        }
        // A target on the near side is as far as its mirror image.
        if (way.x < line.x) == (line.x > 0) {
            way.x = 2 * line.x - way.x;
        }
        let edge = if cone.right.cross(way) < 0 {
            cone.right
        } else if way.cross(cone.left) < 0 {
            cone.left
        } else {
            return way.quick_length();
        };
        let bend = if edge.x == line.x {
            edge
        } else {
            Xy::new(line.x, (i128::from(edge.y) * i128::from(line.x) / i128::from(edge.x)) as i64)
        };
        bend.quick_length() + (way - bend).quick_length()
    }
}
