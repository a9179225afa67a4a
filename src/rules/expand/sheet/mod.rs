//! `[sheets]`: tables of numbers and names, from the files that spreadsheets save.

mod csv;
mod file;
mod fill;
mod number;
mod read;
mod rows;

use alloc::boxed::Box;
use alloc::collections::{BTreeMap, BTreeSet};
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::Expander;
use super::budget::Size;
use crate::def::{Node, Table, Value, to_nfc};
use crate::diagnostic::{Code, Problem, Span, either};
pub(super) use fill::row_placeholders;
pub(super) use rows::RowDefinitions;

#[derive(Default)]
pub(super) struct Sheets {
    pub read: BTreeMap<String, Sheet>,
    /// Those that have `keys` and `columns` in place of a file.
    pub written_out: Table,
    /// Those whose faults have been reported.
    broken: BTreeSet<String>,
}

impl Sheets {
    pub(super) fn names(&self) -> impl Iterator<Item = &str> {
        self.read.keys().chain(self.written_out.keys()).chain(&self.broken).map(String::as_str)
    }

    /// Whether it is defined, and yet has no file to take columns from.
    pub(super) fn lacks_file(&self, name: &str) -> bool {
        self.written_out.contains_key(name) || self.broken.contains(name)
    }
}

pub(super) struct Sheet {
    /// As messages give it.
    file: String,
    pub header: Row,
    /// The columns, by their [`folded`] names.
    columns: BTreeMap<String, Vec<usize>>,
    pub key: usize,
    /// Each has a cell that is not empty.
    pub rows: Vec<Row>,
    /// What each row makes, by section.
    templates: Vec<(&'static str, Node)>,
}

#[derive(Default)]
pub(super) struct Row {
    span: Option<Span>,
    /// How many cells it has, the empty ones included.
    width: usize,
    /// Those that are not empty, in order of column.
    pub cells: Vec<Cell>,
}

pub(super) struct Cell {
    column: usize,
    pub text: String,
    pub span: Option<Span>,
    has_decimal_comma: bool,
}

impl Row {
    pub(super) fn cell(&self, column: usize) -> Option<&Cell> {
        let index = self.cells.binary_search_by_key(&column, |cell| cell.column).ok()?;
        Some(&self.cells[index])
    }
}

/// A column's name without its letter case, and however its words are spaced or wrapped.
fn folded(name: &str) -> String {
    to_nfc(name).to_lowercase().split_whitespace().collect::<Vec<_>>().join(" ")
}

impl Sheet {
    fn heading(&self, column: usize) -> &str {
        self.header.cell(column).map_or("", |cell| &cell.text)
    }

    /// Letter case matters only between columns that differ in nothing else.
    pub(super) fn column(&self, name: &str) -> Result<usize, Box<Problem>> {
        const MAX_LISTED: usize = 12;
        let alike = self.columns.get(&folded(name)).map_or(&[][..], Vec::as_slice);
        let mut exact = alike.iter().filter(|&&column| self.heading(column) == name);
        match (alike, exact.next(), exact.next()) {
            ([column], ..) | (_, Some(column), None) => Ok(*column),
            ([], ..) => {
                let headings = || self.header.cells.iter().map(|cell| cell.text.as_str());
                let mut problem = Problem::unknown(Code::UnknownName, "column", name, headings());
                problem.reword(format!("`{}` has no column `{name}`", self.file));
                let more = if self.header.cells.len() > MAX_LISTED { ", among others" } else { "" };
                let listed = || format!("write {}{more}", either(headings().take(MAX_LISTED)));
                Err(problem.or_help(listed).into())
            }
            ([first, ..], ..) => {
                let message = format!("`{}` has {} columns named `{name}`", self.file, alike.len());
                let related = self.header.cell(*first).and_then(|cell| cell.span);
                Err(Problem { related, ..Problem::new(Code::Duplicate, message) }.into())
            }
        }
    }
}

impl Expander<'_> {
    /// A cell as the text of a number or a time. One that is neither counts as 1.
    fn number(&mut self, sheet: &Sheet, cell: &Cell) -> String {
        number::number(&cell.text, cell.has_decimal_comma).unwrap_or_else(|mut problem| {
            problem.reword(format!("{} {}", sheet.describe(cell), problem.message));
            self.fault(cell.span, *problem);
            "1".into()
        })
    }

    /// A column for `cell`, which needs a number in every row.
    pub(super) fn numbers(&mut self, sheet: &Sheet, column: usize) -> Vec<Node> {
        if self.spend(Size { values: sheet.rows.len(), bytes: 0 }, sheet.header.span).is_none() {
            return Vec::new();
        }
        let heading = sheet.heading(column);
        if sheet.rows.is_empty() && column == sheet.key {
            let message = "`cell` reads this sheet, and there is no row below its header";
            self.fault(sheet.header.span, Problem::new(Code::MissingKey, message));
        }
        let number = |row: &Row| {
            let Some(cell) = row.cell(column) else {
                let message = format!("`cell` reads `{heading}`, which is empty in this row");
                let help =
                    "fill it in, or bound the lines that hold data with `rows = [first, last]`";
                self.fault(row.span, Problem::new(Code::MissingKey, message).help(help));
                return Node::from("0");
            };
            Node { value: Value::Number(self.number(sheet, cell)), span: cell.span }
        };
        // A row with no key has none of the cells that are read, or it is reported.
        let is_data = |row: &&Row| row.cell(sheet.key).or(row.cell(column)).is_some();
        sheet.rows.iter().filter(is_data).map(number).collect()
    }
}

impl Sheet {
    /// "`1,500` in the column `Harm`", with a long cell cut short and nothing invisible in it.
    fn describe(&self, cell: &Cell) -> String {
        const MAX_SHOWN: usize = 40;
        let (shown, rest) = cell.text.split_at(cell.text.floor_char_boundary(MAX_SHOWN));
        let shown = shown.replace(char::is_control, "\u{fffd}");
        let more = if rest.is_empty() { "" } else { "..." };
        format!("`{shown}{more}` in the column `{}`", self.heading(cell.column))
    }
}
