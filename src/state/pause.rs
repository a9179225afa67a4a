//! Whose time stands still, and the other things that follow from a tag of the `game` table.

use super::{IndexSet, State};

#[derive(Clone, Debug, Default)]
pub(super) struct Pauses {
    /// Those that hold a tag of `game.paused_by`.
    holding: IndexSet,
    /// Those that held one as this tick's activation phase started.
    fixed: IndexSet,
    /// Whether that phase has started. Never between ticks.
    is_fixed: bool,
}

impl State {
    /// Before a tick's activation phase, those that would be paused on it.
    #[inline]
    pub(crate) fn paused(&self) -> &IndexSet {
        let pauses = &self.indexes.pauses;
        if pauses.is_fixed { &pauses.fixed } else { &pauses.holding }
    }

    #[inline]
    pub(crate) fn is_paused(&self, index: u32) -> bool {
        self.paused().contains(index)
    }

    /// Settles who is paused for the rest of the tick.
    pub(crate) fn fix_pauses(&mut self) {
        let Pauses { holding, fixed, is_fixed } = &mut self.indexes.pauses;
        holding.iter().for_each(|index| fixed.insert(index));
        *is_fixed = true;
    }

    pub(crate) fn release_pauses(&mut self) {
        self.indexes.pauses.fixed.clear();
        self.indexes.pauses.is_fixed = false;
    }

    /// So that whoever takes its index is not paused in its place.
    pub(super) fn forget_pause(&mut self, index: u32) {
        self.indexes.pauses.fixed.remove(index);
    }

    /// After a change to its tags.
    #[inline]
    pub(super) fn index_tags(&mut self, index: u32) {
        let game = &self.rules.tables().game;
        if !game.paused_by.is_empty() {
            let holds = self.has_any(index, &game.paused_by);
            self.indexes.pauses.holding.set(index, holds);
        }
        if !self.rules.tables().game.untargetable_by.is_empty() {
            self.index_entity(index);
        }
    }
}
