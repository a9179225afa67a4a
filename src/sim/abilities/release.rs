//! Releasing a cast, and what it delivers afterwards.

use super::{aim, channel, commit, cost, ending, start};
use crate::codec::{InlineList, Shared};
use crate::command::{ActionRef, Aim};
use crate::num::Num;
use crate::rules::tables::{Ability, EffectMask, InterceptKind, TargetKind, TriggerEvent};
use crate::sim::listeners::{Firings, InterceptOutcome, Occurrence, PendingHit};
use crate::sim::orders::Refusal;
use crate::sim::query::Query;
use crate::sim::{Sim, actions, listeners, orders};
use crate::state::rows::{Cast, Context, Deliveries, Delivery, Echo, Job, Stage, Targets};
use crate::vocabulary::{Entity, EventKind, Reason, Reasons, Tracked};

/// What is wrong with a `release` order's aim, and the cast as the order would leave it.
/// `None` if nothing is being held.
pub(super) fn judge_release(
    query: &mut Query<'_, '_>,
    caster: Entity,
    aim: &Aim,
) -> Option<(Reasons, Cast)> {
    let mut cast = query.state().get::<Cast>(caster.index())?.clone();
    let Stage::Holding { earliest, .. } = cast.stage else { return None };
    cast.stage = Stage::Holding { earliest, releases: earliest.max(query.now) };
    if *aim == Aim::default() {
        return Some((Reasons::NONE, cast));
    }
    let targeting = &query.rules.abilities[cast.ability].target;
    cast.aim = targeting.fit(caster, aim);
    Some((
        aim::judge_aim(
            query,
            caster,
            targeting,
            &cast.aim,
            &cast.context(caster),
            &mut Firings::new(),
        )
        .0,
        cast,
    ))
}

/// Gives whether it was not refused.
pub(crate) fn order_release(
    sim: &mut Sim<'_>,
    caster: Entity,
    aim: &Aim,
    request: Option<u32>,
) -> bool {
    let Some((reasons, cast)) = judge_release(&mut sim.query(), caster, aim) else { return true };
    if !reasons.is_empty() {
        orders::refuse(
            sim,
            caster,
            Refusal { reasons, lacking: None, cast: Some((cast.ability, aim)), request },
        );
        return false;
    }
    if !sim.rules.abilities[cast.ability].keeps_orders {
        orders::displace(sim, caster, |_| true);
    }
    start::face_aim(sim, caster, &cast);
    start::store_cast(sim, caster, &cast);
    if cast.due() <= sim.now() {
        release_cast(sim, caster, cast);
    }
    true
}

pub(super) fn release_cast(sim: &mut Sim<'_>, caster: Entity, mut cast: Cast) {
    let ability = &sim.rules.abilities[cast.ability];
    let elapsed = sim.now().saturating_sub(cast.started);
    sim.query().set_elapsed(&mut cast.lineage, elapsed);
    let waited = cast.started < sim.now();
    if waited
        && !(recheck(sim, caster, ability, &mut cast)
            && can_still_pay(sim, caster, ability, &mut cast))
    {
        return ending::interrupt_cast(sim, caster, &cast, Reason::Fizzled);
    }
    if !cast.committed && !commit::commit_cast(sim, caster, &mut cast, false) {
        return;
    }
    if ability.target.kind == TargetKind::Entity && !intercept_targets(sim, caster, &mut cast) {
        return;
    }
    let context = cast.context(caster);
    announce_release(sim, caster, &cast, &context);
    let deliveries = queue_release(sim, ability, &context);
    cast.stage = channel::released_stage(sim, ability, deliveries, &context);
    channel::store_or_complete(sim, caster, &cast);
}

fn announce_release(sim: &mut Sim<'_>, caster: Entity, cast: &Cast, context: &Context) {
    if sim.rules.usage.tracks(Tracked::LastOf) {
        sim.view.state.note_release(caster.index(), cast.ability, cast.lineage.level);
    }
    if sim.rules.usage.echoes
        && sim
            .state()
            .mask(caster.index())
            .overlaps(EffectMask::hearing(TriggerEvent::Own(EventKind::Released)))
    {
        let Cast { ability, lineage, aim, credits, .. } = cast.clone();
        sim.scratch.abilities.releasing.edit().echo = Some(Echo { ability, lineage, aim, credits });
    }
    start::announce_cast(sim, EventKind::Released, caster, context);
}

