//! Which carriers' formulas and auras may have a new result.
//!
//! They read only their carrier and source, unless they are volatile. So a carrier is looked at
//! again only once one of the two has been written. Looking too often changes nothing.

use alloc::vec::Vec;

use super::store::{Keyed, Store};
use super::{IndexSet, State};

/// Entities past this many share their lists of watchers, since the source of an instance in a
/// snapshot can have any index.
const LISTS: u32 = 1 << 18;

#[derive(Clone, Debug, Default)]
pub(super) struct Watch {
    /// For each watched entity, how many instances each carrier has that watch it.
    watchers: Keyed<u32, u32>,
    instances: usize,
    touched: IndexSet,
    /// A move is noted here and not in `touched`, since less has to be worked out again.
    moved: IndexSet,
    everything: bool,
}

impl Watch {
    #[inline(always)]
    pub(super) fn touch(&mut self, index: u32) {
        if self.instances > 0 {
            self.touched.insert(index);
        }
    }

    #[inline]
    pub(super) fn note_move(&mut self, index: u32) {
        if self.instances > 0 {
            self.moved.insert(index);
        }
    }

    pub(super) fn touch_all(&mut self) {
        self.everything = true;
    }

    pub(super) fn count(&mut self, watched: u32, carrier: u32, watching: bool) {
        let watched = watched % LISTS;
        let count = self.watchers.get((watched, carrier)).copied().unwrap_or(0);
        let count = if watching { count + 1 } else { count - 1 };
        self.watchers.swap((watched, carrier), &mut (count > 0).then_some(count));
        self.instances = if watching { self.instances + 1 } else { self.instances - 1 };
    }

    fn watchers_of(&self, index: u32) -> impl Iterator<Item = u32> {
        self.watchers.of(index % LISTS).iter().map(|&(carrier, _)| carrier)
    }
}

/// What has changed in a way that auras can tell.
pub(crate) struct AuraChanges<'s, I> {
    pub touched: &'s IndexSet,
    pub moved: &'s IndexSet,
    /// The carriers whose auras may have changed in more than their place.
    pub carriers: I,
}

impl State {
    /// Fills an empty list with the carriers to look at again, in entity order.
    pub(crate) fn take_stale_watchers(&mut self, out: &mut Vec<u32>) {
        let watch = &mut self.indexes.watch;
        if core::mem::take(&mut watch.everything) && watch.instances > 0 {
            out.extend(watch.watchers.rows().map(|((_, carrier), _)| carrier));
        }
        for index in watch.touched.iter() {
            out.extend(watch.watchers_of(index));
        }
        watch.touched.clear();
        out.extend(self.instances.volatile.iter());
        out.sort_unstable();
        out.dedup();
    }

    /// `None` if that is not known, or if more than `most` entities have changed.
    pub(crate) fn aura_changes(
        &self,
        most: u32,
    ) -> Option<AuraChanges<'_, impl Iterator<Item = u32>>> {
        let (watch, volatile) = (&self.indexes.aura_watch, &self.instances.volatile_auras);
        let Watch { touched, moved, .. } = watch;
        let carriers = touched.iter().flat_map(|index| watch.watchers_of(index).chain([index]));
        let is_known = !watch.everything
            && watch.instances > 0
            && touched.len().max(moved.len()) + volatile.len() <= most;
        is_known.then(|| AuraChanges { touched, moved, carriers: carriers.chain(volatile.iter()) })
    }

    pub(crate) fn forget_aura_changes(&mut self) {
        let watch = &mut self.indexes.aura_watch;
        watch.touched.clear();
        watch.moved.clear();
        watch.everything = false;
    }

    /// Has the next motion phase work out this entity's auras again.
    pub(crate) fn revisit_auras(&mut self, index: u32) {
        self.indexes.aura_watch.touch(index);
    }
}

impl Watch {
    /// Writes go unnoted while nothing watches, so afterwards everything must be looked at.
    pub(super) fn touch_all_if_idle(&mut self) {
        self.everything |= self.instances == 0;
    }
}
