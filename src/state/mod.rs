//! Every row of state, and the only code that writes one.
//!
//! A write updates the checksum, the undo log and whatever is derived from the row. What is
//! derived is never observable: it is rebuilt by writing the rows of a snapshot into a new state.

mod blockers;
mod draws;
mod effect_lists;
mod entity;
mod event;
mod event_log;
mod excerpt;
mod held;
mod history;
mod inbox;
mod index_set;
mod indexes;
mod instances;
mod log;
mod memory;
mod meshes;
mod modifier_totals;
mod motion;
mod pause;
mod positions;
mod prefetch;
pub(crate) mod rows;
mod store;
mod table;
mod ties;
mod values;
mod watch;
mod wheel;

pub(crate) use draws::Draws;
pub use event::Event;
pub(crate) use event_log::EventLog;
pub(crate) use excerpt::Numbering;
pub use history::Checkpoint;
pub(crate) use inbox::Inbox;
pub(crate) use index_set::IndexSet;
pub(crate) use indexes::Indexed;
pub(crate) use instances::{Due, Slot};
use meshes::Meshes;
pub(crate) use prefetch::BATCH;
pub(crate) use store::Store;
pub(crate) use table::{Row, RowVisitor};
pub(crate) use ties::Tie;
pub(crate) use values::Value;
pub(crate) use watch::AuraChanges;

use crate::codec::{Field, record, row_hash};
use crate::rules::Rules;
use crate::vocabulary::Tick;

/// The numbers that tell kinds of row apart in checksums and snapshots. Those of the plain tables
/// are in `table.rs`, from 10.
pub(crate) mod kind {
    pub(crate) const CLOCK: u64 = 1;
    pub(crate) const INBOX: u64 = 2;
    pub(crate) const VALUE: u64 = 3;
    pub(crate) const INSTANCE: u64 = 4;
    /// Only in checksums. A snapshot keeps it in its instance.
    pub(crate) const LANDING: u64 = 5;
}

/// How many tags, and how many cooldowns, an entity has room reserved for.
const USUAL_ROWS: usize = 8;

record! {
    /// The few numbers that belong to the whole world.
    #[derive(Copy, Default)]
    pub(crate) struct Clock {
        1 => tick: Tick,
        2 => seed: u64,
        /// The last number given to a cast, a projectile, a delayed action or an aura.
        3 => serial: u64,
        /// How many entities were spawned on this tick or since.
        4 => births: u32,
    }
}

/// The clock and the inbox are small, so they are hashed when asked for and copied by a
/// checkpoint. Every other row is hashed and logged as it is written.
#[derive(Clone, Debug)]
pub(crate) struct State {
    rules: Rules,
    pub clock: Clock,
    pub inbox: Inbox,
    values: values::Values,
    instances: instances::Instances,
    tables: table::RowTables,
    indexes: indexes::Indexes,
    sum: u64,
    history: history::History,
    memories: memory::Memories,
}

impl State {
    pub(crate) fn new(rules: Rules, seed: u64) -> Self {
        Self {
            values: values::Values::new(rules.tables().attributes.len()),
            indexes: indexes::Indexes::new(rules.tables()),
            rules,
            clock: Clock { seed, ..Clock::default() },
            inbox: Inbox::default(),
            instances: instances::Instances::default(),
            tables: table::RowTables::default(),

            sum: 0,
            history: history::History::default(),
            memories: memory::Memories::default(),
        }
    }

    #[inline]
    pub(crate) fn rules(&self) -> &Rules {
        &self.rules
    }

    #[inline]
    pub(crate) fn tick(&self) -> Tick {
        self.clock.tick
    }

    pub(crate) fn next_serial(&mut self) -> u64 {
        self.clock.serial = self.clock.serial.wrapping_add(1);
        self.clock.serial
    }

    pub(crate) fn checksum(&self) -> u64 {
        self.sum.wrapping_add(self.unlogged_sum())
    }

    /// The checksum, from a walk over every row.
    pub(crate) fn walked_checksum(&self) -> u64 {
        let sums = [self.values_sum(), self.instances_sum(), self.tables_sum()];
        sums.into_iter().fold(self.unlogged_sum(), u64::wrapping_add)
    }

    fn unlogged_sum(&self) -> u64 {
        let rules = self.rules.tables();
        let clock = row_hash(kind::CLOCK, 0, self.clock.digest(rules));
        clock.wrapping_add(row_hash(kind::INBOX, 0, self.inbox.digest(rules)))
    }

    #[inline]
    fn rehash(&mut self, old: u64, new: u64) {
        self.sum = self.sum.wrapping_sub(old).wrapping_add(new);
    }

    /// Makes room for this many entities and instances in all.
    pub(crate) fn reserve(&mut self, entities: usize, instances: usize) {
        self.values.reserve(entities);
        self.instances.reserve(entities, instances);
        self.tables.identities.store.reserve(entities);
        let rules = self.rules.tables();
        let entities = entities.min(rules.game.limits.entities as usize);
        self.indexes.tags.reserve(entities, rules.tags.len().min(USUAL_ROWS));
        self.tables.cooldowns.store.reserve(entities, rules.cooldowns.len().min(USUAL_ROWS));
    }
}

/// Makes room for `total` items in all, and no more.
pub(crate) fn reserve_total<T>(items: &mut alloc::vec::Vec<T>, total: usize) {
    // A failed reservation is harmless: the list grows when it has to.
    let _ = items.try_reserve_exact(total.saturating_sub(items.len()));
}
