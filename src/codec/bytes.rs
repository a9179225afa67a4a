//! Numbers and names as bytes.

use alloc::format;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;

use hashbrown::HashMap;

use crate::rules::Rules;
use crate::rules::tables::{Script, Tables};

/// Why bytes could not be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Malformed {
    #[error("the bytes end too soon")]
    Truncated,
    #[error("{0}")]
    Invalid(&'static str),
    #[error("{record} has a field or variant that is unknown or out of order")]
    UnknownField { record: &'static str },
    #[error("{record} lacks its {field}")]
    MissingField { record: &'static str, field: &'static str },
    #[error("the rules have no {0}")]
    UnknownName(String),
}

/// Writes variable-length numbers, and byte strings. A repeated string is written as a reference to
/// the first.
pub(crate) struct Writer<'a> {
    pub rules: &'a Tables,
    bytes: Vec<u8>,
    strings: HashMap<Vec<u8>, u64>,
}

impl<'a> Writer<'a> {
    pub(crate) fn new(rules: &'a Tables) -> Self {
        Self { rules, bytes: Vec::new(), strings: HashMap::new() }
    }

    pub(crate) fn finish(self) -> Vec<u8> {
        self.bytes
    }

    pub(crate) fn number(&mut self, mut value: u64) {
        while value >= 0x80 {
            self.bytes.push(value as u8 | 0x80);
            value >>= 7;
        }
        self.bytes.push(value as u8);
    }

    /// 0, the length and the bytes; or, from 1, which earlier string it repeats.
    pub(crate) fn string(&mut self, string: &[u8]) {
        if let Some(&earlier) = self.strings.get(string) {
            return self.number(earlier);
        }
        self.strings.insert(string.to_vec(), self.strings.len() as u64 + 1);
        self.number(0);
        self.number(string.len() as u64);
        self.bytes.extend_from_slice(string);
    }
}

/// Reads what a [`Writer`] wrote.
///
/// A name that the rules lack is not an error here, so that a migration can drop just the row
/// that has it. The value read is then a placeholder, which must not be used: ask
/// [`Reader::take_unknown`] after each row.
pub(crate) struct Reader<'a> {
    pub rules: &'a Rules,
    rest: &'a [u8],
    strings: Vec<&'a [u8]>,
    scripts: HashMap<&'a [u8], Option<Arc<Script>>>,
    unknown: Option<String>,
    /// Unknown names that were left out of an `Option` or a list, with no other loss.
    pub dropped_names: Vec<String>,
    /// Whether a name that is some definition's `was` stands for that definition.
    pub follows_renames: bool,
    /// Whether a rename was followed, so that rows may be out of their order by name.
    pub has_renamed: bool,
}

impl<'a> Reader<'a> {
    pub(crate) fn new(rules: &'a Rules, bytes: &'a [u8]) -> Self {
        Self {
            rules,
            rest: bytes,
            strings: Vec::new(),
            scripts: HashMap::new(),
            unknown: None,
            dropped_names: Vec::new(),
            follows_renames: false,
            has_renamed: false,
        }
    }

    pub(crate) fn number(&mut self) -> Result<u64, Malformed> {
        let mut value = 0;
        for shift in (0..64).step_by(7) {
            let (&byte, rest) = self.rest.split_first().ok_or(Malformed::Truncated)?;
            self.rest = rest;
            let bits = u64::from(byte & 0x7f);
            if bits << shift >> shift != bits {
                break;
            }
            value |= bits << shift;
            if byte < 0x80 {
                return Ok(value);
            }
        }
        Err(Malformed::Invalid("a number is too large"))
    }

    /// The length of a string or list. Each item takes at least a byte, so a length greater than
    /// the bytes left is refused before anything is allocated.
    pub(crate) fn length(&mut self) -> Result<usize, Malformed> {
        let length = usize::try_from(self.number()?).ok();
        length.filter(|&length| length <= self.rest.len()).ok_or(Malformed::Truncated)
    }

    pub(crate) fn string(&mut self) -> Result<&'a [u8], Malformed> {
        if let Some(earlier) = self.number()?.checked_sub(1) {
            let found = usize::try_from(earlier).ok().and_then(|at| self.strings.get(at).copied());
            return found.ok_or(Malformed::Invalid("a name repeats one that was never given"));
        }
        let length = self.length()?;
        let (string, rest) = self.rest.split_at(length);
        self.rest = rest;
        self.strings.push(string);
        Ok(string)
    }

    pub(crate) fn text(&mut self) -> Result<&'a str, Malformed> {
        str::from_utf8(self.string()?).map_err(|_| Malformed::Invalid("a name is not UTF-8"))
    }

    /// Compiles an action of the game's, once however often it is named.
    pub(crate) fn script(&mut self, source: &'a [u8]) -> Option<Arc<Script>> {
        let compile = || self.rules.script_from_source(source).ok().map(Arc::new);
        self.scripts.entry(source).or_insert_with(compile).clone()
    }

    /// A long name is cut short, because one byte can repeat it and each repeat keeps a copy.
    pub(crate) fn note_unknown(&mut self, noun: &str, name: &str) {
        const MAX_BYTES: usize = 96;
        let (start, rest) = name.split_at(name.floor_char_boundary(MAX_BYTES));
        let more = if rest.is_empty() { "" } else { "..." };
        self.unknown.get_or_insert_with(|| format!("{noun} {start}{more}"));
    }

    /// The first unknown name since the last call, such as `effect Burn`.
    pub(crate) fn take_unknown(&mut self) -> Option<String> {
        self.unknown.take()
    }

    /// Reads a `T`, or gives `None` if it is [droppable](super::Field::DROPPABLE) and has an
    /// unknown name.
    pub(crate) fn read_or_drop<T: super::Field>(&mut self) -> Result<Option<T>, Malformed> {
        if !T::DROPPABLE {
            return T::read(self).map(Some);
        }
        let earlier = self.unknown.take();
        let value = T::read(self)?;
        let unknown = core::mem::replace(&mut self.unknown, earlier);
        let value = unknown.is_none().then_some(value);
        self.dropped_names.extend(unknown);
        Ok(value)
    }

    /// Checks that every byte was read, and that every name was known.
    pub(crate) fn finish(mut self) -> Result<(), Malformed> {
        match self.take_unknown().or(self.dropped_names.pop()) {
            Some(name) => Err(Malformed::UnknownName(name)),
            None if self.rest.is_empty() => Ok(()),
            None => Err(Malformed::Invalid("there are bytes past the end")),
        }
    }
}
