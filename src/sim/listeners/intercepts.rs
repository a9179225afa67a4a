//! Letting intercepts step in before something happens.

use super::filters::{ListenerCursor, ListenerMatch, Occurrence};
use super::{filters, triggers};
use crate::codec::InlineList;
use crate::num::Num;
use crate::rules::tables::{EffectMask, Intercept, InterceptKind};
use crate::sim::query::Query;
use crate::sim::{Sim, actions, combat};
use crate::state::rows::EventNumbers;
use crate::vocabulary::Entity;

/// Something on its way to a recipient, through the intercepts.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PendingHit {
    pub recipient: Entity,
    pub amount: Num,
    pub redirected: bool,
    /// Whether a redirect may still move it.
    pub movable: bool,
    /// The hit that is being traced, if this is one.
    pub trace: Option<usize>,
}

impl PendingHit {
    #[inline]
    pub(crate) fn new(recipient: Entity, amount: Num) -> Self {
        Self { recipient, amount, redirected: false, movable: true, trace: None }
    }
}

/// What one recipient's intercepts made of a [`PendingHit`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum InterceptOutcome {
    Passed,
    Blocked,
    /// It has a new recipient, whose own intercepts are still to come.
    Redirected,
}

/// Runs an intercept's `do` at once. It can do anything, so check again all that was known.
pub(crate) fn run_intercept_actions(sim: &mut Sim<'_>, firing: &InterceptMatch<'_>) {
    triggers::start_interval(sim, &firing.listener_match);
    actions::run_at_once(sim, &firing.intercept.actions, &firing.listener_match.context);
}

#[inline]
pub(crate) fn pass_intercepts<'o>(
    sim: &mut Sim<'_>,
    kind: InterceptKind,
    pending: &mut PendingHit,
    occurrence: impl FnOnce(Entity) -> Occurrence<'o>,
) -> InterceptOutcome {
    if !may_intercept(&sim.query(), pending.recipient.index(), kind) {
        return InterceptOutcome::Passed;
    }
    run_intercepts(sim, kind, pending, occurrence(pending.recipient))
}

fn run_intercepts(
    sim: &mut Sim<'_>,
    kind: InterceptKind,
    pending: &mut PendingHit,
    mut occurrence: Occurrence<'_>,
) -> InterceptOutcome {
    let mut cursor =
        if pending.redirected { ListenerCursor::INSTANCES_ONLY } else { ListenerCursor::default() };
    occurrence.numbers.amount = pending.amount;
    let mut at_the_start: Option<InlineList<_, 4>> = None;
    while let Some(firing) = next_firing(&mut sim.query(), kind, &occurrence, &mut cursor) {
        // What a `do` applies comes too late for the very thing that set it off.
        let instance = firing.listener_match.instance;
        if at_the_start.as_ref().zip(instance).is_some_and(|(held, it)| !held.contains(&it)) {
            continue;
        }
        if at_the_start.is_none() && !firing.intercept.actions.is_empty() {
            let index = pending.recipient.index();
            let held = sim.state().held_with(index, EffectMask::intercepting(kind), 0);
            at_the_start = Some(held.map(|(_, held)| (held.serial, held.effect)).collect());
        }
        let role = firing.intercept.redirect.filter(|_| pending.movable && !firing.intercept.block);
        let redirect = role.and_then(|role| sim.query().who(role, &firing.listener_match.context));
        let redirect = redirect.filter(|&to| to != pending.recipient && sim.state().is_alive(to));
        combat::trace_intercept(sim, pending, &firing, redirect);
        (pending.amount, occurrence.numbers.amount) = (firing.amount, firing.amount);
        run_intercept_actions(sim, &firing);
        if firing.intercept.block {
            return InterceptOutcome::Blocked;
        }
        if let Some(recipient) = redirect {
            (pending.recipient, pending.redirected, pending.movable) = (recipient, true, false);
            return InterceptOutcome::Redirected;
        }
    }
    InterceptOutcome::Passed
}

/// What one intercept makes of an occurrence.
#[derive(Clone, Debug)]
pub(crate) struct InterceptMatch<'r> {
    pub intercept: &'r Intercept,
    pub listener_match: ListenerMatch<'r>,
    /// The amount after it, which is 0 if it blocks.
    pub amount: Num,
}

#[inline]
pub(crate) fn may_intercept(query: &Query<'_, '_>, index: u32, kind: InterceptKind) -> bool {
    (query.rules.game.mask | query.state().mask(index)).overlaps(EffectMask::intercepting(kind))
}

/// The next intercept to step in, and the amount that it leaves.
fn next_firing<'r>(
    query: &mut Query<'r, '_>,
    kind: InterceptKind,
    occurrence: &Occurrence<'_>,
    cursor: &mut ListenerCursor,
) -> Option<InterceptMatch<'r>> {
    let rules = query.rules;
    let (intercept, mut listener_match) = filters::next_listener(
        query,
        occurrence,
        EffectMask::intercepting(kind),
        cursor,
        |effect| effect.map_or(&rules.game.intercepts, |effect| &rules.effects[effect].intercepts),
        |intercept| (intercept.on == kind).then_some(&intercept.filter),
    )?;
    let before = occurrence.numbers.amount;
    let changed = query.optional(intercept.amount.as_ref(), &listener_match.context);
    let amount =
        if intercept.block { Num::ZERO } else { changed.map_or(before, |to| to.max(Num::ZERO)) };
    let prevented = (before - amount).max(Num::ZERO);
    listener_match.context.event =
        occurrence.numbers.with_excess(EventNumbers::PREVENTED, prevented);
    Some(InterceptMatch { intercept, listener_match, amount })
}

/// Passes an amount through the intercepts, noting them for later instead of running their
/// actions. Gives `None` if one blocks.
pub(crate) fn preview_intercepts<'r>(
    query: &mut Query<'r, '_>,
    kind: InterceptKind,
    mut occurrence: Occurrence<'_>,
    firings: &mut InlineList<InterceptMatch<'r>, 1>,
) -> Option<Num> {
    let mut cursor = ListenerCursor::default();
    while let Some(firing) = next_firing(query, kind, &occurrence, &mut cursor) {
        let blocks = firing.intercept.block;
        occurrence.numbers.amount = firing.amount;
        firings.push(firing);
        if blocks {
            return None;
        }
    }
    Some(occurrence.numbers.amount)
}
