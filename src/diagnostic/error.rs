//! Problems as users get them: with a file and a line.

use alloc::boxed::Box;
use alloc::string::{String, ToString};
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::fmt;
use core::ops::Range;

use super::{Code, Path, Problem, nearest};

/// A file's name and decoded text.
#[derive(PartialEq, Eq)]
pub(crate) struct SourceFile {
    pub name: String,
    pub text: String,
    line_starts: Vec<usize>,
    /// The characters before each block, so that a column costs no scan of a long line.
    block_starts: Vec<usize>,
}

impl SourceFile {
    const BLOCK_BYTES: usize = 256;

    pub(crate) fn new(name: String, text: String) -> Self {
        let breaks = text.match_indices('\n').map(|(offset, _)| offset + 1);
        let line_starts = [0].into_iter().chain(breaks).collect();
        let totals = text.as_bytes().chunks(Self::BLOCK_BYTES).scan(0, |total, block| {
            *total += count_characters(block);
            Some(*total)
        });
        let block_starts = [0].into_iter().chain(totals).collect();
        Self { name, text, line_starts, block_starts }
    }

    fn characters_before(&self, offset: usize) -> usize {
        let block = offset / Self::BLOCK_BYTES;
        let rest = &self.text.as_bytes()[block * Self::BLOCK_BYTES..offset];
        self.block_starts[block] + count_characters(rest)
    }
}

/// Those that start in these bytes of UTF-8.
fn count_characters(bytes: &[u8]) -> usize {
    bytes.iter().filter(|&&byte| byte & 0xc0 != 0x80).count()
}

impl fmt::Debug for SourceFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.name.fmt(f)
    }
}

/// A stretch of a source file. It is shown as `file:line:column`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Location {
    file: Arc<SourceFile>,
    span: Range<usize>,
}

impl Location {
    pub(crate) fn new(file: Arc<SourceFile>, span: Range<usize>) -> Self {
        let start = file.text.floor_char_boundary(span.start);
        let end = file.text.ceil_char_boundary(span.end.clamp(start, file.text.len()));
        Self { file, span: start..end }
    }

    /// The file's path, or the name that a string was given.
    pub fn file(&self) -> &str {
        &self.file.name
    }

    /// The whole text of the file, as UTF-8 without a byte-order mark.
    pub fn text(&self) -> &str {
        &self.file.text
    }

    /// The bytes of [`text`](Self::text) that are at fault.
    pub fn span(&self) -> Range<usize> {
        self.span.clone()
    }

    /// The line on which the span starts, from 1.
    pub fn line(&self) -> usize {
        self.file.line_starts.partition_point(|&start| start <= self.span.start)
    }

    /// The column at which the span starts, in characters from 1.
    pub fn column(&self) -> usize {
        let line_start = self.file.line_starts[self.line() - 1];
        self.file.characters_before(self.span.start) - self.file.characters_before(line_start) + 1
    }

    /// The empty stretch just past this one, for its line and column.
    #[must_use]
    pub fn end(&self) -> Self {
        Self { file: self.file.clone(), span: self.span.end..self.span.end }
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.file(), self.line(), self.column())
    }
}

/// One error or warning. It is shown on one line, with its place and its help.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub(crate) problem: Box<Problem>,
    pub(crate) location: Option<Location>,
    pub(crate) related: Option<Location>,
}

impl Diagnostic {
    /// Its stable code.
    pub fn code(&self) -> Code {
        self.problem.code
    }

    /// Whether rules load in spite of it.
    pub fn is_warning(&self) -> bool {
        self.code().is_warning()
    }

    /// What is wrong. The wording may change between versions.
    pub fn message(&self) -> &str {
        &self.problem.message
    }

    /// How to put it right.
    pub fn help(&self) -> Option<&str> {
        self.problem.help.as_deref()
    }

    /// The nearest valid name or key.
    pub fn suggestion(&self) -> Option<&str> {
        self.problem.suggestion.as_deref()
    }

    /// The definition and key together, such as `effects.Burn.modifiers[0].add`. It is empty for
    /// a fault in a whole file.
    pub fn path(&self) -> String {
        self.problem.path.to_string()
    }

    /// The definition at fault, such as `effects.Burn` or `game`.
    pub fn definition(&self) -> Option<String> {
        let (definition, _) = self.problem.path.split();
        (!definition.is_empty()).then(|| Path(definition.into()).to_string())
    }

