//! From a merged document to rules, or to all that is wrong with it.

use alloc::collections::BTreeSet;
use alloc::format;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;

use super::compile::{Compiler, gather_asset_needs};
use super::declared::Declarations;
use super::expand::Expanded;
use super::lints::Linter;
use super::notes::Notes;
use super::warnings::{Survey, mentions};
use super::{Rules, Shared, canonical};
use crate::def::{Definitions, Record, Table};
use crate::diagnostic::{Code, LoadError, Path, PathSegment, Problem};
use crate::vocabulary::Tracked;

/// What a scenario adds to the rules that it plays.
#[derive(Clone, Debug, Default)]
pub(crate) struct Additions {
    /// Tags that it gives. They join `game.tags`.
    pub tags: BTreeSet<String>,
    /// What its formulas and actions read. They join `game.tracks`.
    pub tracks: BTreeSet<Tracked>,
    /// Cue, hook, signal, key and param names. They leave the fingerprint as it is.
    pub words: BTreeSet<String>,
}

impl Rules {
    /// Reads all but the `scenario` table.
    pub(crate) fn from_expanded(
        expanded: &Expanded,
        additions: Additions,
    ) -> Result<Self, LoadError> {
        let document = &expanded.document;
        let mut report = document.report.clone();
        let failure = |problems: Vec<Problem>| LoadError {
            diagnostics: document
                .locate_all(problems.into_iter().filter(|it| !it.code.is_warning())),
        };
        if expanded.is_broken {
            return Err(failure(report.problems));
        }
        let notes = Notes::read(&expanded.notes, &document.root, &mut report);
        let entries =
            document.root.as_table().into_iter().flatten().filter(|(key, _)| *key != "scenario");
        let mut definitions = Definitions::read_entries(entries, &mut report);
        definitions.game.tags.extend(additions.tags);
        definitions.game.tracks.extend(additions.tracks);
        let Some(mut declarations) = Declarations::new(&definitions, &mut report) else {
            return Err(failure(report.problems));
        };
        declarations.constants = expanded.constants.clone();
        for (section, templates) in &expanded.templates {
            let names = templates.node.as_table().into_iter().flat_map(Table::keys);
            declarations.templates.insert(section.clone(), names.cloned().collect());
        }
        gather_asset_needs(&mut definitions, &mut report);
        let (fingerprint, bytes) =
            canonical::seal(&mut definitions, &expanded.notes, &additions.words);
        let mut compiler = Compiler::new(&declarations, None);
        let mut tables = compiler.tables(&definitions, fingerprint);
        let asset_groups = compiler.asset_groups(&definitions);
        let mut found = compiler.report;
        if report.has_errors() || found.has_errors() {
            // Warnings have no limit, and each would be compared with every error.
            found.problems.retain(|problem| !problem.code.is_warning());
            found
                .problems
                .retain(|problem| !is_follow_on(problem, &report.problems, document.is_partial));
            report.problems.append(&mut found.problems);
            return Err(failure(report.problems));
        }
        let scenario = document.root.get("scenario");
        let mut mentioned = BTreeSet::new();
        scenario.inspect(|scenario| mentions(scenario, &mut mentioned));
        mentioned.extend(additions.words.iter().map(String::as_str));
        let (observations, time_params) = (&compiler.observations, compiler.time_params);
        Linter {
            definitions: &definitions,
            tables: &tables,
            observations,
            mentioned: &mentioned,
            scenario,
            report: &mut found,
        }
        .run(&expanded.notes);
        if found.has_errors() {
            return Err(failure(found.problems));
        }
        Survey {
            definitions: &definitions,
            declarations: &declarations,
            tables: &tables,
            used: &compiler.used,
            used_selectors: &compiler.used_selectors,
            scenario,
        }
        .warn(&mut found);
        let words = additions.words.iter().chain(definitions.cues.keys());
        tables.words.extend(words.map(|word| (word.as_str().into(), word.as_str().into())));
        Ok(Self(Arc::new(Shared {
            tables,
            declarations,
            notes,
            time_params,
            bytes: bytes.into(),
            cues: definitions
                .cues
                .iter()
                .map(|(name, cue)| (name.as_str().into(), cue.into()))
                .collect(),
            asset_groups,
            names_edition: document.root.get("game").is_some_and(|it| it.get("edition").is_some()),
            warnings: document.locate_all(report.problems.into_iter().chain(found.problems)),
        })))
    }
}

/// Whether a fault found in compiling may only follow from something that could not be read.
fn is_follow_on(problem: &Problem, earlier: &[Problem], is_partial: bool) -> bool {
    let is_absence =
        matches!(problem.code, Code::UnknownName | Code::UngivenTag | Code::MissingKey);
    let is_combination =
        matches!(problem.code, Code::Meaningless | Code::MissingKey | Code::DerivedChange);
    let is_under = |path: &Path| !path.0.is_empty() && problem.path.0.starts_with(&path.0);
    (is_partial && is_absence)
        || earlier.iter().filter(|cause| cause.code != Code::Duplicate).any(|cause| {
            // A misspelt key leaves the one that it meant at its default.
            let meant = cause
                .suggestion
                .as_ref()
                .zip(cause.path.0.split_last())
                .map(|(key, (_, outer))| Path([outer, &[PathSegment::from(key)]].concat()));
            let is_dotted = cause.code == Code::UnquotedDot
                && cause
                    .suggestion
                    .as_ref()
                    .is_some_and(|name| problem.message.contains(&format!("`{name}`")));
            is_under(&cause.path)
                || meant.as_ref().is_some_and(is_under)
                || (is_combination && cause.path.split().0 == problem.path.split().0)
                || (is_absence && is_dotted)
        })
}
