//! Snapshots, and what is done with them.

use alloc::vec::Vec;

use super::World;
use crate::host::Game;
use crate::rules::Rules;
use crate::snapshot::{self, Difference, MigrationReport, SnapshotError};

impl World {
    /// All that the future depends on, queued commands included, as bytes that load on any platform
    /// and in every later version. Equal worlds give equal bytes.
    ///
    /// Events and checkpoints are not saved. To roll back, take a [`checkpoint`](Self::checkpoint),
    /// which is far cheaper.
    pub fn snapshot(&self) -> Vec<u8> {
        snapshot::save(&self.view.state, &[])
    }

    /// A [`snapshot`](Self::snapshot) that carries the rules too, so that [`open`](Self::open) needs
    /// nothing else. Whatever reads a snapshot reads this one.
    pub fn snapshot_with_rules(&self) -> Vec<u8> {
        snapshot::save(&self.view.state, &self.rules.to_bytes())
    }

    /// The world that gave a snapshot. The bytes need not be trusted: every row is checked, and
    /// the memory taken is in proportion to their length.
    ///
    /// # Errors
    /// A [`SnapshotError`] that tells truncated, corrupt, newer, other rules and impossible apart.
    pub fn from_snapshot(rules: Rules, bytes: &[u8]) -> Result<Self, SnapshotError> {
        snapshot::load(&rules, bytes).map(Self::from_state)
    }

    /// The world that gave a [`snapshot_with_rules`](Self::snapshot_with_rules), under those rules.
    ///
    /// # Errors
    /// [`SnapshotError::NoRules`], [`SnapshotError::BadRules`], or as for
    /// [`from_snapshot`](Self::from_snapshot).
    pub fn open(bytes: &[u8]) -> Result<Self, SnapshotError> {
        Self::from_snapshot(snapshot::carried_rules(bytes)?, bytes)
    }

    /// Becomes the world that gave a snapshot. Its events and checkpoints are gone.
    ///
    /// # Errors
    /// As for [`from_snapshot`](Self::from_snapshot), and then nothing has changed.
    pub fn load(&mut self, bytes: &[u8]) -> Result<(), SnapshotError> {
        self.view.state = snapshot::load(&self.rules, bytes)?;
        self.view.events.clear();
        self.scratch.trace.clear();
        Ok(())
    }

    /// Opens a snapshot under rules that have changed since, matching definitions by name. It
    /// repairs what it can, drops what it must, and reports each. Every peer gets the same result.
    ///
    /// # Errors
    /// [`SnapshotError::MissingCalc`], or as for [`from_snapshot`](Self::from_snapshot), but never
    /// for other rules. A state is impossible here only if no change of rules explains it.
    pub fn migrate(rules: Rules, bytes: &[u8]) -> Result<(Self, MigrationReport), SnapshotError> {
        Self::migrate_with(rules, bytes, &())
    }

    /// [`migrate`](Self::migrate), for rules whose formulas may ask the game something.
    ///
    /// # Errors
    /// As for [`migrate`](Self::migrate).
    pub fn migrate_with(
        rules: Rules,
        bytes: &[u8],
        game: &impl Game,
    ) -> Result<(Self, MigrationReport), SnapshotError> {
        snapshot::migrate(&rules, bytes, game)
            .map(|(state, report)| (Self::from_state(state), report))
    }

    /// Every row in which this world differs from `other`: first the whole world's, then each
    /// entity's in entity order. Rows are matched by name, so the rules may differ too.
    pub fn diff(&self, other: &Self) -> Vec<Difference> {
        snapshot::diff(&self.view.state, &other.view.state)
    }
}
