//! Working out at load the parts of a formula that are constant.

use super::eval::Evaluator;
use super::{Formula, Read, Role, Scope};
use crate::num::{Exact, Num};
use crate::vocabulary::{Id, Name};

/// Folds the parts of one formula.
pub(super) struct Folder {
    pub is_decimal: bool,
    /// Whether any of them has saturated.
    pub saturated: bool,
}

impl Folder {
    /// A constant, if every part is one and it does not draw.
    pub(super) fn part(&mut self, formula: Formula) -> Formula {
        let all = |parts: &[Formula]| parts.iter().all(|part| part.folded().is_some());
        let folds = match &formula {
            Formula::Negate(inner) | Formula::Not(inner) | Formula::Cell(inner, _) => {
                inner.folded().is_some()
            }
            Formula::Binary(_, sides) => all(&sides[..]),
            Formula::Call(_, arguments) => all(arguments) && !formula.uses_chance(),
            _ => false,
        };
        if !folds {
            return formula;
        }
        let scope = &mut AttributeValues { values: &[], is_decimal: self.is_decimal };
        let mut evaluator = Evaluator { scope, saturated: false };
        let constant = match self.is_decimal {
            true => Formula::Exact(evaluator.value::<Exact>(&formula).in_lowest_terms()),
            false => Formula::Constant(evaluator.value(&formula)),
        };
        self.saturated |= evaluator.saturated;
        constant
    }

    /// A whole formula, in which a constant is a plain number.
    pub(super) fn whole(&mut self, formula: Formula) -> Formula {
        let Formula::Exact(exact) = formula else { return formula };
        let value = exact.to_num();
        self.saturated |= value.is_at_limit();
        Formula::Constant(value)
    }
}

impl Formula {
    /// Its value, if it is a constant part.
    pub(crate) fn folded(&self) -> Option<Num> {
        match self {
            Self::Exact(exact) => Some(exact.to_num()),
            _ => self.constant(),
        }
    }
}

/// A scope for formulas that read nothing but their own entity's attributes.
pub(crate) struct AttributeValues<'a> {
    pub values: &'a [Num],
    pub is_decimal: bool,
}

impl Scope for AttributeValues<'_> {
    fn is_decimal(&self) -> bool {
        self.is_decimal
    }

    fn read(&mut self, read: &Read) -> Num {
        debug_assert!(matches!(read, Read::Current(who, _) if who.is(Role::Me)), "{read:?}");
        match read {
            Read::Current(_, id) => self.values[id.index()],
            _ => Num::ZERO,
        }
    }

    fn draw(&mut self) -> u64 {
        0
    }

    fn calc(&mut self, _: Name, _: &[Num]) -> Num {
        Num::ZERO
    }
}
