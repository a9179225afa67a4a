//! One order for several units.

use alloc::vec::Vec;

use super::queue;
use crate::command::{Group, Intent, Order};
use crate::num::{Num, Point, Vector};
use crate::sim::query::Query;
use crate::state::rows::Sender;

/// Each member's own order, in entity order.
pub(super) fn split(query: &Query<'_, '_>, order: &Order, sender: Option<Sender>) -> Vec<Order> {
    let own = |unit| Order { unit, group: Group::default(), ..order.clone() };
    let mut orders: Vec<Order> = order.units().map(own).collect();
    if let Some(sender) = sender.filter(|_| matches!(order.intent, Intent::Move { .. })) {
        keep_formation(query, &mut orders, sender);
    }
    orders
}

/// Moves each member's waypoints by its offset from the mean. The dead and others' units have no say.
fn keep_formation(query: &Query<'_, '_>, orders: &mut [Order], sender: Sender) {
    let state = query.state();
    let members =
        orders.iter_mut().filter(|it| queue::judge_sender(query, it.unit, sender).is_empty());
    let members: Vec<_> =
        members.filter_map(|order| Some((state.position(order.unit)?, order))).collect();
    let (count, origin) = (members.len() as u32, Point::default());
    let offsets = members.iter().map(|member| origin.to(member.0));
    let Some(sum) = offsets.reduce(|a, b| Vector { x: a.x + b.x, y: a.y + b.y }) else { return };
    let mean = origin.plus(sum.scaled(1, count.into()));
    let diameters = members.iter().map(|member| state.radius(member.1.unit.index()) * 2.into());
    let most = Num::from_count(count).sqrt() * diameters.fold(Num::ONE, Num::max);
    let furthest = members.iter().map(|member| mean.distance(member.0)).fold(most, Num::max);
    for (position, order) in members {
        let offset = mean.to(position).scaled(most.wide(), furthest.wide());
        if let Intent::Move { waypoints, .. } = &mut order.intent {
            *waypoints = waypoints.iter().map(|point| point.plus(offset).clamped()).collect();
        }
    }
}
