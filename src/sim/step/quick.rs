//! Short cuts for the commonest steps: one attribute moves, nothing depends on it, nobody dies
//! and nobody is listening.
//!
//! Each gives `None`, having written nothing, unless all of that holds. Otherwise it does just what
//! the full step would. Tracing hits turns them all off, which is how the tests compare the two.

use super::aggregate::living_value_of;
use crate::command::Origin;
use crate::num::Num;
use crate::rules::tables::{Hears, InterceptKind, Plain, Traits};
use crate::sim::Sim;
use crate::state::rows::Instance;
use crate::state::{Event, Slot, Value};
use crate::vocabulary::{AttributeId, EffectId, Entity, EventKind, Operation, Reason};

const fn hearing(kind: EventKind) -> Traits {
    Traits::hearing(Hears::Own(kind)).with(Traits::hearing(Hears::Own(EventKind::Changed)))
}

/// An attribute's value before and after a step.
struct Move {
    attribute: AttributeId,
    old: Value,
    new: Value,
}

impl Sim<'_> {
    #[inline(always)]
    fn is_quiet(&self, entity: Entity, noisy: Traits) -> Option<()> {
        let traits = self.state().traits(entity.index()) | self.rules.game.traits;
        (!traits.overlaps(noisy) && self.work.hits.is_none() && self.state().is_alive(entity))
            .then_some(())
    }

    #[inline(always)]
    fn moved(&self, index: u32, attribute: AttributeId, base: Num) -> Move {
        let old = self.state().value(index, attribute);
        Move { attribute, old, new: living_value_of(self.state(), index, attribute, base, &[]) }
    }

    /// What an instant change would do, unless it has consequences.
    #[inline(always)]
    fn harmless(
        &self,
        index: u32,
        attribute: AttributeId,
        change: impl FnOnce(Num) -> Num,
    ) -> Option<Move> {
        self.rules.attributes[attribute].dependents.is_empty().then_some(())?;
        let moved = self.moved(
            index,
            attribute,
            change(self.state().value(index, attribute).base).settled(),
        );
        let kills = Some(attribute) == self.rules.game.life
            && moved.new.base.min(moved.new.current) <= Num::ZERO;
        (!kills).then_some(moved)
    }

    /// Whether a held modifier of it can come or go with no consequences.
    #[inline(always)]
    fn stands_alone(&self, attribute: AttributeId) -> Option<()> {
        (Some(attribute) != self.rules.game.life
            && self.rules.attributes[attribute].dependents.is_empty())
        .then_some(())
    }

    #[inline(always)]
    fn record(&mut self, event: Event, origin: &Origin) {
        self.view.events.push(event.descending_from(origin));
    }

    #[inline(always)]
    fn store(&mut self, entity: Entity, Move { attribute, old, new }: Move, origin: &Origin) {
        if new != old {
            self.view.state.set_value(entity.index(), attribute, new);
        }
        let change = (new.current - old.current).settled();
        if change != Num::ZERO {
            self.record(
                Event::new(EventKind::Changed, Some(entity), None)
                    .named(attribute)
                    .with_amount(change),
                origin,
            );
        }
    }

    #[inline]
    pub(in crate::sim) fn quick_modify(
        &mut self,
        entity: Entity,
        (attribute, operation, magnitude): (AttributeId, Operation, Num),
        origin: &Origin,
    ) -> Option<()> {
        self.is_quiet(entity, hearing(EventKind::Changed))?;
        let moved =
            self.harmless(entity.index(), attribute, |base| operation.apply(base, magnitude))?;
        self.store(entity, moved, origin);
        Some(())
    }

    /// Untyped damage, outside a chain, that is lost in full.
    #[inline]
    pub(in crate::sim) fn quick_damage(
        &mut self,
        target: Entity,
        amount: Num,
        source: Option<Entity>,
        origin: &Origin,
    ) -> Option<()> {
        const NOISY: Traits = hearing(EventKind::Damaged)
            .with(Traits::SHIELD)
            .with(Traits::intercepting(InterceptKind::Damage));
        self.is_quiet(target, NOISY)?;
        let dealer_listens = |source: Entity| {
            self.state().traits(source.index()).overlaps(Traits::hearing(Hears::DealtDamage))
        };
        (!source.is_some_and(dealer_listens)).then_some(())?;
        let amount = amount.max(Num::ZERO).settled();
        let moved = self.harmless(target.index(), self.rules.game.life?, |base| base - amount)?;
        ((moved.old.base - moved.new.base).settled() == amount).then_some(())?;
        self.record(
            Event::new(EventKind::Damaged, Some(target), source).with_amount(amount),
            origin,
        );
        self.store(target, moved, origin);
        Some(())
    }

    /// One stack, for the effect's own duration, that nothing holds.
    #[inline]
    pub(in crate::sim) fn quick_apply(
        &mut self,
        carrier: Entity,
        id: EffectId,
        source: Option<Entity>,
        origin: &Origin,
    ) -> Option<()> {
        const NOISY: Traits = hearing(EventKind::Applied)
            .with(Traits::IMMUNITY)
            .with(Traits::intercepting(InterceptKind::Apply));
        self.is_quiet(carrier, NOISY)?;
        let index = carrier.index();
        let moved = match self.rules.effects[id].plain? {
            Plain::Instant { attribute, operation, magnitude } => {
                self.harmless(index, attribute, |base| operation.apply(base, magnitude))?
            }
            Plain::Held { attribute, duration_ticks, .. } => {
                self.stands_alone(attribute)?;
                (self.state().held_count(index) < self.rules.game.limits.instances as usize)
                    .then_some(())?;
                let mut instance = Instance::new(
                    index,
                    self.state().next_instance_serial(index)?,
                    id,
                    self.in_ticks(duration_ticks),
                );
                instance.credit(source, origin);
                self.view.state.insert_instance(instance);
                self.moved(index, attribute, self.state().value(index, attribute).base)
            }
            Plain::Periodic { .. } => return None,
        };
        self.record(
            Event::new(EventKind::Applied, Some(carrier), source).named(id).with_amount(Num::ONE),
            origin,
        );
        self.store(carrier, moved, origin);
        Some(())
    }

    /// A landing that is due, with the setting of the next.
    #[inline]
    pub(in crate::sim) fn quick_land(&mut self, slot: Slot) -> Option<()> {
        let instance = self
            .state()
            .instance(slot)
            .filter(|held| held.lands == self.now() && held.is_active())?;
        let (id, source, stacks, origin) =
            (instance.effect, instance.source, instance.stacks, instance.origin());
        let effect = &self.rules.effects[id];
        let (Plain::Periodic { period_ticks }, [modifier]) =
            (effect.plain?, effect.period_modifiers())
        else {
            return None;
        };
        let (carrier, magnitude) =
            (self.state().entity_at(instance.carrier)?, instance.magnitude_of(modifier));
        let next = self.in_ticks(instance.particulars.period.unwrap_or(period_ticks));
        self.is_quiet(carrier, hearing(EventKind::Period))?;
        (self.work.budget.steps < self.rules.game.limits.steps).then_some(())?;
        let base = self.state().value(carrier.index(), modifier.attribute).base;
        let changed = modifier.operation.apply_stacked(base, magnitude, stacks);
        let moved = self.harmless(carrier.index(), modifier.attribute, |_| changed)?;

        self.work.budget.steps += 1;
        self.view.state.set_landing(slot, next);
        let event = Event::new(EventKind::Period, Some(carrier), source).named(id);
        self.record(event.with_amount(Num::from_count(stacks.into())), &origin);
        self.store(carrier, moved, &origin);
        Some(())
    }

    /// An instance that is due to run out.
    #[inline]
    pub(in crate::sim) fn quick_expire(&mut self, slot: Slot) -> Option<()> {
        let instance = self.state().instance(slot).filter(|held| held.ends == self.now())?;
        let (id, source, stacks, origin) =
            (instance.effect, instance.source, instance.stacks, instance.origin());
        let Plain::Held { attribute, .. } = self.rules.effects[id].plain? else { return None };
        let carrier = self.state().entity_at(instance.carrier)?;
        self.is_quiet(carrier, hearing(EventKind::Ended))?;
        self.stands_alone(attribute)?;

        self.work.budget.steps = self.work.budget.steps.saturating_add(1);
        self.view.state.remove_instance(slot);
        let event =
            Event::new(EventKind::Ended, Some(carrier), source).named(id).because(Reason::Expired);
        self.record(event.with_amount(Num::from_count(stacks.into())), &origin);
        let moved = self.moved(
            carrier.index(),
            attribute,
            self.state().value(carrier.index(), attribute).base,
        );
        self.store(carrier, moved, &origin);
        Some(())
    }
}
