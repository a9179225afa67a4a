//! Bots: units that give their own orders.

mod decide;

pub(crate) use decide::choose_order;

use crate::sim::query::Query;
use crate::sim::{Sim, orders, search};
use crate::state::Draws;
use crate::state::rows::{BotState, Sender};

pub(crate) fn run_bots(sim: &mut Sim<'_>) {
    let mut cursor = sim.state().cursor();
    while let Some(index) =
        cursor.next(|from| next_thinker(sim, from), |batch| sim.state().prefetch_bots(batch))
    {
        let Some(unit) = sim.state().entity_at(index) else { continue };
        let order = search::with_found(sim, |sim, found| {
            let mut draws = Draws::new(sim.state().clock.seed, sim.now());
            let query = &mut Query::new(sim.rules, sim.view, sim.game, &mut draws, sim.now());
            choose_order(query, unit, found)
        });
        if let Some(order) = order {
            orders::take_order(sim, order, Some(Sender::Host));
        }
    }
}

fn next_thinker(sim: &Sim<'_>, from: u32) -> Option<u32> {
    let bot_states = sim.state().store::<BotState>().present();
    core::iter::successors(bot_states.next_from(from), |&index| bot_states.next_from(index + 1))
        .find(|&index| thinks_now(sim, index))
}

/// Bots that think less often than each tick take turns, by index.
fn thinks_now(sim: &Sim<'_>, index: u32) -> bool {
    let bot = sim.state().unit(index).and_then(|unit| unit.bot.as_ref());
    sim.state().get::<BotState>(index).is_some_and(|bot_state| bot_state.driving)
        && bot.is_some_and(|bot| sim.now() % bot.think_ticks == index % bot.think_ticks)
}
