//! Migrating a snapshot from one edition to the other.

use lockcast::{EventKind, SnapshotError, Tick};

use super::{Action, Order, Rules, Spawn, World, busy, rules_with};

const RULES: &str = r#"
abilities.Shoot = { cooldown = "2.5t" }
abilities.Beam = { channel = { duration = "9.5t", period = "2.5t" }, on_channel.cue = "Pulse" }
effects.Burn = { duration = "19.5t", period = "2.5t", on_period.cue = "Flames" }
"#;

fn rules(edition: &str) -> Rules {
    Rules::builder().toml("rules", RULES).set("game.edition", edition).build().unwrap()
}

/// After one tick: a burning gunner with a kept order, a channelling priest, and one who has left.
fn world(edition: &str) -> World {
    let rules = rules(edition);
    let mut world = World::new(rules.clone(), 7);
    let able = rules.abilities().fold(Spawn::new().team(1), Spawn::ability);
    let [gunner, priest, leaver] = [(); 3].map(|()| world.spawn(able.clone()).unwrap());
    world.submit(Order::activate(gunner, rules.ability("Shoot").unwrap()).keep()).unwrap();
    world.submit(Order::activate(priest, rules.ability("Beam").unwrap())).unwrap();
    world.submit(Action::apply(rules.effect("Burn").unwrap()).to(gunner)).unwrap();
    world.submit(Action::despawn().to(leaver)).unwrap();
    world.step().unwrap();
    world
}

/// The migrated world as a strict load gives it, and the report.
fn migrate(world: &World, rules: Rules) -> (World, String) {
    let (migrated, report) = World::migrate(rules.clone(), &world.snapshot()).unwrap();
    (World::from_snapshot(rules, &migrated.snapshot()).unwrap(), report.to_string())
}

/// The ticks up to 15 that have an event of this kind.
fn ticks_of(kind: EventKind, mut world: World) -> Vec<Tick> {
    let has_one = |_: &Tick| {
        world.step().unwrap();
        world.events().any(|event| event.kind == kind)
    };
    (2..=15).filter(has_one).collect()
}

#[test]
fn every_row_of_edition_1_goes_to_edition_2_and_back_unchanged() {
    let (old, _) = busy::world();
    let newer = rules_with(&[("game.edition", "2")]);
    let refusal = World::from_snapshot(newer.clone(), &old.snapshot()).unwrap_err();
    assert!(matches!(refusal, SnapshotError::OtherRules { .. }), "{refusal}");

    let (new, report) = migrate(&old, newer);
    assert_eq!((new.checksum(), &*report), (old.checksum(), ""));
    let (back, report) = migrate(&new, old.rules().clone());
    assert_eq!((back.snapshot(), &*report), (old.snapshot(), ""));
}

#[test]
fn clocks_finish_their_whole_ticks_and_then_keep_fractions() {
    let (new, _) = migrate(&world("1"), rules("2"));
    assert_eq!(ticks_of(EventKind::Activated, new.clone()), [4, 7, 9, 12, 14]);
    assert_eq!(ticks_of(EventKind::Period, new), [4, 7, 9, 12, 14]);
}

#[test]
fn going_back_rounds_fractions_up_and_forgets_the_despawned() {
    let (old, report) = migrate(&world("2"), rules("1"));
    let count = |reason| report.lines().filter(|line| line.ends_with(reason)).count();
    assert_eq!(count("its edition keeps no fractions of a tick"), 3, "{report}");
    assert_eq!(count("its edition keeps nothing of the despawned"), 1, "{report}");
    assert_eq!(ticks_of(EventKind::Activated, old.clone()), [4, 7, 10, 13]);
    assert_eq!(ticks_of(EventKind::Period, old), [4, 7, 10, 13]);
}
