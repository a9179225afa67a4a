//! A bound on expansion, since a short file can ask for any number of copies.

use alloc::format;

use super::Expander;
use crate::def::{Node, Value};
use crate::diagnostic::{Code, Problem, Span};

const MAX_VALUES: usize = 2_000_000;
const MAX_BYTES: usize = 64 << 20;

/// What templates, sheets and constants have added so far.
#[derive(Debug, Default)]
pub(super) struct Budget(Size);

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Size {
    pub values: usize,
    pub bytes: usize,
}

impl Size {
    pub(super) fn text(bytes: usize) -> Self {
        Self { values: 0, bytes }
    }

    pub(super) fn of(node: &Node) -> Self {
        let one = Self { values: 1, bytes: node.as_text().map_or(0, str::len) };
        match &node.value {
            Value::List(items) => items.iter().map(Self::of).fold(one, Self::plus),
            Value::Table(table) => table
                .iter()
                .map(|(key, entry)| Self::of(&entry.node).plus(Self::text(key.len())))
                .fold(one, Self::plus),
            _ => one,
        }
    }

    pub(super) fn plus(self, other: Self) -> Self {
        Self {
            values: self.values.saturating_add(other.values),
            bytes: self.bytes.saturating_add(other.bytes),
        }
    }

    pub(super) fn times(self, copies: usize) -> Self {
        Self {
            values: self.values.saturating_mul(copies),
            bytes: self.bytes.saturating_mul(copies),
        }
    }
}

impl Budget {
    pub(super) fn is_spent(&self) -> bool {
        self.0.values > MAX_VALUES || self.0.bytes > MAX_BYTES
    }
}

impl Expander<'_> {
    /// Asks to add `size` for what is at `span`. Only the first refusal is reported.
    pub(super) fn spend(&mut self, size: Size, span: Option<Span>) -> Option<()> {
        if self.budget.is_spent() {
            return None;
        }
        self.budget.0 = self.budget.0.plus(size);
        if self.budget.is_spent() {
            let message = format!(
                "templates, sheets and constants may expand to {MAX_VALUES} values and {} MiB of \
                 text at most",
                MAX_BYTES >> 20
            );
            self.fault(span, Problem::new(Code::TooLarge, message));
            return None;
        }
        Some(())
    }
}
