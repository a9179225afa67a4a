//! Properties on seeded random maps.

use std::sync::Arc;

use super::{Capsule, Field, Map, NavMesh, at, num, obstacle, oracle, path};
use crate::num::chance::mix;
use crate::num::{Num, Point, Stream};
use crate::space::nav::plane::Xy;

/// Raise it for a longer hunt.
const ROUNDS: u64 = 1;
const RADII: [f64; 4] = [0.25, 0.0, 0.45, 0.05];

/// Points on a lattice. A coarse one makes walls touch, overlap, repeat and line up.
struct Lattice {
    stream: Stream,
    half_width: i32,
    steps_in_unit: i32,
}

impl Lattice {
    fn new(seed: u64, half_width: i32) -> Self {
        Self {
            stream: Stream::new(seed),
            half_width,
            steps_in_unit: [1, 2, 9973][seed as usize % 3],
        }
    }

    fn within(&mut self, range: i32) -> Point {
        let steps = self.steps_in_unit;
        let [x, y] =
            [(); 2].map(|()| Num::ratio(self.stream.roll(-range * steps, range * steps), steps));
        Point::new(x, y)
    }

    fn point(&mut self) -> Point {
        self.within(self.half_width)
    }

    fn capsule(&mut self, length: i32) -> Capsule {
        let (from, way) = (self.point(), self.within(length));
        let to = Point::new(from.x + way.x, from.y + way.y);
        match self.stream.roll(0, 11) {
            0 => (from, from, Num::ratio(self.stream.roll(0, 4), 4)),
            1 | 2 => (from, Point::new(from.x, to.y), Num::ZERO),
            3 | 4 => (from, Point::new(to.x, from.y), Num::ZERO),
            // Upright, but for a few bits.
            5 => (from, Point::new(from.x + Num::from_bits(3), to.y), Num::ZERO),
            _ => (from, to, Num::ZERO),
        }
    }

    fn map(&mut self, seed: u64, count: usize, length: i32) -> Map {
        Map::new(RADII[seed as usize % 4], (0..count).map(|_| self.capsule(length)).collect())
    }
}

#[test]
fn a_way_is_found_whenever_the_oracle_has_one_and_is_no_longer() {
    let (mut bent, mut cut_off) = (0, 0);
    for seed in 0..48 * ROUNDS {
        let mut lattice = Lattice::new(seed, 4);
        let mut map = lattice.map(seed, 12, 6);
        if seed % 5 < 3 {
            // A far crowd splits the world, so that tiles meet along both axes.
            (0..80).for_each(|x| {
                map.mesh.insert(obstacle(&(
                    Point::new(9000 * x + 99, 900_000),
                    Point::new(9000 * x + 99, 900_001),
                    Num::ZERO,
                )))
            });
            map.mesh.rebuild();
        }
        for _ in 0..5 {
            let (from, to) = (lattice.point(), lattice.point());
            let (way, corners) = map.walk(from, to);
            assert!(!map.fits(from, to) || corners == [to], "seed {seed}: {from} to {to}");
            match oracle::shortest(&map.capsules, map.radius * 1.017 + 2e-4, from, to) {
                Some(length) => {
                    assert!(way.reaches, "seed {seed}: {from} to {to}");
                    assert!(
                        way.length.to_f64() <= length * 1.002 + 1e-3,
                        "seed {seed}: {from} to {to}"
                    );
                    bent += usize::from(corners.len() > 1);
                }
                None => cut_off += usize::from(!way.reaches),
            }
        }
    }
    assert!(bent > 40 && cut_off > 20, "{bent} {cut_off}");
}

#[test]
fn ways_across_many_tiles_are_as_long_in_both_directions() {
    let mut compared = 0;
    for seed in 0..8 * ROUNDS {
        let mut lattice = Lattice::new(seed, 20);
        let map = lattice.map(seed, 200, 4);
        for _ in 0..12 {
            let (from, to) = (lattice.point(), lattice.point());
            let (there, back) = (map.walk(from, to).0, map.walk(to, from).0);
            if [from, to]
                .iter()
                .all(|&it| oracle::room(&map.capsules, it, it) > map.radius * 1.02 + 2e-4)
            {
                assert_eq!(there.reaches, back.reaches, "seed {seed}: {from} to {to}");
                assert!(
                    !there.reaches || (there.length - back.length).abs() < num(1e-3),
                    "seed {seed}: {from} to {to}"
                );
                compared += usize::from(there.reaches);
            }
        }
    }
    assert!(compared > 20, "{compared}");
}

