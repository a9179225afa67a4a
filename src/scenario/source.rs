//! A scenario's text, read but not yet compiled.

use alloc::string::{String, ToString};
use alloc::vec::Vec;

use super::compile;
use super::table::ScenarioTable;
use super::warning::WarningFinder;
use super::{SaturationFinder, Scenario, TestError, Warning};
use crate::checker::{Check, CheckError};
#[cfg(any(feature = "toml", feature = "json"))]
use crate::def::Format;
use crate::def::{Data, Document, Node};
use crate::diagnostic::{Code, Diagnostic, Focus, LoadError, Problem, Report, Reporting, Span};
use crate::rules::Rules;

/// A scenario and the rules that it names, read but not yet compiled.
///
/// Reading never fails: whatever went wrong is reported by [`compile`](Self::compile). Clone one to
/// compile it with different overrides, without reading its files again.
#[derive(Clone, Debug)]
pub struct Source {
    document: Document,
    is_scenario: bool,
}

impl Source {
    /// Reads a TOML or JSON file, and the `rules` that it names, relative to itself.
    #[cfg(feature = "std")]
    pub fn load(path: impl AsRef<std::path::Path>) -> Self {
        let (path, mut document) = (path.as_ref(), Document::default());
        if path.is_dir() {
            let problem =
                Problem::new(Code::Unreadable, "this is a folder, and a scenario is a file");
            document.refuse(&path.to_string_lossy(), problem);
        } else {
            document.add_path(path);
        }
        Self::new(document).with_named_rules(path.parent().unwrap_or(path))
    }

    /// Reads TOML text. Any `rules` that it names are relative to the working directory.
    #[cfg(feature = "toml")]
    pub fn from_toml(text: &str) -> Self {
        Self::from_text(text, Format::Toml)
    }

    /// Reads JSON text. Any `rules` that it names are relative to the working directory.
    #[cfg(feature = "json")]
    pub fn from_json(text: &str) -> Self {
        Self::from_text(text, Format::Json)
    }

    #[cfg(any(feature = "toml", feature = "json"))]
    fn from_text(text: &str, format: Format) -> Self {
        let mut document = Document::default();
        document.add_text("scenario", text, format);
        let source = Self::new(document);
        #[cfg(feature = "std")]
        let source = source.with_named_rules("".as_ref());
        source
    }

    #[cfg(any(feature = "std", feature = "toml", feature = "json"))]
    fn new(document: Document) -> Self {
        let may_be_one = || {
            let file = document.location(START);
            file.is_none_or(|file| file.text().is_empty() || file.text().contains("scenario"))
        };
        let is_scenario =
            document.root.get("scenario").is_some() || (document.is_partial && may_be_one());
        Self { document, is_scenario }
    }

    #[cfg(feature = "std")]
    fn with_named_rules(mut self, folder: &std::path::Path) -> Self {
        let Some(named) = self.key("rules").cloned() else { return self };
        for node in named.items() {
            let crate::def::Value::Text(name) = &node.value else { continue };
            let path = folder.join(name);
            if path.exists() {
                self.document.add_path(&path);
                continue;
            }
            let problem = Problem::new(
                Code::Unreadable,
                alloc::format!("there are no rules at `{}`", path.display()),
            )
            .help("the path is relative to the scenario's file")
            .focus(node.span.map_or(Focus::Value, Focus::Exactly));
            self.document.report.at("scenario", |report| report.raise_at("rules", problem));
            self.document.is_partial = true;
        }
        self
    }

    fn key(&self, key: &str) -> Option<&Node> {
        self.document.root.get("scenario")?.get(key)
    }

    /// The files and folders in its `rules`, as it writes them.
    pub fn named_rules(&self) -> impl Iterator<Item = &str> {
        self.key("rules").into_iter().flat_map(Node::items).filter_map(Node::as_text)
    }

    /// Whether it has a `[scenario]` table, or is too broken to rule one out.
    pub fn is_scenario(&self) -> bool {
        self.is_scenario
    }

    /// Its `expect_error`.
    pub fn expected_error(&self) -> Option<&str> {
        self.key("expect_error")?.as_text().filter(|word| !word.is_empty())
    }

