//! Names that need no declaration.

use xxhash_rust::{const_xxh3, xxh3};

/// The name of a cue, hook, signal, calc, param or key, held as a hash of its text.
///
/// It is the same under any rules, so it can be a constant:
/// `const LOOSE: Name = Name::new("Loose");`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Name(u64);

impl Name {
    /// The key under which abilities are granted when none is given.
    pub const DEFAULT_KEY: Self = Self::new("default");

    /// The name with this text. Letter case matters.
    pub const fn new(text: &str) -> Self {
        Self(const_xxh3::xxh3_64(text.as_bytes()))
    }

    /// The hash, which is the same on every platform and in every version.
    pub const fn to_bits(self) -> u64 {
        self.0
    }

    /// The name that gave `bits`.
    pub const fn from_bits(bits: u64) -> Self {
        Self(bits)
    }
}

impl From<&str> for Name {
    fn from(text: &str) -> Self {
        Self(xxh3::xxh3_64(text.as_bytes()))
    }
}

impl PartialEq<&str> for Name {
    fn eq(&self, text: &&str) -> bool {
        *self == Self::from(*text)
    }
}
