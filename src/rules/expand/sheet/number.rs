//! A cell as a number, in the ways that spreadsheets show one.

use alloc::boxed::Box;
use alloc::format;
use alloc::string::String;

use crate::diagnostic::{Code, Problem};
use crate::formula::{self, canonical};

/// Separators of thousands that can be taken for nothing else.
const GAPS: [char; 6] = [' ', '\u{a0}', '\u{202f}', '\u{2009}', '\'', '’'];

/// Why a cell is no number. The caller says which cell.
pub(super) type Fault = Box<Problem>;

/// The text of one number or time in a formula. Nothing else can come of it, whatever the cell has.
pub(super) fn number(cell: &str, has_decimal_comma: bool) -> Result<String, Fault> {
    let unsigned = cell.strip_prefix(['-', '−', '–']);
    let sign = if unsigned.is_some() { "-" } else { "" };
    let unsigned = unsigned.or(cell.strip_prefix('+')).unwrap_or(cell).trim_start();
    let end = unsigned.rfind(|it: char| it.is_ascii_digit()).ok_or_else(no_number)?;
    let (digits, suffix) = unsigned.split_at(end + 1);
    let (mantissa, exponent) = digits.split_at(digits.find(['e', 'E']).unwrap_or(digits.len()));
    let is_exponent = exponent.is_empty() || exponent[1..].parse::<i16>().is_ok();
    let is_digits =
        mantissa.chars().all(|it| it.is_ascii_digit() || ".,".contains(it) || GAPS.contains(&it));
    let suffix = suffix.trim_start();
    if !is_exponent || !is_digits || !["", "%", "s", "ms", "t"].contains(&suffix) {
        return Err(no_number());
    }
    let mantissa = decimal(mantissa, has_decimal_comma)?;
    let text = match suffix {
        "%" if exponent.is_empty() => format!("{sign}{}", canonical(&format!("{mantissa}e-2"))),
        _ => format!("{sign}{mantissa}{exponent}{suffix}"),
    };
    match formula::Cell::new(&text, 1, false) {
        Ok(_) => Ok(text),
        Err(problem) if problem.code == Code::OutOfRange => {
            Err(Problem { help: problem.help, ..Problem::new(Code::OutOfRange, "is out of range") }
                .into())
        }
        Err(_) => Err(no_number()),
    }
}

/// Digits with at most one point.
fn decimal(text: &str, has_decimal_comma: bool) -> Result<String, Fault> {
    let is_dotted = is_grouped(text, &['.']);
    let (whole, fraction) = match text.split_once(',') {
        Some(_) if !has_decimal_comma => return Err(ambiguous("comma")),
        Some((whole, fraction)) if is_grouped(whole, &['.']) => (whole.replace('.', ""), fraction),
        Some((whole, fraction)) => (whole.into(), fraction),
        None if has_decimal_comma && is_dotted => return Err(ambiguous("point")),
        None => text
            .split_once('.')
            .map_or((text.into(), ""), |(whole, fraction)| (whole.into(), fraction)),
    };
    let whole: String = if is_grouped(&whole, &GAPS) { whole.replace(GAPS, "") } else { whole };
    if !whole.bytes().chain(fraction.bytes()).all(|byte| byte.is_ascii_digit()) {
        return Err(no_number());
    }
    Ok(if fraction.is_empty() { whole } else { format!("{whole:0>1}.{fraction}") })
}

/// Whether it is a whole number in groups of three, such as `12.500`.
fn is_grouped(text: &str, separators: &[char]) -> bool {
    let Some((first, rest)) = text.split_once(separators) else { return false };
    (1..=3).contains(&first.len())
        && !first.starts_with('0')
        && rest.split(separators).all(|it| it.len() == 3)
}

fn no_number() -> Fault {
    let help = "a cell in a formula is one number or time, such as `12`, `1.5s` or `15%`";
    Problem::new(Code::WrongType, "is not a number").help(help).into()
}

fn ambiguous(mark: &str) -> Fault {
    let message = format!("is ambiguous: its {mark} may be a decimal mark, or separate thousands");
    let help = "write no separator of thousands, and decimals with a point, or with a comma in a \
                file that is separated by semicolons";
    Problem::new(Code::DecimalComma, message).help(help).into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_ways_to_show_a_number_give_that_number() {
        let plain = [
            ("+7", "7"),
            ("−2.5", "-2.5"),
            (".5", "0.5"),
            ("15 %", "0.15"),
            ("-2.5%", "-0.025"),
            ("1.5E+03", "1.5E+03"),
            ("250 ms", "250ms"),
            ("1\u{202f}500", "1500"),
            ("1.500", "1.500"),
        ];
        for (cell, text) in plain {
            assert_eq!(number(cell, false).as_deref(), Ok(text));
        }
        let continental =
            [("1,500", "1.500"), ("1.500,25", "1500.25"), ("0.125", "0.125"), ("7.5s", "7.5s")];
        for (cell, text) in continental {
            assert_eq!(number(cell, true).as_deref(), Ok(text));
        }
    }

    #[test]
    fn all_else_is_refused_with_its_cause() {
        let code = |cell, comma| number(cell, comma).unwrap_err().code;
        for cell in [
            "1 + 1", "5) * (9", "--5", "1-2", "1 2", "e5", "5e", "1.2.3", "$5", "#N/A", "5m",
            "level",
        ] {
            assert_eq!([code(cell, false), code(cell, true)], [Code::WrongType; 2], "{cell}");
        }
        assert_eq!([code("1,500", false), code("1.500", true)], [Code::DecimalComma; 2]);
        assert_eq!(code("1,2,3", true), Code::WrongType);
        assert_eq!(code("1e12", false), Code::OutOfRange);
    }
}
