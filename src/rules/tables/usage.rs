//! Which features the rules use anywhere, so that the rest cost nothing and leave no state.

use alloc::collections::BTreeSet;

use super::{EffectMask, InterceptKind};
use crate::vocabulary::{SelectorId, Tracked};

#[derive(Clone, Debug, Default)]
pub(crate) struct Usage {
    /// A bit for each [`Tracked`].
    tracked: u8,
    /// The kinds of every intercept.
    intercepted: EffectMask,
    /// A filter has `cause`.
    pub causes: bool,
    pub echoes: bool,
    pub partial_landings: bool,
    /// An ability has `cooldown_counts`.
    pub counted_cooldowns: bool,
    /// The selectors that formulas read.
    pub gathered: BTreeSet<SelectorId>,
}

impl Usage {
    pub(crate) fn track(&mut self, what: Tracked) {
        self.tracked |= 1 << what as u8;
    }

    #[inline]
    pub(crate) fn tracks(&self, what: Tracked) -> bool {
        self.tracked & 1 << what as u8 != 0
    }

    pub(crate) fn intercept(&mut self, kind: InterceptKind) {
        self.intercepted = self.intercepted | EffectMask::intercepting(kind);
    }

    #[inline]
    pub(crate) fn intercepts(&self, kind: InterceptKind) -> bool {
        self.intercepted.overlaps(EffectMask::intercepting(kind))
    }
}
