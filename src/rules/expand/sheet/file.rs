//! Finding the header and the rows of a sheet's file.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::ops::{Range, RangeInclusive};

use super::csv::{Field, MAX_COLUMNS, Record, Records};
use super::{Cell, Row, Sheet, folded};
use crate::diagnostic::{Code, Problem, Reporting, SourceFile, Span, nearest};
use crate::rules::expand::Expander;
use crate::rules::expand::budget::Size;

const MAX_ROWS: usize = 100_000;
const MAX_CELLS: usize = 1_000_000;
/// The header is within this many records, which bounds the search under each separator.
const MAX_TITLE_ROWS: usize = 1000;

/// A sheet's file, as one of the document's.
#[derive(Clone, Copy)]
pub(super) struct File<'f> {
    pub index: usize,
    pub source: &'f SourceFile,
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
        Row {
            span: self.span(record.range),
            width: record.width,
            cells: record.fields.into_iter().map(cell).collect(),
        }
    }
}

impl Expander<'_> {
    pub(super) fn rows_of(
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
