//! Which parts of a formula are times, and where one meets a number that has no unit.

use core::ops::Range;

use super::Operator;
use super::parse::{Expr, ExprKind};

#[derive(Clone, Debug, Default)]
pub(crate) struct Timing {
    /// Whether the whole is a time, as far as its text shows.
    pub is_time: bool,
    /// The first bare number that is added to a time, or picked beside one.
    pub mixed: Option<Range<usize>>,
    /// The same, beside a time that is scaled by something read, and so may be one no longer.
    pub perhaps_mixed: Option<Range<usize>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Sort {
    Time,
    /// A time multiplied or divided by something `Unknown`.
    Scaled,
    /// Surely no time.
    Bare,
    /// It may be in ticks, as an attribute may. So is 0.
    Unknown,
}

/// `has_time` says whether a column of a sheet has times.
pub(super) fn timing(expr: &Expr<'_>, has_time: &mut dyn FnMut(&str, &str) -> bool) -> Timing {
    let mut survey = Survey { timing: Timing::default(), has_time };
    let is_time = matches!(survey.sort(expr), Sort::Time | Sort::Scaled);
    Timing { is_time, ..survey.timing }
}

struct Survey<'a> {
    timing: Timing,
    has_time: &'a mut dyn FnMut(&str, &str) -> bool,
}

impl Survey<'_> {
    fn sort(&mut self, expr: &Expr<'_>) -> Sort {
        match &expr.kind {
            ExprKind::Number(literal) if literal.unit.is_some() => Sort::Time,
            ExprKind::Number(literal) if !literal.is_zero() => Sort::Bare,
            ExprKind::Word("level" | "stacks" | "index" | "count") => Sort::Bare,
            ExprKind::Negate(inner) => self.sort(inner),
            ExprKind::Binary(Operator::Add | Operator::Subtract, sides) => self.alike(&sides[..]),
            ExprKind::Binary(operator @ (Operator::Multiply | Operator::Divide), sides) => {
                product(self.sort(&sides[0]), *operator, self.sort(&sides[1]))
            }
            ExprKind::Binary(..) | ExprKind::Not(_) => self.apart(expr.parts(), Sort::Bare),
            ExprKind::Call(name, arguments) => self.call(name, arguments),
            _ => Sort::Unknown,
        }
    }

    fn call(&mut self, name: &str, arguments: &[Expr<'_>]) -> Sort {
        match (name, arguments) {
            ("min" | "max" | "clamp" | "roll" | "abs" | "floor" | "ceil" | "round", _) => {
                self.alike(arguments)
            }
            ("if" | "pick", [choice, values @ ..]) => {
                self.sort(choice);
                self.alike(values)
            }
            ("curve", [x, knots @ ..]) => {
                self.apart(knots.iter().step_by(2).chain([x]), Sort::Unknown);
                self.alike(knots.iter().skip(1).step_by(2))
            }
            ("cell", [sheet, key, column]) => match (&sheet.kind, self.sort(key), &column.kind) {
                (ExprKind::Quoted(sheet), _, ExprKind::Quoted(column))
                    if (self.has_time)(sheet, column) =>
                {
                    Sort::Time
                }
                _ => Sort::Bare,
            },
            ("stacks" | "charges" | "level_of" | "has" | "chance" | "weighted" | "distance", _) => {
                self.apart(arguments, Sort::Bare)
            }
            _ => self.apart(arguments, Sort::Unknown),
        }
    }

    /// Looks into parts that do not decide the sort of their whole.
    fn apart<'e>(&mut self, parts: impl IntoIterator<Item = &'e Expr<'e>>, whole: Sort) -> Sort {
        parts.into_iter().for_each(|part| _ = self.sort(part));
        whole
    }

    /// The sort of parts that should all be of one.
    fn alike<'e>(&mut self, parts: impl IntoIterator<Item = &'e Expr<'e>>) -> Sort {
        let (mut time, mut bare, mut has_unknown) = (None, None, false);
        for part in parts {
            match self.sort(part) {
                Sort::Bare => _ = bare.get_or_insert(part.range.clone()),
                Sort::Unknown => has_unknown |= !matches!(part.kind, ExprKind::Number(_)),
                sort => time = time.filter(|&it| it == Sort::Time).or(Some(sort)),
            }
        }
        let Some(time) = time else {
            return if bare.is_some() && !has_unknown { Sort::Bare } else { Sort::Unknown };
        };
        let first = if time == Sort::Time {
            &mut self.timing.mixed
        } else {
            &mut self.timing.perhaps_mixed
        };
        *first = first.take().or(bare);
        time
    }
}

fn product(left: Sort, operator: Operator, right: Sort) -> Sort {
    use Sort::{Bare, Scaled, Time, Unknown};
    match (left, right) {
        (_, Bare) => left,
        (Time | Scaled, Unknown) => Scaled,
        (Bare, _) if operator == Operator::Multiply => right,
        (Unknown, Time | Scaled) if operator == Operator::Multiply => Scaled,
        (Time, Time) if operator == Operator::Divide => Bare,
        _ => Unknown,
    }
}
