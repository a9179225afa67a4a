//! The next tick's verdict on an order, without running the tick.

use super::judge::{Attempt, Plan};
use super::rehearsal::rehearse;
use super::{Decision, judge, release};
use crate::command::{CommandKind, Intent, Order};
use crate::formula::Role;
use crate::host::{CastStatus, Game, Timer, View};
use crate::num::Num;
use crate::rules::Rules;
use crate::rules::tables::{EffectMask, InterceptKind};
use crate::sim::query::Query;
use crate::sim::{bots, orders};
use crate::state::rows::{Cast, Holder, LockedOrder, OrderQueue, QueuedOrder, Sender};
use crate::state::{Draws, State};
use crate::vocabulary::{AbilityId, AttributeId, CooldownId, Entity, Player, Reason, Reasons};
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

/// What the next tick would make of an order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Verdict {
    /// What becomes of it.
    pub decision: Decision,
    /// Every reason why it does not start at once.
    pub reasons: Reasons,
    /// The first attribute that is short, if one is.
    pub lacking: Option<AttributeId>,
}

impl Verdict {
    fn plain(reasons: Reasons) -> Self {
        let decision = if reasons.is_empty() { Decision::Starts } else { Decision::Refused };
        Self { decision, reasons, lacking: None }
    }

    /// Whether it starts at once.
    pub fn is_ready(&self) -> bool {
        self.decision == Decision::Starts
    }

    /// A line for the player about the reason that takes precedence, such as "Not enough Mana".
    pub fn message(&self, rules: &Rules) -> Option<String> {
        self.reasons.message(self.lacking, rules)
    }
}

impl crate::state::Event {
    /// A line for the player about the event's first reason, such as "Not enough Mana".
    pub fn message(&self, rules: &Rules) -> Option<String> {
        self.reasons.message(self.lacking, rules)
    }
}

impl Reasons {
    /// A line for the player about the first of them. `lacking` is the attribute that is short.
    pub fn message(self, lacking: Option<AttributeId>, rules: &Rules) -> Option<String> {
        Some(match (self.first()?, lacking.and_then(|attribute| rules.name(attribute))) {
            (Reason::Insufficient, Some(name)) => format!("Not enough {name}"),
            (reason, _) => reason.message().into(),
        })
    }
}

/// What an action bar draws for one ability.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct AbilityStatus {
    /// Which ability.
    pub ability: AbilityId,
    /// The level at which it is held.
    pub level: Num,
    /// What it would cost, after intercepts and with its `cost_effect`, by attribute.
    pub costs: Vec<(AttributeId, Num)>,
    /// The charges that are ready.
    pub charges: u32,
    /// The most that there can be.
    pub max_charges: u32,
    /// The longest of its own charge, its shared keys and its `cooldown_effect`.
    pub cooldown: Option<Timer>,
    /// Its cast, if it is the one running.
    pub cast: Option<CastStatus>,
    /// Whether it can be used, and why not.
    pub verdict: Verdict,
}

pub(crate) fn preview(
    view: &View,
    game: &dyn Game,
    order: &Order,
    player: Option<Player>,
) -> Verdict {
    let sent =
        view.state.inbox.from_players.iter().filter(|&&(sender, _)| Some(sender) == player).count();
    if player.is_some() && sent >= view.rules().tables().game.limits.orders as usize {
        return Verdict::plain(Reason::TooManyOrders.into());
    }
    let sender = player.map_or(Sender::Host, |player| Sender::Player { player });
    let parties: Vec<Entity> = order.targets().iter().copied().chain([order.unit]).collect();
    let parties = with_intercepting_sources(&view.state, &parties);
    let joins_a_queue = order.queue && view.state.get::<OrderQueue>(order.unit.index()).is_some();
    if !joins_a_queue && !needs_rehearsal(&view.state, &parties, order.ability().as_slice()) {
        return as_it_stands(view, game, |query| verdict_for(query, order, sender).0);
    }
    rehearse(view, game, &parties, order, |sim, order| {
        if order.queue {
            orders::make_room(sim, order.unit);
        }
        verdict_for(&mut sim.query(), order, sender).0
    })
}

