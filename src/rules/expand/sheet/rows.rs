//! Making a definition of each row.

use alloc::collections::BTreeSet;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::fill::Filler;
use super::{Row, Sheet, Sheets};
use crate::def::{Entry, Node, Shape, Table, Value, check_name, mismatch};
use crate::diagnostic::{Code, Problem, Reporting};
use crate::rules::expand::Expander;
use crate::rules::expand::budget::Size;

/// The definitions of one kind that a sheet makes.
pub(in crate::rules::expand) struct RowDefinitions {
    pub sheet: String,
    pub section: &'static str,
    pub definitions: Table,
}

impl<'a> Expander<'a> {
    pub(in crate::rules::expand) fn rows(&mut self, sheets: &Sheets) -> Vec<RowDefinitions> {
        let mut made = Vec::new();
        for (name, sheet) in &sheets.read {
            for (section, template) in &sheet.templates {
                let Some(shape) = self.definition_shape(section) else { continue };
                let columns = self.at("sheets", |this| {
                    this.at(name, |this| {
                        this.at(*section, |this| this.columns_read(sheet, shape, template))
                    })
                });
                let Some(columns) = columns else { continue };
                let definitions =
                    self.at(*section, |this| this.definitions(sheet, shape, template, &columns));
                made.push(RowDefinitions { sheet: name.clone(), section, definitions });
            }
        }
        made
    }

    /// Tries the template on an empty row, so that its own faults are reported once.
    fn columns_read(
        &mut self,
        sheet: &Sheet,
        shape: &'a Shape,
        template: &Node,
    ) -> Option<BTreeSet<usize>> {
        if template.as_table().is_none() {
            self.fault(
                template.span,
                mismatch("a table of the keys that each row gives", template),
            );
            return None;
        }
        self.spend(Size::of(template).times(sheet.rows.len()), template.span)?;
        let earlier = self.report.problems.len();
        let mut filler =
            Filler { expander: self, sheet, row: &Row::default(), columns: BTreeSet::new() };
        filler.fill(shape, template, false);
        let columns = filler.columns;
        (self.report.problems.len() == earlier).then_some(columns)
    }

    fn definitions(
        &mut self,
        sheet: &Sheet,
        shape: &'a Shape,
        template: &Node,
        columns: &BTreeSet<usize>,
    ) -> Table {
        let mut definitions = Table::new();
        if sheet.rows.is_empty() {
            let message = "there is no row below this header, so the sheet makes nothing";
            self.fault(sheet.header.span, Problem::new(Code::NoEffect, message));
        }
        for row in &sheet.rows {
            let Some(key) = row.cell(sheet.key) else {
                // A note beside the table is no row of it.
                if row.cells.iter().any(|cell| columns.contains(&cell.column)) {
                    let message =
                        format!("this row has no key: its `{}` is empty", sheet.heading(sheet.key));
                    let help =
                        "name it, or bound the lines that hold data with `rows = [first, last]`";
                    self.fault(row.span, Problem::new(Code::MissingKey, message).help(help));
                }
                continue;
            };
            let is_note = row.width == 1 && columns.iter().any(|&column| column != sheet.key);
            if let Some(problem) = is_note.then(not_a_row).or_else(|| check_name(&key.text)) {
                self.fault(key.span, problem);
                continue;
            }
            let mut filler = Filler { expander: self, sheet, row, columns: BTreeSet::new() };
            let filled = filler.at(&key.text, |filler| filler.fill(shape, template, false));
            let value = filled.map_or(Value::Table(Table::new()), |node| node.value);
            definitions.insert(
                key.text.clone(),
                Entry { key_span: key.span, node: Node { value, span: row.span } },
            );
        }
        definitions
    }
}

/// A line of prose under the table would otherwise make a definition.
fn not_a_row() -> Problem {
    Problem::new(Code::Syntax, "this line has no separator, so it does not look like a row").help(
        "give it its empty cells, or bound the lines that hold data with `rows = [first, last]`",
    )
}
