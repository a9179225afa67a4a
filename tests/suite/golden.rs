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

#[test]
fn the_snapshot_that_platforms_exchange_has_edition_2s_rows() {
    let (_, duels, middle) = scenarios::scenarios().into_iter().find(|it| it.0 == "duels").unwrap();
    let start = duels.world(duels.seed()).unwrap();
    let mut world = start.clone();
    scenarios::play(&duels, &mut world, middle);
    let rows: String = world.diff(&start).iter().map(|row| format!("{row}\n")).collect();
    for part in ["side orders", "despawned entity", " early", "landing_early", "pulse_early"] {
        assert!(rows.contains(part), "no `{part}` in:\n{rows}");
    }
}
