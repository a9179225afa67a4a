//! Phase 6: periods land, instances run out, and lifetimes end.

use alloc::vec::Vec;

use super::Sim;
use crate::command::Origin;
use crate::rules::tables::{Effect, Expire, Modifier};
use crate::state::rows::Birth;
use crate::state::{BATCH, Due, Slot};
use crate::vocabulary::Reason;

impl Sim<'_> {
    /// A row may have changed since it was listed, so each is checked again when its turn comes.
    pub(super) fn run_effects(&mut self) {
        let mut due = core::mem::take(&mut self.work.spare.due);
        self.view.state.take_due_landings(&mut due);
        self.visit_due(&mut due, Effect::period_modifiers, |sim, slot| {
            sim.quick_land(slot).or_else(|| sim.land_if_due(slot))
        });
        self.drain();
        self.view.state.take_due_endings(&mut due);
        self.visit_due(
            &mut due,
            |effect| &effect.modifiers,
            |sim, slot| sim.quick_expire(slot).or_else(|| sim.expire_if_due(slot)),
        );
        self.drain();
        self.work.spare.due = due;
        self.end_lifetimes();
    }

    /// Empties `due`. `modifiers` says which attributes a visit is likely to change.
    #[inline]
    fn visit_due(
        &mut self,
        due: &mut Vec<Due>,
        modifiers: impl Fn(&Effect) -> &[Modifier],
        visit: impl Fn(&mut Self, Slot) -> Option<()>,
    ) {
        for batch in due.chunks(BATCH) {
            let instances = batch.iter().filter_map(|due| self.state().instance(due.slot));
            let first = |effect| {
                modifiers(&self.rules.effects[effect]).first().map(|first| first.attribute)
            };
            self.state().read_ahead(instances.map(|held| (held.carrier, first(held.effect))));
            for due in batch {
                visit(self, due.slot);
            }
        }
        due.clear();
    }

    #[inline(never)]
    fn land_if_due(&mut self, slot: Slot) -> Option<()> {
        let instance =
            self.state().instance(slot).filter(|instance| instance.lands == self.now())?;
        let next = self.in_ticks(instance.period_ticks(&self.rules.effects[instance.effect]));
        self.view.state.set_landing(slot, next);
        self.land(slot)
    }

    #[inline(never)]
    fn expire_if_due(&mut self, slot: Slot) -> Option<()> {
        let instance =
            self.state().instance(slot).filter(|instance| instance.ends == self.now())?;
        let (carrier, effect) =
            (self.state().entity_at(instance.carrier)?, &self.rules.effects[instance.effect]);
        if instance.stacks > 1
            && effect.stacking.as_ref().is_some_and(|stacking| stacking.expire == Expire::One)
        {
            let ends = self.in_ticks(instance.duration_ticks(effect));
            self.alter(carrier, slot, |instance| {
                (instance.stacks, instance.ends) = (instance.stacks - 1, ends)
            });
        } else {
            self.end(carrier, slot, Reason::Expired);
        }
        Some(())
    }

    fn end_lifetimes(&mut self) {
        let mut due = core::mem::take(&mut self.work.spare.indices);
        self.view.state.take_due_lifetimes(&mut due);
        for index in due.drain(..) {
            let is_due =
                self.state().get::<Birth>(index).is_some_and(|birth| birth.expires == self.now());
            if let Some(entity) = self.state().entity_at(index).filter(|_| is_due) {
                self.despawn(entity, None, &Origin::default());
            }
        }
        self.work.spare.indices = due;
        self.drain();
    }
}
