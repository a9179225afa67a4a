//! The keys that lead to a value.

use alloc::borrow::Cow;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt::{self, Write};

use super::escape::escape_controls;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum PathSegment {
    Key(Cow<'static, str>),
    /// A place in a list. One item without brackets is at 0.
    Index(usize),
    /// A member of a set, which has no place of its own.
    Member(String),
}

impl PathSegment {
    pub(crate) fn key(key: &str) -> Self {
        Self::Key(String::from(key).into())
    }
}

impl From<&'static str> for PathSegment {
    fn from(key: &'static str) -> Self {
        Self::Key(key.into())
    }
}

impl From<&String> for PathSegment {
    fn from(key: &String) -> Self {
        Self::key(key)
    }
}

impl From<usize> for PathSegment {
    fn from(index: usize) -> Self {
        Self::Index(index)
    }
}

/// Shown as `effects."Effect.Burn".on_apply[0]`. Snapshots name actions and listeners this way,
/// so the spelling is part of their format.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Path(pub Vec<PathSegment>);

impl Path {
    /// The steps that name a definition, and those within it.
    pub(crate) fn split(&self) -> (&[PathSegment], &[PathSegment]) {
        let single = matches!(self.0.first(), Some(PathSegment::Key(key)) if key == "game" || key == "scenario");
        self.0.split_at(self.0.len().min(if single { 1 } else { 2 }))
    }
}

impl fmt::Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (position, step) in self.0.iter().enumerate() {
            match step {
                PathSegment::Key(key) if position == 0 => write_key(key, f)?,
                PathSegment::Key(key) => f.write_char('.').and_then(|()| write_key(key, f))?,
                PathSegment::Index(index) => write!(f, "[{index}]")?,
                PathSegment::Member(_) => {}
            }
        }
        Ok(())
    }
}

fn write_key(key: &str, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    let plain = |c: char| {
        (!c.is_ascii() && !c.is_control()) || c.is_ascii_alphanumeric() || c == '_' || c == '-'
    };
    if !key.is_empty() && key.chars().all(plain) {
        return f.write_str(key);
    }
    write!(f, "\"{}\"", escape_controls(key.replace('\\', "\\\\").replace('"', "\\\"")))
}
