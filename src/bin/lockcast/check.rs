//! `lockcast check`: load rules and scenarios, and report all that is wrong with them.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use lockcast::{Diagnostic, LoadError, Location, Rules};
use serde_json::{Value, json};

use crate::exit::{Exit, Fault};
use crate::folder::Folder;
use crate::output::{Output, counted};
use crate::scenario::Changes;
use crate::{diagnostics, files};

/// Load rules and scenarios, and report every error and warning
///
/// Each scenario is checked by itself, with its script and the rules that it names. If a folder has
/// rules that no scenario names, all its rules are merged and checked as one set. The last line
/// is `N errors, N warnings`. Rules that name no edition get a note, which fails nothing.
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Example:
  lockcast check --deny-warnings definitions/")]
pub struct Args {
    /// Files or folders. Each is a separate set of rules
    #[arg(value_name = "PATH", default_value = ".")]
    paths: Vec<PathBuf>,
    /// Fail on warnings too
    #[arg(long)]
    deny_warnings: bool,
    /// Print one JSON object for each error or warning, one to a line, and nothing else
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    changes: Changes,
}

impl Args {
    pub fn run(self, out: &mut Output) -> Result<Exit, Fault> {
        let mut findings = Findings::default();
        self.paths.iter().for_each(|path| findings.check(path, &self.changes));
        let Findings { diagnostics, loaded, without_edition, .. } = findings;
        let warnings = diagnostics.iter().filter(|diagnostic| diagnostic.is_warning()).count();
        let errors = diagnostics.len() - warnings;
        if self.json {
            diagnostics.iter().for_each(|diagnostic| out.line(to_json(diagnostic)));
        } else {
            if !diagnostics.is_empty() {
                out.styled_note(diagnostics::render_all(&diagnostics) + "\n");
            }
            loaded.iter().for_each(|line| out.line(line));
            edition_note(&without_edition).into_iter().for_each(|note| out.note(note));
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
    /// Those of them whose rules name no edition.
    without_edition: Vec<PathBuf>,
}

impl Findings {
    fn check(&mut self, path: &Path, changes: &Changes) {
        let folder = Folder::read(path, &changes.patches);
        if folder.has_rules_of_its_own() {
            self.add(path, changes.to_rules(&folder).build());
        }
        for (file, source) in folder.scenarios() {
            let source = changes.to_source(source.clone());
            if source.expected_error().is_some() && source.test().is_ok() {
                self.loaded.push(format!("ok  {}: fails to load, as it expects", file.display()));
            } else {
                self.add(file, source.compile().map(|scenario| scenario.rules().clone()));
            }
        }
    }

    fn add(&mut self, path: &Path, loaded: Result<Rules, LoadError>) {
        let diagnostics = match &loaded {
            Ok(rules) => {
                self.loaded.push(format!(
                    "ok  {}: fingerprint {:016x}",
                    path.display(),
                    rules.fingerprint()
                ));
                if !rules.names_edition() {
                    self.without_edition.push(path.into());
                }
                rules.warnings()
            }
            Err(error) => error.diagnostics(),
        };
        let mut canonical = HashMap::new();
        for diagnostic in diagnostics {
            let at = diagnostic.location();
            let file = at.map(|at| Path::new(at.file())).map(|file| {
                canonical.entry(file).or_insert_with(|| files::canonical(file)).clone()
            });
            let place = format!("{:?} {}", at.map(Location::span), diagnostic.path());
            if self.seen.insert((file, place, diagnostic.message().into())) {
                self.diagnostics.push(diagnostic.clone());
            }
        }
    }
}

/// One note for all of `paths`, since a folder's scenarios mostly share their rules.
fn edition_note(paths: &[PathBuf]) -> Option<String> {
    let (first, rest) = paths.split_first()?;
    let others = if rest.is_empty() { String::new() } else { format!(" and {} more", rest.len()) };
    Some(format!(
        "note: {}{others}: the rules name no edition, so they are edition 1\n  \
         help: under `[game]`, write `edition = 2` for the newer defaults, or `edition = 1` to keep these",
        first.display()
    ))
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
