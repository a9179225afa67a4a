//! A game that owns part of space.

use lockcast::{Action, Game, Order, Point, Reason, Site, Stance, View, Wall};

use super::*;

const MORE: &str = r#"
[abilities.Shoot]
target = { kind = "entity", relation = "enemy", range = 10, line_of_sight = true }
on_release = { damage = 10 }

[abilities.Seek]
target = { kind = "entity", range = 2, approach = true }
on_release = { damage = 10 }

[abilities.Blast]
on_release = { damage = 10, to = { around = "self", radius = 5, relation = "others" } }
"#;

#[derive(Default)]
struct Own {
    movement: bool,
    distance: Option<Num>,
    sees: Option<bool>,
    stance: Option<Stance>,
    nearby: Option<Vec<Entity>>,
    route: Option<Vec<Point>>,
}

impl Game for Own {
    fn owns_movement(&self) -> bool {
        self.movement
    }

    fn distance(&self, _: Site, _: Site, _: &View) -> Option<Num> {
        self.distance
    }

    fn sees(&self, _: Site, _: Site, _: &View) -> Option<bool> {
        self.sees
    }

    fn stance(&self, _: Entity, _: Entity, _: &View) -> Option<Stance> {
        self.stance
    }

    fn nearby(&self, _: Site, _: Num, _: &View) -> Option<Vec<Entity>> {
        self.nearby.clone()
    }

    fn route(&self, _: Entity, _: Site, _: &View) -> Option<Vec<Point>> {
        self.route.clone()
    }
}

/// A hero and a neutral 12 apart, with a wall between them.
fn field(ability: &str) -> (World, Entity, Entity, Order) {
    let mut world = world(MORE);
    world.set_walls([Wall::new(Point::new(6, -2), Point::new(6, 2))]).unwrap();
    let hero = world.spawn(with_abilities(&world, &[ability]).at([0, 0])).unwrap();
    let other = world.spawn(Spawn::new().at([12, 0])).unwrap();
    let order = Order::activate(hero, world.rules().ability(ability).unwrap()).at(other);
    (world, hero, other, order)
}

#[test]
fn the_game_can_answer_for_relation_distance_and_sight() {
    let (world, _, _, shoot) = field("Shoot");
    let reasons = |game: Own| {
        world.preview_with(shoot.clone(), &game).unwrap().reasons.iter().collect::<Vec<_>>()
    };
    let (invalid, far, hidden) = (Reason::InvalidTarget, Reason::OutOfRange, Reason::NoLineOfSight);
    assert_eq!(reasons(Own::default()), [invalid, far, hidden]);
    assert_eq!(reasons(Own { stance: Some(Stance::Enemy), ..Own::default() }), [far, hidden]);
    assert_eq!(reasons(Own { distance: Some(10.into()), ..Own::default() }), [invalid, hidden]);
    assert_eq!(reasons(Own { sees: Some(true), ..Own::default() }), [invalid, far]);
}

#[test]
fn repeated_stale_and_distant_entities_from_the_game_are_dropped() {
    let (mut world, hero, far, blast) = field("Blast");
    let [near, gone] = [(); 2].map(|()| world.spawn(Spawn::new().at([1, 0])).unwrap());
    world.submit(Action::despawn().to(gone)).unwrap();
    world.submit(blast).unwrap();
    world
        .step_with(&mut Own { nearby: Some(vec![near, gone, far, near, hero]), ..Own::default() })
        .unwrap();
    assert!(events(&world, EventKind::Damaged).iter().map(|event| event.entity).eq([Some(near)]));

    world
        .set_positions(&[
            (gone, Point::new(1, 1)),
            (near, Point::new(2, 2)),
            (near, Point::new(3, 3)),
        ])
        .unwrap();
    assert_eq!(world.position(near), Some(Point::new(3, 3)));
}

#[test]
fn an_approach_takes_the_games_route_round_a_wall() {
    for (route, health) in [(None, 100), (Some(vec![Point::new(-2, 4), Point::new(7, 4)]), 90)] {
        let (mut world, _, other, seek) = field("Seek");
        let mut game = Own { route, ..Own::default() };
        world.submit(seek).unwrap();
        (0..40).for_each(|_| world.step_with(&mut game).unwrap());
        assert_eq!(value(&world, other, "Health"), health.into());
    }
}

#[test]
fn a_game_that_owns_movement_reads_the_goal_and_still_gets_the_events() {
    let (mut world, hero, other, _) = field("Seek");
    let mut game = Own { movement: true, ..Own::default() };
    world.submit(Order::chase(hero, other, 1)).unwrap();
    world.step_with(&mut game).unwrap();
    assert_eq!(
        (world.position(hero), world.destination(hero)),
        (Some(Point::new(0, 0)), world.position(other))
    );
    world.set_position(hero, [11, 0]).unwrap();
    world.step_with(&mut game).unwrap();
    assert_eq!(events(&world, EventKind::Reached).len(), 1);
}

#[test]
fn range_is_exact_at_the_edge_of_the_world() {
    let mut world = world(MORE);
    let shoot = world.rules().ability("Shoot").unwrap();
    let hero =
        world.spawn(Spawn::new().ability(shoot).team(1).at([1_000_000, -1_000_000])).unwrap();
    let beyond = Point::new(999_994, "-999991.999".parse::<Num>().unwrap());
    for (at, ready) in [
        (Point::new(999_994, -999_992), true),
        (beyond, false),
        (Point::new(-1_000_000, 1_000_000), false),
    ] {
        let foe = world.spawn(Spawn::new().team(2).at(at)).unwrap();
        assert_eq!(world.preview(Order::activate(hero, shoot).at(foe)).unwrap().is_ready(), ready);
    }
}
