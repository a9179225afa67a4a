use lockcast::{MigrationReport, Num, SnapshotError};

use super::{Entity, Rules, World, busy, rules_and, rules_with};

struct Migrated {
    world: World,
    report: MigrationReport,
    mage: Entity,
    ogre: Entity,
}

impl Migrated {
    /// Whatever the change, the result must load and run.
    fn to(rules: Rules) -> Self {
        let (old, [mage, _, ogre, _]) = busy::world();
        let (world, report) = World::migrate(rules.clone(), &old.snapshot()).unwrap();
        let mut loaded = World::from_snapshot(rules, &world.snapshot()).unwrap();
        (0..50).for_each(|_| loaded.step().unwrap());
        Self { world, report, mage, ogre }
    }

    fn with(changes: &[(&str, &str)]) -> Self {
        Self::to(rules_with(changes))
    }

    fn current(&self, entity: Entity, attribute: &str) -> Num {
        self.world.current(entity, self.world.rules().attribute(attribute).unwrap()).unwrap()
    }

    #[track_caller]
    fn assert_reports(&self, line: &str) {
        assert!(self.report.to_string().lines().any(|it| it == line), "{}", self.report);
    }
}

#[test]
fn a_change_that_no_row_notices_keeps_the_checksum_and_reports_nothing() {
    for changes in [&[][..], &[("abilities.Bolt.cost.Mana", "12")]] {
        let migrated = Migrated::with(changes);
        assert_eq!(migrated.report.changes, []);
        assert_eq!(migrated.world.checksum(), busy::world().0.checksum());
    }
}

#[test]
fn a_new_attribute_takes_its_default() {
    let migrated = Migrated::to(rules_and("attributes.Armor.default = \"Power * 2\""));
    assert_eq!(migrated.current(migrated.mage, "Armor"), 30.into());
    migrated.assert_reports("repaired attribute Armor: no entity has a value for it");
}

#[test]
fn values_are_clamped_and_stacks_and_time_left_are_capped() {
    let migrated = Migrated::with(&[
        ("attributes.Mana.max", "45"),
        ("effects.Burn.stacking.max", "2"),
        ("effects.Rage.duration", "5t"),
    ]);
    let (world, ogre) = (&migrated.world, migrated.ogre);
    assert_eq!(migrated.current(ogre, "Mana"), 45.into());
    assert_eq!(migrated.current(migrated.mage, "Mana"), 40.into());
    assert_eq!(world.stacks(ogre, world.rules().effect("Burn").unwrap()), Some(2));
    let rage =
        world.effects(ogre).find(|it| Ok(it.effect) == world.rules().effect("Rage")).unwrap();
    assert_eq!(rage.timer.unwrap().left_ticks, 5);
    migrated.assert_reports(
        "repaired entity #2, attribute Mana: its base is 50, where its bounds allow 45",
    );
    assert!(
        migrated.report.changes.iter().all(|change| !change.dropped && change.entity.is_some())
    );
}

#[test]
fn spent_charges_are_capped() {
    let (mut old, [.., ogre, _]) = busy::world();
    old.step().unwrap();
    let rules = rules_with(&[("abilities.Bolt.charges", "1")]);
    let (world, report) = World::migrate(rules, &old.snapshot()).unwrap();
    assert_eq!(
        report.to_string(),
        "repaired entity #2, cooldown Bolt: more charges are spent than there are\n"
    );
    assert_eq!(world.action_bar(ogre).unwrap()[0].charges, 0);
}

#[test]
fn a_captured_magnitude_follows_its_modifier_and_a_new_one_is_captured_now() {
    let modifiers = r#"[{ attribute = "Power", multiply = "source.Mana / 20" }, { attribute = "Speed", add = "source.Mana" }]"#;
    let migrated = Migrated::with(&[("effects.Rage.modifiers", modifiers)]);
    assert_eq!(migrated.current(migrated.ogre, "Speed"), (4 + 15).into());
    assert_eq!(migrated.current(migrated.ogre, "Power"), (15 * 2).into());
}

#[test]
fn passives_are_brought_in_line() {
    let migrated = Migrated::with(&[("abilities.Meditate.passive", "\"Rage\"")]);
    assert_eq!(migrated.current(migrated.mage, "Power"), 10.into());
    assert_eq!(migrated.current(migrated.mage, "Speed"), 14.into());
    migrated.assert_reports(
        "dropped entity #0, effect Focus (instance 1): it is no passive of its ability",
    );
    migrated.assert_reports(
        "repaired entity #0, effect Rage: it is a passive of Meditate, and was not held",
    );
}

#[test]
fn what_the_rules_no_longer_name_is_dropped_with_all_that_hung_on_it() {
    let renamed = ["Burn", "Drain", "Dart", "Bolt"].into_iter();
    let text =
        renamed.fold(busy::RULES.to_owned(), |text, name| text.replace(name, &format!("{name}2")));
    let migrated = Migrated::to(Rules::from_toml(&text).unwrap());
    for line in [
        "dropped queued command: the rules have no effect Burn",
        "dropped entity #2, effect: the rules have no effect Burn",
        "dropped entity #1, cast: the rules have no ability Drain",
        "dropped entity #2, effect Tether (instance 4): the cast that holds it is over",
        "dropped entity #3, walk: it approaches for no order",
        "dropped projectile: the rules have no projectile Dart",
    ] {
        migrated.assert_reports(line);
    }
    assert_eq!(migrated.world.entity_count(), 5);
    assert_eq!(migrated.world.projectiles().count(), 0);
}

#[test]
fn a_unit_left_with_no_life_dies() {
    let migrated =
        Migrated::with(&[("effects.Rage.modifiers", r#"{ attribute = "Health", multiply = 0 }"#)]);
    assert!(!migrated.world.is_alive(migrated.ogre) && migrated.world.is_alive(migrated.mage));
    migrated
        .assert_reports("repaired entity #2, entity: it is alive with no life left, so it dies");
}

#[test]
fn lower_limits_are_held_to() {
    let migrated =
        Migrated::with(&[("game.limits", "{ entities = 3, instances = 2, waiting = 1 }")]);
    assert_eq!(migrated.world.entity_count(), 3);
    assert_eq!(migrated.world.effects(migrated.ogre).count(), 2);
    assert!(migrated.report.to_string().contains("than `game.limits.waiting`"));
    let gone = migrated.report.changes.iter().filter(|change| change.what == "entity");
    assert!(gone.map(|change| change.entity.unwrap().index()).eq([3, 4]));
}

#[test]
fn a_calc_that_the_game_lacks_is_an_error() {
    let rules = rules_with(&[("abilities.Bolt.cost.Mana", "\"calc('Tax')\"")]);
    let error = World::migrate(rules, &busy::world().0.snapshot()).unwrap_err();
    assert!(matches!(error, SnapshotError::MissingCalc(name) if name == "Tax"));
}
