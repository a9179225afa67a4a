//! TOML.

use alloc::format;
use alloc::string::ToString;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::Source;
use crate::def::{Entry, Node, Value};
use crate::diagnostic::{Code, Focus, Problem, Report, Reporting};

/// After a few, a parser's errors are mostly caused by the first.
const MAX_SYNTAX_ERRORS: usize = 10;

pub(super) fn parse(source: Source<'_>, report: &mut Report) -> Option<Node> {
    let (table, mut errors) = DeTable::parse_recoverable(source.text);
    if errors.is_empty() {
        let root = Spanned::new(table.span(), DeValue::Table(table.into_inner()));
        return convert(source, &root, Node::MAX_DEPTH, false, report);
    }
    errors.sort_by_key(|error| error.span().map_or(usize::MAX, |span| span.start));
    let (mut reported, mut line_end) = (0, 0);
    for error in errors {
        let range = error.span().unwrap_or(0..0);
        if range.start < line_end || reported == MAX_SYNTAX_ERRORS {
            continue;
        }
        let (line, start) = source.line(range.start);
        (reported, line_end) = (reported + 1, start + line.len() + 1);
        let found = source.text.get(range.clone()).unwrap_or("");
        source.syntax_error(explain(error.message(), found, line), range, report);
    }
    None
}

/// The parser's message, or a clearer one for a common mistake.
fn explain(message: &str, found: &str, line: &str) -> Problem {
    let value = line.split_once('=').map_or("", |(_, value)| value.trim());
    let is_digits = |text: &str| !text.is_empty() && text.bytes().all(|b| b.is_ascii_digit());
    let starts_as_number =
        |text: &str| text.trim_start_matches('-').starts_with(|c: char| c.is_ascii_digit());
    let comma = |(before, after): (&str, &str)| {
        is_digits(before.trim_start_matches('-')) && starts_as_number(after)
    };
    if message.contains("recurs") {
        Node::too_deep()
    } else if message.starts_with("duplicate key") {
        Problem::duplicate(found, None)
    } else if line.split('=').skip(1).any(|value| value.trim().split_once(',').is_some_and(comma)) {
        Problem::decimal_comma()
    } else if starts_as_number(value) && value.ends_with('%') || found.ends_with('%') {
        Problem::new(Code::Percent, "a number may not have a percent sign")
            .help("write a share as a decimal, such as `0.5` for 50%")
    } else if starts_as_number(value) && value.ends_with(['s', 't']) {
        Problem::new(Code::Syntax, "a time needs quotes").help(format!("write \"{value}\""))
    } else if message.contains("unquoted key") && !line.is_ascii() {
        Problem::new(Code::Syntax, message)
            .help("a name with a letter outside ASCII needs quotes, as in `\"Santé\" = {}`")
    } else {
        Problem::new(Code::Syntax, message)
    }
}

fn convert(
    source: Source<'_>,
    spanned: &Spanned<DeValue<'_>>,
    depth_left: usize,
    in_meta: bool,
    report: &mut Report,
) -> Option<Node> {
    let span = source.span(spanned.span());
    let mut fail = |problem: Problem| report.fail(problem.focus(Focus::Exactly(span)));
    let value = match spanned.get_ref() {
        DeValue::Boolean(value) => Value::Bool(*value),
        DeValue::String(text) => Value::Text(text.to_string()),
        DeValue::Integer(number) => match i128::from_str_radix(number.as_str(), number.radix()) {
            Ok(number) => Value::Number(number.to_string()),
            Err(_) => return fail(Problem::new(Code::OutOfRange, "this number is out of range")),
        },
        DeValue::Float(number) => Value::Number(number.as_str().into()),
        DeValue::Datetime(date) if in_meta => Value::Text(date.to_string()),
        DeValue::Datetime(_) => {
            return fail(Problem::new(Code::WrongType, "no key takes a date or a time of day"));
        }
        DeValue::Array(_) | DeValue::Table(_) if depth_left == 0 => return fail(Node::too_deep()),
        DeValue::Array(items) => {
            let items =
                items.iter().map(|item| convert(source, item, depth_left - 1, in_meta, report));
            Value::List(items.collect::<Option<_>>()?)
        }
        DeValue::Table(table) => {
            let entries = table.iter().map(|(key, value)| {
                let in_meta = in_meta || key.get_ref() == "meta";
                let node = convert(source, value, depth_left - 1, in_meta, report)?;
                let key_span = Some(source.span(key.span()));
                Some((key.get_ref().to_string(), Entry { key_span, node }))
            });
            Value::Table(entries.collect::<Option<_>>()?)
        }
    };
    Some(Node { value, span: Some(span) })
}
