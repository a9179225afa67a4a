//! A cast after its release: its deliveries, its channel's pulses, and its recovery.

use alloc::vec::Vec;

use super::{aim, ending, release, start};
use crate::codec::SmallList;
use crate::num::Num;
use crate::rules::tables::{Ability, Channel};
use crate::sim::listeners::Firings;
use crate::sim::{Sim, actions};
use crate::state::rows::{Cast, Context, Deliveries, Job, Stage};
use crate::vocabulary::{Entity, NEVER, Reason, Tick, TimeSpan};

pub(super) fn released_stage(
    sim: &mut Sim<'_>,
    ability: &Ability,
    deliveries: Deliveries,
    context: &Context,
) -> Stage {
    let (mut channel_ends, mut duration, mut period) = (0, TimeSpan::ZERO, TimeSpan::ZERO);
    if let Some(channel) = &ability.channel {
        duration =
            channel.duration.as_ref().map_or(TimeSpan::FOREVER, |it| sim.duration(it, context));
        period = channel.period.as_ref().map_or(TimeSpan::ZERO, |it| sim.duration(it, context));
        channel_ends = sim.in_ticks(duration.ticks);
    }
    let pulses = period.ticks > 0 && period.fits_in(duration);
    let delivered = deliveries.last().map_or(sim.now(), |last| last.due).max(channel_ends);
    let recovery = sim.optional(ability.recovery.as_ref(), context).map_or(0, Num::ticks);
    Stage::Released {
        deliveries,
        next_pulse: if pulses { sim.in_ticks(period.ticks) } else { NEVER },
        pulse_ticks: period.ticks,
        channel_ends,
        completes: delivered.saturating_add(recovery),
        period_early: period.early,
        pulse_early: period.early,
        end_early: duration.early,
    }
}

/// Does what is due on this tick.
pub(super) fn advance_cast(sim: &mut Sim<'_>, caster: Entity, mut cast: Cast) {
    let (now, ability) = (sim.now(), &sim.rules.abilities[cast.ability]);
    let Stage::Released { next_pulse, .. } = cast.stage else {
        return release::release_cast(sim, caster, cast);
    };
    let pulsing = ability.channel.as_ref().filter(|_| next_pulse <= now);
    if pulsing.is_some_and(|channel| channel.rechecks && !recheck(sim, caster, channel, &mut cast))
    {
        return ending::interrupt_cast(sim, caster, &cast, Reason::Fizzled);
    }
    let context = cast.context(caster);
    deliver(sim, &mut cast.stage, &context);
    if let Some(channel) = pulsing {
        schedule_pulse(&mut cast.stage, now);
        actions::queue_all(sim, &channel.actions, &context);
    }
    store_or_complete(sim, caster, &cast);
}

fn deliver(sim: &mut Sim<'_>, stage: &mut Stage, context: &Context) {
    let Stage::Released { deliveries, .. } = stage else { return };
    for delivery in deliveries.drain(..deliveries.partition_point(|it| it.due <= sim.now())) {
        let (index, count) = delivery.repeat.unwrap_or((1, 1));
        let context = Context { index, count, ..context.clone() };
        actions::schedule(
            sim,
            0,
            Job::compiled(&delivery.action, &context, delivery.repeat.is_some()),
        );
    }
}

fn schedule_pulse(stage: &mut Stage, now: Tick) {
    let Stage::Released {
        next_pulse,
        pulse_ticks,
        channel_ends,
        period_early,
        pulse_early,
        end_early,
        ..
    } = stage
    else {
        return;
    };
    let wait = TimeSpan { ticks: (*pulse_ticks).max(1), early: *period_early }.after(*pulse_early);
    let left = TimeSpan { ticks: channel_ends.saturating_sub(now), early: *end_early };
    *next_pulse = if wait.fits_in(left) { now.saturating_add(wait.ticks) } else { NEVER };
    *pulse_early = wait.early;
}

/// Drops the targets that no longer pass, and gives whether any is left.
fn recheck(sim: &mut Sim<'_>, caster: Entity, channel: &Channel, cast: &mut Cast) -> bool {
    let (targeting, context) = (&sim.rules.abilities[cast.ability].target, cast.context(caster));
    let query = &mut sim.query();
    cast.retain_targets(|target, credit| {
        // A target that a redirect chose is judged from whoever redirected it.
        let (from, context) = (credit.unwrap_or(caster), context.aimed_at(target));
        let range = query
            .optional(channel.break_range.as_ref(), &context)
            .or_else(|| super::range_of(query, caster, targeting, &context, &mut Firings::new()));
        let sites = query.site(from).zip(query.site(target));
        range.zip(sites).is_none_or(|(range, (from, to))| query.in_range(from, to, range))
            && match credit {
                Some(_) => query.state().is_alive(target),
                None => {
                    aim::judge_target(query, caster, targeting, Some(target), &context).is_empty()
                }
            }
    })
}

pub(super) fn store_or_complete(sim: &mut Sim<'_>, caster: Entity, cast: &Cast) {
    if cast.due() <= sim.now() {
        ending::complete_cast(sim, caster, cast)
    } else {
        start::store_cast(sim, caster, cast)
    }
}

impl Cast {
    /// Gives whether any target is left. If none is they all stay, for its event to name.
    pub(super) fn retain_targets(
        &mut self,
        mut passes: impl FnMut(Entity, Option<Entity>) -> bool,
    ) -> bool {
        let (mut credits, mut kept) = (Vec::new(), 0);
        let targets = (0..).zip(self.aim.targets.iter().copied()).filter(|&(position, target)| {
            let credit = self.credits.iter().find(|it| it.0 == position).map(|it| it.1);
            let stays = passes(target, credit);
            credits.extend(credit.filter(|_| stays).map(|credit| (kept, credit)));
            kept += u32::from(stays);
            stays
        });
        let targets: SmallList<_> = targets.map(|(_, target)| target).collect();
        if kept > 0 {
            (self.aim.targets, self.credits) = (targets, credits);
        }
        kept > 0
    }
}
