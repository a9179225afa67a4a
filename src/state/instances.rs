//! The instances of effects: one slab for all, and what is derived from them.

use alloc::vec::Vec;

use super::holdings::{Entry, Holdings, attribute_bit};
use super::log::Log;
use super::rows::Instance;
use super::wheel::Wheel;
use super::{IndexSet, State, kind, reserve_total};
use crate::codec::{Field, row_hash};
use crate::rules::tables::{Effect, Tables, Traits};
use crate::vocabulary::{AttributeId, EffectId, NEVER, Tick};

/// Where an instance is kept. It is derived, and is reused once the instance ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Slot(u32);

/// An instance that is due. These sort in entity order, and then oldest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Due {
    order: u64,
    pub slot: Slot,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Instances {
    slab: Vec<Option<Instance>>,
    /// Used as a stack, so that undoing writes in reverse gives every instance its old slot.
    free: Vec<Slot>,
    holdings: Holdings,
    landings: Wheel<Slot>,
    endings: Wheel<Slot>,
    projecting: IndexSet,
    showing: IndexSet,
    pub(super) restless: IndexSet,
    /// Every entity that an aura holds an instance on, and perhaps some that it used to.
    covered: IndexSet,
    pub(super) log: Log<Undo>,
}

#[derive(Clone, Debug)]
pub(super) enum Undo {
    Inserted(Slot),
    Removed(Instance),
    Replaced(Slot, Instance),
    Landed(Slot, Tick),
}

impl Instances {
    pub(super) fn reserve(&mut self, entities: usize, instances: usize) {
        reserve_total(&mut self.slab, instances);
        reserve_total(&mut self.free, instances / 8);
        self.holdings.reserve(entities, instances);
        self.landings.reserve(instances / 3);
        self.endings.reserve(instances / 3);
    }
}

#[inline]
fn hash(rules: &Tables, instance: &Instance) -> u64 {
    row_hash(kind::INSTANCE, 0, instance.digest(rules))
}

impl State {
    #[inline]
    pub(crate) fn instance(&self, slot: Slot) -> Option<&Instance> {
        self.instances.slab.get(slot.0 as usize)?.as_ref()
    }

    #[inline]
    fn held_where(
        &self,
        index: u32,
        test: impl Fn(&Entry) -> bool,
    ) -> impl DoubleEndedIterator<Item = (Slot, &Instance)> {
        let entries =
            self.instances.holdings.entries(index).iter().filter(move |entry| test(entry));
        entries.filter_map(|entry| Some((entry.slot, self.instance(entry.slot)?)))
    }

    /// An entity's instances, oldest first, like each `held_` below.
    pub(crate) fn held(&self, index: u32) -> impl DoubleEndedIterator<Item = (Slot, &Instance)> {
        self.held_where(index, |_| true)
    }

    pub(crate) fn held_of(
        &self,
        index: u32,
        effect: EffectId,
    ) -> impl Iterator<Item = (Slot, &Instance)> {
        self.held_where(index, move |entry| entry.effect == effect)
    }

    /// Those that hold a modifier of `attribute`, and perhaps others.
    #[inline]
    pub(crate) fn held_modifying(
        &self,
        index: u32,
        attribute: AttributeId,
    ) -> impl Iterator<Item = &Instance> {
        let bit = attribute_bit(attribute);
        self.held_where(index, move |entry| entry.modifies & bit != 0).map(|(_, instance)| instance)
    }

    /// Those with any of `traits`, active or not, whose serial is above `after`.
    pub(crate) fn held_with(
        &self,
        index: u32,
        traits: Traits,
        after: u32,
    ) -> impl Iterator<Item = (Slot, &Instance)> {
        let any = self.traits(index).overlaps(traits);
        let entries = if any { self.instances.holdings.entries(index) } else { &[] };
        let first = if after == 0 { 0 } else { self.position_after(entries, after) };
        let effects = &self.rules.tables().effects;
        let found = entries[first..]
            .iter()
            .filter(move |entry| effects[entry.effect].traits.overlaps(traits));
        found.filter_map(|entry| Some((entry.slot, self.instance(entry.slot)?)))
    }

    /// Those whose serial is above `after`, for walking a list that changes on the way.
    pub(crate) fn held_after(
        &self,
        index: u32,
        after: u32,
    ) -> impl Iterator<Item = (Slot, &Instance)> {
        let entries = self.instances.holdings.entries(index);
        let later = entries[self.position_after(entries, after)..].iter();
        later.filter_map(|entry| Some((entry.slot, self.instance(entry.slot)?)))
    }