pub(crate) fn action_bar(view: &View, game: &dyn Game, unit: Entity) -> Vec<AbilityStatus> {
    let held = view.abilities(unit);
    let abilities: Vec<AbilityId> = held.iter().map(|&(ability, _)| ability).collect();
    let judge_all = |query: &mut Query<'_, '_>, unit: Entity| -> Vec<_> {
        abilities.iter().map(|&ability| verdict_without_aim(query, unit, ability)).collect()
    };
    let parties = with_intercepting_sources(&view.state, &[unit]);
    let judged = match needs_rehearsal(&view.state, &parties, &abilities) {
        true => {
            rehearse(view, game, &parties, &unit, |sim, &unit| judge_all(&mut sim.query(), unit))
        }
        false => as_it_stands(view, game, |query| judge_all(query, unit)),
    };
    let mut draws = Draws::default();
    let mut query = Query::new(view.rules().tables(), view, game, &mut draws, view.tick());
    let status = |((ability, level), (verdict, costs))| {
        let (charges, max_charges) = query.charges(unit, ability);
        let (cooldown, cast) = (
            longest_wait(view, unit, ability),
            view.cast(unit).filter(|cast| cast.ability == ability),
        );
        AbilityStatus { ability, level, costs, charges, max_charges, cooldown, cast, verdict }
    };
    held.into_iter().zip(judged).map(status).collect()
}

fn longest_wait(view: &View, unit: Entity, id: AbilityId) -> Option<Timer> {
    let ability = &view.rules().tables().abilities[id];
    let clocks = ability.shared_cooldowns.iter().map(|&(key, _)| key).chain([CooldownId::from(id)]);
    let effects = view.effects(unit).filter(|held| Some(held.effect) == ability.cooldown_effect);
    // An effect blocks through its last tick, which is one longer than a cooldown does.
    let lengthened = |timer: Timer| Timer {
        left_ticks: timer.left_ticks + 1,
        total_ticks: timer.total_ticks + 1,
    };
    let timers = clocks.filter_map(|clock| view.cooldown(unit, clock));
    timers
        .chain(effects.filter_map(|held| held.timer.map(lengthened)))
        .max_by_key(|timer| timer.left_ticks)
}

pub(crate) fn bot_order(view: &View, game: &dyn Game, unit: Entity) -> Option<Order> {
    as_it_stands(view, game, |query| bots::choose_order(query, unit, &mut Vec::new()))
}

/// Asks about the next tick on the state as it is now.
fn as_it_stands<T>(view: &View, game: &dyn Game, ask: impl FnOnce(&mut Query<'_, '_>) -> T) -> T {
    let now = view.tick() + 1;
    ask(&mut Query::new(view.rules().tables(), view, game, &mut Draws::new(view.seed(), now), now))
}

/// Whether the next tick's last submitted order may find the parties other than they are now.
fn needs_rehearsal(state: &State, parties: &[Entity], abilities: &[AbilityId]) -> bool {
    let rules = state.rules().tables();
    let draws = abilities
        .iter()
        .flat_map(|&id| &rules.abilities[id].lets)
        .any(|(_, formula)| formula.uses_chance());
    may_change_first(state, parties, draws || rules.reads_beyond_roles)
}

/// An intercept of an activation check can read its effect's source, who is then a party too.
fn with_intercepting_sources(state: &State, parties: &[Entity]) -> Vec<Entity> {
    let checks = EffectMask::intercepting(InterceptKind::Activate)
        | EffectMask::intercepting(InterceptKind::Cost)
        | EffectMask::intercepting(InterceptKind::Param)
        | EffectMask::intercepting(InterceptKind::Range)
        | EffectMask::intercepting(InterceptKind::Charges);
    let held = parties.iter().flat_map(|party| state.held_with(party.index(), checks, 0));
    held.filter_map(|(_, instance)| instance.source).chain(parties.iter().copied()).collect()
}

