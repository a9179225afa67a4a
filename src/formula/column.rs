//! The columns of sheets, which `cell` reads at run time.

use alloc::boxed::Box;
use alloc::format;

use super::Formula;
use super::compile::Lookup;
use super::literal::Literal;
use super::parse::{ExprKind, parse};
use crate::diagnostic::{Code, Problem};
use crate::num::Num;

/// One number of a sheet.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Cell {
    /// A constant part.
    value: Formula,
    pub is_time: bool,
}

impl Cell {
    pub(crate) const ZERO: Self = Self { value: Formula::Constant(Num::ZERO), is_time: false };

    /// Reads a number or a time, with or without a sign.
    pub(crate) fn new(text: &str, tick_rate: u32, is_decimal: bool) -> Lookup<Self> {
        let expr = parse(text)?;
        let (is_negative, unsigned) = match &expr.kind {
            ExprKind::Negate(inner) => (true, &inner.kind),
            kind => (false, kind),
        };
        let ExprKind::Number(literal) = unsigned else {
            let message = format!("`{text}` is not a plain number or time");
            return Err(Problem::new(Code::WrongType, message).into());
        };
        let plain = literal.value(tick_rate).ok_or_else(Literal::out_of_range)?;
        let value = match literal.exact(tick_rate).filter(|_| is_decimal) {
            Some(exact) => Formula::Exact(if is_negative { -exact } else { exact }),
            None => Formula::Constant(if is_negative { -plain } else { plain }),
        };
        Ok(Self { value, is_time: literal.unit.is_some() })
    }

    pub(crate) fn settled(&self) -> Num {
        self.value.folded().unwrap_or_default().settled()
    }
}

/// A column of a sheet, with the sheet's keys.
#[derive(Debug, PartialEq)]
pub(crate) struct Column {
    /// At least one. The keys are settled, and rise.
    rows: Box<[(Num, Formula)]>,
    pub has_time: bool,
}

impl Column {
    /// `keys` rise. `None` unless there is a cell for each, and at least one.
    pub(crate) fn new(keys: &[Num], cells: &[Cell]) -> Option<Self> {
        (!keys.is_empty() && keys.len() == cells.len()).then(|| Self {
            rows: keys.iter().zip(cells).map(|(&key, cell)| (key, cell.value.clone())).collect(),
            has_time: cells.iter().any(|cell| cell.is_time),
        })
    }

    /// The value in the row whose key is the greatest at or below `key`, or else in the first.
    pub(super) fn at(&self, key: Num) -> &Formula {
        let key = key.settled();
        let above = self.rows.partition_point(|&(row, _)| row <= key);
        &self.rows[above.saturating_sub(1)].1
    }
}
