//! Brings the ends of a way onto the mesh, and tests straight legs.

use core::cell::Cell;

use super::obstacle::{MIN_CLEARANCE, Obstacle};
use super::plane::{Rect, Xy};
use super::tile::CellId;
use super::tiles::Tiles;
use crate::num::Num;

/// How far a body looks for a way out of a clearance, in multiples of that clearance. The near look
/// is nearly always enough. The far one serves a wedge of 2 degrees, and bounds the cost of a trap.
const EXIT_RANGES: [i64; 2] = [2, 64];

/// A point, and the cell that surrounds it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Place {
    pub at: Xy,
    pub cell: CellId,
}

impl Tiles {
    /// Whether the body keeps its clearance all along a leg.
    pub fn is_clear(&self, from: Xy, to: Xy) -> bool {
        !self.any_along(from, to, |obstacle| obstacle.obstructs(self.body, from, to))
    }

    fn any_along(&self, from: Xy, to: Xy, test: impl Fn(&Obstacle) -> bool) -> bool {
        let leg = Rect::between(from, to);
        let in_tile = |slot| {
            let tile = &self.slot(slot).tile;
            tile.boxes.iter().zip(&tile.obstacles).any(|(bounds, it)| bounds.meets(leg) && test(it))
        };
        // The start's own tile often settles it, and is found with fewer tests.
        let (node, square) = self.root.around(Rect::WORLD, leg);
        let own = node.slot_at(square, from);
        let enters = |square: Rect| square.meets_segment(from, to);
        in_tile(own) || node.any(square, from, &enters, &mut |it| it != own && in_tile(it))
    }

    fn place(&self, at: Xy) -> Option<Place> {
        let slot = self.slot_at(at);
        let cells = &self.slot(slot).tile.cells;
        let to_the_left = &cells[..cells.partition_point(|cell| cell.x[0] < at.x)];
        let index = to_the_left.iter().rposition(|cell| at.x < cell.x[1] && cell.surrounds(at))?;
        Some(Place { at, cell: CellId { slot, index: index as u32 } })
    }

    /// Where a body at `from` joins the mesh without crossing a wall.
    pub fn entry(&self, from: Xy, goal: Xy) -> Option<Place> {
        self.place(from).or_else(|| self.exit(from, goal))
    }

    fn exit(&self, from: Xy, goal: Xy) -> Option<Place> {
        let obstacles = &self.slot(self.slot_at(from)).tile.obstacles;
        let around =
            obstacles.iter().filter(|it| it.may_reach(self.body, Rect::between(from, from)));
        let clearance = around.clone().map(|it| it.clearance(self.body)).max().unwrap_or(0);
        // On a wall both sides are as near, so the goal's side is given a start.
        let is_on_wall = around.clone().any(|obstacle| obstacle.passes_through(from));
        let lean = (goal - from)
            .scaled(MIN_CLEARANCE / 2, (goal - from).quick_length().max(MIN_CLEARANCE));
        let centre = if is_on_wall { from + lean } else { from };
        let is_open = |to| !self.any_along(from, to, |obstacle| obstacle.is_crossed(from, to));
        EXIT_RANGES.iter().find_map(|&times| {
            let range = times * clearance.max(Num::ratio(1, 64).to_bits());
            self.nearest(centre, i128::from(range).pow(2), None, is_open)
        })
    }

    /// The place in a component that is nearest to a goal.
    pub fn arrival(&self, goal: Xy, component: u32) -> Option<Place> {
        let own = self.place(goal).filter(|place| self.component(place.cell) == component);
        own.or_else(|| self.nearest(goal, i128::MAX, Some(component), |_| true))
    }

    /// Of places that are as near, the first in the order of the tree and then of the cells.
    fn nearest(
        &self,
        to: Xy,
        squared_range: i128,
        component: Option<u32>,
        accepts: impl Fn(Xy) -> bool,
    ) -> Option<Place> {
        let (least, mut best) = (Cell::new(squared_range), None);
        let may_beat = |bounds: Rect| bounds.squared_distance(to) < least.get();
        self.root.any(Rect::WORLD, to, &may_beat, &mut |slot| {
            if component.is_some_and(|it| !self.components_in(slot).contains(&it)) {
                return false;
            }
            for (index, shape) in (0..).zip(&self.slot(slot).tile.cells) {
                let cell = CellId { slot, index };
                if may_beat(shape.bounds())
                    && component.is_none_or(|it| it == self.component(cell))
                    && let Some(at) = shape.nearest(to)
                    && (at - to).squared() < least.get()
                    && accepts(at)
                {
                    least.set((at - to).squared());
                    best = Some(Place { at, cell });
                }
            }
            false
        });
        best
    }
}
