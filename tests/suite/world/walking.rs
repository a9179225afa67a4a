//! Crowds of solid units, and what a game can ask about the ground.

use lockcast::def::Blocks;
use lockcast::{
    Decision, Entity, EventKind, Game, Num, Order, Point, Rules, Site, Spawn, View, Wall, World,
};

const RULES: &str = r#"
    game = { edition = 2, speed = "Speed" }
    attributes.Speed.default = 5
    units.Man = { radius = 0.5, solid = true }
    units.Smoke.wall = { length = 4, blocks = "sight" }
"#;

fn world(walls: &[[i32; 4]]) -> World {
    let mut world = World::new(Rules::from_toml(RULES).unwrap(), 0);
    world.set_walls(walls.iter().map(|&[a, b, c, d]| Wall::new([a, b], [c, d]))).unwrap();
    world
}

/// A block with a tenth of a unit between bodies.
fn block(world: &mut World, [x, y]: [i32; 2], count: i32, rows: i32) -> Vec<Entity> {
    let man = world.rules().unit("Man").unwrap();
    let at = |n: i32| {
        Point::new(Num::ratio(10 * x + n / rows * 11, 10), Num::ratio(10 * y + n % rows * 11, 10))
    };
    (0..count).map(|n| world.spawn(Spawn::unit(man).at(at(n))).unwrap()).collect()
}

fn positions(world: &World) -> Vec<Point> {
    world.entities().filter_map(|unit| world.position(unit)).collect()
}

/// Steps until nobody has moved for two seconds, and gives how many arrived.
fn settle(world: &mut World, most_ticks: u32) -> usize {
    let (mut arrived, mut still) = (0, 0);
    while still < 40 {
        let before = positions(world);
        world.step().unwrap();
        arrived += world.events().filter(|it| it.kind == EventKind::Arrived).count();
        let moved = positions(world).iter().zip(&before).filter(|(now, then)| now != then).count();
        still = if moved == 0 { still + 1 } else { 0 };
        assert!(world.tick() < most_ticks, "{moved} still move, and {arrived} have arrived");
    }
    let all = positions(world);
    let gaps = (1..all.len()).flat_map(|at| all[..at].iter().map(|it| it.distance(all[at])).min());
    assert!(gaps.min().is_none_or(|least| least > Num::ratio(98, 100)), "some stand in each other");
    arrived
}

#[test]
fn two_hundred_get_through_a_door_and_gather_beyond_it() {
    let mut world = world(&[[0, 1, 0, 60], [0, -1, 0, -60]]);
    let units = block(&mut world, [-20, -8], 200, 15);
    units.iter().for_each(|&unit| world.submit(Order::move_to(unit, [20, 0])).unwrap());
    let arrived = settle(&mut world, 1500);
    let furthest = positions(&world).iter().map(|at| at.distance([20, 0].into())).max().unwrap();
    assert!(arrived == 200 && furthest < 12.into(), "{arrived} arrived, one {furthest} away");
}

#[test]
fn two_groups_pass_each_other_in_a_corridor() {
    let mut world = world(&[[-60, -1, 60, -1], [-60, 3, 60, 3]]);
    let sides =
        [(block(&mut world, [-20, 0], 30, 3), 20), (block(&mut world, [10, 0], 30, 3), -20)];
    for (units, x) in &sides {
        world.submit(Order::move_to(units[0], [*x, 1]).group(units.iter().copied())).unwrap();
    }
    assert_eq!(settle(&mut world, 800), 60);
    for (units, x) in sides {
        assert!(
            units
                .iter()
                .all(|&unit| (world.position(unit).unwrap().x - x.into()).abs() < 10.into())
        );
    }
}

#[test]
fn a_horde_closes_round_its_quarry_and_comes_to_rest() {
    let mut world = world(&[]);
    let (hero, horde) = (block(&mut world, [0, 0], 1, 1)[0], block(&mut world, [8, -5], 100, 10));
    horde.iter().for_each(|&unit| world.submit(Order::chase(unit, hero, 0)).unwrap());
    settle(&mut world, 600);
    let at = world.position(hero).unwrap();
    assert!(world.within(at, Num::ratio(12, 10)).len() >= 5, "the hero and at least four round it");
    assert_eq!(world.within(at, 16).len(), 101);
}

