//! Carrying out one order, or leaving it to wait.

use super::{activate, group, lock, queue, waiting};
use crate::codec::Shared;
use crate::command::{Aim, Intent, Order, Origin};
use crate::num::{Num, Point};
use crate::sim::abilities::Attempt;
use crate::sim::{Sim, abilities, listeners};
use crate::state::Event;
use crate::state::rows::{
    AttackMove, Cast, Detour, Goal, LockedOrder, QueuedOrder, Sender, WaitingOrder, Walk,
};
use crate::vocabulary::{AbilityId, AttributeId, Entity, EventKind, Reason, Reasons};

/// A refusal, as its event tells it.
#[derive(Clone, Copy)]
pub(crate) struct Refusal<'a> {
    pub reasons: Reasons,
    pub lacking: Option<AttributeId>,
    pub cast: Option<(AbilityId, &'a Aim)>,
    pub request: Option<u32>,
}

impl<'a> Refusal<'a> {
    pub(super) fn of(intent: &'a Intent, request: Option<u32>, reasons: Reasons) -> Self {
        let cast = intent.activation().map(|activation| (activation.ability, &activation.aim));
        Self { reasons, lacking: None, cast, request }
    }
}

impl WaitingOrder {
    pub(super) fn attempt(&self, caster: Entity) -> Attempt<'_> {
        Attempt {
            caster,
            activation: &self.activation,
            request: self.request,
            sender: self.sender,
            paid: None,
        }
    }

    pub(crate) fn refusal(&self, reasons: Reasons) -> Refusal<'_> {
        let cast = Some((self.activation.ability, &self.activation.aim));
        Refusal { reasons, lacking: None, cast, request: self.request }
    }
}

/// `sender` is `None` for a player's order past the limit.
pub(crate) fn take_order(sim: &mut Sim<'_>, order: Order, sender: Option<Sender>) {
    if !order.group.units().is_empty() {
        let orders = group::split(&sim.query(), &order, sender);
        return orders.into_iter().for_each(|order| take_order(sim, order, sender));
    }
    let Order { unit, intent, request, queue, .. } = order;
    let Some(sender) = sender else {
        return refuse(sim, unit, Refusal::of(&intent, request, Reason::TooManyOrders.into()));
    };
    let used = match &intent {
        Intent::Release { .. } => sim.state().get::<Cast>(unit.index()).map(|cast| cast.ability),
        intent => intent.activation().map(|it| it.ability),
    };
    let keeps_orders = used.is_some_and(|ability| sim.rules.abilities[ability].leaves_orders());
    let order = QueuedOrder::new(intent, request, sender);
    if queue {
        queue::join(sim, unit, order);
    } else if take_now(sim, unit, order) && !keeps_orders && sim.state().exists(unit) {
        queue::clear_queue(sim, unit);
    }
}

/// Gives whether it was taken.
pub(super) fn take_now(sim: &mut Sim<'_>, unit: Entity, order: QueuedOrder) -> bool {
    let QueuedOrder { intent, request, sender, paid } = order;
    if let Intent::Activate { activation } = intent {
        let ability = &sim.rules.abilities[activation.ability];
        let takes_over = !ability.leaves_orders() && (ability.stationary || activation.keep);
        let is_taken = activate::try_new(
            sim,
            unit,
            WaitingOrder::new(activation, request, sender, sim.now()),
            paid,
        );
        if is_taken
            && sim.state().exists(unit)
            && (takes_over || waiting::is_approaching(sim, unit.index()))
        {
            sim.view.state.remove::<AttackMove>(unit.index());
        }
        return is_taken;
    }
    match abilities::judge_unit(&sim.query(), unit, sender) {
        Reasons::NONE if super::is_locked_out(&sim.query(), unit, &intent) => {
            sim.view.state.put(
                unit.index(),
                LockedOrder { order: QueuedOrder::new(intent, request, sender) },
            );
            true
        }
        Reasons::NONE => carry_out(sim, unit, QueuedOrder::new(intent, request, sender)),
        reasons => {
            refuse(sim, unit, Refusal::of(&intent, request, reasons));
            false
        }
    }
}

