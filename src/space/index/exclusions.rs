//! Entries that a run of searches has done with, so that later ones do not wade through them.

use alloc::vec::Vec;

use super::{Kind, NONE, SpatialIndex, Teams};

/// Valid for one index, for as long as that does not change. Clearing it costs nothing.
#[derive(Clone, Debug, Default)]
pub(crate) struct Exclusions {
    /// A mark counts only if it has this number.
    round: u32,
    entries: Vec<u32>,
    /// The teams that are left under each node.
    nodes: Vec<(u32, Teams)>,
}

impl Exclusions {
    pub(crate) const NONE: &'static Self =
        &Self { round: 0, entries: Vec::new(), nodes: Vec::new() };

    /// Call it before each run.
    pub(crate) fn clear(&mut self) {
        self.round = self.round.checked_add(1).unwrap_or_else(|| {
            self.entries.clear();
            self.nodes.clear();
            1
        });
    }

    #[inline]
    pub(crate) fn contains(&self, index: u32) -> bool {
        self.entries.get(index as usize) == Some(&self.round)
    }

    #[inline]
    fn mark(&mut self, index: u32) {
        debug_assert!(self.round > 0);
        if self.entries.len() <= index as usize {
            self.entries.resize(index as usize + 1, 0);
        }
        self.entries[index as usize] = self.round;
    }

    /// Lets searches skip these, and the nodes that have nothing left for them. It is quickest for
    /// entries in the order in which a search found them.
    pub(crate) fn prune(&mut self, tree: &SpatialIndex, indices: impl IntoIterator<Item = u32>) {
        self.nodes.resize(self.nodes.len().max(tree.nodes.capacity()), (0, Teams::EMPTY));
        let mut last = NONE;
        for index in indices {
            let leaf = tree.places.get(index as usize).map_or(NONE, |place| place.leaf);
            if leaf != last {
                self.recount(tree, core::mem::replace(&mut last, leaf));
            }
            self.mark(index);
        }
        self.recount(tree, last);
    }

    /// Works out which teams are left under a node, and then under those above it.
    fn recount(&mut self, tree: &SpatialIndex, mut at: u32) {
        while let Some(node) = tree.nodes.get(at as usize) {
            let left = match node.kind {
                Kind::Fork { children, .. } => {
                    self.teams(tree, children[0]).union(self.teams(tree, children[1]))
                }
                Kind::Leaf { bucket } => {
                    let left =
                        tree.buckets[bucket as usize].iter().filter(|it| !self.contains(it.index));
                    left.map(|entry| Teams::of(entry.team)).fold(Teams::EMPTY, Teams::union)
                }
            };
            if left == self.teams(tree, at) {
                return;
            }
            (self.nodes[at as usize], at) = ((self.round, left), node.parent);
        }
    }

    #[inline]
    pub(super) fn teams(&self, tree: &SpatialIndex, node: u32) -> Teams {
        match self.nodes.get(node as usize) {
            Some(&(round, teams)) if round == self.round => teams,
            _ => tree.nodes[node as usize].summary.teams,
        }
    }
}
