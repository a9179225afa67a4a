//! Leaves out the steers that would change nothing.

use alloc::vec::Vec;

use crate::command::{Intent, Order};
use crate::host::View;
use crate::num::Point;
use crate::state::rows::{Goal, Walk};
use crate::vocabulary::{Entity, Tick};

/// Remembers the steers that a player has sent, so that a game can give the stick's position on
/// every tick and pay only when it moves. A session has one built in.
#[derive(Clone, Debug, Default)]
pub struct HeldSteers {
    /// Each steer that is still its units' last word on where to go, and the tick that it runs on.
    held: Vec<(Order, Tick)>,
}

impl HeldSteers {
    /// If this order only repeats a steer that is on its way or in force, that steer's tick. One
    /// that the world has since ended, as a taunt may, is not a repeat.
    pub fn repeated(&self, order: &Order, world: &View) -> Option<Tick> {
        let Intent::Steer { way } = order.intent else { return None };
        let &(_, tick) = self.held.iter().find(|(held, _)| held == order)?;
        let is_in_force = |unit| !world.is_alive(unit) || steering(world, unit) == way;
        (tick > world.tick() || order.units().all(is_in_force)).then_some(tick)
    }

    /// Notes an order of any kind that was sent, to run on `tick`.
    pub fn sent(&mut self, order: &Order, tick: Tick, world: &View) {
        // A cast only pauses a steer.
        if matches!(order.intent, Intent::Activate { .. } | Intent::Release { .. }) {
            return;
        }
        self.held.retain(|(held, _)| {
            world.exists(held.unit())
                && !held.units().any(|unit| order.units().any(|other| other == unit))
        });
        if matches!(order.intent, Intent::Steer { .. }) && !order.queue {
            self.held.push((order.clone(), tick));
        }
    }
}

/// Zero for a unit that is not steering.
fn steering(world: &View, unit: Entity) -> Point {
    match world.state.get::<Walk>(unit.index()).map(|walk| &walk.goal) {
        Some(&Goal::Steer { way }) => way,
        _ => Point::default(),
    }
}
