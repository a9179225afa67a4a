//! The convex polygon that stands for an obstacle's clearance, and encloses it.

use alloc::vec::Vec;

use super::obstacle::{MIN_CLEARANCE, Obstacle};
use super::plane::Xy;
use crate::num::{Direction, Num};

/// The length of a normal.
const UNIT: i64 = 1 << 32;
const MAX_SIDES_IN_QUARTER: i64 = 32;

/// A vertex of an outline: the only kind of place where a shortest way turns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Corner {
    pub at: Xy,
    /// The edge that arrives, going anticlockwise.
    pub before: Xy,
    /// The edge that leaves.
    pub after: Xy,
}

#[derive(Debug)]
pub(super) struct Outline {
    /// The two chains between the least vertex and the greatest, each in rising order.
    pub lower: Vec<Xy>,
    pub upper: Vec<Xy>,
}

impl Outline {
    pub fn new(obstacle: &Obstacle, body: i64) -> Self {
        let mut vertices = vertices(obstacle, body);
        vertices.sort_unstable();
        Self { lower: chain(&vertices, 1), upper: chain(&vertices, -1) }
    }

    pub fn corners(&self) -> impl Iterator<Item = Corner> {
        let ring: Vec<Xy> =
            self.lower[1..].iter().chain(self.upper.iter().rev().skip(1)).copied().collect();
        (0..ring.len()).map(move |index| {
            let [last, at, next] = [0, 1, 2].map(|step| ring[(index + step) % ring.len()]);
            Corner { at, before: at - last, after: next - at }
        })
    }
}

/// Half of the convex hull of sorted points: the one that always turns to this side.
fn chain(points: &[Xy], side: i128) -> Vec<Xy> {
    let mut chain: Vec<Xy> = Vec::with_capacity(points.len());
    for &point in points {
        while matches!(chain[..], [.., a, b] if (b - a).cross(point - b).signum() != side) {
            chain.pop();
        }
        chain.push(point);
    }
    chain
}

/// Where neighbouring tangents meet. Two tangents run along the wall. The rest have directions that
/// do not depend on the wall, so that walls with a common end have common vertices there.
fn vertices(obstacle: &Obstacle, body: i64) -> Vec<Xy> {
    let clearance = obstacle.clearance(body);
    // The last term covers the error of a normal.
    let distance = clearance + MIN_CLEARANCE + (clearance >> 24);
    let way = obstacle.to - obstacle.from;
    let right = -unit(way).turned();
    let mut normals = compass(sides_in_quarter(clearance, body));
    normals.retain(|&normal| right.cross(normal) > i128::from(UNIT) << 12);
    // Within half a turn the cross product is a total order, and no two are equal.
    normals.sort_unstable_by(|a, b| b.cross(*a).cmp(&0));
    normals.insert(0, right);
    normals.push(-right);
    let offsets = normals.windows(2).map(|pair| {
        let cosine = (pair[0].dot(pair[1]) / i128::from(UNIT)) as i64;
        (pair[0] + pair[1]).scaled(distance, UNIT + cosine)
    });
    offsets.flat_map(|offset| [obstacle.to + offset, obstacle.from - offset]).collect()
}

fn unit(way: Xy) -> Xy {
    let longer = way.x.abs().max(way.y.abs());
    if longer == 0 {
        return Xy::new(UNIT, 0);
    }
    // The length of a way of a few bits would be too coarse.
    let way = way.scaled(1 << 48, longer);
    way.scaled(UNIT, way.length())
}

/// Enough that a vertex sticks out by under 1.6% of the body's radius. With n sides in a quarter it
/// sticks out by about 0.31 / n² of the clearance. Round a hair, a square will do.
fn sides_in_quarter(clearance: i64, body: i64) -> i64 {
    match body {
        _ if clearance == MIN_CLEARANCE => 1,
        0 => 8,
        _ => ((20 * clearance / body).isqrt() + 1).min(MAX_SIDES_IN_QUARTER),
    }
}

/// Evenly spread normals, which include the axes.
fn compass(in_quarter: i64) -> Vec<Xy> {
    let quarter = (0..in_quarter).map(|step| {
        let degrees = Num::ratio(90 * step as i32, in_quarter as i32);
        Xy::of(Direction::from_degrees(degrees).to_point())
    });
    quarter.flat_map(|normal| [normal, normal.turned(), -normal, -normal.turned()]).collect()
}
