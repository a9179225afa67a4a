//! Selectors over the spatial index, against brute force.

use std::collections::BTreeMap;

use lockcast::{Action, Entity, EventKind, Rules, Spawn, Wall, World, def};
use proptest::collection::vec;
use proptest::prelude::*;

use super::config;

type Spot = [i32; 2];

#[derive(Clone, Debug)]
enum Shape {
    Circle,
    Cone { degrees: i32 },
    Line { width: i32 },
}

/// A crowd on whole coordinates, so that ties and exact ranges are common. The first is the source.
#[derive(Clone, Debug)]
struct Crowd {
    origin: Spot,
    scale: i32,
    /// Where each starts, where it then moves to, and its team.
    members: Vec<(Spot, Spot, u16)>,
}

fn spot() -> impl Strategy<Value = Spot> {
    [-15..=15, -15..=15]
}

fn crowd() -> impl Strategy<Value = Crowd> {
    let origin = prop_oneof![Just([0, 0]), [-900_000..900_000, -900_000..900_000]];
    (origin, prop::sample::select(vec![1, 1, 7, 5000]), vec((spot(), spot(), 0..3_u16), 2..60))
        .prop_map(|(origin, scale, members)| Crowd { origin, scale, members })
}

impl Crowd {
    fn place(&self, [x, y]: Spot) -> Spot {
        [self.origin[0] + x * self.scale, self.origin[1] + y * self.scale]
    }

    fn spot(&self, member: usize) -> Spot {
        self.members[member].1
    }

    fn is_enemy(&self, member: usize) -> bool {
        let [ours, theirs] = [0, member].map(|at| self.members[at].2);
        ours != theirs && ours != 0 && theirs != 0
    }

    /// The index is given a history: everyone moves, and a despawn is rolled back.
    fn world(&self) -> (World, Vec<Entity>) {
        let mut world = World::new(Rules::from_toml("attributes.Health = {}").unwrap(), 0);
        let spawn = |&(start, _, team)| world.spawn(Spawn::new().team(team).at(self.place(start)));
        let entities: Vec<_> = self.members.iter().map(spawn).collect::<Result<_, _>>().unwrap();
        for (member, &entity) in entities.iter().enumerate().rev() {
            world.set_position(entity, self.place(self.spot(member))).unwrap();
        }
        let before = world.checkpoint();
        entities.iter().step_by(3).for_each(|&it| world.submit(Action::despawn().to(it)).unwrap());
        world.step().unwrap();
        world.restore(before).unwrap();
        (world, entities)
    }
}

/// The indices that a selector finds, with the first entity as source and the second as target.
fn select(world: &mut World, entities: &[Entity], keys: &str) -> Vec<usize> {
    let text = format!("action = {{ signal = \"Found\", to = {{ {keys} }} }}");
    let table: BTreeMap<String, def::Action> = toml::from_str(&text).unwrap();
    let action = Action::compile(world.rules(), &table["action"], &[]).unwrap();
    world.submit(action.by(entities[0]).to(entities[1])).unwrap();
    world.step().unwrap();
    let signals = world.events().filter(|event| event.kind == EventKind::Signal);
    signals.map(|event| event.entity.unwrap().index() as usize).collect()
}

fn way(from: Spot, to: Spot) -> Spot {
    [to[0] - from[0], to[1] - from[1]]
}

fn dot(a: Spot, b: Spot) -> i32 {
    a[0] * b[0] + a[1] * b[1]
}

fn cross(a: Spot, b: Spot) -> i32 {
    a[0] * b[1] - a[1] * b[0]
}

fn squared(from: Spot, to: Spot) -> i32 {
    dot(way(from, to), way(from, to))
}

