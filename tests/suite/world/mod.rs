//! The library as a game uses it.

mod action_bar;
mod commands;
mod crowds;
mod game;
mod limits;
mod players;
mod profile;
mod reads;
mod rollback;
mod space;
mod systems;
mod walking;

use lockcast::{Entity, Event, EventKind, Num, Rules, Spawn, World};

const RULES: &str = r#"
[game]
life = "Health"
speed = "Speed"
tags = ["State.Wet", "State.Wet.Soaked"]

[attributes]
Health = { default = 100, min = 0, max = 100 }
Mana = { default = 50, min = 0 }
Speed = { default = 20 }
Carry = { derived = "Mana * 2" }

[abilities.Zap]
cost = { Mana = 20 }
cooldown = "10t"
target = { kind = "entity" }
on_release = { damage = 10 }

[abilities.Poke]
target = { kind = "entity" }
on_release = { damage = 1 }
"#;

/// A world on the common rules and `more`.
fn world(more: &str) -> World {
    let rules = Rules::builder().toml("common.toml", RULES).toml("more.toml", more).build();
    World::new(rules.unwrap_or_else(|error| panic!("{error}")), 7)
}

fn with_abilities(world: &World, names: &[&str]) -> Spawn {
    names.iter().map(|name| world.rules().ability(name).unwrap()).fold(Spawn::new(), Spawn::ability)
}

fn value(world: &World, entity: Entity, attribute: &str) -> Num {
    world.current(entity, world.rules().attribute(attribute).unwrap()).unwrap()
}

fn events(world: &World, kind: EventKind) -> Vec<Event> {
    world.events().filter(|event| event.kind == kind).collect()
}

fn steps(world: &mut World, ticks: u32) {
    (0..ticks).for_each(|_| world.step().unwrap());
}

#[test]
fn a_world_is_plain_data() {
    fn plain<T: Clone + Send + Sync + 'static>(value: T) -> T {
        value
    }
    let world = world("");
    assert_eq!(plain(world.clone()).checksum(), world.checksum());
}
