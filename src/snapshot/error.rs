//! Why a snapshot does not load.

use alloc::format;
use alloc::string::{String, ToString};

use crate::codec::Malformed;
use crate::diagnostic::LoadError;

/// Why a snapshot does not load. No world was made or changed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SnapshotError {
    /// The bytes do not start as a snapshot does.
    #[error("these bytes are not a lockcast snapshot")]
    NotASnapshot,
    /// The end is missing.
    #[error("the snapshot is truncated")]
    Truncated,
    /// The bytes are not as they were written.
    #[error("the snapshot is corrupt: {0}")]
    Corrupt(String),
    /// It is intact, but has a format, a kind of row or a field that this version lacks.
    #[error("the snapshot needs a newer lockcast: {0}")]
    Newer(String),
    /// It was taken under other rules. [`World::migrate`](crate::World::migrate) can open it.
    #[error("the snapshot was made with other rules: {saved:016x}, and these are {given:016x}")]
    #[non_exhaustive]
    OtherRules {
        /// The fingerprint in the snapshot.
        saved: u64,
        /// The fingerprint of the rules that it was to load under.
        given: u64,
    },
    /// It describes a world that these rules could never reach. The text names the row, and why.
    #[error("the snapshot holds an impossible state: {0}")]
    Impossible(String),
    /// [`World::open`](crate::World::open) was given a snapshot that does not carry its rules.
    #[error("the snapshot does not carry its rules")]
    NoRules,
    /// The rules that it carries do not load.
    #[error("the rules in the snapshot do not load: {0}")]
    BadRules(LoadError),
    /// A migration needs a `calc` that [`Game::supplies`](crate::Game::supplies) denies.
    #[error("the rules call calc('{0}'), which the game does not supply")]
    MissingCalc(String),
}

impl SnapshotError {
    pub(super) fn corrupt(reason: &str) -> Self {
        Self::Corrupt(reason.into())
    }
}

/// The hashes have held by the time that rows are read, so these bytes are as someone wrote them.
impl From<Malformed> for SnapshotError {
    fn from(fault: Malformed) -> Self {
        match fault {
            Malformed::UnknownField { record } => {
                Self::Newer(format!("it has an unknown field or variant of {record}"))
            }
            Malformed::UnknownName(_) => Self::Impossible(fault.to_string()),
            Malformed::Truncated => Self::corrupt("a length runs past the end"),
            Malformed::Invalid(_) | Malformed::MissingField { .. } => {
                Self::Corrupt(fault.to_string())
            }
        }
    }
}
