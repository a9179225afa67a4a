//! `lockcast test`: run every scenario under some paths, with every check of determinism.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use lockcast::def::source_files;
use lockcast::scenario::{Source, TestError, Warning};
use rayon::prelude::*;

use crate::diagnostics;
use crate::exit::{Exit, Fault};
use crate::files::canonical;
use crate::output::Output;
use crate::scenario::Changes;

/// Run scenarios, and check their expectations and their determinism
///
/// On every tick, each is compared with a second peer, with a world restored from snapshot bytes,
/// and with one that rolls back and runs again. The last line is `N passed, N failed`.
///
/// A scenario that reads an attribute of a despawned entity, hits a limit that it does not expect,
/// or has a value saturate, gets a warning on standard error. Warnings fail nothing.
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Example:
  lockcast test definitions/scenarios tests/cases/effects/one-tick-duration.toml")]
pub struct Args {
    /// Scenario files, or folders to search. In a folder, files with no [scenario] table are skipped
    #[arg(value_name = "PATH", default_value = ".")]
    paths: Vec<PathBuf>,
    /// List only the scenarios that fail
    #[arg(short, long)]
    quiet: bool,
    #[command(flatten)]
    changes: Changes,
}

impl Args {
    pub fn run(self, out: &mut Output) -> Result<Exit, Fault> {
        let scenarios = self.find()?;
        let (mut exit, mut failed) = (Exit::Success, 0);
        // In batches, so that results come in order and while the rest still run.
        for batch in scenarios.chunks(4 * rayon::current_num_threads()) {
            let results: Vec<_> = batch.par_iter().map(|file| test(file, &self.changes)).collect();
            for (file, (result, warnings)) in batch.iter().zip(results) {
                match result.map_err(explain) {
                    Ok(()) if self.quiet => {}
                    Ok(()) => out.line(format_args!("ok      {}", file.display())),
                    Err((status, why)) => {
                        out.line(format_args!("FAILED  {}", file.display()));
                        out.styled_line(why + "\n");
                        (exit, failed) = (exit.max(status), failed + 1);
                    }
                }
                for warning in &warnings {
                    out.note(diagnostics::render_warning(file, warning));
                }
            }
            out.flush();
        }
        out.line(format_args!("{} passed, {failed} failed", scenarios.len() - failed));
        Ok(exit)
    }

    /// A file that two paths lead to counts once.
    fn find(&self) -> Result<Vec<PathBuf>, Fault> {
        let mut files = Vec::new();
        for path in &self.paths {
            files.extend(scenarios_under(path)?);
        }
        if files.is_empty() {
            let paths: Vec<_> = self.paths.iter().map(|path| path.to_string_lossy()).collect();
            return Err(Fault::bad_input(format_args!(
                "no file in {} has a [scenario] table",
                paths.join(", ")
            )));
        }
        let mut seen = BTreeSet::new();
        files.retain(|file| seen.insert(canonical(file)));
        Ok(files)
    }
}

fn test(file: &Path, changes: &Changes) -> (Result<(), TestError>, Vec<Warning>) {
    let mut warnings = Vec::new();
    let result =
        changes.to_source(Source::load(file)).test_with_warnings(|warning| warnings.push(warning));
    (result, warnings)
}

fn scenarios_under(path: &Path) -> Result<Vec<PathBuf>, Fault> {
    let files = source_files(path).map_err(|error| Fault::bad_file(path, error))?;
    Ok(files
        .into_par_iter()
        .filter(|file| !path.is_dir() || Source::load(file).is_scenario())
        .collect())
}

fn explain(error: TestError) -> (Exit, String) {
    let fault = match error {
        TestError::Load(error) => Fault::from(error),
        TestError::Run(error) => Fault::from(error),
        TestError::Unmet(failures) => {
            let shown: Vec<_> = failures.iter().map(diagnostics::render_failure).collect();
            return (Exit::Failed, shown.join("\n"));
        }
        other => Fault::failed(other),
    };
    (fault.exit(), fault.render())
}
