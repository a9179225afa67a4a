//! Putting one row's cells into its sheet's template.

use alloc::collections::BTreeSet;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::ops::Range;

use unicode_ident::{is_xid_continue, is_xid_start};

use super::{Cell, Row, Sheet};
use crate::def::{Entry, Node, Shape, Table, Value};
use crate::diagnostic::{Code, Problem, Report, Reporting, Span};
use crate::formula::members;
use crate::rules::expand::Expander;
use crate::rules::expand::budget::Size;
use crate::rules::notes::placeholders;
use crate::verbs::VERBS;
use crate::vocabulary::Operation;

pub(super) struct Filler<'f, 'a> {
    pub expander: &'f mut Expander<'a>,
    pub sheet: &'f Sheet,
    pub row: &'f Row,
    /// The columns that it has read.
    pub columns: BTreeSet<usize>,
}

impl Reporting for Filler<'_, '_> {
    fn report(&mut self) -> &mut Report {
        &mut self.expander.report
    }
}

/// What a cell stands for where it is put.
#[derive(Clone, Copy)]
enum Slot {
    Text,
    Number,
    /// A name in a formula, inside these quotes.
    Quoted(char),
    /// A name in a formula, after a dot.
    Member,
}

impl<'f, 'a> Filler<'f, 'a> {
    /// `None` if it is left out, for an empty cell. Nothing is inherited `in_list`.
    pub(super) fn fill(&mut self, shape: &'a Shape, node: &Node, in_list: bool) -> Option<Node> {
        let layout = self.expander.layout;
        let in_list = in_list || matches!(layout.choose(shape, node), Shape::List(_));
        let shape = layout.fit(shape, node);
        let value = match &node.value {
            Value::Table(table) => Value::Table(self.table(shape, table, in_list)?),
            Value::List(items) => {
                let item =
                    |(index, item)| self.at(index, |this| this.fill(shape.item(), item, true));
                let kept: Vec<Node> = items.iter().enumerate().filter_map(item).collect();
                let is_unusable = kept.is_empty() || matches!(shape, Shape::Tuple(..));
                (kept.len() == items.len() || !is_unusable).then_some(Value::List(kept))?
            }
            Value::Text(text) if text.contains("row") => return self.string(shape, node, text),
            value => value.clone(),
        };
        Some(Node { value, span: node.span })
    }

    fn table(&mut self, shape: &'a Shape, table: &Table, in_list: bool) -> Option<Table> {
        let layout = self.expander.layout;
        let (mut kept, mut lost) = (Table::new(), Vec::new());
        for (key, entry) in table {
            let member = layout.member(shape, key).unwrap_or(&Shape::Any);
            let written = Node { value: Value::Text(key.clone()), span: entry.key_span };
            let name = self.placeholders(&written, key, |_| Slot::Text);
            match name.zip(self.at(key, |this| this.fill(member, &entry.node, in_list))) {
                Some(((name, span), node)) => {
                    if let Some(first) = kept.insert(name.clone(), Entry { key_span: span, node }) {
                        self.expander.fault(span, Problem::duplicate(&name, first.key_span));
                    }
                }
                None => lost.push(key.as_str()),
            }
        }
        let is_vital = |key: &&str| {
            is_main_key(shape, key, &kept)
                || layout.fields(shape).iter().any(|it| it.key == *key && it.required)
        };
        let is_unusable = kept.is_empty() || (in_list && lost.iter().any(is_vital));
        (lost.is_empty() || !is_unusable).then_some(kept)
    }

    fn string(&mut self, shape: &Shape, node: &Node, text: &str) -> Option<Node> {
        let whole = whole_reference(text).map(|(name, range)| self.cell(node, &name, range));
        let is_braced = text.trim_start().starts_with('{');
        let (value, span) = match (shape, whole) {
            (Shape::Bool | Shape::Formula | Shape::Whole { .. }, Some(cell)) => {
                (self.value(shape, cell?), cell?.span)
            }
            (Shape::Formula | Shape::Whole { .. }, None) => {
                (Value::Text(self.formula(node, text)?), node.span)
            }
            (Shape::Any, Some(cell)) if !is_braced => {
                let cell = cell?;
                let number = super::number::number(&cell.text, cell.has_decimal_comma);
                (number.map_or_else(|_| Value::Text(cell.text.clone()), Value::Number), cell.span)
            }
            (_, Some(cell)) => (Value::Text(cell?.text.clone()), cell?.span),
            (_, None) => self
                .placeholders(node, text, |_| Slot::Text)
                .map(|(text, span)| (Value::Text(text), span))?,
        };
        Some(Node { value, span })
    }

    /// A cell that is the whole value of its key.
    fn value(&mut self, shape: &Shape, cell: &Cell) -> Value {
        match (cell.text.to_lowercase().as_str(), shape) {
            ("true", _) | ("yes" | "1", Shape::Bool) => Value::Bool(true),
            ("false", _) | ("no" | "0", Shape::Bool) => Value::Bool(false),
            (_, Shape::Bool) => {
                let message = format!("{} is not `true` or `false`", self.sheet.describe(cell));
                self.expander.fault(cell.span, Problem::new(Code::WrongType, message));
                Value::Bool(false)
            }
            ("infinite", _) => Value::Text("infinite".into()),
            _ => Value::Number(self.put(cell, Slot::Number)),
        }
    }

