//! Shortest ways round obstacles, for a round body. It knows nothing of entities.
//!
//! Each obstacle is grown by the body's radius into a convex `outline`. The world is a quadtree of
//! `tiles`, and a `sweep` cuts what the outlines leave of each into trapezoids. A `flood` follows
//! cones of rays through those, and turns only at the vertices of outlines. Those vertices are whole
//! numbers of bits, so every test of a ray is exact. Only where outlines cross is anything rounded,
//! and no shortest way turns there.

mod beams;
mod cell;
mod cone;
mod field;
mod flood;
mod groups;
mod locate;
mod marks;
mod obstacle;
mod outline;
mod plane;
mod search;
mod sweep;
mod tile;
mod tiles;
mod way;

use alloc::collections::BTreeMap;
use alloc::sync::Arc;
use alloc::vec::Vec;

pub(crate) use field::Field;
pub(crate) use obstacle::Obstacle;
use plane::Xy;
pub(crate) use search::Search;
use tiles::{Change, Tiles};
use way::Request;
pub(crate) use way::Way;

use crate::num::{Num, Point};

/// Where a body of one radius can go. Clones share their tiles.
///
/// An answer depends only on the radius, the ends, and which obstacles stood at the last
/// [`rebuild`](Self::rebuild). Ways stay within [`Point::LIMIT`], as bodies must.
#[derive(Clone, Debug)]
pub(crate) struct NavMesh {
    tiles: Tiles,
    /// How many there are of each.
    obstacles: Arc<BTreeMap<Obstacle, u32>>,
    /// Those that have come or gone since the tiles were built, and whether they came.
    pending: BTreeMap<Obstacle, bool>,
    revision: u64,
}

impl NavMesh {
    pub(crate) fn new(body_radius: Num) -> Self {
        let tiles = Tiles::new(obstacle::radius_bits(body_radius));
        Self { tiles, obstacles: Arc::default(), pending: BTreeMap::new(), revision: 0 }
    }

    /// An obstacle that is inserted twice stands until it is removed twice.
    pub(crate) fn insert(&mut self, obstacle: Obstacle) {
        let count = Arc::make_mut(&mut self.obstacles).entry(obstacle).or_default();
        *count += 1;
        if *count == 1 {
            self.note(obstacle, true);
        }
    }

    /// Does nothing if there is no such obstacle.
    pub(crate) fn remove(&mut self, obstacle: Obstacle) {
        let obstacles = Arc::make_mut(&mut self.obstacles);
        let Some(count) = obstacles.get_mut(&obstacle) else { return };
        *count -= 1;
        if *count == 0 {
            obstacles.remove(&obstacle);
            self.note(obstacle, false);
        }
    }

    /// Coming and going alternate, so a second change cancels the first.
    fn note(&mut self, obstacle: Obstacle, comes: bool) {
        if self.pending.remove(&obstacle).is_none() {
            self.pending.insert(obstacle, comes);
        }
    }

    /// Rebuilds the tiles that the edits since the last time reach into.
    pub(crate) fn rebuild(&mut self) {
        if !self.pending.is_empty() {
            let changes: Vec<Change> = core::mem::take(&mut self.pending).into_iter().collect();
            self.tiles.apply(&changes);
            self.revision += 1;
        }
    }

    /// Whether the body keeps its radius clear of every obstacle all along a straight leg.
    pub(crate) fn is_clear(&self, from: Point, to: Point) -> bool {
        self.tiles.is_clear(Xy::of(from), Xy::of(to))
    }

    /// Replaces `corners` with those of a shortest way, without `from`. The last is where the way
    /// ends, so there is always one: for a body that can go nowhere, it is `from`.
    pub(crate) fn path(
        &self,
        search: &mut Search,
        from: Point,
        to: Point,
        corners: &mut Vec<Point>,
    ) -> Way {
        let request = Request { from: Xy::of(from), goal: Xy::of(to), max_corners: usize::MAX };
        self.answer(request, corners, |entry| search.find(&self.tiles, entry, request.goal))
    }

    /// Makes a field forget its work, and serve this mesh and goal. The work is left to `path_from`.
    pub(crate) fn begin_field(&self, field: &mut Field, goal: Point) {
        field.begin(&self.tiles, self.revision, Xy::of(goal));
    }

    /// As [`path`](Self::path) to the field's goal, but it may choose another of two equal ways.
    /// The field must have begun on this mesh. After a rebuild it begins again by itself.
    pub(crate) fn path_from(
        &self,
        field: &mut Field,
        from: Point,
        max_corners: usize,
        corners: &mut Vec<Point>,
    ) -> Way {
        if field.revision != Some(self.revision) {
            field.begin(&self.tiles, self.revision, field.goal);
        }
        let request = Request { from: Xy::of(from), goal: field.goal, max_corners };
        self.answer(request, corners, |entry| field.find(&self.tiles, entry))
    }

    fn answer<'a>(
        &self,
        request: Request,
        corners: &mut Vec<Point>,
        find: impl FnOnce(locate::Place) -> Option<way::Found<'a>>,
    ) -> Way {
        if self.tiles.is_clear(request.from, request.goal) {
            return request.straight(corners);
        }
        match self.tiles.entry(request.from, request.goal).and_then(find) {
            Some(found) => request.along(&self.tiles, &found, corners),
            None => request.stay(corners),
        }
    }
}

#[cfg(test)]
mod tests;
