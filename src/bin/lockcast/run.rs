//! `lockcast run`: play one scenario and tell what happened.

use std::path::PathBuf;

use lockcast::Check;
use lockcast::scenario::{Outcome, Scenario};

use crate::diagnostics;
use crate::exit::{Exit, Fault};
use crate::log::{self, Log, Names};
use crate::output::Output;
use crate::playing::Variation;
use crate::recording::Recording;
use crate::report;

/// Play a scenario, and print its combat log and final state
///
/// A second peer runs beside the first, and their checksums and events are compared on every tick.
/// The last line is `tick N checksum HEX`. Failed expectations go to standard error.
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Example:
  lockcast run definitions/scenarios/skirmish.toml --seed 7 --report skirmish.html")]
pub struct Args {
    /// A TOML or JSON file with a [scenario] table
    scenario: PathBuf,
    #[command(flatten)]
    variation: Variation,
    /// Write a replay
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    #[command(flatten)]
    report: report::Options,
    #[command(flatten)]
    log: log::Options,
}

impl Args {
    pub fn run(self, out: &mut Output) -> Result<Exit, Fault> {
        let (scenario, seed) = self.variation.load(&self.scenario)?;
        let mut play = scenario.play_with(seed, (), &[Check::Peer])?;
        let names = Names::of(&scenario);
        let mut report = self.report.start(&self.scenario, play.world(), &names)?;
        let mut log = Log::new(names, self.log);
        log.tick(play.world(), out);
        let create = |path: &PathBuf| Recording::create(path, &scenario, play.world());
        let mut recording = self.record.as_ref().map(create).transpose()?;
        let writes_a_file = recording.is_some() || report.is_some();
        while (writes_a_file || !out.is_closed()) && play.step()? {
            log.tick(play.world(), out);
            if let Some(recording) = &mut recording {
                let (tick, checksum) = (play.world().tick(), play.world().checksum());
                recording.tick(tick, &scenario.commands(tick).to_vec().into(), checksum)?;
            }
            report.iter_mut().for_each(|report| report.tick(play.world()));
        }
        recording.map(Recording::finish).transpose()?;
        for failure in play.failures() {
            out.note(diagnostics::render_failure(failure));
        }
        let result = play.outcome().and_then(|outcome| result(&scenario, outcome));
        log.finish(play.world(), result.as_deref(), out);
        report.map_or(Ok(()), |report| report.finish(play.world(), result.as_deref()))?;
        Ok(if play.failures().is_empty() { Exit::Success } else { Exit::Failed })
    }
}

fn result(scenario: &Scenario, outcome: Outcome) -> Option<String> {
    scenario.has_ending().then(|| match outcome.winner {
        Some(team) => format!("team {team} wins on tick {}", outcome.tick),
        None if outcome.decided => format!("it ends with no winner on tick {}", outcome.tick),
        None => format!("it is undecided after {} ticks", outcome.tick),
    })
}
