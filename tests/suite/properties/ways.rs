//! Walks find a way whenever there is one, and ways depend only on the walls that stand.

use lockcast::{Action, EventKind, Num, Order, Point, Rules, Spawn, Wall, World};
use proptest::collection::vec;
use proptest::prelude::*;

use super::config;

type Xy = [f64; 2];

fn point() -> impl Strategy<Value = Point> {
    let sevenths =
        [-70..=70, -70..=70].prop_map(|[x, y]| Point::new(Num::ratio(x, 7), Num::ratio(y, 7)));
    prop_oneof![[-10..=10, -10..=10].prop_map(Point::from), sevenths]
}

/// Whole coordinates make many of them touch, overlap or have no length.
fn walls(most: usize) -> impl Strategy<Value = Vec<Wall>> {
    let short = (point(), [-3..=3, -3..=3]).prop_map(|(at, [x, y]): (Point, [i32; 2])| {
        Wall::new(at, [at.x + x.into(), at.y + y.into()])
    });
    vec(prop_oneof![short, (point(), point()).prop_map(|(from, to)| Wall::new(from, to))], 0..most)
}

fn xy(point: Point) -> Xy {
    [point.x.to_f64(), point.y.to_f64()]
}

fn to_segment([x, y]: Xy, [[ax, ay], [bx, by]]: [Xy; 2]) -> f64 {
    let (dx, dy) = (bx - ax, by - ay);
    let along = (((x - ax) * dx + (y - ay) * dy) / (dx * dx + dy * dy).max(1e-12)).clamp(0.0, 1.0);
    (x - ax - dx * along).hypot(y - ay - dy * along)
}

fn crosses(first: [Xy; 2], second: [Xy; 2]) -> bool {
    let side =
        |[a, b]: [Xy; 2], p: Xy| (b[0] - a[0]) * (p[1] - a[1]) - (b[1] - a[1]) * (p[0] - a[0]);
    let splits = |line, [p, q]: [Xy; 2]| side(line, p) * side(line, q) < 0.0;
    splits(first, second) && splits(second, first)
}

fn gap(leg: [Point; 2], wall: Wall) -> f64 {
    let (leg, wall) = (leg.map(xy), [wall.from, wall.to].map(xy));
    let ends = leg
        .map(|end| to_segment(end, wall))
        .into_iter()
        .chain(wall.map(|end| to_segment(end, leg)));
    if crosses(leg, wall) { 0.0 } else { ends.fold(f64::MAX, f64::min) }
}

fn world(radius: f64, solid: bool) -> World {
    let text = format!(
        r#"
        game = {{ edition = 2, speed = "Speed" }}
        attributes.Speed.default = 5
        units.Walker = {{ radius = {radius}, solid = {solid} }}
        units.Ice.wall.length = 6
        units.Tower = {{ radius = 1, solid = true, attributes.Speed = 0 }}
        "#
    );
    World::new(Rules::from_toml(&text).unwrap(), 0)
}

fn spawn(world: &mut World, kind: &str, at: Point) -> lockcast::Entity {
    let kind = world.rules().unit(kind).unwrap();
    world.spawn(Spawn::unit(kind).at(at).facing(at.x * 30.into())).unwrap()
}

