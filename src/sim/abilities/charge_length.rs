//! How long a charge takes to come back, once the `cooldown` intercepts have stepped in.

use crate::num::Num;
use crate::rules::tables::{EffectMask, Intercept, InterceptKind};
use crate::sim::listeners::{Firings, InterceptOutcome, Occurrence, PendingHit};
use crate::sim::{Sim, listeners};
use crate::state::rows::{Context, EventNumbers};
use crate::vocabulary::{AbilityId, Entity, TimeSpan};

/// Whether intercepts with `uses` step in. Only a cast spends one.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Uses {
    Spent,
    Kept,
}

/// The length of a charge that starts now.
pub(super) fn charge_span(
    sim: &mut Sim<'_>,
    caster: Entity,
    ability: AbilityId,
    context: &Context,
    uses: Uses,
) -> TimeSpan {
    let Some(length) = plain_length(sim, ability, context) else { return TimeSpan::ZERO };
    let mut pending =
        PendingHit { spends_uses: uses == Uses::Spent, ..PendingHit::new(caster, length) };
    let occurrence = |caster| Occurrence::of_cast(caster, context);
    match listeners::pass_intercepts(sim, InterceptKind::Cooldown, &mut pending, occurrence) {
        InterceptOutcome::Blocked => TimeSpan::ZERO,
        InterceptOutcome::Passed | InterceptOutcome::Redirected => sim.span(pending.amount),
    }
}

/// For a cast whose charge must wait for another to come back. Fires the intercepts with `uses`,
/// and gives the time that they take off that charge.
pub(super) fn spend_uses(
    sim: &mut Sim<'_>,
    caster: Entity,
    ability: AbilityId,
    context: &Context,
) -> Option<Num> {
    let mask = EffectMask::intercepting(InterceptKind::Cooldown);
    let mut held = sim.state().held_with(caster.index(), mask, 0);
    held.any(|(_, held)| sim.rules.effects[held.effect].has_uses).then_some(())?;
    drop(held);
    let length = plain_length(sim, ability, context)?;
    let (usual, _) = step_in(sim, caster, length, context, Uses::Kept);
    let (counted, mut firings) = step_in(sim, caster, length, context, Uses::Spent);
    firings.retain(|firing| firing.intercept.filter.uses.is_some());
    listeners::fire_all(sim, &firings);
    listeners::end_used_up(sim, &firings);
    (!firings.is_empty()).then_some(usual - counted)
}

fn plain_length(sim: &mut Sim<'_>, ability: AbilityId, context: &Context) -> Option<Num> {
    let length = sim.optional(sim.rules.abilities[ability].cooldown.as_ref(), context)?;
    Some(sim.span(length).length())
}

/// What the intercepts would leave of `length`. None of them fires.
fn step_in<'r>(
    sim: &mut Sim<'r>,
    caster: Entity,
    length: Num,
    context: &Context,
    uses: Uses,
) -> (Num, Firings<'r>) {
    let (query, mut firings) = (&mut sim.query(), Firings::new());
    let occurrence =
        Occurrence { numbers: EventNumbers::of(length), ..Occurrence::of_cast(caster, context) };
    let is_wanted = |it: &Intercept| uses == Uses::Spent || it.filter.uses.is_none();
    listeners::matching_intercepts(
        query,
        InterceptKind::Cooldown,
        &occurrence,
        is_wanted,
        &mut firings,
    );
    let left = firings.iter_mut().fold(length, |amount, firing| {
        firing.step_in(query, EventNumbers::of(amount));
        firing.amount
    });
    (left, firings)
}
