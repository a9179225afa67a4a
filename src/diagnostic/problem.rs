//! Problems as they are found, before they have a line.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::ops::Range;

use super::escape::escape_controls;
use super::{Code, LoadError, Path, PathSegment, nearest};

/// Bytes of one of a document's files.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Span {
    pub file: usize,
    pub start: usize,
    pub end: usize,
}

/// What to underline, of the value that a path leads to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Focus {
    Value,
    Key,
    /// These bytes of a string's content.
    Within(Range<usize>),
    /// This span, whatever the path leads to.
    Exactly(Span),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Problem {
    pub code: Code,
    pub message: String,
    pub help: Option<String>,
    pub suggestion: Option<String>,
    pub path: Path,
    pub focus: Focus,
    /// The earlier of two definitions.
    pub related: Option<Span>,
}

impl Problem {
    pub(crate) fn new(code: Code, message: impl Into<String>) -> Self {
        let (message, path) = (escape_controls(message.into()), Path::default());
        Self {
            code,
            message,
            help: None,
            suggestion: None,
            path,
            focus: Focus::Value,
            related: None,
        }
    }

    /// `word` is none of `candidates`. Suggests the nearest.
    pub(crate) fn unknown<'a>(
        code: Code,
        noun: &str,
        word: &str,
        candidates: impl IntoIterator<Item = &'a str>,
    ) -> Self {
        Self::new(code, format!("unknown {noun} `{word}`")).suggest(word, nearest(word, candidates))
    }

    pub(crate) fn duplicate(name: &str, first: Option<Span>) -> Self {
        Self { related: first, ..Self::new(Code::Duplicate, format!("`{name}` is defined twice")) }
    }

    pub(crate) fn curly_quote(curly: char, straight: char) -> Self {
        Self::new(Code::CurlyQuotes, format!("`{curly}` is a curly quote"))
            .help(format!("write a straight one: {straight}"))
    }

    pub(crate) fn decimal_comma() -> Self {
        Self::new(Code::DecimalComma, "a number may not have a comma")
            .help("write decimals with a point, as in `1.5`, and thousands with no separator")
    }

    /// `bare` is added to a time, or picked beside one.
    pub(crate) fn mixed_units(bare: &str) -> Self {
        let is_number = bare.starts_with(|it: char| it.is_ascii_digit())
            && !bare.contains([' ', '*', '/', '+', '-']);
        let help = match is_number {
            true => format!("write `{bare}s` for seconds or `{bare}t` for ticks"),
            false => "multiply it by `1s` for seconds or `1t` for ticks".into(),
        };
        Self::new(
            Code::MixedUnits,
            format!("`{bare}` has no unit and stands beside a time, so it counts as ticks"),
        )
        .help(help)
    }

    /// Offers `meant` in place of `word`.
    pub(crate) fn suggest(mut self, word: &str, meant: Option<&str>) -> Self {
        let Some(meant) = meant else { return self };
        self.suggestion = Some(meant.into());
        if meant.to_lowercase() == word.to_lowercase() {
            self.code = Code::LetterCase;
            return self.help(format!("letter case matters: write `{meant}`"));
        }
        self.help(format!("did you mean `{meant}`?"))
    }

    pub(crate) fn reword(&mut self, message: String) {
        self.message = escape_controls(message);
    }

    pub(crate) fn help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(escape_controls(help.into()));
        self
    }

    /// Gives help unless there is some already.
    pub(crate) fn or_help(self, help: impl FnOnce() -> String) -> Self {
        if self.help.is_some() { self } else { self.help(help()) }
    }

    pub(crate) fn focus(mut self, focus: Focus) -> Self {
        self.focus = focus;
        self
    }

    /// Underlines `span`, or without one the value that the path leads to.
    pub(crate) fn at_span(self, span: Option<Span>) -> Self {
        self.focus(span.map_or(Focus::Value, Focus::Exactly))
    }

    pub(crate) fn on_key(self) -> Self {
        self.focus(Focus::Key)
    }

    pub(crate) fn within(self, range: Range<usize>) -> Self {
        self.focus(Focus::Within(range))
    }
}

