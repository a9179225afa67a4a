//! What is derived from the rows, so that work can follow change.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;
use core::num::NonZeroU32;

use super::blockers::Blockers;
use super::positions::Positions;
use super::rows::{
    Birth, Body, BotState, Cast, Cooldown, Flight, Grant, Identity, InterceptCooldown, Job,
    LooseTag, Projectile, Push, Reservation, Stage, Terrain, UserData, WaitingOrder, Walk,
};
use super::store::{Keyed, Store};
use super::watch::Watch;
use super::wheel::Wheel;
use super::{IndexSet, Row, State, Tie};
use crate::rules::tables::Tables;
use crate::state::rows::{
    Attachment, AttackMove, Blocker, Departed, LastRelease, Link, LockedOrder, Moving, OrderQueue,
    Path, Progress, SideOrders, SpawnTick, Travelled,
};
use crate::vocabulary::{CooldownId, NEVER, TagId, Team, Tick};

#[derive(Clone, Debug, Default)]
pub(crate) struct Indexes {
    /// The indices below `unused` that no entity has.
    vacant: IndexSet,
    unused: u32,
    /// How many entities each team has.
    teams: BTreeMap<Team, u32>,
    /// How many active instances grant each tag, and one more if it is loose.
    pub(super) tags: Keyed<TagId, u32>,
    pub(super) positions: Positions,
    pub(super) blockers: Blockers,
    pub(super) ties: super::ties::Ties,
    pub(super) pauses: super::pause::Pauses,
    pub(super) watch: Watch,
    /// What has changed about the carriers of auras, their sources, and whoever they might cover.
    pub(super) aura_watch: Watch,
    /// Whether an aura has a formula that any write might change.
    auras_read: bool,
    /// How often each bot that is driving thinks. Every tick reads them all, so they are together.
    think_ticks: Vec<Option<NonZeroU32>>,
    delayed: Wheel<(Tick, u64)>,
    casts: Wheel<u32>,
    /// How many delayed actions the running casts hold.
    deliveries: usize,
    cooldowns: Wheel<(u32, CooldownId)>,
    lifetimes: Wheel<u32>,
}

impl Indexes {
    pub(super) fn new(rules: &Tables) -> Self {
        let mut indexes = Self { auras_read: rules.auras_read, ..Self::default() };
        indexes.aura_watch.touch_all();
        indexes
    }

    /// After any write to an entity.
    #[inline(always)]
    pub(super) fn touch(&mut self, index: u32) {
        self.watch.touch(index);
        if self.auras_read {
            self.aura_watch.touch(index);
        }
    }

    fn count_team(&mut self, team: Team, joins: bool) {
        let count = self.teams.entry(team).or_default();
        *count = if joins { *count + 1 } else { *count - 1 };
        if *count == 0 {
            self.teams.remove(&team);
        }
    }

    pub(super) fn count_tag(&mut self, index: u32, tag: TagId, held: bool) {
        let count = self.tags.get((index, tag)).copied().unwrap_or(0);
        let count = if held { count + 1 } else { count - 1 };
        self.tags.swap((index, tag), &mut (count > 0).then_some(count));
    }
}

/// How a kind of row keeps the indexes up to date, when it is written and when that is undone.
pub(crate) trait Indexed: Row {
    fn reindex(
        _: &mut Indexes,
        _now: Tick,
        _: Self::Key,
        _old: Option<&Self>,
        _new: Option<&Self>,
    ) {
    }

    /// For the indexes that are made of several rows.
    #[inline]
    fn relocate(_: &mut State, _: Self::Key, _old: Option<&Self>) {}
}

impl Indexed for UserData {}
impl Indexed for Grant {}
impl Indexed for Reservation {}
impl Indexed for InterceptCooldown {}
impl Indexed for WaitingOrder {}
impl Indexed for SideOrders {}
impl Indexed for Departed {}
impl Indexed for Walk {}
impl Indexed for Push {}
impl Indexed for Projectile {}
impl Indexed for Flight {}

impl Indexed for Path {}
impl Indexed for Progress {}
impl Indexed for OrderQueue {}
impl Indexed for AttackMove {}
impl Indexed for Link {}
impl Indexed for SpawnTick {}
impl Indexed for Moving {}
impl Indexed for Travelled {}
impl Indexed for LastRelease {}
impl Indexed for LockedOrder {}

