//! `lockcast replay`: play a recording again, and check every tick.

use std::path::PathBuf;

use lockcast::inspect::Names;
use lockcast::net::{Replay, ReplayError};
use lockcast::{Tick, World};

use crate::exit::{Exit, Fault};
use crate::files::{self, Destination, Kind};
use crate::output::Output;
use crate::{diff, match_output, recording};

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
    match_output: match_output::Options,
}

impl Args {
    pub fn run(self, out: &mut Output) -> Result<Exit, Fault> {
        let replay = self.read()?;
        let save = self.save.as_deref().map(|path| Destination::new(path, Kind::Snapshot));
        let save = save.transpose()?;
        let names = recording::names(&replay);
        let names = names.iter().map(|(name, entity)| (name.as_str(), *entity));
        let names = Names::new(replay.start().rules(), names);
        let mut match_output = self.match_output.start(&self.file, replay.start(), names, out)?;

        let mut playback = replay.play();
        while Some(playback.simulation().tick()) != self.to {
            match playback.step() {
                Ok(true) => match_output.tick(playback.simulation(), out),
                Ok(false) => break,
                Err(desync @ ReplayError::Desync { .. }) => {
                    match_output.tick(playback.simulation(), out);
                    match_output.finish_at_desync(playback.simulation(), out);
                    return Err(explain(&desync, &replay, playback.simulation()));
                }
                Err(error) => return Err(Fault::bad_file(&self.file, error)),
            }
        }

        let world = playback.simulation();
        save.map_or(Ok(()), |save| save.write(&world.snapshot_with_rules()))?;
        recording::note_if_cut_short(&self.file, &replay, out);
        if replay.game_checksum(replay.last_tick()).is_some() {
            out.note("note: the game's own state was not checked: that takes `Replay::play_with`");
        }
        match_output.finish(world, None, out).map(|()| Exit::Success)
    }

    /// The replay, if it has the tick to stop on.
    fn read(&self) -> Result<Replay, Fault> {
        let replay = Replay::from_bytes(&files::read(&self.file)?);
        let replay = replay.map_err(|error| Fault::bad_file(&self.file, error))?;
        let (first, last) = (replay.start().tick(), replay.last_tick());
        if let Some(to) = self.to.filter(|to| !(first..=last).contains(to)) {
            let why = format!("it has ticks {first} to {last}, and not {to}");
            return Err(Fault::bad_file(&self.file, why));
        }
        Ok(replay)
    }
}

/// Adds the rows that differ, if the recording kept its world on that tick.
fn explain(desync: &ReplayError, replay: &Replay, played: &World) -> Fault {
    let Some(recorded) = replay.evidence(played.tick()) else {
        let hint =
            "a game with hooks or systems must play its own replays, with `Replay::play_with`";
        return Fault::failed(format_args!("{desync}\nnote: {hint}"));
    };
    let rows = diff::rows(&recorded.diff(played), &recording::names(replay));
    Fault::failed(format_args!("{desync}\nas recorded vs as played:\n{rows}"))
}
