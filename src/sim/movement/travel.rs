//! Keeping track of who has moved, and how far, for the rules that read it.

use crate::num::Point;
use crate::sim::Sim;
use crate::state::rows::{Moving, Travelled};
use crate::vocabulary::Tracked;

/// After one straight leg of a walk, a steer or a push.
#[inline]
pub(super) fn note_leg(sim: &mut Sim<'_>, index: u32, from: Point, to: Point) {
    if sim.rules.usage.tracks(Tracked::Moving) && from != to {
        sim.scratch.movement.moved.insert(index);
    }
    if sim.rules.usage.tracks(Tracked::Travelled) && from != to {
        let so_far = sim.state().get::<Travelled>(index).map(|row| row.distance);
        sim.view
            .state
            .put(index, Travelled { distance: so_far.unwrap_or_default() + from.distance(to) });
    }
}

/// Writes only for those who have set off or stopped.
pub(super) fn note_who_moved(sim: &mut Sim<'_>) {
    let (state, moved) = (&mut sim.view.state, &mut sim.scratch.movement.moved);
    let mut next = 0;
    while let Some(index) = state.store::<Moving>().present().next_from(next) {
        next = index + 1;
        match moved.contains(index) {
            true => moved.remove(index),
            false => state.remove::<Moving>(index),
        }
    }
    moved.iter().for_each(|index| state.put(index, Moving {}));
    moved.clear();
}
