//! Letting intercepts step in before something happens.

use super::filters;
use super::filters::{ListenerCursor, ListenerMatch, Occurrence};
use crate::codec::InlineList;
use crate::num::Num;
use crate::rules::tables::{EffectMask, Intercept, InterceptKind};
use crate::sim::query::Query;
use crate::sim::{Sim, combat};
use crate::state::rows::{Context, EventNumbers};
use crate::vocabulary::Entity;

/// Something on its way to a recipient, through the intercepts.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PendingHit {
    pub recipient: Entity,
    pub amount: Num,
    pub redirected: bool,
    /// Whether a redirect may still move it.
    pub movable: bool,
    /// Whether intercepts with `uses` hear it.
    pub spends_uses: bool,
    /// The hit that is being traced, if this is one.
    pub trace: Option<usize>,
}

impl PendingHit {
    #[inline]
    pub(crate) fn new(recipient: Entity, amount: Num) -> Self {
        Self { recipient, amount, redirected: false, movable: true, spends_uses: true, trace: None }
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

/// For what has no amount and cannot be redirected. It counts as blocked if its recipient is gone.
pub(crate) fn is_blocked(
    sim: &mut Sim<'_>,
    kind: InterceptKind,
    recipient: Entity,
    context: &Context,
) -> bool {
    let pending = &mut PendingHit::new(recipient, Num::ZERO);
    pass_intercepts(sim, kind, pending, |to| Occurrence::before(to, None, context))
        == InterceptOutcome::Blocked
        || !sim.state().exists(recipient)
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
    let spends_uses = pending.spends_uses;
    let hears = |intercept: &Intercept| spends_uses || intercept.filter.uses.is_none();
    while let Some(firing) = next_firing(&mut sim.query(), kind, &occurrence, &mut cursor, hears) {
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
        let role = firing
            .intercept
            .redirect
            .as_ref()
            .filter(|_| pending.movable && !firing.intercept.block);
        let redirect = role.and_then(|role| sim.query().who(role, &firing.listener_match.context));
        let redirect = redirect.filter(|&to| to != pending.recipient && sim.state().is_alive(to));
        combat::trace_intercept(sim, pending, &firing, redirect);
        (pending.amount, occurrence.numbers.amount) = (firing.amount, firing.amount);
        super::fire(sim, &firing);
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

/// Intercepts that have stepped in, and have yet to fire.
pub(crate) type Firings<'r> = InlineList<InterceptMatch<'r>, 1>;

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
    is_wanted: impl Fn(&Intercept) -> bool,
) -> Option<InterceptMatch<'r>> {
    let mut firing = next_match(query, kind, occurrence, cursor, is_wanted)?;
    firing.step_in(query, occurrence.numbers);
    Some(firing)
}

#[inline]
fn next_match<'r>(
    query: &mut Query<'r, '_>,
    kind: InterceptKind,
    occurrence: &Occurrence<'_>,
    cursor: &mut ListenerCursor,
    is_wanted: impl Fn(&Intercept) -> bool,
) -> Option<InterceptMatch<'r>> {
    let rules = query.rules;
    let (intercept, listener_match) = filters::next_listener(
        query,
        occurrence,
        EffectMask::intercepting(kind),
        cursor,
        |effect| effect.map_or(&rules.game.intercepts, |effect| &rules.effects[effect].intercepts),
        |intercept| (intercept.on == kind && is_wanted(intercept)).then_some(&intercept.filter),
    )?;
    Some(InterceptMatch { intercept, listener_match, amount: occurrence.numbers.amount })
}

/// Adds those that pass their filters, up to the first that blocks. None has stepped in yet.
pub(crate) fn matching_intercepts<'r>(
    query: &mut Query<'r, '_>,
    kind: InterceptKind,
    occurrence: &Occurrence<'_>,
    is_wanted: impl Fn(&Intercept) -> bool,
    out: &mut Firings<'r>,
) {
    let mut cursor = ListenerCursor::default();
    while let Some(found) = next_match(query, kind, occurrence, &mut cursor, &is_wanted) {
        let blocks = found.intercept.block;
        out.push(found);
        if blocks {
            break;
        }
    }
}

impl InterceptMatch<'_> {
    /// Works out the amount that it leaves of `numbers.amount`.
    pub(crate) fn step_in(&mut self, query: &mut Query<'_, '_>, numbers: EventNumbers) {
        let (intercept, context) = (self.intercept, &mut self.listener_match.context);
        context.event = numbers;
        let least = if intercept.on == InterceptKind::Param { Num::MIN } else { Num::ZERO };
        let changed = query.optional(intercept.amount.as_ref(), context).map(|to| to.max(least));
        self.amount = if intercept.block { Num::ZERO } else { changed.unwrap_or(numbers.amount) };
        let prevented = (numbers.amount - self.amount).max(Num::ZERO);
        context.event = numbers.with_excess(EventNumbers::PREVENTED, prevented);
    }

    /// Whether both are one intercept of one instance.
    pub(crate) fn is_same_as(&self, other: &InterceptMatch<'_>) -> bool {
        let identity =
            |it: &InterceptMatch<'_>| (it.intercept.filter.id, it.listener_match.instance);
        identity(self) == identity(other)
    }
}

/// One of a cast's numbers, as its caster's intercepts leave it. Blocking gives 0.
#[inline]
pub(crate) fn adjust<'r, 'o>(
    query: &mut Query<'r, '_>,
    kind: InterceptKind,
    amount: Num,
    occurrence: impl FnOnce() -> Occurrence<'o>,
    firings: &mut Firings<'r>,
) -> Num {
    if !query.rules.usage.intercepts(kind) {
        return amount;
    }
    let occurrence = Occurrence { numbers: EventNumbers::of(amount), ..occurrence() };
    match may_intercept(query, occurrence.carrier.index(), kind) {
        true => preview_intercepts(query, kind, occurrence, firings).unwrap_or_default(),
        false => amount,
    }
}

/// Passes an amount through the intercepts, noting them for later instead of running their
/// actions. Gives `None` if one blocks.
pub(crate) fn preview_intercepts<'r>(
    query: &mut Query<'r, '_>,
    kind: InterceptKind,
    mut occurrence: Occurrence<'_>,
    firings: &mut Firings<'r>,
) -> Option<Num> {
    let mut cursor = ListenerCursor::default();
    while let Some(firing) = next_firing(query, kind, &occurrence, &mut cursor, |_| true) {
        let blocks = firing.intercept.block;
        occurrence.numbers.amount = firing.amount;
        firings.push(firing);
        if blocks {
            return None;
        }
    }
    Some(occurrence.numbers.amount)
}
