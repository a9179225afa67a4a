use super::{DUEL, RULES, Ran, Sandbox};

fn duel(options: &[&str]) -> Ran {
    Sandbox::with(&[RULES, DUEL]).run(&[&["run", DUEL.0], options].concat())
}

#[test]
fn it_prints_a_log_the_final_state_and_the_checksum() {
    let ran = duel(&[]);
    ran.assert(
        0,
        &[
            "2    0.10s  hero casts Jab at rat\n",
            "hero hits rat with Jab for 10\n",
            "rat\n    Health 90",
        ],
    );
    let checksum = ran.last_line().strip_prefix("tick 3 checksum ").unwrap();
    assert!(checksum.len() == 16 && u64::from_str_radix(checksum, 16).is_ok());
}

#[test]
fn the_checksum_follows_the_seed_and_not_the_detail() {
    let plain = duel(&[]);
    let (quiet, verbose) = (duel(&["--quiet", "--seed", "0"]), duel(&["--verbose"]));
    assert_eq!([quiet.last_line(), verbose.last_line()], [plain.last_line(); 2]);
    assert_ne!(duel(&["--seed", "1"]).last_line(), plain.last_line());
    assert!(
        !quiet.stdout.contains("casts") && verbose.stdout.contains("rat's Health changes by -10")
    );
}

#[test]
fn json_is_one_event_a_line_and_nothing_else() {
    let ran = duel(&["--json"]);
    let hit =
        r#"{"tick":2,"kind":"damaged","entity":"rat","other":"hero","amount":10,"ability":"Jab"}"#;
    ran.assert(0, &[hit, duel(&[]).last_line()]);
    for line in ran.stdout.lines() {
        assert!(serde_json::from_str::<serde_json::Value>(line).unwrap()["kind"].is_string());
    }
}

#[test]
fn a_failed_expectation_is_status_1_and_the_run_goes_on() {
    let ran = duel(&["--set", "abilities.Jab.on_release.damage=25", "--set", "scenario.ticks=5"]);
    ran.assert(1, &["duel.toml:6:3", "rat.Health = 75"]);
    assert!(ran.last_line().starts_with("tick 5 checksum"));
}

#[test]
fn a_result_is_told() {
    let until = ["--set", "scenario.ticks=9", "--set", "scenario.entities[0].team=4", "--set"];
    duel(&[&until[..], &["scenario.until=one_team_left"]].concat())
        .assert(1, &["team 4 wins on tick 1\n"]);
    duel(&[&until[..], &["scenario.until=false"]].concat())
        .assert(0, &["undecided after 9 ticks\n"]);
}

#[test]
fn bad_input_is_status_2_and_names_the_cause() {
    let sandbox = Sandbox::with(&[RULES, ("typo.toml", "[scenario]\nsead = 3")]);
    sandbox.run(&["run", "absent.toml"]).assert(2, &["absent.toml", "cannot be read"]);
    sandbox.run(&["run", "rules"]).assert(2, &["is a folder"]);
    sandbox.run(&["run", RULES.0]).assert(2, &["no `[scenario]` table"]);
    sandbox
        .run(&["run", "typo.toml"])
        .assert(2, &["typo.toml:2:1", "sead = 3", "did you mean `seed`?"]);
    duel(&["--set", "abilities.Jap.cooldown=1s"]).assert(2, &["did you mean `Jab`?"]);
}

#[test]
fn a_closed_pipe_is_no_error_and_hides_no_failure() {
    // The log outgrows its buffer long before the expectation.
    let jabs = (1..900).map(|at| format!("{{ at = {at}, damage = 0, to = 'rat' }},"));
    let late = DUEL.1.replace("{ at = 3,", &format!("{}{{ at = 900,", jabs.collect::<String>()));
    for (health, status) in [("== 90", 0), ("== 80", 1)] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let sandbox = Sandbox::with(&[RULES, (DUEL.0, &late.replace("== 90", health))]);
        let output = sandbox.command(&["run", DUEL.0]).stdout(writer).output().unwrap();
        assert_eq!((output.status.code(), output.stderr.is_empty()), (Some(status), status == 0));
    }
}

#[test]
fn a_value_that_saturates_is_warned_of_and_fails_nothing() {
    let duel = DUEL.1.replace(
        "script = [",
        "script = [{ at = 1, modify = 'Health', multiply = 1e9, to = 'hero' },",
    );
    let sandbox = Sandbox::with(&[RULES, (DUEL.0, &duel)]);
    for command in ["run", "test"] {
        let ran = sandbox.run(&[command, "--quiet", DUEL.0]);
        ran.assert(0, &["duel.toml: tick 1: `hero.Health` saturated"]);
        assert!(!ran.stdout.contains("saturated"));
    }
}

#[test]
fn a_closed_pipe_ends_a_run_that_has_nothing_left_to_check_or_write() {
    // Its last tick would give a warning.
    let lines = (1..900).map(|at| format!("{{ at = {at}, damage = 0, to = 'rat' }},"));
    let last = "{ at = 900, modify = 'Health', multiply = 1e9, to = 'rat' }";
    let scenario = format!(
        "[scenario]\nrules = '../rules'\nentities = {{ name = 'rat' }}\nscript = [{}{last}]",
        lines.collect::<String>()
    );
    let sandbox = Sandbox::with(&[RULES, (DUEL.0, &scenario)]);
    for (more, plays_on) in
        [(&[][..], false), (&["--record", "a.replay"], true), (&["--report", "a.html"], true)]
    {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = sandbox.command(&["run", DUEL.0]).args(more).stdout(writer).output().unwrap();
        assert_eq!((output.status.code(), !output.stderr.is_empty()), (Some(0), plays_on));
    }
}
