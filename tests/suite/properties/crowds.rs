//! Opting in to the built-in space changes no result.
//!
//! A game that does not opt in is asked about each candidate, and has every aura worked out on
//! every tick. So it is the reference for the index's searches and for the narrowed aura pass.

use lockcast::{
    Action, Calc, Entity, Error, EventKind, Game, Hook, Num, Operation, Order, Outbox, Point,
    Rules, Spawn, View, World,
};
use proptest::prelude::*;

use super::config;
use super::determinism::assert_same;
use super::generate::{Dice, Host, case, make_moves, seed, step};

/// [`Host`], without the opt-in.
struct Asked;

impl Game for Asked {
    fn supplies(&self, calc: &str) -> bool {
        Host.supplies(calc)
    }

    fn calc(&self, call: &Calc<'_>, world: &View) -> Num {
        Host.calc(call, world)
    }

    fn hook(&mut self, hook: &Hook<'_>, world: &View, out: &mut Outbox<'_>) -> Result<(), Error> {
        Host.hook(hook, world, out)
    }
}

#[track_caller]
fn step_both([indexed, asked]: &mut [World; 2]) {
    asked.step_with(&mut Asked).unwrap();
    assert_eq!(step(indexed), asked.events().collect::<Vec<_>>(), "tick {}", asked.tick());
    assert_same(indexed, asked);
}

const CROWD: &str = r#"
[attributes]
Health = { default = 30, min = 0 }
Speed = { default = 30 }
Reach = { default = 3 }
Armor = {}

[effects]
Warm = { duration = "infinite", tags = "Kind", modifiers = { attribute = "Armor", add = 1 } }
Cold = { duration = "infinite", modifiers = { attribute = "Speed", multiply = 0.5 } }
Seen = { duration = "infinite", modifiers = { attribute = "Reach", add = 1 } }
Numb = { duration = "3t", immune_to = "Kind" }
Hearth = { duration = "infinite", aura = { effect = "Warm", radius = 4, relation = "ally" } }
Frost = { duration = "infinite", aura = { effect = "Cold", radius = 3, relation = "enemy" } }
Torch = { duration = "6t", aura = { effect = "Warm", radius = 5, relation = "any", priority = 1, when = "not same(source, target)" } }

[projectiles.Dart]
speed = 40
turn = 0
range = 9
radius = 0.5
pierce = 2
on_hit = { damage = 4 }

[abilities]
Throw = { cooldown = "7t", target = { kind = "entity", relation = "enemy", range = 4 }, on_release = { launch = "Dart" } }
Arc = { cooldown = "9t", target = { kind = "entity", relation = "enemy", range = 3 }, on_release = { damage = 3, to = { jumps = 4, radius = 4, relation = "enemy" } } }
Burst = { on_release = { damage = 6, to = { around = "self", radius = 6, count = 3, relation = "others" } } }

[units]
Post = { abilities = "Burst", radius = 0.5 }
Tower = { abilities = "Burst", radius = 2 }
Raider = { abilities = ["Arc", "Throw"], radius = 1, bot = { sight = 12, reach = 1, think = "3t", priorities = [{ ability = "Arc" }, { ability = "Throw" }] } }
"#;

/// Rules differ in what their auras read, since that decides which writes count as changes.
const READING_AURAS: [&str; 4] = [
    "",
    r#"effect = "Seen", radius = "self.Reach", relation = "ally", priority = "source.Health""#,
    r#"effect = "Seen", radius = 4, relation = "any", when = "target.Health < 30""#,
    r#"effect = "Seen", radius = 6, relation = "any", when = "distance(self, target) > 2""#,
];

fn crowd_rules(dice: &mut Dice) -> Rules {
    let (edition, measure) = (dice.between(1, 2), dice.pick(&["", "measure = \"edges\""]));
    let game =
        format!("[game]\nedition = {edition}\nlife = \"Health\"\nspeed = \"Speed\"\n{measure}\n");
    let eye = match dice.pick(&READING_AURAS) {
        "" => String::new(),
        keys => format!("[effects.Eye]\nduration = \"infinite\"\naura = {{ {keys} }}"),
    };
    Rules::from_toml(&(game + CROWD + &eye)).unwrap_or_else(|error| panic!("{error}"))
}

