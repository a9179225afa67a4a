//! What happens to an instance after it is applied: its landings, losing stacks, and its ending.

use crate::command::Origin;
use crate::num::Num;
use crate::rules::tables::{Effect, Magnitude, by_priority};
use crate::sim::Sim;
use crate::state::rows::{Context, Instance};
use crate::state::{Event, Slot};
use crate::vocabulary::{CuePhase, EffectId, Entity, EventKind, Reason, TagId};

impl Sim<'_> {
    pub(super) fn land_on_application(&mut self, carrier: Entity, serial: u32, effect: EffectId) {
        if self.is_newborn(carrier.index()) {
            return self.defer_landing(serial, effect);
        }
        let held = self
            .state()
            .index_of(carrier)
            .and_then(|index| self.state().find_instance(index, serial));
        if let Some((slot, _)) = held.filter(|(_, instance)| instance.effect == effect) {
            self.land(slot);
        }
    }

    /// One landing, unless the instance is inactive or its carrier dead.
    #[inline]
    pub(in crate::sim) fn land(&mut self, slot: Slot) -> Option<()> {
        let instance = self.state().instance(slot).filter(|instance| instance.is_active())?;
        let carrier = self
            .state()
            .entity_at(instance.carrier)
            .filter(|&entity| self.state().is_alive(entity))?;
        let (id, index, context) = (instance.effect, carrier.index(), instance.context(carrier));
        let effect = &self.rules.effects[id];
        let period = effect.period.as_ref()?;
        let modifiers = by_priority(&period.modifiers, |priority| instance.stored(priority));
        self.spend_step().then_some(())?;
        for modifier in modifiers {
            let magnitude = match &modifier.magnitude {
                Magnitude::Captured { formula, live: true, .. } => self.number(formula, &context),
                _ => self.state().instance(slot)?.magnitude_of(modifier),
            };
            let land = |base| modifier.operation.apply_stacked(base, magnitude, context.stacks);
            self.change_base(index, modifier.attribute, land);
        }
        self.refresh(index);
        let stacks = Num::from_count(context.stacks.into());
        let event = Event::new(EventKind::Period, Some(carrier), context.source);
        self.emit(event.named(id).with_amount(stacks), &context.origin);
        self.show(&effect.cues.period, CuePhase::Period, stacks, &context);
        self.queue_all(&period.actions, &context);
        self.finish(carrier, context.source, &context.origin);
        Some(())
    }

    /// One ending. It counts as a step, but is never dropped: an instance cannot outlast its time.
    #[inline]
    pub(in crate::sim) fn end(&mut self, carrier: Entity, slot: Slot, reason: Reason) {
        self.end_by(carrier, slot, reason, None);
    }

    /// The ending descends from its `cause`, as well as from the instance. If it kills, the
    /// cause has the credit.
    #[inline]
    fn end_by(&mut self, carrier: Entity, slot: Slot, reason: Reason, cause: Option<&Context>) {
        let origin = cause.map(|cause| &cause.origin);
        if let Some(context) = self.end_within_step(carrier, slot, reason, origin) {
            self.finish(carrier, cause.unwrap_or(&context).source, &context.origin);
        }
    }

    #[inline]
    pub(super) fn end_within_step(
        &mut self,
        carrier: Entity,
        slot: Slot,
        reason: Reason,
        cause: Option<&Origin>,
    ) -> Option<Context> {
        let instance = self.state().instance(slot)?;
        let (id, mut context) = (instance.effect, instance.context(carrier));
        if let Some(cause) = cause {
            context.origin.lineage.descend_from(&cause.lineage);
        }
        self.work.budget.steps = self.work.budget.steps.saturating_add(1);
        self.note_effect(carrier.index(), &self.rules.effects[id]);
        self.view.state.remove_instance(slot);
        self.refresh(carrier.index());
        self.announce_ending(id, reason, &context);
        Some(context)
    }

    #[inline]
    pub(super) fn announce_ending(&mut self, id: EffectId, reason: Reason, context: &Context) {
        let effect = &self.rules.effects[id];
        let stacks = Num::from_count(context.stacks.into());
        let event = Event::new(EventKind::Ended, context.target, context.source);
        self.emit(event.named(id).with_amount(stacks).because(reason), &context.origin);
        self.show(&effect.cues.ended, CuePhase::Ended, stacks, context);
        self.close_cues(&effect.cues.active, stacks, context);
        if reason == Reason::Expired {
            self.queue_all(&effect.on_expire, context);
        }
        self.queue_all(&effect.on_end, context);
    }

    /// Changes an instance in place, as one step with no event of its own.
    pub(in crate::sim) fn alter(
        &mut self,
        carrier: Entity,
        slot: Slot,
        change: impl FnOnce(&mut Instance),
    ) {
        self.alter_by(carrier, slot, None, change);
    }

    fn alter_by(
        &mut self,
        carrier: Entity,
        slot: Slot,
        cause: Option<&Context>,
        change: impl FnOnce(&mut Instance),
    ) {
        let Some(instance) = self.state().instance(slot) else { return };
        let (mut source, mut origin) = (instance.source, instance.origin());
        if let Some(cause) = cause {
            source = cause.source;
            origin.lineage.descend_from(&cause.origin.lineage);
        }
        self.note_effect(carrier.index(), &self.rules.effects[instance.effect]);
        self.view.state.update_instance(slot, change);
        self.refresh(carrier.index());
        self.finish(carrier, source, &origin);
    }

    /// Visits the instances that pass `test`, oldest first, for as long as `visit` gives true.
    pub(in crate::sim) fn each_instance(
        &mut self,
        carrier: Entity,
        test: impl Fn(&Instance, &Effect) -> bool,
        mut visit: impl FnMut(&mut Self, Slot) -> bool,
    ) {
        let mut after = 0;
        while let Some(index) = self.state().index_of(carrier) {
            let found = self
                .state()
                .held_after(index, after)
                .find(|(_, held)| test(held, &self.rules.effects[held.effect]));
            let Some((slot, instance)) = found else { break };
            after = instance.serial;
            if !visit(self, slot) {
                break;
            }
        }
    }

    pub(in crate::sim) fn end_each(
        &mut self,
        carrier: Entity,
        reason: Reason,
        test: impl Fn(&Instance, &Effect) -> bool,
    ) {
        self.each_instance(carrier, test, |sim, slot| {
            sim.end(carrier, slot, reason);
            true
        });
    }

    /// The `remove` verb. With `own`, only the instances of the cause's source count.
    pub(in crate::sim) fn remove(
        &mut self,
        carrier: Entity,
        effect: EffectId,
        stacks: Option<u32>,
        own: bool,
        cause: &Context,
    ) {
        let mut wanted = stacks.unwrap_or(u32::MAX);
        let test = |held: &Instance, _: &Effect| {
            held.effect == effect && !held.is_pinned() && (!own || held.source == cause.source)
        };
        self.each_instance(carrier, test, |sim, slot| {
            let held = sim.state().instance(slot).map_or(0, |instance| instance.stacks);
            match u16::try_from(wanted) {
                Ok(0) => {}
                Ok(taken) if taken < held => {
                    sim.alter_by(carrier, slot, Some(cause), |instance| instance.stacks -= taken)
                }
                _ => sim.end_by(carrier, slot, Reason::Removed, Some(cause)),
            }
            wanted = wanted.saturating_sub(held.into());
            wanted > 0
        });
    }

    pub(in crate::sim) fn dispel(
        &mut self,
        carrier: Entity,
        tags: &[TagId],
        count: Option<u32>,
        cause: &Context,
    ) {
        let (rules, mut wanted) = (self.rules, count.unwrap_or(u32::MAX));
        let test = |held: &Instance, effect: &Effect| {
            !held.is_pinned()
                && (rules.any_tag_matches(tags, &effect.tags)
                    || rules.any_tag_matches(tags, &effect.grants_tags))
        };
        if wanted > 0 {
            self.each_instance(carrier, test, |sim, slot| {
                sim.end_by(carrier, slot, Reason::Removed, Some(cause));
                wanted -= 1;
                wanted > 0
            });
        }
    }
}
