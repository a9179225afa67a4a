//! Loose tags, granted abilities, and the instances that abilities and casts hold.

use super::{Application, Holding};
use crate::num::Num;
use crate::rules::tables::Effect;
use crate::sim::Sim;
use crate::state::Slot;
use crate::state::rows::{Context, Grant, Holder, Instance, LooseTag};
use crate::vocabulary::{AbilityId, Entity, Name, Reason, TagId};

/// What follows from a step. It is done right after, from a list, since one chore can lead to a
/// long line of others.
#[derive(Clone, Copy, Debug)]
pub(in crate::sim) enum Chore {
    /// The ability was gained or lost, or its level changed.
    Passives { entity: Entity, ability: AbilityId, gained: bool },
    /// The cast with this serial is over.
    Untie { carrier: Entity, serial: u64 },
}

impl Sim<'_> {
    pub(in crate::sim) fn set_loose_tag(
        &mut self,
        entity: Entity,
        tag: TagId,
        held: bool,
        context: &Context,
    ) {
        let key = (entity.index(), tag);
        self.note_tag(entity.index(), tag);
        if held {
            self.view.state.put(key, LooseTag {})
        } else {
            self.view.state.remove::<LooseTag>(key)
        }
        self.finish(entity, context.source, &context.origin);
    }

    pub(in crate::sim) fn grant(
        &mut self,
        entity: Entity,
        ability: AbilityId,
        key: Name,
        level: Num,
        context: &Context,
    ) {
        self.note_ability(entity.index(), ability);
        self.view.state.put((entity.index(), (ability, key)), Grant { level: level.settled() });
        self.finish(entity, context.source, &context.origin);
    }

    /// With no `ability`, revokes all of the key's.
    pub(in crate::sim) fn revoke(
        &mut self,
        entity: Entity,
        ability: Option<AbilityId>,
        key: Name,
        context: &Context,
    ) {
        let index = entity.index();
        let matches = |&(held, under): &(AbilityId, Name)| {
            under == key && ability.is_none_or(|ability| ability == held)
        };
        while let Some(grant) =
            self.state().store::<Grant>().of(index).iter().map(|row| row.0).find(matches)
        {
            self.note_ability(index, grant.0);
            self.view.state.remove::<Grant>((index, grant));
        }
        self.finish(entity, context.source, &context.origin);
    }

    /// Turns the step's noted abilities into chores.
    pub(super) fn queue_passives(&mut self, entity: Entity) {
        if self.passives_wait(entity.index()) {
            return self.work.step.abilities.clear();
        }
        for (ability, before) in self.work.step.abilities.drain(..) {
            let has_passives = !self.rules.abilities[ability].passive.is_empty();
            if has_passives && before != self.view.state.level(entity.index(), ability) {
                self.work.chores.push_back(Chore::Passives {
                    entity,
                    ability,
                    gained: before.is_none(),
                });
            }
        }
    }

    /// Ends the instances on `carrier` that the cast with this serial held.
    pub(in crate::sim) fn untie(&mut self, carrier: Entity, serial: u64) {
        self.end_each(carrier, Reason::Removed, |held, _| {
            held.particulars.holder == Some(Holder::Cast { serial })
        });
    }

    pub(in crate::sim) fn do_chores(&mut self) {
        if core::mem::replace(&mut self.work.doing_chores, true) {
            return;
        }
        while let Some(chore) = self.work.chores.pop_front() {
            match chore {
                Chore::Passives { entity, ability, gained } => {
                    self.update_passives(entity, ability, gained)
                }
                Chore::Untie { carrier, serial } => self.untie(carrier, serial),
            }
        }
        self.work.doing_chores = false;
    }

    pub(super) fn update_passives(&mut self, entity: Entity, ability: AbilityId, gained: bool) {
        let Some(index) = self.state().index_of(entity) else { return };
        let holder = Holder::Passive { ability };
        let is_its = |held: &Instance, _: &Effect| held.particulars.holder == Some(holder);
        let Some(level) = self.state().level(index, ability) else {
            return self.end_each(entity, Reason::Removed, is_its);
        };
        let context = Context::of_passive(entity, ability, level);
        let mut held_already = false;
        self.each_instance(entity, is_its, |sim, slot| {
            held_already = true;
            sim.recapture(entity, slot, context.clone());
            true
        });
        for &effect in
            self.rules.abilities[ability].passive.iter().filter(|_| gained && !held_already)
        {
            if self.state().exists(entity) {
                self.apply(
                    entity,
                    Application::of(effect, Holding::By(holder)),
                    &mut context.clone(),
                );
            }
        }
    }

    /// A passive follows its ability's level, and keeps its place and its clocks.
    fn recapture(&mut self, carrier: Entity, slot: Slot, mut context: Context) {
        let level = context.origin.lineage.level;
        let held =
            self.state().instance(slot).filter(|held| held.particulars.lineage.level != level);
        let Some(mut instance) = held.cloned() else { return };
        let effect = &self.rules.effects[instance.effect];
        context.origin.lineage = self.query().bind(&effect.lets, &context);
        self.capture(&mut instance, effect, &context);
        self.alter(carrier, slot, |held| *held = instance);
    }
}
