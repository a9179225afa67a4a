//! Loading and playing scenarios.

use lockcast::scenario::{Scenario, Source, TestError};
use lockcast::{Calc, Check, Code, Error, Game, Num, Point, View};

const RULES: &str = r#"
game = { life = "Health", speed = "Speed" }
attributes = { Health = { default = 100 }, Speed = { default = 20 }, Twice = { derived = "2 * Speed" } }
abilities.Jab = { cooldown = "2t", target = { kind = "entity", count = 9 }, on_release = { damage = "10 * level" } }
units.Totem = {}
units.Brawler = { abilities = "Jab", bot = { priorities = { ability = "Jab" } } }
[scenario]
"#;

fn source(table: &str) -> Source {
    Source::from_toml(&format!("{RULES}{table}"))
}

/// With the entities `a` and `b`.
fn scripted(lines: &str) -> Source {
    let entities = r#"[{ name = "a", team = 1, abilities = "Jab" }, { name = "b", team = 2 }]"#;
    source(&format!("entities = {entities}\nscript = [{lines}]"))
}

/// The code of the only error, and the text that it underlines.
fn fault(source: &Source) -> (Code, String) {
    let error = source.compile().unwrap_err();
    let [diagnostic] = error.diagnostics() else { panic!("{error}") };
    let location = diagnostic.location().unwrap();
    (diagnostic.code(), location.text()[location.span()].into())
}

fn unmet(source: &Source) -> String {
    match source.test() {
        Err(error @ TestError::Unmet(_)) => error.to_string(),
        other => panic!("{other:?}"),
    }
}

#[test]
fn a_failed_formula_shows_its_line_and_what_it_reads() {
    let source = scripted(
        r#"{ at = 1, expect = "b.Health == 80 and alive(b) and cooldown(a, 'Jab') > b.Health" },
           { at = 1, activate = "Jab", by = "a", target = "b" }"#,
    );
    let text = unmet(&source);
    assert!(text.starts_with("scenario:9:11: tick 1: expected b.Health == 80 and"), "{text}");
    assert!(
        text.ends_with("\n    b.Health = 90\n    alive(b) = true\n    cooldown(a, 'Jab') = 2"),
        "{text}"
    );
}

#[test]
fn every_key_of_an_expected_event_must_match() {
    let with = |keys: &str| {
        scripted(&format!(
            r#"{{ at = 1, activate = "Jab", by = "a", target = "b", request = 4 }},
               {{ at = 1, expect_event = "damaged", {keys} }}"#
        ))
    };
    with("entity = 'b', other = 'a', amount = 10, ability = 'Jab', request = 4, crit = false")
        .test()
        .unwrap();
    let wrong = "entity = 'a'; other = 'b'; amount = 9; name = 'Jab'; reason = 'dead'; phase = 'ended'; \
                 request = 5; crit = true; absorbed = 1; overkill = 1; overheal = 1; count = 0; count = 2";
    for keys in wrong.split(';') {
        let text = unmet(&with(keys));
        assert!(
            text.ends_with("entity = b, other = a, ability = Jab, request = 4, amount = 10"),
            "{text}"
        );
    }
}

#[test]
fn mistakes_in_a_script_are_underlined() {
    for (line, code, underlined) in [
        ("at = 1, expct = 'true'", Code::UnknownKey, "expct"),
        ("at = 1, expect = 'a.Helth > 0'", Code::UnknownName, "Helth"),
        ("at = 1, expect_event = 'damage'", Code::UnknownChoice, "'damage'"),
        ("at = 1, expect_event = 'refused', name = 'Jap'", Code::UnknownName, "'Jap'"),
        ("at = 1, activate = 'Jab', by = 'c'", Code::UnknownName, "'c'"),
        ("at = 1, activate = 'jab', by = 'a'", Code::LetterCase, "'jab'"),
        ("at = 1, activate = 'Jab'", Code::MissingKey, "{ at"),
        ("at = 1, stop = true, by = 'a', target = 'b'", Code::Meaningless, "target"),
        ("at = 1, move = 'b', by = 'a'", Code::WrongType, "'b'"),
        ("at = 1, move = [0, 2e6], by = 'a'", Code::OutOfRange, "[0, 2e6]"),
        ("at = 0, damage = 1, to = 'a'", Code::OutOfRange, "0"),
        ("at = 1, damage = 1", Code::MissingKey, "{ at"),
        ("at = 1, damage = 1, to = 'self'", Code::MissingKey, "{ at"),
        ("damage = 1, to = 'a'", Code::MissingKey, "{ damage"),
        ("at = [1, 2], spawn = 'Totem'", Code::WrongType, "[1, 2]"),
        ("at = 1, spawn = 'Totem', place = 'nowhere'", Code::UnknownName, "'nowhere'"),
    ] {
        let found = fault(&scripted(&format!("{{ {line} }}")));
        assert!(found.0 == code && found.1.starts_with(underlined), "{line}: {found:?}");
    }
}

