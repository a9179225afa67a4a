//! Releasing a cast, and what it delivers afterwards.

use alloc::vec::Vec;

use super::orders::Refusal;
use crate::codec::SmallList;
use crate::command::{ActionRef, Aim};
use crate::num::Num;
use crate::rules::tables::{Ability, InterceptKind, TargetKind};
use crate::sim::Sim;
use crate::sim::query::{Occurrence, Query};
use crate::sim::step::{Passage, Passed};
use crate::state::rows::{Cast, Context, Delivery, Job, Stage};
use crate::vocabulary::{Entity, EventKind, NEVER, Reason, Reasons};

impl Query<'_, '_> {
    /// What is wrong with a `release` order's aim, and the cast as the order would leave it.
    /// `None` if nothing is being held.
    pub(in crate::sim) fn judge_release(
        &mut self,
        caster: Entity,
        aim: &Aim,
    ) -> Option<(Reasons, Cast)> {
        let mut cast = self.state().get::<Cast>(caster.index())?.clone();
        let Stage::Holding { earliest, .. } = cast.stage else { return None };
        cast.stage = Stage::Holding { earliest, releases: earliest.max(self.now) };
        if *aim == Aim::default() {
            return Some((Reasons::NONE, cast));
        }
        let targeting = &self.rules.abilities[cast.ability].target;
        cast.aim = targeting.fit(caster, aim);
        Some((self.judge_aim(caster, targeting, &cast.aim, &cast.context(caster)).0, cast))
    }
}

