//! Starting cooldowns, getting charges back, and changing them in flight.

use alloc::vec::Vec;

use super::charge_length::{Uses, charge_span, spend_uses};
use crate::codec::{InlineList, Shared};
use crate::command::{Lineage, Origin};
use crate::num::Num;
use crate::sim::{Sim, budget, listeners, turns};
use crate::state::Event;
use crate::state::rows::{Context, Cooldown};
use crate::vocabulary::{
    AbilityId, CooldownId, Entity, EventKind, NEVER, Name, Operation, Tick, TimeSpan,
};

#[derive(Clone, Debug, Default)]
pub(super) struct Scratch {
    due: Vec<(u32, CooldownId)>,
    /// The cooldowns that ended as this tick began, in order, with how long before it they did.
    head_starts: Vec<((Entity, CooldownId), Num)>,
}

pub(crate) fn end_cooldowns(sim: &mut Sim<'_>) {
    let mut due = core::mem::take(&mut sim.scratch.abilities.cooldowns.due);
    sim.scratch.abilities.cooldowns.head_starts.clear();
    sim.view.state.take_due_cooldowns(&mut due);
    turns::sort_by_team(sim, &mut due, |key| key.0);
    for key in due.drain(..) {
        let row = sim.state().get::<Cooldown>(key).filter(|row| row.ready == sim.now());
        let Some((caster, row)) = sim.state().entity_at(key.0).zip(row) else { continue };
        let (early, spent) = (row.early, row.spent);
        if (early != Num::ZERO || may_limit_head_start(sim, key.1))
            && !had_a_charge(sim, caster, key.1, spent)
        {
            sim.scratch.abilities.cooldowns.head_starts.push(((caster, key.1), early));
        }
        recharge(sim, caster, key.1, Served::Fraction(early), &Origin::default());
    }
    let scratch = &mut sim.scratch.abilities.cooldowns;
    scratch.head_starts.sort_unstable();
    scratch.due = due;
}

/// Whether a cast may wait for this together with another cooldown.
fn may_limit_head_start(sim: &Sim<'_>, id: CooldownId) -> bool {
    let has_keys = |ability| !sim.rules.abilities[ability].shared_cooldowns.is_empty();
    sim.rules.edition.fractional_times && sim.rules.ability_of(id).is_none_or(has_keys)
}

/// Whether it was ready even before this charge came back.
fn had_a_charge(sim: &mut Sim<'_>, caster: Entity, id: CooldownId, spent: u32) -> bool {
    sim.rules.ability_of(id).is_some_and(|ability| sim.query().charges(caster, ability).1 > spent)
}

fn find_head_start(sim: &Sim<'_>, caster: Entity, id: CooldownId) -> Option<usize> {
    let head_starts = &sim.scratch.abilities.cooldowns.head_starts;
    head_starts.binary_search_by_key(&(caster, id), |entry| entry.0).ok()
}

/// How long before this tick the ability came ready: when the last of its cooldowns ended.
fn head_start_of_cast(sim: &Sim<'_>, caster: Entity, ability: AbilityId) -> Num {
    let keys = sim.rules.abilities[ability].shared_cooldowns.iter().map(|key| key.0);
    let ended = keys.chain([ability.into()]).filter_map(|id| find_head_start(sim, caster, id));
    ended.map(|at| sim.scratch.abilities.cooldowns.head_starts[at].1).min().unwrap_or_default()
}

/// A cooldown that ended as this tick began counts from its own exact end.
fn take_head_start(sim: &mut Sim<'_>, caster: Entity, id: CooldownId) -> Option<Num> {
    let at = find_head_start(sim, caster, id)?;
    Some(core::mem::take(&mut sim.scratch.abilities.cooldowns.head_starts[at].1))
}

fn cooldown_row<'s>(sim: &'s Sim<'_>, caster: Entity, id: CooldownId) -> Option<&'s Cooldown> {
    sim.state().get::<Cooldown>((sim.state().index_of(caster)?, id))
}

fn time_left(sim: &Sim<'_>, caster: Entity, id: CooldownId) -> TimeSpan {
    let row = cooldown_row(sim, caster, id).filter(|row| row.ready > sim.now());
    row.map_or(TimeSpan::ZERO, |row| match row.ready {
        NEVER => TimeSpan::whole(row.counts_left),
        ready => TimeSpan { ticks: ready - sim.now(), early: row.early },
    })
}

