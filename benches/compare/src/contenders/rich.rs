//! Rich churn's formulas, stacks and tag, as a user of a crate without them would write them.
//!
//! The peers get every advantage that such a user has: the formulas are native code, the buff is
//! a field that needs no search, and all its stacks are one modifier, replaced only if it changes.

use crate::workloads::{BUFF_TICKS, RICH_HIT};

const MAX_STACKS: u8 = 5;

/// What a hit takes from a unit with this much armour.
pub fn mitigated_hit(armor: f32) -> f32 {
    (RICH_HIT as f32 * 100.0 / (100.0 + armor)).round()
}

/// The stacking buff on one unit.
#[derive(Default)]
pub struct Guard {
    stacks: u8,
    ticks_left: u32,
    armor: f32,
}

impl Guard {
    /// Adds a stack and restarts the clock. Gives the armour of all the stacks, if that changed.
    pub fn apply(&mut self, power: f32) -> Option<f32> {
        self.stacks = MAX_STACKS.min(self.stacks + 1);
        // The tick that applies it counts it down too.
        self.ticks_left = BUFF_TICKS + 1;
        let armor = (4.0 + power / 36.0) * f32::from(self.stacks);
        (std::mem::replace(&mut self.armor, armor) != armor).then_some(armor)
    }

    /// Counts one tick, and tells whether the buff has just run out.
    #[inline]
    pub fn expires(&mut self) -> bool {
        let last = self.ticks_left == 1;
        self.ticks_left = self.ticks_left.saturating_sub(1);
        if last {
            *self = Self::default();
        }
        last
    }

    pub fn grants_tag(&self) -> bool {
        self.stacks > 0
    }
}
