//! Evaluating a compiled formula. Its parts are evaluated from left to right.

use arrayvec::ArrayVec;
use smallvec::SmallVec;

use super::arithmetic::Arithmetic;
use super::{Formula, Function, Operator, Scope};
use crate::num::{Exact, Num};

impl Formula {
    #[inline]
    pub(crate) fn eval(&self, scope: &mut impl Scope) -> Num {
        match self {
            Self::Constant(value) => *value,
            _ => self.compute(scope),
        }
    }

    fn compute(&self, scope: &mut impl Scope) -> Num {
        let mut evaluator = Evaluator { scope, saturated: false };
        let result = match self {
            Self::Read(read) => return evaluator.scope.read(read),
            _ if evaluator.scope.is_decimal() => evaluator.num::<Exact>(self),
            _ => evaluator.value::<Num>(self),
        };
        if evaluator.saturated {
            self.report_saturation(result, scope);
        }
        result
    }

    /// With decimal arithmetic, its value before it is rounded to a [`Num`].
    pub(crate) fn eval_unrounded(&self, scope: &mut impl Scope) -> Exact {
        if !scope.is_decimal() {
            return self.eval(scope).into();
        }
        let mut evaluator = Evaluator { scope, saturated: false };
        let result = evaluator.value::<Exact>(self);
        if evaluator.saturated {
            self.report_saturation(result.to_num(), scope);
        }
        result
    }

    /// Reports nothing if the formula reads a value that is at the limit already, such as the
    /// `remaining` of an infinite effect.
    #[cold]
    fn report_saturation(&self, result: Num, scope: &mut impl Scope) {
        if !self.any(&mut |part| matches!(part, Self::Read(it) if scope.read(it).is_at_limit())) {
            scope.saturated(self, result);
        }
    }
}

pub(super) struct Evaluator<'s, S> {
    pub scope: &'s mut S,
    pub saturated: bool,
}