#[test]
fn mistakes_in_the_setting_are_underlined() {
    for (table, code, underlined) in [
        ("entities = [{ name = 'a1' }, { name = 'a', count = 2 }]", Code::Duplicate, "'a'"),
        ("entities = { attributes = { Twice = 1 } }", Code::DerivedChange, "Twice"),
        ("entities = { unit = 'Totme' }", Code::UnknownName, "'Totme'"),
        ("entities = { count = 4_000_000_000 }", Code::TooLarge, "4_000_000_000"),
        ("entities = { spacing = 2 }", Code::Meaningless, "spacing"),
        ("entities = { count = 9, position = [0, 0], spacing = 6e5 }", Code::OutOfRange, "6e5"),
        ("until = 'one_team_left'", Code::MissingKey, "until"),
        ("ticks = 5\nuntil = 'one_team_lft'", Code::UnknownChoice, "'one_team_lft'"),
        ("rules = 'no such folder'", Code::Unreadable, "'no such folder'"),
    ] {
        assert_eq!(fault(&source(table)), (code, underlined.into()), "{table}");
    }
}

#[test]
fn blocks_cannot_multiply_a_short_text_without_bound() {
    let tags = "['A', 'B', 'C', 'D', 'E', 'F', 'G', 'H', 'I', 'J']";
    let crowd = source(&format!("entities = {{ count = 1_000_000, tags = {tags} }}"));
    assert_eq!(fault(&crowd), (Code::TooLarge, "1_000_000".into()));

    let by = "'rat', ".repeat(10);
    let line = format!("{{ at = 1, activate = 'Jab', by = [{by}], target = 'rat' }}");
    let brawl = source(&format!("entities = {{ name = 'rat', count = 1000 }}\nscript = {line}"));
    assert_eq!(fault(&brawl), (Code::TooLarge, line));
}

#[test]
fn an_expected_error_may_be_in_the_rules_or_the_script_but_not_the_path() {
    let script = "script = { at = 1, apply = 'Hex', to = { relation = 'any' } }";
    source(&format!("expect_error = 'Hex'\n{script}")).test().unwrap();
    source("expect_error = 'Odd'\n[effects.Odd]\nperiod = '1s'").test().unwrap();
    for table in ["expect_error = 'Hex'", "expect_error = 'scenario'\n[effects.Odd]\nperiod = '1s'"]
    {
        assert!(matches!(source(table).test(), Err(TestError::ErrorExpected { .. })), "{table}");
    }
}

#[test]
fn an_expected_error_is_never_met_by_its_own_spelling() {
    assert!(matches!(
        source("expect_error = 'Hex '").test(),
        Err(TestError::ErrorExpected { found: None, .. })
    ));
}

#[test]
fn errors_of_the_table_and_of_the_rules_come_in_order_of_line() {
    let error = source("sede = 1\n[effects.Odd]\nduration = 3").compile().unwrap_err();
    let codes: Vec<Code> = error.diagnostics().iter().map(|it| it.code()).collect();
    assert_eq!(codes, [Code::UnknownKey, Code::MissingUnit]);
}

#[test]
fn no_override_can_name_other_rules() {
    for (path, value) in [
        ("scenario.rules", "more"),
        ("scenario.'rules'", "more"),
        ("scenario", "{ rules = 'more' }"),
    ] {
        let error = source("").set(path, value).compile().unwrap_err();
        assert!(error.to_string().contains("read already"), "{path}: {error}");
    }
}

#[test]
fn a_block_is_laid_out_in_rows_and_its_name_stands_for_all() {
    let source = source(
        r#"entities = [
          { name = "boss", levels = { Jab = 3 }, player = 2 },
          { name = "rat", count = 5, position = [10, 0], spacing = [-2, 3] },
        ]
        script = [
          { at = 1, activate = "Jab", by = "boss", target = "rat" },
          { at = 1, heal = "target.Speed", to = "rat" },
          { at = 1, expect = "rat1.Health == 90 and rat5.Health == 90" },
          { at = 2, move = [0, 0], by = "rat" },
          { at = 2, expect = "not idle(rat1) and not idle(rat5)" },
        ]"#,
    );
    source.test().unwrap();
    let scenario = source.compile().unwrap();
    let world = scenario.world(99).unwrap();
    let places: Vec<_> =
        scenario.entities().filter_map(|(_, entity)| world.position(entity)).collect();
    assert_eq!(places, [[10, 0], [8, 0], [6, 0], [10, 3], [8, 3]].map(Point::from));
    assert_eq!((scenario.entity("rat"), scenario.players()), (None, vec![2]));
}

