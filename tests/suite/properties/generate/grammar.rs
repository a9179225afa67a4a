//! Expands `grammar.txt` into random rules.
//!
//! A line at the margin names a symbol, and the indented lines under it are its choices, which
//! `3x` makes three times as likely. In a choice, `$name` is a symbol, `$1..5` is a whole number,
//! `<30 text>` is there 30 times in 100, and `;` ends a line.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::Dice;

static CHOICES: LazyLock<HashMap<&str, Vec<&str>>> = LazyLock::new(|| {
    let mut choices: HashMap<_, Vec<_>> = HashMap::new();
    let mut symbol = "";
    for line in include_str!("grammar.txt").lines() {
        let Some(choice) = line.strip_prefix("  ") else {
            symbol = line;
            continue;
        };
        let weighted = choice.split_once("x ").and_then(|(n, rest)| Some((n.parse().ok()?, rest)));
        let (weight, choice) = weighted.unwrap_or((1, choice));
        choices.entry(symbol).or_default().extend(std::iter::repeat_n(choice, weight));
    }
    choices
});

pub fn expand(template: &str, dice: &mut Dice) -> String {
    let mut out = String::new();
    write(template, dice, &mut out);
    out
}

fn write(mut text: &str, dice: &mut Dice, out: &mut String) {
    while let Some(at) = text.find(['$', '<', ';']) {
        out.push_str(&text[..at]);
        let rest = &text[at + 1..];
        text = match &text[at..=at] {
            "$" => substitute(rest, dice, out),
            "<" => maybe(rest, dice, out),
            _ => {
                out.push('\n');
                rest
            }
        };
    }
    out.push_str(text);
}

/// Like `maybe`, it gives the text after what it expands.
fn substitute<'a>(text: &'a str, dice: &mut Dice, out: &mut String) -> &'a str {
    if let Some((low, rest)) = number(text) {
        let (high, rest) = rest.strip_prefix("..").and_then(number).expect("a range");
        out.push_str(&dice.between(low, high).to_string());
        return rest;
    }
    let end = text.find(|c: char| !c.is_ascii_alphabetic() && c != '_').unwrap_or(text.len());
    let (symbol, rest) = text.split_at(end);
    let choices = CHOICES.get(symbol).unwrap_or_else(|| panic!("the grammar has no {symbol}"));
    write(dice.pick(choices), dice, out);
    rest
}

fn maybe<'a>(text: &'a str, dice: &mut Dice, out: &mut String) -> &'a str {
    let (percent, text) = number(text).expect("a percentage");
    let mut depth = 1;
    let end = text.find(|c| {
        depth += i32::from(c == '<') - i32::from(c == '>');
        depth == 0
    });
    let end = end.expect("a closing bracket");
    if dice.chance(percent) {
        write(&text[1..end], dice, out);
    }
    &text[end + 1..]
}

fn number(text: &str) -> Option<(i32, &str)> {
    let end = text.find(|c: char| !c.is_ascii_digit() && c != '-').unwrap_or(text.len());
    Some((text[..end].parse().ok()?, &text[end..]))
}
