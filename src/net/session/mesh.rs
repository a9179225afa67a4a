//! The protocol between the players' peers: the handshake, turns, checksums and dropped players.

use std::time::Duration;

use super::frame_queue::FrameQueue;
use super::input_log::InputLog;
use super::link::Link;
use super::wire::{Datagram, Frame, FrameSpan, MAX_TURN_BYTES, MatchParams, PlayerSet, Status};
use super::{Mismatch, SessionError, Transport};
use crate::net::pack;
use crate::vocabulary::Player;

/// A correct peer never gets this far ahead, so later data is ignored, which bounds memory.
const MAX_FRAMES_AHEAD: Frame = 512;

#[derive(Debug)]
pub(super) struct Mesh<A> {
    params: MatchParams,
    pub input_log: InputLog,
    pub links: Vec<Link<A>>,
    /// The players whose datagrams are now ignored.
    pub dropped: PlayerSet,
    /// This peer's checksum after each confirmed frame.
    pub checksums: FrameQueue<u64>,
}

/// The first frame on which a peer's checksum is not this one's.
pub(super) struct ChecksumMismatch {
    pub frame: Frame,
    pub player: Player,
    pub local: u64,
    pub remote: u64,
}

impl<A> Mesh<A> {
    pub(super) fn new(params: MatchParams, local: Player, others: Vec<A>) -> Self {
        let input_log = InputLog::new(local, others.len() as Player + 1);
        let players = input_log.players().filter(|&player| player != local);
        let links =
            players.zip(others).map(|(player, address)| Link::new(player, address)).collect();
        Self {
            params,
            input_log,
            links,
            dropped: PlayerSet::default(),
            checksums: FrameQueue::default(),
        }
    }

    pub(super) fn live(&self) -> impl Iterator<Item = &Link<A>> {
        self.links.iter().filter(|link| !self.dropped.contains(link.player))
    }

    /// Takes a datagram from the address of `links[index]`.
    pub(super) fn on_datagram(
        &mut self,
        index: usize,
        datagram: Datagram,
        now: Duration,
    ) -> Result<(), SessionError> {
        let link = &mut self.links[index];
        let mismatch = match datagram {
            Datagram::Status(status)
                if link.hello_accepted && status.match_id == self.params.id() =>
            {
                return self.on_status(index, status, now);
            }
            // After the handshake, anything else is from another match.
            _ if link.hello_accepted => return Ok(()),
            Datagram::Hello { params, from, to } => {
                let misplaced = (from, to) != (link.player, self.input_log.local);
                self.params.mismatch(&params).or(misplaced.then_some(Mismatch::Players))
            }
            Datagram::OtherProtocol => Some(Mismatch::Protocol),
            _ => return Ok(()),
        };
        (link.hello_accepted, link.last_received) = (mismatch.is_none(), now);
        mismatch.map_or(Ok(()), |cause| Err(SessionError::Mismatch { player: link.player, cause }))
    }

    fn on_status(
        &mut self,
        index: usize,
        status: Status,
        now: Duration,
    ) -> Result<(), SessionError> {
        let (link, input_log) = (&mut self.links[index], &mut self.input_log);
        let leaving = status.dropped.contains(link.player);
        if self.dropped.contains(link.player) {
            link.needs_drop_notice = !leaving && !status.dropped.contains(input_log.local);
            return Ok(());
        }
        if status.dropped.contains(input_log.local) {
            return Err(SessionError::Dropped { by: link.player });
        }
        link.apply_status(&status);
        link.last_received = now;

        let limit = self.checksums.end().saturating_add(MAX_FRAMES_AHEAD);
        link.checksums.extend(status.checksums, limit);
        for player in input_log.players().filter(|&player| status.dropped.contains(player)) {
            self.dropped = self.dropped.with(player);
        }
        for (player, span) in status.turns {
            let trusted = input_log.players().contains(&player)
                && (player == link.player || self.dropped.contains(player))
                && !input_log.player(player).closed
                && span.items.iter().all(|turn| pack(turn).len() <= MAX_TURN_BYTES);
            if trusted {
                input_log.player_mut(player).turns.extend(span, limit);
            }
        }
        Ok(())
    }

