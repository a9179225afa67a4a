//! Applying an effect: its gates and intercepts, and then the instant change or the instance.

use super::capture;
use super::memory;
use crate::codec::Shared;
use crate::num::Num;
use crate::rules::tables::{Duration, Effect, InterceptKind, by_priority};
use crate::sim::listeners::{InterceptOutcome, Occurrence, PendingHit};
use crate::sim::{Sim, actions, combat, entities, listeners, quick, step};
use crate::state::rows::{Context, Flags, Holder, Instance};
use crate::state::{Event, Slot};
use crate::vocabulary::{CuePhase, EffectId, Entity, EventKind, NEVER, Name, Reason, TimeSpan};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Application {
    pub effect: EffectId,
    pub stacks: u16,
    /// In place of the effect's own.
    pub duration: Option<TimeSpan>,
    pub key: Option<Name>,
    pub ownership: Ownership,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Ownership {
    Free,
    Starting,
    By(Holder),
}

/// What letting an application in has worked out.
pub(super) struct Admission {
    pub duration: TimeSpan,
    /// Unless an intercept or a formula could make them come out differently now.
    pub stacks: Option<Stacks>,
}

/// What an application does to the stacks.
#[derive(Clone, Copy)]
pub(super) struct Stacks {
    /// The instance that it joins.
    pub joined: Option<Slot>,
    pub after: u16,
    pub most: u16,
}

impl Application {
    pub(crate) fn of(effect: EffectId, ownership: Ownership) -> Self {
        Self { effect, stacks: 1, duration: None, key: None, ownership }
    }

    /// Whether a passive or an aura holds it, so that it stays apart and on its own recipient.
    fn is_maintained(&self) -> bool {
        matches!(self.ownership, Ownership::By(Holder::Passive { .. } | Holder::Aura { .. }))
    }

    fn suits_the_dead(&self, effect: &Effect) -> bool {
        effect.persists
            || matches!(self.ownership, Ownership::Starting | Ownership::By(Holder::Passive { .. }))
    }
}

impl Context {
    /// Makes this the context of an effect on `carrier`.
    #[inline]
    fn enter(&mut self, carrier: Entity) {
        (self.me, self.target, self.recipient) = (Some(carrier), Some(carrier), None);
        (self.targets, self.narrowed, self.cast) = (Shared::BLANK, false, 0);
        self.memory = Shared::BLANK;
        self.event.forget_share();
    }
}

/// Gives whom it was applied to, if anyone. `recipient` must exist. `context` becomes the effect's.
pub(crate) fn apply_effect(
    sim: &mut Sim<'_>,
    recipient: Entity,
    application: Application,
    context: &mut Context,
) -> Option<Entity> {
    debug_assert!(sim.state().exists(recipient));
    let effect = &sim.rules.effects[application.effect];
    if application.stacks == 0 {
        return None;
    }
    if effect.plain.is_some()
        && application == Application::of(application.effect, Ownership::Free)
        && step::clamps_at_once(sim, recipient.index())
        && quick::quick_apply(sim, recipient, application.effect, context.source, &context.origin)
            .is_some()
    {
        return Some(recipient);
    }
    if effect.is_instant() && entities::is_spawning(sim, recipient.index()) {
        entities::defer_instant(sim, application, context.clone());
        return None;
    }
    let mut pending = PendingHit::new(recipient, Num::ZERO);
    let admission = match admit(sim, &mut pending, &application, effect, context) {
        Ok(admission) => admission,
        Err(reason) => {
            let silent = matches!(application.ownership, Ownership::By(Holder::Aura { .. }));
            if !silent && sim.state().exists(pending.recipient) {
                combat::reject(
                    sim,
                    pending.recipient,
                    Some(application.effect.into()),
                    reason,
                    context,
                );
            }
            return None;
        }
    };
    let carrier = pending.recipient;
    if effect.is_instant() {
        apply_instant(sim, carrier, &application, effect, context);
    } else {
        capture::apply_lasting(sim, carrier, &application, effect, admission, context)?;
    }
    Some(carrier)
}

/// Finds who takes it, captures its `let`, and gives its duration.
#[inline]
fn admit(
    sim: &mut Sim<'_>,
    pending: &mut PendingHit,
    application: &Application,
    effect: &Effect,
    context: &mut Context,
) -> Result<Admission, Reason> {
    let inherited = (!effect.lets.is_empty()).then(|| context.origin.lineage.clone());
    let mut duration = TimeSpan::FOREVER;
    loop {
        let carrier = pending.recipient;
        context.enter(carrier);
        check_carrier(sim, carrier, application, effect)?;
        let stacks = stacks_after(sim, carrier, application, effect, context);
        context.stacks = stacks.after;
        let joined = stacks
            .joined
            .filter(|_| effect.has_memory())
            .and_then(|slot| sim.state().instance(slot));
        if let Some(joined) = joined {
            context.memory = joined.extras.memory.clone();
        }
        if let Some(inherited) = &inherited {
            context.origin.lineage = inherited.clone();
            context.origin.lineage = sim.query().bind(&effect.lets, context);
        }
        if stacks.joined.is_none() && !effect.vars.is_empty() {
            context.memory = memory::first_memory(sim, effect, context);
        }
        if !sim.holds(effect.gate.when.as_ref(), context) {
            return Err(Reason::Condition);
        }
        let is_dealt = !pending.redirected
            && combat::source_intercepts(sim, InterceptKind::DealApply, context.source);
        if !pending.redirected {
            duration = duration_of(sim, application, effect, context);
        }
        if is_dealt {
            intercept_as_source(sim, carrier, application, &mut duration, context)?;
        }
        if !is_dealt
            && !listeners::may_intercept(&sim.query(), carrier.index(), InterceptKind::Apply)
        {
            let is_fixed = effect.stacking.as_ref().is_none_or(|it| it.max.constant().is_some());
            return Ok(Admission { duration, stacks: is_fixed.then_some(stacks) });
        }
        match intercept_application(sim, pending, application, &mut duration, context) {
            InterceptOutcome::Passed => {
                check_life(sim, carrier, application, effect)?;
                return Ok(Admission { duration, stacks: None });
            }
            InterceptOutcome::Blocked => return Err(Reason::Intercepted),
            InterceptOutcome::Redirected => {}
        }
    }
}

#[inline]
fn check_life(
    sim: &Sim<'_>,
    carrier: Entity,
    application: &Application,
    effect: &Effect,
) -> Result<(), Reason> {
    let identity = sim.state().identity(carrier);
    let fit = identity.is_some_and(|identity| !identity.dead || application.suits_the_dead(effect));
    if fit { Ok(()) } else { Err(Reason::Dead) }
}

#[inline(always)]
pub(super) fn check_immunity(
    sim: &Sim<'_>,
    carrier: Entity,
    application: &Application,
    effect: &Effect,
) -> Result<(), Reason> {
    check_life(sim, carrier, application, effect)?;
    if combat::is_immune(sim, carrier, &effect.tags) { Err(Reason::Immune) } else { Ok(()) }
}

#[inline]
fn check_carrier(
    sim: &mut Sim<'_>,
    carrier: Entity,
    application: &Application,
    effect: &Effect,
) -> Result<(), Reason> {
    check_immunity(sim, carrier, application, effect)?;
    if effect.gate.requires.is_empty() && effect.gate.blocked_by.is_empty() {
        return Ok(());
    }
    let objections = sim.query().tag_objections(&effect.gate, carrier.index());
    objections.first().map_or(Ok(()), Err)
}

#[inline]
fn duration_of(
    sim: &mut Sim<'_>,
    application: &Application,
    effect: &Effect,
    context: &Context,
) -> TimeSpan {
    match (application.duration, &effect.duration) {
        (Some(span), _) => span.at_least_a_tick(),
        (None, Duration::Timed(formula)) => sim.duration(formula, context),
        (None, Duration::Instant | Duration::Infinite) => TimeSpan::FOREVER,
    }
}

#[inline(never)]
fn intercept_as_source(
    sim: &mut Sim<'_>,
    carrier: Entity,
    application: &Application,
    duration: &mut TimeSpan,
    context: &Context,
) -> Result<(), Reason> {
    let Some(source) = context.source else { return Ok(()) };
    let occurrence = Occurrence {
        other: Some(carrier),
        ..Occurrence::before(source, Some(application.effect.into()), context)
    };
    match intercept_duration(
        sim,
        InterceptKind::DealApply,
        &mut PendingHit::new(source, Num::ZERO),
        duration,
        occurrence,
    ) {
        InterceptOutcome::Blocked => Err(Reason::Intercepted),
        InterceptOutcome::Passed | InterceptOutcome::Redirected => Ok(()),
    }
}

#[inline(never)]
fn intercept_application(
    sim: &mut Sim<'_>,
    pending: &mut PendingHit,
    application: &Application,
    duration: &mut TimeSpan,
    context: &Context,
) -> InterceptOutcome {
    pending.movable &= !application.is_maintained();
    let occurrence =
        Occurrence::before(pending.recipient, Some(application.effect.into()), context);
    intercept_duration(sim, InterceptKind::Apply, pending, duration, occurrence)
}

fn intercept_duration(
    sim: &mut Sim<'_>,
    kind: InterceptKind,
    pending: &mut PendingHit,
    duration: &mut TimeSpan,
    occurrence: Occurrence<'_>,
) -> InterceptOutcome {
    let finite = duration.ticks != NEVER;
    pending.amount = if finite { duration.length() } else { Num::ZERO };
    let passed = listeners::pass_intercepts(sim, kind, pending, |_| occurrence);
    if finite {
        *duration = sim.span(pending.amount).at_least_a_tick();
    }
    passed
}

#[inline(always)]
pub(super) fn stacks_after(
    sim: &mut Sim<'_>,
    carrier: Entity,
    application: &Application,
    effect: &Effect,
    context: &Context,
) -> Stacks {
    let Some(stacking) = effect.stacking.as_ref().filter(|_| !application.is_maintained()) else {
        return Stacks { joined: None, after: application.stacks, most: u16::MAX };
    };
    let most = u16::try_from(sim.number(&stacking.max, context).count()).unwrap_or(u16::MAX).max(1);
    let joins = |held: &Instance| {
        !held.is_maintained()
            && held.flags & Flags::ENDS_WITH_DEATH == 0
            && (!stacking.by_source || held.source == context.source)
            && held.extras.memory.key == application.key
    };
    let joined =
        sim.state().held_of(carrier.index(), application.effect).find(|(_, held)| joins(held));
    let stacks = joined.map_or(0, |(_, held)| held.stacks).saturating_add(application.stacks);
    Stacks { joined: joined.map(|(slot, _)| slot), after: stacks.min(most), most }
}

#[inline(never)]
fn apply_instant(
    sim: &mut Sim<'_>,
    carrier: Entity,
    application: &Application,
    effect: &Effect,
    context: &Context,
) {
    let stacks = application.stacks;
    let modifiers =
        by_priority(&effect.modifiers, |priority| sim.query().magnitude(priority, context));
    step::run(sim, carrier, context, |step| {
        // Changes are only noted until the refresh, so every magnitude is read before any of them.
        for modifier in modifiers {
            let magnitude = step.query().magnitude(&modifier.magnitude, context);
            step.modify_base(modifier.attribute, modifier.operation, magnitude, stacks);
        }
        let sim = step.refreshed();
        announce_application(sim, application.effect, effect, context);
        actions::queue_all(sim, &effect.on_apply, context);
    });
}

#[inline(always)]
pub(super) fn announce_application(
    sim: &mut Sim<'_>,
    id: EffectId,
    effect: &Effect,
    context: &Context,
) {
    let stacks = Num::from_count(context.stacks.into());
    let event = Event::new(EventKind::Applied, context.target, context.source);
    listeners::emit(sim, event.named(id).with_amount(stacks), &context.origin);
    listeners::emit_cues(sim, &effect.cues.applied, CuePhase::Applied, stacks, context);
}
