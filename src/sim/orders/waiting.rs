//! The activations that wait. A unit has a main one, which alone can approach, and may have more
//! beside it.

use alloc::vec::Vec;

use super::take;
use crate::sim::Sim;
use crate::state::rows::{Goal, SideOrders, WaitingOrder, Walk};
use crate::vocabulary::{AbilityId, Entity, Reason, Reasons};

pub(super) fn is_approaching(sim: &Sim<'_>, index: u32) -> bool {
    sim.state().get::<Walk>(index).is_some_and(|walk| matches!(walk.goal, Goal::Approach { .. }))
}

/// Takes the main order, and ends the walk that it was making.
pub(crate) fn take_main(sim: &mut Sim<'_>, index: u32) -> Option<WaitingOrder> {
    let order = sim.state().get::<WaitingOrder>(index)?.clone();
    sim.view.state.remove::<WaitingOrder>(index);
    if is_approaching(sim, index) {
        sim.view.state.end_walk(index);
    }
    Some(order)
}

/// The orders that [`take_waiting`] took.
pub(crate) struct Dropped(Option<WaitingOrder>, Vec<WaitingOrder>);

pub(crate) fn take_waiting(
    sim: &mut Sim<'_>,
    index: u32,
    test: impl Fn(&WaitingOrder) -> bool,
) -> Dropped {
    let main =
        sim.state().get::<WaitingOrder>(index).is_some_and(&test).then(|| take_main(sim, index));
    let beside = sim.state().get::<SideOrders>(index).map_or(&[][..], |row| &row.orders);
    if !beside.iter().any(&test) {
        return Dropped(main.flatten(), Vec::new());
    }
    let (taken, orders): (Vec<_>, Vec<_>) = beside.iter().cloned().partition(test);
    match orders.is_empty() {
        true => sim.view.state.remove::<SideOrders>(index),
        false => sim.view.state.put(index, SideOrders { orders }),
    }
    Dropped(main.flatten(), taken)
}

pub(super) fn store(sim: &mut Sim<'_>, index: u32, order: WaitingOrder) {
    if sim.state().get::<WaitingOrder>(index).is_none() {
        return sim.view.state.put(index, order);
    }
    let mut orders =
        sim.state().get::<SideOrders>(index).map(|row| row.orders.clone()).unwrap_or_default();
    orders.push(order);
    sim.view.state.put(index, SideOrders { orders });
}

pub(super) fn update(
    sim: &mut Sim<'_>,
    index: u32,
    ability: AbilityId,
    change: impl FnOnce(&mut WaitingOrder),
) {
    let (state, is_it) =
        (&mut sim.view.state, |order: &WaitingOrder| order.activation.ability == ability);
    if state.get::<WaitingOrder>(index).is_some_and(is_it) {
        state.update(index, change);
    } else {
        state.update(index, |row: &mut SideOrders| {
            row.orders.iter_mut().find(|it| is_it(it)).map_or((), change)
        });
    }
}

/// A kept order is meant to go on until it is replaced or its target is lost, so those two are no
/// refusal of it.
pub(super) fn is_reported(sim: &Sim<'_>, order: &WaitingOrder, reasons: Reasons) -> bool {
    let is_natural_end =
        reasons.contains(Reason::Replaced) || reasons.contains(Reason::InvalidTarget);
    sim.rules.edition.dropped_orders_reported && !(order.activation.keep && is_natural_end)
}

pub(crate) fn report_dropped(sim: &mut Sim<'_>, unit: Entity, dropped: Dropped, reason: Reason) {
    for order in dropped.0.into_iter().chain(dropped.1) {
        if is_reported(sim, &order, reason.into()) {
            take::refuse(sim, unit, order.refusal(reason.into()));
        }
    }
}

/// Drops the orders that pass `test`, to make way for a later one.
pub(crate) fn displace(sim: &mut Sim<'_>, unit: Entity, test: impl Fn(&WaitingOrder) -> bool) {
    let dropped = take_waiting(sim, unit.index(), test);
    report_dropped(sim, unit, dropped, Reason::Replaced);
}

/// Drops the order that was approaching.
pub(crate) fn lose_target(sim: &mut Sim<'_>, unit: Entity) {
    let dropped = Dropped(take_main(sim, unit.index()), Vec::new());
    report_dropped(sim, unit, dropped, Reason::InvalidTarget);
}
