//! Bots: units that give their own orders.

mod decide;

pub(crate) use decide::{choose_order, shortest_range};

use crate::sim::query::Query;
use crate::sim::{Sim, orders, search, turns};
use crate::state::rows::{BotState, Sender};
use crate::state::{Draws, State};

pub(crate) fn run_bots(sim: &mut Sim<'_>) {
    let mut draws = Draws::default();
    turns::each(sim, next_thinker, State::prefetch_bots, |sim, index| {
        let Some(unit) = sim.state().entity_at(index) else { return };
        let order = search::with_found(sim, |sim, found| {
            draws.restart(sim.state().clock.seed, sim.now());
            let query = Query::new(sim.rules, sim.view, sim.game, &mut draws, sim.now())
                .recycling(&mut sim.scratch.lineages)
                .searching(&mut sim.scratch.search);
            choose_order(&mut query.noting(&mut sim.scratch.saturations), unit, found)
        });
        if let Some(order) = order {
            orders::take_order(sim, order, Some(Sender::Host));
        }
    });
}

fn next_thinker(sim: &Sim<'_>, from: u32) -> Option<u32> {
    let bot_states = sim.state().store::<BotState>().present();
    core::iter::successors(bot_states.next_from(from), |&index| bot_states.next_from(index + 1))
        .find(|&index| thinks_now(sim, index))
}

/// Bots that think less often than each tick are spread over the ticks.
fn thinks_now(sim: &Sim<'_>, index: u32) -> bool {
    let bot = sim.state().unit(index).and_then(|unit| unit.bot.as_ref());
    sim.state().get::<BotState>(index).is_some_and(|bot_state| bot_state.driving)
        && bot.is_some_and(|bot| {
            sim.now() % bot.think_ticks == turns::phase(sim, index, bot.think_ticks)
        })
}
