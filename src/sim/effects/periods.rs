//! The landings of a period.

use crate::num::Num;
use crate::rules::tables::{Magnitude, by_priority};
use crate::sim::{Sim, actions, budget, entities, listeners, step};
use crate::state::{Event, Slot};
use crate::vocabulary::{CuePhase, EffectId, Entity, EventKind};

#[inline(never)]
pub(super) fn land_if_due(sim: &mut Sim<'_>, slot: Slot) -> Option<()> {
    let instance = sim.state().instance(slot).filter(|instance| instance.lands == sim.now())?;
    let next = sim.in_ticks(instance.period_ticks(&sim.rules.effects[instance.effect]));
    sim.view.state.set_landing(slot, next);
    land_period(sim, slot)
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
        land_period(sim, slot);
    }
}

/// One landing, unless the instance is inactive or its carrier dead.
#[inline]
fn land_period(sim: &mut Sim<'_>, slot: Slot) -> Option<()> {
    let instance = sim.state().instance(slot).filter(|instance| instance.is_active())?;
    let carrier =
        sim.state().entity_at(instance.carrier).filter(|&entity| sim.state().is_alive(entity))?;
    let (id, context) = (instance.effect, instance.context(carrier));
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
            let land = |base| modifier.operation.apply_stacked(base, magnitude, context.stacks);
            step.change_base(modifier.attribute, land);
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
