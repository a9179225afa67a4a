//! Carrying out one order, or leaving it to wait.

use crate::codec::{Shared, SmallList};
use crate::command::{Aim, Intent, Order, Origin};
use crate::num::{Num, Point};
use crate::sim::abilities::{Attempt, Decision, Plan};
use crate::sim::{Sim, abilities, listeners, movement};
use crate::state::Event;
use crate::state::rows::{Cast, Goal, Sender, WaitingOrder, Walk};
use crate::vocabulary::{AbilityId, AttributeId, Entity, EventKind, Reason, Reasons};

/// A refusal, as its event tells it.
#[derive(Clone, Copy)]
pub(crate) struct Refusal<'a> {
    pub reasons: Reasons,
    pub lacking: Option<AttributeId>,
    pub cast: Option<(AbilityId, &'a Aim)>,
    pub request: Option<u32>,
}

impl WaitingOrder {
    fn attempt(&self, caster: Entity) -> Attempt<'_> {
        Attempt { caster, activation: &self.activation, request: self.request, sender: self.sender }
    }

    pub(crate) fn refusal(&self, reasons: Reasons) -> Refusal<'_> {
        let cast = Some((self.activation.ability, &self.activation.aim));
        Refusal { reasons, lacking: None, cast, request: self.request }
    }
}

/// `sender` is `None` for a player's order past the limit.
pub(crate) fn take_order(sim: &mut Sim<'_>, order: Order, sender: Option<Sender>) {
    let Order { unit, request, .. } = order;
    let reasons = match (sender, order.intent) {
        (Some(sender), Intent::Activate { activation }) => {
            return try_activation(
                sim,
                unit,
                WaitingOrder { activation, request, sender, since: sim.now() },
            );
        }
        (None, intent) => {
            let cast = intent.activation().map(|activation| (activation.ability, &activation.aim));
            return refuse(
                sim,
                unit,
                Refusal { reasons: Reason::TooManyOrders.into(), lacking: None, cast, request },
            );
        }
        (Some(sender), intent) => match abilities::judge_unit(&sim.query(), unit, sender) {
            Reasons::NONE => return carry_out(sim, unit, intent, request),
            reasons => reasons,
        },
    };
    refuse(sim, unit, Refusal { reasons, lacking: None, cast: None, request });
}

pub(crate) fn refuse(sim: &mut Sim<'_>, unit: Entity, refusal: Refusal<'_>) {
    let Refusal { reasons, lacking, cast, request } = refusal;
    let mut origin = Origin { ability: cast.map(|(ability, _)| ability), lineage: Shared::BLANK };
    origin.lineage.set_request(request);
    let aim = cast
        .map(|(ability, aim)| sim.rules.abilities[ability].target.fit(unit, aim))
        .unwrap_or_default();
    let event = Event::new(EventKind::Refused, Some(unit), aim.targets.first().copied());
    let name = origin.ability.map(Into::into);
    listeners::emit(sim, Event { name, lacking, ..event.because(reasons).at(aim.point) }, &origin);
}

fn carry_out(sim: &mut Sim<'_>, unit: Entity, intent: Intent, request: Option<u32>) {
    let index = unit.index();
    match intent {
        Intent::Release { aim } => abilities::order_release(sim, unit, &aim, request),
        Intent::Cancel => {
            drop_waiting(sim, index);
            abilities::interrupt(sim, unit, Reason::Cancelled);
        }
        Intent::Stop => {
            drop_waiting(sim, index);
            sim.view.state.remove::<Walk>(index);
        }
        Intent::Move { waypoints } => start_walk(sim, unit, Goal::Arrive, waypoints, request),
        Intent::Chase { quarry, reach } => {
            // Ordering the same chase again is no new crossing.
            let goal = sim.state().get::<Walk>(index).map(|walk| walk.goal);
            let within = matches!(goal, Some(Goal::Chase { quarry: chased, within: true, .. }) if chased == quarry);
            start_walk(
                sim,
                unit,
                Goal::Chase { quarry, reach: reach.max(Num::ZERO), within },
                SmallList::Empty,
                request,
            );
        }
        Intent::Activate { .. } => {}
    }
}

