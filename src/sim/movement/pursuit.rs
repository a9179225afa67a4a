//! Keeping a pursuer within range of a quarry that moves after it.
//!
//! Units move in entity order, so a pursuer can stop where its quarry was and be out of range by
//! the time that it tries to cast. It then takes the rest of its stride, once all have moved.

use alloc::vec::Vec;

use super::stride::Stride;
use super::{attach, walk};
use crate::host::Site;
use crate::num::{Num, Point};
use crate::sim::movement::list_index::ListIndex;
use crate::sim::{Sim, bots};
use crate::state::rows::Goal;
use crate::vocabulary::Entity;

#[derive(Clone, Debug, Default)]
pub(super) struct Scratch {
    stopped: Vec<Pursuer>,
    places: ListIndex,
    chain: Vec<(usize, Num)>,
}

#[derive(Clone, Copy, Debug)]
struct Pursuer {
    unit: Entity,
    quarry: Entity,
    /// Where the quarry was when the pursuer stopped.
    seen_at: Option<Point>,
    reach: Num,
    /// What is left of its stride, or 0 once its turn has come.
    left: Num,
    /// The range of the cast that it approached for. A bot has its priorities instead.
    range: Option<Num>,
}

impl Pursuer {
    /// Whether its quarry has moved out of reach since it stopped.
    #[inline(always)]
    fn is_left_behind(&self, sim: &mut Sim<'_>) -> bool {
        if sim.state().is_attached(self.quarry.index()) {
            attach::carry_early(sim, self.quarry);
        }
        sim.state().body(self.quarry.index()).position != self.seen_at && {
            let query = sim.query();
            let sites = query.site(self.unit).zip(query.site(self.quarry));
            sites.is_some_and(|(here, there)| !query.in_range(here, there, self.reach))
        }
    }
}

/// Notes a unit that has stopped within reach.
#[inline(always)]
pub(super) fn note(
    sim: &mut Sim<'_>,
    unit: Entity,
    quarry: Site,
    reach: Num,
    left: Num,
    range: Option<Num>,
) {
    let seen_at = quarry.position;
    if let Some(quarry) =
        quarry.entity.filter(|_| left > Num::ZERO && sim.view.corrections.pursuers_catch_up)
    {
        sim.scratch.movement.pursuit.stopped.push(Pursuer {
            unit,
            quarry,
            seen_at,
            reach,
            left,
            range,
        });
    }
}

pub(super) fn catch_up(sim: &mut Sim<'_>) {
    let mut scratch = core::mem::take(&mut sim.scratch.movement.pursuit);
    if scratch.stopped.iter().any(|pursuer| pursuer.is_left_behind(sim)) {
        close_gaps(sim, &mut scratch);
    }
    scratch.stopped.clear();
    sim.scratch.movement.pursuit = scratch;
}

/// A pursuer that is another's quarry, or carries it, goes first, since it may move again.
fn close_gaps(sim: &mut Sim<'_>, Scratch { stopped, places, chain }: &mut Scratch) {
    stopped.sort_unstable_by_key(|pursuer| pursuer.unit.index());
    places.fill(stopped, |pursuer| pursuer.unit);
    for first in 0..stopped.len() {
        let mut next = Some(first);
        while let Some(at) = next.filter(|&at| stopped[at].left > Num::ZERO) {
            chain.push((at, core::mem::take(&mut stopped[at].left)));
            let mover = attach::with_hosts(sim.state(), stopped[at].quarry).last();
            next = mover.and_then(|mover| places.find(mover, stopped, |pursuer| pursuer.unit));
        }
        while let Some((at, left)) = chain.pop() {
            if stopped[at].is_left_behind(sim) {
                close_gap(sim, Pursuer { left, ..stopped[at] });
            }
        }
    }
}

fn close_gap(sim: &mut Sim<'_>, pursuer: Pursuer) -> Option<()> {
    let Pursuer { unit, quarry, reach, left, range, .. } = pursuer;
    let query = &mut sim.query();
    let (here, there) = (query.site(unit)?, query.site(quarry)?);
    let range = range.or_else(|| bots::shortest_range(query, unit, quarry, reach))?;
    if !query.in_range(here, there, range) {
        let (goal, stride) =
            (Goal::Chase { quarry, reach, within: false }, &mut Stride::new(sim, unit, left));
        walk::step_within_reach(sim, goal, there, reach, stride);
    }
    Some(())
}
