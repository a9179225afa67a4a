//! Any number of sources, merged into one tree that remembers where each part came from.

use alloc::boxed::Box;
use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::ops::Range;

use super::members::Members;
use super::sheet_files::SheetFile;
use super::{Assignment, Entry, Format, Node, Table, Value, mismatch};
use crate::diagnostic::{
    Code, Diagnostic, Focus, LoadError, Location, PathSegment, Problem, Report, Reporting,
    SourceFile, Span,
};

/// Adding a source never fails: its problems collect in `report`, so that all are reported
/// together.
#[derive(Clone, Debug)]
pub(crate) struct Document {
    /// A table. Of several `scenario` tables it has the first.
    pub root: Node,
    /// Tables to lay over `root`, in order.
    pub patches: Vec<Node>,
    /// They are made after the patches.
    pub assignments: Vec<Assignment>,
    pub report: Report,
    /// Whether a source could not be parsed, so that any name may be missing for that reason.
    pub is_partial: bool,
    files: Vec<Arc<SourceFile>>,
    /// The sheets that were handed over as text, by name.
    pub(super) given_sheets: BTreeMap<String, SheetFile>,
    #[cfg(feature = "std")]
    pub(super) read_sheets: BTreeMap<String, SheetFile>,
    /// The files on disk that it has read, so that one reached by two paths counts once.
    #[cfg(feature = "std")]
    pub(super) visited: BTreeMap<std::path::PathBuf, Layer>,
}

/// How a source joins the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Layer {
    /// It is merged with the rest of the base, in no order.
    Base,
    /// It is laid over all that came before.
    Patch,
}

impl Default for Document {
    fn default() -> Self {
        Self {
            root: Table::new().into(),
            patches: Vec::new(),
            assignments: Vec::new(),
            report: Report::default(),
            is_partial: false,
            files: Vec::new(),
            given_sheets: BTreeMap::new(),
            #[cfg(feature = "std")]
            read_sheets: BTreeMap::new(),
            #[cfg(feature = "std")]
            visited: BTreeMap::new(),
        }
    }
}

impl Document {
    /// The most bytes in one file or string.
    pub(crate) const MAX_FILE_BYTES: usize = 16 << 20;

    pub(crate) fn add_text(&mut self, name: &str, text: &str, format: Format) {
        self.add_layer(name, text, format, Layer::Base);
    }

    pub(crate) fn add_layer(&mut self, name: &str, text: &str, format: Format, layer: Layer) {
        if let Some(node) = self.parse(name, text, format) {
            self.add_node_to(node, layer);
        }
    }

    /// The tree of a source, which becomes one of its files.
    pub(super) fn parse(&mut self, name: &str, text: &str, format: Format) -> Option<Node> {
        let file = Self::source_file(name, text).map_err(|it| self.refuse(name, *it)).ok()?;
        let node = format.parse(self.files.len(), &file.text, &mut self.report);
        let start = Span { file: self.add_source_file(file), start: 0, end: 0 };
        self.is_partial |= node.is_none();
        if node.as_ref().and_then(Node::as_table).is_some_and(Table::is_empty) {
            let problem = Problem::new(Code::NoEffect, "this file defines nothing");
            self.report.raise(problem.focus(Focus::Exactly(start)));
        }
        node
    }

    pub(super) fn source_file(name: &str, text: &str) -> Result<Arc<SourceFile>, Box<Problem>> {
        if text.len() > Self::MAX_FILE_BYTES {
            return Err(Self::too_large().into());
        }
        let mut text = String::from(text.trim_start_matches('\u{feff}'));
        if !text.contains('\n') {
            text = text.replace('\r', "\n");
        }
        Ok(Arc::new(SourceFile::new(name.into(), text)))
    }

    /// Gives its index, for spans.
    pub(super) fn add_source_file(&mut self, file: Arc<SourceFile>) -> usize {
        self.files.push(file);
        self.files.len() - 1
    }

    pub(super) fn too_large() -> Problem {
        Problem::new(
            Code::TooLarge,
            format!("a file may have {} MiB at most", Self::MAX_FILE_BYTES >> 20),
        )
    }

    /// Notes a problem with a whole source.
    pub(crate) fn refuse(&mut self, name: &str, problem: Problem) {
        let span = Span { file: self.files.len(), start: 0, end: 0 };
        self.files.push(Arc::new(SourceFile::new(name.into(), String::new())));
        self.report.raise(problem.focus(Focus::Exactly(span)));
        self.is_partial = true;
    }

    pub(crate) fn add_node(&mut self, node: Node) {
        self.add_node_to(node, Layer::Base);
    }

    pub(super) fn add_node_to(&mut self, node: Node, layer: Layer) {
        if node.is_deeper_than(Node::MAX_DEPTH) {
            self.is_partial = true;
            return self.report.raise(Node::too_deep());
        }
        let Value::Table(mut table) = node.value else {
            return self.report.raise(mismatch("a table of definitions", &node).at_span(node.span));
        };
        // Editors find a JSON file's schema by this key.
        table.remove("$schema");
        if layer == Layer::Patch || self.root.get("scenario").is_some() {
            table.remove("scenario");
        }
        if layer == Layer::Patch {
            return self.patches.push(table.into());
        }
        debug_assert!(self.root.as_table().is_some(), "the source would be dropped");
        if let Some(root) = self.root.as_table_mut() {
            merge(root, table, &mut self.report);
        }
    }

