//! Finding the instances that an entity holds.

use super::effect_lists::{AURA_HELD, Entry, PLAIN, attribute_bit};
use super::rows::Instance;
use super::{IndexSet, Slot, State};
use crate::num::Num;
use crate::rules::tables::EffectMask;
use crate::vocabulary::{AttributeId, EffectId};

impl State {
    #[inline]
    fn held_where(
        &self,
        index: u32,
        test: impl Fn(&Entry) -> bool,
    ) -> impl DoubleEndedIterator<Item = (Slot, &Instance)> {
        let entries =
            self.instances.effect_lists.entries(index).iter().filter(move |entry| test(entry));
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

    pub(crate) fn held_by_auras(&self, index: u32) -> impl Iterator<Item = &Instance> {
        self.held_where(index, |entry| entry.modifies & AURA_HELD != 0)
            .map(|(_, instance)| instance)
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

    /// The same, each as its effect, and with its slot unless it is one stack of a plain effect.
    /// Not reading those instances saves most of a fold's waits for memory.
    #[inline(always)]
    pub(crate) fn effects_modifying(
        &self,
        index: u32,
        attribute: AttributeId,
    ) -> impl Iterator<Item = (EffectId, Option<Slot>)> {
        let (bit, entries) = (attribute_bit(attribute), self.instances.effect_lists.entries(index));
        let modifying = entries.iter().filter(move |entry| entry.modifies & bit != 0);
        modifying.map(|entry| (entry.effect, (entry.modifies & PLAIN == 0).then_some(entry.slot)))
    }

    /// Those with any of `mask`, active or not, whose serial is above `after`.
    pub(crate) fn held_with(
        &self,
        index: u32,
        mask: EffectMask,
        after: u32,
    ) -> impl Iterator<Item = (Slot, &Instance)> {
        let any = self.mask(index).overlaps(mask);
        let entries = if any { self.instances.effect_lists.entries(index) } else { &[] };
        let first = if after == 0 { 0 } else { self.position_after(entries, after) };
        let effects = &self.rules.tables().effects;
        let found =
            entries[first..].iter().filter(move |entry| effects[entry.effect].mask.overlaps(mask));
        found.filter_map(|entry| Some((entry.slot, self.instance(entry.slot)?)))
    }

    /// Those whose serial is above `after`, for walking a list that changes on the way.
    pub(crate) fn held_after(
        &self,
        index: u32,
        after: u32,
    ) -> impl Iterator<Item = (Slot, &Instance)> {
        let entries = self.instances.effect_lists.entries(index);
        let later = entries[self.position_after(entries, after)..].iter();
        later.filter_map(|entry| Some((entry.slot, self.instance(entry.slot)?)))
    }

    pub(crate) fn find_instance(&self, index: u32, serial: u32) -> Option<(Slot, &Instance)> {
        let entries = self.instances.effect_lists.entries(index);
        let slot = entries[..self.position_after(entries, serial)].last()?.slot;
        Some((slot, self.instance(slot).filter(|instance| instance.serial == serial)?))
    }

    /// How many of `entries` have a serial of `serial` or less.
    #[inline]
    pub(super) fn position_after(&self, entries: &[Entry], serial: u32) -> usize {
        let older =
            |entry: &Entry| self.instance(entry.slot).is_some_and(|held| held.serial <= serial);
        if entries.last().is_none_or(older) {
            entries.len()
        } else {
            entries.partition_point(older)
        }
    }

    /// Reads both ends of the list, and gives the newest instance's slot.
    #[inline]
    pub(super) fn touch_effect_lists(&self, index: u32) -> Option<Slot> {
        let entries = self.instances.effect_lists.entries(index);
        core::hint::black_box(entries.first()?.modifies);
        Some(entries.last()?.slot)
    }

    /// What folding the held modifiers of `attribute` over `base` gives, where a total is kept.
    #[inline]
    pub(crate) fn summed(&self, index: u32, attribute: AttributeId, base: Num) -> Option<Num> {
        self.instances.modifier_totals.get(&index)?.folded(attribute, base)
    }

    #[inline]
    pub(crate) fn held_count(&self, index: u32) -> usize {
        self.instances.effect_lists.entries(index).len()
    }

    /// The serial for an entity's next instance, unless they have run out.
    #[inline]
    pub(crate) fn next_instance_serial(&self, index: u32) -> Option<u32> {
        self.newest_serial(index).checked_add(1)
    }

    /// 0 if it holds nothing.
    #[inline]
    pub(super) fn newest_serial(&self, index: u32) -> u32 {
        let effect_lists = &self.instances.effect_lists;
        let read = || Some(self.instance(effect_lists.entries(index).last()?.slot)?.serial);
        effect_lists.list(index).newest.map(u32::from).or_else(read).unwrap_or(0)
    }

    /// The mask of all an entity's instances, active or not.
    #[inline]
    pub(crate) fn mask(&self, index: u32) -> EffectMask {
        self.instances.effect_lists.list(index).mask
    }

    /// False only if no instance holds a modifier of `attribute`.
    #[inline]
    pub(crate) fn may_be_modified(&self, index: u32, attribute: AttributeId) -> bool {
        self.instances.effect_lists.list(index).modifies & attribute_bit(attribute) != 0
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
}
