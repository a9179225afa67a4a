use super::{Action, Operation, World, busy, rules_and};

fn lines(left: &World, right: &World) -> Vec<String> {
    left.diff(right).iter().map(ToString::to_string).collect()
}

#[test]
fn equal_worlds_have_no_difference() {
    assert_eq!(busy::world().0.diff(&busy::world().0), []);
}

#[test]
fn a_difference_names_the_entity_the_row_and_both_values() {
    let (mut left, [mage, _, ogre, _]) = busy::world();
    let (mut right, rules) = (left.clone(), left.rules().clone());
    for action in [
        Action::modify(rules.attribute("Mana").unwrap(), Operation::Add, -3).to(mage),
        Action::modify_cooldown(rules.ability("Bolt").unwrap(), Operation::Add, 2).to(mage),
        Action::remove(rules.effect("Rage").unwrap()).to(ogre),
    ] {
        right.submit(action).unwrap();
    }
    left.step().unwrap();
    right.step().unwrap();
    assert_eq!(
        lines(&left, &right),
        [
            "entity #0, attribute Mana: 40 vs 37".into(),
            "entity #0, cooldown Bolt: {ready: 31, total_ticks: 30} vs {ready: 33, total_ticks: 30}".into(),
            format!(
                "entity #2, effect Rage (instance 3): \
                 {{carrier: 2, serial: 3, effect: Rage, source: {mage:?}, magnitude: 15}} vs absent"
            ),
        ]
    );
    let last = right.diff(&left).pop().unwrap();
    assert_eq!((last.entity, last.left), (Some(ogre), None));
}

#[test]
fn a_queued_command_is_a_difference_of_the_whole_world() {
    let (left, [mage, ..]) = busy::world();
    let mut right = left.clone();
    right.submit(Action::heal(1).to(mage)).unwrap();
    let [difference] = &left.diff(&right)[..] else { panic!("{:?}", lines(&left, &right)) };
    assert_eq!((difference.entity, &*difference.what), (None, "queued command (2)"));
}

#[test]
fn rows_are_matched_by_name_across_rules() {
    let (world, _) = busy::world();
    let rules = rules_and("effects.Aaa = {}\nabilities.Aab = {}");
    let (migrated, _) = World::migrate(rules, &world.snapshot()).unwrap();
    let rows: Vec<_> =
        world.diff(&migrated).into_iter().map(|difference| difference.what).collect();
    assert_eq!(rows, ["rules"]);
}
