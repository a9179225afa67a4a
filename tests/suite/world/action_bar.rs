use lockcast::{Action, Decision, Order, Reason};

use super::*;

const MORE: &str = r#"
[effects.Resting]
duration = "5t"
grants_tags = "Resting"

[abilities.Dash]
charges = 2
cooldown = "20t"
shared_cooldowns = { global = "3t" }

[abilities.Rest]
cooldown_effect = "Resting"

[abilities.Chant]
cost = { Mana = 40 }
commit = "release"
windup = "4t"
"#;

#[test]
fn the_bar_gives_costs_charges_cooldowns_and_cast_progress() {
    let mut world = world(MORE);
    let hero = world.spawn(with_abilities(&world, &["Zap", "Dash", "Rest", "Chant"])).unwrap();
    for name in ["Dash", "Rest", "Chant"] {
        world.submit(Order::activate(hero, world.rules().ability(name).unwrap())).unwrap();
    }
    steps(&mut world, 2);

    let bar = world.action_bar(hero).unwrap();
    let [chant, dash, rest, zap] = &bar[..] else { panic!("four abilities") };
    let times =
        |timer: Option<lockcast::Timer>| timer.map(|timer| (timer.left_ticks, timer.total_ticks));
    assert_eq!(times(chant.cast.unwrap().timer), Some((3, 4)));
    assert_eq!((dash.charges, dash.max_charges, times(dash.cooldown)), (1, 2, Some((19, 20))));
    assert_eq!(times(rest.cooldown), Some((5, 6)));
    assert_eq!(zap.costs, [(world.rules().attribute("Mana").unwrap(), 20.into())]);
    assert!(zap.verdict.reasons.iter().eq([Reason::Casting, Reason::Insufficient]));
}

#[test]
fn what_the_game_reserves_cannot_be_spent_until_it_lets_go() {
    let mut world = world("");
    let (zap, mana) =
        (world.rules().ability("Zap").unwrap(), world.rules().attribute("Mana").unwrap());
    let hero = world.spawn(Spawn::new().ability(zap)).unwrap();
    world.reserve(hero, "building", mana, 31).unwrap();
    world.submit(Order::activate(hero, zap).at(hero)).unwrap();
    let verdict = world.action_bar(hero).unwrap()[0].verdict;
    world.step().unwrap();

    assert_eq!(verdict.message(world.rules()).as_deref(), Some("Not enough Mana"));
    assert_eq!(
        events(&world, EventKind::Refused)[0].message(world.rules()),
        verdict.message(world.rules())
    );
    assert_eq!(world.reserved(hero, mana), Some(31.into()));
    world.submit(Action::reserve("building", mana, 30).to(hero)).unwrap();
    assert!(world.preview(Order::activate(hero, zap).at(hero)).unwrap().is_ready());
}

#[test]
fn a_preview_sees_the_cast_and_the_cooldown_that_end_on_the_next_tick() {
    let mut world = world(&format!("game.input_buffer = \"2t\"\n{MORE}"));
    let hero = world.spawn(with_abilities(&world, &["Poke", "Chant"])).unwrap();
    world.submit(Order::activate(hero, world.rules().ability("Chant").unwrap())).unwrap();
    let poke = Order::activate(hero, world.rules().ability("Poke").unwrap()).at(hero);
    steps(&mut world, 3);
    assert_eq!(world.preview(poke.clone()).unwrap().decision, Decision::Waits);
    world.step().unwrap();
    assert!(world.cast(hero).is_some());
    assert_eq!(world.preview(poke).unwrap().decision, Decision::Starts);
}
