//! The search. It spreads from the end of a way, so that each turn points to the next one.
//!
//! As in Polyanya, cones of rays are followed from cell to cell, the most promising first. A cone
//! that meets a corner at a tangent makes it a turn, and each turn sends out its own tangents once.
//! Ties go to the task that was made first, and tasks are made in the order of a cell's corners and
//! portals, which the obstacles alone decide.

use alloc::collections::BinaryHeap;
use alloc::vec::Vec;
use core::cmp::Reverse;

use arrayvec::ArrayVec;

use super::beams::{Beam, Beams};
use super::cone::Cone;
use super::locate::Place;
use super::marks::Marks;
use super::obstacle::MIN_CLEARANCE;
use super::outline::Corner;
use super::plane::{Rect, Xy};
use super::tile::CellId;
use super::tiles::Tiles;

/// Tasks, by the least length that a way through each could have.
pub(super) type Queue = BinaryHeap<Reverse<(i64, u32)>>;

/// A point with a known way to the source.
#[derive(Clone, Copy, Debug)]
pub(super) struct Turn {
    pub at: Xy,
    /// Of the way from here.
    pub length: i64,
    /// The source has none.
    pub next: Option<u32>,
    /// The last turn before the source, or the source itself.
    pub last: u32,
}

#[derive(Clone, Copy, Debug)]
enum Task {
    /// Carries a run of `waiting` across their tile.
    Cross { turn: u32, beams: [u32; 2] },
    /// Sends out a turn's tangents. It is at a corner of this cell's tile.
    Round { turn: u32, cell: CellId, corner: u32, anticlockwise: bool },
}

/// What a flood is for.
pub(super) trait Aim {
    /// The point that it heads for, if there is one.
    fn target(&self) -> Option<Xy>;
    /// Called for each cell that a turn sees into.
    fn enter(&mut self, tiles: &Tiles, beam: &Beam, index: u32, turn: &Turn);
}

/// The shortest ways yet from a corner.
#[derive(Clone, Copy, Debug)]
struct Visit {
    /// In any direction. No shortest way passes the corner with more than this still to go.
    any: i64,
    /// Along a tangent, clockwise and anticlockwise. It is `DONE` once that has been sent out.
    passing: [i64; 2],
}

const DONE: i64 = -1;

