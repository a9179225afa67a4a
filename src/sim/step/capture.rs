//! Making an instance, or joining the one that is there, with all that it captures.

use super::{Application, Holding};
use crate::num::Num;
use crate::rules::tables::{Effect, Magnitude, Modifier, Refresh, Stacking};
use crate::sim::Sim;
use crate::state::Slot;
use crate::state::rows::{Context, Flags, Holder, Instance};
use crate::vocabulary::{CuePhase, Entity, Limit, NEVER, Tick};

impl Sim<'_> {
    #[inline]
    pub(super) fn apply_lasting(
        &mut self,
        carrier: Entity,
        application: &Application,
        effect: &Effect,
        duration: Tick,
        context: &mut Context,
    ) -> Option<()> {
        let index = carrier.index();
        let (joined, stacks, most) = self.stacks_after(carrier, application, effect, context);
        context.stacks = stacks;
        let earlier = joined.and_then(|slot| self.state().instance(slot)).cloned();
        let was_full = earlier.as_ref().is_some_and(|earlier| earlier.stacks >= most);
        let restarts = earlier.is_none()
            || effect.stacking.as_ref().is_some_and(|stacking| stacking.reset_period);
        let mut instance = match earlier {
            Some(earlier) => self.renewed(earlier, effect.stacking.as_ref()?, duration, context),
            None => self.fresh(index, application, effect, duration)?,
        };
        self.capture(&mut instance, effect, context);
        instance.hold(application.holding, effect, duration);
        if restarts {
            instance.lands = self.in_ticks(instance.period_ticks(effect));
        }

        let serial = instance.serial;
        self.note_effect(index, effect);
        self.store_instance(joined, instance);
        self.refresh(index);
        self.announce_application(application.effect, effect, context);
        if joined.is_none() {
            self.show(
                &effect.cues.active,
                CuePhase::Active,
                Num::from_count(stacks.into()),
                context,
            );
        }
        self.queue_all(&effect.on_apply, context);
        if let Some(stacking) = effect.stacking.as_ref().filter(|_| stacks >= most && !was_full) {
            self.queue_all(&stacking.on_full, context);
        }
        self.finish(carrier, context.source, &context.origin);
        if restarts && effect.period.as_ref().is_some_and(|period| period.on_apply) {
            self.land_on_application(carrier, serial, application.effect);
        }
        Some(())
    }

    #[inline]
    fn store_instance(&mut self, joined: Option<Slot>, instance: Instance) {
        match joined {
            Some(slot) => self.view.state.update_instance(slot, |held| *held = instance),
            None => drop(self.view.state.insert_instance(instance)),
        }
    }

    /// `None` if the carrier has no room for another.
    #[inline]
    fn fresh(
        &mut self,
        index: u32,
        application: &Application,
        effect: &Effect,
        duration: Tick,
    ) -> Option<Instance> {
        let has_room = self.state().held_count(index) < self.rules.game.limits.instances as usize;
        let serial = self.state().next_instance_serial(index).filter(|_| has_room);
        self.within(serial.is_some(), Limit::Instances);
        let mut instance =
            Instance::new(index, serial?, application.effect, self.in_ticks(duration));
        if effect.aura.is_some() {
            instance.particulars.edit().age = self.view.state.next_serial();
        }
        Some(instance)
    }

    fn renewed(
        &mut self,
        instance: Instance,
        stacking: &Stacking,
        duration: Tick,
        context: &Context,
    ) -> Instance {
        let ends = match &stacking.refresh {
            Refresh::Reset => self.in_ticks(duration),
            Refresh::Keep => instance.ends,
            Refresh::Longer => instance.ends.max(self.in_ticks(duration)),
            Refresh::Extend { max_duration } => {
                let most = max_duration.as_ref().map_or(NEVER, |most| self.span(most, context));
                instance.ends.saturating_add(duration).min(self.in_ticks(most))
            }
        };
        Instance { ends, ..instance }
    }

    /// Takes the context's source and lineage, and evaluates all that an instance keeps.
    #[inline]
    pub(super) fn capture(&mut self, instance: &mut Instance, effect: &Effect, context: &Context) {
        instance.credit(context.source, &context.origin);
        instance.stacks = context.stacks;
        if effect.captures > 0 {
            self.capture_magnitudes(instance, effect, context);
        }
        if let Some(period) =
            effect.period.as_ref().filter(|period| period.ticks.constant().is_none())
        {
            instance.particulars.edit().period = Some(self.span(&period.ticks, context));
        }
        if let Some(absorb) = &effect.absorb {
            instance.particulars.edit().shield =
                self.number(&absorb.amount, context).max(Num::ZERO).settled();
        }
        if effect.active_when.is_some() {
            let active =
                self.holds(effect.active_when.as_ref(), &watching_context(instance, context));
            instance.set_flag(Flags::INACTIVE, !active);
        }
    }

    fn capture_magnitudes(&mut self, instance: &mut Instance, effect: &Effect, context: &Context) {
        let modifiers = effect.modifiers.iter().chain(effect.period_modifiers());
        for number in modifiers.flat_map(Modifier::numbers) {
            if let Magnitude::Captured { formula, slot, live } = number {
                let value = match live {
                    true => self.number(formula, &watching_context(instance, context)),
                    false => self.number(formula, context),
                };
                instance.capture(*slot, value);
            }
        }
    }
}

/// What is evaluated again later can read only what the instance keeps, so it does now too.
fn watching_context(instance: &Instance, context: &Context) -> Context {
    context.me.map_or_else(|| context.clone(), |carrier| instance.context(carrier))
}

impl Instance {
    #[inline]
    fn hold(&mut self, holding: Holding, effect: &Effect, duration: Tick) {
        let holder: Option<Holder> = match holding {
            Holding::By(holder) => Some(holder),
            Holding::Free | Holding::Starting => None,
        };
        if holding == Holding::Starting {
            self.set_flag(Flags::STARTING, true);
        }
        let duration =
            Some(duration).filter(|&ticks| Some(ticks) != effect.constant_duration_ticks());
        if (self.particulars.holder, self.particulars.duration) != (holder, duration) {
            let particulars = self.particulars.edit();
            (particulars.holder, particulars.duration) = (holder, duration);
        }
    }
}