    pub(crate) fn find_instance(&self, index: u32, serial: u32) -> Option<(Slot, &Instance)> {
        let entries = self.instances.holdings.entries(index);
        let slot = entries[..self.position_after(entries, serial)].last()?.slot;
        Some((slot, self.instance(slot).filter(|instance| instance.serial == serial)?))
    }

    /// How many of `entries` have a serial of `serial` or less.
    #[inline]
    fn position_after(&self, entries: &[Entry], serial: u32) -> usize {
        let older =
            |entry: &Entry| self.instance(entry.slot).is_some_and(|held| held.serial <= serial);
        if entries.last().is_none_or(older) {
            entries.len()
        } else {
            entries.partition_point(older)
        }
    }

    #[inline]
    pub(crate) fn held_count(&self, index: u32) -> usize {
        self.instances.holdings.entries(index).len()
    }

    /// The serial for an entity's next instance, unless they have run out.
    #[inline]
    pub(crate) fn next_instance_serial(&self, index: u32) -> Option<u32> {
        let newest = self.instances.holdings.entries(index).last();
        newest
            .and_then(|entry| self.instance(entry.slot))
            .map_or(0, |held| held.serial)
            .checked_add(1)
    }

    /// The traits of all an entity's instances, active or not.
    #[inline]
    pub(crate) fn traits(&self, index: u32) -> Traits {
        self.instances.holdings.list(index).traits
    }

    /// False only if no instance holds a modifier of `attribute`.
    #[inline]
    pub(crate) fn may_be_modified(&self, index: u32, attribute: AttributeId) -> bool {
        self.instances.holdings.list(index).modifies & attribute_bit(attribute) != 0
    }

    /// The entities that carry an aura.
    pub(crate) fn projecting(&self) -> &IndexSet {
        &self.instances.projecting
    }

    /// The entities that carry an effect with `active` cues.
    pub(crate) fn showing(&self) -> &IndexSet {
        &self.instances.showing
    }

    pub(crate) fn covered(&self) -> &IndexSet {
        &self.instances.covered
    }

    /// Notes that no aura holds an instance on this entity any more.
    pub(crate) fn uncover(&mut self, index: u32) {
        self.instances.covered.remove(index);
    }

    /// Its serial must be one that its carrier does not have.
    #[inline]
    pub(crate) fn insert_instance(&mut self, instance: Instance) -> Slot {
        self.rehash(0, hash(self.rules.tables(), &instance));
        let slot = self.link(instance);
        self.instances.log.push(Undo::Inserted(slot));
        slot
    }

    #[inline]
    pub(crate) fn remove_instance(&mut self, slot: Slot) {
        if let Some(old) = self.unlink(slot) {
            self.rehash(hash(self.rules.tables(), &old), 0);
            self.instances.log.push(Undo::Removed(old));
        }
    }

    /// Changes anything about an instance but its carrier, serial and effect.
    pub(crate) fn update_instance(&mut self, slot: Slot, change: impl FnOnce(&mut Instance)) {
        let Some(mut instance) = self.instance(slot).cloned() else { return };
        change(&mut instance);
        let new = hash(self.rules.tables(), &instance);
        if let Some(old) = self.swap(slot, instance) {
            self.rehash(hash(self.rules.tables(), &old), new);
            self.instances.log.push(Undo::Replaced(slot, old));
        }
    }

    /// The commonest change to an instance, without copying it.
    #[inline]
    pub(crate) fn set_landing(&mut self, slot: Slot, lands: Tick) {
        let rules = self.rules.tables();
        let Some(instance) = &mut self.instances.slab[slot.0 as usize] else { return };
        let (old_hash, old) = (hash(rules, instance), instance.lands);
        instance.lands = lands;
        let new_hash = hash(rules, instance);
        self.rehash(old_hash, new_hash);
        self.instances.landings.reschedule(self.clock.tick, slot, old, lands);
        self.instances.log.push(Undo::Landed(slot, old));
    }

    pub(super) fn undo_instances(&mut self) {
        while let Some(undo) = self.instances.log.pop() {
            match undo {
                Undo::Inserted(slot) => drop(self.unlink(slot)),
                Undo::Removed(instance) => drop(self.link(instance)),
                Undo::Replaced(slot, instance) => drop(self.swap(slot, instance)),
                Undo::Landed(slot, lands) => {
                    let Some(instance) = &mut self.instances.slab[slot.0 as usize] else {
                        continue;
                    };
                    let later = core::mem::replace(&mut instance.lands, lands);
                    self.instances.landings.reschedule(self.clock.tick, slot, later, lands);
                }
            }
        }
    }

