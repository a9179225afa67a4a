//! A formula's tokens as a tree, before any name is looked up.

use alloc::boxed::Box;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::iter::Peekable;
use core::ops::Range;

use super::Operator;
use super::literal::Literal;
use super::token::{Parsed, Token, Tokens, syntax_error, tokens};
use crate::diagnostic::{Code, Problem};

/// How many operations may hold one another. It bounds every recursion over a formula.
const MAX_DEPTH: usize = 128;

const NOT_PRECEDENCE: u8 = 3;
const COMPARISON_PRECEDENCE: u8 = 4;
const UNARY_PRECEDENCE: u8 = 7;

#[derive(Debug)]
pub(super) struct Expr<'a> {
    pub kind: ExprKind<'a>,
    pub range: Range<usize>,
    depth: usize,
}

#[derive(Debug)]
pub(super) enum ExprKind<'a> {
    Number(Literal),
    Word(&'a str),
    Quoted(&'a str),
    /// What comes before the first dot, and all that follows it, with its range.
    Member(Box<Expr<'a>>, String, Range<usize>),
    Call(&'a str, Vec<Expr<'a>>),
    Negate(Box<Expr<'a>>),
    Not(Box<Expr<'a>>),
    Binary(Operator, Box<[Expr<'a>; 2]>),
}

impl<'a> Expr<'a> {
    fn new(kind: ExprKind<'a>, range: Range<usize>) -> Parsed<Self> {
        let mut expr = Self { kind, range, depth: 0 };
        expr.depth = 1 + expr.parts().iter().map(|part| part.depth).max().unwrap_or(0);
        if expr.depth > MAX_DEPTH { Err(too_deep()) } else { Ok(expr) }
    }

    /// Those directly inside it.
    pub(super) fn parts(&self) -> &[Self] {
        match &self.kind {
            ExprKind::Number(_) | ExprKind::Word(_) | ExprKind::Quoted(_) => &[],
            ExprKind::Member(inner, ..) | ExprKind::Negate(inner) | ExprKind::Not(inner) => {
                core::slice::from_ref(inner)
            }
            ExprKind::Call(_, arguments) => arguments,
            ExprKind::Binary(_, sides) => &sides[..],
        }
    }
}

fn too_deep() -> Box<Problem> {
    let message = format!("a formula may nest or chain {MAX_DEPTH} operations at most");
    Problem::new(Code::TooLarge, message).into()
}

pub(super) fn parse(text: &str) -> Parsed<Expr<'_>> {
    let mut parser = Parser { text, tokens: tokens(text)?.into_iter().peekable(), end: 0 };
    if parser.tokens.peek().is_none() {
        return Err(syntax_error("the formula is empty").into());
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

    fn take(&mut self, punct: &'static str) -> bool {
        self.take_if(|token| *token == Token::Punct(punct)).is_some()
    }

    fn unexpected(&mut self, expected: &str) -> Box<Problem> {
        let Some((token, range)) = self.tokens.peek() else {
            let last = self.text.floor_char_boundary(self.end.saturating_sub(1));
            let problem = syntax_error(format!("expected {expected}, but the formula ends"));
            return problem.within(last..self.end).into();
        };
        let is_digit = |c: char| c.is_ascii_digit();
        let (before, after) = (&self.text[..range.start], &self.text[range.end..]);
        let problem = if *token == Token::Punct(",")
            && before.ends_with(is_digit)
            && after.starts_with(is_digit)
        {
            Problem::decimal_comma()
        } else {
            syntax_error(format!("expected {expected}, found `{}`", &self.text[range.clone()]))
        };
        problem.within(range.clone()).into()
    }

    /// Takes operators that bind more tightly than `min_precedence`.
    fn expression(&mut self, min_precedence: u8, nesting: usize) -> Parsed<Expr<'a>> {
        if nesting > MAX_DEPTH {
            return Err(too_deep());
        }
        let mut left = self.operand(nesting + 1)?;
        let mut compared = false;
        while let Some((token, range)) = self.tokens.peek()
            && let Some((operator, precedence)) =
                operator(token).filter(|&(_, precedence)| precedence > min_precedence)
        {
            if compared && precedence == COMPARISON_PRECEDENCE {
                let problem =
                    syntax_error("comparisons do not chain").help("write `a < b and b < c`");
                return Err(problem.within(range.clone()).into());
            }
            compared = precedence == COMPARISON_PRECEDENCE;
            self.take_if(|_| true);
            let right = self.expression(precedence, nesting + 1)?;
            let range = left.range.start..self.end;
            left = Expr::new(ExprKind::Binary(operator, [left, right].into()), range)?;
        }
        Ok(left)
    }

    fn operand(&mut self, nesting: usize) -> Parsed<Expr<'a>> {
        let starts = |token: &Token<'_>| {
            matches!(token, Token::Punct("(" | "-" | "+"))
                || !matches!(token, Token::Punct(_) | Token::Word("and" | "or"))
        };
        let Some((token, range)) = self.take_if(starts) else {
            return Err(self.unexpected("a number or a name"));
        };
        let kind = match token {
            Token::Number(literal) => ExprKind::Number(literal),
            Token::Quoted(name) => ExprKind::Quoted(name),
            Token::Word("not") => ExprKind::Not(self.expression(NOT_PRECEDENCE, nesting)?.into()),
            Token::Word(name) if self.take("(") => ExprKind::Call(name, self.arguments(nesting)?),
            Token::Word(word) => ExprKind::Word(word),
            Token::Punct("-") => {
                ExprKind::Negate(self.expression(UNARY_PRECEDENCE, nesting)?.into())
            }
            Token::Punct("+") => return self.expression(UNARY_PRECEDENCE, nesting),
            Token::Punct(_) => {
                let inner = self.expression(0, nesting)?;
                return if self.take(")") { Ok(inner) } else { Err(self.unexpected("`)`")) };
            }
        };
        let operand = Expr::new(kind, range.start..self.end)?;
        self.member(operand)
    }

    fn member(&mut self, owner: Expr<'a>) -> Parsed<Expr<'a>> {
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
        Expr::new(ExprKind::Member(owner.into(), segments.join("."), start..self.end), range)
    }

    fn arguments(&mut self, nesting: usize) -> Parsed<Vec<Expr<'a>>> {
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
    let (Token::Word(text) | Token::Punct(text)) = *token else { return None };
    Some(match text {
        "or" => (Operator::Or, 1),
        "and" => (Operator::And, 2),
        "<" => (Operator::Less, COMPARISON_PRECEDENCE),
        "<=" => (Operator::LessOrEqual, COMPARISON_PRECEDENCE),
        ">" => (Operator::Greater, COMPARISON_PRECEDENCE),
        ">=" => (Operator::GreaterOrEqual, COMPARISON_PRECEDENCE),
        "==" => (Operator::Equal, COMPARISON_PRECEDENCE),
        "!=" => (Operator::NotEqual, COMPARISON_PRECEDENCE),
        "+" => (Operator::Add, 5),
        "-" => (Operator::Subtract, 5),
        "*" => (Operator::Multiply, 6),
        "/" => (Operator::Divide, 6),
        _ => return None,
    })
}
