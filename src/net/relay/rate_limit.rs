//! A token bucket: a limit on a rate, which allows bursts.

use std::time::Duration;

/// Fills at a steady rate up to a cap. Spending may overdraw it, so that nothing is too large to
/// pass in the end.
#[derive(Clone, Copy, Debug)]
pub(super) struct RateLimit {
    per_second: u32,
    /// The time that the cap takes to fill.
    burst: Duration,
    /// When it is full again.
    full_at: Duration,
}

impl RateLimit {
    pub(super) fn new(per_second: u32, burst: Duration) -> Self {
        Self { per_second, burst, full_at: Duration::ZERO }
    }

    pub(super) fn has_any(&self, now: Duration) -> bool {
        self.full_at < now + self.burst
    }

    pub(super) fn spend(&mut self, amount: usize, now: Duration) {
        let time = Duration::from_secs(amount as u64) / self.per_second.max(1);
        self.full_at = self.full_at.max(now) + time;
    }

    /// Spends unless it is overdrawn, and gives whether it did.
    pub(super) fn try_spend(&mut self, amount: usize, now: Duration) -> bool {
        let allowed = self.has_any(now);
        if allowed {
            self.spend(amount, now);
        }
        allowed
    }
}