/// On a lattice, so that many distances tie and many fall exactly on a radius.
fn spot(dice: &mut Dice) -> Point {
    Point::new(dice.between(-30, 30), dice.between(-30, 30))
}

fn recruit(rules: &Rules, dice: &mut Dice) -> Spawn {
    let name = if dice.chance(1) { "Raider" } else { dice.pick(&["Post", "Post", "Tower"]) };
    let spawn = Spawn::unit(rules.unit(name).unwrap()).team(dice.pick(&[0, 1, 1, 2, 3, 33]));
    let spawn = if dice.chance(98) { spawn.at(spot(dice)) } else { spawn };
    let aura = dice.pick(&["Hearth", "Hearth", "Frost", "Torch", "Eye"]);
    let aura =
        rules.effect(aura).ok().filter(|&aura| rules.name(aura) != Some("Eye") || dice.chance(10));
    aura.into_iter().fold(spawn, Spawn::effect)
}

fn disturb(world: &mut World, dice: &mut Dice) {
    let (rules, everyone) = (world.rules().clone(), world.entities().collect::<Vec<Entity>>());
    let (unit, other) = (dice.pick(&everyone), dice.pick(&everyone));
    let effect = |name| rules.effect(name).unwrap();
    let action = match dice.below(16) {
        0 => return world.spawn(recruit(&rules, dice)).map(drop).unwrap(),
        1 => return world.set_position(unit, spot(dice)).unwrap(),
        2 => return world.submit(Order::move_to(unit, spot(dice))).unwrap(),
        3 => return world.submit(Order::activate(unit, rules.ability("Burst").unwrap())).unwrap(),
        4 => Action::damage(dice.pick(&[5, 100])),
        5 => Action::revive(30),
        6 => Action::despawn(),
        7 => Action::team(dice.pick(&[0, 1, 2])),
        8 => Action::modify(rules.attribute("Reach").unwrap(), Operation::Add, dice.between(-2, 2)),
        9 => Action::apply(effect("Numb")),
        10..14 => {
            let Some(at) = world.position(unit) else { return };
            let mut near = |part: Num| part + Num::ratio(dice.between(-4, 4), 4);
            return world.set_position(unit, Point::new(near(at.x), near(at.y))).unwrap();
        }
        _ => Action::apply(effect(dice.pick(&["Torch", "Frost"]))),
    };
    world.submit(action.to(unit).by(other)).unwrap();
}

proptest! {
    #![proptest_config(config(16))]

    #[test]
    fn opting_in_changes_nothing_under_any_rules(case in case()) {
        let mut worlds = [case.world(), case.world()];
        for moves in &case.ticks {
            worlds.iter_mut().for_each(|world| make_moves(world, moves));
            step_both(&mut worlds);
        }
    }
}

proptest! {
    #![proptest_config(config(8))]

    #[test]
    fn opting_in_changes_nothing_in_a_crowd(seed in seed()) {
        let mut dice = Dice(seed);
        let rules = crowd_rules(&mut dice);
        let mut world = World::new(rules.clone(), seed);
        for _ in 0..300 {
            world.spawn(recruit(&rules, &mut dice)).unwrap();
        }
        let mut worlds = [world.clone(), world];
        let (mut checkpoints, mut ended) = (worlds.each_mut().map(World::checkpoint), 0);
        for _ in 0..40 {
            for seed in (0..dice.below(4)).map(|_| dice.bits()) {
                worlds.iter_mut().for_each(|world| disturb(world, &mut Dice(seed)));
            }
            step_both(&mut worlds);
            ended += worlds[0].events().filter(|event| event.kind == EventKind::Ended).count();
            match dice.below(20) {
                0 => worlds.iter_mut().zip(checkpoints).for_each(|(world, it)| world.restore(it).unwrap()),
                1..8 => checkpoints = worlds.each_mut().map(World::checkpoint),
                _ => {}
            }
        }
        assert!(ended > 0, "auras came and went");
    }
}
