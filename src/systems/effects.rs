//! Phase 6: periods land, instances run out, and lifetimes end.

use super::Sim;
use crate::command::Origin;
use crate::rules::tables::Expire;
use crate::state::Slot;
use crate::state::rows::Birth;
use crate::vocabulary::Reason;

impl Sim<'_> {
    /// A row may have changed since it was listed, so each is checked again when its turn comes.
    pub(super) fn run_effects(&mut self) {
        let mut due = core::mem::take(&mut self.work.spare.due);
        self.view.state.take_due_landings(&mut due);
        for landing in due.drain(..) {
            self.land_if_due(landing.slot);
        }
        self.drain();
        self.view.state.take_due_endings(&mut due);
        for ending in due.drain(..) {
            self.expire_if_due(ending.slot);
        }
        self.drain();
        self.work.spare.due = due;
        self.end_lifetimes();
    }

    #[inline]
    fn land_if_due(&mut self, slot: Slot) -> Option<()> {
        let instance =
            self.state().instance(slot).filter(|instance| instance.lands == self.now())?;
        let next = self.in_ticks(instance.period_ticks(&self.rules.effects[instance.effect]));
        self.view.state.set_landing(slot, next);
        self.land(slot)
    }

    #[inline]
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