#[test]
fn an_edited_mesh_answers_as_a_fresh_one() {
    for seed in 0..4 * ROUNDS {
        let mut lattice = Lattice::new(seed, 14);
        let Map { radius, mut capsules, mut mesh, .. } = lattice.map(seed, 30, 4);
        // These counts split tiles, and join them again.
        for count in [120, 119, 121, 20, 70] {
            while capsules.len() < count + 2 {
                let repeat = capsules.first().copied().filter(|_| capsules.len() % 9 == 0);
                capsules.push(repeat.unwrap_or_else(|| lattice.capsule(4)));
                mesh.insert(obstacle(&capsules[capsules.len() - 1]));
            }
            while capsules.len() > count {
                let index = lattice.stream.bits() % capsules.len() as u64;
                mesh.remove(obstacle(&capsules.swap_remove(index as usize)));
            }
            mesh.rebuild();
            let fresh =
                Map::new(radius, capsules.iter().rev().map(|it| (it.1, it.0, it.2)).collect());
            for _ in 0..10 {
                let (from, to) = (lattice.point(), lattice.point());
                assert_eq!(path(&mesh, from, to), path(&fresh.mesh, from, to), "seed {seed}");
            }
        }
    }
}

#[test]
fn an_edit_to_a_clone_replaces_only_the_tile_that_it_is_in() {
    let mut lattice = Lattice::new(0, 40);
    let before = lattice.map(1, 600, 2).mesh;
    let mut after = before.clone();
    after.insert(obstacle(&(at(20.0, 20.0), at(21.0, 20.0), Num::ZERO)));
    after.rebuild();
    let is_shared = |x, y| {
        let tile =
            |mesh: &NavMesh| mesh.tiles.slot(mesh.tiles.slot_at(Xy::of(at(x, y)))).tile.clone();
        Arc::ptr_eq(&tile(&before), &tile(&after))
    };
    assert!(!is_shared(20.0, 20.0));
    assert!(is_shared(35.0, 20.0) && is_shared(-5.0, 20.0) && is_shared(20.0, -5.0));
}

#[test]
fn a_field_answers_alike_whatever_it_was_asked_before() {
    let (mut used, mut fresh) = (Field::default(), Field::default());
    for seed in 0..6 * ROUNDS {
        let mut lattice = Lattice::new(seed, 12);
        let (mesh, goal) = (lattice.map(seed, 120, 4).mesh, lattice.point());
        mesh.begin_field(&mut used, goal);
        for _ in 0..20 {
            let (from, mut first, mut all) = (lattice.point(), Vec::new(), Vec::new());
            mesh.begin_field(&mut fresh, goal);
            let whole = mesh.path_from(&mut fresh, from, usize::MAX, &mut all);
            let part = mesh.path_from(&mut used, from, 3, &mut first);
            assert_eq!((part.length, part.reaches), (whole.length, whole.reaches), "seed {seed}");
            assert_eq!((&first[..], part.is_whole), (&all[..all.len().min(3)], all.len() <= 3));
        }
    }
}

#[test]
fn walls_and_bodies_as_large_as_the_world_overflow_nothing() {
    let mut reached = 0;
    for seed in 0..24 * ROUNDS {
        let mut stream = Stream::new(seed);
        let mut coordinate = || match stream.roll(0, 5) {
            0 => Point::LIMIT,
            1 => -Point::LIMIT,
            _ => Num::from_bits(stream.bits() as i64 % Point::LIMIT.to_bits()),
        };
        let mut point = || Point::new(coordinate(), coordinate());
        let thickness =
            |index| if index == 0 && seed % 7 == 0 { Num::from_int(400_000) } else { Num::ZERO };
        let capsules = (0..6).map(|index| (point(), point(), thickness(index))).collect();
        let map = Map::new([0.0, 0.25, 16.0, 30_000.0, 1e6][seed as usize % 5], capsules);
        reached += (0..8).filter(|_| map.walk(point(), point()).0.reaches).count();
    }
    assert!(reached > 20, "{reached}");
}

/// If this changes, so does every match with a wall in it.
#[test]
fn ways_are_pinned() {
    let mut hash = 0;
    for seed in 0..4 {
        let mut lattice = Lattice::new(seed, 16);
        let mesh = lattice.map(seed, 140, 4).mesh;
        let (mut field, goal) = (Field::default(), lattice.point());
        mesh.begin_field(&mut field, goal);
        for _ in 0..20 {
            let (way, mut corners) = path(&mesh, lattice.point(), lattice.point());
            let mut more = Vec::new();
            let shared = mesh.path_from(&mut field, lattice.point(), 4, &mut more);
            corners.extend(more);
            let numbers =
                corners.iter().flat_map(|it| [it.x, it.y]).chain([way.length, shared.length]);
            hash = numbers.fold(hash, |hash, number| mix(hash, number.to_bits() as u64));
        }
    }
    assert_eq!(hash, 2_824_470_811_434_795_113);
}
