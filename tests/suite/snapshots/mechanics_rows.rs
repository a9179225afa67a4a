//! Reading and migrating the rows of [`mechanics::world`].

use lockcast::{Name, Num};

use super::{Rules, World, mechanics};

/// Under rules with some text replaced. Whatever the change, the result must load and run.
fn migrated(changes: &[(&str, &str)]) -> (World, String) {
    let text = mechanics::TEXT.split("[scenario]").next().unwrap().to_owned();
    let text = changes.iter().fold(text, |text, (old, new)| {
        assert!(text.contains(old), "{old}");
        text.replace(old, new)
    });
    let rules = Rules::from_toml(&text).unwrap();
    let (world, report) = World::migrate(rules.clone(), &mechanics::world().0.snapshot()).unwrap();
    let mut loaded = World::from_snapshot(rules, &world.snapshot()).unwrap();
    (0..60).for_each(|_| loaded.step().unwrap());
    (world, report.to_string())
}

fn num(text: &str) -> Option<Num> {
    text.parse().ok()
}

#[test]
fn ties_and_pauses_can_be_read() {
    let (mut world, [knight, ogre, bank, barracks, cart, rider, cargo, statue]) =
        mechanics::world();
    assert_eq!([world.linked(barracks, "bank"), world.linked(bank, "bank")], [Some(bank), None]);
    assert_eq!(
        [rider, cargo, cart].map(|it| world.attached_to(it)),
        [Some(cart), Some(cart), None]
    );
    assert_eq!([rider, cargo].map(|it| world.is_hidden(it)), [false, true]);
    assert_eq!([rider, cargo, bank].map(|it| world.is_targetable(it)), [true, false, false]);
    assert_eq!([statue, ogre].map(|it| world.is_paused(it)), [true, false]);
    assert_eq!([ogre, cart].map(|it| world.is_visible(it, knight).unwrap()), [false, true]);

    let before = world.checksum();
    world.set_link(barracks, "bank", None).unwrap();
    assert_eq!(world.linked(barracks, "bank"), None);
    world.set_link(barracks, "bank", Some(bank)).unwrap();
    assert_eq!(world.checksum(), before);
}

#[test]
fn vars_uses_and_keys_can_be_read() {
    let (world, [knight, ogre, ..]) = mechanics::world();
    let grudge = world.rules().effect("Grudge").unwrap();
    // Two cuts, each of 5.0995 steel and 7.6492 fire.
    assert_eq!([ogre, knight].map(|it| world.var(it, grudge, "taken")), [num("25.4974"), None]);
    assert_eq!(world.effects(ogre).next().unwrap().uses, Some(9 - 4));
    let keys: Vec<_> = world.effects(knight).map(|it| it.key).collect();
    assert_eq!(keys, [None, Some("left".into()), Some("right".into())]);
}

#[test]
fn what_the_rules_track_can_be_read_and_goes_when_they_stop() {
    let (world, [knight, _, _, _, cart, ..]) = mechanics::world();
    let (wisp, cut) =
        (world.linked(knight, "wisp").unwrap(), world.rules().ability("Cut").unwrap());
    assert_eq!([knight, wisp].map(|it| world.age(it)), [Some(10), Some(4)]);
    assert_eq!([knight, cart].map(|it| world.is_moving(it)), [Some(false), Some(true)]);
    assert_eq!([knight, cart].map(|it| world.travelled(it)), [num("0"), num("2.15")]);
    assert_eq!([knight, cart].map(|it| world.last_released(it)), [Some((cut, Num::ONE)), None]);

    let (world, report) =
        migrated(&[("tracks =", "# "), ("age(self)", "1"), ("travelled(self)", "1")]);
    assert_eq!((world.age(wisp), world.is_moving(cart), world.travelled(cart)), (None, None, None));
    assert_eq!(world.last_released(knight), None);
    assert!(report.lines().all(|line| line.ends_with("the rules do not track it")), "{report}");
}

#[test]
fn the_same_rules_change_nothing() {
    let (world, report) = migrated(&[]);
    assert_eq!((world.checksum(), report.as_str()), (mechanics::world().0.checksum(), ""));
}

#[test]
fn a_new_var_takes_its_first_value_and_an_old_one_is_kept() {
    let (_, [_, ogre, ..]) = mechanics::world();
    let (world, _) = migrated(&[("{ taken = 0 }", "{ given = 3, taken = 0 }"), ("uses = 9, ", "")]);
    let vars: Vec<_> =
        world.vars(ogre, world.rules().effect("Grudge").unwrap()).flatten().collect();
    let given = (Name::from("given"), Num::from(3));
    assert_eq!(vars, [&given, &("taken".into(), num("25.4974").unwrap())]);
    assert_eq!(world.effects(ogre).next().unwrap().uses, None);
}

#[test]
fn uses_that_were_spent_stay_spent_when_a_var_is_added() {
    let (_, [_, ogre, ..]) = mechanics::world();
    let (world, _) = migrated(&[("{ taken = 0 }", "{ given = 3, taken = 0 }")]);
    assert_eq!(world.effects(ogre).next().unwrap().uses, Some(9 - 4));
}

#[test]
fn new_uses_start_full_and_a_key_is_kept() {
    let (_, [knight, ..]) = mechanics::world();
    let (world, _) = migrated(&[("name = \"Fire\", ", "name = \"Fire\", uses = 4, ")]);
    let ring = world.effects(knight).last().unwrap();
    assert_eq!((ring.uses, ring.key), (Some(4), Some("right".into())));
}

#[test]
fn a_cooldown_goes_when_it_is_measured_otherwise() {
    let timed = ("cooldown = 3, cooldown_counts = \"Turn\"", "cooldown = \"3s\"");
    let counted = ("cooldown = \"0.23s\"", "cooldown = 2\ncooldown_counts = \"Turn\"");
    for (change, ability) in [(timed, "Rally"), (counted, "Cut")] {
        let expected = format!(
            "dropped entity #0, cooldown {ability}: its cooldown is now measured otherwise\n"
        );
        assert_eq!(migrated(&[change]).1, expected);
    }
}
