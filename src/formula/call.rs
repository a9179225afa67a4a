//! Compiling a call: the functions of the language, and their arguments.

use alloc::boxed::Box;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::ops::Range;

use super::compile::{Allowed, Compiler, Lookup, Symbols, look_up};
use super::parse::{Expr, ExprKind};
use super::{Formula, Function, PlaceRef, Read};
use crate::diagnostic::{Code, Problem};

#[derive(Clone, Copy)]
struct Signature {
    /// `None` for a function that queries the world.
    maths: Option<Function>,
    min_arguments: usize,
    max_arguments: usize,
    arguments: &'static str,
}

const ANY: usize = usize::MAX;

const fn maths(
    function: Function,
    min_arguments: usize,
    max_arguments: usize,
    arguments: &'static str,
) -> Signature {
    Signature { maths: Some(function), min_arguments, max_arguments, arguments }
}

const fn query(min_arguments: usize, max_arguments: usize, arguments: &'static str) -> Signature {
    Signature { maths: None, min_arguments, max_arguments, arguments }
}

const SIGNATURES: &[(&str, Signature)] = &[
    ("min", maths(Function::Min, 1, ANY, "a, b, ...")),
    ("max", maths(Function::Max, 1, ANY, "a, b, ...")),
    ("clamp", maths(Function::Clamp, 3, 3, "x, lo, hi")),
    ("abs", maths(Function::Abs, 1, 1, "x")),
    ("floor", maths(Function::Floor, 1, 1, "x")),
    ("ceil", maths(Function::Ceil, 1, 1, "x")),
    ("round", maths(Function::Round, 1, 1, "x")),
    ("sqrt", maths(Function::Sqrt, 1, 1, "x")),
    ("pow", maths(Function::Pow, 2, 2, "x, y")),
    ("mod", maths(Function::Mod, 2, 2, "x, y")),
    ("if", maths(Function::If, 3, 3, "condition, a, b")),
    ("pick", maths(Function::Pick, 2, ANY, "n, a, b, ...")),
    ("curve", maths(Function::Curve, 3, ANY, "x, x1, y1, x2, y2, ...")),
    ("roll", maths(Function::Roll, 2, 2, "lo, hi")),
    ("chance", maths(Function::Chance, 1, 1, "p")),
    ("cell", query(3, 3, "'Sheet', n, 'Column'")),
    ("base", query(1, 1, "entity.Attribute")),
    ("has", query(2, 2, "entity, 'Tag'")),
    ("alive", query(1, 1, "entity")),
    ("exists", query(1, 1, "entity")),
    ("casting", query(1, 1, "entity")),
    ("idle", query(1, 1, "entity")),
    ("enemy", query(2, 2, "entity, entity")),
    ("same", query(2, 2, "entity, entity")),
    ("summoner", query(1, 1, "entity")),
    ("stacks", query(2, 3, "entity, 'Effect', optional source")),
    ("remaining", query(2, 3, "entity, 'Effect', optional source")),
    ("cooldown", query(2, 2, "entity, 'AbilityOrKey'")),
    ("charges", query(2, 2, "entity, 'Ability'")),
    ("distance", query(2, 2, "entity or point, entity or point")),
    ("x", query(1, 1, "entity or point")),
    ("y", query(1, 1, "entity or point")),
    ("calc", query(1, 1 + Formula::MAX_CALC_ARGUMENTS, "'Name', up to 16 numbers")),
];

