//! What a formula that draws can come to, found by trying its draws in turn.

use alloc::vec::Vec;

use super::{Formula, Function, Gather, Read, Scope};
use crate::num::{Exact, Num, chance};
use crate::vocabulary::Name;

/// How many times a formula is evaluated, in each of two passes.
const MAX_TRIES: usize = 1024;

impl Formula {
    /// Its values, sorted. Past [`MAX_TRIES`] combinations of draws, only the ends of each roll are
    /// tried, which finds the least and greatest of any sum or product of up to ten.
    pub(crate) fn outcomes(&self, scope: &mut impl Scope) -> Vec<Num> {
        let mut trial = Trial { scope, picks: Vec::new(), next: 0, reach: Reach::Every };
        let mut values = Vec::new();
        for reach in [Reach::Every, Reach::Ends, Reach::Highest] {
            (trial.reach, trial.picks) = (reach, Vec::new());
            if trial.run(self, &mut values) {
                break;
            }
        }
        values.sort_unstable();
        values.dedup();
        values
    }
}

/// Which of each draw's outcomes are tried.
#[derive(Clone, Copy, PartialEq)]
enum Reach {
    Every,
    Ends,
    Highest,
}

struct Trial<'s, S> {
    scope: &'s mut S,
    /// For each draw so far, which outcome it gets, and of how many.
    picks: Vec<(u64, u64)>,
    next: usize,
    reach: Reach,
}

impl<S: Scope> Trial<'_, S> {
    /// Whether it tried every combination.
    fn run(&mut self, formula: &Formula, values: &mut Vec<Num>) -> bool {
        for _ in 0..MAX_TRIES {
            self.next = 0;
            values.push(formula.eval(self));
            let total = self.picks.iter().fold(1_u64, |total, it| total.saturating_mul(it.1));
            if self.reach == Reach::Every && total > MAX_TRIES as u64 {
                return false;
            }
            while self.picks.pop_if(|(pick, count)| *pick + 1 == *count).is_some() {}
            match self.picks.last_mut() {
                Some((pick, _)) => *pick += 1,
                None => return true,
            }
        }
        false
    }

    /// One of `count` outcomes, from 0.
    fn pick(&mut self, count: u64) -> u64 {
        let tried = match self.reach {
            Reach::Every => count,
            Reach::Ends => count.min(2),
            Reach::Highest => 1,
        };
        if self.next == self.picks.len() {
            self.picks.push((0, tried));
        }
        let (pick, _) = self.picks[self.next];
        self.next += 1;
        if pick + 1 >= tried { count - 1 } else { pick }
    }
}

impl<S: Scope> Scope for Trial<'_, S> {
    fn is_decimal(&self) -> bool {
        self.scope.is_decimal()
    }

    fn read(&mut self, read: &Read) -> Num {
        self.scope.read(read)
    }

    fn draw(&mut self) -> u64 {
        self.scope.draw()
    }

    fn calc(&mut self, name: Name, arguments: &[Num]) -> Num {
        self.scope.calc(name, arguments)
    }

    fn gather(&mut self, gather: &Gather) -> Exact {
        self.scope.gather(gather)
    }

    fn outcome(&mut self, function: Function, arguments: &[Num]) -> Num {
        if function == Function::Weighted {
            let numbers = (1..).zip(arguments).filter(|(_, weight)| weight.settled() > Num::ZERO);
            let numbers: Vec<u32> = numbers.map(|(number, _)| number).collect();
            let pick = self.pick(numbers.len().max(1) as u64) as usize;
            return Num::from_count(numbers.get(pick).copied().unwrap_or(0));
        }
        let [a, b] = [0, u64::MAX].map(|bits| function.outcome(bits, arguments).to_bits() >> 32);
        Num::from_bits((a.min(b) + self.pick(a.abs_diff(b) + 1) as i64) << 32)
    }
}

impl Function {
    /// What one that draws makes of these bits of chance.
    #[inline]
    pub(super) fn outcome(self, bits: u64, arguments: &[Num]) -> Num {
        match (self, arguments) {
            (Self::Roll, &[lo, hi]) => chance::roll(bits, lo, hi),
            (Self::Chance, &[probability]) => chance::passes(bits, probability).into(),
            _ => Num::from_count(chance::weighted(bits, arguments)),
        }
    }
}
