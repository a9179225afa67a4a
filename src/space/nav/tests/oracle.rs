//! Distances and shortest ways by brute force, in floating point. It shares no code with the mesh.

use core::f64::consts::{PI, TAU};

use super::Capsule;
use crate::num::Point;

type Xy = [f64; 2];

const POINTS_IN_RING: usize = 24;

fn xy(point: Point) -> Xy {
    [point.x.to_f64(), point.y.to_f64()]
}

fn apart(a: Xy, b: Xy) -> f64 {
    ((a[0] - b[0]).powi(2) + (a[1] - b[1]).powi(2)).sqrt()
}

fn to_segment(point: Xy, a: Xy, b: Xy) -> f64 {
    let way = [b[0] - a[0], b[1] - a[1]];
    let along = (point[0] - a[0]) * way[0] + (point[1] - a[1]) * way[1];
    let share = (along / (way[0] * way[0] + way[1] * way[1]).max(1e-30)).clamp(0.0, 1.0);
    apart(point, [a[0] + way[0] * share, a[1] + way[1] * share])
}

fn between_segments(a: Xy, b: Xy, c: Xy, d: Xy) -> f64 {
    let side = |a: Xy, b: Xy, p: Xy| (b[0] - a[0]) * (p[1] - a[1]) - (b[1] - a[1]) * (p[0] - a[0]);
    if side(a, b, c) * side(a, b, d) < -1e-18 && side(c, d, a) * side(c, d, b) < -1e-18 {
        return 0.0;
    }
    to_segment(a, c, d).min(to_segment(b, c, d)).min(to_segment(c, a, b)).min(to_segment(d, a, b))
}

fn room_of(capsule: &Capsule, from: Xy, to: Xy) -> f64 {
    between_segments(from, to, xy(capsule.0), xy(capsule.1)) - capsule.2.to_f64()
}

/// The radius of the widest body that can take a leg.
pub fn room(capsules: &[Capsule], from: Point, to: Point) -> f64 {
    capsules.iter().map(|it| room_of(it, xy(from), xy(to))).fold(f64::MAX, f64::min)
}

/// The length of a way that turns only on rings round the capsules' ends, if there is one.
pub fn shortest(capsules: &[Capsule], radius: f64, from: Point, to: Point) -> Option<f64> {
    let is_clear = |a, b| capsules.iter().all(|it| room_of(it, a, b) >= radius);
    let mut open = vec![(0.0, xy(from)), (f64::INFINITY, xy(to))];
    for (end, thickness) in capsules.iter().flat_map(|it| [(xy(it.0), it.2), (xy(it.1), it.2)]) {
        let ring = (radius + thickness.to_f64() + 1e-6) / (PI / POINTS_IN_RING as f64).cos();
        let angles =
            (0..POINTS_IN_RING).map(|step| (step as f64 + 0.5) * TAU / POINTS_IN_RING as f64);
        let points = angles.map(|angle| [end[0] + ring * angle.cos(), end[1] + ring * angle.sin()]);
        open.extend(points.filter(|&it| is_clear(it, it)).map(|it| (f64::INFINITY, it)));
    }
    let goal = xy(to);
    loop {
        let estimates = open.iter().map(|it| it.0 + apart(it.1, goal)).enumerate();
        let (best, _) =
            estimates.filter(|it| it.1.is_finite()).min_by(|a, b| a.1.total_cmp(&b.1))?;
        let (length, at) = open.swap_remove(best);
        if at == goal {
            return is_clear(at, at).then_some(length);
        }
        for (known, next) in &mut open {
            if length + apart(at, *next) < *known && is_clear(at, *next) {
                *known = length + apart(at, *next);
            }
        }
    }
}