/// Makes `left`, or at least a tick, the time left.
fn set_cooldown(sim: &mut Sim<'_>, caster: Entity, id: CooldownId, left: TimeSpan, row: Cooldown) {
    debug_assert!(sim.state().exists(caster));
    if sim.rules.counted_by(id).is_some() {
        let counts_left = left.ticks.max(1);
        return sim
            .view
            .state
            .put((caster.index(), id), Cooldown { ready: NEVER, counts_left, ..row });
    }
    let ready = sim.in_ticks(left.ticks).min(NEVER - 1).max(sim.in_ticks(1));
    // A fraction that is only rounding error is dropped, or it would add up over a long match.
    let early = if left.early.is_true() { left.early } else { Num::ZERO };
    sim.view.state.put((caster.index(), id), Cooldown { ready, early, ..row });
}

/// Takes one charge, and starts the ability's shared keys.
pub(super) fn start_cooldowns(
    sim: &mut Sim<'_>,
    caster: Entity,
    ability: AbilityId,
    context: &Context,
) {
    let head_start = head_start_of_cast(sim, caster, ability);
    take_charge(sim, caster, ability, head_start, context);
    if !sim.state().exists(caster) {
        return;
    }
    for (key, formula) in &sim.rules.abilities[ability].shared_cooldowns {
        let length = sim.number(formula, context);
        lengthen(sim, caster, *key, sim.span(length), head_start, Shared::BLANK);
    }
}

/// A `modify_cooldown` may have taken the last charge since the activation was judged. Then, as for
/// a shared key, the longer of old and new stays.
fn take_charge(
    sim: &mut Sim<'_>,
    caster: Entity,
    ability: AbilityId,
    head_start: Num,
    context: &Context,
) {
    let charges = sim.rules.constant_charges(ability);
    let (id, most) = (ability.into(), charges.map_or(u32::MAX, Num::count));
    // Only a later charge can need the cast's level and params.
    let lineage = if most > 1 { context.origin.lineage.clone() } else { Shared::BLANK };
    let has_spare =
        |sim: &Sim<'_>| cooldown_row(sim, caster, id).is_some_and(|row| row.spent < most);
    let (span, saved) = match has_spare(sim) {
        true => (TimeSpan::ZERO, spend_uses(sim, caster, ability, context)),
        false => (charge_span(sim, caster, ability, context, Uses::Spent), None),
    };
    // A `cooldown` intercept may have changed anything, so both are asked again.
    if has_spare(sim) {
        let take_one = |row: &mut Cooldown| (row.spent, row.lineage) = (row.spent + 1, lineage);
        sim.view.state.update((caster.index(), id), take_one);
        if let Some(saved) = saved {
            modify_cooldown(sim, caster, id, Operation::Add, -saved, &context.origin);
        }
    } else if sim.state().exists(caster) {
        lengthen(sim, caster, id, span, head_start, lineage);
    }
}

/// Makes `span` the time left, unless more is.
fn lengthen(
    sim: &mut Sim<'_>,
    caster: Entity,
    id: CooldownId,
    span: TimeSpan,
    head_start: Num,
    lineage: Shared<Lineage>,
) {
    if span.ticks == 0 {
        return;
    }
    let span = span.after(take_head_start(sim, caster, id).unwrap_or(head_start));
    if !span.fits_in(time_left(sim, caster, id)) {
        let spent = cooldown_row(sim, caster, id).map_or(1, |row| row.spent);
        set_cooldown(
            sim,
            caster,
            id,
            span,
            Cooldown { spent, lineage, ..Cooldown::of(span.ticks) },
        );
    }
}

/// How much of the next charge's time has passed already.
#[derive(Clone, Copy)]
enum Served {
    /// The part of a tick since the last came back. It never brings a second back at once.
    Fraction(Num),
    /// What a `modify_cooldown` had left over, which may bring several back.
    Surplus(Num),
    /// All of it, and of every later one.
    Everything,
}

impl Served {
    /// What is left of a charge, and of this.
    fn spend_on(self, sim: &Sim<'_>, charge: TimeSpan) -> (TimeSpan, Self) {
        match self {
            Self::Fraction(early) => (charge.after(early), self),
            Self::Everything => (TimeSpan::ZERO, self),
            Self::Surplus(surplus) => {
                let left = charge.length() - surplus;
                (sim.span(left), Self::Surplus((-left).max(Num::ZERO)))
            }
        }
    }
}

