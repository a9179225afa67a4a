//! Healing.

use super::HitAmount;
use crate::num::Num;
use crate::rules::tables::InterceptKind;
use crate::sim::listeners::{InterceptOutcome, Occurrence, PendingHit};
use crate::sim::{Sim, listeners, step};
use crate::state::Event;
use crate::state::rows::Context;
use crate::vocabulary::{Entity, EventKind, Reason};

pub(crate) fn heal(sim: &mut Sim<'_>, target: Entity, given: HitAmount, context: &Context) {
    if !super::source_intercepts(sim, InterceptKind::DealHeal, context.source)
        || !sim.state().is_alive(target)
    {
        return receive(sim, target, given, context);
    }
    for part in super::outgoing::parts(sim, InterceptKind::DealHeal, target, given, context) {
        match part.is_blocked {
            true => super::reject(sim, target, None, Reason::Intercepted, context),
            false => receive(sim, target, part.given, context),
        }
    }
}

fn receive(
    sim: &mut Sim<'_>,
    target: Entity,
    HitAmount { amount, effect, .. }: HitAmount,
    context: &Context,
) {
    let Some(life) = sim.rules.game.life.filter(|_| sim.state().is_alive(target)) else {
        return;
    };
    let mut pending = PendingHit::new(target, amount.max(Num::ZERO));
    loop {
        match listeners::pass_intercepts(sim, InterceptKind::Heal, &mut pending, |to| {
            Occurrence::before(to, None, context)
        }) {
            InterceptOutcome::Passed => break,
            InterceptOutcome::Blocked => {
                return super::reject(sim, pending.recipient, None, Reason::Intercepted, context);
            }
            InterceptOutcome::Redirected => {}
        }
    }
    let (recipient, index, amount) =
        (pending.recipient, pending.recipient.index(), pending.amount.settled());
    if !sim.state().is_alive(recipient) {
        return;
    }
    let before = sim.state().value(index, life).base;
    step::run(sim, recipient, context, |step| {
        step.change_base(life, |base| base + amount);
        let sim = step.refreshed();
        let gained = (sim.state().value(index, life).base - before).settled();
        let event =
            Event::new(EventKind::Healed, Some(recipient), context.source).with_amount(gained);
        listeners::emit(
            sim,
            Event { link: context.link, effect, overheal: (amount - gained).settled(), ..event },
            &context.origin,
        );
    });
}
