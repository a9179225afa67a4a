//! Applying an effect: its gates and intercepts, and then the instant change or the instance.

use super::{Passage, Passed};
use crate::codec::Shared;
use crate::num::Num;
use crate::rules::tables::{Duration, Effect, InterceptKind, by_priority};
use crate::sim::Sim;
use crate::sim::query::Occurrence;
use crate::state::rows::{Context, Flags, Holder, Instance};
use crate::state::{Event, Slot};
use crate::vocabulary::{CuePhase, EffectId, Entity, EventKind, NEVER, Reason, Tick};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::sim) struct Application {
    pub effect: EffectId,
    pub stacks: u16,
    /// In place of the effect's own.
    pub duration: Option<Tick>,
    pub holding: Holding,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::sim) enum Holding {
    Free,
    Starting,
    By(Holder),
}

impl Application {
    pub(in crate::sim) fn of(effect: EffectId, holding: Holding) -> Self {
        Self { effect, stacks: 1, duration: None, holding }
    }

    /// Whether a passive or an aura holds it, so that it stays apart and on its own recipient.
    fn is_pinned(&self) -> bool {
        matches!(self.holding, Holding::By(Holder::Passive { .. } | Holder::Aura { .. }))
    }

    fn suits_the_dead(&self, effect: &Effect) -> bool {
        effect.persists
            || matches!(self.holding, Holding::Starting | Holding::By(Holder::Passive { .. }))
    }
}

impl Context {
    /// Makes this the context of an effect on `carrier`.
    #[inline]
    fn enter(&mut self, carrier: Entity) {
        (self.me, self.target, self.recipient) = (Some(carrier), Some(carrier), None);
        (self.targets, self.narrowed, self.cast) = (Shared::BLANK, false, 0);
    }
}

