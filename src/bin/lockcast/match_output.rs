//! What `run` and `replay` output for a match: the log, and a report if one is wanted.

use std::path::{Path, PathBuf};

use lockcast::World;
use lockcast::inspect::Names;

use crate::exit::Fault;
use crate::log::{self, Log};
use crate::output::Output;
use crate::report::Report;

#[derive(Debug, clap::Args)]
#[group(skip)]
pub struct Options {
    /// Also write the match as a web page, with a map, graphs, a timeline and the log
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
    #[command(flatten)]
    log: log::Options,
}

impl Options {
    /// Starts on the match in the file `played`, whose `world` is at its start.
    pub fn start(
        &self,
        played: &Path,
        world: &World,
        names: Names,
        out: &mut Output,
    ) -> Result<MatchOutput, Fault> {
        let report = self.report.as_deref().map(|path| Report::new(path, played, world, &names));
        let (report, mut log) = (report.transpose()?, Log::new(names, self.log));
        log.tick(world, out);
        Ok(MatchOutput { log, report })
    }
}

#[derive(Debug)]
pub struct MatchOutput {
    log: Log,
    report: Option<Report>,
}

impl MatchOutput {
    /// Takes the tick just run.
    pub fn tick(&mut self, world: &World, out: &mut Output) {
        self.log.tick(world, out);
        self.report.iter_mut().for_each(|report| report.tick(world));
    }

    pub fn has_report(&self) -> bool {
        self.report.is_some()
    }

    /// `result` is a line on how the match ended.
    pub fn finish(
        self,
        world: &World,
        result: Option<&str>,
        out: &mut Output,
    ) -> Result<(), Fault> {
        self.log.finish(world, result, out);
        self.report.map_or(Ok(()), |report| report.finish(world, result))
    }

    /// Ends on a tick that desynced. The report shows how it came to that, but the log gives no
    /// final state or checksum, since they are in doubt.
    pub fn finish_at_desync(self, world: &World, out: &mut Output) {
        let result = format!("desync on tick {}", world.tick());
        if let Some(Err(fault)) = self.report.map(|report| report.finish(world, Some(&result))) {
            // The caller still reports the desync, which decides the exit status.
            fault.report(out);
        }
    }
}
