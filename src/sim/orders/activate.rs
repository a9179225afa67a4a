//! Trying an activation: it starts, waits, approaches or is refused.

use super::{Refusal, lock, take, waiting};
use crate::rules::tables::Tables;
use crate::sim::abilities::{Attempt, Decision, Plan};
use crate::sim::query::Query;
use crate::sim::{Sim, abilities, actions, listeners, movement};
use crate::state::rows::{Payment, SideOrders, WaitingOrder, Walk};
use crate::vocabulary::{AbilityId, Entity, Reason, Reasons, Tick};

pub(super) const BUSY: Reasons = Reasons::NONE.with(Reason::Casting).with(Reason::CoolingDown);
pub(super) const ABOUT_THE_CASTER: Reasons = BUSY
    .with(Reason::Disabled)
    .with(Reason::Blocked)
    .with(Reason::MissingTag)
    .with(Reason::Condition)
    .with(Reason::Insufficient)
    .with(Reason::NotControlled);

/// What becomes of an order that was given `waited` ticks ago.
pub(crate) fn decide(
    query: &Query<'_, '_>,
    plan: &Plan<'_>,
    id: AbilityId,
    keep: bool,
    waited: Tick,
) -> Decision {
    let (rules, ability) = (query.rules, &query.rules.abilities[id]);
    let waits_through = match keep {
        true if waited > 0 && rules.edition.kept_orders_wait => ABOUT_THE_CASTER,
        true => BUSY,
        false if waited >= ability.buffer.ticks || plan.is_foreign => Reasons::NONE,
        false => ability.buffer.through,
    };
    let decision = plan.decision(ability, keep, waits_through);
    if decision == Decision::Starts
        && plan.context.me.is_some_and(|unit| movement::must_turn(query, unit, id, &plan.aim))
    {
        return Decision::Waits;
    }
    let Some(unit) = plan.context.me.filter(|_| decision == Decision::Approaches) else {
        return decision;
    };
    let main = query.state().get::<WaitingOrder>(unit.index());
    let is_beside = main.is_some_and(|main| main.activation.ability != id)
        && (waited > 0 || coexists(rules, id));
    // The walk that its player chose goes first.
    let is_walking = waited > 0
        && rules.edition.orders_coexist
        && query.state().get::<Walk>(unit.index()).is_some()
        && !ability.stationary;
    match is_beside || is_walking {
        true if keep && waited > 0 => Decision::Waits,
        true => Decision::Refused,
        false if !plan.cancels && lock::keeps_from_walking(query, unit) => Decision::Waits,
        false => decision,
    }
}

/// Whether using it leaves the unit's other orders alone.
fn coexists(rules: &Tables, ability: AbilityId) -> bool {
    let ability = &rules.abilities[ability];
    ability.keeps_orders || (rules.edition.orders_coexist && ability.concurrent)
}

/// The draws of an ability's `let` count only if it starts.
#[inline(always)]
fn judge<'a>(
    sim: &mut Sim<'a>,
    unit: Entity,
    order: &WaitingOrder,
    paid: Option<&Payment>,
) -> (Plan<'a>, Decision) {
    let (drawn, waited) = (sim.scratch.draws.count(Some(unit)), sim.now() - order.since);
    let query = &mut sim.query();
    let plan = abilities::judge_activation(query, Attempt { paid, ..order.attempt(unit) });
    let decision = decide(query, &plan, order.activation.ability, order.activation.keep, waited);
    if decision != Decision::Starts {
        sim.scratch.draws.rewind(Some(unit), drawn);
    }
    (plan, decision)
}

/// For an activation that will not start on this verdict, so whatever it draws is rewound.
pub(super) fn judge_without_drawing<'r>(
    query: &mut Query<'r, '_>,
    attempt: Attempt<'_>,
) -> Plan<'r> {
    let drawn = query.draws.count(Some(attempt.caster));
    let plan = abilities::judge_activation(query, attempt);
    query.draws.rewind(Some(attempt.caster), drawn);
    plan
}

