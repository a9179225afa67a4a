//! The short cuts for plain steps, and the running sums of crowded entities, change no result.

use lockcast::{Action, Entity, Num, Operation, Rules, Spawn, World};
use proptest::prelude::*;

use super::config;
use super::determinism::{assert_same, reloaded};
use super::generate::{Dice, seed};

/// Plain effects on every sort of attribute, and effects that each rule a short cut out.
const RULES: &str = r#"
[game]
life = "Health"
limits = { steps = 9, instances = 7 }

[attributes]
Cap = { default = 60 }
Health = { default = 40, min = 0, max = "Cap" }
Mana = { default = 5, min = -3, max = 9.5 }
Armor = { default = 1.1, max = 4 }
Heard = {}

[damage]
Cut = { tags = "Bad", crit = "amount > 9", amount = "amount * 3 / (2 + target.Armor)" }
Sap = { attribute = "Mana" }

[effects]
Prick = { tags = "Bad", modifiers = { attribute = "Health", add = -7.3 } }
Sip = { modifiers = { attribute = "Mana", multiply = 1.7 } }
Grow = { modifiers = { attribute = "Cap", add = -1 } }
Plate = { tags = "Bad", duration = "3t", modifiers = { attribute = "Armor", multiply = 1.3 } }
Frail = { duration = "2t", modifiers = { attribute = "Health", add = -25 } }
Shrunk = { duration = "2t", modifiers = { attribute = "Cap", multiply = 0.5 } }
Bleed = { duration = "6t", period = "2t", period_modifiers = { attribute = "Health", add = "-4 * level" } }
Flow = { duration = "5t", period = "1t", period_modifiers = { attribute = "Mana", add = -0.7 }, active_when = "self.Health > 20" }
Wilt = { duration = "4t", period = "2t", period_modifiers = { attribute = "Cap", add = -1 } }
Drip = { duration = "5.5t", period = "1.5t", period_modifiers = { attribute = "Mana", add = 1 } }
Trickle = { duration = "3.5t", period = "2t", period_modifiers = { attribute = "Health", add = 1 } }
Relay = { on_apply = [{ apply = "Plate" }, { damage = 2 }, { modify = "Mana", add = 1 }, { damage = 1, to = { jumps = 1, relation = "any" } }] }
Shield = { duration = "2t", absorb = { amount = 3 } }
Immune = { duration = "2t", immune_to = "Bad" }
Soften = { duration = "2t", intercepts = { on = "damage", amount = "amount / 2" } }
Hasten = { duration = "2t", intercepts = { on = "apply", amount = "amount - 1" } }
"#;

fn rules(edition: u32) -> Rules {
    let listener = |on| {
        format!(
            "On_{on} = {{ duration = \"3t\", triggers = {{ on = \"{on}\", do = {{ modify = \"Heard\", add = 1 }} }} }}\n"
        )
    };
    let listeners =
        ["changed", "damaged", "dealt_damage", "applied", "period", "ended"].map(listener);
    let text = RULES.replace("[game]", &format!("[game]\nedition = {edition}"));
    Rules::from_toml(&(text + &listeners.concat())).unwrap()
}

fn action(rules: &Rules, units: &[Entity], dice: &mut Dice) -> Action {
    let action = match dice.below(10) {
        0 => Action::revive(40),
        1 => Action::damage(Num::ratio(dice.between(-5, 90), 7)),
        2 => Action::modify(
            dice.one_of(rules.attributes()),
            dice.pick(Operation::ALL),
            dice.between(-1, 30),
        ),
        3 => Action::apply_stacks(dice.one_of(rules.effects()), 2),
        4 => Action::typed_damage(
            rules.damage_type(dice.pick(&["Cut", "Sap"])).unwrap(),
            dice.between(0, 12),
        ),
        _ => Action::apply(dice.one_of(rules.effects())),
    };
    let action = if dice.chance(30) { action.with_level(2).with_request(5) } else { action };
    action.to(dice.pick(units)).by(dice.pick(units))
}

const CROWDED: &str = r#"
attributes = { Sum = { default = 3 }, Other = {} }
[effects]
Small = { duration = "9t", modifiers = { attribute = "Sum", add = "param.size / 7" } }
Huge = { duration = "2t", modifiers = { attribute = "Sum", add = "param.size * 90000000" } }
Scale = { duration = "1t", modifiers = { attribute = "Sum", multiply = 0.9 } }
Flicker = { duration = "7t", modifiers = { attribute = "Sum", add = 2 }, active_when = "mod(remaining(self, 'Flicker'), 2)" }
Listen = { duration = "3t", triggers = { on = "ended", do = { modify = "Other", add = 1 } } }
"#;

proptest! {
    #![proptest_config(config(16))]

    #[test]
    fn a_plain_step_gives_what_the_full_one_does(seed in seed(), edition in 1..=2_u32) {
        let (rules, mut dice) = (rules(edition), Dice(seed));
        let mut quick = World::new(rules.clone(), seed);
        let units = [(); 3].map(|()| quick.spawn(Spawn::new()).unwrap());
        let mut full = quick.clone();
        full.trace_hits(true);
        for _ in 0..150 {
            let actions: Vec<_> = (0..dice.below(8)).map(|_| action(&rules, &units, &mut dice)).collect();
            for world in [&mut quick, &mut full] {
                actions.iter().for_each(|action| world.submit(action.clone()).unwrap());
                world.step().unwrap();
            }
            assert_eq!(quick.events().collect::<Vec<_>>(), full.events().collect::<Vec<_>>());
            assert_same(&quick, &full);
        }
    }

    #[test]
    fn a_crowded_entitys_running_sum_equals_the_fold(seed in seed()) {
        let (rules, mut dice) = (Rules::from_toml(CROWDED).unwrap(), Dice(seed));
        let (sum, mut world) = (rules.attribute("Sum").unwrap(), World::new(rules.clone(), 0));
        let hero = world.spawn(Spawn::new()).unwrap();
        let (mut checkpoint, mut most) = (world.checkpoint(), 0);
        for tick in 0..50 {
            for _ in 0..if tick % 25 < 12 { 12 } else { 0 } {
                let effect = if dice.chance(80) { rules.effect("Small").unwrap() } else { dice.one_of(rules.effects()) };
                let apply = Action::apply_stacks(effect, dice.pick(&[1, 3])).with_param("size", dice.between(-20, 20));
                world.submit(apply.to(hero)).unwrap();
            }
            world.step().unwrap();
            match dice.below(12) {
                0 => world.restore(checkpoint).unwrap(),
                1..6 => checkpoint = world.checkpoint(),
                _ => {}
            }
            let folded = world.explain(hero, sum).unwrap().modifiers.last().map_or(3.into(), |last| last.value);
            assert_eq!(world.current(hero, sum), Some(folded));
            assert_eq!(world.checksum(), world.walked_checksum());
            most = most.max(world.effects(hero).count());
            reloaded(&world);
        }
        assert!(most > 48, "it was crowded");
    }
}
