//! From a `[sheets.Name]` table and its file to rows of cells.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::ops::{Range, RangeInclusive};

use super::csv::{Field, MAX_COLUMNS, Record, Records};
use super::{Cell, Row, Sheet, Sheets, folded};
use crate::def::{Data, Entry, Node, Shape, Table, Value, inherits, mismatch};
use crate::diagnostic::{Code, Problem, Reporting, SourceFile, Span, nearest};
use crate::rules::expand::budget::Size;
use crate::rules::expand::{Constants, Expander};

const MAX_ROWS: usize = 100_000;
const MAX_CELLS: usize = 1_000_000;
/// The header is within this many records, which bounds the search under each separator.
const MAX_TITLE_ROWS: usize = 1000;

/// A sheet's file, as one of the document's.
#[derive(Clone, Copy)]
struct File<'f> {
    index: usize,
    source: &'f SourceFile,
}

impl File<'_> {
    fn span(self, range: Range<usize>) -> Option<Span> {
        Some(Span { file: self.index, start: range.start, end: range.end })
    }

    fn row(self, record: Record, separator: u8) -> Row {
        let cell = |Field { column, text, range }| Cell {
            column,
            text,
            span: self.span(range),
            has_decimal_comma: separator == b';',
        };
        Row { span: self.span(record.range), cells: record.fields.into_iter().map(cell).collect() }
    }
}

impl Expander<'_> {
    pub(in crate::rules::expand) fn sheets(
        &mut self,
        settings: &mut Node,
        constants: &Constants,
    ) -> Sheets {
        let mut sheets = Sheets::default();
        let Some(node) = settings.get_mut("sheets") else { return sheets };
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
        let keys = keys.filter(|key| !["keys", "columns"].contains(key));
        let mut is_known = true;
        for (key, entry) in table.iter().filter(|(key, _)| !keys.clone().any(|it| it == *key)) {
            let problem = Problem::unknown(Code::UnknownKey, "key", key, keys.clone());
            let listed = || {
                format!("beside a `file` the keys are {}", crate::diagnostic::either(keys.clone()))
            };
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
            Some(node) => match node.as_text().filter(|text| !text.trim().is_empty()) {
                Some(text) => return Some((text, node.span)),
                None => (node.span, mismatch("a name in quotes", node)),
            },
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

    fn rows_of(
        &mut self,
        file: File<'_>,
        key: (&str, Option<Span>),
        lines: RangeInclusive<usize>,
    ) -> Option<Sheet> {
        let Some((separator, header, records)) = find_header(&file.source.text, key.0) else {
            self.at("key", |this| this.fault(key.1, no_header(file.source, key.0)));
            return None;
        };
        let (width, header) = (header.width, file.row(header, separator));
        let mut columns = BTreeMap::<_, Vec<_>>::new();
        header
            .cells
            .iter()
            .for_each(|cell| columns.entry(folded(&cell.text)).or_default().push(cell.column));
        let name = file.source.name.clone();
        let mut sheet =
            Sheet { file: name, header, columns, key: 0, rows: Vec::new(), templates: Vec::new() };
        sheet.key =
            sheet.column(key.0).map_err(|it| self.at("key", |this| this.fault(key.1, *it))).ok()?;
        let (mut cells, earlier) = (0, self.report.problems.len());
        for record in records.take_while(|record| record.line <= *lines.end()) {
            if let Some(quote) = record.open_quote {
                let problem = Problem::new(Code::Syntax, "this quote is never closed");
                self.fault(
                    file.span(quote..quote + 1),
                    problem.help("inside quotes, write a quote twice"),
                );
                return None;
            }
            if record.fields.is_empty() || !lines.contains(&record.line) {
                continue;
            }
            cells += record.fields.len();
            if sheet.rows.len() == MAX_ROWS
                || cells > MAX_CELLS
                || width.max(record.fields.len()) > MAX_COLUMNS
            {
                let message = format!(
                    "a sheet may have {MAX_ROWS} rows, {MAX_COLUMNS} columns and {MAX_CELLS} filled cells at most"
                );
                self.fault(
                    file.span(record.range.start..record.range.start),
                    Problem::new(Code::TooLarge, message),
                );
                return None;
            }
            if record.fields.last().is_some_and(|field| field.column >= width) {
                self.fault(file.span(record.range.clone()), too_wide(&record, width, separator));
            }
            sheet.rows.push(file.row(record, separator));
        }
        self.spend(Size { values: cells, bytes: 0 }, key.1)?;
        (self.report.problems.len() == earlier).then_some(sheet)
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

/// An empty string empties the cell.
fn replace(
    sheet: &mut Sheet,
    row: usize,
    column: usize,
    node: &Node,
) -> Result<(), alloc::boxed::Box<Problem>> {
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

const SEPARATORS: [u8; 3] = [b',', b';', b'\t'];

/// The first row that has `key`, under the separator that gives it the most columns, and the
/// records after it.
fn find_header<'t>(text: &'t str, key: &str) -> Option<(u8, Record, Records<'t>)> {
    let key = folded(key);
    let candidates = SEPARATORS.into_iter().filter_map(|separator| {
        let mut records = Records::new(text, separator);
        let has_key =
            |record: &Record| record.fields.iter().any(|field| folded(&field.text) == key);
        let header = records.by_ref().take(MAX_TITLE_ROWS).find(has_key)?;
        Some((separator, header, records))
    });
    candidates.min_by_key(|(_, header, _)| core::cmp::Reverse((header.fields.len(), header.width)))
}

fn no_header(source: &SourceFile, key: &str) -> Problem {
    const ROWS_SEARCHED: usize = 20;
    let top =
        SEPARATORS.into_iter().flat_map(|it| Records::new(&source.text, it).take(ROWS_SEARCHED));
    let texts: Vec<String> = top.flat_map(|record| record.fields).map(|field| field.text).collect();
    let message = format!("`{}` has no header with the column `{key}`", source.name);
    Problem::new(Code::UnknownName, message)
        .suggest(key, nearest(key, texts.iter().map(String::as_str)))
        .or_help(|| format!(
            "the header is the first row that has it, within {MAX_TITLE_ROWS} rows, and cells are \
             separated by commas, semicolons or tabs"
        ))
}

/// A separator inside a cell would shift every cell after it.
fn too_wide(record: &Record, width: usize, separator: u8) -> Problem {
    let message = format!("this row has {} cells, and the header has {width}", record.width);
    let help = match separator {
        b',' => {
            "put text that has a comma in quotes. A number such as 1,500 is ambiguous: write 1500 or 1.5"
        }
        _ => "put text that has the separator in quotes, or give the extra column a name",
    };
    Problem::new(Code::Syntax, message).help(help)
}
