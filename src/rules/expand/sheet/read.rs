//! The keys of a `[sheets.Name]` table.

use alloc::boxed::Box;
use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::String;
use core::ops::RangeInclusive;

use super::file::File;
use super::{Cell, Sheet, Sheets};
use crate::def::{Data, Entry, Node, Shape, Table, Value, inherits, mismatch};
use crate::diagnostic::{Code, Problem, Reporting, Span, either};
use crate::rules::expand::budget::Size;
use crate::rules::expand::{Constants, Expander};

impl Expander<'_> {
    pub(in crate::rules::expand) fn sheets(
        &mut self,
        early_tables: &mut Node,
        constants: &Constants,
    ) -> Sheets {
        let mut sheets = Sheets::default();
        let Some(node) = early_tables.get_mut("sheets") else { return sheets };
        self.at("sheets", |this| {
            let Some(table) = node.as_table_mut() else {
                return this.fault(node.span, mismatch("a table of names", node));
            };
            for (name, entry) in table {
                let has = |key| entry.node.get(key).is_some();
                if !has("file") && (has("keys") || has("columns")) {
                    let mut entry = entry.clone();
                    constants.put_into(
                        &crate::def::Sheet::shape(),
                        &mut entry.node,
                        &mut this.report,
                    );
                    sheets.written_out.insert(name.clone(), entry);
                } else if let Some(sheet) = this.at(name, |this| this.sheet(entry, constants)) {
                    sheets.read.insert(name.clone(), sheet);
                } else {
                    sheets.broken.insert(name.clone());
                }
            }
        });
        sheets
    }

    fn sheet(&mut self, entry: &Entry, constants: &Constants) -> Option<Sheet> {
        let table = self.known_keys(&entry.node)?;
        let [file, key] = ["file", "key"].map(|key| self.required_text(entry, key));
        let lines = table.get("rows").map_or(Some(1..=usize::MAX), |rows| {
            self.at("rows", |this| this.lines(&rows.node, constants))
        });
        let ((file, file_span), key, lines) = (file?, key?, lines?);
        // A file that `--set` names is relative to the one that defines the sheet.
        let origin =
            [file_span, entry.key_span].into_iter().flatten().find(|it| it.file != usize::MAX);
        self.spend(Size::default(), file_span)?;
        let opened = self.document.open_sheet(file, origin);
        let (index, source) =
            opened.map_err(|it| self.at("file", |this| this.fault(file_span, *it))).ok()?;
        self.spend(Size::text(source.text.len()), file_span)?;
        let mut sheet = self.rows_of(File { index, source: &source }, key, lines)?;
        if let Some(rows) = table.get("rows").filter(|_| sheet.rows.is_empty()) {
            let message = format!("`{}` has no row below its header in these lines", sheet.file);
            self.at("rows", |this| {
                this.fault(rows.node.span, Problem::new(Code::OutOfRange, message))
            });
            return None;
        }
        let keys = self.keys(&sheet)?;
        if let Some(cells) = table.get("cells") {
            self.at("cells", |this| this.replace_cells(&mut sheet, &keys, &cells.node));
        }
        let sections =
            self.layout.fields(self.file).iter().map(|field| field.key).filter(|key| inherits(key));
        sheet.templates =
            sections.filter_map(|key| Some((key, table.get(key)?.node.clone()))).collect();
        Some(sheet)
    }

    fn known_keys<'n>(&mut self, node: &'n Node) -> Option<&'n Table> {
        let Some(table) = node.as_table() else {
            let help = "write `{ file = \"guns.csv\", key = \"Name\" }`";
            self.fault(node.span, mismatch("a table", node).help(help));
            return None;
        };
        let shape = self.layout.member(self.file, "sheets").map_or(&Shape::Any, Shape::item);
        let keys = self.layout.fields(shape).iter().map(|field| field.key);
        let keys = keys.filter(|key| !["keys", "columns", "without"].contains(key));
        let mut is_known = true;
        for (key, entry) in table.iter().filter(|(key, _)| !keys.clone().any(|it| it == *key)) {
            let problem = Problem::unknown(Code::UnknownKey, "key", key, keys.clone());
            let listed = || format!("beside a `file` the keys are {}", either(keys.clone()));
            self.at(key, |this| this.fault(entry.key_span, problem.or_help(listed)));
            is_known = false;
        }
        is_known.then_some(table)
    }

    fn required_text<'n>(
        &mut self,
        sheet: &'n Entry,
        key: &'static str,
    ) -> Option<(&'n str, Option<Span>)> {
        let (span, problem) = match sheet.node.get(key) {
            Some(node) => {
                match node.as_text().filter(|text| is_string(node) && !text.trim().is_empty()) {
                    Some(text) => return Some((text, node.span)),
                    None => (node.span, mismatch("a name in quotes", node)),
                }
            }
            None => (sheet.key_span, Problem::new(Code::MissingKey, format!("`{key}` is missing"))),
        };
        self.at(key, |this| this.fault(span, problem));
        None
    }

    fn lines(&mut self, rows: &Node, constants: &Constants) -> Option<RangeInclusive<usize>> {
        let mut rows = rows.clone();
        constants.put_into(&<[crate::def::Formula; 2]>::shape(), &mut rows, &mut self.report);
        let [first, last] = self.read(&rows, <[u32; 2]>::read)?;
        if first == 0 || first > last {
            let message = "`rows` is the first and the last line that hold data, counted from 1";
            self.fault(rows.span, Problem::new(Code::OutOfRange, message));
            return None;
        }
        Some(first as usize..=last as usize)
    }

    /// The row that each key has, unless one is repeated.
    fn keys(&mut self, sheet: &Sheet) -> Option<BTreeMap<String, usize>> {
        let (mut keys, mut is_sound) = (BTreeMap::new(), true);
        for (index, row) in sheet.rows.iter().enumerate() {
            let Some(cell) = row.cell(sheet.key) else { continue };
            let first = *keys.entry(cell.text.clone()).or_insert(index);
            if first != index {
                let message = format!("the key {} is repeated", sheet.describe(cell));
                let related = sheet.rows[first].cell(sheet.key).and_then(|cell| cell.span);
                let problem = Problem { related, ..Problem::new(Code::Duplicate, message) };
                let help =
                    "if the file holds more than one table, bound it with `rows = [first, last]`";
                self.fault(cell.span, problem.help(help));
                is_sound = false;
            }
        }
        is_sound.then_some(keys)
    }

    fn replace_cells(&mut self, sheet: &mut Sheet, keys: &BTreeMap<String, usize>, cells: &Node) {
        for (key, row) in self.entries(cells, "a table of rows") {
            self.at(key, |this| {
                let Some(&index) = keys.get(key) else {
                    let keys =
                        keys.keys().map(String::as_str).take_while(|_| this.report.suggests());
                    return this.fault(
                        row.key_span,
                        Problem::unknown(Code::UnknownName, "row", key, keys),
                    );
                };
                for (name, entry) in this.entries(&row.node, "a table of columns") {
                    let replaced = sheet
                        .column(name)
                        .and_then(|column| replace(sheet, index, column, &entry.node));
                    if let Err(problem) = replaced {
                        this.at(name, |this| this.fault(entry.key_span, *problem));
                    }
                }
            });
        }
    }

    fn entries<'n>(
        &mut self,
        node: &'n Node,
        expected: &str,
    ) -> impl Iterator<Item = (&'n String, &'n Entry)> + use<'n> {
        if node.as_table().is_none() {
            self.fault(node.span, mismatch(expected, node));
        }
        node.as_table().into_iter().flatten()
    }
}

fn is_string(node: &Node) -> bool {
    matches!(node.value, Value::Text(_))
}

/// An empty string empties the cell.
fn replace(sheet: &mut Sheet, row: usize, column: usize, node: &Node) -> Result<(), Box<Problem>> {
    let text = match &node.value {
        _ if column == sheet.key => {
            return Err(Problem::new(Code::Meaningless, "a row's key cannot be changed").into());
        }
        Value::Bool(value) => format!("{value}"),
        Value::Number(text) | Value::Text(text) => text.trim().into(),
        _ => return Err(mismatch("a number or a string", node).into()),
    };
    let cells = &mut sheet.rows[row].cells;
    cells.retain(|cell| cell.column != column);
    if !text.is_empty() {
        let index = cells.partition_point(|cell| cell.column < column);
        cells.insert(index, Cell { column, text, span: node.span, has_decimal_comma: false });
    }
    Ok(())
}
