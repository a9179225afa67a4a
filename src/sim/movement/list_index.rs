//! Finding a unit in a list of this tick's, without a search.

use alloc::vec::Vec;

use crate::vocabulary::Entity;

/// Each unit's position in a list, by entity index. It is never cleared, so an answer is checked
/// against the list.
#[derive(Clone, Debug, Default)]
pub(super) struct ListIndex(Vec<u32>);

impl ListIndex {
    /// `list` is in order of entity index.
    #[inline]
    pub(super) fn fill<T>(&mut self, list: &[T], unit_of: impl Fn(&T) -> Entity) {
        let needed = list.last().map_or(0, |last| unit_of(last).index() as usize + 1);
        self.0.resize(self.0.len().max(needed), 0);
        (0..).zip(list).for_each(|(at, item)| self.0[unit_of(item).index() as usize] = at);
    }

    #[inline]
    pub(super) fn find<T>(
        &self,
        unit: Entity,
        list: &[T],
        unit_of: impl Fn(&T) -> Entity,
    ) -> Option<usize> {
        let at = *self.0.get(unit.index() as usize)? as usize;
        list.get(at).is_some_and(|item| unit_of(item) == unit).then_some(at)
    }
}
