//! A step: the changes to one entity after which its values are up to date and its events given.
//!
//! Attributes, tags, grants and the instances that feed them are written through a [`Step`], and
//! only [`run`] makes one. So no write can miss the refresh, the events, or a death.

mod finish;
mod unclamped;

use alloc::vec::Vec;

pub(crate) use unclamped::{clamps_at_once, resume_clamping, suspend_clamping};

use crate::command::Origin;
use crate::num::Num;
use crate::rules::tables::Effect;
use crate::sim::query::Query;
use crate::sim::saturation::Saturation;
use crate::sim::{Sim, attributes, entities};
use crate::state::rows::{Context, Grant, Identity, Instance, LooseTag};
use crate::state::{Slot, State};
use crate::vocabulary::{AbilityId, AttributeId, EffectId, Entity, Name, Operation, TagId};

/// What the step under way has touched, with how each thing stood before.
#[derive(Clone, Debug, Default)]
pub(super) struct Scratch {
    /// To be refreshed, last first.
    stale: Vec<Stale>,
    /// Each move of a current value, with the value before it.
    moved: Vec<(AttributeId, Num)>,
    tags: Vec<(TagId, bool)>,
    abilities: Vec<(AbilityId, Option<Num>)>,
    /// Whether its life may have reached 0.
    life_touched: bool,
    unclamped: unclamped::Unclamped,
}

#[derive(Clone, Copy, Debug)]
struct Stale {
    rank: u16,
    attribute: AttributeId,
    /// Its new base, not yet clamped.
    base: Option<Num>,
}

/// Keeps the list in descending rank, with each attribute once.
fn place_among(stale: &mut Vec<Stale>, new: Stale) -> &mut Stale {
    let at = stale.iter().position(|other| other.rank <= new.rank).unwrap_or(stale.len());
    if stale.get(at).is_none_or(|other| other.rank != new.rank) {
        stale.insert(at, new);
    }
    &mut stale[at]
}

impl Scratch {
    pub(super) fn reserve(&mut self) {
        self.stale.reserve(16);
        self.moved.reserve(16);
    }

    fn is_empty(&self) -> bool {
        self.stale.is_empty()
            && self.moved.is_empty()
            && self.tags.is_empty()
            && self.abilities.is_empty()
            && !self.life_touched
    }
}

/// Who gets the credit if a step kills, and what its events descend from.
#[derive(Clone, Copy)]
pub(crate) struct Cause<'c> {
    pub source: Option<Entity>,
    pub origin: &'c Origin,
}

impl<'c> From<&'c Context> for Cause<'c> {
    #[inline]
    fn from(context: &'c Context) -> Self {
        Self { source: context.source, origin: &context.origin }
    }
}

/// Runs one step on an entity that exists. After `body` it refreshes the values, gives the events
/// for what changed, and deals with death and interruption.
#[inline(always)]
pub(crate) fn run<'a, 'c, T>(
    sim: &mut Sim<'a>,
    entity: Entity,
    cause: impl Into<Cause<'c>>,
    body: impl FnOnce(&mut Step<'_, 'a>) -> T,
) -> T {
    debug_assert!(sim.state().exists(entity), "a step on an entity that is gone");
    debug_assert!(sim.scratch.step.is_empty(), "steps overlap");
    let mut step = Step { sim, index: entity.index() };
    let result = body(&mut step);
    finish::finish(step.refreshed(), entity, cause.into());
    result
}

/// Writes to the entity of the step under way.
pub(crate) struct Step<'s, 'a> {
    sim: &'s mut Sim<'a>,
    index: u32,
}

