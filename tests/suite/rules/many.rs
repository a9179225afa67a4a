//! Many names at once. Work that grew by their square would not finish these in minutes.

use lockcast::{Action, Rules, Scenario, Spawn, World, def};

use super::underlined;

fn joined(count: usize, item: impl Fn(usize) -> String) -> String {
    (0..count).map(item).collect()
}

#[test]
fn each_of_the_most_tags_on_one_line_is_warned_of_at_its_own_column() {
    const TAGS: usize = 65_534;
    let text = format!("game.tags = [{}]", joined(TAGS, |at| format!("'É{at:05}',")));
    let rules = Rules::from_toml(&text).unwrap();
    assert_eq!(rules.warnings().len(), TAGS);
    for (at, warning) in rules.warnings().iter().enumerate() {
        assert_eq!(underlined(warning), format!("'É{at:05}'"));
        assert_eq!(warning.location().unwrap().column(), 14 + 9 * at);
    }
}

#[test]
fn a_long_script_finds_its_entities_among_many() {
    let lines = joined(5_000, |at| format!("{{ at = 1, expect = 'alive(mob{})' }},", 50_000 - at));
    let text =
        format!("[scenario]\nentities = {{ name = 'mob', count = 50000 }}\nscript = [{lines}]");
    let scenario = Scenario::from_toml(&text).unwrap();
    let mut world = scenario.world(0).unwrap();
    world.submit(Action::despawn().to(scenario.entity("mob49999").unwrap())).unwrap();
    world.step().unwrap();
    assert_eq!(scenario.check(&world).len(), 1);
}

#[test]
fn an_action_takes_its_entities_in_any_order_and_the_first_of_a_name() {
    let rules = Rules::from_toml("attributes.Health = {}").unwrap();
    let mut world = World::new(rules.clone(), 0);
    let [first, second] = [(); 2].map(|()| world.spawn(Spawn::new()).unwrap());
    let action = def::Action::from_toml("despawn = true\nto = 'a'").unwrap();
    let entities = [("z", second), ("a", first), ("a", second)];
    world.submit(Action::compile(&rules, &action, &entities).unwrap()).unwrap();
    world.step().unwrap();
    assert_eq!((world.exists(first), world.exists(second)), (false, true));
}

#[test]
fn a_scenario_stops_looking_for_near_names_once_its_errors_are_cut_short() {
    let effects = joined(300, |at| format!("effects.Known{at} = {{}}\n"));
    let wanted = joined(50_000, |at| format!("'Knoll{at}',"));
    let text = format!("{effects}scenario.entities.effects = [{wanted}]");
    assert_eq!(Scenario::from_toml(&text).unwrap_err().diagnostics().len(), 501);
}
