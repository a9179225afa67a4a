use lockcast::Phase;

use super::{DUEL, RULES, Sandbox};

#[test]
fn it_has_a_row_for_each_phase_and_leaves_standard_output_alone() {
    let sandbox = Sandbox::with(&[RULES, DUEL]);
    let ran = sandbox.run(&["run", DUEL.0, "--profile"]);
    ran.assert(0, &["100.0%"]);
    assert_eq!(ran.stdout, sandbox.run(&["run", DUEL.0]).stdout);
    let names: Vec<_> =
        ran.stderr.lines().filter_map(|line| line.split_whitespace().next()).collect();
    let phases: Vec<_> = Phase::ALL.iter().map(Phase::to_string).collect();
    assert_eq!(names.join(" "), format!("phase {} tick", phases.join(" ")));
}

#[test]
fn a_scenario_of_no_ticks_has_a_profile_of_zeros() {
    let ran =
        Sandbox::with(&[("empty.toml", "scenario.ticks = 0")]).run_line("run empty.toml --profile");
    ran.assert(0, &["0.0%"]);
    assert!(!ran.stderr.contains("NaN"), "{}", ran.stderr);
}
