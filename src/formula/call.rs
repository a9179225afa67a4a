//! Compiling a call: the functions of the language, and their arguments.

use alloc::boxed::Box;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::ops::Range;

use super::compile::{Allowed, Compiler, Lookup, Symbols, look_up};
use super::parse::{Expr, ExprKind};
use super::{Aggregate, EntityRef, Formula, Function, Gather, PlaceRef, Read};
use crate::diagnostic::{Code, Problem};
use crate::vocabulary::Tracked;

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
    ("weighted", maths(Function::Weighted, 1, ANY, "weight, weight, ...")),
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
    ("age", query(1, 1, "entity")),
    ("team", query(1, 1, "entity")),
    ("facing", query(1, 1, "entity")),
    ("bearing", query(2, 2, "entity, entity or point")),
    ("moving", query(1, 1, "entity")),
    ("travelled", query(1, 1, "entity")),
    ("level_of", query(2, 2, "entity, 'Ability'")),
    ("var", query(3, 4, "entity, 'Effect', 'var', optional source")),
    ("linked", query(2, 2, "entity, 'name'")),
    ("attached_to", query(1, 1, "entity")),
    ("count_of", query(1, 1, "'Selector'")),
    ("sum_of", query(2, 2, "'Selector', formula")),
    ("min_of", query(2, 2, "'Selector', formula")),
    ("max_of", query(2, 2, "'Selector', formula")),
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
            None => match name {
                "count_of" => self.gather(Aggregate::Count, arguments),
                "sum_of" => self.gather(Aggregate::Sum, arguments),
                "min_of" => self.gather(Aggregate::Min, arguments),
                "max_of" => self.gather(Aggregate::Max, arguments),
                _ => self.query(name, arguments, range).map(Formula::Read),
            },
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
        let draws = signature.maths.is_some_and(Function::draws);
        let place = match self.allowed {
            _ if name == "cell" => return Some(signature),
            Allowed::NoChance(place) if draws => place,
            Allowed::Attributes if draws => "an attribute's formula",
            Allowed::Attributes | Allowed::Constants if draws || signature.maths.is_none() => {
                return self.misplaced_read(range);
            }
            _ => return Some(signature),
        };
        self.misplaced_chance(&format!("`{name}`"), place, range)
    }

    fn misplaced_chance<T>(&mut self, what: &str, place: &str, range: &Range<usize>) -> Option<T> {
        let message = format!("{what} uses chance, which {place} may not");
        let help = "it is evaluated an unstated number of times; draw in a `let` or an action";
        self.fail(Problem::new(Code::MisplacedChance, message).help(help), range)
    }

    #[inline(never)]
    fn gather(&mut self, aggregate: Aggregate, arguments: &[Expr<'_>]) -> Option<Formula> {
        let found = self.name(&arguments[0], S::selector_named);
        let was_selecting = self.symbols.set_selecting(true);
        let term = arguments.get(1).map(|term| self.number(term));
        self.symbols.set_selecting(was_selecting);
        let (selector, draws) = found?;
        if let (Allowed::NoChance(place), true) = (self.allowed, draws) {
            return self.misplaced_chance("this selector", place, &arguments[0].range);
        }
        let term = match term {
            Some(term) => Some(self.folder.whole(term?)),
            None => None,
        };
        let is_counted = self.allowed == Allowed::Anything;
        Some(Formula::Gather(Gather { selector, aggregate, term, draws, is_counted }.into()))
    }

    /// The entity of a read that the world has to keep something for.
    fn tracked(
        &mut self,
        what: Tracked,
        expr: &Expr<'_>,
        range: &Range<usize>,
    ) -> Option<EntityRef> {
        let (who, tracked) = (self.who(expr), self.symbols.track(what));
        self.found(tracked, range).and(who)
    }

    fn var_of(&mut self, arguments: &[Expr<'_>]) -> Option<Read> {
        let (who, effect) = (self.who(&arguments[0]), self.name(&arguments[1], S::effect)?);
        let var = self.name(&arguments[2], |symbols, name| symbols.var(Some(effect), name));
        let source = self.only_source(arguments.get(3));
        Some(Read::VarOf(who?, effect, var?, source?))
    }

    fn only_source(&mut self, expr: Option<&Expr<'_>>) -> Option<Option<Box<EntityRef>>> {
        expr.map_or(Some(None), |expr| self.who(expr).map(|who| Some(who.into())))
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
            "age" => self.tracked(Tracked::Age, first, range).map(Read::Age),
            "moving" => self.tracked(Tracked::Moving, first, range).map(Read::Moving),
            "travelled" => self.tracked(Tracked::Travelled, first, range).map(Read::Travelled),
            "team" => self.who(first).map(Read::Team),
            "facing" => self.who(first).map(Read::Facing),
            "bearing" => both(self.who(first), self.spot(last), Read::Bearing),
            "level_of" => both(self.who(first), self.name(last, S::ability), Read::LevelOf),
            "var" => self.var_of(arguments),
            "x" => self.spot(first).map(Read::X),
            "y" => self.spot(first).map(Read::Y),
            "stacks" | "remaining" => {
                let (who, effect) = (self.who(first), self.name(&arguments[1], S::effect));
                let source = self.only_source(arguments.get(2))?;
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

    pub(super) fn name<T>(
        &mut self,
        expr: &Expr<'_>,
        find: impl FnOnce(&mut S, &str) -> Lookup<T>,
    ) -> Option<T> {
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