#[derive(Clone, Debug)]
enum Edit {
    Walls(Vec<Wall>),
    Spawn(&'static str, Point),
    Despawn(usize),
    Checkpoint,
    RollBack,
}

fn edit() -> impl Strategy<Value = Edit> {
    prop_oneof![
        walls(10).prop_map(Edit::Walls),
        point().prop_map(|at| Edit::Spawn("Ice", at)),
        point().prop_map(|at| Edit::Spawn("Tower", at)),
        (0..4_usize).prop_map(Edit::Despawn),
        Just(Edit::Checkpoint),
        Just(Edit::RollBack),
    ]
}

proptest! {
    #![proptest_config(config(64))]

    /// The way is drawn first, and then only the walls that leave it open are put up.
    #[test]
    fn a_unit_arrives_whenever_a_way_exists_and_keeps_clear_of_walls(
        way in vec(point(), 2..6),
        mut walls in walls(120),
        radius in prop::sample::select(&[0.25, 0.4, 0.9][..]),
        solid: bool,
    ) {
        walls.retain(|&wall| way.windows(2).all(|leg| gap([leg[0], leg[1]], wall) > radius * 1.04));
        let mut world = world(radius, solid);
        world.set_walls(walls.clone()).unwrap();
        let (unit, goal) = (spawn(&mut world, "Walker", way[0]), *way.last().unwrap());
        world.submit(Order::move_to(unit, goal)).unwrap();
        let length: f64 = way.windows(2).map(|leg| leg[0].distance(leg[1]).to_f64()).sum();
        let mut arrivals = 0;
        for _ in 0..(length * 4.0) as u32 + 3 {
            let from = world.position(unit).unwrap();
            world.step().unwrap();
arrivals += world.events().filter(|it| it.kind == EventKind::Arrived).count();
            let to = world.position(unit).unwrap();
            for &wall in &walls {
                prop_assert!(gap([to, to], wall) > radius - 1e-4 && gap([from, to], wall) > 0.0, "{to} at {wall:?}");
            }
        }
        prop_assert_eq!((world.position(unit), arrivals), (Some(goal), 1));
    }

    #[test]
    fn a_crowd_is_never_squeezed_through_a_wall(
        walls in walls(25),
        later in walls(25),
        starts in vec(point(), 1..4),
        goal in point(),
    ) {
        let mut world = world(0.5, true);
        let starts = starts.iter().cycle().take(14);
        let units: Vec<_> = starts.map(|&at| spawn(&mut world, "Walker", at)).collect();
        for walls in [walls, later] {
            world.set_walls(walls.clone()).unwrap();
            units.iter().for_each(|&unit| world.submit(Order::move_to(unit, goal)).unwrap());
            for _ in 0..20 {
                let before: Vec<_> = units.iter().map(|&unit| world.position(unit).unwrap()).collect();
                world.step().unwrap();
                for (&unit, from) in units.iter().zip(before) {
                    let to = world.position(unit).unwrap();
                    // One who starts within a step of a wall's end may go round it within the tick.
                    let is_clear_of_ends = |wall: &&Wall| [wall.from, wall.to].iter().all(|end| end.distance(from) > Num::ONE);
                    for wall in walls.iter().filter(is_clear_of_ends).filter(|&&it| gap([from, from], it) > 1e-6) {
                        prop_assert!(gap([from, to], *wall) > 0.0, "{from} to {to} through {wall:?}");
                    }
                }
            }
        }
    }

    #[test]
    fn paths_after_edits_and_rollbacks_are_those_of_a_fresh_world(
        edits in vec(edit(), 1..12),
        routes in vec([point(), point()], 4),
    ) {
        let (mut world, mut checkpoint, radius) = (world(0.5, false), None, Num::ratio(1, 2));
        for edit in edits {
            match edit {
                Edit::Walls(walls) => world.set_walls(walls).unwrap(),
                Edit::Spawn(kind, at) => drop(spawn(&mut world, kind, at)),
                Edit::Despawn(nth) => {
                    let unit = world.entities().nth(nth);
                    unit.into_iter().for_each(|unit| world.submit(Action::despawn().to(unit)).unwrap());
                }
                Edit::Checkpoint => checkpoint = Some(world.checkpoint()),
                Edit::RollBack => checkpoint.iter().for_each(|&it| world.restore(it).unwrap()),
            }
            world.step().unwrap();
            world.prepare_paths(radius);
            let fresh = World::from_snapshot(world.rules().clone(), &world.snapshot()).unwrap();
            for &[from, to] in &routes {
                prop_assert_eq!(world.path(from, to, radius), fresh.path(from, to, radius));
            }
        }
    }
}
