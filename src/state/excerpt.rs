//! A few of a world's entities, copied into a small state of their own.
//!
//! Stores are dense by index, so the copies are numbered afresh, in the same order.

use alloc::vec::Vec;

use super::rows::{Departed, Instance, Terrain};
use super::{Inbox, Indexed, Row, RowVisitor, State, Store, Tie};
use crate::codec::Field;
use crate::vocabulary::{AttributeId, Entity, Id};

/// The original index of each index in an excerpt. The default changes no handle on the way out.
#[derive(Clone, Debug, Default)]
pub(crate) struct Numbering(Vec<u32>);

impl Numbering {
    fn of(handles: &[Entity]) -> Self {
        let mut indices: Vec<u32> = handles.iter().map(|handle| handle.index()).collect();
        indices.sort_unstable();
        indices.dedup();
        Self(indices)
    }

    /// The excerpt's handle. It is stale if the excerpt lacks the entity.
    pub(crate) fn inner(&self, original: Entity) -> Entity {
        let index = self.0.binary_search(&original.index()).unwrap_or(self.0.len());
        Entity::new(index as u32, original.stamp())
    }

    #[inline]
    pub(crate) fn original(&self, inner: Entity) -> Entity {
        let index = self.0.get(inner.index() as usize);
        index.map_or(inner, |&index| Entity::new(index, inner.stamp()))
    }

    /// A copy of `value` with the excerpt's handles.
    pub(crate) fn carry_in<T: Field + Clone>(&self, value: &T) -> T {
        let mut copy = value.clone();
        copy.renumber(&mut |handle| self.inner(handle));
        copy
    }
}

/// Adds every handle that `value` holds.
fn list_handles<T: Field + Clone>(value: &T, out: &mut Vec<Entity>) {
    value.clone().renumber(&mut |handle| {
        out.push(handle);
        handle
    });
}

impl State {
    /// Adds every handle in the rows of the entity at `index`, and those that it pays for.
    pub(crate) fn list_named_by(&self, index: u32, out: &mut Vec<Entity>) {
        Self::each_kind(&mut Lister { state: self, index, out });
        self.held(index).for_each(|(_, instance)| out.extend(instance.source));
        // Their casts hold back some of what it has.
        out.extend(self.entity_at(index).into_iter().flat_map(|it| self.tied_to(it, Tie::PaidFor)));
    }

    /// A state with the clock, the walls, `inbox`, and the rows of `members`, which has no repeats.
    /// Whoever else those name is gone from it, but keeps a handle of their own.
    pub(crate) fn excerpt(&self, members: &[Entity], inbox: &Inbox) -> (Self, Numbering) {
        let present = || members.iter().filter_map(|&member| self.index_of(member));
        let mut named = members.to_vec();
        present().for_each(|index| self.list_named_by(index, &mut named));
        list_handles(inbox, &mut named);
        let numbering = Numbering::of(&named);

        let mut excerpt = Self::new(self.rules.clone(), self.clock.seed);
        (excerpt.clock, excerpt.inbox) = (self.clock, numbering.carry_in(inbox));
        if let Some(terrain) = self.get::<Terrain>(0) {
            excerpt.put(0, terrain.clone());
        }
        for handle in named {
            if let Some(&departed) = self.get::<Departed>(handle) {
                excerpt.put(numbering.inner(handle), departed);
            }
        }
        for &member in members.iter().filter(|&&member| self.exists(member)) {
            Copier { from: self, to: &mut excerpt, numbering: &numbering, member }.copy_entity();
        }
        (excerpt, numbering)
    }
}

struct Lister<'a> {
    state: &'a State,
    index: u32,
    out: &'a mut Vec<Entity>,
}

impl<T: Row> RowVisitor<T> for Lister<'_> {
    fn visit(&mut self) {
        let rows = self.state.store::<T>().rows_moved(self.index, self.index);
        rows.for_each(|(_, row)| list_handles(row, self.out));
    }
}

struct Copier<'a> {
    from: &'a State,
    to: &'a mut State,
    numbering: &'a Numbering,
    member: Entity,
}

impl Copier<'_> {
    fn indices(&self) -> (u32, u32) {
        (self.member.index(), self.numbering.inner(self.member).index())
    }

    fn copy_entity(&mut self) {
        State::each_kind(self);
        let (old, new) = self.indices();
        for attribute in (0..self.from.rules.tables().attributes.len()).map(AttributeId::at) {
            self.to.set_value(new, attribute, self.from.value(old, attribute));
        }
        for (_, instance) in self.from.held(old) {
            let source = instance.source.map(|source| self.numbering.inner(source));
            self.to.insert_instance(Instance { carrier: new, source, ..instance.clone() });
        }
    }
}

impl<T: Row + Indexed> RowVisitor<T> for Copier<'_> {
    fn visit(&mut self) {
        let (old, new) = self.indices();
        for (key, row) in self.from.store::<T>().rows_moved(old, new) {
            self.to.put(key, self.numbering.carry_in(row));
        }
    }
}