pub(crate) fn refuse(sim: &mut Sim<'_>, unit: Entity, refusal: Refusal<'_>) {
    let Refusal { reasons, lacking, cast, request } = refusal;
    let mut origin = Origin::new(cast.map(|(ability, _)| ability), Shared::BLANK);
    origin.lineage.set_request(request);
    let aim = cast
        .map(|(ability, aim)| sim.rules.abilities[ability].target.fit(unit, aim))
        .unwrap_or_default();
    let event = Event::new(EventKind::Refused, Some(unit), aim.targets.first().copied());
    let name = origin.ability.map(Into::into);
    listeners::emit(sim, Event { name, lacking, ..event.because(reasons).at(aim.point) }, &origin);
}

pub(super) fn carry_out(sim: &mut Sim<'_>, unit: Entity, order: QueuedOrder) -> bool {
    let (QueuedOrder { intent, request, sender, .. }, index) = (order, unit.index());
    if !matches!(intent, Intent::Release { .. }) {
        sim.view.state.remove::<LockedOrder>(index);
    }
    match intent {
        Intent::Release { aim } => {
            let is_taken = abilities::order_release(sim, unit, &aim, request);
            // That may have ended a locked hold.
            if sim.state().exists(unit) {
                lock::take_if_unlocked(sim, index);
            }
            return is_taken;
        }
        Intent::Cancel => {
            waiting::displace(sim, unit, |_| true);
            abilities::interrupt(sim, unit, Reason::Cancelled);
        }
        Intent::Stop => {
            waiting::displace(sim, unit, |_| true);
            sim.view.state.remove::<AttackMove>(index);
            sim.view.state.end_walk(index);
        }
        Intent::Steer { way } if way == Point::default() => {
            if sim.state().is_steering(index) {
                sim.view.state.end_walk(index);
            }
        }
        Intent::Steer { way } => start_walk(sim, unit, Walk::new(Goal::Steer { way }, request)),
        Intent::Move { waypoints, engage, sight, repeats } => {
            start_walk(sim, unit, Walk { waypoints, repeats, ..Walk::new(Goal::Arrive, request) });
            if let Some(ability) = engage {
                let sight = sight.map(|sight| sight.max(Num::ZERO));
                sim.view.state.put(
                    index,
                    AttackMove { ability, sight, sender, paused: None, detour: Detour::Allowed },
                );
            }
            interrupt_if_stationary(sim, unit);
        }
        Intent::Chase { quarry, reach } => {
            // Ordering the same chase again is no new crossing.
            let goal = sim.state().get::<Walk>(index).map(|walk| walk.goal);
            let within = matches!(goal, Some(Goal::Chase { quarry: chased, within: true, .. }) if chased == quarry);
            let goal = Goal::Chase { quarry, reach: reach.max(Num::ZERO), within };
            start_walk(sim, unit, Walk::new(goal, request));
            interrupt_if_stationary(sim, unit);
        }
        Intent::Activate { .. } => {}
    }
    true
}

fn start_walk(sim: &mut Sim<'_>, unit: Entity, walk: Walk) {
    let (rules, index) = (sim.rules, unit.index());
    let main = sim.state().get::<WaitingOrder>(index).map(|order| order.activation.ability);
    let approaching = main.filter(|_| waiting::is_approaching(sim, index));
    let engaging =
        sim.state().get::<AttackMove>(index).filter(|it| it.paused.is_some()).map(|it| it.ability);
    waiting::displace(sim, unit, |order| {
        !rules.edition.orders_coexist
            || rules.abilities[order.activation.ability].stationary
            || (approaching == Some(order.activation.ability) && !order.activation.keep)
            || engaging == Some(order.activation.ability)
    });
    sim.view.state.remove::<AttackMove>(index);
    sim.view.state.start_walk(index, walk);
}

pub(super) fn interrupt_if_stationary(sim: &mut Sim<'_>, unit: Entity) {
    let cast = sim.state().get::<Cast>(unit.index());
    if cast.is_some_and(|cast| sim.rules.abilities[cast.ability].stationary) {
        abilities::interrupt(sim, unit, Reason::Moved);
    }
}
