//! `run --record`, `replay` and `diff`.

use std::fs;

use lockcast::net::{Input, Recorder, Replay};
use lockcast::{Action, Num, Operation, Scenario, World};

use super::{DUEL, RULES, Sandbox, report};

/// It holds the duel's recording, and neither its scenario nor its rules.
fn recorded() -> (Sandbox, String) {
    let sandbox = Sandbox::with(&[RULES, DUEL]);
    let ran = sandbox.run(&["run", DUEL.0, "--record", "duel.replay"]);
    ran.assert(0, &[]);
    [RULES.0, DUEL.0].iter().for_each(|name| fs::remove_file(sandbox.path(name)).unwrap());
    (sandbox, ran.stdout)
}

#[test]
fn a_replay_needs_only_its_file_and_prints_what_the_run_did() {
    let (sandbox, log) = recorded();
    let replayed = sandbox.run(&["replay", "duel.replay"]);
    replayed.assert(0, &["hero", "tick 3 checksum"]);
    assert_eq!(replayed.stdout, log);
}

#[test]
fn a_replay_stops_and_saves_and_its_snapshots_can_be_compared() {
    let (sandbox, _) = recorded();
    for tick in ["1", "2"] {
        let ran = sandbox.run(&["replay", "duel.replay", "--to", tick, "--save", tick]);
        let world = World::open(&fs::read(sandbox.path(tick)).unwrap()).unwrap();
        assert_eq!(ran.last_line(), format!("tick {tick} checksum {:016x}", world.checksum()));
        fs::write(sandbox.path("bare"), world.snapshot()).unwrap();
    }
    sandbox.run(&["diff", "1", "2"]).assert(1, &["tick 1 and tick 2", "Health", "100", "90"]);
    for pair in [["2", "bare"], ["duel.replay", "1"], ["bare", "duel.replay"], ["duel.replay"; 2]] {
        sandbox.run(&["diff", pair[0], pair[1]]).assert(0, &["no row differs"]);
    }
    sandbox.run(&["diff", "bare", "bare"]).assert(2, &["--rules"]);
    sandbox.run(&["replay", "duel.replay", "--to", "4"]).assert(2, &["ticks 0 to 3"]);
}

#[test]
fn a_recording_cut_short_plays_and_says_so_and_a_corrupt_one_is_bad_input() {
    let (sandbox, _) = recorded();
    let mut bytes = fs::read(sandbox.path("duel.replay")).unwrap();
    let in_last_tick = bytes.len() - 20;
    fs::write(sandbox.path("cut"), &bytes[..in_last_tick]).unwrap();
    let ran = sandbox.run(&["replay", "cut"]);
    ran.assert(0, &["cut short"]);
    assert_eq!(ran.last_line(), sandbox.run(&["replay", "duel.replay", "--to", "2"]).last_line());

    bytes[in_last_tick] ^= 1;
    fs::write(sandbox.path("corrupt"), bytes).unwrap();
    fs::write(sandbox.path("text"), "hello").unwrap();
    sandbox.run(&["replay", "corrupt"]).assert(2, &["corrupt", "after tick 2"]);
    sandbox.run(&["replay", "text"]).assert(2, &["not a lockcast replay"]);
    sandbox.run(&["replay", "missing"]).assert(2, &["missing"]);
    sandbox.run(&["diff", "duel.replay", "text"]).assert(2, &["neither a replay nor a snapshot"]);
}

#[test]
fn replay_and_diff_name_the_tick_and_the_row_of_a_fault() {
    let (sandbox, _) = recorded();
    let sound = Replay::from_bytes(&fs::read(sandbox.path("duel.replay")).unwrap()).unwrap();
    let mut world = sound.start().clone();
    let mut recorder = Recorder::new(&world);
    let (health, rat) = (world.rules().life().unwrap(), world.entities().last().unwrap());
    world.submit(Action::modify(health, Operation::Add, Num::ONE).to(rat)).unwrap();
    world.step().unwrap();
    recorder.record(1, &Input::default(), world.checksum()).unwrap();
    recorder.evidence(&world);
    fs::write(sandbox.path("faulty"), recorder.finish()).unwrap();

    sandbox
        .run(&["diff", "duel.replay", "faulty"])
        .assert(1, &["at tick 1", "rat", "Health", "100", "101"]);
    sandbox
        .run_line("replay faulty --report faulty.html")
        .assert(1, &["desync on tick 1", "Health", "101"]);
    let (summary, _) = report::data(&sandbox, "faulty.html");
    assert_eq!(summary["result"], "desync on tick 1");
    assert_eq!(summary["last_tick"], 1);
}