/// Whether anything that the next tick does before its last order might touch one of `parties`.
/// With `anything_matters`, anything at all might.
fn may_change_first(state: &State, parties: &[Entity], anything_matters: bool) -> bool {
    let (rules, next) = (state.rules().tables(), state.tick() + 1);
    let is_party = |index: u32| parties.iter().any(|party| party.index() == index);
    let is_held_by_a_cast = |party: &Entity| {
        state
            .held(party.index())
            .any(|(_, held)| matches!(held.extras.holder, Some(Holder::Cast { .. })))
    };
    // Another's cast can end what it holds on a party, and an intercept's `do` can do anything.
    let anything_matters = anything_matters
        || rules.game.mask.overlaps(EffectMask::REACTS)
        || parties.iter().any(is_held_by_a_cast);
    let reacts = |index: u32| anything_matters || state.mask(index).overlaps(EffectMask::REACTS);
    let matters = |index: u32, targets: &[Entity]| {
        let holds_others = state
            .get::<Cast>(index)
            .is_some_and(|cast| cast.carriers.iter().any(|carriers| reacts(carriers.index())));
        is_party(index)
            || reacts(index)
            || holds_others
            || targets.iter().any(|target| reacts(target.index()))
    };
    let order_matters = |order: &Order| match &order.intent {
        _ if !order.group.units().is_empty() => true,
        Intent::Activate { activation } => matters(order.unit.index(), &activation.aim.targets),
        Intent::Release { .. } => true,
        _ => matters(order.unit.index(), &[]),
    };
    let inbox = &state.inbox;
    let is_held_up =
        |it: &Entity| state.is_paused(it.index()) || state.get::<LockedOrder>(it.index()).is_some();
    parties.iter().any(is_held_up)
        || (anything_matters
            && !(state.paused().is_empty() && state.store::<LockedOrder>().present().is_empty()))
        || inbox
            .from_actions
            .iter()
            .chain(inbox.from_players.iter().map(|(_, order)| order))
            .any(order_matters)
        || inbox.from_host.iter().any(|command| match &command.kind {
            CommandKind::Order { order, .. } => order_matters(order),
            CommandKind::Action { action } => anything_matters || action.is_immediate(rules),
        })
        || state.casts_due_on(next).any(|(index, cast)| matters(index, &cast.aim.targets))
        || state.cooldowns_due_on(next).any(|(index, cooldown)| {
            anything_matters || (cooldown.spent > 1 && matters(index, &[]))
        })
}

fn verdict_for<'r>(
    query: &mut Query<'r, '_>,
    order: &Order,
    sender: Sender,
) -> (Verdict, Option<Plan<'r>>) {
    let queued = order.queue.then(|| QueuedOrder::new(order.intent.clone(), order.request, sender));
    if let Some(place) = queued.and_then(|queued| orders::judge_place(query, order.unit, &queued)) {
        let decision = if place.reasons.is_empty() { Decision::Waits } else { Decision::Refused };
        return (Verdict { decision, reasons: place.reasons, lacking: place.lacking }, None);
    }
    let Some(activation) = order.activation() else {
        let reasons = match (&order.intent, judge::judge_unit(query, order.unit, sender)) {
            (Intent::Release { aim }, Reasons::NONE) => {
                release::judge_release(query, order.unit, aim)
                    .map_or(Reasons::NONE, |judged| judged.0)
            }
            (intent, Reasons::NONE) if orders::is_locked_out(query, order.unit, intent) => {
                return (
                    Verdict { decision: Decision::Waits, ..Verdict::plain(Reasons::NONE) },
                    None,
                );
            }
            (_, reasons) => reasons,
        };
        return (Verdict::plain(reasons), None);
    };
    let drawn = query.draws.count(Some(order.unit));
    let plan = judge::judge_activation(
        query,
        Attempt { caster: order.unit, activation, request: order.request, sender, paid: None },
    );
    query.draws.rewind(Some(order.unit), drawn);
    (verdict_on(query, &plan, activation.ability, activation.keep), Some(plan))
}

fn verdict_on(query: &Query<'_, '_>, plan: &Plan<'_>, ability: AbilityId, keep: bool) -> Verdict {
    let decision = orders::decide(query, plan, ability, keep, 0);
    Verdict { decision, reasons: plan.reasons, lacking: plan.lacking }
}

fn verdict_without_aim(
    query: &mut Query<'_, '_>,
    unit: Entity,
    ability: AbilityId,
) -> (Verdict, Vec<(AttributeId, Num)>) {
    let (verdict, plan) = verdict_for(query, &Order::activate(unit, ability), Sender::Host);
    let Some(mut plan) = plan else { return (verdict, Vec::new()) };
    // Whether a target can pay is a reason about the target.
    let paid_by = query.rules.abilities[ability].paid_by.as_ref();
    if plan.reasons.contains(Reason::NoTarget)
        && paid_by.is_some_and(|payer| payer.role == Role::Target)
    {
        (plan.reasons, plan.lacking) = (plan.reasons.without(Reason::Insufficient.into()), None);
    }
    plan.reasons = plan.reasons.without(Reason::NoTarget.into());
    let costs = plan.costs.iter().map(|cost| (cost.attribute, cost.total().settled())).collect();
    (verdict_on(query, &plan, ability, false), costs)
}
