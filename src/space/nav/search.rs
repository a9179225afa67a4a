//! The way for one walker: a flood that heads for it.

use super::beams::Beam;
use super::cone::Cone;
use super::flood::{Aim, Flood, Queue, Turn};
use super::locate::Place;
use super::plane::Xy;
use super::tiles::Tiles;
use super::way::Found;

/// Buffers for [`NavMesh::path`](super::NavMesh::path). Nothing in them affects an answer.
#[derive(Clone, Debug, Default)]
pub(crate) struct Search {
    flood: Flood,
    queue: Queue,
}

/// The shortest way yet for a walker.
pub(super) struct Walker {
    pub place: Place,
    pub length: i64,
    pub first: Option<u32>,
}

impl Walker {
    pub fn new(place: Place) -> Self {
        Self { place, length: i64::MAX, first: None }
    }

    /// Considers what a turn sees of its cell. Of two ways of one length it keeps that with the earlier turn,
    /// so the order in which it is shown them does not matter.
    #[inline]
    pub fn consider(&mut self, cone: &Cone, index: u32, turn: &Turn) {
        let way = self.place.at - turn.at;
        if turn.length <= self.length && cone.holds(way) {
            let length = turn.length.saturating_add(way.quick_length());
            if self.first.is_none_or(|first| (length, index) < (self.length, first)) {
                (self.length, self.first) = (length, Some(index));
            }
        }
    }

    pub fn found<'a>(&self, flood: &'a Flood) -> Option<Found<'a>> {
        Some(Found { entry: self.place.at, first: self.first?, turns: &flood.turns })
    }
}

impl Aim for Walker {
    fn target(&self) -> Option<Xy> {
        Some(self.place.at)
    }

    #[inline]
    fn enter(&mut self, _: &Tiles, beam: &Beam, index: u32, turn: &Turn) {
        if beam.cell == self.place.cell {
            self.consider(&beam.cone, index, turn);
        }
    }
}

impl Search {
    pub(super) fn find(&mut self, tiles: &Tiles, entry: Place, goal: Xy) -> Option<Found<'_>> {
        let source = tiles.arrival(goal, tiles.component(entry.cell))?;
        self.flood.clear(tiles);
        self.flood.start(&mut self.queue, source);
        let (mut walker, mut limit) = (Walker::new(entry), i64::MAX);
        while self.flood.advance(tiles, &mut self.queue, &mut walker, limit) {
            limit = walker.length;
        }
        walker.found(&self.flood)
    }
}
