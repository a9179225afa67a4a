//! What this peer knows of one other player's peer.

use std::time::Duration;

use super::frame_queue::FrameQueue;
use super::input_log::InputLog;
use super::wire::{Frame, FrameSpan, MAX_DATAGRAM_BYTES, PlayerSet, Status};
use crate::net::pack;
use crate::vocabulary::Player;

const MAX_CHECKSUMS_PER_DATAGRAM: usize = 64;
const MAX_DATAGRAMS_PER_FLUSH: usize = 8;
/// Room for the magic, the hash, and the lengths that grow as a datagram fills.
const OVERHEAD_BYTES: usize = 32;

#[derive(Debug)]
pub(super) struct Link<A> {
    pub player: Player,
    pub address: A,
    /// Whether its hello has arrived, and matches this peer's parameters.
    pub hello_accepted: bool,
    /// Whether it has reported accepting this peer's hello.
    pub hello_acked: bool,
    pub last_received: Duration,
    pub interrupted: bool,
    /// Whether it is dropped, and has sent a status that shows it does not know yet.
    pub needs_drop_notice: bool,
    /// This and the next four are the latest that its [`Status`] gave.
    pub frame: Frame,
    pub lead: i16,
    pub turns_received: [Frame; PlayerSet::MAX],
    pub dropped: PlayerSet,
    pub checksums_received: Frame,
    /// Its checksums that are yet to be compared.
    pub checksums: FrameQueue<[u8; 8]>,
    /// How many of those have been found equal to this peer's.
    pub verified: Frame,
}

impl<A> Link<A> {
    pub(super) fn new(player: Player, address: A) -> Self {
        Self {
            player,
            address,
            hello_accepted: false,
            hello_acked: false,
            last_received: Duration::ZERO,
            interrupted: false,
            needs_drop_notice: false,
            frame: 0,
            lead: 0,
            turns_received: [0; PlayerSet::MAX],
            dropped: PlayerSet::default(),
            checksums_received: 0,
            checksums: FrameQueue::default(),
            verified: 0,
        }
    }

    /// Every reported value only grows, so a status that arrives out of order changes nothing.
    pub(super) fn apply_status(&mut self, status: &Status) {
        if status.frame >= self.frame {
            (self.frame, self.lead) = (status.frame, status.lead);
        }
        self.hello_acked |= status.hello_acked;
        self.dropped = self.dropped.union(status.dropped);
        self.checksums_received = self.checksums_received.max(status.checksums_received);
        for (count, &reported) in self.turns_received.iter_mut().zip(&status.turns_received) {
            *count = reported.max(*count);
        }
    }

    /// How far `frame` is ahead of the last that it reported.
    pub(super) fn frames_ahead(&self, frame: Frame) -> i16 {
        (i64::from(frame) - i64::from(self.frame)).clamp(i16::MIN.into(), i16::MAX.into()) as i16
    }

    /// Copies of `empty` that carry what it lacks: this peer's checksums and turns, and the turns
    /// of dropped players, who can no longer send their own.
    pub(super) fn statuses(
        &self,
        empty: &Status,
        input_log: &InputLog,
        checksums: &FrameQueue<u64>,
    ) -> Vec<Status> {
        let mut status = empty.clone();
        for (frame, checksum) in
            checksums.since(self.checksums_received).take(MAX_CHECKSUMS_PER_DATAGRAM)
        {
            status.checksums.first = frame - status.checksums.items.len() as Frame;
            status.checksums.items.push(checksum.to_le_bytes());
        }
        let mut bytes = pack(&status).len();
        let mut full = Vec::new();

        let relayed =
            |&player: &Player| player == input_log.local || empty.dropped.contains(player);
        for player in input_log.players().filter(relayed) {
            for (frame, turn) in
                input_log.player(player).turns.since(self.turns_received[usize::from(player)])
            {
                let header = (player, FrameSpan { first: frame, items: Vec::new() });
                let (header_bytes, turn_bytes) = (pack(&header).len(), pack(turn).len());
                if bytes + header_bytes + turn_bytes + OVERHEAD_BYTES > MAX_DATAGRAM_BYTES {
                    full.push(std::mem::replace(&mut status, empty.clone()));
                    if full.len() == MAX_DATAGRAMS_PER_FLUSH {
                        return full;
                    }
                    bytes = pack(&status).len();
                }
                if status.turns.last().is_none_or(|(last, _)| *last != player) {
                    status.turns.push(header);
                    bytes += header_bytes;
                }
                if let Some((_, span)) = status.turns.last_mut() {
                    span.items.push(turn.clone());
                    bytes += turn_bytes;
                }
            }
        }
        full.push(status);
        full
    }
}
