//! Keeping the spatial index up with the rows.

use super::rows::Identity;
use super::{IndexSet, State};
use crate::num::Point;
use crate::space::{Entry, SpatialIndex};

/// The living and the dead are apart, so that no search for one meets the other. So are those that
/// cannot be targeted.
#[derive(Clone, Debug, Default)]
pub(super) struct Positions {
    trees: [SpatialIndex; 4],
    unplaced: IndexSet,
}

fn tree_of(dead: bool, targetable: bool) -> usize {
    usize::from(dead) + 2 * usize::from(!targetable)
}

impl State {
    #[inline]
    pub(crate) fn spatial_index(&self, dead: bool, targetable: bool) -> &SpatialIndex {
        &self.indexes.positions.trees[tree_of(dead, targetable)]
    }

    /// The entities that have no position.
    pub(crate) fn unplaced(&self) -> &IndexSet {
        &self.indexes.positions.unplaced
    }

    /// After a write to its body.
    #[inline]
    pub(super) fn index_move(&mut self, index: u32, to: Option<Point>) {
        let trees = &mut self.indexes.positions.trees;
        match to {
            Some(to) if trees.iter_mut().any(|tree| tree.shift(index, to)) => {
                self.indexes.aura_watch.note_move(index)
            }
            _ => self.index_entity(index),
        }
    }

    /// After a write to anything else that its entry has.
    pub(super) fn index_entity(&mut self, index: u32) {
        let (identity, position) =
            (self.get::<Identity>(index).copied(), self.body(index).position);
        let (radius, targetable) = (self.radius(index), self.is_targetable(index));
        let positions = &mut self.indexes.positions;
        positions.trees.iter_mut().for_each(|tree| tree.remove(index));
        positions.unplaced.set(index, identity.is_some() && position.is_none());
        if let Some((Identity { team, dead, .. }, position)) = identity.zip(position) {
            positions.trees[tree_of(dead, targetable)].insert(Entry {
                position,
                radius,
                index,
                team,
            });
        }
        self.indexes.aura_watch.touch(index);
    }
}
