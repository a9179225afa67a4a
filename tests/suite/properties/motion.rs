//! Nothing passes through what should stop it, at any speed.

use lockcast::{Action, EventKind, Num, Order, Point, Rules, Spawn, Wall, World};
use proptest::collection::vec;
use proptest::prelude::*;

use super::config;

fn point(reach: i32) -> impl Strategy<Value = Point> {
    let whole = [-reach..=reach, -reach..=reach].prop_map(Point::from);
    let sevenths = [-7 * reach..=7 * reach, -7 * reach..=7 * reach];
    prop_oneof![whole, sevenths.prop_map(|[x, y]| Point::new(Num::ratio(x, 7), Num::ratio(y, 7)))]
}

fn speed() -> impl Strategy<Value = i32> {
    prop_oneof![20..200, 200..5000, Just(10_000_000)]
}

/// Which side of the line from `from` to `to` a point is on, exactly.
fn side(from: Point, to: Point, point: Point) -> i128 {
    let way = |to: Point| [to.x - from.x, to.y - from.y].map(|it| i128::from(it.to_bits()));
    let ([ax, ay], [bx, by]) = (way(to), way(point));
    (ax * by - ay * bx).signum()
}

/// 1 inside the triangle, -1 outside, and 0 on one of its walls.
fn within([a, b, c]: [Point; 3], point: Point) -> i128 {
    let sides = [(a, b), (b, c), (c, a)].map(|(from, to)| side(from, to, point) * side(a, b, c));
    sides.into_iter().min().unwrap()
}

/// The distance from `point` to the path that runs `length` from the origin toward `aim`.
fn miss_distance(aim: Point, length: f64, point: Point) -> f64 {
    let [ax, ay, x, y] = [aim.x, aim.y, point.x, point.y].map(Num::to_f64);
    let [ax, ay] = [ax, ay].map(|it| it / ax.hypot(ay));
    let along = (ax * x + ay * y).clamp(0.0, length);
    (x - ax * along).hypot(y - ay * along)
}

fn penned(speed: i32, pen: [Point; 3]) -> World {
    let text = format!(
        r#"
        game.speed = "Speed"
        attributes.Speed.default = {speed}
        projectiles.Dart = {{ speed = {speed}, turn = 720, relation = "others", pierce = 9 }}
        abilities.Throw = {{ target.kind = "point", on_release.launch = "Dart" }}
        abilities.Tap.target = {{ kind = "point", range = 1, approach = true }}
        [abilities.Dash]
        target.kind = "point"
        on_release = {{ push = {{ toward = "point", speed = {speed} }}, to = "self" }}
        [abilities.Recoil]
        target.kind = "point"
        on_release = {{ push = {{ away = "point", speed = {speed}, distance = 50 }}, to = "self" }}
        "#
    );
    let mut world = World::new(Rules::from_toml(&text).unwrap(), 0);
    world.set_walls([0, 1, 2].map(|at| Wall::new(pen[at], pen[(at + 1) % 3]))).unwrap();
    world
}

proptest! {
    #![proptest_config(config(128))]

    #[test]
    fn no_projectile_tunnels(
        speed in speed(),
        radii in [0..3_i32, 0..4],
        range in 1..40_i32,
        aim in point(20),
        crowd in vec(point(20), 1..30),
    ) {
        prop_assume!(aim != Point::from([0, 0]));
        let rules = Rules::from_toml(&format!(
            "units.Post.radius = {}\n[projectiles.Dart]\n\
             radius = {}\nspeed = {speed}\nrange = {range}\nturn = 0\npierce = 99",
            radii[0], radii[1],
        )).unwrap();
        let mut world = World::new(rules.clone(), 0);
        let archer = world.spawn(Spawn::new().team(1).at([0, 0])).unwrap();
        let marker = world.spawn(Spawn::new().at(aim)).unwrap();
        let post = Spawn::unit(rules.unit("Post").unwrap()).team(2);
        let posts: Vec<_> = crowd.iter().map(|&at| world.spawn(post.clone().at(at)).unwrap()).collect();
        world.submit(Action::launch(rules.projectile("Dart").unwrap()).by(archer).to(marker)).unwrap();
        let mut struck = Vec::new();
        for _ in 0..45 {
            world.step().unwrap();
            let landings = world.events().filter(|event| event.kind == EventKind::Landed);
            struck.extend(landings.filter_map(|event| event.other));
        }
        assert_eq!(world.projectiles().count(), 0);
        for (post, at) in posts.into_iter().zip(crowd) {
            let depth = f64::from(radii[0] + radii[1]) - miss_distance(aim, range.into(), at);
            let hits = struck.iter().filter(|&&it| it == post).count();
            assert!(hits == usize::from(depth > 0.0) || (depth.abs() < 1e-3 && hits < 2), "{at}");
        }
    }

    #[test]
    fn nobody_and_nothing_crosses_a_wall(
        speed in speed(),
        pen in [point(12), point(12), point(12)],
        outside in point(14),
        orders in vec((0..2_usize, 0..8_usize, point(14), 1..4), 1..25),
    ) {
        let [a, b, c] = pen;
        let third = |sum: Num| sum / Num::from_int(3);
        let starts = [Point::new(third(a.x + b.x + c.x), third(a.y + b.y + c.y)), outside];
        prop_assume!(within(pen, starts[0]) == 1 && within(pen, outside) == -1);
        let mut world = penned(speed, pen);
        let abilities: Vec<_> = world.rules().abilities().collect();
        let spawn = abilities.iter().fold(Spawn::new(), |spawn, &ability| spawn.ability(ability));
        let units = starts.map(|at| world.spawn(spawn.clone().at(at)).unwrap());
        for (who, verb, goal, ticks) in orders {
            let (unit, corner) = (units[who], pen[ticks as usize % 3]);
            world.submit(match verb {
                0..4 => Order::activate(unit, abilities[verb]).at_point(goal),
                4 => Order::move_to(unit, goal),
                5 => Order::move_to(unit, corner),
                6 => Order::move_along(unit, [corner, goal]),
                _ => Order::chase(unit, units[1 - who], 0),
            }).unwrap();
            for _ in 0..ticks {
                world.step().unwrap();
                assert_eq!(units.map(|unit| within(pen, world.position(unit).unwrap())), [1, -1]);
                for dart in world.projectiles() {
                    let home = if dart.source == Some(units[0]) { 1 } else { -1 };
                    assert_ne!(within(pen, dart.position.unwrap()), -home);
                }
                assert!(world.events().all(|it| it.kind != EventKind::Landed || it.other.is_none()));
            }
        }
    }
}
