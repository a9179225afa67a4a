//! What a game can ask about the ground: ways, lines and neighbours.

use alloc::vec::Vec;

use crate::host::View;
use crate::num::{Num, Point};
use crate::rules::tables::{Blocks, Relation};
use crate::sim::query::{Passer, Query, Side};
use crate::sim::search::{self, Search};
use crate::space::{self, Exclusions};
use crate::state::Draws;
use crate::vocabulary::Entity;

/// A shortest way for a body.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FoundPath {
    /// Where it turns, and last where it ends. The start is left out.
    pub points: Vec<Point>,
    /// How long it is.
    pub length: Num,
    /// False if it only gets as near as it can.
    pub reaches: bool,
}

/// Where a ray meets a wall.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RayHit {
    /// Just short of the wall, where a push would stop.
    pub point: Point,
    /// The unit that the wall is, if it is one.
    pub unit: Option<Entity>,
}

/// These use the world's own geometry, whatever a [`Game`](crate::Game) overrides. A unit that is a
/// wall for only one relation is passed by, since they are asked for nobody.
impl View {
    /// A shortest way that keeps `radius` clear of the walls, and of solid units with no speed.
    ///
    /// The world keeps a mesh for each radius that has walked, or that was given to
    /// [`World::prepare_paths`](crate::World::prepare_paths). For any other, each call builds one.
    pub fn path(
        &self,
        from: impl Into<Point>,
        to: impl Into<Point>,
        radius: impl Into<Num>,
    ) -> FoundPath {
        let (mut passable, mut points) = (Vec::new(), Vec::new());
        let walls: Vec<u32> = self.state.all_blockers().map(|(index, _)| index).collect();
        self.ask(|query| query.list_passable(nobody(Blocks::Walk), &walls, &mut passable));
        passable.retain(|&index| self.state.unit_wall(index, Blocks::Walk).is_some());
        let mesh = self.state.mesh_for_once(radius.into(), &passable);
        let (from, to) = (from.into().clamped(), to.into().clamped());
        let way = mesh.path(&mut space::Search::default(), from, to, &mut points);
        FoundPath { points, length: way.length, reaches: way.reaches }
    }

    /// The first wall between two points that blocks `what`.
    pub fn ray_cast(
        &self,
        from: impl Into<Point>,
        to: impl Into<Point>,
        what: Blocks,
    ) -> Option<RayHit> {
        let (from, to) = (from.into().clamped(), to.into().clamped());
        self.ask(|query| {
            let (_, index) = query.first_wall(nobody(what), from, to)?;
            let unit = index.and_then(|index| self.state.entity_at(index));
            Some(RayHit { point: query.short_of_walls(nobody(what), from, to), unit })
        })
    }

    /// The living whom a selector with this centre and radius would find, nearest first.
    pub fn within(&self, centre: impl Into<Point>, radius: impl Into<Num>) -> Vec<Entity> {
        let (centre, mut found) = (centre.into().clamped().into(), Vec::new());
        let search = Search::around(centre, Some(radius.into()), NOBODY, Relation::Any);
        self.ask(|query| search::gather(query, &search, Exclusions::NONE, &mut found));
        found.sort_unstable();
        found.into_iter().map(|found| found.entity).collect()
    }

    fn ask<T>(&self, ask: impl FnOnce(&Query<'_, '_>) -> T) -> T {
        ask(&Query::new(self.rules().tables(), self, &(), &mut Draws::default(), self.tick()))
    }
}

const NOBODY: Side = Side { entity: None, team: 0 };

fn nobody(what: Blocks) -> Passer {
    Passer { what, side: NOBODY, toward: None }
}
