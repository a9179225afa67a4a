//! Real `peer` processes, on loopback.

use std::net::UdpSocket;
use std::thread;

use super::{DUEL, RULES, Ran, Sandbox};

const SKIRMISH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/definitions/scenarios/skirmish.toml");

fn loopback() -> (UdpSocket, String) {
    let socket = UdpSocket::bind("127.0.0.1:0").unwrap();
    let address = socket.local_addr().unwrap().to_string();
    (socket, address)
}

/// Runs players 0 and 1, each with its own arguments, on ports that were free a moment ago.
fn play(sandbox: &Sandbox, arguments: [&str; 2], scenario: &str) -> [Ran; 2] {
    let attempt = || {
        let addresses = [loopback(), loopback()].map(|(_, address)| address);
        let run = |player: usize| {
            let (own, other) = (&addresses[player], &addresses[1 - player]);
            let line = format!(
                "--player {player} --bind {own} --with {other} --speed 3 {}",
                arguments[player]
            );
            let words: Vec<_> =
                ["peer", scenario].into_iter().chain(line.split_whitespace()).collect();
            sandbox.run(&words)
        };
        thread::scope(|scope| {
            [0, 1].map(|player| scope.spawn(move || run(player))).map(|it| it.join().unwrap())
        })
    };
    let bound = |ran: &[Ran; 2]| ran.iter().all(|ran| !ran.stderr.contains("cannot bind"));
    std::iter::repeat_with(attempt).take(3).find(bound).expect("the ports were taken three times")
}

/// Plays the skirmish with loss, and gives each peer's count of rollbacks.
fn skirmish(mode: &str) -> [u32; 2] {
    let sandbox = Sandbox::with(&[]);
    let arguments = [0, 1]
        .map(|player| format!("{mode} --loss 0.2 --ticks 100 --timeout 20 --record {player}"));
    let peers = play(&sandbox, [&arguments[0], &arguments[1]], SKIRMISH);
    for (ran, recording) in peers.iter().zip(["0", "1"]) {
        ran.assert(0, &["stalls", "tick 100 checksum"]);
        assert!(!ran.stdout.contains("disconnected"), "{}", ran.stdout);
        assert_eq!(ran.last_line(), peers[0].last_line());
        let replayed = sandbox.run(&["replay", recording]);
        replayed.assert(0, &[" casts ", " hits "]);
        assert_eq!(replayed.last_line(), ran.last_line());
    }
    sandbox.run(&["diff", "0", "1"]).assert(0, &["from tick 0 to tick 100"]);
    peers.map(|ran| {
        ran.stdout.lines().find_map(|line| line.split_once(" rollbacks")?.0.parse().ok()).unwrap()
    })
}

#[test]
fn two_processes_with_loss_roll_back_and_end_on_the_same_line() {
    assert_ne!(skirmish("--delay 60"), [0, 0]);
}

#[test]
fn two_processes_with_loss_in_lockstep_end_on_the_same_line() {
    assert_eq!(skirmish("--lockstep --delay 10"), [0, 0]);
}

#[test]
fn a_players_lines_of_the_script_are_sent_and_the_scenario_ends_the_match() {
    let scenario = r#"[scenario]
rules = "rules"
until = "not alive(rat)"
ticks = 500
entities = [{ name = "hero", abilities = "Jab", player = 0 }, { name = "rat", player = 1 }]
script = [{ at = 5, damage = 90, to = "rat" }, { at = 9, activate = "Jab", by = "hero", target = "rat" }]
"#;
    let sandbox = Sandbox::with(&[RULES, ("duel.toml", scenario)]);
    let alone = sandbox.run(&["run", "duel.toml"]);
    for ran in play(&sandbox, ["--timeout 20"; 2], "duel.toml") {
        ran.assert(0, &["tick 9 checksum"]);
        assert_eq!(ran.last_line(), alone.last_line());
    }
}

#[test]
fn a_peer_plays_on_when_the_other_leaves() {
    let [stays, _] =
        play(&Sandbox::with(&[]), ["--ticks 40 --timeout 20", "--ticks 10 --timeout 20"], SKIRMISH);
    stays.assert(0, &["player 1 disconnected", "from tick 11", "tick 40 checksum"]);
}

#[test]
fn peers_with_different_seeds_are_both_told() {
    let [first, second] = play(&Sandbox::with(&[RULES, DUEL]), ["--seed 1", "--seed 2"], DUEL.0);
    first.assert(2, &["player 1 has another seed"]);
    second.assert(2, &["player 0 has another seed"]);
}

#[test]
fn peers_play_changed_rules_if_the_changes_come_to_the_same() {
    let patch = ("tough.toml", "attributes.Health.default = 150");
    let sandbox = Sandbox::with(&[RULES, DUEL, patch]);
    let changes = ["--patch tough.toml", "--set attributes.Health.default=150"];
    let [patched, set] = play(&sandbox, changes, DUEL.0);
    patched.assert(0, &["checksum"]);
    assert_eq!(patched.last_line(), set.last_line());
    let [patched, _] = play(&sandbox, [changes[0], ""], DUEL.0);
    patched.assert(2, &["player 1 has other rules"]);
}

#[test]
fn bad_arguments_and_a_peer_that_never_answers_are_reported() {
    let sandbox = Sandbox::with(&[RULES, DUEL]);
    let (_socket, silent) = loopback();
    let (_other, taken) = loopback();
    let peer = |player, bind, more: &[&str]| {
        sandbox.run(
            &[&["peer", DUEL.0, "--player", player, "--bind", bind, "--with", &silent], more]
                .concat(),
        )
    };
    peer("2", "127.0.0.1:0", &[]).assert(2, &["players count from 0"]);
    peer("0", &taken, &[]).assert(2, &["cannot bind"]);
    peer("0", &silent, &[]).assert(2, &["own address"]);
    peer("0", "127.0.0.1:0", &["--loss", "20"]).assert(2, &["20%"]);
    peer("0", "127.0.0.1:0", &["--wait", "0"])
        .assert(1, &["not every peer answered", "waiting for player 1"]);
}

#[test]
fn a_recording_is_kept_until_there_is_a_new_one_and_is_never_the_report() {
    let sandbox = Sandbox::with(&[RULES, DUEL]);
    sandbox.run(&["run", DUEL.0, "--record", "last.html"]).assert(0, &[]);
    let last = std::fs::read(sandbox.path("last.html")).unwrap();
    let (_socket, silent) = loopback();
    let peer = format!("peer {} --player 0 --bind 127.0.0.1:0 --with {silent} --wait 0", DUEL.0);
    sandbox.run_line(&format!("{peer} --record last.html")).assert(1, &[]);
    for (command, path) in
        [("run scenarios/duel.toml --record", "a.html"), ("replay last.html --save", "b.html")]
    {
        sandbox
            .run_line(&format!("{command} {path} --report ./{path}"))
            .assert(2, &["no replay or snapshot"]);
        sandbox.run(&["diff", "last.html", path]).assert(0, &["no row differs"]);
    }
    sandbox.run_line("replay last.html --report last.html").assert(2, &["no replay"]);
    assert_eq!(std::fs::read(sandbox.path("last.html")).unwrap(), last);
}
