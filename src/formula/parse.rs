//! A formula's tokens as a tree, before any name is looked up.

use alloc::boxed::Box;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::iter::Peekable;
use core::ops::Range;

use super::Operator;
use super::literal::Literal;
use super::token::{Parsed, Token, Tokens, syntax, tokens};
use crate::diagnostic::{Code, Problem};

/// How many operations may hold one another. It bounds every recursion over a formula.
const DEEPEST: usize = 128;

const NOT_POWER: u8 = 3;
const COMPARISON_POWER: u8 = 4;
const SIGN_POWER: u8 = 7;

#[derive(Debug)]
pub(super) struct Syntax<'a> {
    pub form: Form<'a>,
    pub range: Range<usize>,
    depth: usize,
}

#[derive(Debug)]
pub(super) enum Form<'a> {
    Number(Literal),
    Word(&'a str),
    Quoted(&'a str),
    /// What comes before the first dot, and all that follows it, with its range.
    Member(Box<Syntax<'a>>, String, Range<usize>),
    Call(&'a str, Vec<Syntax<'a>>),
    Negate(Box<Syntax<'a>>),
    Not(Box<Syntax<'a>>),
    Binary(Operator, Box<[Syntax<'a>; 2]>),
}

impl<'a> Syntax<'a> {
    fn new(form: Form<'a>, range: Range<usize>) -> Parsed<Self> {
        let deepest = |parts: &[Self]| parts.iter().map(|part| part.depth).max().unwrap_or(0);
        let depth = 1 + match &form {
            Form::Number(_) | Form::Word(_) | Form::Quoted(_) => 0,
            Form::Member(inner, ..) | Form::Negate(inner) | Form::Not(inner) => inner.depth,
            Form::Call(_, arguments) => deepest(arguments),
            Form::Binary(_, sides) => deepest(&sides[..]),
        };
        if depth > DEEPEST { Err(too_deep()) } else { Ok(Self { form, range, depth }) }
    }
}

fn too_deep() -> Box<Problem> {
    let message = format!("a formula may nest or chain {DEEPEST} operations at most");
    Problem::new(Code::TooLarge, message).into()
}

pub(super) fn parse(text: &str) -> Parsed<Syntax<'_>> {
    let mut parser = Parser { text, tokens: tokens(text)?.into_iter().peekable(), end: 0 };
    if parser.tokens.peek().is_none() {
        return Err(syntax("the formula is empty").into());
    }
    let formula = parser.expression(0, 0)?;
    if parser.tokens.peek().is_some() { Err(parser.unexpected("an operator")) } else { Ok(formula) }
}

struct Parser<'a> {
    text: &'a str,
    tokens: Peekable<<Tokens<'a> as IntoIterator>::IntoIter>,
    /// Where the last token taken ends.
    end: usize,
}

impl<'a> Parser<'a> {
    fn take_if(
        &mut self,
        test: impl FnOnce(&Token<'a>) -> bool,
    ) -> Option<(Token<'a>, Range<usize>)> {
        let (token, range) = self.tokens.next_if(|(token, _)| test(token))?;
        self.end = range.end;
        Some((token, range))
    }

    fn take(&mut self, sign: &'static str) -> bool {
        self.take_if(|token| *token == Token::Sign(sign)).is_some()
    }

    fn unexpected(&mut self, expected: &str) -> Box<Problem> {
        let Some((token, range)) = self.tokens.peek() else {
            let last = self.text.floor_char_boundary(self.end.saturating_sub(1));
            let problem = syntax(format!("expected {expected}, but the formula ends"));
            return problem.within(last..self.end).into();
        };
        let is_digit = |c: char| c.is_ascii_digit();
        let (before, after) = (&self.text[..range.start], &self.text[range.end..]);
        let problem = if *token == Token::Sign(",")
            && before.ends_with(is_digit)
            && after.starts_with(is_digit)
        {
            Problem::decimal_comma()
        } else {
            syntax(format!("expected {expected}, found `{}`", &self.text[range.clone()]))
        };
        problem.within(range.clone()).into()
    }

    /// Takes operators that bind more tightly than `least_power`.
    fn expression(&mut self, least_power: u8, nesting: usize) -> Parsed<Syntax<'a>> {
        if nesting > DEEPEST {
            return Err(too_deep());
        }
        let mut left = self.operand(nesting + 1)?;
        let mut compared = false;
        while let Some((token, range)) = self.tokens.peek()
            && let Some((operator, power)) =
                operator(token).filter(|&(_, power)| power > least_power)
        {
            if compared && power == COMPARISON_POWER {
                let problem = syntax("comparisons do not chain").help("write `a < b and b < c`");
                return Err(problem.within(range.clone()).into());
            }
            compared = power == COMPARISON_POWER;
            self.take_if(|_| true);
            let right = self.expression(power, nesting + 1)?;
            let range = left.range.start..self.end;
            left = Syntax::new(Form::Binary(operator, [left, right].into()), range)?;
        }
        Ok(left)
    }

    fn operand(&mut self, nesting: usize) -> Parsed<Syntax<'a>> {
        let starts = |token: &Token<'_>| {
            matches!(token, Token::Sign("(" | "-" | "+"))
                || !matches!(token, Token::Sign(_) | Token::Word("and" | "or"))
        };
        let Some((token, range)) = self.take_if(starts) else {
            return Err(self.unexpected("a number or a name"));
        };
        let form = match token {
            Token::Number(literal) => Form::Number(literal),
            Token::Quoted(name) => Form::Quoted(name),
            Token::Word("not") => Form::Not(self.expression(NOT_POWER, nesting)?.into()),
            Token::Word(name) if self.take("(") => Form::Call(name, self.arguments(nesting)?),
            Token::Word(word) => Form::Word(word),
            Token::Sign("-") => Form::Negate(self.expression(SIGN_POWER, nesting)?.into()),
            Token::Sign("+") => return self.expression(SIGN_POWER, nesting),
            Token::Sign(_) => {
                let inner = self.expression(0, nesting)?;
                return if self.take(")") { Ok(inner) } else { Err(self.unexpected("`)`")) };
            }
        };
        let operand = Syntax::new(form, range.start..self.end)?;
        self.member(operand)
    }

    fn member(&mut self, owner: Syntax<'a>) -> Parsed<Syntax<'a>> {
        let (mut segments, mut start) = (Vec::new(), None);
        while self.take(".") {
            match self.take_if(|token| matches!(token, Token::Word(_) | Token::Quoted(_))) {
                Some((Token::Word(name) | Token::Quoted(name), range)) => {
                    start.get_or_insert(range.start);
                    segments.push(name);
                }
                _ => return Err(self.unexpected("a name")),
            }
        }
        let Some(start) = start else { return Ok(owner) };
        let range = owner.range.start..self.end;
        Syntax::new(Form::Member(owner.into(), segments.join("."), start..self.end), range)
    }

    fn arguments(&mut self, nesting: usize) -> Parsed<Vec<Syntax<'a>>> {
        let mut arguments = Vec::new();
        while !self.take(")") {
            if !arguments.is_empty() && !self.take(",") {
                return Err(self.unexpected("`,` or `)`"));
            }
            arguments.push(self.expression(0, nesting)?);
        }
        Ok(arguments)
    }
}

/// The operator, and how tightly it binds.
fn operator(token: &Token<'_>) -> Option<(Operator, u8)> {
    let (Token::Word(text) | Token::Sign(text)) = *token else { return None };
    Some(match text {
        "or" => (Operator::Or, 1),
        "and" => (Operator::And, 2),
        "<" => (Operator::Less, COMPARISON_POWER),
        "<=" => (Operator::LessOrEqual, COMPARISON_POWER),
        ">" => (Operator::Greater, COMPARISON_POWER),
        ">=" => (Operator::GreaterOrEqual, COMPARISON_POWER),
        "==" => (Operator::Equal, COMPARISON_POWER),
        "!=" => (Operator::NotEqual, COMPARISON_POWER),
        "+" => (Operator::Add, 5),
        "-" => (Operator::Subtract, 5),
        "*" => (Operator::Multiply, 6),
        "/" => (Operator::Divide, 6),
        _ => return None,
    })
}