    /// Replaces or adds the value at a path such as `abilities.Nova.on_release[0].damage`. The
    /// value is TOML, or else a string without its quotes.
    pub(crate) fn set(&mut self, path: &str, value: &str) {
        let result = Assignment::new(path, value).and_then(|assignment| {
            // No patch or template touches the scenario, and its keys are asked for before any is expanded.
            if assignment.is_in("scenario") {
                return assignment.apply(&mut self.root);
            }
            self.assignments.push(assignment);
            Ok(())
        });
        if let Err(problem) = result {
            self.report.raise(*problem);
        }
    }

    pub(crate) fn location(&self, span: Span) -> Option<Location> {
        Some(Location::new(self.files.get(span.file)?.clone(), span.start..span.end))
    }

    /// Finds where a problem is. If its path is not all in the tree, that is the deepest value on
    /// the path.
    fn locate<'a>(&'a self, problem: Problem, members: &mut Members<'a>) -> Diagnostic {
        let location =
            self.span_of(&self.root, &problem, members).and_then(|span| self.location(span));
        let related = problem.related.and_then(|span| self.location(span));
        Diagnostic { problem: problem.into(), location, related }
    }

    /// In order of file and line.
    pub(crate) fn locate_all(
        &self,
        problems: impl IntoIterator<Item = Problem>,
    ) -> Vec<Diagnostic> {
        let mut members = Members::default();
        let mut diagnostics: Vec<_> =
            problems.into_iter().map(|problem| self.locate(problem, &mut members)).collect();
        Diagnostic::sort(&mut diagnostics);
        drop_repeats(&mut diagnostics);
        diagnostics
    }

    /// `value` unless `report`, of reading this document, has errors.
    pub(crate) fn finish<T>(&self, report: Report, value: Option<T>) -> Result<T, LoadError> {
        report.finish(value).map_err(|error| LoadError {
            diagnostics: self.locate_all(error.diagnostics.into_iter().map(|it| *it.problem)),
        })
    }

    /// A problem whose path is in `root`, which is not the document's, fixed to its place.
    pub(crate) fn pinned(&self, root: &Node, problem: Problem) -> Problem {
        let span = self.span_of(root, &problem, &mut Members::default());
        problem.at_span(span)
    }

    fn span_of<'a>(
        &self,
        root: &'a Node,
        problem: &Problem,
        members: &mut Members<'a>,
    ) -> Option<Span> {
        let (mut node, mut key_span) = (root, None);
        for step in &problem.path.0 {
            let next = match step {
                PathSegment::Member(text) => members.find(node, text).map(|item| (item, None)),
                _ => node.follow(step),
            };
            let Some((inner, inner_key)) = next else { break };
            // One item without brackets is still the value of its key.
            key_span = if core::ptr::eq(node, inner) { key_span } else { inner_key };
            node = inner;
        }
        match &problem.focus {
            Focus::Exactly(span) => Some(*span),
            Focus::Key => key_span.or(node.span),
            Focus::Value => node.span,
            Focus::Within(range) => self.span_within(node, range.clone()),
        }
    }

    /// Where some bytes of a string are. Escapes and expansion shift the offsets, so a string that
    /// has had either is given whole.
    pub(crate) fn span_within(&self, node: &Node, range: Range<usize>) -> Option<Span> {
        let span = node.span?;
        let written = self.files.get(span.file)?.text.get(span.start..span.end)?;
        let text = node.as_text().filter(|text| range.end <= text.len());
        let is_all = |text: &&str| {
            written.trim_matches(['"', '\'']).trim() == text.trim_matches(['"', '\'']).trim()
        };
        let inside = text.filter(is_all).and_then(|text| written.find(text)).map(|offset| {
            let start = span.start + offset;
            Span { start: start + range.start, end: start + range.end, ..span }
        });
        inside.or(node.span)
    }
}

/// A fault in a template is found in each of its heirs. The first few show which they are.
fn drop_repeats(diagnostics: &mut Vec<Diagnostic>) {
    const MAX_REPEATS: usize = 3;
    let mut counts = BTreeMap::new();
    diagnostics.retain(|diagnostic| {
        let Some(at) = diagnostic.location() else { return true };
        let key = (String::from(at.file()), at.span().start, String::from(diagnostic.message()));
        let count = counts.entry(key).or_insert(0);
        *count += 1;
        *count <= MAX_REPEATS
    });
}

/// Sections and `game.limits` gather keys from every source. Anything else is defined once.
fn merge(into: &mut Table, from: Table, report: &mut Report) {
    for (key, entry) in from {
        let Some(first) = into.get_mut(&key) else {
            into.insert(key, entry);
            continue;
        };
        let is_mergeable =
            report.path.0.is_empty() || (report.path.0 == ["game".into()] && key == "limits");
        report.at(&key, |report| match (&mut first.node.value, entry) {
            (Value::Table(into), Entry { node: Node { value: Value::Table(from), .. }, .. })
                if is_mergeable =>
            {
                merge(into, from, report);
            }
            (_, entry) => {
                let problem = Problem::duplicate(&key, first.key_span)
                    .help("a file that changes another's definitions is a patch: keep it apart, and name it in `--patch` or `patches`");
                report.raise(problem.focus(entry.key_span.map_or(Focus::Key, Focus::Exactly)));
            }
        });
    }
}
