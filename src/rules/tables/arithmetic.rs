//! Operations and products, as an edition works them out.

use super::Edition;
use crate::num::{Exact, Num};
use crate::vocabulary::Operation;

impl Edition {
    /// The product, not settled.
    #[inline(always)]
    pub(crate) fn multiply(&self, value: Num, factor: Num) -> Num {
        if self.decimal_arithmetic { value.decimal_product(factor) } else { value * factor }
    }

    /// `value * numerator / denominator`, or `value` if `denominator` is 0.
    pub(crate) fn scale(&self, value: Num, numerator: Num, denominator: Num) -> Num {
        match self.decimal_arithmetic {
            true => Exact::from(value).scaled(numerator.into(), denominator.into()).to_num(),
            false => value.scaled(numerator, denominator),
        }
    }

    /// `value` after an operation, not settled.
    #[inline(always)]
    pub(crate) fn apply(&self, operation: Operation, value: Num, magnitude: Num) -> Num {
        match operation {
            Operation::Multiply => self.multiply(value, magnitude),
            _ => operation.apply(value, magnitude),
        }
    }

    /// `value` after an operation, once for each stack.
    #[inline(always)]
    pub(crate) fn apply_stacked(
        &self,
        operation: Operation,
        value: Num,
        magnitude: Num,
        stacks: u16,
    ) -> Num {
        // A sum of whole numbers has no dust.
        if stacks == 1 && operation == Operation::Add && value.is_whole() && magnitude.is_whole() {
            let sum = value + magnitude;
            if !sum.is_at_limit() {
                return sum;
            }
        }
        let mut running = RunningValue::new(self, value);
        running.apply(operation, magnitude, stacks);
        running.value()
    }
}

/// A value on its way through modifiers.
///
/// It adds plain numbers in every edition, so that a kept total gives the same sum. Each term can
/// leave dust in that sum, which is cleared before a `multiply` can magnify it.
pub(crate) struct RunningValue<'a> {
    edition: &'a Edition,
    value: Num,
    /// Whether it is a sum of settled decimals, and so is one but for dust.
    is_dusty: bool,
}

impl<'a> RunningValue<'a> {
    #[inline(always)]
    pub(crate) fn new(edition: &'a Edition, value: Num) -> Self {
        Self { edition, value, is_dusty: false }
    }

    /// Applies the operation once for each stack, of which there is at least one.
    #[inline(always)]
    pub(crate) fn apply(&mut self, operation: Operation, magnitude: Num, stacks: u16) {
        let adds = operation == Operation::Add;
        let start = if adds { self.value } else { self.value() };
        self.is_dusty = adds
            && self.edition.decimal_arithmetic
            && magnitude.is_decimal_step()
            && (self.is_dusty || start.is_decimal_step());
        self.value = self.edition.apply(operation, start, magnitude);
        for _ in 1..stacks {
            let next = self.edition.apply(operation, self.value, magnitude);
            if next == self.value {
                break;
            }
            self.value = next;
        }
    }

    #[inline(always)]
    pub(crate) fn value(&self) -> Num {
        if self.is_dusty { self.value.settled() } else { self.value }
    }

    #[inline(always)]
    pub(crate) fn settled(&self) -> Num {
        self.value.settled()
    }
}
