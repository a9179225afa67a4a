use lockcast::{Action, Code, Rules, Scenario, Spawn, World, def};

use super::{assert_error, assert_same, error, rules};

const CONSTANTS: &str = "constants = { Ten = 10, Less = -2, Sum = 'const.Ten + 5', Beat = '0.5s', 'A b' = 'min(1, 2)' }\n";

#[test]
fn a_constant_gets_brackets_only_beside_an_operator() {
    for (written, plain) in [
        ("const.Ten * level", "10 * level"),
        ("3 - const.Less", "3 - -2"),
        ("const.Sum", "10 + 5"),
        ("2 * const.Sum", "2 * (10 + 5)"),
        ("max(const.Sum, -const.Sum)", "max(10 + 5, -(10 + 5))"),
        ("2 * const.'A b'", "2 * min(1, 2)"),
        ("calc('const.Ten', const.Ten)", "calc('const.Ten', 10)"),
    ] {
        let ability = |formula| format!("abilities.A.on_release.heal = \"{formula}\"");
        assert_same(rules(&(CONSTANTS.to_owned() + &ability(written))), &ability(plain));
    }
}

#[test]
fn a_constant_stands_wherever_a_number_does() {
    let all = "game.tick_rate = 'T'\ngame.input_buffer = 'B'\ngame.limits.depth = 'S'
        units.U = { radius = 'T', bot.think = 'B' }
        abilities.A.on_release = [{ move = ['T', 'T'] }, { teleport = ['T', 0] }]";
    let with = |values: [&str; 3]| {
        let pairs = ["'T'", "'B'", "'S'"].into_iter().zip(values);
        pairs.fold(all.to_owned(), |text, (hole, value)| text.replace(hole, &format!("'{value}'")))
    };
    let written = CONSTANTS.to_owned() + &with(["const.Ten", "const.Beat", "const.Sum"]);
    assert_same(rules(&written), &with(["10", "0.5s", "15"]));
}

#[test]
fn a_scenario_takes_constants_for_its_counts_and_ticks() {
    let text = "[scenario]\nseed = 'const.Ten'\nentities = { name = 'rat', count = 'const.Sum' }
        script = { at = 'const.Ten * 2', expect = 'const.Beat == 10' }";
    let scenario = Scenario::from_toml(&(CONSTANTS.to_owned() + text)).unwrap();
    assert_eq!((scenario.seed(), scenario.ticks(), scenario.entities().count()), (10, 20, 15));
    assert!(scenario.run(0).unwrap().failures().is_empty());
}

#[test]
fn the_games_own_action_reads_constants_and_is_saved_without_them() {
    let rules = rules(CONSTANTS).build().unwrap();
    let mut world = World::new(rules.clone(), 0);
    let rat = world.spawn(Spawn::new()).unwrap();
    let written = def::Action::from_toml("damage = '2 * const.Sum'\nto = 'rat'").unwrap();
    world.submit(Action::compile(&rules, &written, &[("rat", rat)]).unwrap()).unwrap();
    let bare = Rules::from_bytes(&rules.to_bytes()).unwrap();
    let mut world = World::from_snapshot(bare, &world.snapshot()).unwrap();
    world.step().unwrap();
    assert_eq!(world.current(rat, rules.life().unwrap()), Some(70.into()));
}

#[test]
fn names_that_were_free_keep_their_meaning() {
    let text =
        "attributes = { 'const.X'.default = 3, 'row.X'.default = 4, Y.default = 'const.X + row.X' }
        [scenario]\nentities = [{ name = 'const' }, { name = 'row' }]
        script = { at = 1, expect = 'const.Y == 7 and row.Y == 7' }";
    for text in [text.into(), format!("constants.Z = 1\n{text}")] {
        assert!(Scenario::from_toml(&text).unwrap().run(0).unwrap().failures().is_empty());
    }
}

#[test]
fn a_fault_is_reported_once_where_it_is() {
    let uses = "\nabilities.A.on_release = [{ heal = 'const.X' }, { heal = 'const.X' }]";
    for (constants, code, text, word) in [
        ("X = 'const.Y', Y = 'const.X'", Code::Cycle, "'const.Y'", "`X` -> `Y` -> `X`"),
        ("X = '2 * source.Mana'", Code::MisplacedRead, "source.Mana", "constants.X"),
        ("X = '2 +'", Code::FormulaSyntax, "+", "constants.X"),
        ("X = 'const.Yy', Yyy = 1", Code::UnknownName, "const.Yy", "`Yyy`"),
        ("X = [1]", Code::WrongType, "[1]", "a list"),
    ] {
        let builder = rules(&format!("constants = {{ {constants} }}{uses}"));
        assert_error(builder, code, ("rules.toml:1", text), word);
    }
    let text = "constants.Beat = '1s'\ngame.tick_rate = 'const.Beat'";
    assert_error(rules(text), Code::WrongType, ("rules.toml:2", "'const.Beat'"), "is a time");
    let text = "abilities.A.cooldown = '2 * const.Nope'";
    assert_error(rules(text), Code::UnknownName, ("rules.toml:1", "const.Nope"), "constant");
}

#[test]
fn constants_that_double_are_refused() {
    let chain = (1..200).map(|n| format!("C{n} = 'const.C{0} + const.C{0}'\n", n - 1));
    let text = format!("[constants]\nC0 = 1\n{}", chain.collect::<String>());
    let error = rules(&text).build().unwrap_err();
    assert!(error.diagnostics().iter().all(|it| it.code() == Code::TooLarge), "{error}");
}

#[test]
fn a_constant_can_be_set() {
    let text = "constants = { A = 1, B = 'const.A + 1' }\nabilities.A.on_release.heal = 'const.B'";
    for path in ["constants.A", "const.A"] {
        assert_same(rules(text).set(path, "0.5"), "abilities.A.on_release.heal = '0.5 + 1'");
    }
    assert_eq!(error(rules(text).set("constants.C", "1")).code(), Code::UnknownName);
}