fn start_walk(
    sim: &mut Sim<'_>,
    unit: Entity,
    goal: Goal,
    waypoints: SmallList<Point>,
    request: Option<u32>,
) {
    let index = unit.index();
    drop_waiting(sim, index);
    sim.view.state.put(index, Walk { goal, waypoints, passed: 0, request });
    interrupt_if_stationary(sim, unit);
}

fn interrupt_if_stationary(sim: &mut Sim<'_>, unit: Entity) {
    let cast = sim.state().get::<Cast>(unit.index());
    if cast.is_some_and(|cast| sim.rules.abilities[cast.ability].stationary) {
        abilities::interrupt(sim, unit, Reason::Moved);
    }
}

/// Drops the waiting order, and the walk that it was making.
pub(crate) fn drop_waiting(sim: &mut Sim<'_>, index: u32) {
    sim.view.state.remove::<WaitingOrder>(index);
    if is_approaching(sim, index) {
        sim.view.state.remove::<Walk>(index);
    }
}

fn is_approaching(sim: &Sim<'_>, index: u32) -> bool {
    sim.state().get::<Walk>(index).is_some_and(|walk| matches!(walk.goal, Goal::Approach { .. }))
}

pub(super) fn retry_order(sim: &mut Sim<'_>, unit: Entity, waiting: WaitingOrder) {
    if !is_approaching(sim, unit.index()) {
        return try_activation(sim, unit, waiting);
    }
    let drawn = sim.scratch.draws.count(Some(unit));
    let reasons = abilities::judge_activation(&mut sim.query(), waiting.attempt(unit)).reasons;
    sim.scratch.draws.rewind(Some(unit), drawn);
    if reasons.contains(Reason::InvalidTarget) {
        drop_waiting(sim, unit.index());
    }
}

fn try_activation(sim: &mut Sim<'_>, unit: Entity, waiting: WaitingOrder) {
    let (index, keep, is_new) = (unit.index(), waiting.activation.keep, waiting.since == sim.now());
    let drawn = sim.scratch.draws.count(Some(unit));
    let plan = abilities::judge_activation(&mut sim.query(), waiting.attempt(unit));
    let buffer_left =
        waiting.since.saturating_add(sim.rules.game.input_buffer_ticks).saturating_sub(sim.now());
    let ability = waiting.activation.ability;
    let decision = plan.decision(&sim.rules.abilities[ability], keep, buffer_left);
    if decision != Decision::Starts {
        sim.scratch.draws.rewind(Some(unit), drawn);
    }
    if decision == Decision::Refused {
        return refuse_or_drop(sim, unit, &waiting, &plan);
    }
    let stays = keep || decision != Decision::Starts;
    if is_new || !stays {
        drop_waiting(sim, index);
    }
    if is_new && stays {
        sim.view.state.put(index, waiting);
    }
    match (decision, plan.too_far) {
        (Decision::Starts, _) => abilities::start_cast(sim, unit, ability, plan),
        (Decision::Approaches, Some((target, range))) => {
            movement::start_approach(sim, unit, target, range, &plan.context);
            interrupt_if_stationary(sim, unit);
        }
        _ => {}
    }
}

/// A new order that is refused replaces nothing, and a kept one that has run ends silently.
fn refuse_or_drop(sim: &mut Sim<'_>, unit: Entity, waiting: &WaitingOrder, plan: &Plan<'_>) {
    let is_new = waiting.since == sim.now();
    if !is_new {
        drop_waiting(sim, unit.index());
    }
    if is_new || !waiting.activation.keep {
        refuse(sim, unit, Refusal { lacking: plan.lacking, ..waiting.refusal(plan.reasons) });
    }
    // An intercept that blocks is only used up if it is what stopped the cast.
    if let Some(blocker) = plan.blocker.as_ref().filter(|_| plan.reasons == Reason::Blocked.into())
    {
        listeners::run_intercept_actions(sim, blocker);
    }
}