/// Ends the charge now coming back, and starts the next.
fn recharge(sim: &mut Sim<'_>, caster: Entity, id: CooldownId, mut served: Served, cause: &Origin) {
    let key = (caster.index(), id);
    let Some(ability) = sim.rules.ability_of(id) else {
        return sim.view.state.remove::<Cooldown>(key);
    };
    while let Some(row) = cooldown_row(sim, caster, id).cloned() {
        let next = (row.spent > 1 && !matches!(served, Served::Everything))
            .then(|| recharge_context(sim, caster, ability, &row.lineage));
        let charge = next.map_or(TimeSpan::ZERO, |context| {
            charge_span(sim, caster, ability, &context, Uses::Kept)
        });
        let Some(row) = cooldown_row(sim, caster, id).cloned() else { return };
        let left;
        (left, served) = served.spend_on(sim, charge);
        let running = row.spent > 1 && (left.ticks > 0 || !budget::spend_step(sim));
        if row.spent > 1 {
            let next = Cooldown { spent: row.spent - 1, total_ticks: charge.ticks.max(1), ..row };
            set_cooldown(sim, caster, id, left, next);
        } else {
            sim.view.state.remove::<Cooldown>(key);
        }
        let mut origin = Origin::new(Some(ability), Shared::BLANK);
        sim.query().descend_from(&mut origin, cause);
        listeners::emit(
            sim,
            Event::new(EventKind::Recharged, Some(caster), None).named(ability),
            &origin,
        );
        if running {
            return;
        }
    }
}

fn recharge_context(
    sim: &mut Sim<'_>,
    caster: Entity,
    ability: AbilityId,
    lineage: &Shared<Lineage>,
) -> Context {
    let mut context = Context::of(caster, Origin::new(Some(ability), lineage.clone()));
    if let Some(level) = sim.state().level(caster.index(), ability) {
        sim.query().set_level(&mut context.origin.lineage, level);
    }
    context
}

/// Makes every charge ready.
pub(crate) fn refill(sim: &mut Sim<'_>, caster: Entity, id: CooldownId, cause: &Origin) {
    recharge(sim, caster, id, Served::Everything, cause);
}

/// Takes one from each of the unit's cooldowns that count this signal.
#[inline]
pub(crate) fn count_signal(sim: &mut Sim<'_>, caster: Entity, signal: Name, cause: &Origin) {
    if !sim.rules.usage.counted_cooldowns {
        return;
    }
    let running = sim.state().store::<Cooldown>().of(caster.index()).iter().map(|row| row.0);
    let counting: InlineList<_, 8> =
        running.filter(|&id| sim.rules.counted_by(id) == Some(signal)).collect();
    for id in counting {
        if cooldown_row(sim, caster, id).is_some() {
            modify_cooldown(sim, caster, id, Operation::Add, -Num::ONE, cause);
        }
    }
}

/// Applies an operation to the time left.
pub(crate) fn modify_cooldown(
    sim: &mut Sim<'_>,
    caster: Entity,
    id: CooldownId,
    operation: Operation,
    magnitude: Num,
    cause: &Origin,
) {
    let changed =
        sim.rules.edition.apply(operation, time_left(sim, caster, id).length(), magnitude);
    let left = sim.span(changed);
    match cooldown_row(sim, caster, id).cloned() {
        None if left.ticks == 0 => {}
        Some(_) if left.ticks == 0 => {
            let surplus = match sim.rules.edition.fractional_times {
                _ if operation != Operation::Add => Num::ZERO,
                true => (-changed).max(Num::ZERO),
                false => Num::from_count((-changed).count()),
            };
            recharge(sim, caster, id, Served::Surplus(surplus), cause);
        }
        row => {
            let row = row.unwrap_or(Cooldown::of(left.ticks));
            set_cooldown(
                sim,
                caster,
                id,
                left,
                Cooldown { total_ticks: row.total_ticks.max(left.ticks), ..row },
            );
        }
    }
}

impl Cooldown {
    /// One charge of this length, not yet started.
    fn of(total_ticks: Tick) -> Self {
        Self {
            ready: NEVER,
            total_ticks,
            spent: 1,
            lineage: Shared::BLANK,
            early: Num::ZERO,
            counts_left: 0,
        }
    }
}
