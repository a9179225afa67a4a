//! The ways for many walkers with one goal: a flood that remembers which beams entered each cell.
//!
//! It spreads only as far as the walkers so far have needed, but always by the same steps. A walker
//! is answered once every task that is left is longer than its way, rounding included. So whatever
//! others make it find later, or made it find before, cannot change that answer.

use alloc::vec::Vec;
use core::iter;

use arrayvec::ArrayVec;

use super::beams::Beam;
use super::cone::Cone;
use super::flood::{Aim, Flood, Queue, Turn, with_slack};
use super::locate::Place;
use super::marks::Marks;
use super::plane::Xy;
use super::search::Walker;
use super::tile::CellId;
use super::tiles::Tiles;
use super::way::Found;

/// The work that walkers with one goal share. See [`NavMesh::begin_field`](super::NavMesh::begin_field).
#[derive(Clone, Debug, Default)]
pub(crate) struct Field {
    pub(super) goal: Xy,
    /// Of the mesh when it began.
    pub(super) revision: Option<u64>,
    flood: Flood,
    seen: Seen,
    /// The components that walkers have been in. Each has its own nearest place to the goal.
    components: Vec<u32>,
    /// One for each of those, and then spares.
    queues: Vec<Queue>,
}

/// What each cell is seen by: a linked list of blocks, since one of single entries would miss the
/// cache at every step.
#[derive(Clone, Debug, Default)]
struct Seen {
    latest: Marks<u32>,
    blocks: Vec<Block>,
}

#[derive(Clone, Debug)]
struct Block {
    /// Each is a cone, and the turn that it is from.
    sights: ArrayVec<(Cone, u32), 8>,
    earlier: Option<u32>,
}

impl Seen {
    fn add(&mut self, tiles: &Tiles, beam: &Beam, turn: u32) {
        let (cell, sight) = (number(tiles, beam.cell), (beam.cone, turn));
        let earlier = self.latest.get(cell);
        if earlier.is_none_or(|it| self.blocks[it as usize].sights.try_push(sight).is_err()) {
            self.latest.set(cell, self.blocks.len() as u32);
            self.blocks.push(Block { sights: ArrayVec::from_iter([sight]), earlier });
        }
    }

    fn in_cell(&self, tiles: &Tiles, cell: CellId) -> impl Iterator<Item = &(Cone, u32)> {
        let block = |index: u32| &self.blocks[index as usize];
        let latest = self.latest.get(number(tiles, cell)).map(block);
        iter::successors(latest, move |it| it.earlier.map(block)).flat_map(|it| &it.sights)
    }
}

fn number(tiles: &Tiles, cell: CellId) -> u32 {
    tiles.slot(cell.slot).first_cell + cell.index
}

struct Everywhere<'a> {
    seen: &'a mut Seen,
    walker: Walker,
}

impl Aim for Everywhere<'_> {
    fn target(&self) -> Option<Xy> {
        None
    }

    #[inline]
    fn enter(&mut self, tiles: &Tiles, beam: &Beam, index: u32, turn: &Turn) {
        self.seen.add(tiles, beam, index);
        self.walker.enter(tiles, beam, index, turn);
    }
}

impl Field {
    pub(super) fn begin(&mut self, tiles: &Tiles, revision: u64, goal: Xy) {
        (self.goal, self.revision) = (goal, Some(revision));
        self.flood.clear(tiles);
        self.seen.latest.clear(tiles.cell_count);
        self.seen.blocks.clear();
        self.components.clear();
    }

    pub(super) fn find(&mut self, tiles: &Tiles, entry: Place) -> Option<Found<'_>> {
        let queue = self.queue_for(tiles, tiles.component(entry.cell))?;
        let mut walker = Walker::new(entry);
        for (cone, turn) in self.seen.in_cell(tiles, entry.cell) {
            walker.consider(cone, *turn, &self.flood.turns[*turn as usize]);
        }
        let mut limit = with_slack(walker.length);
        let mut aim = Everywhere { seen: &mut self.seen, walker };
        while self.flood.advance(tiles, &mut self.queues[queue], &mut aim, limit) {
            limit = with_slack(aim.walker.length);
        }
        aim.walker.found(&self.flood)
    }

    fn queue_for(&mut self, tiles: &Tiles, component: u32) -> Option<usize> {
        self.components.iter().position(|&it| it == component).or_else(|| {
            let (source, index) = (tiles.arrival(self.goal, component)?, self.components.len());
            self.components.push(component);
            self.queues.resize_with(self.queues.len().max(index + 1), Queue::new);
            self.flood.start(&mut self.queues[index], source);
            Some(index)
        })
    }
}
