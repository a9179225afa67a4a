//! The list of plain tables, and the one way to write a row of any of them.
//!
//! A table listed here is in the checksum, the undo log, the snapshot and the diff.

use super::State;
use super::indexes::Indexed;
use super::log::{Log, Marks};
use super::rows::{
    Birth, Body, BotState, Cast, Cooldown, Flight, Grant, Identity, InterceptCooldown, Job,
    LooseTag, Projectile, Push, Reservation, Terrain, UserData, WaitingOrder, Walk,
};
use super::store::{Column, Keyed, Single, Store, Unordered};
use crate::codec::{Field, row_hash};
use crate::rules::tables::Tables;
use crate::state::rows::{
    Attachment, AttackMove, Blocker, Departed, LastRelease, Link, LockedOrder, Moving, OrderQueue,
    Path, Progress, SideOrders, SpawnTick, Travelled,
};
use crate::vocabulary::{
    AbilityId, AttributeId, CooldownId, Entity, ListenerId, Name, TagId, Tick,
};

/// A kind of row that is kept in a plain table.
pub(crate) trait Row: Field + Clone + PartialEq + 'static {
    type Key: Field + Copy + Ord;
    type Store: Store<Self::Key, Self>;
    /// Its number in checksums and snapshots.
    const KIND: u64;
    /// What one is called in a message.
    const NOUN: &'static str;

    fn table(tables: &RowTables) -> &Table<Self>;
    fn table_mut(tables: &mut RowTables) -> &mut Table<Self>;
}

/// Something to do for one kind of row. [`State::each_kind`] needs it for every kind.
pub(crate) trait RowVisitor<T> {
    fn visit(&mut self);
}

pub(crate) struct Table<T: Row> {
    pub(super) store: T::Store,
    log: Log<(T::Key, Option<T>)>,
}

macro_rules! tables {
    ($($kind:literal => $field:ident: $row:ty, $noun:literal, $key:ty, $store:ty;)*) => {
        pub(crate) struct RowTables {
            $(pub(super) $field: Table<$row>,)*
        }

        $(impl Row for $row {
            type Key = $key;
            type Store = $store;
            const KIND: u64 = $kind;
            const NOUN: &'static str = $noun;

            #[inline]
            fn table(tables: &RowTables) -> &Table<Self> {
                &tables.$field
            }

            #[inline]
            fn table_mut(tables: &mut RowTables) -> &mut Table<Self> {
                &mut tables.$field
            }
        })*

        impl Default for RowTables {
            fn default() -> Self {
                Self { $($field: Table { store: Default::default(), log: Log::default() },)* }
            }
        }

        impl Clone for RowTables {
            fn clone(&self) -> Self {
                Self { $($field: Table { store: self.$field.store.clone(), log: self.$field.log.clone() },)* }
            }
        }

        impl RowTables {
            pub(super) fn each_log(&mut self, mut visit: impl FnMut(&mut dyn Marks)) {
                $(visit(&mut self.$field.log);)*
            }
        }

        impl State {
            /// Visits every kind of row, in order of [`Row::KIND`].
            pub(crate) fn each_kind<V>(visitor: &mut V) where $(V: RowVisitor<$row>,)* {
                $(RowVisitor::<$row>::visit(visitor);)*
            }

            pub(super) fn undo_tables(&mut self) {
                $(while let Some((key, mut row)) = self.tables.$field.log.pop() {
                    self.swap_row::<$row>(key, &mut row);
                })*
            }

            pub(super) fn tables_sum(&self) -> u64 {
                0_u64 $(.wrapping_add(self.table_sum::<$row>()))*
            }

            /// Removes every row of a plain table that the entity at `index` has.
            pub(super) fn clear_tables(&mut self, index: u32) {
                $(while let Some(key) = self.tables.$field.store.last_key_of(index) {
                    self.remove::<$row>(key);
                })*
            }
        }
    };
}

