//! Explanations of attributes.

use lockcast::{Action, Entity, Explanation, Num, Operation, Rules, Spawn, World};
use proptest::prelude::*;

const RULES: &str = r#"
game.life = "Health"
game.tags = "Angry"
units.Ogre.radius = 1.5

[attributes]
Cap = { default = 12 }
Speed = { default = 5, min = 1, max = "Cap" }
Reach = { derived = "Speed * 2" }
Health = { default = 30, min = 0, max = "Cap * 3", on_max_change = "scale" }

[effects]
Boots = { duration = "infinite", modifiers = { attribute = "Speed", add = 2 } }
Root = { duration = "3t", modifiers = { attribute = "Speed", override = 0, priority = 1 } }
Rage = { duration = "9t", active_when = "has(self, 'Angry')", modifiers = { attribute = "Speed", add = 4 } }
Haste = { duration = "10t", stacking.max = 3, modifiers = { attribute = "Speed", multiply = 1.5 } }
Taunt = { duration = "4t", grants_tags = "Angry", modifiers = { attribute = "Cap", add = -7 } }
Pole = { duration = "5t", modifiers = { attribute = "Reach", add = "self.Health / 7", live = true } }
Wound = { modifiers = { attribute = "Health", add = -11 } }
"#;

fn world_with_a_hero() -> (World, Entity) {
    let mut world = World::new(Rules::from_toml(RULES).unwrap(), 0);
    let hero = world.spawn(Spawn::new()).unwrap();
    (world, hero)
}

/// Speed, after one of these is applied on each tick.
fn speed_after(effects: &[&str]) -> (Explanation, Rules, Entity) {
    let (mut world, hero) = world_with_a_hero();
    let rules = world.rules().clone();
    for effect in effects {
        world.submit(Action::apply(rules.effect(effect).unwrap()).to(hero).by(hero)).unwrap();
        world.step().unwrap();
    }
    (world.explain(hero, rules.attribute("Speed").unwrap()).unwrap(), rules, hero)
}

#[test]
fn modifiers_are_listed_in_order_with_running_values_and_then_clamped() {
    let (speed, rules, hero) = speed_after(&["Boots", "Haste", "Haste"]);
    let [boots, haste] = speed.modifiers[..] else { panic!("{speed:?}") };
    assert_eq!(
        (boots.operation, boots.magnitude, boots.value),
        (Operation::Add, 2.into(), 7.into())
    );
    assert_eq!(boots.instance.timer, None);
    assert_eq!(rules.name(haste.instance.effect), Some("Haste"));
    assert_eq!((haste.instance.source, haste.instance.stacks), (Some(hero), 2));
    assert_eq!(haste.instance.timer.unwrap().left_ticks, 10);
    assert_eq!([haste.value, speed.unclamped], [Num::ratio(63, 4); 2]);
    assert_eq!((speed.minimum, speed.maximum), (Some(1.into()), Some(12.into())));
    assert_eq!((speed.base, speed.current), (5.into(), 12.into()));
}

#[test]
fn a_higher_priority_comes_last_and_an_inactive_effect_is_set_apart() {
    let (speed, rules, _) = speed_after(&["Rage", "Root", "Boots"]);
    let lines: Vec<_> = speed.modifiers.iter().map(|line| (line.priority, line.value)).collect();
    assert_eq!(lines, [(0.into(), 7.into()), (1.into(), 0.into())]);
    let inactive: Vec<_> = speed.inactive.iter().map(|held| rules.name(held.effect)).collect();
    assert_eq!(inactive, [Some("Rage")]);
}

#[test]
fn a_stale_handle_has_no_explanation_bounds_or_radius() {
    let (mut world, hero) = world_with_a_hero();
    let rules = world.rules().clone();
    let ogre = world.spawn(Spawn::unit(rules.unit("Ogre").unwrap())).unwrap();
    let [speed, reach] = ["Speed", "Reach"].map(|name| rules.attribute(name).unwrap());
    assert_eq!([world.radius(hero), world.radius(ogre)], [Some(Num::ZERO), Some(Num::ratio(3, 2))]);
    assert_eq!(world.maximum(ogre, reach), None);
    assert!(world.explain(ogre, reach).unwrap().derived);
    world.submit(Action::despawn().to(ogre)).unwrap();
    world.step().unwrap();
    assert_eq!(world.explain(ogre, speed), None);
    assert_eq!(
        [world.minimum(ogre, speed), world.maximum(ogre, speed), world.radius(ogre)],
        [None; 3]
    );
}

proptest! {
    #[test]
    fn the_last_running_value_within_the_bounds_is_always_current(
        picks in prop::collection::vec(any::<prop::sample::Index>(), 1..30),
    ) {
        let (mut world, hero) = world_with_a_hero();
        let effects: Vec<_> = world.rules().effects().collect();
        for pick in picks {
            world.submit(Action::apply(*pick.get(&effects)).to(hero)).unwrap();
            world.step().unwrap();
            for attribute in world.rules().attributes() {
                let told = world.explain(hero, attribute).unwrap();
                let last = told.modifiers.last().map_or(told.base, |line| line.value);
                let (min, max) = (told.minimum.unwrap_or(Num::MIN), told.maximum.unwrap_or(Num::MAX));
                prop_assert_eq!(last, told.unclamped);
                prop_assert_eq!(Some(last.min(max).max(min)), world.current(hero, attribute));
            }
        }
    }
}
