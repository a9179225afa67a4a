//! Walking, and being pushed.

mod push;
mod walk;

pub(crate) use push::start_push;
pub(crate) use walk::start_approach;

use crate::num::Point;
use crate::sim::Sim;
use crate::state::rows::{Push, Walk};

pub(crate) fn move_units(sim: &mut Sim<'_>) {
    let mut cursor = sim.state().cursor();
    while let Some(index) =
        cursor.next(|from| next_mover(sim, from), |batch| sim.state().prefetch_walkers(batch))
    {
        let Some(unit) = sim.state().entity_at(index) else { continue };
        let pushed = push::advance_push(sim, unit);
        walk::advance_walk(sim, unit, pushed);
    }
}

fn next_mover(sim: &Sim<'_>, from: u32) -> Option<u32> {
    let walker = sim.state().store::<Walk>().present().next_from(from);
    walker.into_iter().chain(sim.state().store::<Push>().present().next_from(from)).min()
}

/// How far toward `to` the walls let something go.
fn short_of_walls(sim: &Sim<'_>, from: Point, to: Point) -> Point {
    sim.state().walls().map_or(to, |walls| walls.stop_short(from, to))
}