impl<S: Symbols> Compiler<'_, S> {
    pub(super) fn call(
        &mut self,
        name: &str,
        arguments: &[Expr<'_>],
        range: &Range<usize>,
    ) -> Option<Formula> {
        match self.signature(name, arguments.len(), range)?.maths {
            Some(function) => {
                let values = self.numbers(arguments)?;
                if function == Function::Curve {
                    self.check_curve(&values, arguments)?;
                }
                Some(Formula::Call(function, values))
            }
            None if name == "cell" => self.cell(arguments, range),
            None if name == "calc" => {
                let (name, values) =
                    (self.name(&arguments[0], S::calc), self.numbers(&arguments[1..]));
                Some(Formula::Calc(name?, values?))
            }
            None => self.query(name, arguments, range).map(Formula::Read),
        }
    }

    /// The function, if it is allowed here and takes `count` arguments.
    #[inline(never)]
    fn signature(&mut self, name: &str, count: usize, range: &Range<usize>) -> Option<Signature> {
        let name_range = range.start..range.start + name.len();
        let signature = self.found(look_up("function", name, SIGNATURES), &name_range)?;
        let unpaired = signature.maths == Some(Function::Curve) && count.is_multiple_of(2);
        if count < signature.min_arguments || count > signature.max_arguments || unpaired {
            let noun = if count == 1 { "argument" } else { "arguments" };
            let problem =
                Problem::new(Code::Arguments, format!("`{name}` does not take {count} {noun}"));
            return self
                .fail(problem.help(format!("write `{name}({})`", signature.arguments)), range);
        }
        let draws = matches!(signature.maths, Some(Function::Roll | Function::Chance));
        let place = match self.allowed {
            _ if name == "cell" => return Some(signature),
            Allowed::NoChance(place) if draws => place,
            Allowed::Attributes if draws => "an attribute's formula",
            Allowed::Attributes | Allowed::Constants if draws || signature.maths.is_none() => {
                return self.misplaced_read(range);
            }
            _ => return Some(signature),
        };
        let problem = Problem::new(
            Code::MisplacedChance,
            format!("`{name}` uses chance, which {place} may not"),
        );
        self.fail(
            problem
                .help("it is evaluated an unstated number of times; draw in a `let` or an action"),
            range,
        )
    }

    fn numbers(&mut self, arguments: &[Expr<'_>]) -> Option<Box<[Formula]>> {
        let mut values = Vec::with_capacity(arguments.len());
        for argument in arguments {
            values.extend(self.number(argument));
        }
        (values.len() == arguments.len()).then(|| values.into())
    }

    #[inline(never)]
    fn cell(&mut self, arguments: &[Expr<'_>], range: &Range<usize>) -> Option<Formula> {
        let mut text = |expr| self.name(expr, |_, name| Ok(String::from(name)));
        let (sheet, name) = (text(&arguments[0]), text(&arguments[2]));
        let key = self.number(&arguments[1]);
        let column = self.symbols.column(&sheet?, &name?);
        let column = self.found(column, range)?;
        self.has_unit |= column.has_time;
        Some(Formula::Cell(key?.into(), column))
    }

    fn check_curve(&mut self, values: &[Formula], arguments: &[Expr<'_>]) -> Option<()> {
        let decreases = |&index: &usize| {
            values[index - 2].folded().zip(values[index].folded()).is_some_and(|(a, b)| a > b)
        };
        let Some(index) = (3..values.len()).step_by(2).find(decreases) else { return Some(()) };
        self.fail(
            Problem::new(Code::Arguments, "the x values of a `curve` must rise"),
            &arguments[index].range,
        )
    }

    #[inline(never)]
    fn query(&mut self, name: &str, arguments: &[Expr<'_>], range: &Range<usize>) -> Option<Read> {
        let (first, last) = (arguments.first()?, arguments.last()?);
        match name {
            "base" => match self.number(first)? {
                Formula::Read(Read::Current(who, attribute)) => Some(Read::Base(who, attribute)),
                _ => self.fail(
                    Problem::new(
                        Code::Arguments,
                        "`base` takes an attribute, as in `base(source.Health)`",
                    ),
                    &first.range,
                ),
            },
            "alive" => self.who(first).map(Read::Alive),
            "exists" => self.who(first).map(Read::Exists),
            "casting" => self.who(first).map(Read::Casting),
            "idle" => self.who(first).map(Read::Idle),
            "enemy" => both(self.who(first), self.who(last), Read::Enemy),
            "same" => both(self.who(first), self.who(last), Read::Same),
            "has" => both(self.who(first), self.name(last, S::tag), Read::Has),
            "cooldown" => both(self.who(first), self.name(last, S::cooldown), Read::Cooldown),
            "charges" => both(self.who(first), self.name(last, S::ability), Read::Charges),
            "distance" => both(self.spot(first), self.spot(last), Read::Distance),
            "x" => self.spot(first).map(Read::X),
            "y" => self.spot(first).map(Read::Y),
            "stacks" | "remaining" => {
                let (who, effect) = (self.who(first), self.name(&arguments[1], S::effect));
                let source = if arguments.len() == 3 { Some(self.who(last)?) } else { None };
                let read = if name == "stacks" { Read::StacksOf } else { Read::Remaining };
                Some(read(who?, effect?, source))
            }
            _ => {
                let problem = Problem::new(
                    Code::WrongType,
                    format!("`{name}` gives an entity, not a number"),
                );
                self.fail(
                    problem.help("read something of it, as in `summoner(source).Health`"),
                    range,
                )
            }
        }
    }

    fn spot(&mut self, expr: &Expr<'_>) -> Option<PlaceRef> {
        match expr.kind {
            ExprKind::Word("point") if self.symbols.role("point").is_err() => Some(PlaceRef::Point),
            _ => self.who(expr).map(PlaceRef::Entity),
        }
    }

    fn name<T>(&mut self, expr: &Expr<'_>, find: fn(&mut S, &str) -> Lookup<T>) -> Option<T> {
        let ExprKind::Quoted(name) = expr.kind else {
            let problem =
                Problem::new(Code::Arguments, "expected a name in quotes, such as 'Burn'");
            return self.fail(problem, &expr.range);
        };
        let found = find(self.symbols, name);
        self.found(found, &(expr.range.start + 1..expr.range.end - 1))
    }
}

fn both<A, B>(a: Option<A>, b: Option<B>, read: fn(A, B) -> Read) -> Option<Read> {
    Some(read(a?, b?))
}
