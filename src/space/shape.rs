//! Whether a point is in a cone, a line or a swept circle. Edges count, to within settling.

use crate::num::Vector;
use crate::num::divide_to_nearest;
use crate::num::{Direction, Num, Point};

/// How far outside an edge still counts: what settles to 0, and the error of a unit vector at
/// that distance.
fn slack(way: Vector) -> i128 {
    i128::from(Num::ZERO.first_beyond() - 1) + ((way.x.abs() + way.y.abs()) >> 31)
}

/// Whether `point` is at most `half_angle`, from 0 to 180 degrees, to either side of `aim`. The
/// apex itself is inside.
pub(super) fn in_cone(apex: Point, aim: Direction, half_angle: Direction, point: Point) -> bool {
    let seen = aim.sees(apex.to(point));
    half_angle.spans(seen, slack(seen))
}

/// Whether `point` is in the rectangle that runs `length` forward from `start`, `width` across.
pub(super) fn in_line(start: Point, aim: Direction, length: Num, width: Num, point: Point) -> bool {
    let seen = aim.sees(start.to(point));
    let slack = slack(seen);
    (-slack..=length.wide() + slack).contains(&seen.x) && seen.y.abs() <= width.wide() / 2 + slack
}

/// The distance from `from` at which a path to `to` first comes within `radius` of `centre`.
pub(crate) fn sweep(from: Point, to: Point, centre: Point, radius: Num) -> Option<Num> {
    if from.within(centre, radius) {
        return Some(Num::ZERO);
    }
    let (path, way) = (from.bounded().to(to.bounded()), from.bounded().to(centre.bounded()));
    let ends_within = to.within(centre, radius);
    let passes = 0 < path.dot(way) && path.dot(way) < path.dot(path);
    let length = if ends_within || passes { path.length() } else { return None };
    if length == 0 {
        return None;
    }
    let aside = divide_to_nearest(path.cross(way), length).abs();
    if !ends_within && aside >= i128::from(radius.first_beyond()) {
        return None;
    }
    let half_chord = Num::root_of((radius.wide().pow(2) - aside.pow(2)).max(0) as u128).wide();
    let entry = divide_to_nearest(path.dot(way), length) - half_chord;
    Some(Num::saturate(entry.clamp(0, length)))
}

/// Whether any of a circle is inside a cone that has no end.
pub(crate) fn touches_cone(
    apex: Point,
    aim: Direction,
    half_angle: Direction,
    centre: Point,
    radius: Num,
) -> bool {
    let touches_side = |turn: Direction| {
        let end = apex.offset(aim.rotated(turn), apex.distance(centre));
        sweep(apex, end, centre, radius).is_some()
    };
    in_cone(apex, aim, half_angle, centre)
        || (radius > Num::ZERO && [half_angle, half_angle.mirrored()].into_iter().any(touches_side))
}

/// Whether any of a circle is inside the rectangle of [`in_line`].
pub(crate) fn touches_line(
    start: Point,
    aim: Direction,
    (length, width): (Num, Num),
    centre: Point,
    radius: Num,
) -> bool {
    let seen = aim.sees(start.to(centre));
    let outside = Vector {
        x: (-seen.x).max(seen.x - length.wide()).max(0),
        y: (seen.y.abs() - width.wide() / 2).max(0),
    };
    in_line(start, aim, length, width, centre)
        || (radius > Num::ZERO && outside.length() <= radius.wide() + slack(seen))
}