impl<S: Scope> Evaluator<'_, S> {
    #[inline(always)]
    pub(super) fn value<N: Arithmetic>(&mut self, formula: &Formula) -> N {
        match formula {
            Formula::Constant(value) => (*value).into(),
            Formula::Exact(value) => N::from_exact(*value),
            Formula::Read(read) => self.scope.read(read).into(),
            Formula::Binary(operator, sides) => self.binary(*operator, sides),
            Formula::Call(function, arguments) => self.call(*function, arguments),
            _ => self.compute(formula),
        }
    }

    /// Its value, where only a [`Num`] will do.
    #[inline]
    fn num<N: Arithmetic>(&mut self, formula: &Formula) -> Num {
        let value = self.value::<N>(formula).to_num();
        self.watch(value)
    }

    #[inline(always)]
    fn watch<N: Arithmetic>(&mut self, value: N) -> N {
        self.saturated |= value.is_at_limit();
        value
    }

    /// The rarer kinds of formula. Not inlined, so that the common ones keep a small stack frame.
    #[inline(never)]
    fn compute<N: Arithmetic>(&mut self, formula: &Formula) -> N {
        match formula {
            Formula::Negate(inner) => -self.value::<N>(inner),
            Formula::Not(inner) => truth(!self.value::<N>(inner).is_true()),
            Formula::Cell(key, column) => {
                let key = self.value::<N>(key).to_num();
                self.value(column.at(key))
            }
            Formula::Calc(name, arguments) => {
                let values: ArrayVec<Num, { Formula::MAX_CALC_ARGUMENTS }> =
                    arguments.iter().map(|argument| self.num::<N>(argument)).collect();
                self.scope.calc(*name, &values).into()
            }
            Formula::Gather(gather) => {
                let value = N::from_exact(self.scope.gather(gather));
                self.watch(value)
            }
            _ => self.value(formula),
        }
    }

    #[inline(never)]
    fn binary<N: Arithmetic>(&mut self, operator: Operator, [left, right]: &[Formula; 2]) -> N {
        let left: N = self.value(left);
        let right = match operator {
            Operator::And if !left.is_true() => return truth(false),
            Operator::Or if left.is_true() => return truth(true),
            _ => self.value(right),
        };
        match operator {
            Operator::Add => self.watch(left + right),
            Operator::Subtract => self.watch(left - right),
            Operator::Multiply => self.watch(left * right),
            Operator::Divide => self.watch(left / right),
            Operator::Less => truth(left.compare_settled(right).is_lt()),
            Operator::LessOrEqual => truth(left.compare_settled(right).is_le()),
            Operator::Greater => truth(left.compare_settled(right).is_gt()),
            Operator::GreaterOrEqual => truth(left.compare_settled(right).is_ge()),
            Operator::Equal => truth(left.compare_settled(right).is_eq()),
            Operator::NotEqual => truth(left.compare_settled(right).is_ne()),
            Operator::And | Operator::Or => truth(right.is_true()),
        }
    }

    #[inline(never)]
    fn call<N: Arithmetic>(&mut self, function: Function, arguments: &[Formula]) -> N {
        let mut argument = |index: usize| self.value::<N>(&arguments[index]);
        let first = argument(0);
        let rest = 1..arguments.len();
        match function {
            Function::Min => rest.map(argument).fold(first, N::min),
            Function::Max => rest.map(argument).fold(first, N::max),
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
            Function::Pow => {
                let power = first.pow(argument(1));
                self.watch(power)
            }
            Function::Mod => first.modulo(argument(1)),
            Function::If => argument(if first.is_true() { 1 } else { 2 }),
            Function::Pick => argument((first.to_num().count() as usize).max(1).min(rest.len())),
            Function::Curve => self.curve(first, &arguments[rest]),
            Function::Roll => {
                let hi = argument(1);
                let (lo, hi) = (self.watch(first.to_num()), self.watch(hi.to_num()));
                self.scope.outcome(function, &[lo, hi]).into()
            }
            Function::Chance => self.scope.outcome(function, &[first.to_num()]).into(),
            Function::Weighted => self.weighted(first, &arguments[rest]),
        }
    }

    /// Draws once, even if there is nothing to pick.
    #[inline(never)]
    fn weighted<N: Arithmetic>(&mut self, first: N, rest: &[Formula]) -> N {
        let rest = rest.iter().map(|weight| self.num::<N>(weight));
        let weights: SmallVec<[Num; 16]> = [first.to_num()].into_iter().chain(rest).collect();
        self.scope.outcome(Function::Weighted, &weights).into()
    }

    /// Evaluates every knot, so that the number of draws does not depend on `x`.
    #[inline(never)]
    fn curve<N: Arithmetic>(&mut self, x: N, knots: &[Formula]) -> N {
        debug_assert!(knots.len() >= 2 && knots.len().is_multiple_of(2), "knots are pairs");
        let (mut x1, mut y1): (N, N) = (self.value(&knots[0]), self.value(&knots[1]));
        let mut found = x.compare_settled(x1).is_le().then_some(y1);
        for knot in knots[2..].chunks_exact(2) {
            let (x2, y2): (N, N) = (self.value(&knot[0]), self.value(&knot[1]));
            if found.is_none() && x.compare_settled(x2).is_le() {
                let (rise, run) = (self.watch(y2 - y1), self.watch(x2 - x1));
                found = Some(y1 + rise.scaled(x.min(x2) - x1, run));
            }
            (x1, y1) = (x2, y2);
        }
        found.unwrap_or(y1)
    }
}

#[inline]
fn truth<N: Arithmetic>(holds: bool) -> N {
    Num::from(holds).into()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formula::Read;
    use crate::vocabulary::Name;

    /// Counts its draws, all of which are the lowest.
    struct Draws(u32);

    impl Scope for Draws {
        fn is_decimal(&self) -> bool {
            false
        }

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
