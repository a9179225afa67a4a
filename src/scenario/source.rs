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
#[cfg(any(feature = "std", feature = "toml", feature = "json"))]
use crate::def::Layer;
use crate::def::{Data, Document, Node};
use crate::diagnostic::{Code, Diagnostic, Focus, LoadError, Problem, Report, Reporting, Span};
use crate::rules::{Expansion, Reference, Rules, expand, references};

/// A scenario and the rules that it names, read but not yet compiled.
///
/// Reading never fails: whatever went wrong is reported by [`compile`](Self::compile). Clone one to
/// compile it with different overrides, without reading its files again.
#[derive(Clone, Debug)]
pub struct Source {
    document: Document,
    is_scenario: bool,
    /// Whether the files that it names were looked for.
    has_read_named: bool,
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
            document.add_path(path, Layer::Base);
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

    /// [`load`](Self::load), with no disk. Each of `files` is a path and its text, and the scenario's
    /// rules, patches and sheets are found among them. A folder is the files whose paths start with it.
    #[cfg(any(feature = "toml", feature = "json"))]
    pub fn from_files(path: &str, files: &[(&str, &str)]) -> Self {
        let (mut document, mut files) = (Document::default(), crate::def::GivenFiles::new(files));
        if files.add(&mut document, path, Layer::Base).is_err() {
            document.refuse(path, Problem::new(Code::Unreadable, "it is not among the files"));
        }
        let folder = path.rfind(['/', '\\']).map_or("", |slash| &path[..=slash]);
        let mut source = Self::new(document).with_named(|document, name, layer| {
            files.add(document, &[folder, name].concat(), layer)
        });
        files.add_sheets(&mut source.document);
        source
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
        Self { document, is_scenario, has_read_named: false }
    }

    #[cfg(feature = "std")]
    fn with_named_rules(self, folder: &std::path::Path) -> Self {
        self.with_named(|document, name, layer| {
            let path = folder.join(name);
            let added = path.exists().then(|| document.add_path(&path, layer));
            added.ok_or_else(|| path.display().to_string())
        })
    }

    /// `add` reads what is at a relative path, or gives the whole path if nothing is. The patches
    /// are read first, so that one in a folder of the rules is not taken for rules.
    #[cfg(any(feature = "std", feature = "toml", feature = "json"))]
    fn with_named(
        mut self,
        mut add: impl FnMut(&mut Document, &str, Layer) -> Result<(), String>,
    ) -> Self {
        self.has_read_named = true;
        for (key, layer) in [("patches", Layer::Patch), ("rules", Layer::Base)] {
            let Some(named) = self.key(key).cloned() else { continue };
            for node in named.items() {
                let crate::def::Value::Text(name) = &node.value else { continue };
                let Err(path) = add(&mut self.document, name, layer) else { continue };
                let message = alloc::format!("there are no {key} at `{path}`");
                let problem = Problem::new(Code::Unreadable, message)
                    .help("the path is relative to the scenario's file")
                    .at_span(node.span);
                self.document.report.at("scenario", |report| report.raise_at(key, problem));
                self.document.is_partial = true;
            }
        }
        self
    }

    /// Lays a file over its rules, after its own `patches` and before any [`set`](Self::set).
    #[cfg(feature = "std")]
    #[must_use]
    pub fn patch(mut self, path: impl AsRef<std::path::Path>) -> Self {
        self.document.add_path(path.as_ref(), Layer::Patch);
        self
    }

    /// [`patch`](Self::patch), with TOML text. Errors give `name` as its file.
    #[cfg(feature = "toml")]
    #[must_use]
    pub fn patch_toml(mut self, name: &str, text: &str) -> Self {
        self.document.add_layer(name, text, Format::Toml, Layer::Patch);
        self
    }

    /// [`patch`](Self::patch), with JSON text. Errors give `name` as its file.
    #[cfg(feature = "json")]
    #[must_use]
    pub fn patch_json(mut self, name: &str, text: &str) -> Self {
        self.document.add_layer(name, text, Format::Json, Layer::Patch);
        self
    }

    /// Hands over the text of a sheet, as [`RulesBuilder::sheet`](crate::RulesBuilder::sheet) does.
    #[must_use]
    pub fn sheet(mut self, name: &str, text: &str) -> Self {
        self.document.add_sheet(name, text);
        self
    }

    fn paths(&self, key: &str) -> impl Iterator<Item = &str> {
        self.key(key).into_iter().flat_map(Node::items).filter_map(Node::as_text)
    }

