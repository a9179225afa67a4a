//! Text in each format, parsed into the one tree.

#[cfg(feature = "json")]
mod json;
#[cfg(feature = "toml")]
mod toml;

use alloc::format;
use core::ops::Range;

use super::Node;
use crate::diagnostic::{Code, Focus, Problem, Report, Reporting, Span};
use crate::formula::CURLY_QUOTES;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    Toml,
    Json,
}

impl Format {
    pub(super) fn of_extension(extension: &str) -> Option<Self> {
        match extension.to_ascii_lowercase().as_str() {
            "toml" => Some(Self::Toml),
            "json" => Some(Self::Json),
            _ => None,
        }
    }

    /// The tree of a whole file, unless its syntax is wrong.
    pub(super) fn parse(self, file: usize, text: &str, report: &mut Report) -> Option<Node> {
        let source = Source { file, text };
        match self {
            #[cfg(feature = "toml")]
            Self::Toml => toml::parse(source, report),
            #[cfg(feature = "json")]
            Self::Json => json::parse(source, report),
            #[cfg(not(all(feature = "toml", feature = "json")))]
            _ => {
                let feature = if self == Self::Toml { "toml" } else { "json" };
                let message = format!("reading this file needs lockcast's `{feature}` feature");
                report.fail(
                    Problem::new(Code::Unreadable, message)
                        .focus(Focus::Exactly(source.span(0..0))),
                )
            }
        }
    }
}

/// Hidden, temporary and schema files. Backups such as `a.toml~` and `a.toml.bak` are already
/// skipped for their extension.
pub(super) fn is_ignored(name: &str) -> bool {
    name.starts_with(['.', '#', '~']) || name == "__MACOSX" || name.ends_with(".schema.json")
}

#[derive(Clone, Copy)]
struct Source<'a> {
    file: usize,
    text: &'a str,
}

impl Source<'_> {
    fn span(self, range: Range<usize>) -> Span {
        Span { file: self.file, start: range.start, end: range.end }
    }

    /// The line that has this offset, and where it starts.
    fn line(&self, offset: usize) -> (&str, usize) {
        let offset = self.text.floor_char_boundary(offset);
        let start = self.text[..offset].rfind('\n').map_or(0, |end| end + 1);
        (self.text[start..].lines().next().unwrap_or(""), start)
    }

    /// Reports a parser's error, or the pasted character that caused it.
    fn syntax_error(self, problem: Problem, range: Range<usize>, report: &mut Report) {
        let (line, start) = self.line(range.start);
        let code = line.split('#').next().unwrap_or(line);
        let pasted = code
            .char_indices()
            .find_map(|(offset, character)| Some((start + offset, pasted_character(character)?)));
        let (problem, range) = match pasted.filter(|_| problem.code == Code::Syntax) {
            Some((offset, cause)) => (cause, offset..offset + 1),
            None if line.starts_with("```") => {
                let cause = Problem::new(Code::Syntax, "this line is a Markdown code fence");
                (cause.help("delete it"), start..start + line.len())
            }
            // An empty span is hard to see, so the next character is underlined.
            None if range.is_empty() && range.start < start + line.len() => {
                (problem, range.start..range.start + 1)
            }
            None => (problem, range),
        };
        report.raise(problem.focus(Focus::Exactly(self.span(range))));
    }
}

/// The problem with a curly quote or an invisible space, as pasted from a word processor or a web
/// page.
fn pasted_character(character: char) -> Option<Problem> {
    if CURLY_QUOTES.contains(&character) {
        return Some(Problem::curly_quote(character, '"'));
    }
    let is_blank = !character.is_ascii() && character.is_whitespace()
        || ['\u{200b}', '\u{feff}'].contains(&character);
    is_blank.then(|| {
        let message = format!(
            "U+{:04X} is an invisible character, and not a plain space",
            u32::from(character)
        );
        Problem::new(Code::Syntax, message).help("delete it, or type a space in its place")
    })
}
