//! Lengths of time that keep their fraction of a tick.

use super::{NEVER, Tick};
use crate::num::Num;

/// A time that is over after `ticks`. Its exact end is `early` before that.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct TimeSpan {
    pub ticks: Tick,
    /// Under 1. It is a hair below 0 where settling rounded the length down.
    pub early: Num,
}

impl TimeSpan {
    pub(crate) const ZERO: Self = Self::whole(0);
    pub(crate) const FOREVER: Self = Self::whole(NEVER);

    pub(crate) const fn whole(ticks: Tick) -> Self {
        Self { ticks, early: Num::ZERO }
    }

    /// Without `fractional`, the fraction is dropped once the length is rounded up.
    #[inline]
    pub(crate) fn of(length: Num, fractional: bool) -> Self {
        let ticks = length.ticks();
        let early =
            if fractional && ticks > 0 { Num::from_count(ticks) - length } else { Num::ZERO };
        Self { ticks, early }
    }

    #[inline]
    pub(crate) fn length(self) -> Num {
        Num::from_count(self.ticks) - self.early
    }

    /// A duration or period is never shorter.
    #[inline]
    pub(crate) fn at_least_a_tick(self) -> Self {
        if self.length() < Num::ONE { Self::whole(1) } else { self }
    }

    /// What is left of it now, if it began `head_start` ago. That is a tick or more, so that
    /// nothing repeats twice on one.
    #[inline]
    pub(crate) fn after(self, head_start: Num) -> Self {
        if head_start == Num::ZERO || self.ticks == 0 || self.ticks == NEVER {
            return self;
        }
        Some(Self::of(self.length() - head_start, true))
            .filter(|left| left.ticks > 0)
            .unwrap_or(Self::whole(1))
    }

    /// This and then `next`.
    pub(crate) fn then(self, next: Self) -> Self {
        let ticks = self.ticks.saturating_add(next.after(self.early).ticks);
        if ticks == NEVER { Self::FOREVER } else { Self { ticks, ..next.after(self.early) } }
    }

    /// Whether it ends no later than `other`, if both count from one tick.
    #[inline]
    pub(crate) fn fits_in(self, other: Self) -> bool {
        self.ticks < other.ticks
            || (self.ticks == other.ticks && (other.early - self.early).settled() <= Num::ZERO)
    }

    pub(crate) fn is_valid_early(early: Num) -> bool {
        early.settled() >= Num::ZERO && early < Num::ONE
    }
}
