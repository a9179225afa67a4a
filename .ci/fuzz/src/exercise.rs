//! What must hold of any world, however it came to be.

use lockcast::{Action, Calc, Error, Game, Num, Order, Rules, RulesBuilder, Spawn, View, World};

use crate::samples;

const TICKS: usize = 6;
/// How many entities are asked about, and how many of each kind of definition are used.
const MAX_SAMPLED: usize = 8;

/// Answers every `calc` with its first argument.
struct StubGame;

impl Game for StubGame {
    fn supplies(&self, _: &str) -> bool {
        true
    }

    fn calc(&self, call: &Calc<'_>, _: &View) -> Num {
        call.arguments.first().copied().unwrap_or_default()
    }
}

/// Plays a few ticks, and checks the checksum, the snapshot and the rollback.
pub fn world(mut world: World) {
    let (checkpoint, start) = (world.checkpoint(), world.checksum());
    run_queries(&world);
    for _ in 0..TICKS {
        match world.step_with(&mut StubGame) {
            Ok(()) | Err(Error::OutOfTicks) => world.events().for_each(drop),
            Err(error) => panic!("a tick failed: {error}"),
        }
    }
    assert_eq!(world.checksum(), world.walked_checksum());
    let loaded = World::from_snapshot(world.rules().clone(), &world.snapshot());
    assert_eq!(loaded.expect("a world's own snapshot loads").checksum(), world.checksum());
    world.restore(checkpoint).unwrap();
    assert_eq!(world.walked_checksum(), start);
}

fn run_queries(world: &World) {
    for entity in world.entities().take(MAX_SAMPLED) {
        world.effects(entity).for_each(drop);
        let _ = (world.cast(entity), world.destination(entity));
        let _ = (world.action_bar_with(entity, &StubGame), world.bot_order_with(entity, &StubGame));
    }
    world.projectiles().for_each(drop);
    world.active_cues().for_each(drop);
}

/// Expands and builds some sources, and runs the rules if they load.
pub fn builder(sources: impl Fn() -> RulesBuilder) {
    // Any other sheet would be read from whatever path the fuzzer made up.
    if sources().sheet_files().iter().any(|file| file != "guns.csv") {
        return;
    }
    let _ = sources().expand().map_err(|error| error.to_string());
    match samples::bounded(sources()) {
        Ok(loaded) => rules(loaded),
        Err(error) => drop(error.to_string()),
    }
}

/// Checks that the rules survive their bytes, and runs their units, abilities, effects and
/// projectiles.
pub fn rules(rules: Rules) {
    let again = Rules::from_bytes(&rules.to_bytes()).expect("rules' own bytes load");
    assert_eq!(again.fingerprint(), rules.fingerprint());

    let mut arena = World::new(rules.clone(), 0);
    let with_abilities =
        rules.abilities().take(MAX_SAMPLED).fold(Spawn::new(), Spawn::ability).team(1);
    let Ok(foe) = arena.spawn_with(with_abilities.clone().team(2).at([1, 0]), &StubGame) else {
        return;
    };
    // The rules' limits may refuse any of these.
    for unit in rules.units().take(MAX_SAMPLED) {
        let _ = arena.spawn_with(Spawn::unit(unit).team(1).at([0, 1]), &StubGame);
    }
    for ability in rules.abilities().take(MAX_SAMPLED) {
        let Ok(caster) = arena.spawn_with(with_abilities.clone().at([0, 0]), &StubGame) else {
            break;
        };
        let order = Order::activate(caster, ability);
        for aimed in [order.clone().at(foe), order.clone().at_point([2, 0]), order] {
            arena.submit(aimed).unwrap();
        }
    }
    let effects = rules.effects().take(MAX_SAMPLED).map(Action::apply);
    for action in effects.chain(rules.projectiles().take(MAX_SAMPLED).map(Action::launch)) {
        arena.submit(action.by(foe).to(foe)).unwrap();
    }
    world(arena);
}
