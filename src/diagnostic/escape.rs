//! Keeping users' text from driving a terminal.

use alloc::format;
use alloc::string::String;

/// Writes each control character as TOML and JSON do, such as `\u001b`.
pub(super) fn escape_controls(text: String) -> String {
    if !text.contains(char::is_control) {
        return text;
    }
    let escape =
        |c: char| if c.is_control() { format!("\\u{:04x}", u32::from(c)) } else { c.into() };
    text.chars().map(escape).collect()
}
