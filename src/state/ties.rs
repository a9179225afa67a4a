//! Who depends on whom, looked up from the far end.

use alloc::collections::BTreeSet;

use super::State;
use super::rows::{Attachment, Birth, Link};
use crate::vocabulary::{Entity, Name};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Tie {
    /// It is attached to the other.
    Attached,
    /// It is `bound`, and the other summoned it.
    Bound,
    /// The other pays for its cast.
    PaidFor,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Ties(BTreeSet<(Entity, Tie, u32)>);

impl Ties {
    #[inline]
    pub(super) fn replace(
        &mut self,
        tie: Tie,
        index: u32,
        old: Option<Entity>,
        new: Option<Entity>,
    ) {
        if old != new {
            old.map(|old| self.0.remove(&(old, tie, index)));
            self.0.extend(new.map(|new| (new, tie, index)));
        }
    }
}

impl State {
    /// Those that have this tie to `other`, in entity order.
    pub(crate) fn tied_to(&self, other: Entity, tie: Tie) -> impl Iterator<Item = Entity> {
        let ties = self.indexes.ties.0.range((other, tie, 0)..=(other, tie, u32::MAX));
        ties.filter_map(|&(_, _, index)| self.entity_at(index))
    }

    #[inline]
    pub(crate) fn has_ties(&self) -> bool {
        !self.indexes.ties.0.is_empty()
    }

    /// After a write to its birth.
    pub(super) fn index_bond(&mut self, index: u32, old: Option<&Birth>) {
        let units = &self.rules.tables().units;
        let master = |birth: Option<&Birth>| {
            birth.filter(|it| it.unit.is_some_and(|unit| units[unit].bound))?.summoner
        };
        let (old, new) = (master(old), master(self.get(index)));
        self.indexes.ties.replace(Tie::Bound, index, old, new);
    }

    pub(crate) fn linked(&self, entity: Entity, name: Name) -> Option<Entity> {
        let link = self.get::<Link>((self.index_of(entity)?, name))?;
        Some(link.to).filter(|&to| self.exists(to))
    }

    /// An entity that is gone remembers nothing.
    pub(crate) fn set_link(&mut self, entity: Entity, name: Name, to: Option<Entity>) {
        match (self.index_of(entity), to) {
            (Some(index), Some(to)) => self.put((index, name), Link { to }),
            (Some(index), None) => self.remove::<Link>((index, name)),
            (None, _) => {}
        }
    }

    pub(crate) fn host_of(&self, entity: Entity) -> Option<Entity> {
        Some(self.get::<Attachment>(self.index_of(entity)?)?.host)
    }

    #[inline]
    pub(crate) fn is_attached(&self, index: u32) -> bool {
        self.get::<Attachment>(index).is_some()
    }

    /// Whether it is inside its host.
    #[inline]
    pub(crate) fn is_hidden(&self, index: u32) -> bool {
        self.get::<Attachment>(index).is_some_and(|row| row.hidden)
    }
}
