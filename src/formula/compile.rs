//! Compiling a formula's text: looking up its names, and folding what is constant.

use alloc::boxed::Box;
use alloc::format;
use alloc::string::String;
use alloc::sync::Arc;
use core::ops::Range;

use super::fold::Folder;
use super::literal::Literal;
use super::parse::{Expr, ExprKind, parse};
use super::timing::{Timing, timing};
use super::{Column, EntityRef, EventNumber, Formula, Hop, Read, Role};
use crate::diagnostic::{Code, Problem, Reporting};
use crate::vocabulary::{
    AbilityId, AttributeId, CooldownId, EffectId, Name, SelectorId, TagId, Tracked,
};

pub(crate) type Lookup<T> = Result<T, Box<Problem>>;

/// The names that a formula can use, and where its problems go.
pub(crate) trait Symbols: Reporting {
    fn tick_rate(&self) -> u32;
    /// Whether the rules have `decimal_arithmetic`.
    fn is_decimal(&self) -> bool;
    fn role(&mut self, name: &str) -> Lookup<Role>;
    /// The fault in a `const.name` or `row.name` that expansion left, unless it means something else.
    fn unexpanded(&mut self, owner: &str, name: &str) -> Option<Problem>;
    fn column(&mut self, sheet: &str, name: &str) -> Lookup<Arc<Column>>;
    fn attribute(&mut self, name: &str) -> Lookup<AttributeId>;
    fn tag(&mut self, name: &str) -> Lookup<TagId>;
    fn effect(&mut self, name: &str) -> Lookup<EffectId>;
    fn ability(&mut self, name: &str) -> Lookup<AbilityId>;
    fn cooldown(&mut self, name: &str) -> Lookup<CooldownId>;
    fn calc(&mut self, name: &str) -> Lookup<Name>;
    /// A param's or a link's name.
    fn param(&mut self, name: &str) -> Name;
    /// A var of `effect`, or else of the effect that the formula belongs to.
    fn var(&mut self, effect: Option<EffectId>, name: &str) -> Lookup<Name>;
    /// The selector, and whether it draws.
    fn selector_named(&mut self, name: &str) -> Lookup<(SelectorId, bool)>;
    /// Has the world keep what a read needs.
    fn track(&mut self, what: Tracked) -> Lookup<()>;
    /// Sets whether `target` means each entity that a selector finds, and gives the old setting.
    fn set_selecting(&mut self, selecting: bool) -> bool;
}

/// What a formula may read where it stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Allowed {
    Anything,
    /// All but chance, because this is evaluated an unstated number of times.
    NoChance(&'static str),
    /// Maths, and attributes named bare.
    Attributes,
    /// Maths alone.
    Constants,
}

#[derive(Debug)]
pub(crate) struct Compiled {
    pub formula: Formula,
    /// Some number in it has a unit of time.
    pub has_unit: bool,
    /// It is one number, with or without a sign and a unit.
    pub is_literal: bool,
    /// A constant part of it saturated.
    pub saturated: bool,
    pub timing: Timing,
}

/// `None` once its problems are reported.
pub(crate) fn compile(
    text: &str,
    allowed: Allowed,
    symbols: &mut impl Symbols,
) -> Option<Compiled> {
    let expr = parse(text).map_err(|problem| symbols.raise(*problem)).ok()?;
    let unsigned = if let ExprKind::Negate(inner) = &expr.kind { inner } else { &expr };
    let is_literal = matches!(unsigned.kind, ExprKind::Number(_));
    let folder = Folder { is_decimal: symbols.is_decimal(), saturated: false };
    let mut compiler = Compiler { symbols, allowed, has_unit: false, is_literal, folder };
    let formula = compiler.number(&expr)?;
    let formula = compiler.folder.whole(formula);
    let has_time = &mut |sheet: &str, name: &str| {
        compiler.symbols.column(sheet, name).is_ok_and(|it| it.has_time)
    };
    Some(Compiled {
        formula,
        timing: if compiler.has_unit { timing(&expr, has_time) } else { Timing::default() },
        has_unit: compiler.has_unit,
        is_literal,
        saturated: compiler.folder.saturated && !is_literal,
    })
}

const WORDS: [(&str, Read); 9] = [
    ("now", Read::Now),
    ("share", Read::Share),
    ("level", Read::Level),
    ("stacks", Read::Stacks),
    ("index", Read::Index),
    ("count", Read::Count),
    ("elapsed", Read::Elapsed),
    ("amount", Read::Event(EventNumber::Amount)),
    ("crit", Read::Event(EventNumber::Crit)),
];

