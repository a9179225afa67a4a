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

use super::cone::Cone;
use super::locate::Place;
use super::marks::Marks;
use super::obstacle::HAIR;
use super::plane::{Rect, Xy};
use super::tile::{CellId, Portal};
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

/// What a turn sees of a cell.
#[derive(Clone, Copy, Debug)]
pub(super) struct Beam {
    pub turn: u32,
    pub cell: CellId,
    pub cone: Cone,
}

#[derive(Clone, Copy, Debug)]
enum Task {
    Follow(Beam),
    /// The beam is the turn's tangents, and `pass` is its index in `passes`.
    Turn {
        beam: Beam,
        pass: u32,
    },
}

/// What a flood is for.
pub(super) trait Aim {
    /// The point that it heads for, if there is one.
    fn target(&self) -> Option<Xy>;
    fn enter(&mut self, tiles: &Tiles, beam: &Beam, turn: &Turn);
}

/// The best way yet past a corner, in one direction.
#[derive(Clone, Copy, Debug, Default)]
struct Pass {
    length: i64,
    is_final: bool,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Flood {
    pub turns: Vec<Turn>,
    tasks: Vec<Task>,
    passes: Marks<Pass>,
    onward: Vec<(Beam, Portal)>,
}

/// More than the rounding of all the legs of a way of this length.
pub(super) fn with_slack(length: i64) -> i64 {
    length.saturating_add((length >> 24) + HAIR)
}

impl Flood {
    pub fn clear(&mut self, tiles: &Tiles) {
        self.turns.clear();
        self.tasks.clear();
        self.passes.clear(2 * tiles.corner_count);
    }

    /// Sources in different components may share a flood, each with a queue of its own.
    pub fn start(&mut self, queue: &mut Queue, source: Place) {
        let turn = self.turns.len() as u32;
        self.turns.push(Turn { at: source.at, length: 0, next: None, last: turn });
        queue.clear();
        for cone in Cone::QUADRANTS {
            self.push(queue, 0, Task::Follow(Beam { turn, cell: source.cell, cone }));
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
            Task::Follow(beam) => self.follow(tiles, queue, aim, beam),
            Task::Turn { beam, pass } => {
                let Turn { at, length, .. } = self.turns[beam.turn as usize];
                if self.passes.get(pass).is_some_and(|it| it.length == length)
                    && !self.is_beaten(pass, length)
                {
                    self.passes.set(pass, Pass { length, is_final: true });
                    for cell in cells_around(tiles, beam.cell, at) {
                        self.follow(tiles, queue, aim, Beam { cell, ..beam });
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

    /// Follows a beam until it ends or forks. It always moves away from its turn, so it does.
    fn follow(&mut self, tiles: &Tiles, queue: &mut Queue, aim: &mut impl Aim, mut beam: Beam) {
        let turn = self.turns[beam.turn as usize];
        loop {
            aim.enter(tiles, &beam, &turn);
            self.meet_corners(tiles, queue, aim.target(), &beam, &turn);
            self.find_onward(tiles, &beam, turn.at);
            let [(only, _)] = self.onward[..] else { break };
            beam = only;
        }
        while let Some((beam, portal)) = self.onward.pop() {
            let rest = match aim.target() {
                Some(target) => beam.cone.distance_by(turn.at, &portal, target),
                None => (Rect::between(portal.right, portal.left).nearest(turn.at) - turn.at)
                    .quick_length(),
            };
            self.push(queue, turn.length.saturating_add(rest), Task::Follow(beam));
        }
    }

    #[inline]
    fn find_onward(&mut self, tiles: &Tiles, beam: &Beam, apex: Xy) {
        self.onward.clear();
        for portal in tiles.portals(beam.cell) {
            if let Some(cone) = beam.cone.through(apex, portal) {
                self.onward.push((Beam { cone, cell: portal.to, ..*beam }, *portal));
            }
        }
        // A lone ray that another beam has too is dropped. It would double at each corner of a tile.
        let mut index = 0;
        while self.onward.len() > 1 && index < self.onward.len() {
            let cone = self.onward[index].0.cone;
            let holders = self.onward.iter().filter(|other| other.0.cone.holds(cone.right));
            if cone.is_ray() && holders.count() > 1 {
                self.onward.remove(index);
            } else {
                index += 1;
            }
        }
    }

    #[inline]
    fn meet_corners(
        &mut self,
        tiles: &Tiles,
        queue: &mut Queue,
        target: Option<Xy>,
        beam: &Beam,
        from: &Turn,
    ) {
        let slot = tiles.slot(beam.cell.slot);
        for &index in slot.tile.cell_corners.get(beam.cell.index) {
            let corner = &slot.tile.corners[index as usize];
            let (at, way) = (corner.at, corner.at - from.at);
            if !beam.cone.holds(way) {
                continue;
            }
            // A tangent has the outline on one side. Both are 0 only at the corner itself.
            let (before, after) = (corner.before.cross(way), way.cross(corner.after));
            let anticlockwise = before >= 0 && after >= 0;
            if anticlockwise == (before <= 0 && after <= 0) {
                continue;
            }
            let pass = 2 * (slot.first_corner + index) + u32::from(anticlockwise);
            let known = self.passes.get(pass);
            if known.is_some_and(|it| it.is_final) {
                continue;
            }
            let length = from.length.saturating_add(way.quick_length());
            if known.is_some_and(|it| it.length <= length) || self.is_beaten(pass, length) {
                continue;
            }
            self.passes.set(pass, Pass { length, is_final: false });
            let turn = self.turns.len() as u32;
            let last = if from.next.is_none() { turn } else { from.last };
            self.turns.push(Turn { at, length, next: Some(beam.turn), last });
            let beam = Beam { turn, cell: beam.cell, cone: Cone::tangents(corner, anticlockwise) };
            let rest = target.map_or(0, |target| (target - at).quick_length());
            self.push(queue, length.saturating_add(rest), Task::Turn { beam, pass });
        }
    }

    /// Whether the corner is reached sooner from the other direction.
    fn is_beaten(&self, pass: u32, length: i64) -> bool {
        self.passes.get(pass ^ 1).is_some_and(|other| with_slack(other.length) < length)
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
