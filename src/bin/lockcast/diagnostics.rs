//! Errors and warnings with their source lines, as a compiler shows them.

use std::io;
use std::path::Path;

use anstream::{AutoStream, ColorChoice};
use lockcast::scenario::{Failure, Warning};
use lockcast::{Diagnostic, Location};
use miette::{
    GraphicalReportHandler, GraphicalTheme, LabeledSpan, MietteDiagnostic, NamedSource, Report,
    Severity,
};

use crate::output::{is_command, printable};

/// A longer line, as in minified JSON, would fill the screen, so only its place is given.
const MAX_LINE_BYTES: usize = 1000;

/// More would scroll the first out of sight, and rendering each one scans its file.
const MAX_SHOWN: usize = 100;

/// The diagnostics, errors first, with a blank line between them.
pub fn render_all(diagnostics: &[Diagnostic]) -> String {
    let (warnings, errors): (Vec<_>, Vec<_>) = diagnostics.iter().partition(|it| it.is_warning());
    let mut shown: Vec<_> =
        errors.into_iter().chain(warnings).take(MAX_SHOWN).map(render).collect();
    if diagnostics.len() > MAX_SHOWN {
        shown.push(format!(
            "... and {} more, which `check --json` lists",
            diagnostics.len() - MAX_SHOWN
        ));
    }
    shown.join("\n\n")
}

pub fn render(diagnostic: &Diagnostic) -> String {
    let message = match diagnostic.path() {
        path if path.is_empty() => diagnostic.message().into(),
        path => format!("{path}: {}", diagnostic.message()),
    };
    let (word, severity) = if diagnostic.is_warning() {
        ("warning", Severity::Warning)
    } else {
        ("error", Severity::Error)
    };
    let mut shown = MietteDiagnostic::new(message)
        .with_code(format!("{word}[{}]", diagnostic.code()))
        .with_severity(severity);
    let first = diagnostic.related().map(|first| format!("it is first defined at {first}"));
    shown.help =
        diagnostic.help().map(String::from).into_iter().chain(first).reduce(|a, b| a + "\n" + &b);
    render_at(shown, diagnostic.location())
}

/// An expectation's line, and under it what there was instead.
pub fn render_failure(failure: &Failure) -> String {
    let shown = MietteDiagnostic::new(format!("tick {}: {}", failure.tick(), failure.message()));
    let text = render_at(shown, failure.location());
    failure.actual().iter().fold(text, |text, line| text + "\n    " + &printable(line))
}

/// A warning about a run of the scenario in `file`.
pub fn render_warning(file: &Path, warning: &Warning) -> String {
    let place = warning.location().map_or_else(|| file.display().to_string(), ToString::to_string);
    let (tick, message, help) = (warning.tick(), warning.message(), warning.help());
    format!("warning: {place}: tick {tick}: {message}\n  help: {help}")
}

/// A message with the source at `location` underlined, and no final newline.
fn render_at(mut shown: MietteDiagnostic, location: Option<&Location>) -> String {
    (shown.message, shown.help) = (printable(&shown.message), shown.help.map(printable));
    let report = match location {
        Some(at) if !at.text().is_empty() && has_short_lines(at) => {
            Report::new(shown.with_label(LabeledSpan::underline(at.span())))
                .with_source_code(NamedSource::new(printable(at.file()), masked(at.text())))
        }
        Some(at) => {
            let place = if at.text().is_empty() { at.file().into() } else { at.to_string() };
            shown.message = format!("{}: {}", printable(place), shown.message);
            Report::new(shown)
        }
        None => Report::new(shown),
    };
    let handler =
        GraphicalReportHandler::new_themed(theme()).with_context_lines(1).with_wrap_lines(false);
    let mut text = String::new();
    match handler.render_report(&mut text, report.as_ref()) {
        Ok(()) => text.trim_matches('\n').replacen("\n\n", "\n", 1),
        Err(_) => report.to_string(),
    }
}

/// Looks at the lines that would be shown: those of the span, and one on each side.
fn has_short_lines(at: &Location) -> bool {
    let (text, span) = (at.text(), at.span());
    let start = text[..span.start].rmatch_indices('\n').nth(1).map_or(0, |(offset, _)| offset);
    let end = text[span.end..]
        .match_indices('\n')
        .nth(1)
        .map_or(text.len(), |(offset, _)| span.end + offset);
    text[start..end].lines().all(|line| line.len() <= MAX_LINE_BYTES)
}

/// The source with a question mark for each command to the terminal. Every span keeps its place,
/// since a control character of two bytes gives way to `¿`.
fn masked(source: &str) -> String {
    let mask = |(at, c): (usize, char)| match c {
        _ if !is_command(c) || source[at..].starts_with("\r\n") => c,
        _ if c.is_ascii() => '?',
        _ => '¿',
    };
    source.char_indices().map(mask).collect()
}

/// Diagnostics go to either stream, so both must take colour.
fn theme() -> GraphicalTheme {
    let choices = [AutoStream::choice(&io::stdout()), AutoStream::choice(&io::stderr())];
    if !choices.contains(&ColorChoice::Never) {
        GraphicalTheme::unicode()
    } else {
        GraphicalTheme::unicode_nocolor()
    }
}