    fn key(&self, key: &str) -> Option<&Node> {
        self.document.root.get("scenario")?.get(key)
    }

    /// The files and folders in its `rules`, as it writes them.
    pub fn named_rules(&self) -> impl Iterator<Item = &str> {
        self.paths("rules")
    }

    /// The files and folders in its `patches`, as it writes them.
    #[doc(hidden)]
    pub fn named_patches(&self) -> impl Iterator<Item = &str> {
        self.paths("patches")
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
    /// See [`RulesBuilder::set`](crate::RulesBuilder::set). Changing `scenario.rules` or `scenario.patches` is an error.
    #[must_use]
    pub fn set(mut self, path: &str, value: &str) -> Self {
        let listed = |source: &Self| {
            FILE_KEYS.map(|key| source.paths(key).map(String::from).collect::<Vec<_>>())
        };
        let before = listed(&self);
        self.document.set(path, value);
        for ((key, before), after) in FILE_KEYS.into_iter().zip(before).zip(listed(&self)) {
            if before != after {
                let message =
                    alloc::format!("cannot set `scenario.{key}`: its files are read already");
                self.document.report.raise(Problem::new(Code::Meaningless, message));
            }
        }
        self
    }

    /// Its rules with every definition written out in full, as `lockcast expand` prints them.
    ///
    /// # Errors
    /// As for [`RulesBuilder::expand`](crate::RulesBuilder::expand).
    pub fn expand(&self) -> Result<Expansion, LoadError> {
        let expanded = expand(self.document.clone(), Some(&ScenarioTable::shape()));
        let node = expanded.document.root.get("scenario");
        let table = node.and_then(|node| ScenarioTable::read(node, &mut Report::default()));
        let additions = table.unwrap_or_default().additions(node);
        Expansion::new(expanded, &additions)
    }

    /// Each place in its files and sheets that defines or uses `name`, in order of file and line, as
    /// `lockcast refs` lists them. It need not be a scenario, and need not load.
    pub fn references(&self, name: &str) -> Vec<Reference> {
        references(self.document.clone(), &ScenarioTable::shape(), name)
    }

    /// The faults that kept any of its files from being read, such as those of syntax.
    #[doc(hidden)]
    pub fn unreadable(&self) -> Vec<Diagnostic> {
        let errors = self.document.report.problems.iter().filter(|it| !it.code.is_warning());
        self.document.locate_all(errors.filter(|_| self.document.is_partial).cloned())
    }

    /// Checks and compiles the rules and the script.
    ///
    /// # Errors
    /// With every error in the rules and in the form of the script, or else with every wrong name
    /// and formula in the script. Having no `[scenario]` table is an error.
    pub fn compile(&self) -> Result<Scenario, LoadError> {
        let expanded = expand(self.document.clone(), Some(&ScenarioTable::shape()));
        let document = &expanded.document;
        let mut report = Report::default();
        let table = match document.root.get("scenario") {
            Some(node) => report.at("scenario", |report| ScenarioTable::read(node, report)),
            None if document.is_partial => None,
            None => {
                let problem = Problem::new(Code::MissingKey, "there is no `[scenario]` table");
                report.fail(problem.focus(Focus::Exactly(START)))
            }
        };
        let table = table.unwrap_or_default();
        for key in FILE_KEYS
            .into_iter()
            .filter(|key| !self.has_read_named && self.paths(key).next().is_some())
        {
            let problem =
                Problem::new(Code::Unreadable, "reading files needs lockcast's `std` feature");
            report.at("scenario", |report| report.raise_at(key, problem));
        }
        match Rules::from_expanded(&expanded, table.additions(document.root.get("scenario"))) {
            Ok(rules) => compile::scenario(&table, rules, document, report),
            Err(error) if expanded.is_broken => Err(error),
            Err(mut error) => {
                error.diagnostics.extend(document.locate_all(report.problems));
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

/// The keys of a scenario that name other files.
const FILE_KEYS: [&str; 2] = ["rules", "patches"];

/// The start of the scenario's own file.
const START: Span = Span { file: 0, start: 0, end: 0 };

/// Whether the error's text has `word`. The file's path is left out, or a scenario with that word
/// in its file name would always pass.
fn mentions(diagnostic: &Diagnostic, word: &str) -> bool {
    let unplaced = Diagnostic { location: None, related: None, ..diagnostic.clone() };
    unplaced.to_string().contains(word)
}
