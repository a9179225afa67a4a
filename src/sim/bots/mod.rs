//! Bots: units that give their own orders.

mod decide;

pub(crate) use decide::{choose_order, shortest_range};

use crate::sim::{Sim, orders, search, turns};
use crate::state::rows::{BotState, Sender};
use crate::state::{Draws, State};

pub(crate) fn run_bots(sim: &mut Sim<'_>) {
    let mut draws = Draws::default();
    turns::each(sim, next_thinker, State::prefetch_bots, |sim, index| {
        let Some(unit) = sim.state().entity_at(index) else { return };
        let order = search::with_found(sim, |sim, found| {
            draws.restart(sim.state().clock.seed, sim.now());
            choose_order(&mut sim.query().drawing(&mut draws), unit, found)
        });
        if let Some(order) = order {
            orders::take_order(sim, order, Some(Sender::Host));
        }
    });
}

#[inline]
fn next_thinker(sim: &Sim<'_>, from: u32) -> Option<u32> {
    sim.state().store::<BotState>().present().find_from(from, |index| thinks_now(sim, index))
}

/// Bots that think less often than each tick are spread over the ticks.
#[inline]
fn thinks_now(sim: &Sim<'_>, index: u32) -> bool {
    sim.state().think_ticks(index).is_some_and(|interval| turns::is_due(sim, index, interval))
}
