//! Steps: the changes to one entity after which its values are up to date and its events given.
//!
//! A step notes what it is about to touch, writes, refreshes the values, gives its own event, and
//! then finishes. Whatever runs actions at once does so before the first note, so steps never
//! overlap.

mod aggregate;
mod apply;
mod capture;
mod cooldown;
mod damage;
mod end;
mod explain;
mod grants;
mod life;
mod listeners;
mod quick;
mod refit;
mod spawn;
mod trace;

use alloc::vec::Vec;

pub(super) use aggregate::minimum;
pub(crate) use aggregate::recompute;
pub(super) use apply::{Application, Holding};
pub use explain::{Explanation, HeldModifier};
pub(super) use grants::Chore;
pub(super) use listeners::{Passage, Passed};
pub(super) use spawn::Newborn;
pub use trace::{Hit, HitIntercept};

use super::Sim;
use crate::command::Origin;
use crate::num::Num;
use crate::rules::tables::Effect;
use crate::state::Event;
use crate::state::rows::Cast;
use crate::vocabulary::{AbilityId, AttributeId, Entity, EventKind, Operation, Reason, TagId};

/// What the step under way has touched, with how each thing stood before.
#[derive(Clone, Debug, Default)]
pub(super) struct Step {
    /// To be refreshed, last first.
    stale: Vec<Stale>,
    /// Each move of a current value, with the value before it.
    moved: Vec<(AttributeId, Num)>,
    tags: Vec<(TagId, bool)>,
    abilities: Vec<(AbilityId, Option<Num>)>,
    /// Whether its life may have reached 0.
    life_touched: bool,
}

#[derive(Clone, Copy, Debug)]
struct Stale {
    rank: u16,
    attribute: AttributeId,
    /// Its new base, not yet clamped.
    base: Option<Num>,
}

impl Step {
    pub(super) fn reserve(&mut self) {
        self.stale.reserve(16);
        self.moved.reserve(16);
    }
}

