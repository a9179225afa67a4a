//! Walking, and being pushed.

mod pursuit;
mod push;
mod walk;

use alloc::vec::Vec;

pub(crate) use push::start_push;
pub(crate) use walk::{end_approach_within_reach, start_approach};

use crate::num::Point;
use crate::sim::Sim;
use crate::state::rows::{Push, Walk};
use crate::vocabulary::Entity;

#[derive(Clone, Debug, Default)]
pub(super) struct Scratch {
    /// The pushes that ended on this tick, whose `on_end` is still to be queued.
    ended: Vec<(u32, Push)>,
    pursuit: pursuit::Scratch,
}

pub(crate) fn move_units(sim: &mut Sim<'_>) {
    let mut cursor = sim.state().cursor();
    while let Some(index) =
        cursor.next(|from| next_mover(sim, from), |batch| sim.state().prefetch_walkers(batch))
    {
        let Some(unit) = sim.state().entity_at(index) else { continue };
        let pushed = push::advance_push(sim, unit);
        walk::advance_walk(sim, unit, pushed);
    }
    pursuit::catch_up(sim);
    push::queue_endings(sim);
}

pub(crate) fn stop_at_death(sim: &mut Sim<'_>, unit: Entity) {
    let state = &mut sim.view.state;
    state.remove::<Walk>(unit.index());
    let leaps =
        state.get::<Push>(unit.index()).is_some_and(|push| push.context.source == Some(unit));
    if leaps && sim.view.corrections.death_ends_leaps {
        state.remove::<Push>(unit.index());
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
