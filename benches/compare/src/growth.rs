//! Awkward shapes of work, each at two sizes, to show whether time grows faster than the work.

use std::fmt::Write;

use lockcast::{Action, Entity, Operation, Order, Rules, Spawn, World};

use crate::timing::{column_median, microseconds, print_growth};
use crate::{Figure, battle, counting};

type Case = (&'static str, [usize; 2], fn(usize) -> f64);

const CASES: [Case; 8] = [
    ("instances that add, on one entity, on and off", [1_000, 4_000], |count| pile(count, "Add")),
    ("instances that multiply, likewise", [1_000, 4_000], |count| pile(count, "Multiply")),
    ("instances with a trigger, likewise", [1_000, 4_000], |count| pile(count, "Listen")),
    ("effects in the rules, to load", [1_000, 10_000], load),
    ("units on one spot, one blast on all", [1_000, 10_000], blast),
    ("units on one spot, all walking off", [1_000, 10_000], scatter),
    ("arena bots on one spot, a tick", [1_000, 10_000], brawl),
    ("unchanging live modifiers, a tick", [1_000, 10_000], live),
];

const RULES: &str = r#"
    game = { speed = "Speed" }
    attributes = { Power = { default = 1 }, Speed = { default = 5 } }
    [effects]
    Add = { duration = "5t", modifiers = { attribute = "Power", add = 1 } }
    Multiply = { duration = "5t", modifiers = { attribute = "Power", multiply = 1.001 } }
    Listen = { duration = "5t", triggers = { on = "signal", do = { modify = "Power", add = 1 } } }
    Live = { duration = "infinite", modifiers = { attribute = "Speed", add = "source.Power", live = true } }
    Blast = { on_apply = { modify = "Power", add = 1, to = { around = "self", radius = 5, relation = "any" } } }
"#;

pub fn measure() -> Vec<Figure> {
    println!("\ngrowth, microseconds");
    for (name, sizes, run) in CASES {
        let rounds: Vec<_> = (0..3).map(|_| sizes.map(run)).collect();
        print_growth(name, sizes, [0, 1].map(|at| column_median(&rounds, at)));
    }
    let rules = Rules::from_toml(&large_rules(10_000)).unwrap();
    let (_world, heap) = counting::count(|| crowd(&rules, 1_024, Spawn::new()).0);
    println!(
        "  bytes an entity, with 200 attributes, 2,000 tags and 10,000 effects: {}",
        heap.bytes / 1_024
    );
    Vec::new()
}

fn crowd(rules: &Rules, count: usize, spawn: Spawn) -> (World, Vec<Entity>) {
    let mut world = World::new(rules.clone(), 1);
    let entities = (0..count).map(|_| world.spawn(spawn.clone()).unwrap()).collect();
    (world, entities)
}

fn ticks(world: &mut World, count: usize) -> f64 {
    microseconds(|| (0..count).for_each(|_| world.step().unwrap()))
}

fn pile(count: usize, effect: &str) -> f64 {
    let rules = Rules::from_toml(RULES).unwrap();
    let (mut world, entities) = crowd(&rules, 1, Spawn::new());
    let apply = Action::apply(rules.effect(effect).unwrap()).to(entities[0]);
    (0..count).for_each(|_| world.submit(apply.clone()).unwrap());
    let time = ticks(&mut world, 6);
    assert!(world.events().len() >= count && world.effects(entities[0]).next().is_none());
    time
}

/// One attribute for every 50 effects, and one tag for every 5.
fn large_rules(effects: usize) -> String {
    let (attributes, tags) = (effects / 50, effects / 5);
    let mut text = String::from("[attributes]\n");
    (0..attributes).for_each(|at| writeln!(text, "A{at} = {{ default = 10, min = 0 }}").unwrap());
    for at in 0..effects {
        let (attribute, tag) = (at % attributes, at % tags);
        writeln!(text, "[effects.E{at}]\nduration = \"3s\"\ngrants_tags = \"T{tag}\"").unwrap();
        writeln!(text, "modifiers = {{ attribute = \"A{attribute}\", add = \"level * 2\" }}")
            .unwrap();
    }
    text
}

fn load(effects: usize) -> f64 {
    let text = large_rules(effects);
    microseconds(|| Rules::from_toml(&text).unwrap())
}

fn blast(count: usize) -> f64 {
    let rules = Rules::from_toml(RULES).unwrap();
    let (mut world, entities) = crowd(&rules, count, Spawn::new().at([0, 0]));
    world.submit(Action::apply(rules.effect("Blast").unwrap()).to(entities[0])).unwrap();
    let time = ticks(&mut world, 1);
    assert!(world.events().len() > count);
    time
}

fn scatter(count: usize) -> f64 {
    let (mut world, entities) =
        crowd(&Rules::from_toml(RULES).unwrap(), count, Spawn::new().at([0, 0]));
    entities.iter().for_each(|&unit| world.submit(Order::move_to(unit, [100, 0])).unwrap());
    ticks(&mut world, 10) / 10.0
}

fn brawl(count: usize) -> f64 {
    let rules = battle::arena();
    let (mut world, heroes) = (World::new(rules.clone(), 1), battle::heroes(&rules));
    for at in 0..count {
        world.spawn(Spawn::unit(heroes[at % 5]).team(at as u16 % 2 + 1).at([0, 0])).unwrap();
    }
    ticks(&mut world, 1)
}

fn live(count: usize) -> f64 {
    let rules = Rules::from_toml(RULES).unwrap();
    let (mut world, entities) =
        crowd(&rules, count, Spawn::new().effect(rules.effect("Live").unwrap()));
    ticks(&mut world, 2);
    let time = ticks(&mut world, 1_000) / 1_000.0;
    world
        .submit(
            Action::modify(rules.attribute("Power").unwrap(), Operation::Add, 1).to(entities[0]),
        )
        .unwrap();
    world.step().unwrap();
    assert_eq!(world.current(entities[0], rules.attribute("Speed").unwrap()), Some(7.into()));
    time
}
