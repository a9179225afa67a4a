//! Starting cooldowns, getting charges back, and changing them in flight.

use crate::codec::Shared;
use crate::command::{Lineage, Origin};
use crate::num::Num;
use crate::rules::tables::InterceptKind;
use crate::sim::listeners::{InterceptOutcome, Occurrence, PendingHit};
use crate::sim::{Sim, budget, listeners};
use crate::state::Event;
use crate::state::rows::{Context, Cooldown};
use crate::vocabulary::{AbilityId, CooldownId, Entity, EventKind, NEVER, Operation, Tick};

fn cooldown_row<'s>(sim: &'s Sim<'_>, caster: Entity, id: CooldownId) -> Option<&'s Cooldown> {
    sim.state().get::<Cooldown>((sim.state().index_of(caster)?, id))
}

/// Makes `ticks`, or at least 1, the time left. The caster must exist.
fn set_cooldown(sim: &mut Sim<'_>, caster: Entity, id: CooldownId, ticks: Tick, row: Cooldown) {
    debug_assert!(sim.state().exists(caster));
    let ready = sim.in_ticks(ticks).min(NEVER - 1).max(sim.in_ticks(1));
    sim.view.state.put((caster.index(), id), Cooldown { ready, ..row });
}

/// Takes one charge, and starts the ability's shared keys.
pub(super) fn start_cooldowns(
    sim: &mut Sim<'_>,
    caster: Entity,
    ability: AbilityId,
    context: &Context,
) {
    take_charge(sim, caster, ability, context);
    if !sim.state().exists(caster) {
        return;
    }
    for (key, formula) in &sim.rules.abilities[ability].shared_cooldowns {
        let ticks = sim.number(formula, context).ticks();
        lengthen(sim, caster, *key, ticks, Shared::BLANK);
    }
}

/// A `modify_cooldown` may have taken the last charge since the activation was judged. Then,
/// as for a shared key, the longer of old and new stays.
fn take_charge(sim: &mut Sim<'_>, caster: Entity, ability: AbilityId, context: &Context) {
    let charges = sim.rules.abilities[ability].charges.constant();
    let (id, most) = (ability.into(), charges.map_or(u32::MAX, Num::count));
    // Only a later charge can need the cast's level and params.
    let lineage = if most > 1 { context.origin.lineage.clone() } else { Shared::BLANK };
    let has_spare =
        |sim: &Sim<'_>| cooldown_row(sim, caster, id).is_some_and(|row| row.spent < most);
    let ticks = if has_spare(sim) { 0 } else { charge_ticks(sim, caster, ability, context) };
    // A `cooldown` intercept may have changed anything, so both are asked again.
    if has_spare(sim) {
        let take_one = |row: &mut Cooldown| (row.spent, row.lineage) = (row.spent + 1, lineage);
        sim.view.state.update((caster.index(), id), take_one);
    } else if sim.state().exists(caster) {
        lengthen(sim, caster, id, ticks, lineage);
    }
}

/// Makes `ticks` the time left, unless more is. The caster must exist.
fn lengthen(
    sim: &mut Sim<'_>,
    caster: Entity,
    id: CooldownId,
    ticks: Tick,
    lineage: Shared<Lineage>,
) {
    if ticks > sim.query().cooldown_left(caster.index(), id) {
        let spent = cooldown_row(sim, caster, id).map_or(1, |row| row.spent);
        set_cooldown(sim, caster, id, ticks, Cooldown { spent, lineage, ..Cooldown::of(ticks) });
    }
}

/// The length of a charge that starts now.
fn charge_ticks(sim: &mut Sim<'_>, caster: Entity, ability: AbilityId, context: &Context) -> Tick {
    let Some(ticks) = sim.optional(sim.rules.abilities[ability].cooldown.as_ref(), context) else {
        return 0;
    };
    let mut pending = PendingHit::new(caster, Num::from_count(ticks.ticks()));
    match listeners::pass_intercepts(sim, InterceptKind::Cooldown, &mut pending, |caster| {
        Occurrence::of_cast(caster, context)
    }) {
        InterceptOutcome::Blocked => 0,
        InterceptOutcome::Passed | InterceptOutcome::Redirected => pending.amount.ticks(),
    }
}