/// Whether `casting` or `cooling_down` is all that keeps it from starting or approaching.
pub(super) fn is_only_busy(query: &mut Query<'_, '_>, attempt: Attempt<'_>) -> bool {
    let (reasons, activation) = (judge_without_drawing(query, attempt).reasons, attempt.activation);
    let rest = reasons.without(BUSY);
    let approaches = query.rules.abilities[activation.ability].target.approach
        && rest.contains(Reason::OutOfRange);
    rest != reasons && (rest.is_empty() || (approaches && rest.without(abilities::FAR).is_empty()))
}

/// Whether it waits for nothing but its caster's turning.
fn is_turning(plan: &Plan<'_>, decision: Decision) -> bool {
    decision == Decision::Waits && plan.reasons.is_empty()
}

/// Gives whether it was taken. An order that is refused displaces nothing.
pub(super) fn try_new(
    sim: &mut Sim<'_>,
    unit: Entity,
    mut order: WaitingOrder,
    paid: Option<Payment>,
) -> bool {
    let (mut plan, decision) = judge(sim, unit, &order, paid.as_ref());
    order.turning = is_turning(&plan, decision);
    let (ability, stays) =
        (order.activation.ability, order.activation.keep || decision != Decision::Starts);
    if decision == Decision::Refused {
        refuse(sim, unit, &order, &plan);
    } else {
        let displaces_all = !coexists(sim.rules, ability);
        let replaces_a_press = decision != Decision::Starts
            && !order.turning
            && sim.rules.abilities[ability].keeps_orders;
        waiting::displace(sim, unit, |it| {
            displaces_all
                || (stays && it.activation.ability == ability)
                || (replaces_a_press && !it.activation.keep)
        });
        let waits_to_walk = plan.too_far.is_some() && lock::keeps_from_walking(&sim.query(), unit);
        if waits_to_walk || !sim.rules.abilities[ability].leaves_orders() {
            lock::displace(sim, unit);
        }
        if waits_to_walk {
            sim.view.state.end_walk(unit.index());
        }
        if stays {
            waiting::store(sim, unit.index(), order);
        }
    }
    carry_out(sim, unit, ability, &mut plan, decision);
    // If it waits, it pays anew when it starts.
    if let Some(paid) = paid.filter(|_| decision != Decision::Starts) {
        super::queue::refund(sim, unit, &paid);
    }
    decision != Decision::Refused
}

/// Starts an attack-move's kept order. Nobody gave that, so it replaces only its forerunner.
pub(super) fn try_engaging(sim: &mut Sim<'_>, unit: Entity, mut order: WaitingOrder) {
    let (mut plan, decision) = judge(sim, unit, &order, None);
    if matches!(decision, Decision::Starts | Decision::Waits) {
        let ability = order.activation.ability;
        order.turning = is_turning(&plan, decision);
        waiting::displace(sim, unit, |it| it.activation.ability == ability);
        waiting::store(sim, unit.index(), order);
        carry_out(sim, unit, ability, &mut plan, decision);
    }
}

/// Tries the orders that a unit had waiting before this tick, its main one last.
pub(super) fn retry(sim: &mut Sim<'_>, index: u32) {
    let Some(unit) = sim.state().entity_at(index).filter(|_| !sim.state().is_paused(index)) else {
        return;
    };
    let mut at = 0;
    while let Some(order) =
        sim.state().get::<SideOrders>(index).and_then(|row| row.orders.get(at)).cloned()
    {
        retry_one(sim, unit, &order);
        at += usize::from(
            sim.state()
                .get::<SideOrders>(index)
                .and_then(|row| row.orders.get(at))
                .is_some_and(|it| it.activation.ability == order.activation.ability),
        );
    }
    if sim.rules.edition.teams_take_turns {
        movement::end_approach_within_reach(sim, unit);
    }
    let main = sim.state().get::<WaitingOrder>(index).filter(|_| sim.state().exists(unit));
    match main.filter(|order| order.since < sim.now()).cloned() {
        Some(order) if waiting::is_approaching(sim, index) => check_target(sim, unit, &order),
        Some(order) => retry_one(sim, unit, &order),
        None => {}
    }
}

