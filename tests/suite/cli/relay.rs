//! Real `relay` and `peer` processes, on loopback.

use std::fs;
use std::io::{BufRead, BufReader, Read};
use std::process::{Child, ChildStdout, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use super::{DUEL, RULES, Ran, Sandbox};

/// Each player's unit jabs the other's now and then, so that every peer has orders to give.
fn brawl() -> String {
    let jab = |at: u32| {
        let (by, target) = if at.is_multiple_of(20) { ("hero", "rat") } else { ("rat", "hero") };
        format!("{{ at = {at}, activate = 'Jab', by = '{by}', target = '{target}' }},")
    };
    let unit = |name, player| {
        format!(
            "{{ name = '{name}', abilities = 'Jab', player = {player}, attributes.Health = 9999 }},"
        )
    };
    let (units, script) = (unit("hero", 0) + &unit("rat", 1), (1..30).map(|at| jab(at * 10)));
    format!(
        "[scenario]\nrules = 'rules'\nentities = [{units}]\nscript = [{}]",
        script.collect::<String>()
    )
}

/// A process that does not outlive its test.
struct Running {
    child: Child,
    stdout: BufReader<ChildStdout>,
    printed: String,
}

impl Running {
    fn start(sandbox: &Sandbox, line: &str) -> Self {
        let mut command = sandbox.command(&line.split_whitespace().collect::<Vec<_>>());
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        Self { stdout: BufReader::new(child.stdout.take().unwrap()), child, printed: String::new() }
    }

    #[track_caller]
    fn wait_for(&mut self, part: &str) {
        while !self.printed.contains(part) {
            assert_ne!(self.stdout.read_line(&mut self.printed).unwrap(), 0, "{}", self.printed);
        }
    }

    fn finish(mut self) -> Ran {
        let mut stderr = String::new();
        self.stdout.read_to_string(&mut self.printed).unwrap();
        self.child.stderr.take().unwrap().read_to_string(&mut stderr).unwrap();
        Ran {
            status: self.child.wait().unwrap().code().unwrap(),
            stdout: self.printed.clone(),
            stderr,
        }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

fn host(players: u16) -> (Sandbox, Running) {
    let sandbox = Sandbox::with(&[RULES, ("brawl.toml", &brawl())]);
    let mut relay =
        Running::start(&sandbox, &format!("relay --players {players} --invites in --wait 60"));
    relay.wait_for("the relay is on 127.0.0.1:");
    (sandbox, relay)
}

fn join(sandbox: &Sandbox, invite: &str, options: &str) -> Running {
    Running::start(
        sandbox,
        &format!("peer brawl.toml --invite in/{invite}.invite --speed 2 {options}"),
    )
}

#[test]
fn a_player_who_is_killed_rejoins_with_the_same_invite_and_plays_on() {
    let (sandbox, relay) = host(2);
    let stays = join(&sandbox, "0", "--ticks 240 --record stays");
    let killed = join(&sandbox, "1", "--ticks 240 --record back.replay");
    let start = Instant::now();
    while !sandbox.path("back.replay").exists() && start.elapsed() < Duration::from_secs(60) {
        thread::sleep(Duration::from_millis(10));
    }
    thread::sleep(Duration::from_millis(300));
    drop(killed);
    let before = fs::read(sandbox.path("back.replay")).unwrap();

    let back = join(&sandbox, "1", "--ticks 240 --record back.replay").finish();
    back.assert(0, &["caught up from a snapshot", "tick 240 checksum"]);
    assert_eq!(stays.finish().last_line(), back.last_line());
    relay.finish().assert(0, &["the match is over"]);

    // The new process gave orders, and left the old one's recording alone.
    let replay =
        lockcast::net::Replay::from_bytes(&fs::read(sandbox.path("stays")).unwrap()).unwrap();
    let mut late_commands = (215..=240).flat_map(|tick| &replay.input(tick).unwrap().commands);
    assert!(late_commands.any(|command| command.player() == Some(1)));
    assert_eq!(fs::read(sandbox.path("back.replay")).unwrap(), before);
    let sequel =
        back.stdout.lines().find_map(|line| line.strip_prefix("the recording goes on in "));
    assert_eq!(sandbox.run(&["replay", sequel.unwrap()]).last_line(), back.last_line());
}

#[test]
fn udp_and_websocket_players_and_a_spectator_end_on_one_line() {
    let (sandbox, relay) = host(2);
    let mut spectator = join(&sandbox, "spectator", "--ticks 80");
    spectator.wait_for("is joining");
    let lossy = join(&sandbox, "0", "--ticks 80 --loss 0.1 --delay 30 --adaptive-delay");
    let ran =
        [join(&sandbox, "1", "--ticks 80 --websocket"), lossy, spectator].map(Running::finish);
    for peer in &ran {
        peer.assert(0, &["tick 80 checksum"]);
        assert_eq!(peer.last_line(), ran[0].last_line());
    }
    relay.finish().assert(0, &["player 1 has joined", "the match is over"]);
}

#[test]
fn a_forged_invite_gets_nobody_in() {
    let (sandbox, relay) = host(2);
    let own = fs::read_to_string(sandbox.path("in/0.invite")).unwrap();
    let key = own.split(' ').nth(2).unwrap();
    fs::write(sandbox.path("in/seat.invite"), own.replace(" 0/2", " 1/2")).unwrap();
    fs::write(sandbox.path("in/key.invite"), own.replace(key, &"0".repeat(64))).unwrap();
    let forgers = [("seat", "--wait 1"), ("key", "--wait 1"), ("key", "--wait 1 --websocket")];
    for forger in forgers.map(|(invite, options)| join(&sandbox, invite, options)) {
        forger.finish().assert(1, &["did not write this invite"]);
    }
    for peer in ["0", "1"].map(|invite| join(&sandbox, invite, "--ticks 10")) {
        peer.finish().assert(0, &["tick 10 checksum"]);
    }
    assert_eq!(relay.finish().stdout.matches("has joined").count(), 2);
}

#[test]
fn the_lobby_names_who_is_missing_and_refuses_another_seed() {
    let (sandbox, mut relay) = host(3);
    let first = join(&sandbox, "0", "--wait 3");
    relay.wait_for("player 0 has joined");
    join(&sandbox, "1", "--seed 99")
        .finish()
        .assert(2, &["the match on the relay has another seed"]);
    first.finish().assert(1, &["still waiting for players 1, 2"]);
}

#[test]
fn bad_arguments_and_files_are_reported_and_nothing_is_overwritten() {
    let sandbox = Sandbox::with(&[RULES, DUEL, ("notes/1.invite", "my party")]);
    let relay = |line: &str| sandbox.run_line(&format!("relay {line}"));
    relay("--players 33 --invites in").assert(2, &["1 to 32"]);
    relay("--players 2 --invites in --bind 0.0.0.0:0").assert(2, &["--public"]);
    relay("--players 2 --invites notes").assert(2, &["only another invite"]);
    assert_eq!(fs::read_dir(sandbox.path("notes")).unwrap().count(), 1);
    for _ in 0..2 {
        relay("--players 2 --invites in --wait 0").assert(1, &["still waiting for players 0, 1"]);
    }
    #[cfg(unix)]
    {
        let permissions = fs::metadata(sandbox.path("in/spectator.invite")).unwrap().permissions();
        assert_eq!(std::os::unix::fs::PermissionsExt::mode(&permissions) & 0o077, 0);
    }
    let peer = |line: &str| sandbox.run_line(&format!("peer {} {line}", DUEL.0));
    peer("--invite notes/1.invite").assert(2, &["not a lockcast invite"]);
    peer("--invite in/0.invite --player 0").assert(2, &["cannot be used with"]);
}
