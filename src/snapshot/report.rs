//! What did not fit the rules. A load refuses the first such thing, and a migration lists them all.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use super::{SnapshotError, label};
use crate::state::State;
use crate::vocabulary::Entity;

/// All that [`World::migrate`](crate::World::migrate) had to change. It displays a line for each.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct MigrationReport {
    /// Each change, in the order in which it was made.
    pub changes: Vec<MigrationChange>,
}

/// One thing that a migration repaired or dropped.
///
/// Its texts are for people, and their wording may change.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct MigrationChange {
    /// Whose it was, unless it was the whole world's.
    pub entity: Option<Entity>,
    /// Which row, in the words of a [`Difference`](crate::Difference).
    pub what: String,
    /// Whether the row is gone, and not only altered or added.
    pub dropped: bool,
    /// Why it did not fit.
    pub reason: String,
}

impl fmt::Display for MigrationChange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let verb = if self.dropped { "dropped" } else { "repaired" };
        let row = label::owned(self.entity.map(Entity::index), &self.what);
        write!(f, "{verb} {row}: {}", self.reason)
    }
}

impl fmt::Display for MigrationReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.changes.iter().try_for_each(|change| writeln!(f, "{change}"))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Remedy {
    Repair,
    Drop,
    /// No rules could have given this row, so a migration refuses it too.
    None,
}

pub(super) struct Findings {
    pub migrating: bool,
    /// Owners are indices at first, since an entity's row is read after some that it owns.
    changes: Vec<(Option<u32>, MigrationChange)>,
    named: usize,
}

pub(super) fn impossible(owner: Option<u32>, what: &str, reason: &str) -> SnapshotError {
    SnapshotError::Impossible(format!("{}: {reason}", label::owned(owner, what)))
}

impl Findings {
    pub(super) fn new(migrating: bool) -> Self {
        Self { migrating, changes: Vec::new(), named: 0 }
    }

    pub(super) fn len(&self) -> usize {
        self.changes.len()
    }

    pub(super) fn note(
        &mut self,
        remedy: Remedy,
        owner: Option<u32>,
        what: &str,
        reason: &str,
    ) -> Result<(), SnapshotError> {
        if remedy == Remedy::None || !self.migrating {
            return Err(impossible(owner, what, reason));
        }
        let (what, dropped, reason) = (what.into(), remedy == Remedy::Drop, reason.into());
        self.changes.push((owner, MigrationChange { entity: None, what, dropped, reason }));
        Ok(())
    }

    /// Turns the indices noted so far into handles. Call it before an entity is removed.
    pub(super) fn name_owners(&mut self, state: &State) {
        for (owner, change) in &mut self.changes[self.named..] {
            change.entity = owner.and_then(|index| state.entity_at(index));
        }
        self.named = self.changes.len();
    }

    pub(super) fn finish(mut self, state: &State) -> MigrationReport {
        self.name_owners(state);
        MigrationReport { changes: self.changes.into_iter().map(|(_, change)| change).collect() }
    }
}