/// Ends the charge now coming back, and starts the next with `surplus` ticks already served.
fn recharge(sim: &mut Sim<'_>, caster: Entity, id: CooldownId, mut surplus: Tick, cause: &Origin) {
    let key = (caster.index(), id);
    let Some(ability) = sim.rules.ability_of(id) else {
        return sim.view.state.remove::<Cooldown>(key);
    };
    while let Some(row) = cooldown_row(sim, caster, id) {
        let (more, context) = (row.spent > 1, recharge_context(sim, caster, ability, &row.lineage));
        let ticks = if more { charge_ticks(sim, caster, ability, &context) } else { 0 };
        let Some(row) = cooldown_row(sim, caster, id).cloned() else { return };
        let running = row.spent > 1 && (ticks > surplus || !budget::spend_step(sim));
        if row.spent > 1 {
            let next = Cooldown { spent: row.spent - 1, total_ticks: ticks.max(1), ..row };
            set_cooldown(sim, caster, id, ticks.saturating_sub(surplus), next);
        } else {
            sim.view.state.remove::<Cooldown>(key);
        }
        let mut origin = Origin { ability: Some(ability), lineage: Shared::BLANK };
        origin.lineage.descend_from(&cause.lineage);
        listeners::emit(
            sim,
            Event::new(EventKind::Recharged, Some(caster), None).named(ability),
            &origin,
        );
        if running {
            return;
        }
        surplus = surplus.saturating_sub(ticks);
    }
}

fn recharge_context(
    sim: &Sim<'_>,
    caster: Entity,
    ability: AbilityId,
    lineage: &Shared<Lineage>,
) -> Context {
    let mut context =
        Context::of(caster, Origin { ability: Some(ability), lineage: lineage.clone() });
    if let Some(level) = sim.state().level(caster.index(), ability) {
        context.origin.lineage.set_level(level);
    }
    context
}

/// The `modify_cooldown` verb.
pub(crate) fn modify_cooldown(
    sim: &mut Sim<'_>,
    caster: Entity,
    id: CooldownId,
    operation: Operation,
    magnitude: Num,
    cause: &Origin,
) {
    let left = sim.query().cooldown_left(caster.index(), id);
    let changed = operation.apply(Num::from_count(left), magnitude);
    match (changed.ticks(), cooldown_row(sim, caster, id).cloned()) {
        (0, None) => {}
        (0, Some(_)) => {
            let surplus = if operation == Operation::Add { (-changed).count() } else { 0 };
            recharge(sim, caster, id, surplus, cause);
        }
        (ticks, row) => {
            let row = row.unwrap_or(Cooldown::of(ticks));
            set_cooldown(
                sim,
                caster,
                id,
                ticks,
                Cooldown { total_ticks: row.total_ticks.max(ticks), ..row },
            );
        }
    }
}

impl Cooldown {
    /// One charge of this length, not yet started.
    fn of(total_ticks: Tick) -> Self {
        Self { ready: NEVER, total_ticks, spent: 1, lineage: Shared::BLANK }
    }
}

pub(crate) fn end_cooldowns(sim: &mut Sim<'_>) {
    let mut due = core::mem::take(&mut sim.scratch.abilities.due_cooldowns);
    sim.view.state.take_due_cooldowns(&mut due);
    for key in due.drain(..) {
        let is_due = sim.state().get::<Cooldown>(key).is_some_and(|row| row.ready == sim.now());
        if let Some(caster) = sim.state().entity_at(key.0).filter(|_| is_due) {
            recharge(sim, caster, key.1, 0, &Origin::default());
        }
    }
    sim.scratch.abilities.due_cooldowns = due;
}
