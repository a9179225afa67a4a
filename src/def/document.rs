//! Any number of sources, merged into one tree that remembers where each part came from.

use alloc::format;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;

use super::members::Members;
use super::{Entry, Format, Node, Table, Value, mismatch};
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
    pub report: Report,
    /// Whether a source could not be parsed, so that any name may be missing for that reason.
    pub is_partial: bool,
    files: Vec<Arc<SourceFile>>,
    /// The files on disk that it has read, so that one reached by two paths counts once.
    #[cfg(feature = "std")]
    pub(super) visited: alloc::collections::BTreeSet<std::path::PathBuf>,
}

impl Default for Document {
    fn default() -> Self {
        Self {
            root: Value::Table(Table::new()).into(),
            report: Report::default(),
            is_partial: false,
            files: Vec::new(),
            #[cfg(feature = "std")]
            visited: alloc::collections::BTreeSet::new(),
        }
    }
}

impl Document {
    /// The most bytes in one file or string.
    pub(crate) const MAX_FILE_BYTES: usize = 16 << 20;

    pub(crate) fn add_text(&mut self, name: &str, text: &str, format: Format) {
        if text.len() > Self::MAX_FILE_BYTES {
            return self.refuse(name, Self::too_large());
        }
        let mut text = String::from(text.trim_start_matches('\u{feff}'));
        if !text.contains('\n') {
            text = text.replace('\r', "\n");
        }
        let node = format.parse(self.files.len(), &text, &mut self.report);
        self.files.push(Arc::new(SourceFile::new(name.into(), text)));
        match node {
            Some(node) if node.as_table().is_some_and(Table::is_empty) => {
                let start = Span { file: self.files.len() - 1, start: 0, end: 0 };
                self.report.raise(
                    Problem::new(Code::NoEffect, "this file defines nothing")
                        .focus(Focus::Exactly(start)),
                );
            }
            Some(node) => self.add_node(node),
            None => self.is_partial = true,
        }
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
        if node.is_deeper_than(Node::MAX_DEPTH) {
            self.is_partial = true;
            return self.report.raise(Node::too_deep());
        }
        let Value::Table(mut table) = node.value else {
            let focus = node.span.map_or(Focus::Value, Focus::Exactly);
            return self.report.raise(mismatch("a table of definitions", &node).focus(focus));
        };
        // Editors find a JSON file's schema by this key.
        table.remove("$schema");
        if self.root.get("scenario").is_some() {
            table.remove("scenario");
        }
        debug_assert!(self.root.as_table().is_some(), "the source would be dropped");
        if let Some(root) = self.root.as_table_mut() {
            merge(root, table, &mut self.report);
        }
    }

    /// Replaces or adds the value at a path such as `abilities.Nova.on_release[0].damage`. The
    /// value is TOML, or else a string without its quotes.
    pub(crate) fn set(&mut self, path: &str, value: &str) {
        let node = super::assign::value(value);
        if let Err(problem) = super::assign::assign(&mut self.root, path, node) {
            self.report.raise(*problem);
        }
    }

    pub(crate) fn location(&self, span: Span) -> Option<Location> {
        Some(Location::new(self.files.get(span.file)?.clone(), span.start..span.end))
    }

    /// Finds where a problem is. If its path is not all in the tree, that is the deepest value on
    /// the path.
    fn locate<'a>(&'a self, problem: Problem, members: &mut Members<'a>) -> Diagnostic {
        let location = self.span_of(&problem, members).and_then(|span| self.location(span));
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
        diagnostics
    }

    /// `value` unless `report`, of reading this document, has errors.
    pub(crate) fn finish<T>(&self, report: Report, value: Option<T>) -> Result<T, LoadError> {
        report.finish(value).map_err(|error| LoadError {
            diagnostics: self.locate_all(error.diagnostics.into_iter().map(|it| *it.problem)),
        })
    }

    fn span_of<'a>(&'a self, problem: &Problem, members: &mut Members<'a>) -> Option<Span> {
        let (mut node, mut key_span) = (&self.root, None);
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
            Focus::Within(range) => {
                let span = node.span?;
                // Escapes shift the offsets, so a string that has them is underlined whole.
                let written = self.files.get(span.file)?.text.get(span.start..span.end)?;
                let inside = node.as_text().and_then(|text| written.find(text)).map(|offset| {
                    let start = span.start + offset;
                    Span { start: start + range.start, end: start + range.end, ..span }
                });
                inside.or(node.span)
            }
        }
    }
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
                let problem = Problem::duplicate(&key, first.key_span);
                report.raise(problem.focus(entry.key_span.map_or(Focus::Key, Focus::Exactly)));
            }
        });
    }
}
