//! Compiling formulas, with the checks that their places call for.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::{String, ToString};

use super::Compiler;
use crate::def;
use crate::diagnostic::{Code, PathSegment, Problem, Reporting, either};
use crate::formula::{self, Allowed, Compiled, EventNumber, Formula, Read, canonical};
use crate::num::Num;
use crate::rules::tables::Bindings;
use crate::vocabulary::Operation;

/// What a formula stands for, and what it may read.
#[derive(Clone, Copy)]
pub(crate) struct Use {
    sort: Sort,
    allowed: Allowed,
}

#[derive(Clone, Copy, PartialEq)]
enum Sort {
    Number,
    /// It is settled, so a tiny one is lost.
    Amount,
    /// A literal must be within these.
    Between(i32, i32),
    /// A literal must not be negative.
    Time,
    /// A time that may be negative.
    Shift,
    /// A time of which a literal must be a tick or more.
    Duration,
    /// A number of signals, in place of a time.
    Count,
}

impl Use {
    pub(crate) const NUMBER: Self = Self::of(Sort::Number);
    pub(crate) const AMOUNT: Self = Self::of(Sort::Amount);
    pub(crate) const TIME: Self = Self::of(Sort::Time);
    pub(crate) const SHIFT: Self = Self::of(Sort::Shift);
    pub(crate) const DURATION: Self = Self::of(Sort::Duration);
    pub(crate) const COUNT: Self = Self::of(Sort::Count);
    /// A distance, a speed or a count.
    pub(crate) const SIZE: Self = Self::between(0, i32::MAX);

    const fn of(sort: Sort) -> Self {
        Self { sort, allowed: Allowed::Anything }
    }

    pub(crate) const fn between(least: i32, most: i32) -> Self {
        Self::of(Sort::Between(least, most))
    }

    pub(crate) const fn allowing(self, allowed: Allowed) -> Self {
        Self { allowed, ..self }
    }

    /// For `place`, which is evaluated an unstated number of times.
    pub(crate) const fn sure(self, place: &'static str) -> Self {
        self.allowing(Allowed::NoChance(place))
    }
}

impl Compiler<'_> {
    /// The formula in hand.
    pub(crate) fn formula_here(&mut self, text: &def::Formula, usage: Use) -> Formula {
        let Some(compiled) = formula::compile(text.as_str(), usage.allowed, self) else {
            return Formula::Constant(Num::ZERO);
        };
        if let Some(problem) = check(&compiled, text.as_str().trim(), usage.sort) {
            self.raise(problem);
        }
        let is_time = matches!(usage.sort, Sort::Time | Sort::Shift | Sort::Duration);
        self.observe_formula(&compiled, text.as_str(), is_time);
        if compiled.saturated {
            self.saturated_constants.insert(self.report.path.to_string());
        }
        self.reads_beyond_roles |= compiled.formula.reads_beyond_roles();
        compiled.formula
    }

    pub(crate) fn formula(
        &mut self,
        key: impl Into<PathSegment>,
        text: &def::Formula,
        usage: Use,
    ) -> Formula {
        self.at(key, |this| this.formula_here(text, usage))
    }

    pub(crate) fn maybe(
        &mut self,
        key: &'static str,
        text: &Option<def::Formula>,
        usage: Use,
    ) -> Option<Formula> {
        text.as_ref().map(|text| self.formula(key, text, usage))
    }

    /// `None` for a constant 0.
    pub(crate) fn nonzero(
        &mut self,
        key: &'static str,
        text: &def::Formula,
        usage: Use,
    ) -> Option<Formula> {
        Some(self.formula(key, text, usage)).filter(|formula| formula.constant() != Some(Num::ZERO))
    }

    pub(crate) fn constant(&mut self, key: &'static str, text: &def::Formula, usage: Use) -> Num {
        self.formula(key, text, usage.allowing(Allowed::Constants)).constant().unwrap_or_default()
    }

    /// `None` for `"infinite"`.
    pub(crate) fn duration(&mut self, text: &def::Formula) -> Option<Formula> {
        (!text.is_infinite()).then(|| self.formula("duration", text, Use::DURATION))
    }

    pub(crate) fn bindings(
        &mut self,
        key: &'static str,
        table: &BTreeMap<String, def::Formula>,
    ) -> Bindings {
        self.at(key, |this| {
            table
                .iter()
                .map(|(name, text)| (this.word(name), this.formula(name, text, Use::NUMBER)))
                .collect()
        })
    }

    /// The one operation that is stated, of these in the order of [`Operation::ALL`].
    pub(crate) fn operation(
        &mut self,
        magnitudes: [&Option<def::Formula>; 5],
        usage: impl Fn(Operation) -> Use,
    ) -> (Operation, Formula) {
        let all = Operation::ALL.iter().copied();
        let mut stated = all
            .clone()
            .zip(magnitudes)
            .filter_map(|(operation, text)| Some((operation, text.as_ref()?)));
        let Some((operation, text)) = stated.next() else {
            self.missing(format!("an operation is missing: {}", either(all.map(Operation::code))));
            return (Operation::Add, Formula::Constant(Num::ZERO));
        };
        for (extra, _) in stated {
            self.meaningless(
                extra.code(),
                &format!("is a second operation beside `{operation}`; give each its own table"),
            );
        }
        (operation, self.formula(operation.code(), text, usage(operation)))
    }
}