impl<'a> Step<'_, 'a> {
    #[inline]
    pub(crate) fn state(&self) -> &State {
        self.sim.state()
    }

    /// Reads the values as they were at the last refresh.
    #[inline]
    pub(crate) fn query(&mut self) -> Query<'a, '_> {
        self.sim.query()
    }

    /// Brings the values up to date, for the step's own event and the actions that it queues.
    /// Running an action from here would start a step inside this one.
    #[inline]
    pub(crate) fn refreshed(&mut self) -> &mut Sim<'a> {
        if !self.sim.scratch.step.stale.is_empty() {
            self.refresh();
        }
        self.sim
    }

    /// An instant change. The life of the dead stays as it is.
    #[inline]
    pub(crate) fn change_base(&mut self, attribute: AttributeId, change: impl FnOnce(Num) -> Num) {
        self.write_base(attribute, false, change);
    }

    /// `by_limit` says that the change's magnitude is itself at the limit of a number.
    #[inline]
    fn write_base(
        &mut self,
        attribute: AttributeId,
        by_limit: bool,
        change: impl FnOnce(Num) -> Num,
    ) {
        if self.state().is_life_of_the_dead(self.index, attribute) {
            return;
        }
        let stored = self.state().value(self.index, attribute).base;
        let stale = self.mark_stale(attribute);
        let old = stale.base.unwrap_or(stored);
        let new = *stale.base.insert(change(old));
        if new.is_at_limit() && new != old {
            let entity = self.state().entity_at(self.index);
            let saturation = Saturation::of_attribute(entity, attribute, new, by_limit);
            self.sim.scratch.saturations.note(saturation);
        }
    }

    /// An instant change by an operation, once for each stack.
    #[inline]
    pub(crate) fn modify_base(
        &mut self,
        attribute: AttributeId,
        operation: Operation,
        magnitude: Num,
        stacks: u16,
    ) {
        let edition = &self.sim.rules.edition;
        self.write_base(attribute, magnitude.is_at_limit(), |base| {
            edition.apply_stacked(operation, base, magnitude, stacks)
        });
    }

    #[inline]
    pub(crate) fn insert_instance(&mut self, instance: Instance) {
        debug_assert_eq!(instance.carrier, self.index);
        self.note_effect(instance.effect);
        self.sim.view.state.insert_instance(instance);
    }

    #[inline]
    pub(crate) fn update_instance(&mut self, slot: Slot, change: impl FnOnce(&mut Instance)) {
        self.note_instance(slot);
        self.sim.view.state.update_instance(slot, change);
    }

    /// Most refreshes change no tag, and many change no value either.
    #[inline]
    pub(crate) fn replace_instance(&mut self, slot: Slot, instance: Instance) {
        let Some(old) = self.state().instance(slot) else { return };
        let effect = &self.sim.rules.effects[instance.effect];
        if old.is_active() != instance.is_active() || !effect.grants_abilities.is_empty() {
            self.note_effect(instance.effect);
        } else if old.is_same_but_for_end(&instance) {
            return self.sim.view.state.set_ending(slot, instance.ends);
        } else {
            self.note_modifiers(effect);
        }
        self.sim.view.state.replace_instance(slot, instance);
    }

    #[inline]
    pub(crate) fn remove_instance(&mut self, slot: Slot) {
        self.note_instance(slot);
        self.sim.view.state.remove_instance(slot);
    }

    pub(crate) fn set_loose_tag(&mut self, tag: TagId, held: bool) {
        self.note_tag(tag);
        match held {
            true => self.sim.view.state.put((self.index, tag), LooseTag {}),
            false => self.sim.view.state.remove::<LooseTag>((self.index, tag)),
        }
    }

    /// `None` revokes it.
    pub(crate) fn set_grant(&mut self, ability: AbilityId, key: Name, level: Option<Num>) {
        self.note_ability(ability);
        let key = (self.index, (ability, key));
        match level {
            Some(level) => self.sim.view.state.put(key, Grant { level: level.settled() }),
            None => self.sim.view.state.remove::<Grant>(key),
        }
    }

    /// Life is aggregated again, since held modifiers lift only that of the living. On a revival
    /// it is checked too, since what killed the unit may still hold it at 0.
    pub(crate) fn set_dead(&mut self, dead: bool) {
        self.sim.view.state.update(self.index, |identity: &mut Identity| identity.dead = dead);
        if let Some(life) = self.sim.rules.game.life {
            self.mark_stale(life);
        }
        if dead {
            self.refreshed();
        }
        self.sim.scratch.step.life_touched = !dead;
    }

    #[inline(always)]
    fn mark_stale(&mut self, attribute: AttributeId) -> &mut Stale {
        let new = Stale { rank: self.sim.rules.attributes[attribute].rank, attribute, base: None };
        let stale = &mut self.sim.scratch.step.stale;
        if !stale.is_empty() {
            return place_among(stale, new);
        }
        stale.push(new);
        &mut stale[0]
    }

    #[inline]
    fn note_instance(&mut self, slot: Slot) {
        if let Some(instance) = self.state().instance(slot) {
            debug_assert_eq!(instance.carrier, self.index);
            self.note_effect(instance.effect);
        }
    }

    #[inline]
    fn note_effect(&mut self, effect: EffectId) {
        let effect = &self.sim.rules.effects[effect];
        self.note_modifiers(effect);
        effect.grants_tags.iter().for_each(|&tag| self.note_tag(tag));
        effect.grants_abilities.iter().for_each(|&ability| self.note_ability(ability));
    }

    #[inline(always)]
    fn note_modifiers(&mut self, effect: &Effect) {
        for modifier in &effect.modifiers {
            self.mark_stale(modifier.attribute);
        }
    }

    fn note_tag(&mut self, tag: TagId) {
        let tags = &mut self.sim.scratch.step.tags;
        if let Err(at) = tags.binary_search_by_key(&tag, |noted| noted.0) {
            tags.insert(at, (tag, self.sim.view.state.has_exactly(self.index, tag)));
        }
    }

    fn note_ability(&mut self, ability: AbilityId) {
        let abilities = &mut self.sim.scratch.step.abilities;
        if let Err(at) = abilities.binary_search_by_key(&ability, |noted| noted.0) {
            abilities.insert(at, (ability, self.sim.view.state.level(self.index, ability)));
        }
    }

    /// Aggregates what was touched, each attribute after those that it reads.
    #[inline]
    fn refresh(&mut self) {
        let (rules, index) = (self.sim.rules, self.index);
        if entities::is_spawning(self.sim, index) {
            self.sim.scratch.step.stale.clear();
            return entities::refresh_spawning(self.sim);
        }
        let first_move = self.sim.scratch.step.moved.len();
        while let Some(Stale { attribute, base, .. }) = self.sim.scratch.step.stale.pop() {
            let (state, step) = (&mut self.sim.view.state, &mut self.sim.scratch.step);
            let old = state.value(index, attribute);
            let base = base.map_or(old.base, Num::settled);
            let is_unclamped = step.unclamped.contains(index);
            let new = match is_unclamped {
                false => {
                    attributes::value_of(state, index, attribute, base, &step.moved[first_move..])
                }
                true => attributes::unclamped_value_of(state, index, attribute, base),
            };
            if new == old {
                continue;
            }
            state.set_value(index, attribute, new);
            step.life_touched |= !is_unclamped
                && Some(attribute) == rules.game.life
                && new.base.min(new.current) <= Num::ZERO;
            if new.current != old.current {
                step.moved.push((attribute, old.current));
                for &dependent in &rules.attributes[attribute].dependents {
                    self.mark_stale(dependent);
                }
            }
        }
    }
}
