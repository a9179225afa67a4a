//! The checksums that every platform and every later version must give.

#[path = "../golden/mod.rs"]
mod scenarios;

#[test]
fn the_golden_scenarios_give_their_checksums_straight_through_and_from_a_snapshot() {
    let report = scenarios::report("");
    let checksums: Vec<_> = report.lines().map(|line| line.rsplit_once(' ').unwrap().0).collect();
    assert_eq!(checksums, scenarios::EXPECTED.lines().collect::<Vec<_>>());
    assert_eq!(scenarios::report(&report), report);
}
