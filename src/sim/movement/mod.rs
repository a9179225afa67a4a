//! Walking, and being pushed.

mod approach;
mod attach;
mod blockers;
mod crowd;
mod list_index;
mod paths;
mod pursuit;
mod push;
mod stride;
mod target;
mod travel;
mod turn;
mod walk;

use alloc::boxed::Box;
use alloc::vec::Vec;

pub(crate) use approach::{end_approach_within_reach, path_falls_short, reach_for, start_approach};
pub(crate) use attach::{attach, detach, teleport};
pub(crate) use push::{may_push, start_push, stop_push};
pub(crate) use turn::must_turn;

use crate::num::Point;
use crate::sim::Sim;
use crate::state::IndexSet;
use crate::state::rows::{AttackMove, Blocker, LockedOrder, Push, Walk};
use crate::vocabulary::Entity;

#[derive(Clone, Debug, Default)]
pub(super) struct Scratch {
    /// The pushes that ended on this tick, whose `on_end` is still to be queued.
    ended: Vec<(u32, Push)>,
    pursuit: pursuit::Scratch,
    /// Each unit that has stepped at its quarry, and that quarry, if the rules have a turn rate.
    facing: Vec<(Entity, Entity)>,
    /// Boxed, so that lending it is cheap.
    paths: Option<Box<paths::Scratch>>,
    crowd: crowd::Scratch,
    carrying: attach::Scratch,
    /// Those that have moved in this motion phase, if the rules track that.
    moved: IndexSet,
}

pub(crate) fn move_units(sim: &mut Sim<'_>) {
    blockers::place_blockers(sim);
    if sim.rules.edition.walks_find_ways && !sim.state().store::<Walk>().present().is_empty() {
        paths::find_ways(sim);
    }
    let mut cursor = sim.state().cursor();
    while let Some(index) =
        cursor.next(|from| next_mover(sim, from), |batch| sim.state().prefetch_walkers(batch))
    {
        let Some(unit) = sim.state().entity_at(index).filter(|_| !sim.state().is_paused(index))
        else {
            continue;
        };
        let pushed = push::advance_push(sim, unit);
        match sim.state().is_solid(unit) {
            true => sim.scratch.movement.crowd.walkers.push((unit, pushed)),
            false => walk::advance_walk(sim, unit, pushed),
        }
    }
    crowd::walk_in_turn(sim);
    pursuit::catch_up(sim);
    crowd::separate(sim);
    attach::carry(sim);
    travel::note_who_moved(sim);
    turn::face_quarries(sim);
    turn::turn_casters(sim);
    push::queue_endings(sim);
}

pub(crate) fn stop_at_death(sim: &mut Sim<'_>, unit: Entity) {
    let state = &mut sim.view.state;
    state.end_walk(unit.index());
    state.remove::<Blocker>(unit.index());
    state.remove::<AttackMove>(unit.index());
    state.remove::<LockedOrder>(unit.index());
    let leaps =
        state.get::<Push>(unit.index()).is_some_and(|push| push.context.source == Some(unit));
    if leaps && sim.view.corrections.death_ends_leaps {
        state.remove::<Push>(unit.index());
    }
}

#[inline(always)]
fn next_mover(sim: &Sim<'_>, from: u32) -> Option<u32> {
    let (walkers, pushed) = (sim.state().store::<Walk>(), sim.state().store::<Push>());
    match walkers.present().next_from(from) {
        Some(walker) if walker == from => Some(walker),
        walker => walker.into_iter().chain(pushed.present().next_from(from)).min(),
    }
}

/// How far toward `to` the walls let a unit go.
#[inline]
pub(crate) fn short_of_walls(sim: &mut Sim<'_>, unit: Entity, from: Point, to: Point) -> Point {
    if !sim.state().has_obstacles() {
        return to;
    }
    let query = sim.query();
    query.short_of_walls(query.walker(unit), from, to)
}
