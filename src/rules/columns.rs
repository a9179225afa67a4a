//! The columns that `cell` can read, checked and compiled.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;

use super::tables::Edition;
use crate::def::{self, Definitions};
use crate::diagnostic::{Code, Problem, Report, Reporting};
use crate::formula::{Cell, Column, Lookup};
use crate::num::Num;

/// By sheet, and then by column.
#[derive(Debug, Default)]
pub(crate) struct Columns(BTreeMap<String, BTreeMap<String, Arc<Column>>>);

impl Columns {
    pub(super) fn new(definitions: &Definitions, report: &mut Report) -> Self {
        let mut columns = Self::default();
        report.at("sheets", |report| {
            for (name, sheet) in &definitions.sheets {
                report.at(name, |report| columns.add(name, sheet, &definitions.game, report));
            }
        });
        columns
    }

    /// A column with a fault is still defined, so that its uses give no more errors.
    pub(super) fn add(
        &mut self,
        name: &str,
        sheet: &def::Sheet,
        game: &def::Game,
        report: &mut Report,
    ) {
        let keys = report.at("keys", |report| rising(&cells(&sheet.keys, game, report), report));
        let columns = self.0.entry(name.into()).or_default();
        report.at("columns", |report| {
            for (name, texts) in &sheet.columns {
                let column = report.at(name, |report| {
                    Column::new(&keys, &cells(texts, game, report)).or_else(|| {
                        let message =
                            "a column needs one number for each of `keys`, and at least one";
                        report.raise(Problem::new(Code::WrongType, message));
                        Column::new(&[Num::ZERO], &[Cell::ZERO])
                    })
                });
                columns.extend(column.map(|column| (name.clone(), column.into())));
            }
        });
    }

    pub(super) fn find(&self, sheet: &str, column: &str) -> Lookup<Arc<Column>> {
        let columns = self.0.get(sheet).ok_or_else(|| {
            Problem::unknown(Code::UnknownName, "sheet", sheet, self.0.keys().map(String::as_str))
        })?;
        columns.get(column).cloned().ok_or_else(|| {
            Problem::unknown(
                Code::UnknownName,
                "column",
                column,
                columns.keys().map(String::as_str),
            )
            .or_help(|| "only the columns that the rules read with `cell` are kept".into())
            .into()
        })
    }
}

fn cells(texts: &[def::Formula], game: &def::Game, report: &mut Report) -> Vec<Cell> {
    let is_decimal = Edition::numbered(game.edition).decimal_arithmetic;
    let cell = |(index, text): (usize, &def::Formula)| {
        Cell::new(text.as_str(), game.tick_rate.max(1), is_decimal).unwrap_or_else(|problem| {
            report.raise_at(index, *problem);
            Cell::ZERO
        })
    };
    texts.iter().enumerate().map(cell).collect()
}

fn rising(cells: &[Cell], report: &mut Report) -> Vec<Num> {
    let keys: Vec<Num> = cells.iter().map(Cell::settled).collect();
    if let Some(index) = (1..keys.len()).find(|&index| keys[index] <= keys[index - 1]) {
        let (key, previous) = (keys[index], keys[index - 1]);
        let message = format!("`cell` needs rising keys, and {key} comes after {previous}");
        report.raise_at(index, Problem::new(Code::OutOfRange, message));
    }
    keys
}
