//! `lockcast replay`: play a recording again, and check every tick.

use std::fs;
use std::path::PathBuf;

use lockcast::net::{Replay, ReplayError};
use lockcast::{Tick, World};

use crate::exit::{Exit, Fault};
use crate::log::{self, Log, Names};
use crate::output::Output;
use crate::{diff, recording, report};

/// Play a recording again, and check every tick against it
///
/// It needs nothing but the file. The last line is `tick N checksum HEX`, as when it was recorded.
/// A recording that a crash cut short plays up to its last whole tick.
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Example:
  lockcast run definitions/scenarios/skirmish.toml --record match.replay
  lockcast replay match.replay --to 100 --save tick100.snapshot")]
pub struct Args {
    /// What `run --record` or `peer --record` wrote
    file: PathBuf,
    /// Stop after this tick
    #[arg(long, value_name = "TICK")]
    to: Option<Tick>,
    /// Write the state in which it stops, with its rules
    #[arg(long, value_name = "SNAPSHOT")]
    save: Option<PathBuf>,
    #[command(flatten)]
    report: report::Options,
    #[command(flatten)]
    log: log::Options,
}

impl Args {
    pub fn run(self, out: &mut Output) -> Result<Exit, Fault> {
        let bytes = fs::read(&self.file).map_err(|error| self.bad_file(error))?;
        let replay = Replay::from_bytes(&bytes).map_err(|error| self.bad_file(error))?;
        let (first, last) = (replay.start().tick(), replay.last_tick());
        if let Some(to) = self.to.filter(|to| !(first..=last).contains(to)) {
            return Err(self.bad_file(format_args!("it has ticks {first} to {last}, and not {to}")));
        }

        let mut playback = replay.play();
        let names = recording::names(&replay);
        let names = names.iter().map(|(name, entity)| (name.as_str(), *entity));
        let names = Names::new(replay.start().rules(), names);
        let mut report = self.report.start(&self.file, playback.simulation(), &names)?;
        let mut log = Log::new(names, self.log);
        log.tick(playback.simulation(), out);
        while Some(playback.simulation().tick()) != self.to {
            match playback.step() {
                Ok(true) => {
                    log.tick(playback.simulation(), out);
                    report.iter_mut().for_each(|report| report.tick(playback.simulation()));
                }
                Ok(false) => break,
                Err(error) => return Err(self.explain(error, &replay, playback.simulation())),
            }
        }

        let world = playback.simulation();
        if let Some(path) = &self.save {
            fs::write(path, world.snapshot_with_rules())
                .map_err(|error| Fault::bad_file(path, error))?;
        }
        recording::note_if_cut_short(&self.file, &replay, out);
        log.finish(world, None, out);
        report.map_or(Ok(()), |report| report.finish(world, None))?;
        Ok(Exit::Success)
    }

    fn explain(&self, error: ReplayError, replay: &Replay, played: &World) -> Fault {
        let ReplayError::Desync { tick, .. } = error else { return self.bad_file(error) };
        let Some(recorded) = replay.evidence(tick) else { return Fault::failed(error) };
        let rows = diff::rows(&recorded.diff(played), &recording::names(replay));
        Fault::failed(format_args!("{error}\nas recorded vs as played:\n{rows}"))
    }

    fn bad_file(&self, why: impl std::fmt::Display) -> Fault {
        Fault::bad_file(&self.file, why)
    }
}
