//! Carrying out one order, or leaving it to wait.

use super::{activate, waiting};
use crate::codec::{Shared, SmallList};
use crate::command::{Aim, Intent, Order, Origin};
use crate::num::{Num, Point};
use crate::sim::abilities::Attempt;
use crate::sim::{Sim, abilities, listeners};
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
    pub(super) fn attempt(&self, caster: Entity) -> Attempt<'_> {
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
            let order =
                WaitingOrder { activation, request, sender, since: sim.now(), blocker: None };
            return activate::try_new(sim, unit, order);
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
            waiting::displace(sim, unit, |_| true);
            abilities::interrupt(sim, unit, Reason::Cancelled);
        }
        Intent::Stop => {
            waiting::displace(sim, unit, |_| true);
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
    let (rules, index) = (sim.rules, unit.index());
    let main = sim.state().get::<WaitingOrder>(index).map(|order| order.activation.ability);
    let approaching = main.filter(|_| waiting::is_approaching(sim, index));
    waiting::displace(sim, unit, |order| {
        !rules.edition.orders_coexist
            || rules.abilities[order.activation.ability].stationary
            || (approaching == Some(order.activation.ability) && !order.activation.keep)
    });
    sim.view.state.put(index, Walk { goal, waypoints, passed: 0, request });
    interrupt_if_stationary(sim, unit);
}

pub(super) fn interrupt_if_stationary(sim: &mut Sim<'_>, unit: Entity) {
    let cast = sim.state().get::<Cast>(unit.index());
    if cast.is_some_and(|cast| sim.rules.abilities[cast.ability].stationary) {
        abilities::interrupt(sim, unit, Reason::Moved);
    }
}