const DUEL: &str = r#"
ticks = 100
until = "one_team_left"
entities = [
  { name = "a", unit = "Brawler", team = 1, position = [0, 0] },
  { name = "b", unit = "Brawler", team = 2, position = [1, 0], bot = false },
  { name = "bystander" },
]
script = [{ at = 1, spawn = "Totem", place = [50, 0], source = "b" }, { at = "end", expect = "a.Health == 100" }]
"#;

/// Its last tick, whether it was decided, its winner, and how many expectations failed.
fn duel(overrides: &[(&str, &str)]) -> (u32, bool, Option<u16>, usize) {
    let source =
        overrides.iter().fold(source(DUEL), |source, (path, value)| source.set(path, value));
    let scenario = source.compile().unwrap();
    let play = scenario.run(0).unwrap();
    let outcome = play.outcome().unwrap();
    (outcome.tick, outcome.decided, outcome.winner, play.failures().len())
}

#[test]
fn a_fight_ends_when_only_summons_and_neutrals_face_the_winner() {
    assert_eq!(duel(&[]), (19, true, Some(1), 0));
}

#[test]
fn overrides_change_the_rules_and_the_scenario() {
    assert_eq!(duel(&[("abilities.Jab.cooldown", "3t")]), (28, true, Some(1), 0));
    assert_eq!(duel(&[("scenario.ticks", "5")]), (5, false, None, 0));
    assert_eq!(duel(&[("scenario.until", "b.Health <= 50")]), (9, true, None, 0));
    assert_eq!(duel(&[("scenario.entities[1].bot", "true")]), (19, true, None, 1));
}

#[test]
fn an_expectation_that_is_never_reached_fails() {
    let text = unmet(&scripted("{ at = 9, expect = true }").set("scenario.ticks", "3"));
    assert!(text.ends_with("tick 9: never checked, because the run ended on tick 3"), "{text}");
}

#[test]
fn rules_that_call_the_game_play_with_one() {
    #[derive(Clone)]
    struct Seven;

    impl Game for Seven {
        fn supplies(&self, _: &str) -> bool {
            true
        }

        fn calc(&self, _: &Calc<'_>, _: &View) -> Num {
            7.into()
        }
    }

    let lines = r#"{ at = 1, activate = "Jab", by = "a", target = "b" },
                   { at = 1, expect = "b.Health == 93 and calc('Luck') == 7" }"#;
    let scenario =
        scripted(lines).set("abilities.Jab.on_release.damage", "calc('Luck')").compile().unwrap();
    assert_eq!(scenario.world(0).err(), Some(Error::MissingCalc("Luck".into())));
    let mut play = scenario.play_with(0, Seven, Check::ALL).unwrap();
    assert_eq!(play.finish().unwrap().tick, 1);
    assert_eq!(play.failures(), []);
}

#[test]
fn a_scenario_can_be_shared_between_threads() {
    let scenario: Scenario = source(DUEL).compile().unwrap();
    let checksum = || scenario.run(3).unwrap().world().checksum();
    assert_eq!(std::thread::scope(|scope| scope.spawn(checksum).join().unwrap()), checksum());
}

#[test]
fn files_handed_over_as_text_load_as_those_on_a_disk_do() {
    let path = "definitions/scenarios/horde.toml";
    let arena = std::fs::read_dir("definitions/arena").unwrap().map(|it| it.unwrap().path());
    let texts: Vec<_> = (arena.chain([path.into()]))
        .map(|it| (it.display().to_string(), std::fs::read_to_string(it).unwrap()))
        .collect();
    let mut files: Vec<_> = texts.iter().map(|(name, text)| (&name[..], &text[..])).collect();
    files.extend([("definitions/arena/.#game.toml", "?"), ("definitions/arena2/a.toml", "?")]);

    let given = Source::from_files(path, &files).compile().unwrap();
    assert_eq!(given.rules().fingerprint(), Scenario::load(path).unwrap().rules().fingerprint());
    let ticks: Vec<_> = given.expectations().map(|(tick, _)| tick).collect();
    assert_eq!(ticks, [Some(220), Some(220), None, None]);

    files.retain(|file| file.0 == path);
    let error = |path| Source::from_files(path, &files).compile().unwrap_err().to_string();
    assert!(error(path).contains("there are no rules at `definitions/arena`"));
    assert!(error("other.toml").contains("it is not among the files"));
}
