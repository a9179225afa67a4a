//! Phase 7: `active_when` and held `live` magnitudes.

use crate::rules::tables::{Effect, EffectMask, Magnitude};
use crate::sim::step::Cause;
use crate::sim::{Sim, actions, step, turns};
use crate::state::rows::{Flags, Instance};
use crate::state::{BATCH, State};
use crate::vocabulary::Entity;
use alloc::borrow::Cow;
use alloc::vec::Vec;

/// All are evaluated before any takes effect, so that entity order does not matter.
pub(crate) fn aggregate_watched(sim: &mut Sim<'_>) {
    let mut carriers = core::mem::take(&mut sim.scratch.attributes.carriers);
    let mut changed = core::mem::take(&mut sim.scratch.attributes.changed);
    sim.view.state.take_stale_watchers(&mut carriers);
    for batch in carriers.chunks(BATCH) {
        let state = sim.state();
        let first = |index| Some(state.held_with(index, EffectMask::WATCHES, 0).next()?.1);
        state.prefetch_instances(batch, first);
        batch.iter().for_each(|&index| evaluate_watched(sim, index, &mut changed));
    }
    carriers.clear();
    turns::sort_by_team(sim, &mut changed, |change| change.0.index());
    for of_one in changed.chunk_by(|a, b| a.0 == b.0) {
        take_effect(sim, of_one[0].0, of_one);
    }
    changed.clear();
    (sim.scratch.attributes.carriers, sim.scratch.attributes.changed) = (carriers, changed);
    actions::drain_queue(sim);
}

/// Lists each instance that should change, as it should be.
fn evaluate_watched(sim: &mut Sim<'_>, index: u32, changed: &mut Vec<(Entity, Instance)>) {
    let query = &mut sim.query();
    let Some(carrier) = query.state().entity_at(index) else { return };
    for (_, held) in query.state().held_with(index, EffectMask::WATCHES, 0) {
        let (effect, context) = (&query.rules.effects[held.effect], held.context(carrier));
        let mut wanted = Cow::Borrowed(held);
        if query.holds(effect.active_when.as_ref(), &context) != held.is_active() {
            wanted.to_mut().set_flag(Flags::INACTIVE, held.is_active());
        }
        for modifier in &effect.modifiers {
            if let Magnitude::Captured { formula, slot, live: true } = &modifier.magnitude {
                let value = query.number(formula, &context);
                if value != wanted.captured(*slot) {
                    wanted.to_mut().capture(*slot, value);
                }
            }
        }
        if let Cow::Owned(wanted) = wanted {
            changed.push((carrier, wanted));
        }
    }
}

/// One step for all of a carrier's changes. Only those are copied over, since another carrier's
/// step may have touched the instance in the meantime.
fn take_effect(sim: &mut Sim<'_>, carrier: Entity, changed: &[(Entity, Instance)]) {
    let Some(index) = sim.state().index_of(carrier) else { return };
    let slot_of = |state: &State, wanted: &Instance| {
        let found = state.find_instance(index, wanted.serial);
        found.filter(|(_, held)| held.effect == wanted.effect).map(|(slot, _)| slot)
    };
    let (rules, changed) = (sim.rules, changed.iter().map(|(_, wanted)| wanted));
    let present = changed.clone().filter(|wanted| slot_of(sim.state(), wanted).is_some());
    let credited = present.max_by_key(|wanted| credit_weight(sim, wanted));
    let (source, origin) = credited.map(|it| (it.source, it.origin())).unwrap_or_default();
    step::run(sim, carrier, Cause { source, origin: &origin }, |step| {
        for wanted in changed {
            if let Some(slot) = slot_of(step.state(), wanted) {
                step.update_instance(slot, |held| {
                    copy_watched(held, wanted, &rules.effects[wanted.effect])
                });
            }
        }
    });
}

fn copy_watched(held: &mut Instance, wanted: &Instance, effect: &Effect) {
    held.set_flag(Flags::INACTIVE, !wanted.is_active());
    for modifier in &effect.modifiers {
        if let Magnitude::Captured { slot, live: true, .. } = modifier.magnitude {
            held.capture(slot, wanted.captured(slot));
        }
    }
}

/// A step has one cause. Of several it is the likeliest to kill: one that modifies life, or
/// else anything.
fn credit_weight(sim: &Sim<'_>, instance: &Instance) -> Option<bool> {
    let modifiers = sim.rules.effects[instance.effect].modifiers.iter();
    modifiers.map(|modifier| Some(modifier.attribute) == sim.rules.game.life).max()
}
