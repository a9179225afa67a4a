//! Short cuts for the commonest steps: one attribute moves, nothing depends on it, nobody dies
//! and, but for a hit, nobody is listening.
//!
//! Each gives `None`, having written nothing, unless all of that holds. Otherwise it does just what
//! the full step would. Tracing hits turns them all off, which is how the tests compare the two.

use super::{attributes, combat, listeners, step};
use crate::codec::Field;
use crate::command::Origin;
use crate::num::Num;
use crate::rules::tables::{EffectMask, InterceptKind, Plain, TriggerEvent};
use crate::sim::Sim;
use crate::state::rows::Instance;
use crate::state::{Event, Slot, Value};
use crate::vocabulary::{AttributeId, EffectId, Entity, EventKind, Reason};

const fn hearing(kind: EventKind) -> EffectMask {
    EffectMask::hearing(TriggerEvent::Own(kind))
        .with(EffectMask::hearing(TriggerEvent::Own(EventKind::Changed)))
}

/// An attribute's value before and after a step.
struct Move {
    attribute: AttributeId,
    old: Value,
    new: Value,
}

#[inline(always)]
fn is_quiet(sim: &Sim<'_>, entity: Entity, noisy: EffectMask) -> Option<()> {
    let mask = sim.state().mask(entity.index()) | sim.rules.game.mask;
    (!mask.overlaps(noisy) && sim.scratch.trace.hits().is_none() && sim.state().is_alive(entity))
        .then_some(())
}

#[inline(always)]
fn refolded(sim: &Sim<'_>, index: u32, attribute: AttributeId) -> Move {
    let old = sim.state().value(index, attribute);
    Move {
        attribute,
        old,
        new: attributes::living_value_of(sim.state(), index, attribute, old.base, &[]),
    }
}

/// What an instant change would do, unless it has consequences.
#[inline(always)]
fn harmless(
    sim: &Sim<'_>,
    index: u32,
    attribute: AttributeId,
    change: impl FnOnce(Num) -> Num,
) -> Option<Move> {
    sim.rules.attributes[attribute].dependents.is_empty().then_some(())?;
    let old = sim.state().value(index, attribute);
    let base = change(old.base).settled();
    // The full step notes what saturates.
    (!base.is_at_limit()).then_some(())?;
    let new = attributes::living_value_of(sim.state(), index, attribute, base, &[]);
    let moved = Move { attribute, old, new };
    let kills = Some(attribute) == sim.rules.game.life
        && moved.new.base.min(moved.new.current) <= Num::ZERO;
    (!kills).then_some(moved)
}

/// Whether a held modifier of it can come or go with no consequences.
#[inline(always)]
fn stands_alone(sim: &Sim<'_>, attribute: AttributeId) -> Option<()> {
    (Some(attribute) != sim.rules.game.life
        && sim.rules.attributes[attribute].dependents.is_empty())
    .then_some(())
}

#[inline(always)]
fn record_event(sim: &mut Sim<'_>, event: Event, origin: &Origin) {
    sim.view.events.push(event.descending_from(origin));
}

impl Move {
    /// Writes the new value, and gives the `changed` event that is owed for it.
    #[inline(always)]
    fn store(self, sim: &mut Sim<'_>, entity: Entity) -> Option<Event> {
        if self.new != self.old {
            sim.view.state.set_value(entity.index(), self.attribute, self.new);
        }
        let change = (self.new.current - self.old.current).settled();
        let event = Event::new(EventKind::Changed, Some(entity), None).named(self.attribute);
        (change != Num::ZERO).then_some(event.with_amount(change))
    }
}

#[inline(always)]
fn store_move(sim: &mut Sim<'_>, entity: Entity, moved: Move, origin: &Origin) {
    if let Some(changed) = moved.store(sim, entity) {
        record_event(sim, changed, origin);
    }
}

/// A hit that has passed its intercepts and shields, and whose settled amount is lost in full.
/// Triggers may hear it.
#[inline(always)]
pub(crate) fn quick_loss(
    sim: &mut Sim<'_>,
    target: Entity,
    attribute: AttributeId,
    damaged: Event,
    origin: &Origin,
) -> Option<()> {
    let index = target.index();
    (sim.scratch.trace.hits().is_none() && step::clamps_at_once(sim, index)).then_some(())?;
    let moved = harmless(sim, index, attribute, |base| base - damaged.amount)?;
    ((moved.old.base - moved.new.base).settled() == damaged.amount).then_some(())?;
    let changed = moved.store(sim, target);
    listeners::emit(sim, damaged, origin);
    if let Some(changed) = changed {
        listeners::emit(sim, changed, origin);
    }
    Some(())
}

