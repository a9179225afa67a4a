//! `lockcast check`: load rules and scenarios, and report all that is wrong with them.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use lockcast::def::source_files;
use lockcast::scenario::Source;
use lockcast::{Diagnostic, LoadError, Location, Rules, RulesBuilder};
use serde_json::{Value, json};

use crate::diagnostics;
use crate::exit::{Exit, Fault};
use crate::output::Output;

/// Load rules and scenarios, and report every error and warning
///
/// Each scenario is checked by itself, with its script and the rules that it names. The other files
/// under a folder are merged into one set of rules. The last line is `N errors, N warnings`.
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Example:
  lockcast check --deny-warnings definitions/")]
pub struct Args {
    /// Files or folders. Each is a separate set of rules
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Fail on warnings too
    #[arg(long)]
    deny_warnings: bool,
    /// Print one JSON object for each error or warning, one to a line, and nothing else
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn run(self, out: &mut Output) -> Result<Exit, Fault> {
        let mut findings = Findings::default();
        self.paths.iter().for_each(|path| findings.check(path));
        let Findings { diagnostics, loaded, .. } = findings;
        let warnings = diagnostics.iter().filter(|diagnostic| diagnostic.is_warning()).count();
        let errors = diagnostics.len() - warnings;
        if self.json {
            diagnostics.iter().for_each(|diagnostic| out.line(to_json(diagnostic)));
        } else {
            if !diagnostics.is_empty() {
                out.note(diagnostics::render_all(&diagnostics) + "\n");
            }
            loaded.iter().for_each(|line| out.line(line));
            out.line(format_args!(
                "{}, {}",
                counted(errors, "error"),
                counted(warnings, "warning")
            ));
        }
        let fails = errors > 0 || (self.deny_warnings && warnings > 0);
        Ok(if fails { Exit::BadInput } else { Exit::Success })
    }
}

#[derive(Default)]
struct Findings {
    diagnostics: Vec<Diagnostic>,
    /// Scenarios that share rules would repeat what is wrong with them.
    seen: HashSet<(Option<PathBuf>, String, String)>,
    /// A line for each set of rules or scenario that loaded.
    loaded: Vec<String>,
}

impl Findings {
    fn check(&mut self, path: &Path) {
        let files = source_files(path).unwrap_or_default();
        let sources = files.iter().map(|file| (file, Source::load(file)));
        let (scenarios, rules): (Vec<_>, Vec<_>) =
            sources.partition(|(_, source)| source.is_scenario());
        if files.is_empty() {
            // Loading gives the reason that there are none.
            self.note(path, Rules::load(path));
        } else if !rules.is_empty() {
            let files = rules.into_iter().map(|(file, _)| file);
            self.note(path, files.fold(Rules::builder(), RulesBuilder::path).build());
        }
        for (file, source) in scenarios {
            if source.expected_error().is_some() && source.test().is_ok() {
                self.loaded.push(format!("ok  {}: fails to load, as it expects", file.display()));
            } else {
                self.note(file, source.compile().map(|scenario| scenario.rules().clone()));
            }
        }
    }

    fn note(&mut self, path: &Path, loaded: Result<Rules, LoadError>) {
        let diagnostics = match &loaded {
            Ok(rules) => {
                self.loaded.push(format!(
                    "ok  {}: fingerprint {:016x}",
                    path.display(),
                    rules.fingerprint()
                ));
                rules.warnings()
            }
            Err(error) => error.diagnostics(),
        };
        for diagnostic in diagnostics {
            let at = diagnostic.location();
            let file = at
                .map(|at| Path::new(at.file()))
                .map(|file| file.canonicalize().unwrap_or(file.into()));
            let place = format!("{:?} {}", at.map(Location::span), diagnostic.path());
            if self.seen.insert((file, place, diagnostic.message().into())) {
                self.diagnostics.push(diagnostic.clone());
            }
        }
    }
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

fn to_json(diagnostic: &Diagnostic) -> Value {
    let mut object = place_to_json(diagnostic.location());
    object["severity"] = if diagnostic.is_warning() { "warning" } else { "error" }.into();
    object["code"] = diagnostic.code().code().into();
    object["message"] = diagnostic.message().into();
    object["help"] = diagnostic.help().into();
    object["suggestion"] = diagnostic.suggestion().into();
    object["definition"] = diagnostic.definition().into();
    object["key"] = diagnostic.key().into();
    object["related"] = diagnostic.related().map(|first| place_to_json(Some(first))).into();
    object
}

fn place_to_json(start: Option<&Location>) -> Value {
    let end = start.map(Location::end);
    json!({
        "file": start.map(Location::file),
        "line": start.map(Location::line),
        "column": start.map(Location::column),
        "end_line": end.as_ref().map(Location::line),
        "end_column": end.as_ref().map(Location::column),
    })
}
