//! Rules that loop or explode cost bounded work, and say so.

use lockcast::{Action, Capacity, Error, Limit, Subject};

use super::*;

const STEPS: usize = 5_000;

/// Applies `Bomb`, and gives the limits that the tick reports.
fn detonate(rules: &str) -> (World, Vec<Limit>) {
    let mut world = world(&format!(
        "game.limits = {{ steps = {STEPS}, waiting = 100, instances = 50 }}\n{rules}"
    ));
    let hero = world.spawn(Spawn::new()).unwrap();
    world.submit(Action::apply(world.rules().effect("Bomb").unwrap()).to(hero).by(hero)).unwrap();
    world.step().unwrap();
    assert!(world.events().len() <= 3 * STEPS);
    let name = |event: Event| match event.name {
        Some(Subject::Limit(limit)) => limit,
        other => panic!("a limit is named {other:?}"),
    };
    let limits = events(&world, EventKind::Limit).into_iter().map(name).collect();
    (world, limits)
}

#[test]
fn an_effect_that_applies_itself_twice_runs_out_of_steps_and_the_next_tick_is_quiet() {
    let (mut world, limits) = detonate("effects.Bomb.on_apply = { apply = \"Bomb\", repeat = 2 }");
    assert_eq!(limits, [Limit::Steps]);
    world.step().unwrap();
    assert_eq!(world.events().len(), 0);
}

#[test]
fn seven_triggers_that_feed_each_other_run_out_of_steps() {
    let triggers = ["{ on = \"signal\", do = { signal = \"Go\" } }"; 7].join(", ");
    let rules = format!(
        "effects.Bomb = {{ duration = \"infinite\", on_apply = {{ signal = \"Go\" }}, triggers = [{triggers}] }}"
    );
    assert_eq!(detonate(&rules).1, [Limit::Steps]);
}

#[test]
fn a_huge_repeat_stops_at_the_limit_whether_it_runs_now_or_later() {
    let now = "effects.Bomb.on_apply = { signal = \"Go\", repeat = 2000000000, to = \"other\" }";
    assert_eq!(detonate(now).1, [Limit::Steps]);
    let (mut world, limits) = detonate(
        "effects.Bomb.on_apply = { signal = \"Go\", repeat = 2000000000, after = \"1t\" }",
    );
    assert_eq!(limits, [Limit::Waiting]);
    world.step().unwrap();
    assert_eq!(events(&world, EventKind::Signal).len(), 100);
}

#[test]
fn an_intercept_that_recurs_stops_before_the_stack_does_whatever_the_depth_limit() {
    let rules = r#"
        game.limits.depth = 1000000
        [effects.Bomb]
        duration = "infinite"
        on_apply = { heal = 1 }
        intercepts = { on = "heal", recursive = true, do = { heal = 1 } }
    "#;
    let mut world = world(rules);
    world.spawn(Spawn::new().effect(world.rules().effect("Bomb").unwrap())).unwrap();
    world.step().unwrap();
    assert_eq!(events(&world, EventKind::Limit)[0].name, Some(Limit::Depth.into()));
}

#[test]
fn the_hosts_spawn_past_the_limit_is_an_error() {
    let mut world = world("game.limits.entities = 1");
    world.spawn(Spawn::new()).unwrap();
    assert_eq!(world.spawn(Spawn::new()), Err(Error::TooManyEntities(1)));
}

#[test]
fn asking_for_more_room_than_there_is_changes_nothing() {
    let (mut world, mut capacity) = (world(""), Capacity::default());
    (capacity.entities, capacity.instances) = (usize::MAX, usize::MAX);
    (capacity.commands_per_tick, capacity.steps_per_tick) = (usize::MAX, usize::MAX);
    world.reserve_capacity(capacity);
    let hero = world.spawn(Spawn::new()).unwrap();
    world.submit(Action::damage(1).to(hero)).unwrap();
    world.step().unwrap();
    assert_eq!(value(&world, hero, "Health"), 99.into());
}