tables! {
    10 => identities: Identity, "entity", u32, Column<Identity>;
    11 => births: Birth, "birth", u32, Column<Birth>;
    12 => user_data: UserData, "user data", u32, Column<UserData>;
    13 => bodies: Body, "body", u32, Column<Body>;
    14 => bots: BotState, "bot", u32, Column<BotState>;
    15 => loose_tags: LooseTag, "tag", (u32, TagId), Keyed<TagId, LooseTag>;
    16 => grants: Grant, "grant", (u32, (AbilityId, Name)), Keyed<(AbilityId, Name), Grant>;
    17 => cooldowns: Cooldown, "cooldown", (u32, CooldownId), Keyed<CooldownId, Cooldown>;
    18 => reservations: Reservation, "reservation", (u32, (AttributeId, Name)), Keyed<(AttributeId, Name), Reservation>;
    19 => intervals: InterceptCooldown, "intercept interval", (u32, ListenerId), Keyed<ListenerId, InterceptCooldown>;
    20 => casts: Cast, "cast", u32, Column<Cast>;
    21 => waiting: WaitingOrder, "waiting order", u32, Column<WaitingOrder>;
    22 => walks: Walk, "walk", u32, Column<Walk>;
    23 => pushes: Push, "push", u32, Column<Push>;
    24 => projectiles: Projectile, "projectile", u64, Unordered<u64, Projectile>;
    25 => flights: Flight, "flight", u64, Unordered<u64, Flight>;
    26 => delayed: Job, "delayed action", (Tick, u64), Unordered<(Tick, u64), Job>;
    27 => terrain: Terrain, "walls", u8, Single<Terrain>;
    28 => side_orders: SideOrders, "side orders", u32, Column<SideOrders>;
    29 => departed: Departed, "despawned entity", Entity, Unordered<Entity, Departed>;
    30 => paths: Path, "path", u32, Column<Path>;
    31 => progress: Progress, "progress", u32, Column<Progress>;
    32 => blockers: Blocker, "blocker", u32, Column<Blocker>;
    33 => queues: OrderQueue, "order queue", u32, Column<OrderQueue>;
    34 => attack_moves: AttackMove, "attack-move", u32, Column<AttackMove>;
    35 => links: Link, "link", (u32, Name), Keyed<Name, Link>;
    36 => attachments: Attachment, "attachment", u32, Column<Attachment>;
    37 => spawn_ticks: SpawnTick, "spawn tick", u32, Column<SpawnTick>;
    38 => moving: Moving, "moving", u32, Column<Moving>;
    39 => travelled: Travelled, "distance travelled", u32, Column<Travelled>;
    40 => releases: LastRelease, "last release", (u32, AbilityId), Keyed<AbilityId, LastRelease>;
    41 => locked_orders: LockedOrder, "locked order", u32, Column<LockedOrder>;
}

impl core::fmt::Debug for RowTables {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_struct("RowTables").finish_non_exhaustive()
    }
}

fn hash<T: Row>(rules: &Tables, key: u64, row: Option<&T>) -> u64 {
    row.map_or(0, |row| row_hash(T::KIND, key, row.digest(rules)))
}

impl State {
    #[inline]
    pub(crate) fn store<T: Row>(&self) -> &T::Store {
        &T::table(&self.tables).store
    }

    #[inline]
    pub(crate) fn get<T: Row>(&self, key: T::Key) -> Option<&T> {
        self.store::<T>().get(key)
    }

    #[inline(always)]
    pub(crate) fn put<T: Row + Indexed>(&mut self, key: T::Key, row: T) {
        self.write(key, &mut Some(row));
    }

    #[inline]
    pub(crate) fn remove<T: Row + Indexed>(&mut self, key: T::Key) {
        if self.get::<T>(key).is_some() {
            self.write::<T>(key, &mut None);
        }
    }

    /// Changes a row, if it is there.
    pub(crate) fn update<T: Row + Indexed>(&mut self, key: T::Key, change: impl FnOnce(&mut T)) {
        if let Some(mut row) = self.get::<T>(key).cloned() {
            change(&mut row);
            self.put(key, row);
        }
    }

    /// It takes `row` by reference, since some rows are hundreds of bytes to move.
    fn write<T: Row + Indexed>(&mut self, key: T::Key, row: &mut Option<T>) {
        let key_digest = key.digest(self.rules.tables());
        let new = hash(self.rules.tables(), key_digest, row.as_ref());
        self.swap_row(key, row);
        self.rehash(hash(self.rules.tables(), key_digest, row.as_ref()), new);
        T::table_mut(&mut self.tables).log.push_with(|| (key, row.take()));
    }

    /// Writes a row and what is derived from it, but neither the checksum nor the log. It leaves
    /// the old row in `row`.
    #[inline(always)]
    fn swap_row<T: Row + Indexed>(&mut self, key: T::Key, row: &mut Option<T>) {
        let store = &mut T::table_mut(&mut self.tables).store;
        store.swap(key, row);
        T::reindex(&mut self.indexes, self.clock.tick, key, row.as_ref(), store.get(key));
        T::relocate(self, key, row.as_ref());
        if let Some(owner) = T::Store::owner(key) {
            self.indexes.touch(owner);
        }
    }

    fn table_sum<T: Row>(&self) -> u64 {
        let rules = self.rules.tables();
        let hashes =
            self.store::<T>().rows().map(|(key, row)| hash(rules, key.digest(rules), Some(row)));
        hashes.fold(0, u64::wrapping_add)
    }
}
