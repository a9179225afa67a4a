use super::{DUEL, RULES, Sandbox};

#[test]
fn it_skips_rules_and_counts_each_scenario_once() {
    let json =
        ("scenarios/idle.json", r#"{ "scenario": { "script": { "at": 1, "expect": "1 < 2" } } }"#);
    let ran = Sandbox::with(&[RULES, DUEL, json]).run(&["test", ".", DUEL.0]);
    ran.assert(0, &["duel.toml", "idle.json"]);
    assert_eq!(ran.last_line(), "2 passed, 0 failed");
}

#[test]
fn a_failure_shows_the_line_and_the_actual_values() {
    let wrong = DUEL.1.replace("== 90", "== 80");
    let ran =
        Sandbox::with(&[RULES, DUEL, ("scenarios/wrong.toml", &wrong)]).run(&["test", "scenarios"]);
    ran.assert(
        1,
        &["wrong.toml:6:3", r#"{ at = 3, expect = "rat.Health == 80" }"#, "rat.Health = 90"],
    );
    assert_eq!(ran.last_line(), "1 passed, 1 failed");
}

#[test]
fn a_scenario_that_does_not_parse_is_not_skipped() {
    let ran = Sandbox::with(&[RULES, DUEL, ("broken.toml", "[scenario\n")]).run(&["test", "."]);
    ran.assert(2, &["broken.toml:1:", "error[syntax]"]);
    assert_eq!(ran.last_line(), "1 passed, 1 failed");
}

#[test]
fn an_expected_error_that_does_not_come_is_a_failure() {
    let sandbox = Sandbox::with(&[("fine.toml", "scenario.expect_error = 'fine'")]);
    sandbox.run(&["test", "fine.toml"]).assert(1, &["but it loads", "0 passed, 1 failed"]);
}

#[test]
fn finding_no_scenario_is_bad_input() {
    let sandbox = Sandbox::with(&[RULES]);
    sandbox.run(&["test", "rules"]).assert(2, &["no file in rules has a [scenario] table"]);
    sandbox.run(&["test", RULES.0]).assert(2, &["no `[scenario]` table"]);
    sandbox.run(&["test", "absent"]).assert(2, &["absent"]);
}

const DESPAWNED: &str = r#"attributes.Health.default = 10

[scenario]
entities = { name = "rat" }
script = [
  { at = 1, despawn = true, to = "rat" },
  { at = 2, expect = "rat.Health == 10" },
]"#;

#[test]
fn a_warning_names_its_place_and_changes_neither_the_status_nor_the_count() {
    let crowded = r#"
        game.limits.entities = 1
        units.Rat = {}
        scenario = { entities = {}, script = { at = 1, spawn = "Rat", place = [0, 0] } }"#;
    let sandbox = Sandbox::with(&[("rat.toml", DESPAWNED), ("crowded.toml", crowded)]);
    let ran = sandbox.run(&["test", "--quiet", "rat.toml", "crowded.toml"]);
    assert_eq!((ran.status, ran.stdout.trim()), (0, "2 passed, 0 failed"));
    for warning in [
        "warning: rat.toml:7:3: tick 2: this reads an attribute of `rat`, which has despawned",
        "warning: crowded.toml: tick 1: work past `game.limits.entities` was dropped",
    ] {
        assert!(ran.stderr.contains(warning), "{}", ran.stderr);
    }
}

#[test]
fn a_scenario_that_fails_gets_its_warnings_too() {
    let sandbox = Sandbox::with(&[("rat.toml", &DESPAWNED.replace("== 10", "== 0"))]);
    let ran = sandbox.run(&["test", "rat.toml"]);
    ran.assert(1, &["which has despawned", "0 passed, 1 failed"]);
}
