//! `lockcast relay`: host one match.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::thread;
use std::time::{Duration, Instant};

use clap::value_parser;
use lockcast::Player;
use lockcast::net::{
    Invite, InviteError, Presence, Progress, Relay, RelayEvent, RelaySettings, RelaySockets,
};

use crate::exit::{Exit, Fault};
use crate::output::Output;
use crate::{address, files, peer};

const UPDATE_INTERVAL: Duration = Duration::from_millis(2);

/// Host one match, for players who join with `lockcast peer --invite` or from a game
///
/// It needs no rules: the first player in the lobby decides what the rest must have. It takes UDP,
/// and WebSockets on the TCP port of the same number. It exits once the match is over: with 1 if
/// that was in a desync.
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Example, in three terminals:
  lockcast relay --bind 127.0.0.1:7000 --players 2 --invites invites
  lockcast peer definitions/scenarios/skirmish.toml --invite invites/0.invite
  lockcast peer definitions/scenarios/skirmish.toml --invite invites/1.invite")]
pub struct Args {
    /// The one address to listen on. Port 0 takes any that is free
    #[arg(long, value_name = "ADDR", value_parser = address::parse, default_value = "127.0.0.1:0")]
    bind: SocketAddr,
    /// How many play, from 1 to 32
    #[arg(long, value_name = "N")]
    players: Player,
    /// The folder for 0.invite and so on, and spectator.invite
    #[arg(long, value_name = "DIR")]
    invites: PathBuf,
    /// The address that the invites give, if players reach it by another than --bind
    #[arg(long, value_name = "HOST:PORT", value_parser = public_address)]
    public: Option<String>,
    /// How many may watch at once
    #[arg(long, value_name = "N", default_value_t = 32)]
    spectators: u16,
    /// Count a player as gone, until they rejoin, after this long a silence
    #[arg(long, value_name = "SECONDS", default_value_t = 5, value_parser = value_parser!(u16).range(1..))]
    timeout: u16,
    /// Give up if the players have not all joined in this long. By default it waits for ever
    #[arg(long, value_name = "SECONDS")]
    wait: Option<u32>,
}

impl Args {
    pub fn run(self, out: &mut Output) -> Result<Exit, Fault> {
        if self.bind.ip().is_unspecified() && self.public.is_none() {
            return Err(Fault::bad_input(format_args!(
                "players cannot send to {}: say where they reach it with --public HOST:PORT",
                self.bind
            )));
        }
        let cannot_bind =
            |error| Fault::bad_input(format_args!("cannot bind {}: {error}", self.bind));
        let sockets = RelaySockets::bind(self.bind).map_err(cannot_bind)?;
        let bound = sockets.local_address().map_err(cannot_bind)?;
        let settings = RelaySettings::new(self.players)
            .spectators(self.spectators)
            .timeout(Duration::from_secs(self.timeout.into()));
        let relay = Relay::new(sockets, settings).map_err(Fault::bad_input)?;

        let address = self.public.clone().unwrap_or(bound.to_string());
        let mut invites = relay.invites(&address);
        // First, so that whoever waits for the last player's file finds them all.
        invites.insert(0, relay.spectator_invite(&address));
        write_invites(&self.invites, &invites)?;
        out.line(format_args!(
            "the relay is on {bound}, and the invites are in {}",
            self.invites.display()
        ));
        self.serve(relay, out)
    }

    fn serve(&self, mut relay: Relay<RelaySockets>, out: &mut Output) -> Result<Exit, Fault> {
        let (clock, mut exit) = (Instant::now(), Exit::Success);
        loop {
            let progress = relay.update(clock.elapsed());
            for event in relay.take_events() {
                if let RelayEvent::Desync(_) = event {
                    exit = Exit::Failed;
                }
                describe(&event).into_iter().for_each(|line| out.line(line));
            }
            out.flush();
            match (progress, self.wait) {
                (Progress::Finished, _) => break,
                (Progress::Connecting, Some(seconds))
                    if clock.elapsed().as_secs() >= u64::from(seconds) =>
                {
                    let missing =
                        relay.seats().into_iter().filter(|it| it.presence != Presence::Present);
                    let missing = peer::players(&missing.map(|it| it.player).collect::<Vec<_>>());
                    return Err(Fault::failed(format_args!(
                        "not every player joined in {seconds} s: still waiting for {missing}"
                    )));
                }
                _ => thread::sleep(UPDATE_INTERVAL),
            }
        }
        out.line("the match is over");
        Ok(exit)
    }
}

fn public_address(text: &str) -> Result<String, &'static str> {
    let (host, port) = text.rsplit_once(':').unwrap_or_default();
    let is_word =
        !host.is_empty() && !host.contains(|it: char| it.is_whitespace() || it.is_control());
    let is_particular = text.parse().ok().is_none_or(|address| address::is_particular(&address));
    let is_good = is_word && is_particular && port.parse::<u16>().is_ok_and(|port| port != 0);
    is_good.then(|| text.into()).ok_or("write it as HOST:PORT, for a particular host and port")
}

/// It replaces the invites of an earlier match, and nothing else.
fn write_invites(folder: &Path, invites: &[Invite]) -> Result<(), Fault> {
    fs::create_dir_all(folder).map_err(|error| Fault::bad_file(folder, error))?;
    let path = |invite: &Invite| {
        let name = invite.player().map_or("spectator".into(), |player| player.to_string());
        folder.join(name).with_extension("invite")
    };
    if let Some(taken) = invites.iter().map(path).find(|path| holds_something_else(path)) {
        return Err(Fault::bad_file(&taken, "an invite overwrites only another invite"));
    }
    invites.iter().try_for_each(|invite| {
        write_secret(&path(invite), &format!("{invite}\n"))
            .map_err(|error| Fault::bad_file(&path(invite), error))
    })
}

fn holds_something_else(path: &Path) -> bool {
    const HEAD_BYTES: u64 = 256;
    let head = File::open(path).and_then(|file| io::read_to_string(file.take(HEAD_BYTES)));
    match head {
        Ok(head) => !head.is_empty() && head.parse::<Invite>() == Err(InviteError::NotAnInvite),
        Err(error) => error.kind() != io::ErrorKind::NotFound,
    }
}

/// The file appears whole, and where the system has modes, only its owner can read it.
fn write_secret(path: &Path, text: &str) -> io::Result<()> {
    #[cfg_attr(not(unix), allow(unused_mut, reason = "only Unix sets a mode"))]
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    files::write_atomically(path, options, |file| file.write_all(text.as_bytes()))
}

fn describe(event: &RelayEvent) -> Option<String> {
    Some(match event {
        RelayEvent::Joined(player) => format!("player {player} has joined"),
        RelayEvent::Left(player) => format!("player {player} has gone"),
        RelayEvent::Refused { player, cause, .. } => {
            format!("player {player} was refused: they have {cause}")
        }
        RelayEvent::Started => "the match has started".into(),
        RelayEvent::Paused(_) => "the match is paused".into(),
        RelayEvent::Unpaused => "the match goes on".into(),
        RelayEvent::Kicked(player) => format!("player {player} was kicked"),
        RelayEvent::OutOfStep { player, tick, .. } => {
            format!("player {player} is out of step from tick {tick}")
        }
        RelayEvent::Desync(tick) => {
            format!("desync on tick {tick}: no checksum is the most common")
        }
        _ => return None,
    })
}