#[test]
fn a_replay_that_desyncs_on_its_way_to_a_snapshot_is_status_1() {
    let (sandbox, _) = recorded();
    sandbox.run_line("replay duel.replay --to 1 --save one").assert(0, &[]);
    let sound = Replay::from_bytes(&fs::read(sandbox.path("duel.replay")).unwrap()).unwrap();
    let mut recorder = Recorder::new(sound.start());
    recorder.record(1, &Input::default(), 0).unwrap();
    fs::write(sandbox.path("faulty"), recorder.finish()).unwrap();
    sandbox.run_line("diff faulty one").assert(1, &["faulty: desync on tick 1"]);
}

#[test]
fn a_scenario_can_give_diff_its_rules() {
    let sandbox = Sandbox::with(&[RULES, DUEL]);
    let world = Scenario::load(sandbox.path(DUEL.0)).unwrap().world(0).unwrap();
    fs::write(sandbox.path("bare"), world.snapshot()).unwrap();
    sandbox.run(&["diff", "bare", "bare", "--rules", DUEL.0]).assert(0, &["no row differs"]);
}

#[test]
fn a_replay_or_a_snapshot_overwrites_only_its_own_kind() {
    let sandbox = Sandbox::with(&[RULES, DUEL, ("saved", "")]);
    let record = "run scenarios/duel.toml --record";
    let (save, migrate) = ("replay played --save", "migrate saved rules -o");
    for (command, own) in [(record, "played"), (save, "saved"), (migrate, "saved")] {
        (0..2).for_each(|_| sandbox.run_line(&format!("{command} {own}")).assert(0, &[]));
    }
    for (command, other) in [(record, "saved"), (save, "played"), (migrate, "played")] {
        for path in [DUEL.0, other] {
            let before = fs::read(sandbox.path(path)).unwrap();
            sandbox.run_line(&format!("{command} {path}")).assert(2, &["overwrites only"]);
            assert_eq!(fs::read(sandbox.path(path)).unwrap(), before);
        }
    }
    sandbox.run_line(&format!("{record} both --report both")).assert(2, &["overwrites only"]);
    sandbox.run_line("replay both").assert(0, &["tick 3 checksum"]);
}

#[cfg(unix)]
#[test]
fn a_snapshot_is_replaced_whole_and_a_link_to_it_stays_one() {
    let (sandbox, _) = recorded();
    sandbox.run_line("replay duel.replay --to 1 --save saved").assert(0, &[]);
    fs::hard_link(sandbox.path("saved"), sandbox.path("old")).unwrap();
    std::os::unix::fs::symlink("saved", sandbox.path("link")).unwrap();
    sandbox.run_line("replay duel.replay --to 2 --save link").assert(0, &[]);
    let tick = |name| World::open(&fs::read(sandbox.path(name)).unwrap()).unwrap().tick();
    assert_eq!([tick("old"), tick("saved")], [1, 2]);
    assert!(sandbox.path("link").is_symlink());
}

#[cfg(unix)]
#[test]
fn an_endless_file_of_another_kind_is_refused_unread() {
    let sandbox = Sandbox::with(&[RULES]);
    let (reader, mut writer) = std::io::pipe().unwrap();
    std::io::Write::write_all(&mut writer, b"and so on, without end").unwrap();
    let output = sandbox.command(&["replay", "/dev/stdin"]).stdin(reader).output().unwrap();
    assert!(String::from_utf8(output.stderr).unwrap().contains("not a lockcast replay"));
}