impl Indexed for Attachment {
    fn relocate(state: &mut State, index: u32, old: Option<&Self>) {
        let new = state.get::<Self>(index).map(|row| row.host);
        state.indexes.ties.replace(Tie::Attached, index, old.map(|row| row.host), new);
        state.index_entity(index);
    }
}

impl Indexed for BotState {
    fn relocate(state: &mut State, index: u32, _: Option<&Self>) {
        state.index_bot(index);
    }
}

impl Indexed for Terrain {
    fn relocate(state: &mut State, _: u8, _: Option<&Self>) {
        state.index_terrain();
    }
}

impl Indexed for Blocker {
    fn relocate(state: &mut State, index: u32, old: Option<&Self>) {
        state.index_blocker(index, old);
    }
}

impl Indexed for Identity {
    fn relocate(state: &mut State, index: u32, _: Option<&Self>) {
        state.index_entity(index);
    }

    fn reindex(indexes: &mut Indexes, _: Tick, index: u32, old: Option<&Self>, new: Option<&Self>) {
        old.into_iter().for_each(|old| indexes.count_team(old.team, false));
        new.into_iter().for_each(|new| indexes.count_team(new.team, true));
        (indexes.unused..index).for_each(|skipped| indexes.vacant.insert(skipped));
        indexes.unused = indexes.unused.max(index + 1);
        indexes.vacant.set(index, new.is_none());
    }
}

impl Indexed for Birth {
    fn relocate(state: &mut State, index: u32, old: Option<&Self>) {
        state.index_bond(index, old);
        state.index_kind(index);
        state.index_bot(index);
        state.index_entity(index);
    }

    fn reindex(
        indexes: &mut Indexes,
        now: Tick,
        index: u32,
        old: Option<&Self>,
        new: Option<&Self>,
    ) {
        indexes.lifetimes.reschedule(now, index, expiry(old), expiry(new));
    }
}

impl Indexed for Body {
    #[inline]
    fn relocate(state: &mut State, index: u32, old: Option<&Self>) {
        let position = state.body(index).position;
        if position != old.and_then(|body| body.position) {
            state.index_move(index, position);
        }
    }
}

impl Indexed for Job {
    fn reindex(
        indexes: &mut Indexes,
        now: Tick,
        key: Self::Key,
        old: Option<&Self>,
        new: Option<&Self>,
    ) {
        let due = |job: Option<&Self>| job.map_or(NEVER, |_| key.0);
        indexes.delayed.reschedule(now, key, due(old), due(new));
    }
}

impl Indexed for LooseTag {
    #[inline]
    fn relocate(state: &mut State, key: Self::Key, _: Option<&Self>) {
        state.index_tags(key.0);
    }

    fn reindex(
        indexes: &mut Indexes,
        _: Tick,
        key: Self::Key,
        old: Option<&Self>,
        new: Option<&Self>,
    ) {
        if old.is_some() != new.is_some() {
            indexes.count_tag(key.0, key.1, new.is_some());
        }
    }
}

impl Indexed for Cooldown {
    fn reindex(
        indexes: &mut Indexes,
        now: Tick,
        key: Self::Key,
        old: Option<&Self>,
        new: Option<&Self>,
    ) {
        indexes.cooldowns.reschedule(now, key, readiness(old), readiness(new));
    }
}

impl Indexed for Cast {
    fn reindex(
        indexes: &mut Indexes,
        now: Tick,
        index: u32,
        old: Option<&Self>,
        new: Option<&Self>,
    ) {
        indexes.casts.reschedule(now, index, next_moment(old), next_moment(new));
        indexes.deliveries = indexes.deliveries + deliveries(new) - deliveries(old);
        let payer = |cast: Option<&Self>| cast?.payer;
        indexes.ties.replace(Tie::PaidFor, index, payer(old), payer(new));
    }
}

fn expiry(birth: Option<&Birth>) -> Tick {
    birth.map_or(NEVER, |birth| birth.expires)
}

fn readiness(cooldown: Option<&Cooldown>) -> Tick {
    cooldown.map_or(NEVER, |cooldown| cooldown.ready)
}

