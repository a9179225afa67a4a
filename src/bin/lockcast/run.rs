//! `lockcast run`: play one scenario and tell what happened.

use std::path::PathBuf;

use lockcast::Check;
use lockcast::scenario::{Outcome, Scenario, Source};

use crate::diagnostics;
use crate::exit::{Exit, Fault};
use crate::log::{self, Log, Names};
use crate::output::Output;
use crate::recording::Recording;

/// Play a scenario, and print its combat log and final state
///
/// A second peer runs beside the first, and their checksums and events are compared on every tick.
/// The last line is `tick N checksum HEX`. Failed expectations go to standard error.
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Example:
  lockcast run definitions/scenarios/skirmish.toml --seed 7")]
pub struct Args {
    /// A TOML or JSON file with a [scenario] table
    scenario: PathBuf,
    /// The seed of chance, in place of the scenario's own
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Override a key, as in abilities.Fireball.cooldown=2s. May be repeated
    #[arg(long, value_name = "KEY=VALUE", value_parser = assignment)]
    set: Vec<(String, String)>,
    /// Write a replay
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    #[command(flatten)]
    log: log::Options,
}

impl Args {
    pub fn run(self, out: &mut Output) -> Result<Exit, Fault> {
        let source = Source::load(&self.scenario);
        let scenario = self
            .set
            .iter()
            .fold(source, |source, (key, value)| source.set(key, value))
            .compile()?;
        let mut play =
            scenario.play_with(self.seed.unwrap_or(scenario.seed()), (), &[Check::Peer])?;
        let mut log = Log::new(Names::of(&scenario), self.log);
        log.tick(play.world(), out);
        let create = |path: &PathBuf| Recording::create(path, &scenario, play.world());
        let mut recording = self.record.as_ref().map(create).transpose()?;
        while (recording.is_some() || !out.is_closed()) && play.step()? {
            log.tick(play.world(), out);
            if let Some(recording) = &mut recording {
                let (tick, checksum) = (play.world().tick(), play.world().checksum());
                recording.tick(tick, &scenario.commands(tick).to_vec().into(), checksum)?;
            }
        }
        recording.map(Recording::finish).transpose()?;
        for failure in play.failures() {
            out.note(diagnostics::render_failure(failure));
        }
        let result = play.outcome().and_then(|outcome| result(&scenario, outcome));
        log.finish(play.world(), result.as_deref(), out);
        Ok(if play.failures().is_empty() { Exit::Success } else { Exit::Failed })
    }
}

/// Splits `KEY=VALUE`.
pub fn assignment(text: &str) -> Result<(String, String), &'static str> {
    let (key, value) = text.split_once('=').ok_or("write it as KEY=VALUE")?;
    Ok((key.trim().into(), value.trim().into()))
}

fn result(scenario: &Scenario, outcome: Outcome) -> Option<String> {
    scenario.has_ending().then(|| match outcome.winner {
        Some(team) => format!("team {team} wins on tick {}", outcome.tick),
        None if outcome.decided => format!("it ends with no winner on tick {}", outcome.tick),
        None => format!("it is undecided after {} ticks", outcome.tick),
    })
}
