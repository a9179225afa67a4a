//! Moving a round body until it meets something, and then along that.

use super::{Bounds, sweep};
use crate::num::{Num, Point, Vector, divide_to_nearest};

/// A slide leans this far away from what it met, so that rounding never turns it back in.
const LEAN: Num = Num::from_bits(16);
/// A corner takes two. A third means that the body is wedged.
const MAX_CONTACTS: usize = 3;

/// Where a move meets something. Contacts sort by how soon that is, and then by nothing but shape.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Contact {
    pub after: Num,
    /// Of length 1, pointing away from what was met.
    normal: [i128; 2],
}

impl Contact {
    fn new(after: Num, away: Vector) -> Option<Self> {
        let length = away.length();
        let normal = (length > 0).then(|| away.scaled(Num::ONE.wide(), length))?;
        Some(Self { after, normal: [normal.x, normal.y] })
    }

    /// A quick test that [`with_circle`](Self::with_circle) may find one.
    #[inline]
    pub(crate) fn may_meet(from: Point, to: Point, centre: Point, radius: Num) -> bool {
        Bounds::between(from, to).grown(radius).holds(centre)
            && from.to(to).dot(from.to(centre)) > 0
    }

    /// With a circle. A body that is inside it may move in any way that does not go deeper.
    pub(crate) fn with_circle(from: Point, to: Point, centre: Point, radius: Num) -> Option<Self> {
        Self::may_meet(from, to, centre, radius).then_some(())?;
        let after = sweep(from, to, centre, radius)?;
        Self::new(after, centre.to(from.toward(to, after)))
    }

    /// With all that is within `radius` of a segment. A body on its line may leave either way.
    pub(crate) fn with_segment(
        from: Point,
        to: Point,
        ends: [Point; 2],
        radius: Num,
    ) -> Option<Self> {
        let caps = ends.map(|end| Self::with_circle(from, to, end, radius));
        caps.into_iter().chain([Self::with_side(from, to, ends, radius)]).flatten().min()
    }

    fn with_side(from: Point, to: Point, [first, second]: [Point; 2], radius: Num) -> Option<Self> {
        let line = first.to(second);
        let side = line.cross(first.to(from)).signum();
        let (start, end) = (side * line.cross(first.to(from)), side * line.cross(first.to(to)));
        (end < start).then_some(())?;
        let length = line.length();
        let [start, end] = [start, end].map(|area| divide_to_nearest(area, length));
        (end < start.min(radius.wide())).then_some(())?;
        let after = from.to(to).length() * (start - radius.wide()).max(0) / (start - end);
        let after = Num::saturate(after);
        let along = line.dot(first.to(from.toward(to, after)));
        (0..=line.dot(line)).contains(&along).then_some(())?;
        Self::new(after, Vector { x: -line.y * side, y: line.x * side })
    }

    /// What is left of `way` once its part into the surface is gone. With `least`, it is at least
    /// that long, and goes to the right if it met the surface squarely.
    fn deflect(self, way: Vector, least: i128) -> Vector {
        let ([x, y], one) = (self.normal, Num::ONE.wide());
        let right = Vector { x: -y, y: x };
        let along = divide_to_nearest(way.dot(right), one);
        let along = if along < 0 { along.min(-least) } else { along.max(least) };
        // The normal is itself rounded, by an amount that counts for more on a long way.
        let lean = LEAN.wide() * (1 + along.abs() / one);
        let part =
            |along_part: i128, away: i128| divide_to_nearest(along_part * along + away * lean, one);
        Vector { x: part(right.x, x), y: part(right.y, y) }
    }
}

/// How a body takes the first thing that it meets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Deflection {
    /// It keeps only the part of its move that is along the surface.
    Glance,
    /// It also steps aside, by at least half of what is left.
    Sidestep,
}

/// Where a body ends that sets out for `wanted`. `first_contact` judges one straight move.
pub(crate) fn slide(
    from: Point,
    wanted: Point,
    deflection: Deflection,
    mut first_contact: impl FnMut(Point, Point) -> Option<Contact>,
) -> Point {
    let (mut at, mut to, mut last) = (from, wanted, None);
    for _ in 0..MAX_CONTACTS {
        let Some(contact) = first_contact(at, to) else { return to };
        at = at.toward(to, contact.after);
        let left = at.to(to);
        let sidesteps = deflection == Deflection::Sidestep && last.is_none();
        let way = contact.deflect(left, if sidesteps { left.length() / 2 } else { 0 });
        let is_wedged = last.is_some_and(|[x, y]: [i128; 2]| way.dot(Vector { x, y }) < 0);
        if is_wedged || way.squared() < (LEAN.wide().unsigned_abs() * 64).pow(2) {
            break;
        }
        (to, last) = (at.plus(way).clamped(), Some(contact.normal));
    }
    at
}
