//! `lockcast new`: write a starter game.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::exit::{Exit, Fault};
use crate::output::Output;

/// Each file's path and text. They are built in, for an installed binary has no `definitions`.
macro_rules! starter {
    ($($path:literal),* $(,)?) => {
        &[$(($path, include_str!(concat!("../../../definitions/starter/", $path)))),*]
    };
}

const FILES: &[(&str, &str)] = starter![
    "rules/game.toml",
    "rules/mage.toml",
    "rules/spells.csv",
    "rules/spells.toml",
    "scenarios/duel.toml",
    "scenarios/fireball.toml",
];

/// Write a small starter game: its rules, a test, a match, and the schema for editors
///
/// The folder is made if it is missing. If any of the files is there already, nothing is written.
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Example:
  lockcast new my-game
  lockcast test my-game")]
pub struct Args {
    /// The folder to write it in
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

impl Args {
    pub fn run(self, out: &mut Output) -> Result<Exit, Fault> {
        let schema = lockcast::scenario::json_schema() + "\n";
        let all = || FILES.iter().copied().chain([("lockcast.schema.json", schema.as_str())]);
        let files = || all().map(|(path, text)| (self.folder.join(path), text));
        files().try_for_each(|(path, _)| check_free(&path))?;
        for (path, text) in files() {
            create(&path, text).map_err(|error| Fault::bad_file(&path, error))?;
            out.line(format_args!("wrote {}", path.display()));
        }
        out.line(format_args!("\nNext, in {}:", self.folder.display()));
        out.line("  lockcast test scenarios");
        out.line("  lockcast run scenarios/duel.toml");
        Ok(Exit::Success)
    }
}

/// Checks that nothing is at `path`, and that no file is where one of its folders should be.
fn check_free(path: &Path) -> Result<(), Fault> {
    let taken = |path: &&Path| path.symlink_metadata().is_ok();
    match path.ancestors().find(taken) {
        Some(found) if found == path || !found.is_dir() => {
            Err(Fault::bad_file(found, "this already exists, so nothing was written"))
        }
        _ => Ok(()),
    }
}

fn create(path: &Path, text: &str) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    File::create_new(path)?.write_all(text.as_bytes())
}
