//! A formula's text as tokens, and the one spelling of them that a fingerprint hashes.

use alloc::boxed::Box;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::ops::Range;

use unicode_ident::{is_xid_continue, is_xid_start};

use super::literal::{Literal, Unit};
use crate::diagnostic::{Code, Problem};

/// The most numbers, names and signs in one formula.
const MAX_TOKENS: usize = 4096;
/// The first match wins, so `<=` must come before `<`.
const PUNCTUATION: [&str; 14] =
    ["<=", ">=", "==", "!=", "<", ">", "+", "-", "*", "/", "(", ")", ",", "."];
pub(crate) const CURLY_QUOTES: [char; 8] = ['‘', '’', '“', '”', '„', '‚', '«', '»'];

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Token<'a> {
    Number(Literal),
    Word(&'a str),
    Quoted(&'a str),
    Punct(&'static str),
}

pub(super) type Tokens<'a> = Vec<(Token<'a>, Range<usize>)>;
pub(super) type Parsed<T> = Result<T, Box<Problem>>;

pub(super) fn tokens(text: &str) -> Parsed<Tokens<'_>> {
    let mut tokens = Tokens::new();
    let mut rest = text.trim_start();
    while let Some(first) = rest.chars().next() {
        if tokens.len() == MAX_TOKENS {
            let message =
                format!("a formula may have {MAX_TOKENS} numbers, names and signs at most");
            return Err(Problem::new(Code::TooLarge, message).into());
        }
        let start = text.len() - rest.len();
        let (token, length) = token(first, rest);
        let range = start..start + length;
        tokens.push((token.map_err(|problem| problem.within(range.clone()))?, range));
        rest = rest[length..].trim_start();
    }
    Ok(tokens)
}

/// The token at the start of `rest`, and its length.
fn token(first: char, rest: &str) -> (Parsed<Token<'_>>, usize) {
    if rest.strip_prefix('.').unwrap_or(rest).starts_with(|c: char| c.is_ascii_digit()) {
        number(rest)
    } else if first == '_' || is_xid_start(first) {
        let word = word(rest);
        (Ok(Token::Word(word)), word.len())
    } else if first == '\'' || first == '"' {
        match rest[1..].split_once(first) {
            Some((name, _)) => (Ok(Token::Quoted(name)), name.len() + 2),
            None => (Err(syntax_error("this quote is never closed").into()), rest.len()),
        }
    } else if let Some(punct) = PUNCTUATION.into_iter().find(|punct| rest.starts_with(punct)) {
        (Ok(Token::Punct(punct)), punct.len())
    } else {
        (Err(unexpected_character(first).into()), first.len_utf8())
    }
}

fn word(text: &str) -> &str {
    &text[..text.find(|c| !is_xid_continue(c)).unwrap_or(text.len())]
}

fn number(text: &str) -> (Parsed<Token<'_>>, usize) {
    let (literal, length) = Literal::scan(text);
    let digits = &text[..length];
    let Some(mut literal) = literal else {
        return (Err(Literal::out_of_range().into()), length);
    };
    let after = text[length..].trim_start();
    let gap = text.len() - after.len();
    if after.starts_with('%') && !after[1..].trim_start().starts_with(is_xid_continue) {
        let problem = Problem::new(Code::Percent, format!("`{digits}%` is not a number"));
        let help = format!("write a share as a decimal: `{}`", literal.hundredth());
        return (Err(problem.help(help).into()), gap + 1);
    }
    match word(after) {
        "" | "and" | "or" => (Ok(Token::Number(literal)), length),
        suffix if suffix.starts_with(|c: char| c.is_ascii_digit()) => {
            let problem = syntax_error("a number may not have a space in it");
            (Err(problem.into()), gap + suffix.len())
        }
        suffix => {
            literal.unit = Unit::from_suffix(suffix);
            let token = literal.unit.map(|_| Token::Number(literal)).ok_or_else(|| {
                let help = format!(
                    "the units are `{digits}s`, `{digits}ms` and `{digits}t` (ticks); to multiply, write `*`"
                );
                syntax_error(format!("`{suffix}` is not a unit of time")).help(help).into()
            });
            (token, gap + suffix.len())
        }
    }
}

pub(super) fn syntax_error(message: impl Into<String>) -> Problem {
    Problem::new(Code::FormulaSyntax, message)
}

fn unexpected_character(character: char) -> Problem {
    if CURLY_QUOTES.contains(&character) {
        return Problem::curly_quote(character, '\'');
    }
    let problem =
        syntax_error(format!("`{}` has no meaning in a formula", character.escape_debug()));
    let meant = match character {
        '&' => "and",
        '|' => "or",
        '!' => "not",
        '=' => "==",
        '^' => "pow(x, y)",
        '%' => "mod(x, y)",
        '?' => "if(condition, a, b)",
        '×' | '·' => "*",
        '÷' => "/",
        '−' | '–' | '—' => "-",
        '≤' => "<=",
        '≥' => ">=",
        '≠' => "!=",
        ';' | '，' => ",",
        _ => return problem,
    };
    problem.help(format!("write `{meant}`"))
}

/// The same formula with no white space that it can do without, and its numbers and quotes spelt
/// one way. Text that cannot be tokenised stays as it is.
pub(crate) fn canonical(text: &str) -> String {
    let Ok(tokens) = tokens(text) else { return text.into() };
    let tokens = match &tokens[..] {
        [(Token::Punct("+"), _), rest @ ..] if matches!(rest, [(Token::Number(_), _)]) => rest,
        all => all,
    };
    if matches!(tokens, [(Token::Number(literal), _)] if literal.is_zero()) {
        return "0".into();
    }
    let mut text = String::new();
    let mut after_word = false;
    for (token, _) in tokens {
        let is_word = matches!(token, Token::Number(_) | Token::Word(_));
        if is_word && after_word {
            text.push(' ');
        }
        after_word = is_word;
        match token {
            Token::Number(literal) => text += &format!("{literal}"),
            Token::Word(word) | Token::Punct(word) => text += word,
            Token::Quoted(name) if name.contains('\'') => text += &format!("\"{name}\""),
            Token::Quoted(name) => text += &format!("'{name}'"),
        }
    }
    text
}

/// The name of each function that a formula calls. Text that is no formula calls none.
pub(crate) fn called_functions(text: &str) -> impl Iterator<Item = &str> {
    let tokens = tokens(text).unwrap_or_default();
    (1..tokens.len()).filter_map(move |at| match (&tokens[at - 1].0, &tokens[at].0) {
        (Token::Word(name), Token::Punct("(")) => Some(*name),
        _ => None,
    })
}

#[cfg(test)]
mod tests {
    use super::canonical;

    #[test]
    fn spellings_of_one_formula_have_one_canonical_text() {
        assert_eq!(canonical(" 1.50 s *\n source . Haste "), "1.5s*source.Haste");
        assert_eq!(canonical("not has( self,\"A b\" ) and 1e3"), "not has(self,'A b')and 1000");
        assert_eq!(canonical("+.50"), "0.5");
        assert_eq!(canonical("0.0 ms"), "0");
        assert_eq!(canonical("1_000.0e-5"), "0.01");
    }
}
