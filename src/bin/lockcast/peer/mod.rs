//! `lockcast peer`: play a scenario with other processes, directly or through a relay.

mod game;
mod lossy_transport;
mod play;
mod route;

use std::path::PathBuf;
use std::time::Duration;

use clap::value_parser;
use lockcast::Tick;
use lockcast::net::{DEFAULT_INPUT_DELAY, Session};

use crate::exit::{Exit, Fault};
use crate::output::Output;
use crate::scenario::Overrides;
use game::ScriptedMatch;
use lossy_transport::LossyTransport;
pub use play::players;
use play::{Plan, play};

/// The most that `--adaptive-delay` makes an order wait.
const MAX_ADAPTIVE_DELAY: u8 = 12;

/// Play a scenario with other processes, directly or through a relay
///
/// Each process decides the orders of its own player's units, from their bots and from the script,
/// and sends them. The last line is `tick N checksum HEX`, and is the same on every peer.
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Example, in two terminals:
  lockcast peer definitions/scenarios/skirmish.toml --player 0 --bind 127.0.0.1:7000 --with 127.0.0.1:7001
  lockcast peer definitions/scenarios/skirmish.toml --player 1 --bind 127.0.0.1:7001 --with 127.0.0.1:7000

Or with an invite from `lockcast relay`:
  lockcast peer definitions/scenarios/skirmish.toml --invite invites/0.invite")]
pub struct Args {
    /// A TOML or JSON file with a [scenario] table
    scenario: PathBuf,
    #[command(flatten)]
    route: route::Options,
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
    #[command(flatten)]
    overrides: Overrides,
    /// How many ticks an order waits, to reach the others in time
    #[arg(long, value_name = "TICKS", default_value_t = DEFAULT_INPUT_DELAY)]
    input_delay: u8,
    /// Let the input delay rise above that, as the ping needs
    #[arg(long)]
    adaptive_delay: bool,
    /// Play this many times faster than life
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u16).range(1..))]
    speed: u16,
    /// Play on without a peer that has been out of reach for this long (5), or give up on a relay
    /// (60)
    #[arg(long, value_name = "SECONDS", value_parser = value_parser!(u16).range(1..))]
    timeout: Option<u16>,
    /// Give up if the others have not all answered in this long
    #[arg(long, value_name = "SECONDS", default_value_t = 60)]
    wait: u16,
}

impl Args {
    pub fn run(self, out: &mut Output) -> Result<Exit, Fault> {
        let (scenario, seed) = self.overrides.load(&self.scenario)?;
        let route = self.route.open()?;
        let game = ScriptedMatch::new(&scenario, seed, route.players, self.ticks.is_none())?;

        let tick_time = scenario.rules().tick_duration() / self.speed.into();
        let most_delay = if self.adaptive_delay { MAX_ADAPTIVE_DELAY } else { 0 };
        let mut settings = (route.settings)
            .adaptive_delay(self.input_delay..=self.input_delay.max(most_delay))
            .tick_time(tick_time.max(Duration::from_millis(1)))
            .end_minority(true)
            .last_tick(self.ticks.unwrap_or(scenario.ticks()));
        if let Some(seconds) = self.timeout {
            settings = settings.timeout(Duration::from_secs(seconds.into()));
        }
        let settings = if self.lockstep { settings.lockstep() } else { settings };
        let transport =
            LossyTransport::new(route.socket, self.loss, Duration::from_millis(self.delay.into()));
        let session = Session::new(game, transport, settings).map_err(Fault::bad_input)?;

        let plan = Plan {
            scenario: &scenario,
            tick_time,
            wait: Duration::from_secs(self.wait.into()),
            record: self.record,
            relay: route.relay,
            greeting: route.greeting,
        };
        play(session, plan, out)
    }
}