/// How the magnitude of a change to an attribute is used.
pub(crate) fn magnitude_use(operation: Operation) -> Use {
    if operation == Operation::Add { Use::AMOUNT } else { Use::NUMBER }
}

fn check(compiled: &Compiled, text: &str, sort: Sort) -> Option<Problem> {
    let constant = compiled.formula.constant();
    let literal = constant.filter(|_| compiled.is_literal);
    match sort {
        Sort::Amount
            if constant?.settled() == Num::ZERO
                && canonical(text).trim_start_matches('-') != "0" =>
        {
            let problem = Problem::new(Code::SettlesToZero, format!("`{text}` settles to 0"));
            Some(problem.help("amounts are rounded to the nearest 0.0001"))
        }
        Sort::Between(least, most) if literal? < least.into() || literal? > most.into() => {
            let bounds = if most == i32::MAX {
                format!("at least {least}")
            } else {
                format!("from {least} to {most}")
            };
            Some(Problem::new(
                Code::OutOfRange,
                format!("`{text}` is out of range: it must be {bounds}"),
            ))
        }
        Sort::Time | Sort::Shift | Sort::Duration
            if !compiled.has_unit
                && constant != Some(Num::ZERO)
                && !may_read_ticks(&compiled.formula) =>
        {
            let help = match literal {
                Some(_) => format!("write \"{text}s\" for seconds, \"{text}ms\" for milliseconds or \"{text}t\" for ticks"),
                None => "give its numbers a unit: `2s` for seconds, `2ms` for milliseconds or `2t` for ticks".into(),
            };
            Some(
                Problem::new(Code::MissingUnit, format!("the time `{text}` has no unit"))
                    .help(help),
            )
        }
        Sort::Count if compiled.has_unit => Some(
            Problem::new(
                Code::WrongType,
                format!("`{text}` is a time, and this cooldown is a count"),
            )
            .help("with `cooldown_counts`, write a plain number of signals"),
        ),
        Sort::Duration if literal?.ticks() == 0 => Some(Problem::new(
            Code::OutOfRange,
            format!("`{text}` is too short: it must be at least 1 tick"),
        )),
        Sort::Time if literal? < Num::ZERO => {
            Some(Problem::new(Code::OutOfRange, format!("the time `{text}` is negative")))
        }
        _ => None,
    }
}

/// Whether it reads an attribute, a param, a clock, or something else that may hold a time.
fn may_read_ticks(formula: &Formula) -> bool {
    use Read::{Age, Base, Cooldown, Current, Elapsed, Event, Now, Param, Remaining, Var, VarOf};
    formula.any(&mut |part| match part {
        Formula::Read(Event(number)) => *number != EventNumber::Crit,
        Formula::Read(Now | Age(_) | Var(_) | VarOf(..)) => true,
        Formula::Read(read) => matches!(
            read,
            Current(..) | Base(..) | Param(_) | Remaining(..) | Cooldown(..) | Elapsed
        ),
        part => matches!(part, Formula::Calc(..) | Formula::Gather(_)),
    })
}