    pub(super) fn instances_sum(&self) -> u64 {
        let hashes =
            self.instances.slab.iter().flatten().map(|held| hash(self.rules.tables(), held));
        hashes.fold(0, u64::wrapping_add)
    }

    #[inline]
    fn link(&mut self, instance: Instance) -> Slot {
        let slot = self.instances.free.pop().unwrap_or_else(|| {
            self.instances.slab.push(None);
            Slot(self.instances.slab.len() as u32 - 1)
        });
        let index = instance.carrier;
        let effect = &self.rules.tables().effects[instance.effect];
        let (entry, traits) = (entry_for(slot, &instance, effect), effect.traits);
        let position = self.position_after(self.instances.holdings.entries(index), instance.serial);
        self.instances.holdings.insert(index, position, entry);
        if traits != Traits::NONE {
            self.set_traits(index, self.traits(index) | traits);
        }
        self.reschedule(slot, None, Some(&instance));
        self.count(&instance, true);
        self.instances.slab[slot.0 as usize] = Some(instance);
        slot
    }

    #[inline]
    fn unlink(&mut self, slot: Slot) -> Option<Instance> {
        let instance = self.instances.slab[slot.0 as usize].take()?;
        self.instances.free.push(slot);
        let index = instance.carrier;
        let entries = self.instances.holdings.entries(index);
        let position = entries.iter().rposition(|entry| entry.slot == slot)?;
        self.instances.holdings.remove(index, position);
        let effects = &self.rules.tables().effects;
        if effects[instance.effect].traits != Traits::NONE {
            let left = self.instances.holdings.entries(index).iter();
            self.set_traits(
                index,
                left.fold(Traits::NONE, |all, entry| all | effects[entry.effect].traits),
            );
        }
        self.reschedule(slot, Some(&instance), None);
        self.count(&instance, false);
        Some(instance)
    }

    fn swap(&mut self, slot: Slot, instance: Instance) -> Option<Instance> {
        let old = self.instances.slab[slot.0 as usize].take()?;
        self.reschedule(slot, Some(&old), Some(&instance));
        self.count(&instance, true);
        self.count(&old, false);
        self.instances.slab[slot.0 as usize] = Some(instance);
        Some(old)
    }

    #[inline]
    fn reschedule(&mut self, slot: Slot, old: Option<&Instance>, new: Option<&Instance>) {
        let clocks =
            |held: Option<&Instance>| held.map_or((NEVER, NEVER), |held| (held.lands, held.ends));
        let (now, old, new) = (self.clock.tick, clocks(old), clocks(new));
        self.instances.landings.reschedule(now, slot, old.0, new.0);
        self.instances.endings.reschedule(now, slot, old.1, new.1);
    }

    /// Counts an instance in to, or out of, its carrier's tags and what it watches.
    #[inline]
    fn count(&mut self, instance: &Instance, held: bool) {
        let (index, effect) = (instance.carrier, &self.rules.tables().effects[instance.effect]);
        if instance.is_active() {
            effect.grants_tags.iter().for_each(|&tag| self.indexes.count_tag(index, tag, held));
        }
        if effect.traits.overlaps(Traits::WATCHES) {
            let watched = instance.source.map(|source| source.index()).into_iter().chain([index]);
            watched.for_each(|watched| self.indexes.watch.count(watched, index, held));
        }
        if held && instance.is_held_by_aura() {
            self.instances.covered.insert(index);
        }
        self.indexes.watch.touch(index);
    }

    fn set_traits(&mut self, index: u32, traits: Traits) {
        self.instances.holdings.set_traits(index, traits);
        self.instances.projecting.set(index, traits.overlaps(Traits::AURA));
        self.instances.showing.set(index, traits.overlaps(Traits::ACTIVE_CUES));
        self.instances.restless.set(index, traits.overlaps(Traits::RESTLESS));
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
    Entry { slot, effect: instance.effect, modifies: bits.fold(0, |all, bit| all | bit) }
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
    let order =
        |instance: &Instance| u64::from(instance.carrier) << 32 | u64::from(instance.serial);
    let fire = |slot| out.extend(held(slot).map(|instance| Due { order: order(instance), slot }));
    wheel.take(now, |slot| held(slot).map_or(NEVER, &clock), fire);
    out.sort_unstable_by_key(|due| due.order);
    out.dedup();
}