fn next_moment(cast: Option<&Cast>) -> Tick {
    cast.map_or(NEVER, Cast::due)
}

fn deliveries(cast: Option<&Cast>) -> usize {
    match cast.map(|cast| &cast.stage) {
        Some(Stage::Released { deliveries, .. }) => deliveries.len(),
        _ => 0,
    }
}

fn take_sorted<T: Copy + Ord>(
    wheel: &mut Wheel<T>,
    now: Tick,
    due_of: impl Fn(T) -> Tick,
    out: &mut Vec<T>,
) {
    debug_assert!(out.is_empty());
    wheel.take(now, due_of, |timer| out.push(timer));
    out.sort_unstable();
    out.dedup();
}

/// Each `take_` fills an empty list with what is due on this tick, in entity order. Every row that
/// it lists must then be written, so that undoing the write arms its timer again.
impl State {
    pub(crate) fn take_due_casts(&mut self, out: &mut Vec<u32>) {
        let due_of = |index| next_moment(self.tables.casts.store.get(index));
        take_sorted(&mut self.indexes.casts, self.clock.tick, due_of, out);
    }

    pub(crate) fn take_due_cooldowns(&mut self, out: &mut Vec<(u32, CooldownId)>) {
        let due_of = |key| readiness(self.tables.cooldowns.store.get(key));
        take_sorted(&mut self.indexes.cooldowns, self.clock.tick, due_of, out);
    }

    pub(crate) fn take_due_jobs(&mut self, out: &mut Vec<(Tick, u64)>) {
        let due_of = |key: (Tick, u64)| self.tables.delayed.store.get(key).map_or(NEVER, |_| key.0);
        take_sorted(&mut self.indexes.delayed, self.clock.tick, due_of, out);
    }

    pub(crate) fn take_due_lifetimes(&mut self, out: &mut Vec<u32>) {
        let due_of = |index| expiry(self.tables.births.store.get(index));
        take_sorted(&mut self.indexes.lifetimes, self.clock.tick, due_of, out);
    }

    /// The casts that are due on a later tick, in no order, some perhaps twice.
    pub(crate) fn casts_due_on(&self, tick: Tick) -> impl Iterator<Item = (u32, &Cast)> {
        let casts = self
            .indexes
            .casts
            .peek(tick)
            .filter_map(|index| Some((index, self.get::<Cast>(index)?)));
        casts.filter(move |(_, cast)| cast.due() == tick)
    }

    /// The cooldowns that end on a later tick, likewise.
    pub(crate) fn cooldowns_due_on(&self, tick: Tick) -> impl Iterator<Item = (u32, &Cooldown)> {
        let keys = self.indexes.cooldowns.peek(tick);
        let cooldowns = keys.filter_map(|key| Some((key.0, self.get::<Cooldown>(key)?)));
        cooldowns.filter(move |(_, cooldown)| cooldown.ready == tick)
    }

    /// All that counts against `game.limits.waiting`.
    pub(crate) fn waiting_count(&self) -> usize {
        self.store::<Job>().len() + self.store::<Projectile>().len() + self.indexes.deliveries
    }

    /// `None` unless it has a bot that is driving.
    #[inline]
    pub(crate) fn think_ticks(&self, index: u32) -> Option<NonZeroU32> {
        *self.indexes.think_ticks.get(index as usize)?
    }

    fn index_bot(&mut self, index: u32) {
        let is_driving = self.get::<BotState>(index).is_some_and(|it| it.driving);
        let bot = self.unit(index).and_then(|unit| unit.bot.as_ref()).filter(|_| is_driving);
        let ticks = bot.and_then(|bot| NonZeroU32::new(bot.think_ticks));
        if ticks != self.think_ticks(index) {
            let all = &mut self.indexes.think_ticks;
            all.resize(all.len().max(index as usize + 1), None);
            all[index as usize] = ticks;
        }
    }

    pub(crate) fn has_several_teams(&self) -> bool {
        self.indexes.teams.len() > 1
    }

    pub(crate) fn lowest_free_index(&self) -> u32 {
        self.indexes.vacant.next_from(0).unwrap_or(self.indexes.unused)
    }
}