    /// Closes the turns of each dropped player whose last turn is agreed, and gives the player with
    /// their count of turns.
    ///
    /// A peer that has dropped a set of players gets their turns only from the rest. So once all
    /// the rest have dropped the same set and hold the same count, none can ever get more, and
    /// none has confirmed a frame beyond it.
    pub(super) fn close_dropped_players(&mut self) -> Vec<(Player, Frame)> {
        let open = |&player: &Player| {
            self.dropped.contains(player) && !self.input_log.player(player).closed
        };
        let counts = (self.input_log.players().filter(open))
            .map(|player| (player, self.input_log.player(player).turns.end()));
        let is_agreed = |&(player, count): &(Player, Frame)| {
            self.live().all(|link| {
                link.dropped == self.dropped && link.turns_received[usize::from(player)] == count
            })
        };
        let closing: Vec<_> = counts.filter(is_agreed).collect();
        for &(player, count) in &closing {
            self.input_log.player_mut(player).closed = true;
            // A dropped peer may have run turns that nobody received, so its later checksums cannot
            // be compared.
            let gone = self.links.iter_mut().filter(|link| self.dropped.contains(link.player));
            gone.for_each(|link| link.checksums.truncate(count));
        }
        closing
    }

    /// Compares the checksums that both sides now have.
    pub(super) fn verify(&mut self) -> Option<ChecksumMismatch> {
        let mismatches = self.links.iter_mut().filter_map(|link| {
            while let Some(&local) = self.checksums.get(link.verified) {
                let remote = u64::from_le_bytes(*link.checksums.get(link.verified)?);
                if local != remote {
                    return Some(ChecksumMismatch {
                        frame: link.verified,
                        player: link.player,
                        local,
                        remote,
                    });
                }
                link.verified += 1;
                link.checksums.forget_before(link.verified);
            }
            None
        });
        mismatches.min_by_key(|mismatch| mismatch.frame)
    }

    /// How many frames every remaining peer has confirmed, with the same checksum as this one.
    pub(super) fn verified(&self) -> Frame {
        self.live().map(|link| link.verified).fold(self.checksums.end(), Frame::min)
    }

    /// Whoever has confirmed a frame has all its turns, so none will be asked for again.
    pub(super) fn forget_verified(&mut self) {
        let verified = self.verified();
        self.input_log.by_player.iter_mut().for_each(|player| player.turns.forget_before(verified));
        self.checksums.forget_before(verified.saturating_sub(MAX_FRAMES_AHEAD));
    }

    /// Tells every peer what it lacks.
    pub(super) fn flush(
        &mut self,
        transport: &mut impl Transport<Address = A>,
        frame: Frame,
        leaving: bool,
    ) {
        let local = self.input_log.local;
        let turns_received: Vec<_> =
            self.input_log.by_player.iter().map(|player| player.turns.end()).collect();
        for link in &mut self.links {
            let empty = Status {
                match_id: self.params.id(),
                hello_acked: link.hello_accepted,
                frame,
                lead: link.frames_ahead(frame),
                turns_received: turns_received.clone(),
                dropped: if leaving { self.dropped.with(local) } else { self.dropped },
                checksums_received: link.checksums.end(),
                checksums: FrameSpan::default(),
                turns: Vec::new(),
            };
            if self.dropped.contains(link.player) {
                if std::mem::take(&mut link.needs_drop_notice) {
                    Datagram::Status(empty).send(transport, &link.address);
                }
                continue;
            }
            if !link.hello_acked {
                Datagram::Hello { params: self.params, from: local, to: link.player }
                    .send(transport, &link.address);
            }
            if link.hello_accepted {
                for status in link.statuses(&empty, &self.input_log, &self.checksums) {
                    debug_assert!(status.fits_in_a_datagram(), "the receiver would discard it");
                    Datagram::Status(status).send(transport, &link.address);
                }
            }
        }
    }
}
