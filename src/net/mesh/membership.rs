//! Who is in the match.
//!
//! A peer suspects those whom it is out of touch with, and may change its mind. It drops them only
//! once all the rest suspect them too. So one peer's faults never cost another its place, and when
//! the network splits, each side drops the other and can count itself.

use super::Mesh;
use super::peer::Peer;
use super::wire::{Out, PlayerSet};
use crate::net::session::link::{Local, kick_passes, quiet_after};
use crate::net::{Presence, SessionError, SessionEvent};
use crate::vocabulary::Player;

impl<A> Mesh<A> {
    pub(super) fn update_membership(&mut self, local: &mut Local<A>) -> Result<(), SessionError> {
        // With every checksum compared, the result stands, whoever is lost while saying goodbye.
        let is_settled = self.verified_frames() >= local.end;
        let before = self.members();
        let parted = self.parted_players(is_settled)?;
        self.adopt_drops(local);
        self.count_kick_votes(local);
        self.try_start(local);
        if !self.started {
            return Ok(());
        }
        self.note_interruptions(local);
        self.drop_suspects(parted, local);
        self.close_streams();
        if is_settled { Ok(()) } else { self.judge_split(before, local) }
    }

    fn members(&self) -> PlayerSet {
        self.live().map(|peer| peer.player).chain([self.player]).collect()
    }

    /// Those who have dropped this peer, and all who are on their side.
    fn parted_players(&self, is_settled: bool) -> Result<PlayerSet, SessionError> {
        let mut parted = PlayerSet::default();
        for peer in self.live().filter(|peer| peer.report.out.dropped.contains(self.player)) {
            let out = peer.report.out;
            let side = self.members() - (out.dropped - PlayerSet::of(peer.player));
            let voters = self.members() - (out.left - PlayerSet::of(peer.player));
            if out.kicked.contains(self.player) && !is_settled {
                return Err(SessionError::Kicked);
            } else if 2 * side.len() > voters.len() && !is_settled {
                return Err(SessionError::Dropped { by: peer.player });
            }
            parted |= side;
        }
        Ok(parted)
    }

    /// A peer that keeps this one has dropped others only with its vote, or because they left.
    fn adopt_drops(&mut self, local: &mut Local<A>) {
        for index in 0..self.peers.len() {
            let peer = &mut self.peers[index];
            let out = peer.report.out;
            if self.out.dropped.contains(peer.player) || out.dropped.contains(self.player) {
                continue;
            }
            if out.dropped.contains(peer.player) && !self.started && !peer.report.started {
                // It has left the lobby, and may come back.
                peer.last_contact = None;
            } else {
                self.put_out(out, local);
            }
        }
    }

    fn count_kick_votes(&mut self, local: &mut Local<A>) {
        for target in (self.members() - PlayerSet::of(self.player)).iter() {
            let others = self.live().filter(|peer| peer.player != target);
            let votes = others.map(|peer| peer.report.kick_votes).chain([self.kick_votes]);
            let votes = votes.filter(|votes| votes.contains(target)).count();
            if kick_passes(votes, self.members().len() - 1) {
                let target = PlayerSet::of(target);
                self.put_out(Out { dropped: target, left: target, kicked: target }, local);
            }
        }
    }

    fn put_out(&mut self, out: Out, local: &mut Local<A>) {
        for peer in &mut self.peers {
            let (player, only) = (peer.player, PlayerSet::of(peer.player));
            if !out.dropped.contains(player) || self.out.dropped.contains(player) {
                continue;
            }
            self.out.dropped |= only;
            peer.needs_drop_notice = true;
            if out.left.contains(player) {
                self.out.left |= only;
            }
            if out.kicked.contains(player) {
                self.out.kicked |= only;
                local.events.push(SessionEvent::Kicked(player));
            }
        }
    }

    fn try_start(&mut self, local: &mut Local<A>) {
        let is_present = |peer: &Peer<A>| self.presence(peer) == Presence::Present;
        let has_begun = self.peers.iter().any(|peer| peer.report.started);
        if !self.started && (has_begun || self.live().all(is_present)) {
            self.started = true;
            self.peers.iter_mut().for_each(|peer| peer.last_contact = Some(self.now));
            local.events.push(SessionEvent::Started);
        }
    }

    fn note_interruptions(&mut self, local: &mut Local<A>) {
        for peer in self.peers.iter_mut().filter(|peer| !self.out.dropped.contains(peer.player)) {
            let interrupted = peer.silence(self.now) > quiet_after(self.timeout);
            if interrupted != std::mem::replace(&mut peer.interrupted, interrupted) {
                let event =
                    if interrupted { SessionEvent::Interrupted } else { SessionEvent::Resumed };
                local.events.push(event(peer.player));
            }
        }
    }

    fn drop_suspects(&mut self, parted: PlayerSet, local: &mut Local<A>) {
        let is_lost =
            |peer: &&Peer<A>| parted.contains(peer.player) || peer.silence(self.now) > self.timeout;
        let suspects: PlayerSet = self.live().filter(is_lost).map(|peer| peer.player).collect();
        self.suspects = suspects;
        let agrees = |peer: &Peer<A>| {
            suspects.contains(peer.player)
                || (suspects - peer.report.suspects - peer.report.out.dropped).is_empty()
        };
        if self.live().all(agrees) {
            self.put_out(Out { dropped: suspects, ..Out::default() }, local);
        }
    }

    /// Closes the stream of each dropped player whose last byte is agreed.
    ///
    /// A peer that has dropped a set of players gets their bytes only from the rest. So once all
    /// the rest have dropped the same set and hold the same count, none can ever get more, and
    /// none has confirmed a frame beyond it.
    fn close_streams(&mut self) {
        for player in self.out.dropped.iter() {
            let stream = self.stream(player);
            let is_agreed = self.live().all(|peer| {
                peer.report.out.dropped == self.out.dropped
                    && peer.heard(player).bytes == stream.end()
            });
            if is_agreed && !stream.closed {
                let turns = stream.turns.end();
                self.streams[usize::from(player)].closed = true;
                // A dropped peer may have run turns that nobody received, so its later checksums
                // cannot be compared.
                let gone = self.peers.iter_mut().filter(|it| self.out.dropped.contains(it.player));
                gone.for_each(|peer| peer.comparable = peer.comparable.min(turns));
            }
        }
    }

    fn judge_split(&self, before: PlayerSet, local: &mut Local<A>) -> Result<(), SessionError> {
        let players = (before - self.out.left).len();
        let side: Vec<Player> = self.members().iter().collect();
        let is_minority = 2 * side.len() < players;
        if is_minority && self.ends_minority {
            return Err(SessionError::Minority { side, players });
        } else if 2 * side.len() <= players {
            local.events.push(SessionEvent::Split { side, is_minority });
        }
        Ok(())
    }
}
