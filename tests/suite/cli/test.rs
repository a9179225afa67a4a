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
