use serde_json::{Value, json};

use super::{DUEL, RULES, Sandbox};

#[test]
fn rules_are_merged_and_each_scenario_is_checked_alone() {
    let more = ("rules/more.json", r#"{ "units": { "Rat": { "abilities": "Jab" } } }"#);
    let alone =
        ("cookbook/alone.toml", "game.life = 'Health'\nattributes.Health.default = 1\n[scenario]");
    let failing =
        ("cookbook/failing.toml", "abilities.A.cooldown = 8\nscenario.expect_error = 'unit'");
    let ran =
        Sandbox::with(&[RULES, more, DUEL, alone, failing]).run(&["check", "--deny-warnings", "."]);
    ran.assert(0, &["duel.toml: fingerprint", "alone.toml", "as it expects"]);
    assert_eq!(ran.last_line(), "0 errors, 0 warnings");
    let ran = Sandbox::with(&[RULES, more, alone]).run(&["check", "--deny-warnings", "."]);
    ran.assert(0, &["ok  .: fingerprint", "alone.toml"]);
}

#[test]
fn two_games_in_one_folder_are_checked_with_their_own_scenarios() {
    let other = [RULES, DUEL].map(|(path, text)| (format!("other/{path}"), text));
    let other = other.each_ref().map(|(path, text)| (path.as_str(), *text));
    let ran = Sandbox::with(&[RULES, DUEL, other[0], other[1]]).run(&["check", "."]);
    ran.assert(0, &["other/", "0 errors, 0 warnings"]);
    let ran = Sandbox::with(&[RULES, DUEL, other[0]]).run(&["check", "."]);
    ran.assert(2, &["error[duplicate]"]);
}

#[test]
fn the_projects_own_definitions_give_no_warning() {
    let definitions = concat!(env!("CARGO_MANIFEST_DIR"), "/definitions");
    let ran = Sandbox::with(&[]).run(&["check", "--deny-warnings", definitions]);
    ran.assert(0, &["skirmish.toml", "0 errors, 0 warnings"]);
}

#[test]
fn an_error_is_underlined_inside_its_formula_and_given_once() {
    let rules = RULES.1.replace("roll(10, 10)", "2 * source.Helth");
    let ran = Sandbox::with(&[(RULES.0, &rules), DUEL]).run(&["check", "."]);
    ran.assert(2, &["error[unknown_name]", "game.toml:3:", "did you mean `Health`?"]);
    assert_eq!(ran.last_line(), "1 error, 0 warnings");
    let column =
        |part| ran.stderr.lines().find_map(|line| Some(line[..line.find(part)?].chars().count()));
    assert_eq!(column("Helth\""), column(" ─────").map(|space| space + 1), "{}", ran.stderr);
}

#[test]
fn a_script_is_checked_too() {
    let duel = DUEL.1.replace("rat.Health", "bat.Health");
    let ran = Sandbox::with(&[RULES, (DUEL.0, &duel)]).run(&["check", DUEL.0]);
    ran.assert(2, &["duel.toml:6:", "did you mean `rat`?"]);
}

#[test]
fn a_broken_file_that_might_be_a_scenario_does_not_make_its_names_unknown() {
    let files = [
        ("a.toml", "# For the first scenario.\n[effects.Slow"),
        ("b.toml", "units.Imp.effects = 'Slow'"),
    ];
    Sandbox::with(&files).run(&["check", "."]).assert(2, &["error[syntax]", "1 error,"]);
}

#[test]
fn warnings_fail_only_when_denied() {
    let sandbox = Sandbox::with(&[("idle.toml", "[effects.Idle]")]);
    sandbox.run(&["check", "idle.toml"]).assert(0, &["warning[unused]", "0 errors, 1 warning"]);
    sandbox.run(&["check", "--deny-warnings", "idle.toml"]).assert(2, &["warning[unused]"]);
}

#[test]
fn json_gives_one_object_a_line() {
    let sandbox = Sandbox::with(&[
        ("a.toml", "[effects.Burn]"),
        ("b.toml", "\n[effects.Burn]\n[effects.'É']\nperoid = 1"),
    ]);
    let ran = sandbox.run(&["check", "--json", "."]);
    let lines: Vec<Value> =
        ran.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!((ran.status, lines.len(), ran.stderr.as_str()), (2, 2, ""));
    assert_eq!((&lines[0]["code"], &lines[0]["related"]["line"]), (&json!("duplicate"), &json!(1)));
    let expected = json!({
        "severity": "error", "code": "unknown_key", "message": "unknown key `peroid`",
        "help": "did you mean `period`?", "suggestion": "period", "definition": "effects.É", "key": "peroid",
        "file": lines[0]["file"], "line": 4, "column": 1, "end_line": 4, "end_column": 7, "related": null,
    });
    assert_eq!(lines[1], expected);
}

#[test]
fn a_path_with_nothing_to_check_is_an_error() {
    let sandbox = Sandbox::with(&[("empty/notes.txt", "")]);
    sandbox
        .run(&["check", "empty", "absent"])
        .assert(2, &["no .toml or .json", "absent", "2 errors"]);
}

#[test]
fn a_flood_of_warnings_is_counted_in_full_and_shown_in_part() {
    let effects: String = (0..150).map(|number| format!("[effects.E{number}]\n")).collect();
    let ran = Sandbox::with(&[("many.toml", &effects)]).run(&["check", "many.toml"]);
    ran.assert(0, &["and 50 more", "150 warnings"]);
}

#[test]
fn rules_that_name_no_edition_get_one_note() {
    let check = |edition: &str, options: &str| {
        let rules = format!("{edition}\n{}", RULES.1);
        let files = [(RULES.0, &*rules), DUEL, ("scenarios/again.toml", DUEL.1)];
        Sandbox::with(&files).run_line(&format!("check --deny-warnings . {options}"))
    };
    let (unnamed, first) = (check("", ""), check("game.edition = 1", ""));
    unnamed.assert(0, &["and 1 more: the rules name no edition", "0 errors, 0 warnings"]);
    assert_eq!(unnamed.stderr.matches("note:").count(), 1);
    assert_eq!(first.stdout, unnamed.stdout, "the fingerprints differ");
    let json = check("", "--json");
    assert_eq!(
        [first.stderr, check("game.edition = 2", "").stderr, json.stdout, json.stderr],
        [""; 4]
    );
}

#[test]
fn control_characters_are_never_echoed() {
    let sandbox = Sandbox::with(&[
        ("name.toml", "attributes.\"A\\u001b[31m\\u009b\" = {}\n\"z\\u0007\" = 1"),
        ("raw.toml", "attributes.A\u{1b}[2J\u{9b} = {}"),
        ("formula.toml", "attributes.A.default = \"B\\u001b[2J\""),
        RULES,
        DUEL,
    ]);
    for (args, part) in [
        (&["check", "name.toml"][..], r#"attributes."A\u001b[31m\u009b""#),
        (&["check", "raw.toml"], "attributes.A?[2J¿"),
        (&["check", "formula.toml"], r"\u001b"),
        (&["check", "gone\u{1b}[2J.toml"], r"gone\u001b[2J.toml"),
        (&["run", DUEL.0, "--set", "z\u{1b}[2J=1"], r"z\u001b[2J"),
        (&["explain", DUEL.0, "hero\u{1b}[2J.Health"], r"hero\u001b[2J"),
    ] {
        let ran = sandbox.run(args);
        ran.assert(2, &[part]);
        let all = ran.stdout + &ran.stderr;
        assert!(!all.contains(|c: char| c.is_control() && c != '\n'), "{all:?}");
    }
}

#[test]
fn a_scenario_may_not_run_past_the_last_tick_of_a_world() {
    for (keys, status) in [
        ("ticks = 4294967294", 0),
        ("ticks = 4294967295", 2),
        ("script = { at = 4294967295, expect = 'true' }", 2),
        ("ticks = 4294967295\nuntil = 'one_team_left'", 0),
    ] {
        let text = format!("{}\n[scenario]\n{keys}", RULES.1);
        let ran = Sandbox::with(&[("long.toml", &text)]).run(&["check", "long.toml"]);
        ran.assert(status, if status == 0 { &[] } else { &["4294967294 ticks at most"] });
    }
}
