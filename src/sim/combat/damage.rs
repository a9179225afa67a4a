//! The way of a hit: immunity, mitigation, intercepts, shields, and the loss.

use super::{shields, trace};
use crate::num::Num;
use crate::rules::tables::{DamageType, EffectMask, InterceptKind};
use crate::sim::listeners::{InterceptOutcome, Occurrence, PendingHit};
use crate::sim::{Sim, listeners, quick, step};
use crate::state::Event;
use crate::state::rows::{Context, EventNumbers};
use crate::vocabulary::{AttributeId, DamageId, Entity, EventKind, Reason, Subject};

pub(crate) fn deal_damage(
    sim: &mut Sim<'_>,
    target: Entity,
    amount: Num,
    kind: Option<DamageId>,
    context: &Context,
) {
    let definition = kind.map(|kind| &sim.rules.damage[kind]);
    let Some(attribute) = definition.map(|kind| kind.attribute).or(sim.rules.game.life) else {
        return;
    };
    if !sim.state().is_alive(target) {
        return;
    }
    let mut pending = PendingHit::new(target, amount.max(Num::ZERO));
    trace::begin_trace(sim, &mut pending, kind, context);
    let subject = kind.map(Subject::Damage);
    match reach_recipient(sim, &mut pending, definition, subject, context) {
        Ok(crit) if sim.state().is_alive(pending.recipient) => {
            lose_attribute(sim, &pending, attribute, kind, crit, context)
        }
        Ok(_) => {}
        Err(reason) => {
            trace::note_in_trace(sim, &pending, |hit| hit.rejected = Some(reason));
            super::reject(sim, pending.recipient, subject, reason, context);
        }
    }
}

/// Immunity, then `crit` and `amount`, then intercepts. Gives whether it is critical.
#[inline]
fn reach_recipient(
    sim: &mut Sim<'_>,
    pending: &mut PendingHit,
    kind: Option<&DamageType>,
    subject: Option<Subject>,
    context: &Context,
) -> Result<bool, Reason> {
    let mut crit = false;
    loop {
        if let Some(kind) = kind {
            if super::is_immune(sim, pending.recipient, &kind.tags) {
                return Err(Reason::Immune);
            }
            if !pending.redirected {
                crit = mitigate(sim, pending, kind, context);
            }
        }
        let numbers = EventNumbers { crit, ..EventNumbers::default() };
        let occurrence =
            |carrier| Occurrence { numbers, ..Occurrence::before(carrier, subject, context) };
        match listeners::pass_intercepts(sim, InterceptKind::Damage, pending, occurrence) {
            InterceptOutcome::Passed => return Ok(crit),
            InterceptOutcome::Blocked => return Err(Reason::Intercepted),
            InterceptOutcome::Redirected => {}
        }
    }
}

fn mitigate(
    sim: &mut Sim<'_>,
    pending: &mut PendingHit,
    kind: &DamageType,
    context: &Context,
) -> bool {
    let mut context = context.aimed_at(pending.recipient);
    context.event = EventNumbers::of(pending.amount);
    let crit = sim.optional(kind.crit.as_ref(), &context).is_some_and(Num::is_true);
    context.event.crit = crit;
    let amount =
        sim.optional(kind.amount.as_ref(), &context).unwrap_or(pending.amount).max(Num::ZERO);
    pending.amount = amount;
    trace::note_in_trace(sim, pending, |hit| (hit.crit, hit.mitigated) = (crit, amount.settled()));
    crit
}

#[inline]
fn lose_attribute(
    sim: &mut Sim<'_>,
    pending: &PendingHit,
    attribute: AttributeId,
    kind: Option<DamageId>,
    crit: bool,
    context: &Context,
) {
    let (recipient, index) = (pending.recipient, pending.recipient.index());
    let shielded = sim.state().mask(index).overlaps(EffectMask::SHIELD);
    let amount = pending.amount.settled();
    let damaged = Event {
        name: kind.map(Subject::Damage),
        link: context.link,
        crit,
        ..Event::new(EventKind::Damaged, Some(recipient), context.source).with_amount(amount)
    };
    if !shielded && quick::quick_loss(sim, recipient, attribute, damaged, &context.origin).is_some()
    {
        return;
    }
    let rest = if shielded { shields::absorb(sim, pending, amount, kind) } else { amount };
    let absorbed = if shielded { (amount - rest).settled() } else { Num::ZERO };
    let before = sim.state().value(index, attribute).base;
    step::run(sim, recipient, context, |step| {
        step.change_base(attribute, |base| base - rest);
        let sim = step.refreshed();
        let lost = (before - sim.state().value(index, attribute).base).settled();
        let needed = if Some(attribute) == sim.rules.game.life { lost.min(before) } else { lost };
        let overkill =
            if rest == needed { Num::ZERO } else { (rest - needed).settled().max(Num::ZERO) };
        trace::note_in_trace(sim, pending, |hit| (hit.lost, hit.overkill) = (lost, overkill));

        listeners::emit(
            sim,
            Event { amount: lost, absorbed, overkill, ..damaged },
            &context.origin,
        );
        if shielded {
            shields::end_spent_shields(step, recipient, kind, &context.origin);
        }
    });
}
