//! The conversation among the players' peers: the handshake, turns, checksums, and who is gone.

use std::time::Duration;

use super::ledger::Ledger;
use super::link::Link;
use super::tape::Tape;
use super::wire::{Datagram, Frame, MAX_TURN_BYTES, Run, Seats, Status, Terms};
use super::{Mismatch, SessionError, Transport};
use crate::net::pack;
use crate::vocabulary::Player;

/// No honest peer gets this far from another, so nothing beyond it is kept.
const HORIZON_FRAMES: Frame = 512;

#[derive(Debug)]
pub(super) struct Mesh<A> {
    terms: Terms,
    pub ledger: Ledger,
    pub links: Vec<Link<A>>,
    /// Those who are no longer listened to.
    pub dropped: Seats,
    /// This peer's checksum after each confirmed frame.
    pub checksums: Tape<u64>,
}

/// The first frame on which a peer's checksum is not this one's.
pub(super) struct Disagreement {
    pub frame: Frame,
    pub player: Player,
    pub local: u64,
    pub remote: u64,
}

impl<A> Mesh<A> {
    pub(super) fn new(terms: Terms, local: Player, others: Vec<A>) -> Self {
        let ledger = Ledger::new(local, others.len() as Player + 1);
        let players = ledger.players().filter(|&player| player != local);
        let links =
            players.zip(others).map(|(player, address)| Link::new(player, address)).collect();
        Self { terms, ledger, links, dropped: Seats::default(), checksums: Tape::default() }
    }

    pub(super) fn live(&self) -> impl Iterator<Item = &Link<A>> {
        self.links.iter().filter(|link| !self.dropped.contains(link.player))
    }

    /// Takes a datagram from the address of `links[index]`.
    pub(super) fn hear(
        &mut self,
        index: usize,
        datagram: Datagram,
        now: Duration,
    ) -> Result<(), SessionError> {
        let link = &mut self.links[index];
        let mismatch = match datagram {
            Datagram::Status(status) if link.agreed && status.match_id == self.terms.id() => {
                return self.hear_status(index, status, now);
            }
            // Once it has agreed, anything else is from another match.
            _ if link.agreed => return Ok(()),
            Datagram::Hello { terms, from, to } => {
                let misplaced = (from, to) != (link.player, self.ledger.local);
                self.terms.mismatch(&terms).or(misplaced.then_some(Mismatch::Players))
            }
            Datagram::Foreign => Some(Mismatch::Protocol),
            _ => return Ok(()),
        };
        (link.agreed, link.last_heard) = (mismatch.is_none(), now);
        mismatch.map_or(Ok(()), |cause| Err(SessionError::Mismatch { player: link.player, cause }))
    }

    fn hear_status(
        &mut self,
        index: usize,
        status: Status,
        now: Duration,
    ) -> Result<(), SessionError> {
        let (link, ledger) = (&mut self.links[index], &mut self.ledger);
        let leaving = status.dropped.contains(link.player);
        if self.dropped.contains(link.player) {
            link.owed_notice = !leaving && !status.dropped.contains(ledger.local);
            return Ok(());
        }
        if status.dropped.contains(ledger.local) {
            return Err(SessionError::Dropped { by: link.player });
        }
        link.note(&status);
        link.last_heard = now;

        let limit = self.checksums.end().saturating_add(HORIZON_FRAMES);
        link.checksums.extend(status.checksums, limit);
        for player in ledger.players().filter(|&player| status.dropped.contains(player)) {
            self.dropped = self.dropped.with(player);
        }
        for (player, run) in status.turns {
            let trusted = ledger.players().contains(&player)
                && (player == link.player || self.dropped.contains(player))
                && !ledger.seat(player).closed
                && run.items.iter().all(|turn| pack(turn).len() <= MAX_TURN_BYTES);
            if trusted {
                ledger.seat_mut(player).turns.extend(run, limit);
            }
        }
        Ok(())
    }

    /// Closes the seats of the dropped whose last turn is agreed, and gives each with its count.
    ///
    /// A peer that has dropped a set of players gets their turns only from the rest. So once all
    /// the rest have dropped the same set and hold the same count, none can ever get more, and
    /// none has confirmed a frame beyond it.
    pub(super) fn close_seats(&mut self) -> Vec<(Player, Frame)> {
        let open =
            |&player: &Player| self.dropped.contains(player) && !self.ledger.seat(player).closed;
        let counts = (self.ledger.players().filter(open))
            .map(|player| (player, self.ledger.seat(player).turns.end()));
        let agreed = |&(player, count): &(Player, Frame)| {
            self.live()
                .all(|link| link.dropped == self.dropped && link.held[usize::from(player)] == count)
        };
        let closing: Vec<_> = counts.filter(agreed).collect();
        for &(player, count) in &closing {
            self.ledger.seat_mut(player).closed = true;
            // The dropped may have run on turns that nobody else got.
            let gone = self.links.iter_mut().filter(|link| self.dropped.contains(link.player));
            gone.for_each(|link| link.checksums.truncate(count));
        }
        closing
    }

    /// Compares the checksums that both sides now have.
    pub(super) fn verify(&mut self) -> Option<Disagreement> {
        let disagreements = self.links.iter_mut().filter_map(|link| {
            while let Some(&local) = self.checksums.get(link.verified) {
                let remote = u64::from_le_bytes(*link.checksums.get(link.verified)?);
                if local != remote {
                    return Some(Disagreement {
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
        disagreements.min_by_key(|disagreement| disagreement.frame)
    }

    /// How many frames every remaining peer has confirmed, with the same checksum as this one.
    pub(super) fn verified(&self) -> Frame {
        self.live().map(|link| link.verified).fold(self.checksums.end(), Frame::min)
    }

    /// Whoever has confirmed a frame has all its turns, so none will be asked for again.
    pub(super) fn forget_verified(&mut self) {
        let verified = self.verified();
        self.ledger.seats.iter_mut().for_each(|seat| seat.turns.forget_before(verified));
        self.checksums.forget_before(verified.saturating_sub(HORIZON_FRAMES));
    }

    /// Tells every peer what it lacks.
    pub(super) fn flush(
        &mut self,
        transport: &mut impl Transport<Address = A>,
        frame: Frame,
        leaving: bool,
    ) {
        let local = self.ledger.local;
        let held: Vec<_> = self.ledger.seats.iter().map(|seat| seat.turns.end()).collect();
        for link in &mut self.links {
            let empty = Status {
                match_id: self.terms.id(),
                greeted: link.agreed,
                frame,
                lead: link.lag(frame),
                held: held.clone(),
                dropped: if leaving { self.dropped.with(local) } else { self.dropped },
                checksums_held: link.checksums.end(),
                checksums: Run::default(),
                turns: Vec::new(),
            };
            if self.dropped.contains(link.player) {
                if std::mem::take(&mut link.owed_notice) {
                    Datagram::Status(empty).send(transport, &link.address);
                }
                continue;
            }
            if !link.greeted {
                Datagram::Hello { terms: self.terms, from: local, to: link.player }
                    .send(transport, &link.address);
            }
            if link.agreed {
                for status in link.statuses(&empty, &self.ledger, &self.checksums) {
                    Datagram::Status(status).send(transport, &link.address);
                }
            }
        }
    }
}
