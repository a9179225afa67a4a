//! The limits on how much one tick may do.

use crate::sim::Sim;
use crate::state::Event;
use crate::vocabulary::{EventKind, Limit};

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Budget {
    pub steps: u32,

    /// The depth of the action that is running, or 0.
    pub depth: u32,
    /// How many lists of actions are running inside one another.
    pub nesting: u32,
    /// A bit for each limit that has been reported.
    reported: u8,
}

pub(super) fn renew(sim: &mut Sim<'_>) {
    sim.scratch.budget = Budget::default();
    sim.scratch.search.candidates = Default::default();
}

/// Takes one step from the tick's budget, if there is one left.
#[inline]
pub(crate) fn spend_step(sim: &mut Sim<'_>) -> bool {
    let allowed = sim.scratch.budget.steps < sim.rules.game.limits.steps;
    sim.scratch.budget.steps += u32::from(allowed);
    check(sim, allowed, Limit::Steps)
}

/// Gives back `allowed`, and reports the limit if it is false.
#[inline]
pub(crate) fn check(sim: &mut Sim<'_>, allowed: bool, limit: Limit) -> bool {
    if !allowed {
        report(sim, limit);
    }
    allowed
}

#[cold]
fn report(sim: &mut Sim<'_>, limit: Limit) {
    if !has_reported(sim, limit) {
        sim.scratch.budget.reported |= 1 << limit as u8;
        sim.view.events.push(Event::new(EventKind::Limit, None, None).named(limit));
    }
}

#[inline]
pub(crate) fn has_reported(sim: &Sim<'_>, limit: Limit) -> bool {
    sim.scratch.budget.reported & 1 << limit as u8 != 0
}
