//! Changing and ending instances.

use crate::def;
use crate::num::Num;
use crate::rules::tables::Effect;
use crate::sim::step::{Cause, Step};
use crate::sim::{Sim, actions, listeners, step};
use crate::state::rows::{Context, Holder, Instance};
use crate::state::{Event, Slot};
use crate::vocabulary::{CuePhase, EffectId, Entity, EventKind, Name, Reason, TagId};

/// One ending. It counts as a step, but is never dropped: an instance cannot outlast its time.
#[inline]
pub(super) fn end_instance(sim: &mut Sim<'_>, carrier: Entity, slot: Slot, reason: Reason) {
    end_with_cause(sim, carrier, slot, reason, None);
}

/// The ending descends from its `cause`, as well as from the instance. If it kills, the cause has
/// the credit.
#[inline]
pub(super) fn end_with_cause(
    sim: &mut Sim<'_>,
    carrier: Entity,
    slot: Slot,
    reason: Reason,
    cause: Option<&Context>,
) {
    let Some(instance) = sim.state().instance(slot) else { return };
    let (effect, mut context) = (instance.effect, instance.context(carrier));
    if let Some(cause) = cause {
        sim.query().descend_from(&mut context.origin, &cause.origin);
    }
    if reason == Reason::Expired {
        context.origin.set_cause(def::Cause::Period, sim.rules);
    }
    let source = cause.unwrap_or(&context).source;
    step::run(sim, carrier, Cause { source, origin: &context.origin }, |step| {
        end_within_step(step, slot, effect, reason, &context)
    });
}

#[inline]
pub(crate) fn end_within_step(
    step: &mut Step<'_, '_>,
    slot: Slot,
    effect: EffectId,
    reason: Reason,
    context: &Context,
) {
    step.remove_instance(slot);
    let sim = step.refreshed();
    sim.scratch.budget.steps = sim.scratch.budget.steps.saturating_add(1);
    announce_ending(sim, effect, reason, context);
}

#[inline]
pub(crate) fn announce_ending(sim: &mut Sim<'_>, id: EffectId, reason: Reason, context: &Context) {
    let effect = &sim.rules.effects[id];
    let stacks = Num::from_count(context.stacks.into());
    let event = Event::new(EventKind::Ended, context.target, context.source);
    listeners::emit(sim, event.named(id).with_amount(stacks).because(reason), &context.origin);
    listeners::emit_cues(sim, &effect.cues.ended, CuePhase::Ended, stacks, context);
    listeners::close_cues(sim, &effect.cues.active, stacks, context);
    if effect.on_expire.is_empty() && effect.on_end.is_empty() {
        return;
    }
    let mut context = context.clone();
    context.origin.set_cause(def::Cause::Period, sim.rules);
    if reason == Reason::Expired {
        actions::queue_all(sim, &effect.on_expire, &context);
    }
    actions::queue_all(sim, &effect.on_end, &context);
}

/// Changes an instance in place, as one step with no event of its own.
pub(super) fn change_instance(
    sim: &mut Sim<'_>,
    carrier: Entity,
    slot: Slot,
    change: impl FnOnce(&mut Instance),
) {
    change_with_cause(sim, carrier, slot, None, change);
}

fn change_with_cause(
    sim: &mut Sim<'_>,
    carrier: Entity,
    slot: Slot,
    cause: Option<&Context>,
    change: impl FnOnce(&mut Instance),
) {
    let Some(instance) = sim.state().instance(slot) else { return };
    let (mut source, mut origin) = (instance.source, instance.origin());
    if let Some(cause) = cause {
        source = cause.source;
        sim.query().descend_from(&mut origin, &cause.origin);
    }
    step::run(sim, carrier, Cause { source, origin: &origin }, |step| {
        step.update_instance(slot, change)
    });
}

/// Visits the instances that pass `test`, oldest first, for as long as `visit` gives true.
pub(crate) fn each_instance(
    sim: &mut Sim<'_>,
    carrier: Entity,
    test: impl Fn(&Instance, &Effect) -> bool,
    mut visit: impl FnMut(&mut Sim<'_>, Slot) -> bool,
) {
    let mut after = 0;
    while let Some(index) = sim.state().index_of(carrier) {
        let found = sim
            .state()
            .held_after(index, after)
            .find(|(_, held)| test(held, &sim.rules.effects[held.effect]));
        let Some((slot, instance)) = found else { break };
        after = instance.serial;
        if !visit(sim, slot) {
            break;
        }
    }
}

pub(crate) fn end_each(
    sim: &mut Sim<'_>,
    carrier: Entity,
    reason: Reason,
    test: impl Fn(&Instance, &Effect) -> bool,
) {
    each_instance(sim, carrier, test, |sim, slot| {
        end_instance(sim, carrier, slot, reason);
        true
    });
}

/// The `remove` verb. With `own`, only the instances of the cause's source count.
pub(crate) fn remove_effect(
    sim: &mut Sim<'_>,
    carrier: Entity,
    effect: EffectId,
    stacks: Option<u32>,
    (own, key): (bool, Option<Name>),
    cause: &Context,
) {
    let mut wanted = stacks.unwrap_or(u32::MAX);
    let test = |held: &Instance, _: &Effect| {
        held.effect == effect
            && !held.is_maintained()
            && (!own || held.source == cause.source)
            && (key.is_none() || held.extras.memory.key == key)
    };
    each_instance(sim, carrier, test, |sim, slot| {
        let held = sim.state().instance(slot).map_or(0, |instance| instance.stacks);
        match u16::try_from(wanted) {
            Ok(0) => {}
            Ok(taken) if taken < held => {
                change_with_cause(sim, carrier, slot, Some(cause), |instance| {
                    instance.stacks -= taken
                })
            }
            _ => end_with_cause(sim, carrier, slot, Reason::Removed, Some(cause)),
        }
        wanted = wanted.saturating_sub(held.into());
        wanted > 0
    });
}

pub(crate) fn dispel(
    sim: &mut Sim<'_>,
    carrier: Entity,
    tags: &[TagId],
    count: Option<u32>,
    cause: &Context,
) {
    let (rules, mut wanted) = (sim.rules, count.unwrap_or(u32::MAX));
    let test = |held: &Instance, effect: &Effect| {
        !held.is_maintained()
            && (rules.any_tag_matches(tags, &effect.tags)
                || rules.any_tag_matches(tags, &effect.grants_tags))
    };
    if wanted > 0 {
        each_instance(sim, carrier, test, |sim, slot| {
            end_with_cause(sim, carrier, slot, Reason::Removed, Some(cause));
            wanted -= 1;
            wanted > 0
        });
    }
}

/// Ends the instances on `carrier` that the cast with this serial held.
pub(crate) fn end_cast_effects(sim: &mut Sim<'_>, carrier: Entity, serial: u64) {
    end_each(sim, carrier, Reason::Removed, |held, _| {
        held.extras.holder == Some(Holder::Cast { serial })
    });
}
