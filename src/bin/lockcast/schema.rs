//! `lockcast schema`: the JSON Schema of rules and scenario files.

use crate::exit::{Exit, Fault};
use crate::output::Output;

/// Print a JSON Schema of rules and scenario files, for completion in editors
///
/// Point an editor at it with a first line of `#:schema ./lockcast.schema.json` in TOML, or a
/// "$schema" member in JSON.
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Example:
  lockcast schema > lockcast.schema.json")]
pub struct Args {}

impl Args {
    pub fn run(self, out: &mut Output) -> Result<Exit, Fault> {
        out.line(lockcast::scenario::json_schema());
        Ok(Exit::Success)
    }
}