impl Default for Visit {
    fn default() -> Self {
        Self { any: i64::MAX, passing: [i64::MAX; 2] }
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Flood {
    pub turns: Vec<Turn>,
    tasks: Vec<Task>,
    waiting: Vec<Beam>,
    visits: Marks<Visit>,
    beams: Beams,
}

/// More than the rounding of all the legs of a way of this length.
pub(super) fn with_slack(length: i64) -> i64 {
    length.saturating_add((length >> 24) + MIN_CLEARANCE)
}

impl Flood {
    pub fn clear(&mut self, tiles: &Tiles) {
        self.turns.clear();
        self.tasks.clear();
        self.waiting.clear();
        self.visits.clear(tiles.corner_count);
    }

    /// Sources in different components may share a flood, each with a queue of its own.
    pub fn start(&mut self, queue: &mut Queue, source: Place) {
        let turn = self.turns.len() as u32;
        self.turns.push(Turn { at: source.at, length: 0, next: None, last: turn });
        queue.clear();
        for cone in Cone::QUADRANTS {
            let first = self.waiting.len() as u32;
            self.waiting.push(Beam { cell: source.cell, cone });
            self.push(queue, 0, Task::Cross { turn, beams: [first, first + 1] });
        }
    }

    /// Does the next task, unless no way through it could be as short as `limit`.
    pub fn advance(
        &mut self,
        tiles: &Tiles,
        queue: &mut Queue,
        aim: &mut impl Aim,
        limit: i64,
    ) -> bool {
        let Some(&Reverse((_, task))) = queue.peek().filter(|next| next.0.0 <= limit) else {
            return false;
        };
        queue.pop();
        match self.tasks[task as usize] {
            Task::Cross { turn, beams: [first, end] } => {
                // They left in the order of their cells, and the last is the quickest to add first.
                let beams = self.waiting[first as usize..end as usize].iter().rev();
                beams.for_each(|&beam| self.beams.add(beam));
                self.cross(tiles, queue, aim, turn);
            }
            Task::Round { turn, cell, corner, anticlockwise } => {
                let slot = tiles.slot(cell.slot);
                if self.settle(slot.first_corner + corner, anticlockwise, turn) {
                    let corner = &slot.tile.corners[corner as usize];
                    for cell in cells_around(tiles, cell, corner.at) {
                        self.beams.add(Beam { cell, cone: Cone::tangents(corner, anticlockwise) });
                        self.cross(tiles, queue, aim, turn);
                    }
                }
            }
        }
        true
    }

    fn push(&mut self, queue: &mut Queue, least: i64, task: Task) {
        queue.push(Reverse((least, self.tasks.len() as u32)));
        self.tasks.push(task);
    }

    /// Whether a turn is still the best way past its corner. If so, no other will be.
    fn settle(&mut self, corner: u32, anticlockwise: bool, turn: u32) -> bool {
        let (length, mut visit) =
            (self.turns[turn as usize].length, self.visits.get(corner).unwrap_or_default());
        let passing = &mut visit.passing[usize::from(anticlockwise)];
        let is_best = *passing == length && length <= with_slack(visit.any);
        if is_best {
            *passing = DONE;
            self.visits.set(corner, visit);
        }
        is_best
    }

    /// Carries the beams across their tile, and makes a task for each tile that they go on to.
    fn cross(&mut self, tiles: &Tiles, queue: &mut Queue, aim: &mut impl Aim, turn: u32) {
        let from = self.turns[turn as usize];
        while let Some(beam) = self.beams.next(tiles, from.at) {
            aim.enter(tiles, &beam, turn, &from);
            let slot = tiles.slot(beam.cell.slot);
            for &corner in slot.tile.cell_corners.get(beam.cell.index) {
                let shape = &slot.tile.corners[corner as usize];
                if beam.cone.holds(shape.at - from.at)
                    && let Some((length, anticlockwise)) =
                        self.meet(slot.first_corner + corner, shape, &from)
                {
                    let new = self.turns.len() as u32;
                    let last = if from.next.is_none() { new } else { from.last };
                    self.turns.push(Turn { at: shape.at, length, next: Some(turn), last });
                    let rest = aim.target().map_or(0, |target| (target - shape.at).quick_length());
                    let task = Task::Round { turn: new, cell: beam.cell, corner, anticlockwise };
                    self.push(queue, length.saturating_add(rest), task);
                }
            }
        }
        let mut first = self.waiting.len() as u32;
        while let Some((cone, portal)) = self.beams.take_leavers(&mut self.waiting) {
            let rest = match aim.target() {
                Some(target) => cone.distance_by(from.at, &portal, target),
                None => cone.distance_by(from.at, &portal, from.at) / 2,
            };
            let end = self.waiting.len() as u32;
            self.push(
                queue,
                from.length.saturating_add(rest),
                Task::Cross { turn, beams: [first, end] },
            );
            first = end;
        }
    }

    /// Notes that a turn sees a corner. If that is the best way past it yet, gives its length and
    /// whether it is anticlockwise.
    #[inline]
    fn meet(&mut self, number: u32, corner: &Corner, from: &Turn) -> Option<(i64, bool)> {
        let (way, mut visit) = (corner.at - from.at, self.visits.get(number).unwrap_or_default());
        // Comparing squares spares most roots.
        let spare = i128::from(with_slack(visit.any) - from.length);
        if spare < 0 || way.squared() > spare * spare {
            return None;
        }
        let length = from.length.saturating_add(way.quick_length());
        // A tangent has the outline on one side. Both are 0 only at the corner itself.
        let (before, after) = (corner.before.cross(way), way.cross(corner.after));
        let anticlockwise = before >= 0 && after >= 0;
        let is_tangent = anticlockwise != (before <= 0 && after <= 0);
        let passing = &mut visit.passing[usize::from(anticlockwise)];
        let is_best = is_tangent && length < *passing;
        if is_best {
            *passing = length;
        }
        self.visits.set(number, Visit { any: visit.any.min(length), ..visit });
        is_best.then_some((length, anticlockwise))
    }
}

/// The cells that have a point on their border, given one of them.
fn cells_around(tiles: &Tiles, first: CellId, point: Xy) -> ArrayVec<CellId, 8> {
    let mut cells = ArrayVec::from_iter([first]);
    let mut next = 0;
    while let Some(&cell) = cells.get(next) {
        for portal in tiles.portals(cell) {
            let is_on_it = Rect::between(portal.right, portal.left).holds(point);
            if is_on_it && !cells.contains(&portal.to) && !cells.is_full() {
                cells.push(portal.to);
            }
        }
        next += 1;
    }
    cells
}
