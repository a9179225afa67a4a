//! Turning to face a cast's target, at `game.turn_rate`.

use crate::command::Aim;
use crate::num::{Direction, Num};
use crate::sim::Sim;
use crate::sim::query::Query;
use crate::vocabulary::{AbilityId, Entity};

/// Within this many degrees a unit faces its target, so that rounding never costs it a tick.
const TOLERANCE: Num = Num::ratio(1, 1000);

/// Whether a cast has to wait until its caster has turned.
#[inline]
pub(crate) fn must_turn(
    query: &Query<'_, '_>,
    unit: Entity,
    ability: AbilityId,
    aim: &Aim,
) -> bool {
    let (state, index) = (query.state(), unit.index());
    query.rules.game.turn_rate.is_some_and(|rate| state.value(index, rate).current > Num::ZERO)
        && state.facing_for(unit, ability, aim).is_some_and(|wanted| {
            state.body(index).facing.turned_toward(wanted, Direction::from_degrees(TOLERANCE))
                != wanted
        })
}

/// Notes a unit that has just stepped straight at its quarry.
#[inline]
pub(super) fn note_pursuer(sim: &mut Sim<'_>, unit: Entity, quarry: Option<Entity>) {
    if sim.rules.game.turn_rate.is_some() {
        sim.scratch.movement.facing.extend(quarry.map(|quarry| (unit, quarry)));
    }
}

/// Walking needs no turn. If a pursuer faced where its quarry was, it would have to stop and turn
/// for every cast, and be left behind.
pub(super) fn face_quarries(sim: &mut Sim<'_>) {
    let state = &mut sim.view.state;
    for (unit, quarry) in sim.scratch.movement.facing.drain(..) {
        let ends = state.position(unit).zip(state.position(quarry));
        let facing = ends.and_then(|(from, to)| Direction::between(from, to));
        if let Some(facing) = facing.filter(|_| state.turning_order(unit.index()).is_none()) {
            state.set_facing(unit.index(), facing);
        }
    }
}

/// It comes after all have moved, so that a turn that is complete still is when casts start.
pub(super) fn turn_casters(sim: &mut Sim<'_>) {
    let Some(rate) = sim.rules.game.turn_rate else { return };
    let mut next = 0;
    while let Some(index) = sim.state().next_waiting_from(next) {
        next = index + 1;
        let state = sim.state();
        let order = state
            .turning_order(index)
            .filter(|_| !state.is_paused(index))
            .zip(state.entity_at(index));
        let wanted = order.and_then(|(order, unit)| {
            state.facing_for(unit, order.activation.ability, &order.activation.aim)
        });
        if let Some(wanted) = wanted {
            let most = sim.per_tick(state.value(index, rate).current).min(180.into());
            let facing =
                state.body(index).facing.turned_toward(wanted, Direction::from_degrees(most));
            sim.view.state.set_facing(index, facing);
        }
    }
}
