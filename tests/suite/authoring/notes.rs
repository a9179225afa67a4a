use lockcast::{Code, Name, Num, Order, Rules, Spawn, World};
use serde_json::json;

use super::{assert_error, assert_same, rules};

#[test]
fn meta_is_inherited_and_saved_and_is_outside_the_fingerprint() {
    let text = "units.T = { abstract = true, was = 'Older', meta = { icon = 'a.png', bar = { order = 1, wide = true } } }
        units.A = { extends = 'T', was = 'Old', meta = { bar.order = 2.50, added = 2026-01-31, words = ['x'] } }
        cues.Bang.meta.sound = 'bang.ogg'";
    assert_same(rules(text), "units.A = {}");
    let built = rules(text).build().unwrap();
    for rules in [Rules::from_bytes(&built.to_bytes()).unwrap(), built] {
        let meta = rules.meta(rules.unit("A").unwrap()).unwrap();
        let bar = json!({ "order": 2.5, "wide": true });
        assert_eq!(
            json!(meta),
            json!({ "icon": "a.png", "bar": bar, "added": "2026-01-31", "words": ["x"] })
        );
        assert_eq!(meta.get("bar").unwrap().get("order").unwrap().as_num(), Some(Num::ratio(5, 2)));
        assert_eq!(json!(rules.meta(Name::new("Bang"))), json!({ "sound": "bang.ogg" }));
        assert_eq!(rules.meta(rules.life().unwrap()), None);
    }
}

#[test]
fn a_cell_goes_into_meta_as_text_or_as_a_number() {
    let text = "[sheets.s]\nfile = 's.csv'\nkey = 'K'\nunits.meta = { name = '{row.K} of {row.Home}', price = 'row.Price', code = '{row.Price}' }";
    let rules = rules(text).sheet("s.csv", "K;Home;Price\nAl;{row.K} \"x\";1,5").build().unwrap();
    let expected = json!({ "name": "Al of {row.K} \"x\"", "price": 1.5, "code": "1,5" });
    assert_eq!(json!(rules.meta_in("units", "Al")), expected);
}

#[test]
fn notes_of_the_wrong_form_are_errors() {
    assert_error(rules("units.A.meta = 'x'"), Code::WrongType, ("rules.toml:1", "'x'"), "a table");
    assert_error(rules("units.A.was = 5"), Code::WrongType, ("rules.toml:1", "5"), "units.A.was");
    let twice = rules("units.A.was = 'X'\nunits.B.was = 'X'");
    assert_error(twice, Code::Duplicate, ("rules.toml:2", "'X'"), "both `A` and `B`");
}

/// Each name in angle brackets gets a `Z` or not. That also changes how the names sort.
const RENAMED: &str = "game = { edition = 2, life = 'Health' }
    attributes = { Health.default = 900, <Aura> = { default = 50 @Aura }, Mana.default = 50, <Might> = { default = 4 @Might } }
    damage.<Fire> = { amount = 'amount * 2' @Fire }
    effects.<Burn> = { duration = '3s', period = '1s', on_period = { damage = 3, type = '<Fire>' }, \
        modifiers = { attribute = '<Might>', add = 'roll(1, 1000)' }, \
        triggers = { on = 'damaged', min_interval = '9s', do = { heal = 7, after = '2s' } } @Burn }
    projectiles.<Dart> = { speed = 4, on_hit = { damage = 11 } @Dart }
    abilities.<Bolt> = { cooldown = '9s', target.kind = 'entity', on_release = [{ apply = '<Burn>' }, { launch = '<Dart>' }] @Bolt }
    abilities.<Chant> = { windup = '3s', commit = 'release', cost = { <Aura> = 5, Mana = 6 }, on_release.heal = 1 @Chant }
    abilities.Rest = {}
    units.<Mage> = { abilities = ['<Bolt>', '<Chant>', 'Rest'] @Mage }";

#[test]
fn a_migration_carries_every_row_over_to_the_new_names() {
    let with_names = |prefix: &str, says_was: bool| {
        let names = ["Aura", "Might", "Fire", "Burn", "Dart", "Bolt", "Chant", "Mage"];
        let text = names.iter().fold(RENAMED.to_owned(), |text, name| {
            let was = if says_was { format!(", was = '{name}'") } else { String::new() };
            text.replace(&format!("<{name}>"), &format!("{prefix}{name}"))
                .replace(&format!("@{name}"), &was)
        });
        Rules::from_toml(&text).unwrap()
    };
    let played = |rules: Rules, prefix: &str| {
        let named = |name| format!("{prefix}{name}");
        let mut world = World::new(rules.clone(), 1);
        let mage = world
            .spawn(Spawn::unit(rules.unit(&named("Mage")).unwrap()).team(1).at([0, 0]))
            .unwrap();
        let rat = world.spawn(Spawn::new().team(2).at([10, 0])).unwrap();
        for ability in ["Bolt", "Chant"] {
            world
                .submit(Order::activate(mage, rules.ability(&named(ability)).unwrap()).at(rat))
                .unwrap();
            (0..15).for_each(|_| world.step().unwrap());
        }
        world
    };
    let old = played(with_names("", false), "");
    let (mut world, report) = World::migrate(with_names("Z", true), &old.snapshot()).unwrap();
    assert!(report.changes.is_empty(), "{report}");
    let values = |world: &World, prefix: &str| {
        let ids = ["Health".into(), format!("{prefix}Aura"), format!("{prefix}Might")]
            .map(|it| world.rules().attribute(&it).unwrap());
        world
            .entities()
            .flat_map(|entity| ids.map(|id| world.current(entity, id)))
            .collect::<Vec<_>>()
    };
    let mut unchanged = old.clone();
    for _ in 0..80 {
        assert_eq!(values(&world, "Z"), values(&unchanged, ""));
        [&mut world, &mut unchanged].into_iter().for_each(|world| world.step().unwrap());
    }
    World::from_snapshot(with_names("Z", false), &world.snapshot()).unwrap();

    let (_, report) = World::migrate(with_names("Z", false), &old.snapshot()).unwrap();
    assert!(report.changes.iter().any(|change| change.dropped));
}

#[test]
fn a_constant_goes_into_a_text_as_its_value() {
    let text = "constants = { A = '1 / 4', B = '2s' }\nunits.U.meta.text = '{const.A} for {const.B}, const.A'";
    let rules = rules(text).build().unwrap();
    assert_eq!(json!(rules.meta_in("units", "U")), json!({ "text": "0.25 for 2s, const.A" }));
}

#[test]
fn a_constant_time_goes_into_a_text_in_seconds_unless_that_depends_on_the_tick_rate() {
    let text = "constants = { A = '8s', B = 'const.A * 2', C = '60s / 120', D = '3t' }
        units.U.meta.text = '{const.B}, {const.C}, {const.D}'";
    let rules = rules(text).build().unwrap();
    assert_eq!(json!(rules.meta_in("units", "U")), json!({ "text": "16s, 0.5s, 3t" }));
}
