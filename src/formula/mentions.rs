//! What a formula's text names, found without compiling it. A formula with a fault of syntax names
//! nothing, and compiling it reports the fault.

use alloc::string::String;
use alloc::vec::Vec;
use core::ops::Range;

use super::parse::{Expr, ExprKind, parse};
use super::token::{Token, tokens};

/// `owner.name`.
#[derive(Debug)]
pub(crate) struct Member {
    pub name: String,
    /// With its owner.
    pub range: Range<usize>,
    /// It is a whole formula or argument, or in brackets, so no operator is beside it.
    pub stands_alone: bool,
}

/// Each read of something of `owner`'s, such as `const.Range`, from left to right.
pub(crate) fn members(text: &str, owner: &str) -> Vec<Member> {
    let mut found = Vec::new();
    let Some(tokens) = text.contains(owner).then(|| tokens(text).ok()).flatten() else {
        return found;
    };
    let token = |index: usize| tokens.get(index).map(|(token, _)| token);
    for start in (0..tokens.len()).filter(|&start| tokens[start].0 == Token::Word(owner)) {
        let before = start.checked_sub(1).and_then(token);
        let (mut end, mut parts) = (start + 1, Vec::new());
        while let (Some(Token::Punct(".")), Some(Token::Word(part) | Token::Quoted(part))) =
            (token(end), token(end + 1))
        {
            parts.push(*part);
            end += 2;
        }
        // The dot of `row.10` is read as a decimal point.
        if let Some((Token::Number(_), range)) = tokens.get(end).filter(|_| parts.is_empty())
            && let Some(digits) = text[range.clone()].strip_prefix('.')
        {
            parts.push(digits);
            end += 1;
        }
        if !parts.is_empty() && before != Some(&Token::Punct(".")) {
            found.push(Member {
                name: parts.join("."),
                range: tokens[start].1.start..tokens[end - 1].1.end,
                stands_alone: matches!(before, None | Some(Token::Punct("(" | ",")))
                    && matches!(token(end), None | Some(Token::Punct(")" | ","))),
            });
        }
    }
    found
}

/// Whether it means the same beside any operator: it has none outside brackets but a first sign.
pub(crate) fn is_operand(text: &str) -> bool {
    let mut depth = 0_usize;
    tokens(text).unwrap_or_default().iter().enumerate().all(|(index, (token, _))| {
        match token {
            Token::Punct("(") => depth += 1,
            Token::Punct(")") => depth = depth.saturating_sub(1),
            Token::Punct("-" | "+") if index == 0 => {}
            Token::Punct(_) | Token::Word("and" | "or" | "not") => return depth > 0,
            _ => {}
        }
        true
    })
}

/// A name, and where in the formula it is.
pub(crate) type Mention = (String, Range<usize>);

/// The sheet and the column of each `cell`.
pub(crate) fn cell_reads(text: &str) -> Vec<[Mention; 2]> {
    let mut found = Vec::new();
    if text.contains("cell") {
        each_part(text, &mut |expr| {
            if let ExprKind::Call("cell", arguments) = &expr.kind
                && let [sheet, _, column] = &arguments[..]
            {
                found.extend(quoted(sheet).zip(quoted(column)).map(<[_; 2]>::from));
            }
        });
    }
    found
}

/// Whatever in it could be the name of something.
pub(crate) fn names(text: &str) -> Vec<Mention> {
    let mut found = Vec::new();
    each_part(text, &mut |expr| match &expr.kind {
        ExprKind::Word(word) => found.push(((*word).into(), expr.range.clone())),
        ExprKind::Member(owner, name, range) => {
            found.push((name.clone(), range.clone()));
            // An attribute's formula names others bare, and a name may have dots.
            if let ExprKind::Word(first) = owner.kind {
                found.push(([first, name].join("."), expr.range.clone()));
            }
        }
        _ => found.extend(quoted(expr)),
    });
    found
}

fn quoted(expr: &Expr<'_>) -> Option<Mention> {
    let ExprKind::Quoted(name) = expr.kind else { return None };
    Some((name.into(), expr.range.start + 1..expr.range.end - 1))
}

fn each_part(text: &str, visit: &mut impl FnMut(&Expr<'_>)) {
    fn walk(expr: &Expr<'_>, visit: &mut impl FnMut(&Expr<'_>)) {
        visit(expr);
        expr.parts().iter().for_each(|part| walk(part, visit));
    }
    if let Ok(expr) = parse(text) {
        walk(&expr, visit);
    }
}
