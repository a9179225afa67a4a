//! `lockcast run`: play one scenario and tell what happened.

use std::path::{Path, PathBuf};

use lockcast::inspect::Names;
use lockcast::scenario::{Outcome, Play, SaturationFinder, Scenario};
use lockcast::{Check, CheckError, Desync, World};

use crate::diagnostics;
use crate::exit::{Exit, Fault};
use crate::match_output::{self, MatchOutput};
use crate::output::Output;
use crate::profile::Profile;
use crate::recording::Recording;
use crate::scenario::Overrides;

/// Play a scenario, and print its combat log and final state
///
/// A second peer runs beside the first, and their checksums and events are compared on every tick.
/// The last line is `tick N checksum HEX`. Failed expectations go to standard error, and so does a
/// warning of each value that saturates.
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Example:
  lockcast run definitions/scenarios/skirmish.toml --seed 7 --report skirmish.html")]
pub struct Args {
    /// A TOML or JSON file with a [scenario] table
    scenario: PathBuf,
    #[command(flatten)]
    overrides: Overrides,
    /// Write a replay
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Then play it again alone, and print the time in each phase on standard error
    #[arg(long)]
    profile: bool,
    #[command(flatten)]
    match_output: match_output::Options,
}

impl Args {
    pub fn run(self, out: &mut Output) -> Result<Exit, Fault> {
        let (scenario, seed) = self.overrides.load(&self.scenario)?;
        let mut play = scenario.play_with(seed, (), &[Check::Peer])?;
        let names = Names::of(&scenario);
        let mut match_output = self.match_output.start(&self.scenario, play.world(), names, out)?;
        let create = |path: &PathBuf| Recording::create(path, &scenario, play.world());
        let mut recording = self.record.as_ref().map(create).transpose()?;
        let desync =
            play_out(&self.scenario, &scenario, &mut play, &mut match_output, &mut recording, out)?;
        recording.map(Recording::finish).transpose()?;
        if let Some(desync) = desync {
            match_output.finish_at_desync(play.world(), out);
            return Err(Fault::failed(desync));
        }
        for failure in play.failures() {
            out.styled_note(diagnostics::render_failure(failure));
        }
        if self.profile {
            Profile::measure(&scenario, seed, play.world().tick())?.print(out);
        }
        let result = play.outcome().and_then(|outcome| result(&scenario, outcome));
        match_output.finish(play.world(), result.as_deref(), out)?;
        Ok(if play.failures().is_empty() { Exit::Success } else { Exit::Failed })
    }
}

/// Plays to the end, or through the first tick that desyncs. Once nobody reads the log, it goes on
/// only for a file that it writes or an expectation that is still to come.
fn play_out(
    file: &Path,
    scenario: &Scenario,
    play: &mut Play<'_>,
    match_output: &mut MatchOutput,
    recording: &mut Option<Recording>,
    out: &mut Output,
) -> Result<Option<Desync>, Fault> {
    let mut saturations = SaturationFinder::new(scenario);
    let mut warn = |world: &World, out: &mut Output| {
        for warning in saturations.after_tick(world) {
            out.note(diagnostics::render_warning(file, &warning));
        }
    };
    warn(play.world(), out);
    let mut desync = None;
    let writes_file = recording.is_some() || match_output.has_report();
    while desync.is_none() && play.outcome().is_none() {
        if out.is_closed() && !writes_file && !scenario.expects_after(play.world().tick()) {
            break;
        }
        desync = match play.step() {
            Ok(_) => None,
            Err(CheckError::Desync(desync)) => Some(desync),
            Err(error) => return Err(error.into()),
        };
        let (world, tick) = (play.world(), play.world().tick());
        match_output.tick(world, out);
        warn(world, out);
        if let Some(recording) = recording {
            recording.tick(tick, &scenario.commands(tick).to_vec().into(), world.checksum())?;
            if desync.is_some() {
                recording.evidence(world);
            }
        }
    }
    Ok(desync)
}

fn result(scenario: &Scenario, outcome: Outcome) -> Option<String> {
    scenario.has_ending().then(|| match outcome.winner {
        Some(team) => format!("team {team} wins on tick {}", outcome.tick),
        None if outcome.decided => format!("it ends with no winner on tick {}", outcome.tick),
        None => format!("it is undecided after {} ticks", outcome.tick),
    })
}
