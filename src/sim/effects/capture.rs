//! Making an instance, or joining the one that is there, with all that it captures.

use super::apply::{Admission, Application, Ownership, Stacks};
use super::memory;
use super::{apply, periods};
use crate::num::Num;
use crate::rules::tables::{Effect, Magnitude, Refresh, Stacking};
use crate::sim::{Sim, actions, budget, listeners, step};
use crate::state::rows::{Context, Flags, Holder, Instance};
use crate::vocabulary::{CuePhase, EffectId, Entity, Limit, NEVER, TimeSpan};

#[inline]
pub(super) fn apply_lasting(
    sim: &mut Sim<'_>,
    carrier: Entity,
    application: &Application,
    effect: &Effect,
    Admission { duration: span, stacks }: Admission,
    context: &mut Context,
) -> Option<()> {
    let (index, span) = (
        carrier.index(),
        if effect.keeps_fractions() { span } else { TimeSpan::whole(span.ticks) },
    );
    let Stacks { joined, after: stacks, most } =
        stacks.unwrap_or_else(|| apply::stacks_after(sim, carrier, application, effect, context));
    context.stacks = stacks;
    let earlier = joined.and_then(|slot| sim.state().instance(slot)).cloned();
    let was_full = earlier.as_ref().is_some_and(|earlier| earlier.stacks >= most);

    let restarts =
        earlier.is_none() || effect.stacking.as_ref().is_some_and(|stacking| stacking.reset_period);
    let mut instance = match earlier {
        Some(earlier) => earlier,
        None => new_instance(sim, index, application.effect)?,
    };
    let has_extras = has_extras(&instance, application, effect, span, context);
    if has_extras {
        sim.view.state.extras_pool().open(&mut instance.extras);
    }
    if effect.has_memory() || application.key.is_some() {
        remember(sim, &mut instance, joined.is_none(), application, context);
    }
    match effect.stacking.as_ref().filter(|_| joined.is_some()) {
        Some(stacking) => refresh(sim, &mut instance, stacking, span, context),
        None => start(sim, &mut instance, effect, span),
    }
    capture_values(sim, &mut instance, effect, context);
    instance.hold(application.ownership, effect, span);
    if restarts && effect.period.is_some() {
        instance.land_after(sim.now(), instance.period(effect));
    }
    if has_extras {
        sim.view.state.extras_pool().close(&mut instance.extras);
    }

    let serial = instance.serial;
    step::run(sim, carrier, &*context, |step| {
        match joined {
            Some(slot) => step.replace_instance(slot, instance),
            None => step.insert_instance(instance),
        }
        let sim = step.refreshed();
        announce_instance(sim, application.effect, effect, joined.is_none(), context);
        actions::queue_all(sim, &effect.on_apply, context);
        if let Some(stacking) = effect.stacking.as_ref().filter(|_| stacks >= most && !was_full) {
            actions::queue_all(sim, &stacking.on_full, context);
        }
    });
    if restarts && effect.period.as_ref().is_some_and(|period| period.on_apply) {
        periods::land_on_application(sim, carrier, serial, application.effect);
    }
    Some(())
}

#[inline(always)]
pub(super) fn announce_instance(
    sim: &mut Sim<'_>,
    id: EffectId,
    effect: &Effect,
    is_new: bool,
    context: &Context,
) {
    apply::announce_application(sim, id, effect, context);
    if is_new {
        listeners::emit_cues(
            sim,
            &effect.cues.active,
            CuePhase::Active,
            Num::from_count(context.stacks.into()),
            context,
        );
    }
}

/// Gives a new instance its memory, and the context that of the instance.
#[inline(never)]
fn remember(
    sim: &mut Sim<'_>,
    instance: &mut Instance,
    is_new: bool,
    application: &Application,
    context: &mut Context,
) {
    if is_new {
        // An intercept may have ended the instance that it was going to join.
        if context.memory.id != 0 {
            context.memory =
                memory::first_memory(sim, &sim.rules.effects[application.effect], context);
        }
        memory::adopt(sim, instance, &context.memory, application.key);
    }
    context.memory = instance.extras.memory.clone();
}

/// Whether applying it is likely to write the instance's extras. A wrong guess only costs time.
#[inline]
fn has_extras(
    instance: &Instance,
    application: &Application,
    effect: &Effect,
    span: TimeSpan,
    context: &Context,
) -> bool {
    effect.captures > 1
        || effect.has_memory()
        || application.key.is_some()
        || effect.absorb.is_some()
        || effect.aura.is_some()
        || effect.period.is_some()
        || span.early != Num::ZERO
        || Some(span.ticks) != effect.constant_duration_ticks()
        || matches!(application.ownership, Ownership::By(_))
        || instance.extras.lineage != context.origin.lineage
}