fn retry_one(sim: &mut Sim<'_>, unit: Entity, order: &WaitingOrder) {
    if order.since == sim.now() || !sim.state().exists(unit) {
        return;
    }
    let (mut plan, decision) = judge(sim, unit, order, None);
    note_blocker(sim, unit, order, &mut plan);
    let (ability, keep) = (order.activation.ability, order.activation.keep);
    if is_turning(&plan, decision) != order.turning {
        waiting::update(sim, unit.index(), ability, |it| it.turning = !order.turning);
    }
    if decision == Decision::Refused || (decision == Decision::Starts && !keep) {
        waiting::take_waiting(sim, unit.index(), |it| it.activation.ability == ability);
    }
    if decision == Decision::Refused && (!keep || waiting::is_reported(sim, order, plan.reasons)) {
        refuse(sim, unit, order, &plan);
    }
    if decision == Decision::Approaches && sim.state().get::<WaitingOrder>(unit.index()).is_none() {
        // Only the main order can approach. The unit has none, so this one becomes it.
        waiting::take_waiting(sim, unit.index(), |it| it.activation.ability == ability);
        waiting::store(sim, unit.index(), order.clone());
    }
    carry_out(sim, unit, ability, &mut plan, decision);
}

/// An intercept's `do` runs once for an order that waits it out, and not on every tick.
fn note_blocker(sim: &mut Sim<'_>, unit: Entity, order: &WaitingOrder, plan: &mut Plan<'_>) {
    let blocker =
        plan.sole_blocker().map(|it| it.listener_match.instance.map_or(0, |(serial, _)| serial));
    if blocker == order.blocker {
        plan.blocked_at = None;
    } else {
        waiting::update(sim, unit.index(), order.activation.ability, |it| it.blocker = blocker);
    }
}

fn check_target(sim: &mut Sim<'_>, unit: Entity, order: &WaitingOrder) {
    let reasons = judge_without_drawing(&mut sim.query(), order.attempt(unit)).reasons;
    if reasons.contains(Reason::InvalidTarget) {
        waiting::lose_target(sim, unit);
    } else if reasons.contains(Reason::NotGranted) && sim.rules.edition.kept_orders_wait {
        waiting::take_main(sim, unit.index());
        take::refuse(sim, unit, order.refusal(Reason::NotGranted.into()));
    }
}

fn refuse(sim: &mut Sim<'_>, unit: Entity, order: &WaitingOrder, plan: &Plan<'_>) {
    take::refuse(sim, unit, Refusal { lacking: plan.lacking, ..order.refusal(plan.reasons) });
}

fn carry_out<'r>(
    sim: &mut Sim<'r>,
    unit: Entity,
    ability: AbilityId,
    plan: &mut Plan<'r>,
    decision: Decision,
) {
    match (decision, plan.too_far, plan.sole_blocker()) {
        (Decision::Starts, ..) => abilities::start_cast(sim, unit, ability, plan),
        (Decision::Waits, ..)
            if plan.reasons.is_empty() && sim.rules.abilities[ability].stationary =>
        {
            sim.view.state.stand_still(unit.index())
        }
        (Decision::Approaches, Some((target, range)), _) => {
            movement::start_approach(sim, unit, target, range, &plan.context);
            take::interrupt_if_stationary(sim, unit);
        }
        // An intercept that blocks is only used up if it is what stopped the cast.
        (.., Some(blocker)) => listeners::fire(sim, blocker),
        _ => {}
    }
    actions::run_urgent(sim);
}
