//! Searches and previews in a large world.

use lockcast::{Action, Calc, Decision, Game, Order, Point, Reason, Site, Stance, View};

use super::*;

const MORE: &str = r#"
[selectors]
Near = { around = "self", radius = 1, relation = "enemy" }

[effects]
Guarded = { duration = "infinite" }
Guard = { duration = "infinite", aura = { effect = "Guarded", radius = 6, relation = "ally" } }

[abilities]
Nova = { on_release = { damage = 1, to = { around = "self", radius = 6, relation = "enemy" } } }
Snipe = { on_release = { damage = 1, to = { around = "self", radius = 6, relation = "enemy", count = 1 } } }
Wind = { windup = "2t" }
Gamble = { let = { luck = "chance(0.5)" }, when = "param.luck" }
Howl = { when = "count_of('Near') == 4" }
Pay = { cost = { Mana = "calc('Price')" }, target = { kind = "entity", relation = "enemy" } }
"#;

/// It uses only what version 0.1.0 had. Everyone is on one team, but those whose indices differ by
/// an odd number are enemies. Distance is along the streets.
struct Streets;

impl Game for Streets {
    fn supplies(&self, _: &str) -> bool {
        true
    }

    fn calc(&self, call: &Calc<'_>, world: &View) -> Num {
        world.position(call.situation.source().unwrap()).unwrap().x * 3.into()
    }

    fn stance(&self, from: Entity, to: Entity, world: &View) -> Option<Stance> {
        assert!(world.exists(from) && world.exists(to));
        Some(if (from.index() + to.index()) % 2 == 1 { Stance::Enemy } else { Stance::Ally })
    }

    fn distance(&self, from: Site, to: Site, _: &View) -> Option<Num> {
        let (from, to) = from.position.zip(to.position)?;
        Some((from.x - to.x).abs() + (from.y - to.y).abs())
    }
}

/// 21 rows of 21, one apart.
fn crowd() -> (World, Vec<Entity>) {
    let mut world = world(MORE);
    let spawn = world.rules().abilities().fold(Spawn::new().team(1), Spawn::ability);
    let places = (0..21 * 21).map(|at| Point::new(at % 21, at / 21));
    let units = places.map(|at| world.spawn_with(spawn.clone().at(at), &Streets).unwrap());
    let units = units.collect();
    (world, units)
}

fn cast(world: &World, unit: Entity, ability: &str) -> Order {
    Order::activate(unit, world.rules().ability(ability).unwrap())
}

#[test]
fn a_game_that_does_not_opt_in_keeps_its_own_stance_and_distance() {
    let (mut world, units) = crowd();
    let middle = units[220];
    let [nova, snipe] = ["Nova", "Snipe"].map(|name| cast(&world, middle, name));
    let guard = Action::apply(world.rules().effect("Guard").unwrap()).to(middle);
    let mut touched_by = |command: lockcast::Command, kind| {
        world.submit(command).unwrap();
        (0..2).fold(Vec::new(), |mut touched, _| {
            world.step_with(&mut Streets).unwrap();
            touched.extend(events(&world, kind).iter().map(|event| event.entity.unwrap()));
            touched
        })
    };
    // There are 4n at n streets' distance, and the enemies are those at an odd one.
    let burnt = touched_by(nova.into(), EventKind::Damaged);
    assert_eq!(burnt.len(), 4 * (1 + 3 + 5));
    let shot = touched_by(snipe.into(), EventKind::Damaged);
    assert_eq!(shot, [units[220 - 21]]);
    assert_eq!(touched_by(guard.into(), EventKind::Applied).len(), 2 + 4 * (2 + 4 + 6));
}

/// Every unit has a cast that ends on the next tick, so no preview can go by the world as it stands.
fn busy_crowd() -> (World, Vec<Entity>) {
    let (mut world, units) = crowd();
    units.iter().for_each(|&unit| world.submit(cast(&world, unit, "Wind")).unwrap());
    (0..2).for_each(|_| world.step_with(&mut Streets).unwrap());
    assert!(units.iter().all(|&unit| world.cast(unit).is_some()));
    (world, units)
}

/// Previews each order, and checks the verdicts against the tick. Gives how many start.
fn count_starts(mut world: World, orders: &[Order]) -> usize {
    let verdicts = orders.iter().map(|order| world.preview_with(order.clone(), &Streets).unwrap());
    let refusals: Vec<_> = (orders.iter().zip(verdicts))
        .filter(|(_, verdict)| verdict.decision != Decision::Starts)
        .map(|(order, verdict)| (Some(order.unit()), verdict.reasons))
        .collect();
    orders.iter().for_each(|order| world.submit(order.clone()).unwrap());
    world.step_with(&mut Streets).unwrap();
    let refused = events(&world, EventKind::Refused);
    assert_eq!(refusals, refused.iter().map(|it| (it.entity, it.reasons)).collect::<Vec<_>>());
    orders.len() - refusals.len()
}

#[test]
fn a_preview_in_a_large_world_draws_what_the_tick_does() {
    let (world, units) = busy_crowd();
    let orders: Vec<_> = units.iter().map(|&unit| cast(&world, unit, "Gamble")).collect();
    assert!((150..300).contains(&count_starts(world, &orders)));
}

#[test]
fn a_preview_in_a_large_world_asks_the_game_about_the_real_one() {
    let (world, units) = busy_crowd();
    let pay = |at: usize| cast(&world, units[at], "Pay").at(units[at + 21 + at % 2]);
    let orders: Vec<_> = (210..231).map(pay).collect();
    // Of those at an even place, which aim at an enemy, the ones up to 16 have the Mana.
    assert_eq!(count_starts(world, &orders), 9);
}

#[test]
fn a_preview_in_a_large_world_sees_what_is_queued() {
    let (mut world, units) = busy_crowd();
    let (caster, target) = (units[300], units[7]);
    world.submit(cast(&world, caster, "Zap").at(units[400])).unwrap();
    world.submit(Action::despawn().to(target)).unwrap();
    let verdict = world.preview_with(cast(&world, caster, "Zap").at(target), &Streets).unwrap();
    assert!(verdict.reasons.contains(Reason::CoolingDown));
    assert!(verdict.reasons.contains(Reason::InvalidTarget));
    let bar = world.action_bar_with(caster, &Streets).unwrap();
    let verdict_on = |name| {
        bar.iter().find(|it| it.ability == world.rules().ability(name).unwrap()).unwrap().verdict
    };
    assert!(!verdict_on("Zap").is_ready() && verdict_on("Poke").is_ready());
}

#[test]
fn a_preview_counts_units_that_are_not_its_targets() {
    let (world, units) = crowd();
    let is_ready =
        |at| world.preview_with(cast(&world, units[at], "Howl"), &Streets).unwrap().is_ready();
    assert_eq!([10 * 21 + 10, 10, 0].map(is_ready), [true, false, false]);
}