/// One stack, for the effect's own duration, that nothing holds.
#[inline]
pub(crate) fn quick_apply(
    sim: &mut Sim<'_>,
    carrier: Entity,
    id: EffectId,
    source: Option<Entity>,
    origin: &Origin,
) -> Option<()> {
    const NOISY: EffectMask = hearing(EventKind::Applied)
        .with(EffectMask::IMMUNITY)
        .with(EffectMask::intercepting(InterceptKind::Apply));
    is_quiet(sim, carrier, NOISY)?;
    (!combat::source_intercepts(sim, InterceptKind::DealApply, source)).then_some(())?;
    let index = carrier.index();
    let Plain::Held { attribute, duration_ticks, .. } = sim.rules.effects[id].plain? else {
        return None;
    };
    stands_alone(sim, attribute)?;
    // A lineage needs extras, which the full step recycles.
    origin.lineage.is_absent().then_some(())?;
    (sim.state().held_count(index) < sim.rules.game.limits.instances as usize).then_some(())?;
    let serial = sim.state().next_instance_serial(index)?;

    let mut instance = Instance::new(index, serial, id, sim.in_ticks(duration_ticks));
    instance.credit(source, origin);
    sim.view.state.insert_instance(instance);
    let moved = refolded(sim, index, attribute);
    record_event(
        sim,
        Event::new(EventKind::Applied, Some(carrier), source).named(id).with_amount(Num::ONE),
        origin,
    );
    store_move(sim, carrier, moved, origin);
    Some(())
}

/// A landing that is due and involves no fraction of a tick, with the setting of the next.
#[inline]
pub(crate) fn quick_land(sim: &mut Sim<'_>, slot: Slot) -> Option<()> {
    let instance =
        sim.state().instance(slot).filter(|held| held.lands == sim.now() && held.is_active())?;
    let (id, source, stacks, origin) =
        (instance.effect, instance.source, instance.stacks, instance.origin());
    let effect = &sim.rules.effects[id];
    let (Plain::Periodic { period_ticks }, [modifier]) = (effect.plain?, effect.period_modifiers())
    else {
        return None;
    };
    let (carrier, magnitude) =
        (sim.state().entity_at(instance.carrier)?, instance.magnitude_of(modifier));
    let extras = &*instance.extras;
    (extras.period.is_none() && extras.landing_early == Num::ZERO && extras.end_early == Num::ZERO)
        .then_some(())?;
    let next = sim.in_ticks(period_ticks);
    is_quiet(sim, carrier, hearing(EventKind::Period))?;
    (sim.scratch.budget.steps < sim.rules.game.limits.steps).then_some(())?;
    let moved = harmless(
        sim,
        carrier.index(),
        modifier.attribute,
        #[inline(always)]
        |base| sim.rules.edition.apply_stacked(modifier.operation, base, magnitude, stacks),
    )?;

    sim.scratch.budget.steps += 1;
    sim.view.state.set_landing(slot, next);
    let event = Event::new(EventKind::Period, Some(carrier), source).named(id);
    record_event(sim, event.with_amount(Num::from_count(stacks.into())), &origin);
    store_move(sim, carrier, moved, &origin);
    Some(())
}

/// An instance that is due to run out.
#[inline]
pub(crate) fn quick_expire(sim: &mut Sim<'_>, slot: Slot) -> Option<()> {
    let instance = sim.state().instance(slot).filter(|held| held.ends == sim.now())?;
    let (id, source, stacks, origin) =
        (instance.effect, instance.source, instance.stacks, instance.origin());
    let Plain::Held { attribute, .. } = sim.rules.effects[id].plain? else { return None };
    let carrier = sim.state().entity_at(instance.carrier)?;
    is_quiet(sim, carrier, hearing(EventKind::Ended))?;
    stands_alone(sim, attribute)?;

    sim.scratch.budget.steps = sim.scratch.budget.steps.saturating_add(1);
    sim.view.state.remove_instance(slot);
    let event =
        Event::new(EventKind::Ended, Some(carrier), source).named(id).because(Reason::Expired);
    record_event(sim, event.with_amount(Num::from_count(stacks.into())), &origin);
    let moved = refolded(sim, carrier.index(), attribute);
    store_move(sim, carrier, moved, &origin);
    Some(())
}
