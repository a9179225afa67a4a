//! `lockcast peer`: play a scenario with other processes, over UDP.

mod game;
mod lossy_transport;
mod play;

use std::net::{SocketAddr, ToSocketAddrs};
use std::path::PathBuf;
use std::time::Duration;

use clap::value_parser;
use lockcast::net::{Session, Settings, Simulation, UdpTransport};
use lockcast::scenario::Scenario;
use lockcast::{Player, Tick};

use crate::exit::{Exit, Fault};
use crate::output::Output;
use crate::recording::Recording;
use game::ScriptedMatch;
use lossy_transport::LossyTransport;
use play::{Timing, play};

/// Play a scenario with other processes, over UDP
///
/// Each process decides the orders of its own player's units, from their bots and from the script,
/// and sends them. The last line is `tick N checksum HEX`, and is the same on every peer.
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Example, in two terminals:
  lockcast peer definitions/scenarios/skirmish.toml --player 0 --bind 127.0.0.1:7000 --with 127.0.0.1:7001
  lockcast peer definitions/scenarios/skirmish.toml --player 1 --bind 127.0.0.1:7001 --with 127.0.0.1:7000")]
pub struct Args {
    /// A TOML or JSON file with a [scenario] table
    scenario: PathBuf,
    /// Which player this is, counting from 0
    #[arg(long, value_name = "N")]
    player: Player,
    /// The one address to listen on
    #[arg(long, value_name = "ADDR", value_parser = address)]
    bind: SocketAddr,
    /// The other players' addresses, in the order of their numbers
    #[arg(long, value_name = "ADDR", value_parser = address, required = true, num_args = 1..)]
    with: Vec<SocketAddr>,
    /// Wait for every input, and never roll back
    #[arg(long)]
    lockstep: bool,
    /// Lose this share of the datagrams sent, as 0.2 or 20%
    #[arg(long, value_name = "P", value_parser = lossy_transport::chance, default_value = "0")]
    loss: f64,
    /// Hold each datagram back for this many milliseconds
    #[arg(long, value_name = "MS", default_value_t = 0)]
    delay: u16,
    /// Play exactly this many ticks, and not to the scenario's own end
    #[arg(long, value_name = "N")]
    ticks: Option<Tick>,
    /// Write a replay
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// The seed of chance, in place of the scenario's own
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// How many ticks an order waits, to reach the others in time
    #[arg(long, value_name = "TICKS", default_value_t = 2)]
    input_delay: u8,
    /// Play this many times faster than life
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u16).range(1..))]
    speed: u16,
    /// Play on without a peer that has been silent for this long
    #[arg(long, value_name = "SECONDS", default_value_t = 5, value_parser = value_parser!(u16).range(1..))]
    timeout: u16,
    /// Give up if the others have not all answered in this long
    #[arg(long, value_name = "SECONDS", default_value_t = 60)]
    wait: u16,
}

impl Args {
    pub fn run(self, out: &mut Output) -> Result<Exit, Fault> {
        self.check_addresses()?;
        let scenario = Scenario::load(&self.scenario)?;
        let seed = self.seed.unwrap_or(scenario.seed());
        let game = ScriptedMatch::new(&scenario, seed, self.with.len() + 1, self.ticks.is_none())?;

        let socket = UdpTransport::bind(self.bind).map_err(|error| {
            Fault::bad_input(format_args!("cannot bind {}: {error}", self.bind))
        })?;
        let transport =
            LossyTransport::new(socket, self.loss, Duration::from_millis(self.delay.into()));
        let settings = Settings::new(self.player, self.with.iter().copied())
            .input_delay(self.input_delay)
            .timeout(Duration::from_secs(self.timeout.into()))
            .last_tick(self.ticks.unwrap_or(scenario.ticks()));
        let settings = if self.lockstep { settings.lockstep() } else { settings };
        let session = Session::new(game, transport, settings).map_err(Fault::bad_input)?;

        let create =
            |path: &PathBuf| Recording::create(path, &scenario, session.simulation().world());
        let recording = self.record.as_ref().map(create).transpose()?;
        let timing = Timing {
            tick: scenario.rules().tick_duration() / self.speed.into(),
            wait: Duration::from_secs(self.wait.into()),
            delay_ticks: self.input_delay,
        };
        out.line(format_args!("player {} is waiting on {}", self.player, self.bind));
        play(session, recording, timing, out)
    }

    fn check_addresses(&self) -> Result<(), Fault> {
        let fault = |address: &SocketAddr| {
            let why = if *address == self.bind {
                "is this peer's own address"
            } else if address.is_ipv4() != self.bind.is_ipv4() {
                "is not of the same IP version as --bind"
            } else if address.ip().is_unspecified() || address.port() == 0 {
                "names no particular host and port"
            } else {
                return None;
            };
            Some(Fault::bad_input(format_args!("--with {address} {why}")))
        };
        self.with.iter().find_map(fault).map_or(Ok(()), Err)
    }
}

/// Reads `HOST:PORT`. Of a name's addresses, it prefers IPv4.
fn address(text: &str) -> Result<SocketAddr, String> {
    let found =
        text.to_socket_addrs().map_err(|error| format!("{error}; write it as HOST:PORT"))?;
    found.min_by_key(SocketAddr::is_ipv6).ok_or_else(|| "the name has no address".into())
}
