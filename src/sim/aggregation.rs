//! Phase 7: `active_when` and held `live` magnitudes.

use alloc::vec::Vec;

use super::Sim;
use crate::rules::tables::{Magnitude, Traits};
use crate::state::BATCH;
use crate::state::rows::{Flags, Instance};
use crate::vocabulary::Entity;

impl Sim<'_> {
    /// All are evaluated before any takes effect, so that entity order does not matter.
    pub(super) fn aggregate_watched(&mut self) {
        let mut carriers = core::mem::take(&mut self.work.spare.indices);
        let mut changed = core::mem::take(&mut self.work.spare.instances);
        self.view.state.take_stirred(&mut carriers);
        for batch in carriers.chunks(BATCH) {
            let state = self.state();
            let first = |index| Some(state.held_with(index, Traits::WATCHES, 0).next()?.1);
            state.read_instances_ahead(batch, first);
            batch.iter().for_each(|&index| self.evaluate_watched(index, &mut changed));
        }
        carriers.clear();
        for of_one in changed.chunk_by(|a, b| a.0 == b.0) {
            self.take_effect(of_one[0].0, of_one.iter().map(|(_, instance)| instance));
        }
        changed.clear();
        (self.work.spare.indices, self.work.spare.instances) = (carriers, changed);
        self.drain();
    }

    /// Lists each instance that should change, as it should be.
    fn evaluate_watched(&mut self, index: u32, changed: &mut Vec<(Entity, Instance)>) {
        let mut query = self.query();
        let Some(carrier) = query.state().entity_at(index) else { return };
        for (_, held) in query.state().held_with(index, Traits::WATCHES, 0) {
            let (effect, context) = (&query.rules.effects[held.effect], held.context(carrier));
            let mut wanted = held.clone();
            wanted.set_flag(Flags::INACTIVE, !query.holds(effect.active_when.as_ref(), &context));
            for modifier in &effect.modifiers {
                if let Magnitude::Captured { formula, slot, live: true } = &modifier.magnitude {
                    let value = query.number(formula, &context);
                    if value != wanted.captured(*slot) {
                        wanted.capture(*slot, value);
                    }
                }
            }
            if wanted != *held {
                changed.push((carrier, wanted));
            }
        }
    }

    /// One step for all of a carrier's changes. Only those are copied over, since another
    /// carrier's step may have touched the instance in the meantime.
    fn take_effect<'i>(&mut self, carrier: Entity, instances: impl Iterator<Item = &'i Instance>) {
        let Some(index) = self.state().index_of(carrier) else { return };
        let mut credited: Option<&Instance> = None;
        for wanted in instances {
            let found = self.state().find_instance(index, wanted.serial);
            let Some((slot, _)) = found.filter(|(_, held)| held.effect == wanted.effect) else {
                continue;
            };
            let effect = &self.rules.effects[wanted.effect];
            self.note_effect(index, effect);
            self.view.state.update_instance(slot, |held| {
                held.set_flag(Flags::INACTIVE, !wanted.is_active());
                for modifier in &effect.modifiers {
                    if let Magnitude::Captured { slot, live: true, .. } = modifier.magnitude {
                        held.capture(slot, wanted.captured(slot));
                    }
                }
            });
            if credited.is_none_or(|other| self.weight(other) <= self.weight(wanted)) {
                credited = Some(wanted);
            }
        }
        self.refresh(index);
        let (source, origin) = credited.map(|it| (it.source, it.origin())).unwrap_or_default();
        self.finish(carrier, source, &origin);
    }

    /// A step has one cause. Of several it is the likeliest to kill: one that modifies life, or
    /// else anything.
    fn weight(&self, instance: &Instance) -> Option<bool> {
        let modifiers = self.rules.effects[instance.effect].modifiers.iter();
        modifiers.map(|modifier| Some(modifier.attribute) == self.rules.game.life).max()
    }
}
