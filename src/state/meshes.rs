//! The navigation meshes, one for each size of body. They are a cache: each is brought up to date
//! when it is asked for, by the difference between what it has and what stands.

use alloc::collections::BTreeMap;
use alloc::sync::Arc;
use alloc::vec::Vec;

use super::State;
use super::blockers::Digests;
use crate::num::Num;
use crate::rules::tables::Blocks;
use crate::space::{NavMesh, Obstacle, Wall};

#[derive(Clone, Debug, Default)]
pub(crate) struct Meshes(BTreeMap<Num, ForSize>);

#[derive(Clone, Debug)]
struct ForSize {
    /// With every wall that stops anybody's walk.
    mesh: Arc<NavMesh>,
    digests: Digests,
    /// What the mesh has, sorted.
    terrain: Arc<[Obstacle]>,
    units: Arc<[Obstacle]>,
    /// The mesh without some units' walls, for those who may pass them.
    without: Vec<(Vec<u32>, Arc<NavMesh>)>,
}

fn obstacle_of(wall: Wall) -> Obstacle {
    Obstacle::new(wall.from, wall.to, Num::ZERO)
}

impl ForSize {
    fn new(radius: Num) -> Self {
        Self {
            mesh: Arc::new(NavMesh::new(radius)),
            digests: Digests::default(),
            terrain: [].into(),
            units: [].into(),
            without: Vec::new(),
        }
    }

    fn update(&mut self, state: &State) {
        let digests = state.digests();
        if digests == self.digests {
            return;
        }
        let mesh = Arc::make_mut(&mut self.mesh);
        if digests.terrain != self.digests.terrain {
            let walls = state.walls().map_or(&[][..], |walls| walls.as_slice());
            replace(mesh, &mut self.terrain, walls.iter().copied().map(obstacle_of).collect());
        }
        let units = state.all_blockers().flat_map(|(index, row)| {
            let wall = state.unit_wall(index, Blocks::Walk).map(|(wall, _)| obstacle_of(wall));
            wall.into_iter().chain(row.body.map(|radius| Obstacle::new(row.at, row.at, radius)))
        });
        replace(mesh, &mut self.units, units.collect());
        mesh.rebuild();
        self.digests = digests;
        self.without.clear();
    }

    fn mesh_without(&mut self, state: &State, passable: &[u32]) -> Arc<NavMesh> {
        if passable.is_empty() {
            return self.mesh.clone();
        }
        if let Some((_, mesh)) = self.without.iter().find(|known| known.0 == passable) {
            return mesh.clone();
        }
        let mut mesh = NavMesh::clone(&self.mesh);
        let walls = passable.iter().filter_map(|&index| state.unit_wall(index, Blocks::Walk));
        walls.for_each(|(wall, _)| mesh.remove(obstacle_of(wall)));
        mesh.rebuild();
        let mesh = Arc::new(mesh);
        self.without.push((passable.to_vec(), mesh.clone()));
        mesh
    }
}

/// Edits the mesh by the difference between two lists.
fn replace(mesh: &mut NavMesh, had: &mut Arc<[Obstacle]>, mut wanted: Vec<Obstacle>) {
    wanted.sort_unstable();
    surplus(had, &wanted).for_each(|obstacle| mesh.remove(obstacle));
    surplus(&wanted, had).for_each(|obstacle| mesh.insert(obstacle));
    *had = wanted.into();
}

/// What one sorted list has more often than another.
fn surplus<'a>(list: &'a [Obstacle], other: &'a [Obstacle]) -> impl Iterator<Item = Obstacle> {
    let mut other = other.iter().peekable();
    list.iter().copied().filter(move |item| {
        while other.next_if(|&next| next < item).is_some() {}
        other.next_if_eq(&item).is_none()
    })
}

impl State {
    /// The mesh for a body that may pass the walls of the units at `passable`.
    pub(crate) fn mesh(&mut self, radius: Num, passable: &[u32]) -> Arc<NavMesh> {
        let mut meshes = core::mem::take(&mut self.indexes.blockers.meshes);
        let for_size = meshes.0.entry(radius).or_insert_with(|| ForSize::new(radius));
        for_size.update(self);
        let mesh = for_size.mesh_without(self, passable);
        self.indexes.blockers.meshes = meshes;
        mesh
    }

    /// The same, but whatever has to be built is not kept.
    pub(crate) fn mesh_for_once(&self, radius: Num, passable: &[u32]) -> Arc<NavMesh> {
        let known = self.indexes.blockers.meshes.0.get(&radius).cloned();
        let mut for_size = known.unwrap_or_else(|| ForSize::new(radius));
        for_size.update(self);
        for_size.mesh_without(self, passable)
    }
}
