//! The end of a cast: completion, or interruption and its refund.

use super::start;
use crate::num::Num;
use crate::rules::tables::{Commit, InterceptKind};
use crate::sim::{Sim, actions, follow_ups, listeners, step};
use crate::state::Event;
use crate::state::rows::{Cast, Context, Stage};
use crate::vocabulary::{Entity, EventKind, Reason};

/// The context of what happens to the cast itself, which no redirect takes the credit for.
pub(super) fn own_context(sim: &Sim<'_>, caster: Entity, cast: &Cast) -> Context {
    let mut context = Context { source: Some(caster), ..cast.context(caster) };
    if sim.view.corrections.caster_credited_for_ending && !context.targets.credits.is_empty() {
        context.targets.edit().credits.clear();
    }
    context
}

pub(super) fn complete_cast(sim: &mut Sim<'_>, caster: Entity, cast: &Cast) {
    clear_cast(sim, caster, cast);
    let context = own_context(sim, caster, cast);
    start::announce_cast(sim, EventKind::Completed, caster, &context);
    actions::queue_all(sim, &sim.rules.abilities[cast.ability].on_complete, &context);
    follow_ups::run(sim);
}

/// Interrupts the unit's cast, if it has one.
pub(crate) fn interrupt(sim: &mut Sim<'_>, caster: Entity, reason: Reason) {
    let cast = sim.state().index_of(caster).and_then(|index| sim.state().get::<Cast>(index));
    if let Some(cast) = cast.cloned() {
        interrupt_cast(sim, caster, &cast, reason);
    }
}

/// The `interrupt` verb, which intercepts hear.
pub(crate) fn interrupt_by_action(sim: &mut Sim<'_>, caster: Entity, context: &Context) {
    if sim.state().get::<Cast>(caster.index()).is_some()
        && !listeners::is_blocked(sim, InterceptKind::Interrupt, caster, context)
    {
        interrupt(sim, caster, Reason::Interrupted);
    }
}

/// As gaining a tag of `game.disabled_by` does.
pub(crate) fn disable(sim: &mut Sim<'_>, caster: Entity) {
    let cast = sim.state().get::<Cast>(caster.index());
    if cast.is_some_and(|cast| !sim.rules.abilities[cast.ability].while_disabled) {
        interrupt(sim, caster, Reason::Disabled);
    }
}

pub(super) fn interrupt_cast(sim: &mut Sim<'_>, caster: Entity, cast: &Cast, reason: Reason) {
    clear_cast(sim, caster, cast);
    let is_there = sim.state().exists(caster);
    refund_and_announce(sim, caster, cast, reason);
    if is_there {
        follow_ups::run(sim);
    }
}

/// A caster that is gone gets nothing back, but whoever paid for it does.
pub(crate) fn refund_and_announce(sim: &mut Sim<'_>, caster: Entity, cast: &Cast, reason: Reason) {
    let (is_there, context) = (sim.state().exists(caster), own_context(sim, caster, cast));
    let share = if is_there || cast.payer.is_some() {
        refund_share(sim, cast, &context)
    } else {
        Num::ZERO
    };
    let edition = &sim.rules.edition;
    match is_there {
        true => step::run(sim, caster, &context, |step| {
            for cost in cast.costs.iter().filter(|_| share > Num::ZERO) {
                let own = if cast.payer.is_some() { cost.by_effect } else { cost.total() };
                step.change_base(cost.attribute, |base| {
                    base + edition.multiply(own, share).settled()
                });
            }
            announce_interruption(step.refreshed(), caster, cast, reason);
        }),
        false => announce_interruption(sim, caster, cast, reason),
    }
    if let Some(payer) = cast.payer.filter(|_| share > Num::ZERO) {
        super::pay_back(sim, payer, &cast.costs, share, &context);
    }
}

fn clear_cast(sim: &mut Sim<'_>, caster: Entity, cast: &Cast) {
    if cast.serial != 0 {
        sim.view.state.remove::<Cast>(caster.index());
        sim.scratch.follow_ups.push_cast_ended(cast);
    }
}

fn refund_share(sim: &mut Sim<'_>, cast: &Cast, context: &Context) -> Num {
    let undelivered = match &cast.stage {
        Stage::Winding { .. } | Stage::Holding { .. } => true,
        Stage::Released { deliveries, next_pulse, channel_ends, .. } => {
            !deliveries.is_empty() || *channel_ends > sim.now() || *next_pulse <= sim.now()
        }
    };
    match &sim.rules.abilities[cast.ability].commit {
        Commit::Start { refund: Some(share), .. } if cast.committed && undelivered => {
            sim.number(share, context).clamp(Num::ZERO, Num::ONE)
        }
        _ => Num::ZERO,
    }
}

fn announce_interruption(sim: &mut Sim<'_>, caster: Entity, cast: &Cast, reason: Reason) {
    let context = own_context(sim, caster, cast);
    let event =
        Event::new(EventKind::Interrupted, Some(caster), context.target).named(cast.ability);
    listeners::emit(sim, event.because(reason).at(context.point), &context.origin);
    actions::queue_all(sim, &sim.rules.abilities[cast.ability].on_interrupt, &context);
}