    /// Overrides one key of the rules or the scenario, as in
    /// `set("abilities.Fireball.cooldown", "2s")` or `set("scenario.entities[0].count", "50")`.
    /// See [`RulesBuilder::set`](crate::RulesBuilder::set). Changing `scenario.rules` is an error.
    #[must_use]
    pub fn set(mut self, path: &str, value: &str) -> Self {
        let before: Vec<String> = self.named_rules().map(String::from).collect();
        self.document.set(path, value);
        if self.named_rules().ne(&before) {
            let message = "cannot set `scenario.rules`: its files are read already";
            self.document.report.raise(Problem::new(Code::Meaningless, message));
        }
        self
    }

    /// Checks and compiles the rules and the script.
    ///
    /// # Errors
    /// With every error in the rules and in the form of the script, or else with every wrong name
    /// and formula in the script. Having no `[scenario]` table is an error.
    pub fn compile(&self) -> Result<Scenario, LoadError> {
        let mut report = Report::default();
        let table = match self.document.root.get("scenario") {
            Some(node) => report.at("scenario", |report| ScenarioTable::read(node, report)),
            None if self.document.is_partial => None,
            None => {
                let problem = Problem::new(Code::MissingKey, "there is no `[scenario]` table");
                report.fail(problem.focus(Focus::Exactly(START)))
            }
        };
        let table = table.unwrap_or_default();
        if cfg!(not(feature = "std")) && !table.rules.is_empty() {
            let problem =
                Problem::new(Code::Unreadable, "reading files needs lockcast's `std` feature");
            report.at("scenario", |report| report.raise_at("rules", problem));
        }
        match Rules::from_document(
            &self.document,
            table.additions(self.document.root.get("scenario")),
        ) {
            Ok(rules) => compile::scenario(&table, rules, &self.document, report),
            Err(mut error) => {
                error.diagnostics.extend(self.document.locate_all(report.problems));
                Diagnostic::sort(&mut error.diagnostics);
                Err(error)
            }
        }
    }

    /// Does what `lockcast test` does: runs it with its own seed under every [`Check`], or with an
    /// `expect_error`, sees that it fails to load with that in an error.
    ///
    /// # Errors
    /// If it does not pass.
    pub fn test(&self) -> Result<(), TestError> {
        self.test_with_warnings(drop)
    }

    /// [`test`](Self::test), which also hands each [`Warning`] to `warn`, whether or not it passes.
    ///
    /// # Errors
    /// If it does not pass. A warning is no error.
    pub fn test_with_warnings(&self, mut warn: impl FnMut(Warning)) -> Result<(), TestError> {
        let compiled = self.compile();
        if let Some(word) = self.expected_error() {
            return match compiled {
                Err(error) if error.diagnostics().iter().any(|it| mentions(it, word)) => Ok(()),
                other => {
                    Err(TestError::ErrorExpected { word: word.to_string(), found: other.err() })
                }
            };
        }
        let scenario = compiled?;
        let mut play =
            scenario.play_with(scenario.seed(), (), Check::ALL).map_err(CheckError::from)?;
        let mut finder = WarningFinder::new(&scenario);
        let mut saturations = SaturationFinder::new(&scenario);
        loop {
            saturations.after_tick(play.world()).into_iter().for_each(&mut warn);
            finder
                .after_tick(play.world(), play.outcome().is_some())
                .into_iter()
                .for_each(&mut warn);
            if !play.step()? {
                break;
            }
        }
        match play.failures() {
            [] => Ok(()),
            failures => Err(TestError::Unmet(failures.into())),
        }
    }
}

/// The start of the scenario's own file.
const START: Span = Span { file: 0, start: 0, end: 0 };

/// Whether the error's text has `word`. The file's path is left out, or a scenario with that word
/// in its file name would always pass.
fn mentions(diagnostic: &Diagnostic, word: &str) -> bool {
    let unplaced = Diagnostic { location: None, related: None, ..diagnostic.clone() };
    unplaced.to_string().contains(word)
}