    /// The key at fault within the definition, such as `modifiers[0].add`.
    pub fn key(&self) -> Option<String> {
        let (_, key) = self.problem.path.split();
        (!key.is_empty()).then(|| Path(key.into()).to_string())
    }

    /// Where it is. Values built in code or read from bytes have no location.
    pub fn location(&self) -> Option<&Location> {
        self.location.as_ref()
    }

    /// For what is defined twice, where the first definition is.
    pub fn related(&self) -> Option<&Location> {
        self.related.as_ref()
    }

    /// By file and line. Those with no place come last.
    pub(crate) fn sort(diagnostics: &mut [Self]) {
        diagnostics.sort_by_cached_key(|diagnostic| {
            let place = diagnostic.location().map(|at| (String::from(at.file()), at.span().start));
            (place.is_none(), place)
        });
    }
}

impl From<Problem> for Diagnostic {
    fn from(problem: Problem) -> Self {
        Self { problem: problem.into(), location: None, related: None }
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(location) = &self.location {
            write!(f, "{location}: ")?;
        }
        write!(f, "{}[{}]: ", if self.is_warning() { "warning" } else { "error" }, self.code())?;
        if !self.problem.path.0.is_empty() {
            write!(f, "{}: ", self.problem.path)?;
        }
        f.write_str(self.message())?;
        if let Some(related) = &self.related {
            write!(f, ", first at {related}")?;
        }
        self.help().map_or(Ok(()), |help| write!(f, " ({help})"))
    }
}

impl core::error::Error for Diagnostic {}

/// Why rules did not load: every error that was found, in order of file and line.
///
/// `Display` and `Debug` both give one line for each.
#[derive(Clone, PartialEq, Eq)]
pub struct LoadError {
    pub(crate) diagnostics: Vec<Diagnostic>,
}

impl LoadError {
    /// The errors, of which there is at least one.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }
}

impl From<Diagnostic> for LoadError {
    fn from(diagnostic: Diagnostic) -> Self {
        Self { diagnostics: [diagnostic].into() }
    }
}

impl From<Problem> for LoadError {
    fn from(problem: Problem) -> Self {
        Diagnostic::from(problem).into()
    }
}

impl fmt::Display for LoadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (position, diagnostic) in self.diagnostics.iter().enumerate() {
            write!(f, "{}{diagnostic}", if position == 0 { "" } else { "\n" })?;
        }
        Ok(())
    }
}

// `unwrap` and a `main` that returns an error show this, and the messages help more than a dump of
// fields.
impl fmt::Debug for LoadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl core::error::Error for LoadError {}

/// The rules have nothing of this kind and name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnknownName {
    kind: &'static str,
    name: String,
    suggestion: Option<String>,
    is_abstract: bool,
}

impl UnknownName {
    pub(crate) fn new<'a>(
        kind: &'static str,
        name: &str,
        candidates: impl IntoIterator<Item = &'a str>,
    ) -> Self {
        let suggestion = nearest(name, candidates).map(String::from);
        Self { kind, name: name.into(), suggestion, is_abstract: false }
    }

    /// The name is only that of an abstract definition.
    pub(crate) fn template(kind: &'static str, name: &str) -> Self {
        Self { kind, name: name.into(), suggestion: None, is_abstract: true }
    }

    /// What was looked for, such as `ability`.
    pub fn kind(&self) -> &'static str {
        self.kind
    }

    /// The name that was not found.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The nearest name of that kind, if any is near.
    pub fn suggestion(&self) -> Option<&str> {
        self.suggestion.as_deref()
    }
}

impl From<UnknownName> for Problem {
    fn from(unknown: UnknownName) -> Self {
        if unknown.is_abstract {
            return Self::new(Code::UnknownName, unknown.to_string())
                .help("use a definition that extends it");
        }
        Self::unknown(Code::UnknownName, unknown.kind, &unknown.name, unknown.suggestion())
    }
}

impl fmt::Display for UnknownName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_abstract {
            return write!(
                f,
                "the {} `{}` is abstract, so nothing may use it",
                self.kind, self.name
            );
        }
        write!(f, "unknown {} `{}`", self.kind, self.name)?;
        self.suggestion().map_or(Ok(()), |meant| write!(f, "; did you mean `{meant}`?"))
    }
}

impl core::error::Error for UnknownName {}
