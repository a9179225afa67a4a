//! Whose turn comes first when several teams act on one tick.
//!
//! In entity order the side that was spawned first would win every tie. So teams go in an order
//! that is drawn anew for each tick, and entity order holds only within one.

use alloc::vec::Vec;
use core::num::NonZeroU32;

use crate::num::chance;
use crate::sim::{Sim, actions};
use crate::state::rows::Identity;
use crate::state::{BATCH, State};

#[derive(Clone, Debug, Default)]
pub(super) struct Scratch {
    /// A team's rank, and below it an item's position.
    keys: Vec<u64>,
    indices: Vec<u32>,
}

/// Keeps these draws apart from those of formulas, and from the order of players.
const SALT: u64 = 0x7475_726e_7321;

fn applies(sim: &Sim<'_>) -> bool {
    sim.rules.edition.teams_take_turns && sim.state().has_several_teams()
}

/// Groups the items by the team of their entity, and keeps their order within each.
#[inline]
pub(super) fn sort_by_team<T>(sim: &mut Sim<'_>, items: &mut [T], index_of: impl Fn(&T) -> u32) {
    if items.len() < 2 || !applies(sim) {
        return;
    }
    let (state, keys) = (&sim.view.state, &mut sim.scratch.turns.keys);
    let rank = |item: &T| {
        let team = state.get::<Identity>(index_of(item)).map_or(0, |identity| identity.team);
        let drawn = chance::draw(state.clock.seed ^ SALT, state.tick(), team.into(), 0);
        drawn >> 48 << 16 | u64::from(team)
    };
    keys.extend((0..).zip(&*items).map(|(position, item)| rank(item) << 32 | position));
    keys.sort_unstable();
    permute(items, keys);
    keys.clear();
}

/// Moves to each place the item whose position is in the low half of that place's key.
fn permute<T>(items: &mut [T], keys: &mut [u64]) {
    for start in 0..items.len() {
        let mut at = start;
        loop {
            let from = core::mem::replace(&mut keys[at], at as u64) as u32 as usize;
            if from == start {
                break;
            }
            items.swap(at, from);
            at = from;
        }
    }
}

/// Visits the entities that `next_from` lists: it gives the lowest from an index on. One may have
/// stopped qualifying by the time that its turn comes.
#[inline]
pub(super) fn each(
    sim: &mut Sim<'_>,
    next_from: impl Fn(&Sim<'_>, u32) -> Option<u32>,
    prefetch: impl Fn(&State, &[u32]),
    mut visit: impl FnMut(&mut Sim<'_>, u32),
) {
    let mut visit = |sim: &mut Sim<'_>, index| {
        visit(sim, index);
        actions::run_urgent(sim);
    };
    if !applies(sim) {
        let mut cursor = sim.state().cursor();
        while let Some(index) =
            cursor.next(|from| next_from(sim, from), |batch| prefetch(sim.state(), batch))
        {
            visit(sim, index);
        }
        return;
    }
    let mut indices = core::mem::take(&mut sim.scratch.turns.indices);
    indices.extend(core::iter::successors(next_from(sim, 0), |&last| next_from(sim, last + 1)));
    sort_by_team(sim, &mut indices, |&index| index);
    for batch in indices.chunks(BATCH) {
        prefetch(sim.state(), batch);
        batch.iter().for_each(|&index| visit(sim, index));
    }
    indices.clear();
    sim.scratch.turns.indices = indices;
}

/// Whether this tick is the entity's, of every `interval`. By its index alone, the first to spawn
/// would always be the first to act.
#[inline]
pub(super) fn is_due(sim: &Sim<'_>, index: u32, interval: NonZeroU32) -> bool {
    let phase = match sim.rules.edition.teams_take_turns {
        true => (chance::mix(sim.state().clock.seed ^ SALT, index.into()) >> 32) as u32,
        false => index,
    };
    sim.now().abs_diff(phase) % interval == 0
}
