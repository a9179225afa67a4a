//! JSON. Each value is first taken as its raw text, which gives its span and its digits.

use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt;

use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use super::Source;
use crate::def::{Entry, Node, Table, Value};
use crate::diagnostic::{Code, Focus, Problem, Report, Reporting, Span};

pub(super) fn parse(source: Source<'_>, report: &mut Report) -> Option<Node> {
    let raw = read(source, source.text, report)?;
    convert(source, raw, Node::MAX_DEPTH, report)
}

/// `part` is a slice of the source.
fn span_of(source: Source<'_>, part: &str) -> Span {
    let start = part.as_ptr().addr() - source.text.as_ptr().addr();
    debug_assert!(start + part.len() <= source.text.len());
    source.span(start..start + part.len())
}

fn read<'a, T: Deserialize<'a>>(
    source: Source<'_>,
    part: &'a str,
    report: &mut Report,
) -> Option<T> {
    let error = match serde_json::from_str(part) {
        Ok(value) => return Some(value),
        Err(error) => error,
    };
    let lines = part.split_inclusive('\n').take(error.line().saturating_sub(1));
    let line_start = span_of(source, part).start + lines.map(str::len).sum::<usize>();
    let offset = line_start + error.column().saturating_sub(1);
    let message = error.to_string();
    let mut problem =
        Problem::new(Code::Syntax, message.split(" at line ").next().unwrap_or(&message));
    let (before, after) = source.text.split_at(source.text.floor_char_boundary(offset));
    if after.starts_with(['/', '#']) {
        problem = problem.help("JSON has no comments; TOML has");
    } else if after.starts_with([']', '}']) && before.trim_end().ends_with(',') {
        problem = problem.help("JSON takes no comma after the last item");
    }
    source.syntax_error(problem, offset..offset + 1, report);
    None
}

fn convert(
    source: Source<'_>,
    raw: &RawValue,
    depth_left: usize,
    report: &mut Report,
) -> Option<Node> {
    let text = raw.get();
    let span = span_of(source, text);
    let mut fail = |problem: Problem| report.fail(problem.focus(Focus::Exactly(span)));
    let value = match text.as_bytes().first()? {
        // A null may be a number that an export lost, so it never stands for a default.
        b'n' => {
            let problem = Problem::new(Code::WrongType, "no key takes `null`");
            return fail(problem.help("for its default, leave the key out"));
        }
        b't' | b'f' => Value::Bool(text == "true"),
        b'"' => Value::Text(read(source, text, report)?),
        b'[' | b'{' if depth_left == 0 => return fail(Node::too_deep()),
        b'[' => {
            let items: Vec<&RawValue> = read(source, text, report)?;
            let items = items.into_iter().map(|item| convert(source, item, depth_left - 1, report));
            Value::List(items.collect::<Option<_>>()?)
        }
        b'{' => Value::Table(table(source, read(source, text, report)?, depth_left - 1, report)?),
        _ => Value::Number(text.into()),
    };
    Some(Node { value, span: Some(span) })
}

fn table(
    source: Source<'_>,
    members: Members<'_>,
    depth_left: usize,
    report: &mut Report,
) -> Option<Table> {
    let mut table = Table::new();
    for (key, value) in members.0 {
        let span = span_of(source, key.get());
        let key: String = read(source, key.get(), report)?;
        let node = report.at(&key, |report| convert(source, value, depth_left, report))?;
        if let Some(first) = table.get(&key) {
            let problem = Problem::duplicate(&key, first.key_span);
            report.raise_at(&key, problem.focus(Focus::Exactly(span)));
        } else {
            table.insert(key, Entry { key_span: Some(span), node });
        }
    }
    Some(table)
}

/// An object's keys and values, repeats included.
struct Members<'a>(Vec<(&'a RawValue, &'a RawValue)>);

impl<'de> Deserialize<'de> for Members<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self(Vec::new()))
    }
}

impl<'de> Visitor<'de> for Members<'de> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut access: A) -> Result<Self, A::Error> {
        while let Some(member) = access.next_entry()? {
            self.0.push(member);
        }
        Ok(self)
    }
}
