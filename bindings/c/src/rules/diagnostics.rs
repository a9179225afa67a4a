//! Errors and warnings in rules, with their places.

use std::mem::MaybeUninit;

use lockcast as lc;

use super::Rules;
use crate::boundary::{Room, Status, Text, Texts, create, given, guard, last_diagnostics};

/// One error or warning. Its texts last as long as its list.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Diagnostic {
    /// All of it on one line, as a compiler would print it.
    pub text: Text,
    /// Its stable code, such as "unknown_key".
    pub code: Text,
    /// What is wrong.
    pub message: Text,
    /// How to put it right, or null.
    pub help: Text,
    /// The nearest valid name or key, or null.
    pub suggestion: Text,
    /// The definition and key, such as "effects.Burn.duration". It is empty for a whole file.
    pub path: Text,
    /// The file's path or the name that its text was given. It is null if there is no place.
    pub file: Text,
    /// The line on which it starts, from 1, or 0 if there is no place.
    pub line: u32,
    /// The column at which it starts, in characters from 1.
    pub column: u32,
    /// The line on which it ends.
    pub end_line: u32,
    /// The column just past its end.
    pub end_column: u32,
    /// Whether rules load in spite of it.
    pub is_warning: bool,
}

/// A list of errors or warnings, in order of file and line.
pub struct Diagnostics {
    items: Vec<Diagnostic>,
    _texts: Texts,
}

impl Diagnostics {
    fn of(diagnostics: &[lc::Diagnostic]) -> Self {
        let mut texts = Texts::default();
        let place = |at: Option<&lc::Location>| {
            at.map_or((0, 0), |at| (at.line() as u32, at.column() as u32))
        };
        let items = diagnostics.iter().map(|it| {
            let (line, column) = place(it.location());
            let (end_line, end_column) = place(it.location().map(lc::Location::end).as_ref());
            Diagnostic {
                text: texts.keep(&it.to_string()),
                code: texts.keep(it.code().code()),
                message: texts.keep(it.message()),
                help: texts.keep_any(it.help()),
                suggestion: texts.keep_any(it.suggestion()),
                path: texts.keep(&it.path()),
                file: texts.keep_any(it.location().map(lc::Location::file)),
                line,
                column,
                end_line,
                end_column,
                is_warning: it.is_warning(),
            }
        });
        Self { items: items.collect(), _texts: texts }
    }
}

/// The diagnostics of this thread's last error. Only an error in loading has any.
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_error_diagnostics(
    out: Option<&mut MaybeUninit<*mut Diagnostics>>,
) -> Status {
    create(out, || Ok(Diagnostics::of(&last_diagnostics())))
}

/// What is valid in the rules but probably a mistake.
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_rules_warnings(
    rules: Option<&Rules>,
    out: Option<&mut MaybeUninit<*mut Diagnostics>>,
) -> Status {
    create(out, || Ok(Diagnostics::of(given(rules, "rules")?.0.warnings())))
}

/// The errors or warnings in a list.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lockcast_diagnostics_items(
    diagnostics: Option<&Diagnostics>,
    items: *mut Diagnostic,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> Status {
    // SAFETY: the caller gives room for `capacity`.
    let room = unsafe { Room::new(items, capacity, count) };
    guard(|| room.fill(given(diagnostics, "diagnostics")?.items.iter().copied()))
}

/// Frees it, and its texts. Null is left alone.
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_diagnostics_free(diagnostics: Option<Box<Diagnostics>>) {
    drop(diagnostics);
}