impl Sim<'_> {
    /// Gives whom it was applied to, if anyone. `recipient` must exist. `context` becomes the effect's.
    pub(in crate::sim) fn apply(
        &mut self,
        recipient: Entity,
        application: Application,
        context: &mut Context,
    ) -> Option<Entity> {
        let effect = &self.rules.effects[application.effect];
        if application.stacks == 0 {
            return None;
        }
        if effect.is_instant() && self.is_newborn(recipient.index()) {
            self.defer_instant(application, context.clone());
            return None;
        }
        let mut passage = Passage::new(recipient, Num::ZERO);
        let duration = match self.admit(&mut passage, &application, effect, context) {
            Ok(duration) => duration,
            Err(reason) => {
                let silent = matches!(application.holding, Holding::By(Holder::Aura { .. }));
                if !silent && self.state().exists(passage.recipient) {
                    self.reject(
                        passage.recipient,
                        Some(application.effect.into()),
                        reason,
                        context,
                    );
                }
                return None;
            }
        };
        let carrier = passage.recipient;
        if effect.is_instant() {
            self.apply_instant(carrier, &application, effect, context);
        } else {
            self.apply_lasting(carrier, &application, effect, duration, context)?;
        }
        Some(carrier)
    }

    /// Finds who takes it, captures its `let`, and gives its duration.
    #[inline]
    fn admit(
        &mut self,
        passage: &mut Passage,
        application: &Application,
        effect: &Effect,
        context: &mut Context,
    ) -> Result<Tick, Reason> {
        let inherited = (!effect.lets.is_empty()).then(|| context.origin.lineage.clone());
        let mut duration = NEVER;
        loop {
            let carrier = passage.recipient;
            context.enter(carrier);
            self.check_carrier(carrier, application, effect)?;
            context.stacks = self.stacks_after(carrier, application, effect, context).1;
            if let Some(inherited) = &inherited {
                context.origin.lineage = inherited.clone();
                context.origin.lineage = self.query().bind(&effect.lets, context);
            }
            if !self.holds(effect.gate.when.as_ref(), context) {
                return Err(Reason::Condition);
            }
            if !passage.redirected {
                duration = self.duration_of(application, effect, context);
            }
            if !self.query().may_intercept(carrier.index(), InterceptKind::Apply) {
                return Ok(duration);
            }
            match self.intercept_application(passage, application, &mut duration, context) {
                Passed::Through => {
                    return self.check_life(carrier, application, effect).map(|()| duration);
                }
                Passed::Blocked => return Err(Reason::Intercepted),
                Passed::Redirected => {}
            }
        }
    }

    #[inline]
    fn check_life(
        &self,
        carrier: Entity,
        application: &Application,
        effect: &Effect,
    ) -> Result<(), Reason> {
        let identity = self.state().identity(carrier);
        let fit =
            identity.is_some_and(|identity| !identity.dead || application.suits_the_dead(effect));
        if fit { Ok(()) } else { Err(Reason::Dead) }
    }

    #[inline]
    fn check_carrier(
        &mut self,
        carrier: Entity,
        application: &Application,
        effect: &Effect,
    ) -> Result<(), Reason> {
        self.check_life(carrier, application, effect)?;
        if self.is_immune(carrier, &effect.tags) {
            return Err(Reason::Immune);
        }
        let objections = self.query().tag_objections(&effect.gate, carrier.index());
        objections.first().map_or(Ok(()), Err)
    }

    #[inline]
    fn duration_of(
        &mut self,
        application: &Application,
        effect: &Effect,
        context: &Context,
    ) -> Tick {
        match (application.duration, &effect.duration) {
            (Some(ticks), _) => ticks.max(1),
            (None, Duration::Timed(formula)) => self.span(formula, context),
            (None, Duration::Instant | Duration::Infinite) => NEVER,
        }
    }

    fn intercept_application(
        &mut self,
        passage: &mut Passage,
        application: &Application,
        duration: &mut Tick,
        context: &Context,
    ) -> Passed {
        let finite = *duration != NEVER;
        passage.amount = if finite { Num::from_count(*duration) } else { Num::ZERO };
        passage.movable &= !application.is_pinned();
        let subject = Some(application.effect.into());
        let passed = self.intercept(InterceptKind::Apply, passage, |to| {
            Occurrence::before(to, subject, context)
        });
        if finite {
            *duration = passage.amount.ticks().max(1);
        }
        passed
    }

    /// The instance that this would join, its stacks afterwards, and the most that it can have.
    #[inline]
    pub(super) fn stacks_after(
        &mut self,
        carrier: Entity,
        application: &Application,
        effect: &Effect,
        context: &Context,
    ) -> (Option<Slot>, u16, u16) {
        let Some(stacking) = effect.stacking.as_ref().filter(|_| !application.is_pinned()) else {
            return (None, application.stacks, u16::MAX);
        };
        let most =
            u16::try_from(self.number(&stacking.max, context).count()).unwrap_or(u16::MAX).max(1);
        let joins = |held: &Instance| {
            !held.is_pinned()
                && held.flags & Flags::DOOMED == 0
                && (!stacking.by_source || held.source == context.source)
        };
        let joined =
            self.state().held_of(carrier.index(), application.effect).find(|(_, held)| joins(held));
        let stacks = joined.map_or(0, |(_, held)| held.stacks).saturating_add(application.stacks);
        (joined.map(|(slot, _)| slot), stacks.min(most), most)
    }

    fn apply_instant(
        &mut self,
        carrier: Entity,
        application: &Application,
        effect: &Effect,
        context: &Context,
    ) {
        let (index, stacks) = (carrier.index(), application.stacks);
        let modifiers =
            by_priority(&effect.modifiers, |priority| self.query().magnitude(priority, context));
        // Changes are only noted until the refresh, so every magnitude is read before any of them.
        for modifier in modifiers {
            let magnitude = self.query().magnitude(&modifier.magnitude, context);
            self.change_base(index, modifier.attribute, |base| {
                modifier.operation.apply_stacked(base, magnitude, stacks)
            });
        }
        self.refresh(index);
        self.announce_application(application.effect, effect, context);
        self.queue_all(&effect.on_apply, context);
        self.finish(carrier, context.source, &context.origin);
    }

    #[inline]
    pub(super) fn announce_application(
        &mut self,
        id: EffectId,
        effect: &Effect,
        context: &Context,
    ) {
        let stacks = Num::from_count(context.stacks.into());
        let event = Event::new(EventKind::Applied, context.target, context.source);
        self.emit(event.named(id).with_amount(stacks), &context.origin);
        self.show(&effect.cues.applied, CuePhase::Applied, stacks, context);
    }
}
