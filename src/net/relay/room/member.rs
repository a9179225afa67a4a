//! One connection to the relay.

use std::time::Duration;

use crate::net::frame_queue::{Frame, FrameQueue};
use crate::net::relay::channel::{Channel, Lane};
use crate::net::relay::rate_limit::RateLimit;
use crate::net::relay::wire::{Refusal, Tenure, Terms, ToClient};
use crate::vocabulary::Player;

/// With no news, a connection is flushed this often, for what has to be sent again.
const IDLE_FLUSH_INTERVAL: Duration = Duration::from_millis(60);
const BULK_FLUSH_INTERVAL: Duration = Duration::from_millis(10);
/// How long one who is refused has to hear why.
const REFUSAL_TIMEOUT: Duration = Duration::from_secs(3);

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Stage {
    /// It has not said hello.
    Opening,
    /// It is being sent the log, and `next` is the first frame that it lacks.
    Following {
        next: Frame,
    },
    /// It waits for a state. Failing that, it can follow from `fallback`.
    Waiting {
        since: Duration,
        fallback: Option<Frame>,
    },
    /// It has been sent a state, or been told that it is out of step, and has yet to answer.
    Deciding,
    Refused {
        since: Duration,
    },
}

pub(super) struct Member {
    /// `None` for a spectator.
    pub player: Option<Player>,
    pub tenure: Tenure,
    /// The session that said hello on it.
    pub instance: Option<[u8; 8]>,
    pub terms: Option<Terms>,
    pub channel: Channel,
    pub stage: Stage,
    opened: Duration,
    pub last_heard: Duration,
    last_flush: Duration,
    /// Its checksums that are yet to be judged, once it has sent one. All before are the agreed ones.
    pub checksums: Option<FrameQueue<u64>>,
    told_verified: Frame,
    /// How many frames it says that the match has.
    pub end: Option<Frame>,
    pub is_asked_for_state: bool,
    /// The frame of the last state that it was sent.
    pub last_state: Option<Frame>,
    pub is_told_over: bool,
    /// Starting over makes work for the relay, and news for everyone.
    pub restarts: RateLimit,
}

impl Member {
    pub(super) fn new(player: Option<Player>, now: Duration) -> Self {
        Self {
            player,
            tenure: 0,
            instance: None,
            terms: None,
            channel: Channel::new(now),
            stage: Stage::Opening,
            opened: now,
            last_heard: now,
            last_flush: now,
            checksums: None,
            told_verified: 0,
            end: None,
            is_asked_for_state: false,
            last_state: None,
            is_told_over: false,
            restarts: RateLimit::new(1, Duration::from_secs(10)),
        }
    }

    pub(super) fn is_admitted(&self) -> bool {
        !matches!(self.stage, Stage::Opening | Stage::Refused { .. })
    }

    pub(super) fn is_following(&self) -> bool {
        matches!(self.stage, Stage::Following { .. })
    }

    pub(super) fn verified(&self) -> Frame {
        self.checksums.as_ref().map_or(0, FrameQueue::first)
    }

    /// Moves to a stage in which its checksums so far mean nothing.
    pub(super) fn restart(&mut self, stage: Stage) {
        (self.stage, self.checksums, self.end, self.told_verified) = (stage, None, None, 0);
    }

    pub(super) fn refuse(&mut self, refusal: Refusal, now: Duration) {
        self.channel.send(&ToClient::Refused(refusal));
        self.restart(Stage::Refused { since: now });
    }

    pub(super) fn is_dead(&self, now: Duration, timeout: Duration) -> bool {
        let (since, patience) = match self.stage {
            Stage::Opening => (self.opened, timeout),
            Stage::Refused { since } => (since, REFUSAL_TIMEOUT),
            _ => (self.last_heard, timeout),
        };
        self.channel.is_broken() || now.saturating_sub(since) > patience
    }

    pub(super) fn flush(&mut self, now: Duration, send: impl FnMut(&[u8])) {
        let is_bulk = !self.channel.is_delivered(Lane::Bulk);
        let interval = if is_bulk { BULK_FLUSH_INTERVAL } else { IDLE_FLUSH_INTERVAL };
        if !self.channel.has_queued(Lane::Live) && now < self.last_flush + interval {
            return;
        }
        // Queued only when a flush is due anyway, so that it shares a packet with the next tick.
        if self.verified() > self.told_verified && !self.channel.is_backed_up() {
            self.told_verified = self.verified();
            self.channel.send(&ToClient::Verified(self.told_verified));
        }
        self.last_flush = now;
        self.channel.flush(send);
    }
}
