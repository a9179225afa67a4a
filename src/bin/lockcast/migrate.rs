//! `lockcast migrate`: carry a snapshot over to rules that have changed.

use std::path::PathBuf;

use lockcast::World;

use crate::exit::{Exit, Fault};
use crate::files::{self, Destination, Kind};
use crate::log;
use crate::output::Output;
use crate::scenario::Patches;

/// Open a snapshot under changed rules, and list all that had to be repaired or dropped
///
/// Definitions are matched by name, or by their `was`. Without --output nothing is written. The last line is
/// `tick N checksum HEX`.
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Example:
  lockcast migrate old.snapshot definitions/arena --output new.snapshot")]
pub struct Args {
    /// A snapshot, with or without its old rules in it
    snapshot: PathBuf,
    /// The new rules: a file, a folder, or a scenario that names them
    rules: PathBuf,
    /// Where to write the new snapshot, which carries the new rules
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    patches: Patches,
}

impl Args {
    pub fn run(self, out: &mut Output) -> Result<Exit, Fault> {
        let bytes = files::read(&self.snapshot)?;
        let (world, report) = World::migrate(files::rules(&self.rules, &self.patches)?, &bytes)
            .map_err(|error| Fault::bad_file(&self.snapshot, error))?;
        if let Some(path) = &self.output {
            Destination::new(path, Kind::Snapshot)?.write(&world.snapshot_with_rules())?;
        }
        report.changes.iter().for_each(|change| out.line(change));
        let dropped = report.changes.iter().filter(|change| change.dropped).count();
        out.line(format_args!("{} repaired, {dropped} dropped", report.changes.len() - dropped));
        out.line(log::last_line(&world));
        Ok(Exit::Success)
    }
}