/// The `echo` verb, in the context of a trigger that heard a release.
pub(crate) fn echo(sim: &mut Sim<'_>, trigger: &Context) {
    let Some((echo, caster)) = trigger.targets.echo.as_ref().zip(trigger.me) else { return };
    let mut context = Context::of_cast(caster, echo.ability, echo.lineage.clone(), &echo.aim);
    context.credit(&echo.aim, &echo.credits);
    context.targets =
        Shared::new(Targets { echo: Some(echo.clone()), ..(*context.targets).clone() });
    sim.query().descend_from(&mut context.origin, &trigger.origin);
    actions::queue_all(sim, &sim.rules.abilities[echo.ability].on_release, &context);
}

/// Drops the targets that no longer pass, and gives whether any aim is left.
fn recheck(sim: &mut Sim<'_>, caster: Entity, ability: &Ability, cast: &mut Cast) -> bool {
    let (targeting, context) = (&ability.target, cast.context(caster));
    let query = &mut sim.query();
    match targeting.kind {
        _ if !targeting.recheck => true,
        TargetKind::Caster => true,
        TargetKind::Point => aim::judge_target(query, caster, targeting, None, &context).is_empty(),
        TargetKind::Entity => cast.retain_targets(|target, _| {
            aim::judge_target(query, caster, targeting, Some(target), &context.aimed_at(target))
                .is_empty()
        }),
    }
}

fn can_still_pay(sim: &mut Sim<'_>, caster: Entity, ability: &Ability, cast: &mut Cast) -> bool {
    cast.committed || {
        let context = cast.context(caster);
        cost::price_effect(&mut sim.query(), caster, ability, &context, &mut cast.costs);
        let bill = cost::Bill { caster, payer: cast.payer, costs: &cast.costs, is_paid: false };
        bill.first_lacking(&sim.query(), true).is_none()
    }
}

/// Lets each target's `targeted` intercepts step in. Gives whether the cast goes on.
fn intercept_targets(sim: &mut Sim<'_>, caster: Entity, cast: &mut Cast) -> bool {
    if !cast.aim.targets.iter().any(|target| {
        listeners::may_intercept(&sim.query(), target.index(), InterceptKind::Targeted)
    }) {
        return true;
    }
    let (context, mut targets) = (cast.context(caster), InlineList::<_, 4>::new());
    for &target in cast.aim.targets.iter() {
        if let Some(pending) = intercept_target(sim, target, &context) {
            cast.credits.extend(pending.redirected.then_some((targets.len() as u32, target)));
            targets.push(pending.recipient);
        }
    }
    if !start::still_runs(sim, caster, cast) {
        return false;
    }
    if targets.is_empty() {
        cast.costs.clear();
        ending::interrupt_cast(sim, caster, cast, Reason::Fizzled);
        return false;
    }
    cast.aim.targets = targets.into_iter().collect();
    true
}

fn intercept_target(sim: &mut Sim<'_>, target: Entity, context: &Context) -> Option<PendingHit> {
    let (mut pending, subject) =
        (PendingHit::new(target, Num::ZERO), context.origin.ability.map(Into::into));
    loop {
        match listeners::pass_intercepts(sim, InterceptKind::Targeted, &mut pending, |to| {
            Occurrence::before(to, subject, context)
        }) {
            InterceptOutcome::Passed => return Some(pending),
            InterceptOutcome::Blocked => return None,
            InterceptOutcome::Redirected => {}
        }
    }
}

/// Queues `on_release`, and gives the delayed part that keeps the cast running.
fn queue_release(sim: &mut Sim<'_>, ability: &Ability, context: &Context) -> Deliveries {
    let mut deliveries = Deliveries::new();
    for action in ability.on_release.iter().copied().map(ActionRef::in_rules) {
        let detached = action.get(sim.rules).detached;
        actions::each_delay(sim, &action, context, |sim, delay_ticks, context, is_repeat| {
            if detached || delay_ticks == 0 {
                return actions::schedule(
                    sim,
                    delay_ticks,
                    Job::compiled(&action, context, is_repeat),
                );
            }
            let allowed = actions::may_wait(sim, deliveries.len());
            let (due, repeat) =
                (sim.in_ticks(delay_ticks), is_repeat.then_some((context.index, context.count)));
            deliveries.extend(allowed.then(|| Delivery { due, action: action.clone(), repeat }));
            allowed
        });
    }
    deliveries.sort_by_key(|delivery| delivery.due);
    deliveries
}