/// How far inside the shape `offset` is: below 0 outside, and near 0 where rounding decides.
fn depth(shape: &Shape, radius: i32, aim: Spot, offset: Spot) -> f64 {
    let length = f64::from(dot(aim, aim)).sqrt();
    let [along, across] =
        [dot(aim, offset), cross(aim, offset).abs()].map(|it| f64::from(it) / length);
    let in_circle = if dot(offset, offset) <= radius * radius { 1.0 } else { -1.0 };
    match *shape {
        Shape::Circle => in_circle,
        Shape::Cone { .. } if offset == [0, 0] => 0.0,
        Shape::Cone { degrees } => {
            f64::min(in_circle, f64::from(degrees) / 2.0 - across.atan2(along).to_degrees())
        }
        Shape::Line { width } => {
            along.min(f64::from(radius) - along).min(f64::from(width) / 2.0 - across)
        }
    }
}

/// 1 if the wall is clear of the line of sight, -1 if it cuts it, and 0 if it may only touch it.
fn clearance(from: Spot, to: Spot, [start, end]: [Spot; 2]) -> f64 {
    let sides = |a, b, c, d| (cross(way(a, b), way(a, c)) * cross(way(a, b), way(a, d))).signum();
    sides(from, to, start, end).max(sides(start, end, from, to)).into()
}

proptest! {
    #![proptest_config(config(128))]

    #[test]
    fn an_area_selector_agrees_with_brute_force(
        crowd in crowd(),
        shape in prop_oneof![
            Just(Shape::Circle),
            (1..360).prop_map(|degrees| Shape::Cone { degrees }),
            (1..12).prop_map(|width| Shape::Line { width }),
        ],
        radius in 0..25,
        walls in vec([spot(), spot()], 0..3),
        only_enemies in any::<bool>(),
        count in 0..6_usize,
    ) {
        let (centre, aim) = (crowd.spot(0), way(crowd.spot(0), crowd.spot(1)));
        prop_assume!(aim != [0, 0]);
        let (mut world, entities) = crowd.world();
        world.set_walls(walls.iter().map(|&[a, b]| Wall::new(crowd.place(a), crowd.place(b)))).unwrap();
        let keys = format!(
            "around = \"source\", radius = {}, line_of_sight = true, relation = \"{}\"{}",
            radius * crowd.scale,
            if only_enemies { "enemy" } else { "any" },
            match shape {
                Shape::Circle => String::new(),
                Shape::Cone { degrees } => format!(", cone = {degrees}"),
                Shape::Line { width } => format!(", width = {}", width * crowd.scale),
            },
        );
        let found = select(&mut world, &entities, &keys);
        for member in 0..entities.len() {
            let spot = crowd.spot(member);
            let sight = walls.iter().map(|&wall| clearance(centre, spot, wall));
            let depth = sight.fold(depth(&shape, radius, aim, way(centre, spot)), f64::min);
            let depth = if only_enemies && !crowd.is_enemy(member) { -1.0 } else { depth };
            assert!(depth.abs() < 1e-3 || found.contains(&member) == (depth > 0.0), "{member}");
        }
        assert!(found.is_sorted_by(|&a, &b| {
            (squared(centre, crowd.spot(a)), a) < (squared(centre, crowd.spot(b)), b)
        }));
        let nearest = select(&mut world, &entities, &format!("{keys}, count = {count}"));
        assert_eq!(nearest, found[..count.min(found.len())]);
    }

    #[test]
    fn a_chain_agrees_with_brute_force(crowd in crowd(), radius in 0..12, jumps in 0..8) {
        let (mut world, entities) = crowd.world();
        let mut expected = vec![1];
        for _ in 0..jumps {
            let last = crowd.spot(expected[expected.len() - 1]);
            let fresh = (1..entities.len()).filter(|member| !expected.contains(member));
            let nearest = fresh.map(|member| (squared(last, crowd.spot(member)), member)).min();
            expected.extend(nearest.filter(|&(gap, _)| gap <= radius * radius).map(|(_, it)| it));
        }
        let keys = format!("jumps = {jumps}, radius = {}, relation = \"others\"", radius * crowd.scale);
        assert_eq!(select(&mut world, &entities, &keys), expected);
    }
}
