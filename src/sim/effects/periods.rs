//! The landings of a period.

use crate::def;
use crate::num::Num;
use crate::rules::tables::{Magnitude, by_priority};
use crate::sim::{Sim, actions, budget, entities, listeners, step};
use crate::state::rows::EventNumbers;
use crate::state::{Event, Slot};
use crate::vocabulary::{CuePhase, EffectId, Entity, EventKind, Operation, TimeSpan};

#[inline(never)]
pub(super) fn land_if_due(sim: &mut Sim<'_>, slot: Slot) -> Option<()> {
    let now = sim.now();
    let instance = sim.state().instance(slot).filter(|instance| instance.lands == now)?;
    let (effect, early) = (&sim.rules.effects[instance.effect], instance.extras.landing_early);
    // On the last tick, the exact moment of a landing can be past the exact end.
    let is_in_time = instance.ends > now
        || instance.outlasts_expiry(effect)
        || TimeSpan { ticks: 1, early }
            .fits_in(TimeSpan { ticks: 1, early: instance.extras.end_early });
    let wait = instance.period(effect).after(early);
    if wait.early == early {
        sim.view.state.set_landing(slot, now.saturating_add(wait.ticks));
    } else {
        sim.view.state.update_instance(slot, |instance| instance.land_after(now, wait));
    }
    is_in_time.then(|| land_period(sim, slot, Num::ONE))?
}

/// The last landing of an instance with `partial`, if it is about to expire between two.
pub(super) fn land_partly(sim: &mut Sim<'_>, slot: Slot) -> Option<()> {
    let instance = sim.state().instance(slot).filter(|held| held.ends == sim.now())?;
    let effect = &sim.rules.effects[instance.effect];
    (effect.period.as_ref()?.partial && !instance.outlasts_expiry(effect)).then_some(())?;
    let period = instance.period(effect).length();
    let to_next = TimeSpan {
        ticks: instance.lands.saturating_sub(instance.ends),
        early: instance.extras.landing_early,
    };
    let passed = period - to_next.length() - instance.extras.end_early;
    // A landing on this tick whose exact moment was past the end has been skipped.
    let was_skipped = passed > -Num::ONE && passed.settled() < Num::ZERO;
    let passed = if was_skipped { passed + period } else { passed };
    (passed.settled() > Num::ZERO).then_some(())?;
    land_period(sim, slot, sim.rules.edition.scale(Num::ONE, passed, period).min(Num::ONE))
}

pub(crate) fn land_on_application(
    sim: &mut Sim<'_>,
    carrier: Entity,
    serial: u32,
    effect: EffectId,
) {
    if entities::is_spawning(sim, carrier.index()) {
        return entities::defer_landing(sim, serial, effect);
    }
    let held =
        sim.state().index_of(carrier).and_then(|index| sim.state().find_instance(index, serial));
    if let Some((slot, _)) = held.filter(|(_, instance)| instance.effect == effect) {
        land_period(sim, slot, Num::ONE);
    }
}

/// One landing, for a `share` of the period, unless the instance is inactive or its carrier dead.
#[inline]
fn land_period(sim: &mut Sim<'_>, slot: Slot, share: Num) -> Option<()> {
    let instance = sim.state().instance(slot).filter(|instance| instance.is_active())?;
    let carrier =
        sim.state().entity_at(instance.carrier).filter(|&entity| sim.state().is_alive(entity))?;
    let (id, mut context) = (instance.effect, instance.context(carrier));
    context.origin.set_cause(def::Cause::Period, sim.rules);
    context.event = context.event.with_excess(EventNumbers::UNLANDED, Num::ONE - share);
    let effect = &sim.rules.effects[id];
    let period = effect.period.as_ref()?;
    let modifiers = by_priority(&period.modifiers, |priority| instance.stored(priority));
    budget::spend_step(sim).then_some(())?;
    step::run(sim, carrier, &context, |step| {
        for modifier in modifiers {
            let magnitude = match &modifier.magnitude {
                Magnitude::Captured { formula, live: true, .. } => {
                    step.query().number(formula, &context)
                }
                _ => step.state().instance(slot)?.magnitude_of(modifier),
            };
            let is_scaled = share != Num::ONE && modifier.operation == Operation::Add;
            let magnitude = if is_scaled {
                step.query().rules.edition.multiply(magnitude, share)
            } else {
                magnitude
            };
            step.modify_base(modifier.attribute, modifier.operation, magnitude, context.stacks);
        }
        let sim = step.refreshed();
        let stacks = Num::from_count(context.stacks.into());
        let event = Event::new(EventKind::Period, Some(carrier), context.source);
        listeners::emit(sim, event.named(id).with_amount(stacks), &context.origin);
        listeners::emit_cues(sim, &effect.cues.period, CuePhase::Period, stacks, &context);
        actions::queue_all(sim, &period.actions, &context);
        Some(())
    })
}