#[test]
fn a_hundred_on_one_spot_spread_out() {
    let mut world = world(&[]);
    (0..100).for_each(|_| drop(block(&mut world, [0, 0], 1, 1)));
    settle(&mut world, 600);
    assert_eq!(world.within([0, 0], 9).len(), 100);
}

#[test]
fn a_column_that_touches_keeps_its_formation() {
    let mut world = world(&[]);
    let units = block(&mut world, [0, 0], 25, 5);
    let before = positions(&world);
    let goal = Point::new(Num::ratio(222, 10), Num::ratio(122, 10));
    world.submit(Order::move_to(units[0], goal).group(units.iter().copied())).unwrap();
    assert_eq!(settle(&mut world, 140), 25);
    for (from, to) in before.into_iter().zip(positions(&world)) {
        assert!(
            to.distance(Point::new(from.x + 20.into(), from.y + 10.into())) < Num::ratio(1, 100)
        );
    }
}

#[test]
fn a_group_order_takes_at_most_six_bytes_for_each_unit() {
    let mut world = world(&[]);
    let units = block(&mut world, [0, 0], 1025, 32);
    let (alone, rules) = (Order::move_to(units[9], [5, 5]), world.rules());
    let order = alone.clone().group(units[..1024].iter().rev().copied());
    let bytes = order.to_bytes(rules).unwrap();
    assert!(bytes.len() <= 6 * 1024, "{}", bytes.len());
    assert_eq!(Order::from_bytes(&bytes, rules).unwrap(), order);
    assert!(order.units().eq(units[..1024].iter().copied()));
    assert!(alone.group(units).to_bytes(rules).unwrap_err().to_string().contains("1,024 units"));
}

#[test]
fn a_game_can_ask_for_a_path_and_a_ray() {
    let mut world = world(&[[4, -20, 4, 3]]);
    let smoke = world.spawn(Spawn::unit(world.rules().unit("Smoke").unwrap()).at([2, 0])).unwrap();
    world.step().unwrap();
    let route = world.path([0, 0], [8, 0], 0);
    assert!(route.reaches && (route.length - 10.into()).abs() < Num::ratio(1, 100));
    assert_eq!(route.points.last(), Some(&[8, 0].into()));
    let hit = |what| world.ray_cast([0, 0], [8, 0], what).map(|it| (it.point.to_string(), it.unit));
    assert_eq!(hit(Blocks::Sight), Some(("[1.999, 0]".into(), Some(smoke))));
    assert_eq!(hit(Blocks::Walk), Some(("[3.999, 0]".into(), None)));
    assert_eq!(world.ray_cast([0, 5], [8, 5], Blocks::Sight), None);
}

#[test]
fn a_queued_order_previews_as_waiting() {
    let mut world = world(&[]);
    let unit = block(&mut world, [0, 0], 1, 1)[0];
    let queued = Order::move_to(unit, [0, 9]).queue();
    assert_eq!(world.preview(queued.clone()).unwrap().decision, Decision::Starts);
    world.submit(Order::move_to(unit, [9, 0])).unwrap();
    assert_eq!(world.preview(queued.clone()).unwrap().decision, Decision::Waits);
}

#[test]
fn the_games_route_overrides_a_move_and_a_chase() {
    struct Scenic;
    impl Game for Scenic {
        fn route(&self, _: Entity, _: Site, _: &View) -> Option<Vec<Point>> {
            Some(vec![[0, 5].into()])
        }
    }
    for chases in [false, true] {
        let mut world = world(&[]);
        let [unit, quarry] = [[0, 0], [5, 5]].map(|at| world.spawn(Spawn::new().at(at)).unwrap());
        world
            .submit(if chases {
                Order::chase(unit, quarry, 0)
            } else {
                Order::move_to(unit, [5, 5])
            })
            .unwrap();
        for expected in [[0, 5], [5, 5]] {
            (0..20).for_each(|_| world.step_with(&mut Scenic).unwrap());
            assert_eq!(world.position(unit), Some(expected.into()));
        }
    }
}
