//! Writing the instances of effects: one slab for all, and what is derived from them.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use super::effect_lists::{AURA_HELD, EffectLists, Entry, PLAIN, attribute_bit};
use super::log::Log;
use super::modifier_totals::{ModifierTotals, TOTALS_FROM};
use super::rows::{Instance, InstanceExtras};
use super::wheel::Wheel;
use super::{IndexSet, State, kind, reserve_total};
use crate::codec::{Field, Pool, row_hash, term};
use crate::rules::tables::{Effect, EffectMask, Plain, Tables};
use crate::vocabulary::{NEVER, Tick};

/// Where an instance is kept. It is derived, and is reused once the instance ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Slot(pub(super) u32);

/// An instance that is due. These sort in entity order, and then oldest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Due {
    order: u64,
    pub slot: Slot,
}

impl Due {
    #[inline]
    pub(crate) fn carrier(&self) -> u32 {
        (self.order >> 32) as u32
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Instances {
    slab: Vec<Option<Instance>>,
    /// Used as a stack, so that undoing writes in reverse gives every instance its old slot.
    free: Vec<Slot>,
    pub(super) effect_lists: EffectLists,
    pub(super) modifier_totals: BTreeMap<u32, ModifierTotals>,
    landings: Wheel<Slot>,
    endings: Wheel<Slot>,
    pub(super) projecting: IndexSet,
    pub(super) showing: IndexSet,
    pub(super) volatile: IndexSet,
    pub(super) volatile_auras: IndexSet,
    /// Every entity that an aura holds an instance on, and perhaps some that it used to.
    pub(super) covered: IndexSet,
    extras: Pool<InstanceExtras>,
    pub(super) log: Log<Undo>,
    /// The old row of each [`Undo::Removed`] and [`Undo::Replaced`]. Kept apart, they leave the
    /// commoner entries small.
    pub(super) old_rows: Log<Instance>,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Undo {
    Inserted {
        slot: Slot,
        carrier: u32,
    },
    /// With its position in its carrier's list.
    Removed {
        carrier: u32,
        position: u32,
    },
    Replaced(Slot),
    Landed(Slot, Tick),
    Refreshed(Slot, Tick),
}

impl Instances {
    pub(super) fn reserve(&mut self, entities: usize, instances: usize) {
        reserve_total(&mut self.slab, instances);
        reserve_total(&mut self.free, instances / 8);
        self.effect_lists.reserve(entities, instances);
        self.landings.reserve(instances / 3);
        self.endings.reserve(instances / 3);
    }
}

/// The next landing counts as a row of its own, since it changes far more often than the rest.
#[inline]
fn hash(rules: &Tables, instance: &Instance) -> u64 {
    let rest = row_hash(kind::INSTANCE, 0, digest_without_landing(rules, instance));
    rest.wrapping_add(landing_hash(instance))
}

#[inline(always)]
fn digest_without_landing(rules: &Tables, instance: &Instance) -> u64 {
    instance.digest(rules).wrapping_sub(clock_term(Instance::LANDS, instance.lands))
}

/// What the field with this number adds to an instance's digest.
#[inline(always)]
fn clock_term(field: u64, tick: Tick) -> u64 {
    if tick == NEVER { 0 } else { term(field, tick.into()) }
}

#[inline(always)]
fn landing_hash(instance: &Instance) -> u64 {
    if instance.lands == NEVER {
        0
    } else {
        row_hash(kind::LANDING, instance.order(), instance.lands.into())
    }
}

impl State {
    #[inline]
    pub(crate) fn instance(&self, slot: Slot) -> Option<&Instance> {
        self.instances.slab.get(slot.0 as usize)?.as_ref()
    }

    pub(crate) fn extras_pool(&mut self) -> &mut Pool<InstanceExtras> {
        &mut self.instances.extras
    }

    /// Its serial must be one that its carrier does not have.
    #[inline]
    pub(crate) fn insert_instance(&mut self, instance: Instance) -> Slot {
        self.rehash(0, hash(self.rules.tables(), &instance));
        let carrier = instance.carrier;
        let position = match self.newest_serial(carrier) < instance.serial {
            true => self.held_count(carrier),
            false => {
                self.position_after(self.instances.effect_lists.entries(carrier), instance.serial)
            }
        };
        let slot = self.link(instance, position);
        self.instances.log.push(Undo::Inserted { slot, carrier });
        slot
    }

    #[inline]
    pub(crate) fn remove_instance(&mut self, slot: Slot) {
        // Hashed where it is, since reading a copy that was just made stalls.
        self.rehash(self.instance(slot).map_or(0, |old| hash(self.rules.tables(), old)), 0);
        if let Some((old, position)) = self.unlink(slot) {
            self.note_ended_memory(&old.extras.memory);
            self.instances
                .log
                .push(Undo::Removed { carrier: old.carrier, position: position as u32 });
            self.instances.old_rows.push(old);
        }
    }

    /// Changes anything about an instance but its carrier, serial and effect.
    pub(crate) fn update_instance(&mut self, slot: Slot, change: impl FnOnce(&mut Instance)) {
        let Some(mut instance) = self.instance(slot).cloned() else { return };
        self.instances.extras.open(&mut instance.extras);
        change(&mut instance);
        self.instances.extras.close(&mut instance.extras);
        self.replace_instance(slot, instance);
    }

    /// The new one has the carrier, serial and effect of the old.
    pub(crate) fn replace_instance(&mut self, slot: Slot, instance: Instance) {
        let identity = |it: &Instance| (it.order(), it.effect);
        debug_assert!(self.instance(slot).is_none_or(|old| identity(old) == identity(&instance)));
        let new = hash(self.rules.tables(), &instance);
        if let Some(old) = self.swap(slot, instance) {
            self.rehash(hash(self.rules.tables(), &old), new);
            self.instances.log.push(Undo::Replaced(slot));
            self.instances.old_rows.push(old);
        }
    }

    /// The commonest change to an instance, without copying it.
    #[inline(always)]
    pub(crate) fn set_landing(&mut self, slot: Slot, lands: Tick) {
        let Some(instance) = &mut self.instances.slab[slot.0 as usize] else { return };
        let (old_hash, old) = (landing_hash(instance), instance.lands);
        instance.lands = lands;
        let new_hash = landing_hash(instance);
        self.rehash(old_hash, new_hash);
        self.instances.landings.reschedule(self.clock.tick, slot, old, lands);
        self.instances.log.push(Undo::Landed(slot, old));
    }

    /// Moves an instance's end without copying it, as `set_landing` does for its landing.
    pub(crate) fn set_ending(&mut self, slot: Slot, ends: Tick) {
        let Some(instance) = self.instance(slot) else { return };
        let (old, digest) = (instance.ends, digest_without_landing(self.rules.tables(), instance));
        let others = digest.wrapping_sub(clock_term(Instance::ENDS, old));
        let new_digest = others.wrapping_add(clock_term(Instance::ENDS, ends));
        self.rehash(row_hash(kind::INSTANCE, 0, digest), row_hash(kind::INSTANCE, 0, new_digest));
        self.move_ending(slot, ends);
        self.instances.log.push(Undo::Refreshed(slot, old));
    }

    #[inline(always)]
    fn move_ending(&mut self, slot: Slot, ends: Tick) {
        let Some(instance) = &mut self.instances.slab[slot.0 as usize] else { return };
        let old = core::mem::replace(&mut instance.ends, ends);
        self.indexes.touch(instance.carrier);
        self.instances.endings.reschedule(self.clock.tick, slot, old, ends);
    }

    pub(super) fn undo_instances(&mut self) {
        loop {
            let batch = self.instances.log.pop_batch();
            if batch.is_empty() {
                return;
            }
            self.prefetch_undos(&batch);
            for undo in batch {
                self.undo(undo);
            }
        }
    }

    #[inline]
    fn undo(&mut self, undo: Undo) -> Option<()> {
        match undo {
            Undo::Inserted { slot, .. } => drop(self.unlink(slot)),
            Undo::Removed { position, .. } => {
                let old = self.instances.old_rows.pop()?;
                self.link(old, position as usize);
            }
            Undo::Replaced(slot) => {
                let old = self.instances.old_rows.pop()?;
                self.swap(slot, old);
            }
            Undo::Refreshed(slot, ends) => self.move_ending(slot, ends),
            Undo::Landed(slot, lands) => {
                let instance = self.instances.slab[slot.0 as usize].as_mut()?;
                let later = core::mem::replace(&mut instance.lands, lands);
                self.instances.landings.reschedule(self.clock.tick, slot, later, lands);
            }
        }
        Some(())
    }

    pub(super) fn instances_sum(&self) -> u64 {
        let hashes =
            self.instances.slab.iter().flatten().map(|held| hash(self.rules.tables(), held));
        hashes.fold(0, u64::wrapping_add)
    }

    #[inline(always)]
    fn link(&mut self, instance: Instance, position: usize) -> Slot {
        let slot = self.instances.free.pop().unwrap_or_else(|| {
            self.instances.slab.push(None);
            Slot(self.instances.slab.len() as u32 - 1)
        });
        let index = instance.carrier;
        let effect = &self.rules.tables().effects[instance.effect];
        let (entry, mask) = (entry_for(slot, &instance, effect), effect.mask);
        self.instances.effect_lists.insert(index, position, entry, instance.serial);
        if self.held_count(index) == TOTALS_FROM {
            self.start_totals(index);
        }
        if mask != EffectMask::NONE {
            self.set_mask(index, self.mask(index) | mask);
        }
        self.reschedule(slot, None, Some(&instance));
        self.count_tags(&instance, true);
        self.count_watches(&instance, true);
        self.count_totals(&instance, true);
        self.instances.slab[slot.0 as usize] = Some(instance);
        slot
    }

    /// Gives the instance, and the position that it had in its carrier's list.
    #[inline(always)]
    fn unlink(&mut self, slot: Slot) -> Option<(Instance, usize)> {
        let (index, serial) = self.instance(slot).map(|held| (held.carrier, held.serial))?;
        let entries = self.instances.effect_lists.entries(index);
        let position = match entries.len() {
            ..TOTALS_FROM => entries.iter().rposition(|entry| entry.slot == slot)?,
            _ => self.position_after(entries, serial) - 1,
        };
        let instance = self.instances.slab[slot.0 as usize].take()?;
        self.instances.free.push(slot);
        self.instances.effect_lists.remove(index, position);
        self.reschedule(slot, Some(&instance), None);
        self.count_tags(&instance, false);
        self.count_watches(&instance, false);
        self.count_totals(&instance, false);
        if self.held_count(index) == TOTALS_FROM / 2 {
            self.instances.modifier_totals.remove(&index);
        }
        if self.rules.tables().effects[instance.effect].mask != EffectMask::NONE {
            self.gather_mask(index);
        }
        Some((instance, position))
    }

    /// Counts the instances that are in the slab, which the one being linked is not yet.
    #[cold]
    fn start_totals(&mut self, index: u32) {
        let mut totals = ModifierTotals::default();
        self.held(index).for_each(|(_, held)| totals.count(self.rules.tables(), held, true));
        self.instances.modifier_totals.insert(index, totals);
    }

    fn gather_mask(&mut self, index: u32) {
        let (rules, entries) = (self.rules.tables(), self.instances.effect_lists.entries(index));
        let mask = match self.instances.modifier_totals.get(&index) {
            Some(totals) => totals.mask(rules),
            None => entries
                .iter()
                .fold(EffectMask::NONE, |all, entry| all | rules.effects[entry.effect].mask),
        };
        self.set_mask(index, mask);
    }

    fn swap(&mut self, slot: Slot, instance: Instance) -> Option<Instance> {
        if self.instance(slot)?.stacks != instance.stacks {
            let entry = entry_for(slot, &instance, &self.rules.tables().effects[instance.effect]);
            let position = self.position_after(
                self.instances.effect_lists.entries(instance.carrier),
                instance.serial,
            ) - 1;
            self.instances.effect_lists.replace(instance.carrier, position, entry);
        }
        let old = self.instances.slab[slot.0 as usize].take()?;
        self.reschedule(slot, Some(&old), Some(&instance));
        if old.is_active() != instance.is_active() {
            self.count_tags(&instance, true);
            self.count_tags(&old, false);
        }
        let ties = |it: &Instance| (it.source, it.is_active(), it.extras.holder, it.extras.age);
        if ties(&old) != ties(&instance) {
            self.count_watches(&instance, true);
            self.count_watches(&old, false);
        }
        self.count_totals(&instance, true);
        self.count_totals(&old, false);
        self.instances.slab[slot.0 as usize] = Some(instance);
        Some(old)
    }

    #[inline(always)]
    fn reschedule(&mut self, slot: Slot, old: Option<&Instance>, new: Option<&Instance>) {
        let clocks =
            |held: Option<&Instance>| held.map_or((NEVER, NEVER), |held| (held.lands, held.ends));
        let (now, old, new) = (self.clock.tick, clocks(old), clocks(new));
        self.instances.landings.reschedule(now, slot, old.0, new.0);
        self.instances.endings.reschedule(now, slot, old.1, new.1);
    }

    /// Counts an instance in to, or out of, its carrier's tags.
    #[inline(always)]
    fn count_tags(&mut self, instance: &Instance, held: bool) {
        if instance.is_active() {
            for &tag in &self.rules.tables().effects[instance.effect].grants_tags {
                self.indexes.count_tag(instance.carrier, tag, held);
            }
            if !self.rules.tables().effects[instance.effect].grants_tags.is_empty() {
                self.index_tags(instance.carrier);
            }
        }
    }

    /// Counts an instance in to, or out of, the watchers of its carrier and its source.
    #[inline(always)]
    fn count_watches(&mut self, instance: &Instance, held: bool) {
        let (index, effect) = (instance.carrier, &self.rules.tables().effects[instance.effect]);
        if effect.mask.overlaps(EffectMask::WATCHES) {
            let watched = instance.source.map(|source| source.index()).into_iter().chain([index]);
            watched.for_each(|watched| self.indexes.watch.count(watched, index, held));
        }
        if effect.mask.overlaps(EffectMask::AURA) {
            let watch = &mut self.indexes.aura_watch;
            watch.count(instance.source.map_or(index, |source| source.index()), index, held);
            watch.touch_all_if_idle();
        }
        if effect.mask.overlaps(EffectMask::AURA.with(EffectMask::IMMUNITY))
            || instance.is_held_by_aura()
        {
            self.indexes.aura_watch.touch(index);
        }
        if held && instance.is_held_by_aura() {
            self.instances.covered.insert(index);
        }
    }

    #[inline(always)]
    fn count_totals(&mut self, instance: &Instance, held: bool) {
        if let Some(totals) = self.instances.modifier_totals.get_mut(&instance.carrier) {
            totals.count(self.rules.tables(), instance, held);
        }
        self.indexes.touch(instance.carrier);
    }

    fn set_mask(&mut self, index: u32, mask: EffectMask) {
        self.instances.effect_lists.set_mask(index, mask);
        self.instances.projecting.set(index, mask.overlaps(EffectMask::AURA));
        self.instances.showing.set(index, mask.overlaps(EffectMask::ACTIVE_CUES));
        self.instances.volatile.set(index, mask.overlaps(EffectMask::VOLATILE));
        self.instances.volatile_auras.set(index, mask.overlaps(EffectMask::VOLATILE_AURA));
    }

    /// A write arms only the timers of later ticks. This is for one that is due on the tick under way.
    pub(crate) fn arm_landing_now(&mut self, slot: Slot) {
        self.instances.landings.reschedule(self.clock.tick - 1, slot, NEVER, self.clock.tick);
    }

    pub(crate) fn arm_ending_now(&mut self, slot: Slot) {
        self.instances.endings.reschedule(self.clock.tick - 1, slot, NEVER, self.clock.tick);
    }

    /// Fills an empty list with the instances whose period lands on this tick.
    pub(crate) fn take_due_landings(&mut self, out: &mut Vec<Due>) {
        let Instances { slab, landings, .. } = &mut self.instances;
        take_due(landings, slab, self.clock.tick, |instance| instance.lands, out);
    }

    /// Fills an empty list with the instances that run out on this tick.
    pub(crate) fn take_due_endings(&mut self, out: &mut Vec<Due>) {
        let Instances { slab, endings, .. } = &mut self.instances;
        take_due(endings, slab, self.clock.tick, |instance| instance.ends, out);
    }
}

#[inline]
fn entry_for(slot: Slot, instance: &Instance, effect: &Effect) -> Entry {
    let bits = effect.modifiers.iter().map(|modifier| attribute_bit(modifier.attribute));
    let bare = if instance.stacks == 1 && matches!(effect.plain, Some(Plain::Held { .. })) {
        PLAIN
    } else {
        0
    };
    let covered = if instance.is_held_by_aura() { AURA_HELD } else { 0 };
    Entry {
        slot,
        effect: instance.effect,
        modifies: bits.fold(bare | covered, |all, bit| all | bit),
    }
}

#[inline]
fn take_due(
    wheel: &mut Wheel<Slot>,
    slab: &[Option<Instance>],
    now: Tick,
    clock: impl Fn(&Instance) -> Tick,
    out: &mut Vec<Due>,
) {
    let held = |slot: Slot| slab[slot.0 as usize].as_ref();
    let fire = |slot| out.extend(held(slot).map(|instance| Due { order: instance.order(), slot }));
    wheel.take(now, |slot| held(slot).map_or(NEVER, &clock), fire);
    out.sort_unstable_by_key(|due| due.order);
    out.dedup();
}
