//! Evaluating a compiled formula. Its parts are evaluated from left to right.

use arrayvec::ArrayVec;

use super::{Formula, Function, Operator, Scope};
use crate::num::{Num, chance};

impl Formula {
    #[inline]
    pub(crate) fn eval(&self, scope: &mut impl Scope) -> Num {
        match self {
            Self::Constant(value) => *value,
            _ => self.compute(scope),
        }
    }

    fn compute(&self, scope: &mut impl Scope) -> Num {
        match self {
            Self::Constant(value) => *value,
            Self::Read(read) => scope.read(read),
            Self::Negate(inner) => -inner.eval(scope),
            Self::Not(inner) => (!inner.eval(scope).is_true()).into(),
            Self::Binary(operator, sides) => binary(*operator, sides, scope),
            Self::Call(function, arguments) => call(*function, arguments, scope),
            Self::Calc(name, arguments) => {
                let values: ArrayVec<Num, { Self::MOST_CALC_ARGUMENTS }> =
                    arguments.iter().map(|argument| argument.eval(scope)).collect();
                scope.calc(*name, &values)
            }
        }
    }
}

#[inline]
fn binary(operator: Operator, [left, right]: &[Formula; 2], scope: &mut impl Scope) -> Num {
    let left = left.eval(scope);
    let right = match operator {
        Operator::And if !left.is_true() => return Num::ZERO,
        Operator::Or if left.is_true() => return Num::ONE,
        _ => right.eval(scope),
    };
    match operator {
        Operator::Add => left + right,
        Operator::Subtract => left - right,
        Operator::Multiply => left * right,
        Operator::Divide => left / right,
        Operator::Less => (left.settled() < right.settled()).into(),
        Operator::LessOrEqual => (left.settled() <= right.settled()).into(),
        Operator::Greater => (left.settled() > right.settled()).into(),
        Operator::GreaterOrEqual => (left.settled() >= right.settled()).into(),
        Operator::Equal => (left.settled() == right.settled()).into(),
        Operator::NotEqual => (left.settled() != right.settled()).into(),
        Operator::And | Operator::Or => right.is_true().into(),
    }
}

fn call(function: Function, arguments: &[Formula], scope: &mut impl Scope) -> Num {
    let mut argument = |index: usize| arguments[index].eval(scope);
    let first = argument(0);
    let rest = 1..arguments.len();
    match function {
        Function::Min => rest.map(argument).fold(first, Num::min),
        Function::Max => rest.map(argument).fold(first, Num::max),
        Function::Clamp => {
            // As with attributes, the lower bound wins.
            let (lo, hi) = (argument(1), argument(2));
            first.min(hi).max(lo)
        }
        Function::Abs => first.abs(),
        Function::Floor => first.floor(),
        Function::Ceil => first.ceil(),
        Function::Round => first.round(),
        Function::Sqrt => first.sqrt(),
        Function::Pow => first.pow(argument(1)),
        Function::Mod => first.modulo(argument(1)),
        Function::If => argument(if first.is_true() { 1 } else { 2 }),
        Function::Pick => argument((first.count() as usize).max(1).min(rest.len())),
        Function::Curve => {
            curve(first, rest.step_by(2).map(|index| (argument(index), argument(index + 1))))
        }
        Function::Roll => {
            let hi = argument(1);
            chance::roll(scope.draw(), first, hi)
        }
        Function::Chance => chance::passes(scope.draw(), first).into(),
    }
}

/// Takes every knot, so that the number of draws does not depend on `x`.
fn curve(x: Num, mut knots: impl Iterator<Item = (Num, Num)>) -> Num {
    let (mut x1, mut y1) = knots.next().unwrap_or_default();
    let mut found = (x.settled() <= x1.settled()).then_some(y1);
    for (x2, y2) in knots {
        if found.is_none() && x.settled() <= x2.settled() {
            found = Some(y1 + (y2 - y1).scaled(x.min(x2) - x1, x2 - x1));
        }
        (x1, y1) = (x2, y2);
    }
    found.unwrap_or(y1)
}
