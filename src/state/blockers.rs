//! Finding the units that are in the way, and keeping the meshes that go round them.

use super::rows::{Blocker, Terrain};
use super::{IndexSet, Meshes, State, Store};
use crate::codec::{Field, row_hash};
use crate::num::{Num, Point};
use crate::rules::tables::{Blocks, UnitWall};
use crate::space::{Bounds, Entry, Exclusions, SpatialIndex, TeamFilter, Wall};

#[derive(Clone, Debug, Default)]
pub(super) struct Blockers {
    /// The entities whose kind is solid or a wall.
    solid_or_wall: IndexSet,
    tree: SpatialIndex,
    digests: Digests,
    pub meshes: Meshes,
}

/// Hashes of what stands. They are functions of the rows, so a row may hold them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Digests {
    pub terrain: u64,
    pub walls: u64,
    pub bodies: u64,
}

impl State {
    pub(crate) fn solid_or_wall(&self) -> &IndexSet {
        &self.indexes.blockers.solid_or_wall
    }

    pub(crate) fn has_blockers(&self) -> bool {
        !self.store::<Blocker>().present().is_empty()
    }

    /// Whether a walk may have anything to go round.
    pub(crate) fn has_obstacles(&self) -> bool {
        self.walls().is_some() || self.has_blockers()
    }

    pub(super) fn digests(&self) -> Digests {
        self.indexes.blockers.digests
    }

    /// It changes when a wall that stops walks does, and with `bodies` when a fixed body does.
    pub(crate) fn obstacles_digest(&self, bodies: bool) -> u64 {
        let digests = self.digests();
        digests.terrain ^ digests.walls ^ if bodies { digests.bodies } else { 0 }
    }

    /// The wall that the entity at `index` is, if it blocks this.
    pub(crate) fn unit_wall(&self, index: u32, what: Blocks) -> Option<(Wall, &UnitWall)> {
        let kind = self.unit(index)?.wall.as_ref().filter(|kind| kind.blocks.contains(&what))?;
        Some((self.get::<Blocker>(index)?.wall?, kind))
    }

    pub(crate) fn all_blockers(&self) -> impl Iterator<Item = (u32, &Blocker)> {
        self.store::<Blocker>().rows()
    }

    /// Visits, in no order, each that may come within `reach` of a segment.
    #[inline]
    pub(crate) fn each_blocker_near(
        &self,
        [from, to]: [Point; 2],
        reach: Num,
        mut visit: impl FnMut(u32, &Blocker),
    ) {
        if !self.has_blockers() {
            return;
        }
        let (tree, bounds) = (&self.indexes.blockers.tree, Bounds::between(from, to).grown(reach));
        let may_hold = |centres: Bounds, widest| centres.grown(widest).overlaps(bounds);
        let all = bounds.grown(tree.widest());
        tree.each_in(all, TeamFilter::Any, Exclusions::NONE, may_hold, |entry| {
            if bounds.grown(entry.radius).holds(entry.position) {
                self.get::<Blocker>(entry.index).into_iter().for_each(|it| visit(entry.index, it));
            }
        });
    }

    /// After a write to its birth.
    pub(super) fn index_kind(&mut self, index: u32) {
        let is = self.unit(index).is_some_and(|unit| unit.solid || unit.wall.is_some());
        self.indexes.blockers.solid_or_wall.set(index, is);
    }

    pub(super) fn index_terrain(&mut self) {
        let digest = self.get::<Terrain>(0).map_or(0, |it| it.digest(self.rules.tables()));
        self.indexes.blockers.digests.terrain = digest;
    }

    pub(super) fn index_blocker(&mut self, index: u32, old: Option<&Blocker>) {
        let (new, rules) = (self.get::<Blocker>(index).copied(), self.rules.tables());
        let blockers = &mut self.indexes.blockers;
        for row in old.into_iter().chain(&new) {
            let hash = |digest: u64| row_hash(0, index.into(), digest);
            blockers.digests.walls ^= row.wall.map_or(0, |wall| hash(wall.digest(rules)));
            blockers.digests.bodies ^= row.body.map_or(0, |_| hash(row.digest(rules)));
        }
        blockers.tree.remove(index);
        if let Some(row) = new {
            let ends = row.wall.into_iter().flat_map(|wall| [wall.from, wall.to]);
            let radius = ends.map(|end| row.at.distance(end) + Num::ONE).chain(row.body).max();
            let radius = radius.unwrap_or_default();
            blockers.tree.insert(Entry { position: row.at, radius, index, team: 0 });
        }
    }
}
