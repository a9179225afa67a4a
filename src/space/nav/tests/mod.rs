#![expect(clippy::float_arithmetic, reason = "the oracle shares no arithmetic with the mesh")]

mod cases;
mod oracle;
mod random;

use super::{Field, NavMesh, Obstacle, Search, Way};
use crate::num::{Num, Point};
use crate::space::{Wall, Walls};

/// Two ends and a radius.
type Capsule = (Point, Point, Num);

fn num(value: f64) -> Num {
    Num::from_bits((value * 2_f64.powi(32)).round() as i64)
}

fn at(x: f64, y: f64) -> Point {
    Point::new(num(x), num(y))
}

fn obstacle(&(from, to, radius): &Capsule) -> Obstacle {
    Obstacle::new(from, to, radius)
}

struct Map {
    radius: f64,
    capsules: Vec<Capsule>,
    walls: Walls,
    mesh: NavMesh,
}

impl Map {
    fn new(radius: f64, capsules: Vec<Capsule>) -> Self {
        let mut mesh = NavMesh::new(num(radius));
        capsules.iter().for_each(|it| mesh.insert(obstacle(it)));
        mesh.rebuild();
        let walls = Walls::new(capsules.iter().map(|it| Wall::new(it.0, it.1)).collect());
        Self { radius, capsules, walls, mesh }
    }

    fn of_walls(radius: f64, walls: &[[f64; 4]]) -> Self {
        Self::new(
            radius,
            walls.iter().map(|&[a, b, c, d]| (at(a, b), at(c, d), Num::ZERO)).collect(),
        )
    }

    fn fits(&self, from: Point, to: Point) -> bool {
        let is_off = |&(a, b, _): &Capsule| oracle::room(&[(a, b, Num::ZERO)], from, to) >= 6e-5;
        oracle::room(&self.capsules, from, to) >= self.radius - 1e-8
            && self.capsules.iter().all(is_off)
    }

    /// A way, checked for what is true of every way, and against that of a field.
    fn walk(&self, from: Point, to: Point) -> (Way, Vec<Point>) {
        let (way, corners) = path(&self.mesh, from, to);
        let (mut last, mut length) = (from, 0.0);
        for (index, &corner) in corners.iter().enumerate() {
            let is_leaving =
                index == 0 && oracle::room(&self.capsules, from, from) < self.radius * 1.02 + 2e-4;
            assert!(!self.walls.blocks(last, corner), "{from} to {to} crosses at {last}");
            assert!(is_leaving || self.fits(last, corner), "{from} to {to} grazes at {last}");
            assert!(corner.in_bounds());
            (last, length) = (corner, length + last.distance(corner).to_f64());
        }
        assert!(way.is_whole);
        assert_eq!(way.reaches, last == to, "{from} to {to}");
        assert!((way.length.to_f64() - length).abs() <= 1e-6 + length * 1e-8, "{from} to {to}");

        let mut field = Field::default();
        self.mesh.begin_field(&mut field, to);
        let shared = self.mesh.path_from(&mut field, from, 1, &mut Vec::new());
        assert_eq!(shared.reaches, way.reaches);
        let difference = (shared.length - way.length).abs().to_f64();
        assert!(difference <= 1e-3 + length * 1e-6, "{from} to {to}: {shared:?}, {way:?}");
        (way, corners)
    }
}

fn path(mesh: &NavMesh, from: Point, to: Point) -> (Way, Vec<Point>) {
    let mut corners = Vec::new();
    (mesh.path(&mut Search::default(), from, to, &mut corners), corners)
}
