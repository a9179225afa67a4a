//! What this peer knows of one other player's.

use std::time::Duration;

use super::wire::{Heard, Report};
use crate::net::frame_queue::Frame;
use crate::vocabulary::Player;

#[derive(Debug)]
pub(super) struct Peer<A> {
    pub player: Player,
    pub address: A,
    /// Its latest, which may have come by way of others, and when that came.
    pub report: Report,
    pub report_time: Option<Duration>,
    /// The latest beat that came from it directly, and when.
    pub direct: Option<(u32, Duration)>,
    /// When it last showed that it had a newer report of this peer's. That takes a way there and a
    /// way back, so a deaf peer and a mute one are out of touch alike.
    pub last_contact: Option<Duration>,
    pub ping: Option<Duration>,
    pub interrupted: bool,
    /// Whether it is dropped, and may not know yet.
    pub needs_drop_notice: bool,
    /// How many of its checksums have been found equal to this peer's, and how many may be compared.
    pub verified: Frame,
    pub comparable: Frame,
}

impl<A> Peer<A> {
    pub(super) fn new(player: Player, address: A) -> Self {
        Self {
            player,
            address,
            report: Report::default(),
            report_time: None,
            direct: None,
            last_contact: None,
            ping: None,
            interrupted: false,
            needs_drop_notice: false,
            verified: 0,
            comparable: Frame::MAX,
        }
    }

    /// What it last said that it has of a player.
    pub(super) fn heard(&self, player: Player) -> Heard {
        self.report.heard.get(usize::from(player)).copied().unwrap_or_default()
    }

    pub(super) fn silence(&self, now: Duration) -> Duration {
        self.last_contact.map_or(Duration::MAX, |last| now.saturating_sub(last))
    }

    pub(super) fn has_reported_within(&self, time: Duration, now: Duration) -> bool {
        self.report_time.is_some_and(|last| now.saturating_sub(last) <= time)
    }

    /// How far `frames` is ahead of what it last reported.
    pub(super) fn lead_over(&self, frames: Frame) -> i8 {
        (i64::from(frames) - i64::from(self.report.frames)).clamp(-128, 127) as i8
    }

    pub(super) fn add_ping(&mut self, sample: Duration) {
        self.ping = Some(self.ping.map_or(sample, |ping| (ping * 7 + sample) / 8));
    }
}