impl Sim<'_> {
    #[inline]
    fn mark_stale(&mut self, attribute: AttributeId) -> &mut Stale {
        let rank = self.rules.attributes[attribute].rank;
        let stale = &mut self.work.step.stale;
        let at = stale.iter().position(|other| other.rank <= rank).unwrap_or(stale.len());
        if at == stale.len() {
            stale.push(Stale { rank, attribute, base: None });
        } else if stale[at].rank != rank {
            stale.insert(at, Stale { rank, attribute, base: None });
        }
        &mut stale[at]
    }

    /// An instant change. The life of the dead stays as it is.
    #[inline]
    pub(super) fn change_base(
        &mut self,
        index: u32,
        attribute: AttributeId,
        change: impl FnOnce(Num) -> Num,
    ) {
        let state = &self.view.state;
        if state.is_life_of_the_dead(index, attribute) {
            return;
        }
        let stored = state.value(index, attribute).base;
        let stale = self.mark_stale(attribute);
        stale.base = Some(change(stale.base.unwrap_or(stored)));
    }

    /// Call this before an instance of `effect` comes, goes or changes.
    #[inline]
    pub(super) fn note_effect(&mut self, index: u32, effect: &Effect) {
        for modifier in &effect.modifiers {
            self.mark_stale(modifier.attribute);
        }
        effect.grants_tags.iter().for_each(|&tag| self.note_tag(index, tag));
        effect.grants_abilities.iter().for_each(|&ability| self.note_ability(index, ability));
    }

    fn note_tag(&mut self, index: u32, tag: TagId) {
        let tags = &mut self.work.step.tags;
        if let Err(at) = tags.binary_search_by_key(&tag, |noted| noted.0) {
            tags.insert(at, (tag, self.view.state.has_exactly(index, tag)));
        }
    }

    fn note_ability(&mut self, index: u32, ability: AbilityId) {
        let abilities = &mut self.work.step.abilities;
        if let Err(at) = abilities.binary_search_by_key(&ability, |noted| noted.0) {
            abilities.insert(at, (ability, self.view.state.level(index, ability)));
        }
    }

    /// Aggregates what was touched, each attribute after those that it reads.
    #[inline]
    pub(super) fn refresh(&mut self, index: u32) {
        if self.is_newborn(index) {
            self.work.step.stale.clear();
            return self.refresh_newborn();
        }
        let first_move = self.work.step.moved.len();
        while let Some(Stale { attribute, base, .. }) = self.work.step.stale.pop() {
            let (state, step) = (&mut self.view.state, &mut self.work.step);
            let old = state.value(index, attribute);
            let base = base.map_or(old.base, Num::settled);
            let new = aggregate::value_of(state, index, attribute, base, &step.moved[first_move..]);
            if new == old {
                continue;
            }
            state.set_value(index, attribute, new);
            step.life_touched |=
                Some(attribute) == self.rules.game.life && new.base.min(new.current) <= Num::ZERO;
            if new.current != old.current {
                step.moved.push((attribute, old.current));
                for &dependent in &self.rules.attributes[attribute].dependents {
                    self.mark_stale(dependent);
                }
            }
        }
    }

    /// Gives the events for what changed, and then deals with death and interruption.
    #[inline]
    pub(super) fn finish(&mut self, entity: Entity, source: Option<Entity>, origin: &Origin) {
        self.report_moves(entity, origin);
        let step = &self.work.step;
        if step.life_touched || !step.tags.is_empty() || !step.abilities.is_empty() {
            self.follow_up(entity, source, origin);
        }
    }

    #[inline]
    fn report_moves(&mut self, entity: Entity, origin: &Origin) {
        let moved = &mut self.work.step.moved;
        if moved.len() > 1 {
            moved.sort_by_key(|&(attribute, _)| attribute);
            moved.dedup_by_key(|&mut (attribute, _)| attribute);
        }
        for at in 0..moved.len() {
            let (attribute, before) = self.work.step.moved[at];
            let change = (self.state().value(entity.index(), attribute).current - before).settled();
            if change != Num::ZERO {
                let event = Event::new(EventKind::Changed, Some(entity), None);
                self.emit(event.named(attribute).with_amount(change), origin);
            }
        }
        self.work.step.moved.clear();
    }

    fn follow_up(&mut self, entity: Entity, source: Option<Entity>, origin: &Origin) {
        self.report_tags(entity, EventKind::TagLost, origin);
        self.report_tags(entity, EventKind::TagGained, origin);
        let interruption = self.interruption(entity.index());
        self.work.step.tags.clear();
        self.queue_passives(entity);
        if core::mem::take(&mut self.work.step.life_touched) && self.state().is_out_of_life(entity)
        {
            self.die(entity, source, origin);
        } else if let Some(reason) = interruption {
            self.interrupt(entity, reason);
        }
        self.do_chores();
    }

    fn report_tags(&mut self, entity: Entity, kind: EventKind, origin: &Origin) {
        let gained = kind == EventKind::TagGained;
        for at in 0..self.work.step.tags.len() {
            let (tag, was_held) = self.work.step.tags[at];
            if was_held != gained && self.state().has_exactly(entity.index(), tag) == gained {
                self.emit(Event::new(kind, Some(entity), None).named(tag), origin);
            }
        }
    }

    /// Why this step's tags or grants stop the entity's cast, if they do.
    fn interruption(&self, index: u32) -> Option<Reason> {
        let (state, step) = (self.state(), &self.work.step);
        let id = state.get::<Cast>(index)?.ability;
        let ability = &self.rules.abilities[id];
        let gained_any = |wanted: &[TagId]| {
            let mut gained = step
                .tags
                .iter()
                .filter(|&&(tag, was_held)| !was_held && state.has_exactly(index, tag));
            gained.any(|&(tag, _)| self.rules.any_tag_matches(wanted, &[tag]))
        };
        if !ability.while_disabled && gained_any(&self.rules.game.disabled_by) {
            Some(Reason::Disabled)
        } else if gained_any(&ability.interrupted_by) {
            Some(Reason::Interrupted)
        } else {
            (!step.abilities.is_empty() && state.level(index, id).is_none())
                .then_some(Reason::Revoked)
        }
    }

    /// The `modify` verb.
    #[inline]
    pub(super) fn modify(
        &mut self,
        entity: Entity,
        (attribute, operation, magnitude): (AttributeId, Operation, Num),
        source: Option<Entity>,
        origin: &Origin,
    ) {
        self.change_base(entity.index(), attribute, |base| operation.apply(base, magnitude));
        self.refresh(entity.index());
        self.finish(entity, source, origin);
    }
}
