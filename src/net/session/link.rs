//! What this peer knows of one other player's peer.

use std::time::Duration;

use super::ledger::Ledger;
use super::tape::Tape;
use super::wire::{Frame, MAX_DATAGRAM_BYTES, Run, Seats, Status};
use crate::net::pack;
use crate::vocabulary::Player;

const MAX_CHECKSUMS_A_DATAGRAM: usize = 64;
const MAX_DATAGRAMS_A_FLUSH: usize = 8;
/// Room for the magic, the hash, and the lengths that grow as a datagram fills.
const SPARE_BYTES: usize = 32;

#[derive(Debug)]
pub(super) struct Link<A> {
    pub player: Player,
    pub address: A,
    /// Whether its hello has come, and agreed.
    pub agreed: bool,
    /// Whether it has had this peer's.
    pub greeted: bool,
    pub last_heard: Duration,
    pub interrupted: bool,
    /// Whether it is dropped, and has spoken since it was last told so.
    pub owed_notice: bool,
    pub frame: Frame,
    pub lead: i16,
    pub held: [Frame; Seats::MAX],
    pub dropped: Seats,
    pub checksums_held: Frame,
    pub checksums: Tape<[u8; 8]>,
    /// How many of those have been found equal to this peer's.
    pub verified: Frame,
}

impl<A> Link<A> {
    pub(super) fn new(player: Player, address: A) -> Self {
        Self {
            player,
            address,
            agreed: false,
            greeted: false,
            last_heard: Duration::ZERO,
            interrupted: false,
            owed_notice: false,
            frame: 0,
            lead: 0,
            held: [0; Seats::MAX],
            dropped: Seats::default(),
            checksums_held: 0,
            checksums: Tape::default(),
            verified: 0,
        }
    }

    /// All that a status reports only grows, so one that comes late changes nothing.
    pub(super) fn note(&mut self, status: &Status) {
        if status.frame >= self.frame {
            (self.frame, self.lead) = (status.frame, status.lead);
        }
        self.greeted |= status.greeted;
        self.dropped = self.dropped.union(status.dropped);
        self.checksums_held = self.checksums_held.max(status.checksums_held);
        for (held, &reported) in self.held.iter_mut().zip(&status.held) {
            *held = reported.max(*held);
        }
    }

    /// How far `frame` is ahead of the last that it reported.
    pub(super) fn lag(&self, frame: Frame) -> i16 {
        (i64::from(frame) - i64::from(self.frame)).clamp(i16::MIN.into(), i16::MAX.into()) as i16
    }

    /// Copies of `empty` that carry what it lacks: this peer's checksums and turns, and the turns
    /// of the dropped, which it can no longer get from them.
    pub(super) fn statuses(
        &self,
        empty: &Status,
        ledger: &Ledger,
        checksums: &Tape<u64>,
    ) -> Vec<Status> {
        let mut status = empty.clone();
        for (frame, checksum) in checksums.since(self.checksums_held).take(MAX_CHECKSUMS_A_DATAGRAM)
        {
            status.checksums.first = frame - status.checksums.items.len() as Frame;
            status.checksums.items.push(checksum.to_le_bytes());
        }
        let mut bytes = pack(&status).len();
        let mut full = Vec::new();

        let relayed = |&player: &Player| player == ledger.local || empty.dropped.contains(player);
        for player in ledger.players().filter(relayed) {
            for (frame, turn) in ledger.seat(player).turns.since(self.held[usize::from(player)]) {
                let heading = (player, Run { first: frame, items: Vec::new() });
                let (heading_bytes, turn_bytes) = (pack(&heading).len(), pack(turn).len());
                if bytes + heading_bytes + turn_bytes + SPARE_BYTES > MAX_DATAGRAM_BYTES {
                    full.push(std::mem::replace(&mut status, empty.clone()));
                    if full.len() == MAX_DATAGRAMS_A_FLUSH {
                        return full;
                    }
                    bytes = pack(&status).len();
                }
                if status.turns.last().is_none_or(|(last, _)| *last != player) {
                    status.turns.push(heading);
                    bytes += heading_bytes;
                }
                if let Some((_, run)) = status.turns.last_mut() {
                    run.items.push(turn.clone());
                    bytes += turn_bytes;
                }
            }
        }
        full.push(status);
        full
    }
}
