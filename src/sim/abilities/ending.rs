//! The end of a cast: completion, or interruption and its refund.

use super::start;
use crate::num::Num;
use crate::rules::tables::Commit;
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

pub(super) fn interrupt_cast(sim: &mut Sim<'_>, caster: Entity, cast: &Cast, reason: Reason) {
    clear_cast(sim, caster, cast);
    if !sim.state().exists(caster) {
        return announce_interruption(sim, caster, cast, reason);
    }
    let context = own_context(sim, caster, cast);
    let share = refund_share(sim, cast, &context);
    let edition = &sim.rules.edition;
    step::run(sim, caster, &context, |step| {
        for cost in cast.costs.iter().filter(|_| share > Num::ZERO) {
            let refund = edition.multiply(cost.total(), share).settled();
            step.change_base(cost.attribute, |base| base + refund);
        }
        announce_interruption(step.refreshed(), caster, cast, reason);
    });
    follow_ups::run(sim);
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
        Commit::Start { refund: Some(share) } if cast.committed && undelivered => {
            sim.number(share, context).clamp(Num::ZERO, Num::ONE)
        }
        _ => Num::ZERO,
    }
}

pub(crate) fn announce_interruption(
    sim: &mut Sim<'_>,
    caster: Entity,
    cast: &Cast,
    reason: Reason,
) {
    let context = own_context(sim, caster, cast);
    let event =
        Event::new(EventKind::Interrupted, Some(caster), context.target).named(cast.ability);
    listeners::emit(sim, event.because(reason).at(context.point), &context.origin);
    actions::queue_all(sim, &sim.rules.abilities[cast.ability].on_interrupt, &context);
}
