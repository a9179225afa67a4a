//! Death, revival and leaving the world.

use alloc::vec::Vec;

use super::Chore;
use crate::command::Origin;
use crate::num::Num;
use crate::rules::tables::Effect;
use crate::sim::Sim;
use crate::state::Event;
use crate::state::rows::{Birth, Cast, Context, Flags, Identity, Instance, Waiting, Walk};
use crate::vocabulary::{Entity, EventKind, Reason, Subject};

impl Sim<'_> {
    pub(super) fn die(&mut self, entity: Entity, killer: Option<Entity>, origin: &Origin) {
        let (state, index) = (&mut self.view.state, entity.index());
        state.update(index, |identity: &mut Identity| identity.dead = true);
        state.remove::<Walk>(index);
        state.remove::<Waiting>(index);
        self.each_instance(
            entity,
            |held, effect| !held.survives_death(effect),
            |sim, slot| {
                sim.view
                    .state
                    .update_instance(slot, |instance| instance.set_flag(Flags::DOOMED, true));
                true
            },
        );
        self.work.fallen.push_back((entity, self.work.budget.depth));
        if let Some(life) = self.rules.game.life {
            // Held modifiers no longer lift it.
            self.mark_stale(life);
            self.refresh(index);
            self.work.step.life_touched = false;
            self.report_moves(entity, origin);
        }
        self.emit(Event::new(EventKind::Died, Some(entity), killer), origin);
        self.interrupt(entity, Reason::Died);
    }

    /// Ends the effects that were held at each death since the queue was last empty.
    pub(in crate::sim) fn bury(&mut self) {
        let doomed = |held: &Instance, _: &Effect| held.flags & Flags::DOOMED != 0;
        while let Some((entity, depth)) = self.work.fallen.pop_front() {
            self.work.budget.depth = depth;
            self.end_each(entity, Reason::Died, doomed);
        }
        self.work.budget.depth = 0;
    }

    pub(in crate::sim) fn revive(&mut self, entity: Entity, life: Num, context: &Context) {
        let (index, life) = (entity.index(), life.settled());
        let Some(attribute) = self.rules.game.life else { return };
        if self.state().is_alive(entity) || life <= Num::ZERO {
            return;
        }
        self.view.state.update(index, |identity: &mut Identity| identity.dead = false);
        self.change_base(index, attribute, |_| life);
        self.refresh(index);
        // What killed it may still hold its life at 0.
        self.work.step.life_touched = true;
        self.emit(Event::new(EventKind::Revived, Some(entity), context.source), &context.origin);
        self.finish(entity, context.source, &context.origin);
    }

    /// Its triggers hear `despawned`. After that nothing about it is aggregated or reported but
    /// the end of its cast and of its instances.
    pub(in crate::sim) fn despawn(
        &mut self,
        entity: Entity,
        source: Option<Entity>,
        origin: &Origin,
    ) {
        let index = entity.index();
        let name = self.state().get::<Birth>(index).and_then(|birth| birth.unit).map(Subject::Unit);
        let event = Event::new(EventKind::Despawned, Some(entity), source)
            .at(self.state().position(entity));
        self.emit(Event { name, ..event }, origin);

        let cast = self.state().get::<Cast>(index).cloned();
        let held = self
            .state()
            .held(index)
            .map(|(_, instance)| (instance.effect, instance.context(entity)));
        let held: Vec<_> = held.collect();
        self.view.state.remove_entity(index);
        if let Some(cast) = cast {
            self.announce_interruption(entity, &cast, Reason::Interrupted);
            self.work.chores.extend(Chore::untying(&cast));
        }
        for (effect, mut context) in held {
            // It has no position now, so this is the only way for `on_end` to know where it was.
            context.point = event.point;
            self.announce_ending(effect, Reason::Despawned, &context);
        }
        self.do_chores();
    }
}

impl Chore {
    pub(in crate::sim) fn untying(cast: &Cast) -> impl Iterator<Item = Self> {
        cast.tied.iter().map(|&carrier| Self::Untie { carrier, serial: cast.serial })
    }
}
