//! Phase 3: walkers, projectiles, auras.

mod aura;
mod flight;
mod launch;
mod push;
mod walk;

pub(super) use aura::Claim;

use super::Sim;
use crate::num::Point;
use crate::state::rows::{Push, Walk};

impl Sim<'_> {
    pub(super) fn move_all(&mut self) {
        let mut cursor = self.state().cursor();
        while let Some(index) = cursor
            .next(|from| self.next_mover(from), |batch| self.state().read_walkers_ahead(batch))
        {
            let Some(unit) = self.state().entity_at(index) else { continue };
            let pushed = self.carry_pushed(unit);
            self.walk(unit, pushed);
        }
        self.fly_projectiles();
        self.project_auras();
    }

    fn next_mover(&self, from: u32) -> Option<u32> {
        let walker = self.state().store::<Walk>().present().next_from(from);
        walker.into_iter().chain(self.state().store::<Push>().present().next_from(from)).min()
    }

    /// How far toward `to` the walls let something go.
    fn short_of_walls(&self, from: Point, to: Point) -> Point {
        self.state().walls().map_or(to, |walls| walls.stop_short(from, to))
    }
}
