//! Which carriers' `active_when` and `live` formulas may have a new value.
//!
//! Those formulas read only their carrier and source, unless they are volatile. So a carrier is
//! looked at again only once one of the two has been written. Looking too often changes nothing.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use super::{IndexSet, State};

#[derive(Clone, Debug, Default)]
pub(super) struct Watch {
    /// How many instances each (watched entity, carrier) has.
    watchers: BTreeMap<(u32, u32), u32>,
    touched: IndexSet,
    everything: bool,
}

impl Watch {
    #[inline(always)]
    pub(super) fn touch(&mut self, index: u32) {
        if !self.watchers.is_empty() {
            self.touched.insert(index);
        }
    }

    pub(super) fn touch_all(&mut self) {
        self.everything = true;
    }

    pub(super) fn count(&mut self, watched: u32, carrier: u32, watching: bool) {
        let count = self.watchers.entry((watched, carrier)).or_default();
        *count = if watching { *count + 1 } else { *count - 1 };
        if *count == 0 {
            self.watchers.remove(&(watched, carrier));
        }
    }
}

impl State {
    /// Fills an empty list with the carriers to look at again, in entity order.
    pub(crate) fn take_stale_watchers(&mut self, out: &mut Vec<u32>) {
        let watch = &mut self.indexes.watch;
        if core::mem::take(&mut watch.everything) {
            out.extend(watch.watchers.keys().map(|&(_, carrier)| carrier));
        }
        while let Some(index) = watch.touched.pop_first() {
            let watchers = watch.watchers.range((index, 0)..=(index, u32::MAX));
            out.extend(watchers.map(|(&(_, carrier), _)| carrier));
        }
        out.extend(self.instances.volatile.iter());
        out.sort_unstable();
        out.dedup();
    }
}