    fn formula(&mut self, node: &Node, text: &str) -> Option<String> {
        let (mut quote, mut last) = (None, None);
        let slot = |passed: &str| {
            for character in passed.chars() {
                quote = match quote {
                    None => ['\'', '"'].contains(&character).then_some(character),
                    open => open.filter(|&open| open != character),
                };
                last = Some(character);
            }
            quote.map_or(if last == Some('.') { Slot::Member } else { Slot::Number }, Slot::Quoted)
        };
        // With an empty cell the rest is still read, since it may name a column that is not there.
        let (text, mut is_whole) = self.put_placeholders(node, text, slot);
        let (mut result, mut done) = (String::new(), 0);
        for member in members(&text, "row") {
            let cell = self.cell(node, &member.name, member.range.clone());
            is_whole &= cell.is_some();
            result += &text[done..member.range.start];
            result.extend(cell.map(|cell| self.put(cell, Slot::Number)));
            done = member.range.end;
        }
        is_whole.then(|| result + &text[done..])
    }

    /// `text` with each `{row.Column}` filled in, and where the first of its cells is.
    fn placeholders(
        &mut self,
        node: &Node,
        text: &str,
        slot: impl FnMut(&str) -> Slot,
    ) -> Option<(String, Option<Span>)> {
        let first = row_placeholders(text)
            .next()
            .and_then(|(name, _)| self.row.cell(self.sheet.column(name).ok()?));
        let (text, is_whole) = self.put_placeholders(node, text, slot);
        is_whole.then(|| (text, first.map_or(node.span, |cell| cell.span)))
    }

    /// `slot` is told what comes before each. Also gives whether no cell was empty.
    fn put_placeholders(
        &mut self,
        node: &Node,
        text: &str,
        mut slot: impl FnMut(&str) -> Slot,
    ) -> (String, bool) {
        let (mut result, mut done, mut is_whole) = (String::new(), 0, true);
        for (name, range) in row_placeholders(text) {
            let (passed, cell) = (&text[done..range.start], self.cell(node, name, range.clone()));
            let slot = slot(passed);
            is_whole &= cell.is_some();
            let stand_in = || if matches!(slot, Slot::Number) { "0" } else { "_" }.into();
            result.extend([passed, &cell.map_or_else(stand_in, |cell| self.put(cell, slot))]);
            done = range.end;
        }
        (result + &text[done..], is_whole)
    }

    /// `None` if it is empty, or if there is no such column.
    fn cell(&mut self, node: &Node, name: &str, range: Range<usize>) -> Option<&'f Cell> {
        let column = self
            .sheet
            .column(name)
            .map_err(|it| self.expander.fault_within(node, range, *it))
            .ok()?;
        self.columns.insert(column);
        let cell = self.row.cell(column)?;
        self.expander.spend(Size::text(cell.text.len()), cell.span).map(|()| cell)
    }

    /// In a formula this is one token, or a number with its sign.
    fn put(&mut self, cell: &Cell, slot: Slot) -> String {
        let text = &cell.text;
        let is_word = text.starts_with(is_xid_start) && text.chars().all(is_xid_continue);
        let quote = if text.contains('\'') { '"' } else { '\'' };
        match slot {
            Slot::Number => self.expander.number(self.sheet, cell),
            Slot::Text => text.clone(),
            Slot::Member if is_word => text.clone(),
            Slot::Member if !text.contains(quote) => format!("{quote}{text}{quote}"),
            Slot::Quoted(quote) if !text.contains(quote) => text.clone(),
            Slot::Member | Slot::Quoted(_) => {
                let message = format!(
                    "{} has a quote, which would end its name in the formula",
                    self.sheet.describe(cell)
                );
                let help = "put the other kind of quotes round the name in the formula";
                self.expander.fault(cell.span, Problem::new(Code::BadName, message).help(help));
                "_".into()
            }
        }
    }
}

/// Whether `key` was what a table does, so that it does nothing with only the keys `kept`.
fn is_main_key(shape: &Shape, key: &str, kept: &Table) -> bool {
    const RESPONSES: [&str; 6] = ["do", "amount", "increase", "convert", "block", "redirect"];
    let is_operation = Operation::ALL.iter().any(|it| it.code() == key);
    match shape.identity() {
        Some(("Action", _)) => {
            // A verb may also be a key of another, which then stands without it.
            let is_option =
                VERBS.iter().any(|it| kept.contains_key(it.key) && it.takes.contains(&key));
            is_operation || (VERBS.iter().any(|it| it.key == key) && !is_option)
        }
        Some(("Trigger" | "Intercept", _)) => {
            RESPONSES.contains(&key) && !RESPONSES.iter().any(|&it| kept.contains_key(it))
        }
        Some(("Modifier", _)) => is_operation,
        Some(("Push", _)) => {
            ["toward", "away"].contains(&key) || (key == "distance" && kept.contains_key("away"))
        }
        _ => false,
    }
}

/// The column, if `text` is only `row.Column` or `{row.Column}`.
fn whole_reference(text: &str) -> Option<(String, Range<usize>)> {
    let braced = row_placeholders(text).next().map(|(name, range)| (name.into(), range));
    let first =
        braced.or_else(|| members(text, "row").into_iter().next().map(|it| (it.name, it.range)));
    first.filter(|(_, range)| text[range.clone()] == *text.trim())
}

/// The column and the range of each `{row.Column}`. A name needs no quotes, and may have them.
pub(in crate::rules::expand) fn row_placeholders(
    text: &str,
) -> impl Iterator<Item = (&str, Range<usize>)> {
    placeholders(text).filter_map(|(placeholder, range)| {
        let name = placeholder.strip_prefix("row.")?;
        let unquoted = ['\'', '"'].iter().find_map(|&it| name.strip_prefix(it)?.strip_suffix(it));
        Some((unquoted.unwrap_or(name), range))
    })
}
