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
                let values: ArrayVec<Num, { Self::MAX_CALC_ARGUMENTS }> =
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
            debug_assert!(rest.len() >= 2 && rest.len().is_multiple_of(2), "knots are pairs");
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formula::Read;
    use crate::vocabulary::Name;

    /// Counts its draws, all of which are the lowest.
    struct Draws(u32);

    impl Scope for Draws {
        fn read(&mut self, _: &Read) -> Num {
            Num::ZERO
        }

        fn draw(&mut self) -> u64 {
            self.0 += 1;
            0
        }

        fn calc(&mut self, _: Name, arguments: &[Num]) -> Num {
            arguments.iter().copied().sum()
        }
    }

    fn whole(value: i32) -> Formula {
        Formula::Constant(value.into())
    }

    fn of(function: Function, arguments: &[i32]) -> Formula {
        Formula::Call(function, arguments.iter().copied().map(whole).collect())
    }

    /// Its value as a count, and how many draws it took.
    fn run(formula: Formula) -> (u32, u32) {
        let mut draws = Draws(0);
        (formula.eval(&mut draws).count(), draws.0)
    }

    #[test]
    fn only_the_side_that_is_needed_draws() {
        let roll = || of(Function::Roll, &[4, 4]);
        let with = |operator, left| Formula::Binary(operator, [whole(left), roll()].into());
        assert_eq!([run(with(Operator::And, 0)), run(with(Operator::And, 2))], [(0, 0), (1, 1)]);
        assert_eq!([run(with(Operator::Or, 2)), run(with(Operator::Or, 0))], [(1, 0), (1, 1)]);
        for function in [Function::If, Function::Pick] {
            assert_eq!(run(Formula::Call(function, [whole(1), whole(7), roll()].into())), (7, 0));
        }
        assert_eq!(run(of(Function::Chance, &[0])), (0, 1));
    }

    #[test]
    fn tables_are_clamped_at_both_ends() {
        let pick = |n| run(of(Function::Pick, &[n, 10, 20, 30])).0;
        assert_eq!([-1, 1, 2, 9].map(pick), [10, 10, 20, 30]);
        let curve = |x| run(of(Function::Curve, &[x, 0, 10, 3, 40, 5, 0])).0;
        assert_eq!([-1, 1, 3, 4, 9].map(curve), [10, 20, 40, 20, 0]);
        assert_eq!(run(of(Function::Clamp, &[0, 5, 3])).0, 5);
    }

    #[test]
    fn comparisons_and_truth_use_settled_values() {
        let tiny = || Formula::Constant(Num::from_bits(9));
        assert_eq!(run(Formula::Binary(Operator::Equal, [tiny(), whole(0)].into())).0, 1);
        assert_eq!(run(Formula::Binary(Operator::Greater, [tiny(), whole(0)].into())).0, 0);
        assert_eq!(run(Formula::Not(tiny().into())).0, 1);
    }
}
