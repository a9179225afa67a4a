//! Carrying out one order, or leaving it to wait.

use crate::codec::{Shared, SmallList};
use crate::command::{Aim, Intent, Order, Origin};
use crate::num::{Num, Point};
use crate::sim::query::{Attempt, Plan};
use crate::sim::{Decision, Sim};
use crate::state::Event;
use crate::state::rows::{Cast, Goal, Sender, Waiting, Walk};
use crate::vocabulary::{AbilityId, AttributeId, Entity, EventKind, Reason, Reasons};

/// A refusal, as its event tells it.
#[derive(Clone, Copy)]
pub(in crate::sim) struct Refusal<'a> {
    pub reasons: Reasons,
    pub lacking: Option<AttributeId>,
    pub cast: Option<(AbilityId, &'a Aim)>,
    pub request: Option<u32>,
}

impl Waiting {
    fn attempt(&self, caster: Entity) -> Attempt<'_> {
        Attempt { caster, activation: &self.activation, request: self.request, sender: self.sender }
    }

    pub(in crate::sim) fn refusal(&self, reasons: Reasons) -> Refusal<'_> {
        let cast = Some((self.activation.ability, &self.activation.aim));
        Refusal { reasons, lacking: None, cast, request: self.request }
    }
}

impl Sim<'_> {
    /// `sender` is `None` for a player's order past the limit.
    pub(super) fn obey(&mut self, order: Order, sender: Option<Sender>) {
        let Order { unit, request, .. } = order;
        let reasons = match (sender, order.intent) {
            (Some(sender), Intent::Activate { activation }) => {
                return self
                    .attempt(unit, Waiting { activation, request, sender, since: self.now() });
            }
            (None, intent) => {
                let cast =
                    intent.activation().map(|activation| (activation.ability, &activation.aim));
                return self.refuse(
                    unit,
                    Refusal { reasons: Reason::TooManyOrders.into(), lacking: None, cast, request },
                );
            }
            (Some(sender), intent) => match self.query().judge_unit(unit, sender) {
                Reasons::NONE => return self.carry_out(unit, intent, request),
                reasons => reasons,
            },
        };
        self.refuse(unit, Refusal { reasons, lacking: None, cast: None, request });
    }

    pub(in crate::sim) fn refuse(&mut self, unit: Entity, refusal: Refusal<'_>) {
        let Refusal { reasons, lacking, cast, request } = refusal;
        let mut origin =
            Origin { ability: cast.map(|(ability, _)| ability), lineage: Shared::BLANK };
        origin.lineage.set_request(request);
        let aim = cast
            .map(|(ability, aim)| self.rules.abilities[ability].target.fit(unit, aim))
            .unwrap_or_default();
        let event = Event::new(EventKind::Refused, Some(unit), aim.targets.first().copied());
        let name = origin.ability.map(Into::into);
        self.emit(Event { name, lacking, ..event.because(reasons).at(aim.point) }, &origin);
    }

    fn carry_out(&mut self, unit: Entity, intent: Intent, request: Option<u32>) {
        let index = unit.index();
        match intent {
            Intent::Release { aim } => self.order_release(unit, &aim, request),
            Intent::Cancel => {
                self.drop_waiting(index);
                self.interrupt(unit, Reason::Cancelled);
            }
            Intent::Stop => {
                self.drop_waiting(index);
                self.view.state.remove::<Walk>(index);
            }
            Intent::Move { waypoints } => self.set_off(unit, Goal::Arrive, waypoints, request),
            Intent::Chase { quarry, reach } => {
                // Ordering the same chase again is no new crossing.
                let goal = self.state().get::<Walk>(index).map(|walk| walk.goal);
                let within = matches!(goal, Some(Goal::Chase { quarry: chased, within: true, .. }) if chased == quarry);
                self.set_off(
                    unit,
                    Goal::Chase { quarry, reach: reach.max(Num::ZERO), within },
                    SmallList::Empty,
                    request,
                );
            }
            Intent::Activate { .. } => {}
        }
    }

    fn set_off(
        &mut self,
        unit: Entity,
        goal: Goal,
        waypoints: SmallList<Point>,
        request: Option<u32>,
    ) {
        let index = unit.index();
        self.drop_waiting(index);
        self.view.state.put(index, Walk { goal, waypoints, passed: 0, request });
        self.interrupt_if_stationary(unit);
    }

    fn interrupt_if_stationary(&mut self, unit: Entity) {
        let cast = self.state().get::<Cast>(unit.index());
        if cast.is_some_and(|cast| self.rules.abilities[cast.ability].stationary) {
            self.interrupt(unit, Reason::Moved);
        }
    }

    /// Drops the waiting order, and the walk that it was making.
    pub(in crate::sim) fn drop_waiting(&mut self, index: u32) {
        self.view.state.remove::<Waiting>(index);
        if self.is_approaching(index) {
            self.view.state.remove::<Walk>(index);
        }
    }

    fn is_approaching(&self, index: u32) -> bool {
        self.state()
            .get::<Walk>(index)
            .is_some_and(|walk| matches!(walk.goal, Goal::Approach { .. }))
    }

    pub(super) fn retry(&mut self, unit: Entity, waiting: Waiting) {
        if !self.is_approaching(unit.index()) {
            return self.attempt(unit, waiting);
        }
        let drawn = self.work.draws.count(Some(unit));
        let reasons = self.query().judge(waiting.attempt(unit)).reasons;
        self.work.draws.rewind(Some(unit), drawn);
        if reasons.contains(Reason::InvalidTarget) {
            self.drop_waiting(unit.index());
        }
    }

    fn attempt(&mut self, unit: Entity, waiting: Waiting) {
        let (index, keep, is_new) =
            (unit.index(), waiting.activation.keep, waiting.since == self.now());
        let drawn = self.work.draws.count(Some(unit));
        let plan = self.query().judge(waiting.attempt(unit));
        let patience = waiting
            .since
            .saturating_add(self.rules.game.input_buffer_ticks)
            .saturating_sub(self.now());
        let ability = waiting.activation.ability;
        let decision = plan.decision(&self.rules.abilities[ability], keep, patience);
        if decision != Decision::Starts {
            self.work.draws.rewind(Some(unit), drawn);
        }
        if decision == Decision::Refused {
            return self.give_up(unit, &waiting, &plan);
        }
        let stays = keep || decision != Decision::Starts;
        if is_new || !stays {
            self.drop_waiting(index);
        }
        if is_new && stays {
            self.view.state.put(index, waiting);
        }
        match (decision, plan.too_far) {
            (Decision::Starts, _) => self.start(unit, ability, plan),
            (Decision::Approaches, Some((target, range))) => {
                self.approach(unit, target, range, &plan.context);
                self.interrupt_if_stationary(unit);
            }
            _ => {}
        }
    }

    /// A new order that is refused replaces nothing, and a kept one that has run ends silently.
    fn give_up(&mut self, unit: Entity, waiting: &Waiting, plan: &Plan<'_>) {
        let is_new = waiting.since == self.now();
        if !is_new {
            self.drop_waiting(unit.index());
        }
        if is_new || !waiting.activation.keep {
            self.refuse(unit, Refusal { lacking: plan.lacking, ..waiting.refusal(plan.reasons) });
        }
        // An intercept that blocks is only used up if it is what stopped the cast.
        if let Some(blocker) =
            plan.blocker.as_ref().filter(|_| plan.reasons == Reason::Blocked.into())
        {
            self.fire(blocker);
        }
    }
}
