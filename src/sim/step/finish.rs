//! The end of a step: the events for what changed, and then death and interruption.

use super::Cause;
use crate::command::Origin;
use crate::num::Num;
use crate::sim::follow_ups::FollowUp;
use crate::sim::{Sim, abilities, entities, follow_ups, listeners};
use crate::state::Event;
use crate::state::rows::Cast;
use crate::vocabulary::{Entity, EventKind, Reason, TagId};

#[inline]
pub(super) fn finish(sim: &mut Sim<'_>, entity: Entity, cause: Cause<'_>) {
    if !sim.scratch.step.moved.is_empty() {
        report_moves(sim, entity, cause.origin);
    }
    let step = &sim.scratch.step;
    if step.life_touched || !step.tags.is_empty() || !step.abilities.is_empty() {
        apply_consequences(sim, entity, cause);
    }
}

#[inline]
fn report_moves(sim: &mut Sim<'_>, entity: Entity, origin: &Origin) {
    let moved = &mut sim.scratch.step.moved;
    if moved.len() > 1 {
        moved.sort_by_key(|&(attribute, _)| attribute);
        moved.dedup_by_key(|&mut (attribute, _)| attribute);
    }
    for at in 0..moved.len() {
        let (attribute, before) = sim.scratch.step.moved[at];
        let change = (sim.state().value(entity.index(), attribute).current - before).settled();
        if change != Num::ZERO {
            let event = Event::new(EventKind::Changed, Some(entity), None);
            listeners::emit(sim, event.named(attribute).with_amount(change), origin);
        }
    }
    sim.scratch.step.moved.clear();
}

fn apply_consequences(sim: &mut Sim<'_>, entity: Entity, cause: Cause<'_>) {
    let state = &sim.view.state;
    let has_flipped =
        |&(tag, was_held): &(TagId, bool)| state.has_exactly(entity.index(), tag) != was_held;
    sim.scratch.step.tags.retain(has_flipped);
    report_tags(sim, entity, EventKind::TagLost, cause.origin);
    report_tags(sim, entity, EventKind::TagGained, cause.origin);
    let interruption = interruption(sim, entity.index());
    sim.scratch.step.tags.clear();
    queue_passives(sim, entity);
    if core::mem::take(&mut sim.scratch.step.life_touched) && sim.state().is_out_of_life(entity) {
        entities::die(sim, entity, cause.source, cause.origin);
    } else if let Some(reason) = interruption {
        abilities::interrupt(sim, entity, reason);
    }
    follow_ups::run(sim);
}

#[inline(always)]
fn report_tags(sim: &mut Sim<'_>, entity: Entity, kind: EventKind, origin: &Origin) {
    let gained = kind == EventKind::TagGained;
    for at in 0..sim.scratch.step.tags.len() {
        let (tag, was_held) = sim.scratch.step.tags[at];
        if was_held != gained {
            listeners::emit(sim, Event::new(kind, Some(entity), None).named(tag), origin);
        }
    }
}

/// Why this step's tags or grants stop the entity's cast, if they do.
fn interruption(sim: &Sim<'_>, index: u32) -> Option<Reason> {
    let (state, step) = (sim.state(), &sim.scratch.step);
    let id = state.get::<Cast>(index)?.ability;
    let ability = &sim.rules.abilities[id];
    let gained_any = |wanted: &[TagId]| {
        let mut gained = step.tags.iter().filter(|&&(_, was_held)| !was_held);
        gained.any(|&(tag, _)| sim.rules.any_tag_matches(wanted, &[tag]))
    };
    if !ability.while_disabled && gained_any(&sim.rules.game.disabled_by) {
        Some(Reason::Disabled)
    } else if gained_any(&ability.interrupted_by) {
        Some(Reason::Interrupted)
    } else {
        (!step.abilities.is_empty() && state.level(index, id).is_none()).then_some(Reason::Revoked)
    }
}

/// Queues a follow-up for each ability with passives whose level the step changed.
fn queue_passives(sim: &mut Sim<'_>, entity: Entity) {
    if entities::passives_wait(sim, entity.index()) {
        return sim.scratch.step.abilities.clear();
    }
    for (ability, before) in sim.scratch.step.abilities.drain(..) {
        let has_passives = !sim.rules.abilities[ability].passive.is_empty();
        if has_passives && before != sim.view.state.level(entity.index(), ability) {
            let gained = before.is_none();
            sim.scratch.follow_ups.push(FollowUp::Passives { entity, ability, gained });
        }
    }
}