const EVENT_NUMBERS: [(&str, EventNumber); 6] = [
    ("amount", EventNumber::Amount),
    ("absorbed", EventNumber::Absorbed),
    ("overkill", EventNumber::Overkill),
    ("overheal", EventNumber::Overheal),
    ("prevented", EventNumber::Prevented),
    ("crit", EventNumber::Crit),
];

/// The entry of `table` for `word`.
pub(super) fn look_up<T: Clone>(noun: &str, word: &str, table: &[(&'static str, T)]) -> Lookup<T> {
    let entry = table.iter().find(|(known, _)| *known == word);
    let words = table.iter().map(|&(known, _)| known);
    entry
        .map(|(_, value)| value.clone())
        .ok_or_else(|| Problem::unknown(Code::UnknownName, noun, word, words).into())
}

/// Each part is compiled even when another has failed, so that all problems are found.
pub(super) struct Compiler<'a, S> {
    pub symbols: &'a mut S,
    pub allowed: Allowed,
    pub has_unit: bool,
    is_literal: bool,
    pub folder: Folder,
}

impl<S: Symbols> Compiler<'_, S> {
    pub(super) fn fail<T>(&mut self, problem: Problem, range: &Range<usize>) -> Option<T> {
        self.symbols.fail(problem.within(range.clone()))
    }

    pub(super) fn found<T>(&mut self, found: Lookup<T>, range: &Range<usize>) -> Option<T> {
        found.map_or_else(|problem| self.fail(*problem, range), Some)
    }

    pub(super) fn number(&mut self, expr: &Expr<'_>) -> Option<Formula> {
        let formula = match &expr.kind {
            ExprKind::Negate(inner) => Formula::Negate(self.number(inner)?.into()),
            ExprKind::Not(inner) => Formula::Not(self.number(inner)?.into()),
            ExprKind::Binary(operator, sides) => {
                let (left, right) = (self.number(&sides[0]), self.number(&sides[1]));
                Formula::Binary(*operator, [left?, right?].into())
            }
            ExprKind::Call(name, arguments) => self.call(name, arguments, &expr.range)?,
            _ => self.leaf(expr)?,
        };
        Some(self.folder.part(formula))
    }

    /// `None` if it is too large. Only a part of a larger formula can be beyond a plain number.
    fn literal(&self, literal: &Literal) -> Option<Formula> {
        let tick_rate = self.symbols.tick_rate();
        let plain = literal.value(tick_rate);
        if !self.folder.is_decimal || (self.is_literal && plain.is_none()) {
            return plain.map(Formula::Constant);
        }
        literal.exact(tick_rate).map(Formula::Exact)
    }

    #[inline(never)]
    fn leaf(&mut self, expr: &Expr<'_>) -> Option<Formula> {
        let range = &expr.range;
        if let ExprKind::Member(owner, name, _) = &expr.kind
            && let ExprKind::Word(owner @ ("const" | "row")) = owner.kind
            && let Some(problem) = self.symbols.unexpanded(owner, name)
        {
            return self.fail(problem, range);
        }
        let read = match &expr.kind {
            ExprKind::Number(literal) => {
                self.has_unit |= literal.unit.is_some();
                return self.literal(literal).or_else(|| self.fail(Literal::out_of_range(), range));
            }
            ExprKind::Word(word @ ("true" | "false")) => {
                return Some(Formula::Constant((*word == "true").into()));
            }
            ExprKind::Word(word @ ("infinite" | "inf" | "nan")) => {
                let problem = Problem::new(Code::WrongType, format!("`{word}` is not a number"));
                return self.fail(
                    problem.help("only a `duration` may be \"infinite\", and as its whole value"),
                    range,
                );
            }
            _ if self.allowed == Allowed::Attributes => self.bare_attribute(expr)?,
            _ if self.allowed == Allowed::Constants => return self.misplaced_read(range),
            ExprKind::Word(word) => self.word(word, range)?,
            ExprKind::Member(owner, name, name_range) => self.member(owner, name, name_range)?,
            _ => {
                return self.fail(
                    Problem::new(Code::WrongType, "expected a number, found a name in quotes"),
                    range,
                );
            }
        };
        Some(Formula::Read(read))
    }

    pub(super) fn misplaced_read<T>(&mut self, range: &Range<usize>) -> Option<T> {
        let message = match self.allowed {
            Allowed::Attributes => {
                "an attribute's formulas use only maths and other attributes, named bare"
            }
            _ => "this key takes a constant, which can use only numbers and maths",
        };
        self.fail(Problem::new(Code::MisplacedRead, message), range)
    }

    fn bare_attribute(&mut self, expr: &Expr<'_>) -> Option<Read> {
        let (name, first): (String, _) = match &expr.kind {
            ExprKind::Word(name) | ExprKind::Quoted(name) => ((*name).into(), *name),
            ExprKind::Member(owner, rest, _) => match owner.kind {
                ExprKind::Word(first) => (format!("{first}.{rest}"), first),
                _ => return self.misplaced_read(&expr.range),
            },
            _ => return self.misplaced_read(&expr.range),
        };
        let found = self.symbols.attribute(&name);
        let is_context = ["param", "event", "var"].contains(&first)
            || WORDS.iter().any(|(word, _)| *word == first);
        let is_unknown = found.as_ref().is_err_and(|problem| problem.code != Code::LetterCase);
        if is_unknown && (is_context || self.symbols.role(first).is_ok()) {
            return self.misplaced_read(&expr.range);
        }
        Some(Read::Current(Role::Me.into(), self.found(found, &expr.range)?))
    }

    fn word(&mut self, word: &str, range: &Range<usize>) -> Option<Read> {
        let problem = match look_up("name", word, &WORDS) {
            Ok(read) => return Some(read),
            Err(_) if self.symbols.attribute(word).is_ok() => Problem::new(
                Code::UnknownName,
                format!("the attribute `{word}` needs an owner here"),
            )
            .help(format!("write `source.{word}`, `self.{word}` or `target.{word}`")),
            Err(_) if word == "point" || self.symbols.role(word).is_ok() => {
                Problem::new(Code::WrongType, format!("`{word}` is not a number"))
                    .help("read something of it, as in `target.Health` or `x(point)`")
            }
            Err(problem)
                if word.eq_ignore_ascii_case("true") || word.eq_ignore_ascii_case("false") =>
            {
                problem.suggest(word, Some(&word.to_lowercase()))
            }
            Err(problem) => problem.or_help(|| format!("a param is read as `param.{word}`")),
        };
        self.fail(problem, range)
    }

    fn member(&mut self, owner: &Expr<'_>, name: &str, range: &Range<usize>) -> Option<Read> {
        match owner.kind {
            ExprKind::Word("param") => Some(Read::Param(self.symbols.param(name))),
            ExprKind::Word("event") => {
                self.found(look_up("event number", name, &EVENT_NUMBERS), range).map(Read::Event)
            }
            ExprKind::Word("var") if self.symbols.role("var").is_err() => {
                let var = self.symbols.var(None, name);
                self.found(var, range).map(Read::Var)
            }
            ExprKind::Word("params") if self.symbols.role("params").is_err() => self.fail(
                Problem::unknown(Code::UnknownName, "name", "params", ["param"]),
                &owner.range,
            ),
            _ => {
                let who = self.who(owner)?;
                let attribute = self.symbols.attribute(name);
                Some(Read::Current(who, self.found(attribute, range)?))
            }
        }
    }

    pub(super) fn who(&mut self, expr: &Expr<'_>) -> Option<EntityRef> {
        match &expr.kind {
            ExprKind::Word(name) | ExprKind::Quoted(name) => {
                let role = self.symbols.role(name);
                self.found(role, &expr.range).map(EntityRef::from)
            }
            ExprKind::Call("summoner", arguments) if arguments.len() == 1 => {
                Some(self.who(&arguments[0])?.then(Hop::Summoner))
            }
            ExprKind::Call("attached_to", arguments) if arguments.len() == 1 => {
                Some(self.who(&arguments[0])?.then(Hop::AttachedTo))
            }
            ExprKind::Call("linked", arguments) if arguments.len() == 2 => {
                let name = self.name(&arguments[1], |symbols, name| Ok(symbols.param(name)));
                Some(self.who(&arguments[0])?.then(Hop::Linked(name?)))
            }
            _ => {
                let problem = Problem::new(Code::Arguments, "expected an entity");
                self.fail(
                    problem.help("write a role, such as `source`, `summoner(target)` or `linked(self, 'name')`"),
                    &expr.range,
                )
            }
        }
    }
}