/// The problems found so far, and the path to the value being checked.
#[derive(Clone, Debug, Default)]
pub(crate) struct Report {
    pub path: Path,
    pub problems: Vec<Problem>,
    errors: usize,
}

impl Report {
    /// Later errors are not listed.
    const MAX_ERRORS: usize = 500;
    /// Later errors get no nearest name, since finding one compares every name.
    const MAX_SUGGESTIONS: usize = 100;

    pub(crate) fn has_errors(&self) -> bool {
        self.errors > 0
    }

    pub(crate) fn suggests(&self) -> bool {
        self.errors < Self::MAX_SUGGESTIONS
    }

    pub(crate) fn is_full(&self) -> bool {
        self.errors > Self::MAX_ERRORS
    }

    /// `value`, or else the errors, which have no location yet.
    pub(crate) fn finish<T>(self, value: Option<T>) -> Result<T, LoadError> {
        debug_assert!(value.is_some() || self.has_errors(), "a `LoadError` has at least one error");
        value.filter(|_| !self.has_errors()).ok_or_else(|| {
            let errors = self.problems.into_iter().filter(|problem| !problem.code.is_warning());
            LoadError { diagnostics: errors.map(Into::into).collect() }
        })
    }

    /// Notes a problem at `path`, and not at the current value.
    pub(crate) fn raise_on(&mut self, path: Path, mut problem: Problem) {
        if self.is_full() {
            return;
        }
        self.errors += usize::from(!problem.code.is_warning());
        problem.path = path;
        if self.is_full() {
            let message = format!("more than {} errors; the rest are not listed", Self::MAX_ERRORS);
            problem = Problem::new(Code::TooLarge, message);
        }
        self.problems.push(problem);
    }
}

/// Whatever walks data with a [`Report`].
pub(crate) trait Reporting: Sized {
    fn report(&mut self) -> &mut Report;

    /// Runs `visit` one step further in.
    fn at<T>(&mut self, step: impl Into<PathSegment>, visit: impl FnOnce(&mut Self) -> T) -> T {
        self.report().path.0.push(step.into());
        let result = visit(self);
        self.report().path.0.pop();
        result
    }

    /// Runs `visit`, whose problems are with the current key and not with its value.
    fn on_key<T>(&mut self, visit: impl FnOnce(&mut Self) -> T) -> T {
        let earlier = self.report().problems.len();
        let result = visit(self);
        self.report().problems[earlier..].iter_mut().for_each(|problem| problem.focus = Focus::Key);
        result
    }

    /// Notes a problem with the current value.
    fn raise(&mut self, problem: Problem) {
        let path = self.report().path.clone();
        self.report().raise_on(path, problem);
    }

    /// Notes a problem one step further in.
    fn raise_at(&mut self, step: impl Into<PathSegment>, problem: Problem) {
        self.at(step, |this| this.raise(problem));
    }

    /// Notes that `key` has no meaning here. `because` completes the sentence that starts with it.
    fn meaningless(&mut self, key: &'static str, because: &str) {
        self.raise_at(key, Problem::new(Code::Meaningless, format!("`{key}` {because}")).on_key());
    }

    /// Notes a problem that leaves no value.
    fn fail<T>(&mut self, problem: Problem) -> Option<T> {
        self.raise(problem);
        None
    }
}

impl Reporting for Report {
    fn report(&mut self) -> &mut Report {
        self
    }
}

/// "`a`, `b` or `c`".
pub(crate) fn either<'a>(words: impl IntoIterator<Item = &'a str>) -> String {
    let words: Vec<String> = words.into_iter().map(|word| format!("`{word}`")).collect();
    match words.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} or {last}", rest.join(", ")),
        _ => words.concat(),
    }
}
