//! Text in each format, parsed into the one tree.

#[cfg(feature = "json")]
mod json;
#[cfg(feature = "toml")]
mod toml;

use alloc::format;

use super::Node;
use crate::diagnostic::{Code, Focus, Problem, Report, Reporting, Span};
use crate::formula::CURLY_QUOTES;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    Toml,
    Json,
}

impl Format {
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

#[derive(Clone, Copy)]
struct Source<'a> {
    file: usize,
    text: &'a str,
}

impl Source<'_> {
    fn span(self, range: core::ops::Range<usize>) -> Span {
        Span { file: self.file, start: range.start, end: range.end }
    }

    /// The line that has this offset, and where it starts.
    fn line(&self, offset: usize) -> (&str, usize) {
        let offset = self.text.floor_char_boundary(offset);
        let start = self.text[..offset].rfind('\n').map_or(0, |end| end + 1);
        (self.text[start..].lines().next().unwrap_or(""), start)
    }

    /// Reports a parser's error, or the curly quote that caused it.
    fn syntax_error(self, problem: Problem, range: core::ops::Range<usize>, report: &mut Report) {
        let (line, start) = self.line(range.start);
        let code = line.split('#').next().unwrap_or(line);
        let curly =
            code.match_indices(CURLY_QUOTES).next().filter(|_| problem.code == Code::Syntax);
        let (problem, range) = match curly {
            Some((offset, quote)) => {
                let problem =
                    Problem::new(Code::CurlyQuotes, format!("`{quote}` is a curly quote"));
                (
                    problem.help("write a straight one: \""),
                    start + offset..start + offset + quote.len(),
                )
            }
            // What comes where something was expected is easier to see than the gap before it.
            None if range.is_empty() && range.start < start + line.len() => {
                (problem, range.start..range.start + 1)
            }
            None => (problem, range),
        };
        report.raise(problem.focus(Focus::Exactly(self.span(range))));
    }
}