impl Sim<'_> {
    pub(super) fn order_release(&mut self, caster: Entity, aim: &Aim, request: Option<u32>) {
        let Some((reasons, cast)) = self.query().judge_release(caster, aim) else { return };
        if !reasons.is_empty() {
            return self.refuse(
                caster,
                Refusal { reasons, lacking: None, cast: Some((cast.ability, aim)), request },
            );
        }
        self.drop_waiting(caster.index());
        self.face_aim(caster, &cast);
        self.store_cast(caster, &cast);
        if cast.due() <= self.now() {
            self.release(caster, cast);
        }
    }

    /// Does what is due on this tick.
    pub(super) fn advance(&mut self, caster: Entity, mut cast: Cast) {
        let (now, context) = (self.now(), cast.context(caster));
        let Stage::Released { deliveries, next_pulse, pulse_ticks, channel_ends, .. } =
            &mut cast.stage
        else {
            return self.release(caster, cast);
        };
        for delivery in
            deliveries.drain(..deliveries.partition_point(|delivery| delivery.due <= now))
        {
            let (index, count) = delivery.repeat.unwrap_or((1, 1));
            let context = Context { index, count, ..context.clone() };
            self.schedule(0, Job::compiled(&delivery.action, &context, delivery.repeat.is_some()));
        }
        if *next_pulse <= now {
            *next_pulse = Some(self.in_ticks((*pulse_ticks).max(1)))
                .filter(|next| next <= channel_ends)
                .unwrap_or(NEVER);
            if let Some(channel) = &self.rules.abilities[cast.ability].channel {
                self.queue_all(&channel.actions, &context);
            }
        }
        self.go_on(caster, &cast);
    }

    fn go_on(&mut self, caster: Entity, cast: &Cast) {
        if cast.due() <= self.now() {
            self.complete(caster, cast)
        } else {
            self.store_cast(caster, cast)
        }
    }

    pub(super) fn release(&mut self, caster: Entity, mut cast: Cast) {
        let ability = &self.rules.abilities[cast.ability];
        cast.lineage.set_elapsed(self.now().saturating_sub(cast.started));
        let waited = cast.started < self.now();
        if waited
            && !(self.recheck(caster, ability, &mut cast)
                && self.can_still_pay(caster, ability, &mut cast))
        {
            return self.cut_short(caster, &cast, Reason::Fizzled);
        }
        if !cast.committed && !self.commit(caster, &mut cast) {
            return;
        }
        if ability.target.kind == TargetKind::Entity && !self.meet_targets(caster, &mut cast) {
            return;
        }
        let context = cast.context(caster);
        self.announce_cast(EventKind::Released, caster, &context);
        let deliveries = self.queue_release(ability, &context);
        cast.stage = self.released_stage(ability, deliveries, &context);
        self.go_on(caster, &cast);
    }

    /// Drops the targets that no longer pass, and gives whether any aim is left.
    fn recheck(&mut self, caster: Entity, ability: &Ability, cast: &mut Cast) -> bool {
        let (targeting, context) = (&ability.target, cast.context(caster));
        let mut query = self.query();
        match targeting.kind {
            _ if !targeting.recheck => true,
            TargetKind::Caster => true,
            TargetKind::Point => query.judge_target(caster, targeting, None, &context).is_empty(),
            TargetKind::Entity => {
                let passes = |&target: &Entity| {
                    query
                        .judge_target(caster, targeting, Some(target), &context.aimed_at(target))
                        .is_empty()
                };
                let targets: SmallList<_> =
                    cast.aim.targets.iter().copied().filter(passes).collect();
                // A cast that fizzles keeps its targets, for its event to name.
                !targets.is_empty() && {
                    cast.aim.targets = targets;
                    true
                }
            }
        }
    }

    fn can_still_pay(&mut self, caster: Entity, ability: &Ability, cast: &mut Cast) -> bool {
        cast.committed || {
            let context = cast.context(caster);
            self.query().price_effect(caster, ability, &context, &mut cast.costs);
            self.query().first_lacking(caster.index(), &cast.costs, true).is_none()
        }
    }

    /// Lets each target's `targeted` intercepts step in. Gives whether the cast goes on.
    fn meet_targets(&mut self, caster: Entity, cast: &mut Cast) -> bool {
        if !cast
            .aim
            .targets
            .iter()
            .any(|target| self.query().may_intercept(target.index(), InterceptKind::Targeted))
        {
            return true;
        }
        let (context, mut targets) = (cast.context(caster), Vec::new());
        for &target in cast.aim.targets.iter() {
            if let Some(passage) = self.meet_target(target, &context) {
                cast.credits.extend(passage.redirected.then_some((targets.len() as u32, target)));
                targets.push(passage.recipient);
            }
        }
        if !self.survives(caster, cast) {
            return false;
        }
        if targets.is_empty() {
            cast.costs.clear();
            self.cut_short(caster, cast, Reason::Fizzled);
            return false;
        }
        cast.aim.targets = targets.into_iter().collect();
        true
    }

    fn meet_target(&mut self, target: Entity, context: &Context) -> Option<Passage> {
        let (mut passage, subject) =
            (Passage::new(target, Num::ZERO), context.origin.ability.map(Into::into));
        loop {
            match self.intercept(InterceptKind::Targeted, &mut passage, |to| {
                Occurrence::before(to, subject, context)
            }) {
                Passed::Through => return Some(passage),
                Passed::Blocked => return None,
                Passed::Redirected => {}
            }
        }
    }

    /// Queues `on_release`, and gives the delayed part that keeps the cast running.
    fn queue_release(&mut self, ability: &Ability, context: &Context) -> Vec<Delivery> {
        let mut deliveries = Vec::new();
        for action in ability.on_release.iter().copied().map(ActionRef::in_rules) {
            let detached = action.get(self.rules).detached;
            self.each_delay(&action, context, |sim, delay_ticks, context, is_repeat| {
                if detached || delay_ticks == 0 {
                    return sim.schedule(delay_ticks, Job::compiled(&action, context, is_repeat));
                }
                let allowed = sim.may_wait(deliveries.len());
                let (due, repeat) = (
                    sim.in_ticks(delay_ticks),
                    is_repeat.then_some((context.index, context.count)),
                );
                deliveries.extend(allowed.then(|| Delivery {
                    due,
                    action: action.clone(),
                    repeat,
                }));
                allowed
            });
        }
        deliveries.sort_by_key(|delivery| delivery.due);
        deliveries
    }

    fn released_stage(
        &mut self,
        ability: &Ability,
        deliveries: Vec<Delivery>,
        context: &Context,
    ) -> Stage {
        let (mut channel_ends, mut pulse_ticks, mut next_pulse) = (0, 0, NEVER);
        if let Some(channel) = &ability.channel {
            let duration =
                channel.duration.as_ref().map_or(NEVER, |duration| self.span(duration, context));
            channel_ends = self.in_ticks(duration);
            pulse_ticks = channel.period.as_ref().map_or(0, |period| self.span(period, context));
            if (1..=duration).contains(&pulse_ticks) {
                next_pulse = self.in_ticks(pulse_ticks);
            }
        }
        let delivered = deliveries.last().map_or(self.now(), |last| last.due).max(channel_ends);
        let recovery = self.optional(ability.recovery.as_ref(), context).map_or(0, Num::ticks);
        Stage::Released {
            deliveries,
            next_pulse,
            pulse_ticks,
            channel_ends,
            completes: delivered.saturating_add(recovery),
        }
    }
}
