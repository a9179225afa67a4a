//! Orders that wait for a cast's `locked` stages to pass.

use super::take;
use crate::command::Intent;
use crate::rules::tables::Ability;
use crate::sim::query::Query;
use crate::sim::{Sim, turns};
use crate::state::rows::{Cast, LockedOrder};
use crate::vocabulary::Entity;

#[inline]
pub(crate) fn is_locked_out(query: &Query<'_, '_>, unit: Entity, intent: &Intent) -> bool {
    match intent {
        Intent::Cancel => locking_ability(query, unit).is_some(),
        Intent::Move { .. } | Intent::Chase { .. } | Intent::Steer { .. } => {
            keeps_from_walking(query, unit)
        }
        Intent::Activate { .. } | Intent::Release { .. } | Intent::Stop => false,
    }
}

#[inline]
pub(super) fn keeps_from_walking(query: &Query<'_, '_>, unit: Entity) -> bool {
    locking_ability(query, unit).is_some_and(|ability| ability.stationary)
}

/// That of its cast, if the cast is in a locked stage.
#[inline]
fn locking_ability<'r>(query: &Query<'r, '_>, unit: Entity) -> Option<&'r Ability> {
    let cast = query.state().get::<Cast>(unit.index())?;
    let ability = &query.rules.abilities[cast.ability];
    ability.locked.contains(&cast.stage_on(query.now)).then_some(ability)
}

/// Drops the order that waits, for a cast. A steer goes on through casts, and a stick that has not
/// moved sends no other, so that is carried out instead. The locked cast holds it still.
pub(super) fn displace(sim: &mut Sim<'_>, unit: Entity) {
    let order = sim.state().get::<LockedOrder>(unit.index()).map(|row| row.order.clone());
    sim.view.state.remove::<LockedOrder>(unit.index());
    if let Some(steer) = order.filter(|it| matches!(it.intent, Intent::Steer { .. })) {
        take::carry_out(sim, unit, steer);
    }
}

pub(crate) fn take_unlocked_orders(sim: &mut Sim<'_>) {
    if sim.state().store::<LockedOrder>().present().is_empty() {
        return;
    }
    let next_from =
        |sim: &Sim<'_>, from| sim.state().store::<LockedOrder>().present().next_from(from);
    turns::each(sim, next_from, |_, _| {}, |sim, index| _ = take_if_unlocked(sim, index));
}

pub(super) fn take_if_unlocked(sim: &mut Sim<'_>, index: u32) -> Option<bool> {
    let query = &sim.query();
    let (unit, row) = (query.state().entity_at(index)?, query.state().get::<LockedOrder>(index)?);
    (!query.state().is_paused(index) && !is_locked_out(query, unit, &row.order.intent))
        .then_some(())?;
    let order = row.order.clone();
    sim.view.state.remove::<LockedOrder>(index);
    Some(take::take_now(sim, unit, order))
}
