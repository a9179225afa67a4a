//! What makes a name.

use alloc::format;
use alloc::string::String;

use unicode_normalization::UnicodeNormalization;

use crate::diagnostic::{Code, Problem};
use crate::formula::CURLY_QUOTES;

/// The most bytes in a name.
const MAX_NAME_BYTES: usize = 256;

/// Unicode NFC. An accented letter can be saved as one character or as two, and both must give the
/// same name.
pub(crate) fn to_nfc(text: &str) -> String {
    if text.is_ascii() { text.into() } else { text.nfc().collect() }
}

/// What is wrong with a name, if anything.
pub(crate) fn check_name(name: &str) -> Option<Problem> {
    if name.len() > MAX_NAME_BYTES || to_nfc(name).len() > MAX_NAME_BYTES {
        let message = format!("a name may be {MAX_NAME_BYTES} bytes long at most");
        Some(Problem::new(Code::TooLarge, message))
    } else if name.is_empty() {
        Some(Problem::new(Code::BadName, "a name may not be empty"))
    } else if name.contains(|c: char| c.is_control() || c == '\u{200b}' || c == '\u{feff}') {
        Some(Problem::new(Code::BadName, format!("the name {name:?} has an invisible character")))
    } else if name.trim() != name {
        let problem = Problem::new(Code::BadName, format!("the name {name:?} has space around it"));
        Some(problem.suggest(name, Some(name.trim())))
    } else if name.starts_with(CURLY_QUOTES) && name.ends_with(CURLY_QUOTES) {
        Some(Problem::new(Code::CurlyQuotes, format!("the name {name} is in curly quotes")))
    } else {
        None
    }
}
