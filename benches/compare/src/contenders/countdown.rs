//! The plain per-tick countdown that a user writes around a crate with no notion of time.

use crate::workloads::{BUFF_TICKS, PERIOD_TICKS, phase};

/// `H` is whatever keeps a modifier on until it is dropped.
pub enum Effect<H> {
    Held { ticks_left: Option<u32>, _handle: H },
    Periodic { which: usize, ticks_left: u32 },
}

pub enum Due {
    Landing(usize),
    Expiry,
}

impl<H> Effect<H> {
    pub fn lasting(handle: H) -> Self {
        Self::Held { ticks_left: None, _handle: handle }
    }

    /// One more than its duration, since the tick that applies it counts it down too.
    pub fn buff(handle: H) -> Self {
        Self::Held { ticks_left: Some(BUFF_TICKS + 1), _handle: handle }
    }

    pub fn periodics(entity: usize) -> [Self; 2] {
        [0, 1].map(|which| Self::Periodic { which, ticks_left: phase(entity, which) })
    }
}

/// Counts every effect down, and drops those that run out.
#[inline]
pub fn count_down<H>(effects: &mut Vec<Effect<H>>, mut due: impl FnMut(Due)) {
    effects.retain_mut(|effect| match effect {
        Effect::Held { ticks_left: None, .. } => true,
        Effect::Held { ticks_left: Some(left), .. } => {
            *left -= 1;
            if *left == 0 {
                due(Due::Expiry);
            }
            *left > 0
        }
        Effect::Periodic { which, ticks_left } => {
            *ticks_left -= 1;
            if *ticks_left == 0 {
                *ticks_left = PERIOD_TICKS;
                due(Due::Landing(*which));
            }
            true
        }
    });
}
