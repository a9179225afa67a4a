//! The way of a hit: immunity, mitigation, intercepts, shields, and the loss.

use super::outgoing::{self, Part};
use super::{HitAmount, shields, trace};
use crate::num::Num;
use crate::rules::tables::{DamageType, EffectMask, InterceptKind};
use crate::sim::listeners::{InterceptOutcome, Occurrence, PendingHit};
use crate::sim::{Sim, listeners, quick, step};
use crate::state::Event;
use crate::state::rows::{Context, EventNumbers};
use crate::vocabulary::{AttributeId, Entity, EventKind, Reason, Subject};

pub(crate) fn deal_damage(sim: &mut Sim<'_>, target: Entity, given: HitAmount, context: &Context) {
    if !sim.state().is_alive(target) {
        return;
    }
    if super::source_intercepts(sim, InterceptKind::DealDamage, context.source) {
        return deal_parts(sim, target, given, context);
    }
    let mut pending = PendingHit::new(target, given.amount.max(Num::ZERO));
    trace::begin_trace(sim, &mut pending, given, context);
    land(sim, &mut pending, given, context);
}

#[inline(never)]
fn deal_parts(sim: &mut Sim<'_>, target: Entity, whole: HitAmount, context: &Context) {
    for Part { given, is_blocked, steps } in
        outgoing::parts(sim, InterceptKind::DealDamage, target, whole, context)
    {
        if !sim.state().is_alive(target) {
            return;
        }
        let mut pending = PendingHit::new(target, given.amount);
        trace::begin_trace(sim, &mut pending, given, context);
        trace::note_in_trace(sim, &pending, |hit| {
            (hit.rolled, hit.outgoing) = (whole.amount.max(Num::ZERO).settled(), steps)
        });
        match is_blocked {
            true => reject(sim, &pending, given, Reason::Intercepted, context),
            false => land(sim, &mut pending, given, context),
        }
    }
}

/// The recipient's side of a hit.
#[inline(always)]
fn land(sim: &mut Sim<'_>, pending: &mut PendingHit, given: HitAmount, context: &Context) {
    let definition = given.kind.map(|kind| &sim.rules.damage[kind]);
    let Some(attribute) = definition.map(|kind| kind.attribute).or(sim.rules.game.life) else {
        return;
    };
    match reach_recipient(sim, pending, definition, given.kind.map(Subject::Damage), context) {
        Ok(crit) if sim.state().is_alive(pending.recipient) => {
            lose_attribute(sim, pending, attribute, given, crit, context)
        }
        Ok(_) => {}
        Err(reason) => reject(sim, pending, given, reason, context),
    }
}

fn reject(
    sim: &mut Sim<'_>,
    pending: &PendingHit,
    given: HitAmount,
    reason: Reason,
    context: &Context,
) {
    trace::note_in_trace(sim, pending, |hit| hit.rejected = Some(reason));
    super::reject(sim, pending.recipient, given.kind.map(Subject::Damage), reason, context);
}

/// Immunity, then `crit` and `amount`, then intercepts. Gives whether it is critical.
#[inline(always)]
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

#[inline(always)]
fn lose_attribute(
    sim: &mut Sim<'_>,
    pending: &PendingHit,
    attribute: AttributeId,
    HitAmount { kind, effect, .. }: HitAmount,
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
        effect,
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