/// `None` if the carrier has no room for another.
#[inline]
pub(super) fn new_instance(sim: &mut Sim<'_>, index: u32, effect: EffectId) -> Option<Instance> {
    let has_room = sim.state().held_count(index) < sim.rules.game.limits.instances as usize;
    let serial = sim.state().next_instance_serial(index).filter(|_| has_room);
    budget::check(sim, serial.is_some(), Limit::Instances);
    Some(Instance::new(index, serial?, effect, NEVER))
}

#[inline]
fn start(sim: &mut Sim<'_>, instance: &mut Instance, effect: &Effect, duration: TimeSpan) {
    instance.end_after(sim.now(), duration);
    if effect.aura.is_some() {
        instance.extras.edit().age = sim.view.state.next_serial();
    }
}

pub(super) fn refresh(
    sim: &mut Sim<'_>,
    instance: &mut Instance,
    stacking: &Stacking,
    duration: TimeSpan,
    context: &Context,
) {
    let left = instance.time_left(sim.now());
    let left = match &stacking.refresh {
        Refresh::Reset => duration,
        Refresh::Keep => left,
        Refresh::Longer => {
            if left.fits_in(duration) {
                duration
            } else {
                left
            }
        }
        Refresh::Extend { max_duration } => {
            let most =
                max_duration.as_ref().map_or(TimeSpan::FOREVER, |most| sim.duration(most, context));
            Some(left.then(duration)).filter(|it| it.fits_in(most)).unwrap_or(most)
        }
    };
    instance.end_after(sim.now(), left);
}

/// Takes the context's source and lineage, and evaluates all that an instance keeps.
#[inline(always)]
pub(crate) fn capture_values(
    sim: &mut Sim<'_>,
    instance: &mut Instance,
    effect: &Effect,
    context: &Context,
) {
    instance.credit(context.source, &context.origin);
    instance.stacks = context.stacks;
    if effect.captures > 0 {
        capture_magnitudes(sim, instance, effect, context);
    }
    if let Some(period) = effect.period.as_ref().filter(|period| period.ticks.constant().is_none())
    {
        let (span, extras) = (sim.duration(&period.ticks, context), instance.extras.edit());
        (extras.period, extras.period_early) = (Some(span.ticks), span.early);
    }
    if let Some(absorb) = &effect.absorb {
        instance.extras.edit().shield =
            sim.number(&absorb.amount, context).max(Num::ZERO).settled();
        if absorb.priority.constant().is_none() {
            instance.extras.edit().shield_priority =
                sim.number(&absorb.priority, context).settled();
        }
    }
    if effect.has_uses {
        memory::restore_uses(sim, instance, effect, context);
    }
    if effect.active_when.is_some() {
        let active = sim.holds(effect.active_when.as_ref(), &watching_context(instance, context));
        instance.set_flag(Flags::INACTIVE, !active);
    }
}

#[inline(always)]
fn capture_magnitudes(
    sim: &mut Sim<'_>,
    instance: &mut Instance,
    effect: &Effect,
    context: &Context,
) {
    for modifiers in [&*effect.modifiers, effect.period_modifiers()] {
        for modifier in modifiers {
            capture_number(sim, instance, &modifier.magnitude, context);
            capture_number(sim, instance, &modifier.priority, context);
        }
    }
}

#[inline(always)]
fn capture_number(
    sim: &mut Sim<'_>,
    instance: &mut Instance,
    number: &Magnitude,
    context: &Context,
) {
    if let Magnitude::Captured { formula, slot, live } = number {
        let value = match live {
            true => sim.number(formula, &watching_context(instance, context)),
            false => sim.number(formula, context),
        };
        instance.capture(*slot, value);
    }
}

/// What is evaluated again later can read only what the instance keeps, so it does now too.
fn watching_context(instance: &Instance, context: &Context) -> Context {
    context.me.map_or_else(|| context.clone(), |carrier| instance.context(carrier))
}

impl Instance {
    #[inline]
    fn hold(&mut self, ownership: Ownership, effect: &Effect, duration: TimeSpan) {
        if effect.sheds_stacks() && self.extras.duration_early != duration.early {
            self.extras.edit().duration_early = duration.early;
        }
        let holder: Option<Holder> = match ownership {
            Ownership::By(holder) => Some(holder),
            Ownership::Free | Ownership::Starting => None,
        };
        if ownership == Ownership::Starting {
            self.set_flag(Flags::STARTING, true);
        }
        let duration =
            Some(duration.ticks).filter(|&ticks| Some(ticks) != effect.constant_duration_ticks());
        if (self.extras.holder, self.extras.duration) != (holder, duration) {
            let extras = self.extras.edit();
            (extras.holder, extras.duration) = (holder, duration);
        }
    }
}
