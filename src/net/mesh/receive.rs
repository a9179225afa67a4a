//! Takes in the other peers' reports and streams.

use std::time::Duration;

use super::Mesh;
use super::stream::Stream;
use super::wire::{Datagram, Pause, Report, Status};
use crate::net::frame_queue::Frame;
use crate::net::session::link::{Local, quiet_after};
use crate::net::{Mismatch, SessionError, SessionEvent};

/// How long its own checksums are kept for those of a peer that was dropped.
const KEPT_CHECKSUMS: Frame = 512;

impl<A: PartialEq> Mesh<A> {
    pub(super) fn on_datagram(
        &mut self,
        address: A,
        datagram: Datagram,
        local: &mut Local<A>,
    ) -> Result<(), SessionError> {
        // Once the match has started, a hello can only be from another.
        let sender = self.live().find(|peer| peer.address == address && !self.started);
        let sender = sender.map(|peer| peer.player);
        let mismatch = match datagram {
            Datagram::Hello { params, from, to } => {
                let is_misplaced = (Some(from), to) != (sender, self.player);
                self.params.mismatch(&params).or(is_misplaced.then_some(Mismatch::Players))
            }
            Datagram::OtherProtocol => Some(Mismatch::Protocol),
            Datagram::Status(status) => {
                self.on_status(address, status, local);
                None
            }
            Datagram::Watch { received } => {
                local.spectators.on_watch(address, received, self.now, &mut local.events);
                None
            }
            Datagram::Feed { .. } => None,
        };
        let failure = sender.zip(mismatch);
        failure.map_or(Ok(()), |(player, cause)| Err(SessionError::Mismatch { player, cause }))
    }

    fn on_status(&mut self, address: A, status: Status, local: &mut Local<A>) {
        let Status { match_id, to, to_instance, report, forwarded, chunks } = status;
        let Some(index) = self.peers.iter().position(|peer| peer.player == report.player) else {
            return;
        };
        let is_same_instance = self.stream(report.player).instance == Some(report.instance);
        let peer = &mut self.peers[index];
        // A match that started with an earlier instance of this peer cannot take this one.
        let is_for_another = report.started && to_instance.is_some_and(|it| it != self.instance);
        if (match_id, to) != (self.match_id, self.player)
            || is_for_another
            || !(is_same_instance || (peer.address == address && !peer.report.started))
        {
            return;
        }
        // Only a newer datagram moves it, so that a late one does not move it back.
        if !is_same_instance || peer.direct.is_none_or(|(beat, _)| report.beat > beat) {
            (peer.address, peer.direct) = (address, Some((report.beat, self.now)));
        }
        let has_parted = report.out.dropped.contains(self.player);
        if self.out.dropped.contains(peer.player) {
            peer.needs_drop_notice = !has_parted && !report.out.dropped.contains(peer.player);
            return;
        }
        if !is_same_instance {
            self.restart(index, &report);
        }
        self.on_report(report, local);
        // The streams on the other side of a split go on differently.
        if has_parted {
            return;
        }
        forwarded.into_iter().for_each(|report| self.on_report(report, local));
        for chunk in chunks.into_iter().filter(|chunk| chunk.player != self.player) {
            if let Some(stream) = self.streams.get_mut(usize::from(chunk.player)) {
                stream.receive(chunk, local.confirmed);
            }
        }
    }

    /// Forgets a peer's earlier instance, which never started and so has no turns.
    fn restart(&mut self, index: usize, report: &Report) {
        let (peer, stream) =
            (&mut self.peers[index], &mut self.streams[usize::from(report.player)]);
        if !peer.report.started && stream.turns.end() == 0 {
            *stream = Stream::of(report.instance);
            peer.report = Report::default();
        }
    }

    fn on_report(&mut self, report: Report, local: &mut Local<A>) {
        let index = self.peers.iter().position(|peer| peer.player == report.player);
        let Some(index) = index.filter(|_| {
            report.heard.len() == self.streams.len() && !self.out.dropped.contains(report.player)
        }) else {
            return;
        };
        // Passed on by others, a report may be of an instance that has since been replaced.
        let is_superseded =
            !self.peers[index].has_reported_within(quiet_after(self.timeout), self.now);
        if self.stream(report.player).instance != Some(report.instance)
            && (report.started || is_superseded)
        {
            self.restart(index, &report);
        }
        let instance = self.stream(report.player).instance;
        let peer = &mut self.peers[index];
        if instance != Some(report.instance) || report.beat <= peer.report.beat {
            return;
        }
        let (echo, pause) = (report.heard[usize::from(self.player)], report.pause);
        if echo.beat != peer.heard(self.player).beat {
            peer.last_contact = Some(self.now);
            if let Some(&sent) = self.beat_times.get(echo.beat) {
                let held = Duration::from_millis(echo.held_ms.into());
                peer.add_ping(self.now.saturating_sub(sent).saturating_sub(held));
            }
        }
        let has_parted = report.out.dropped.contains(self.player);
        (peer.report, peer.report_time) = (report, Some(self.now));
        if !has_parted {
            self.merge_pause(pause, local);
        }
    }
}

impl<A> Mesh<A> {
    pub(super) fn merge_pause(&mut self, pause: Pause, local: &mut Local<A>) {
        let before = self.pause;
        self.pause = before.max(pause);
        match (before.by, self.pause.by) {
            (None, by @ Some(_)) => local.events.push(SessionEvent::Paused(by)),
            (Some(_), None) => local.events.push(SessionEvent::Unpaused),
            _ => {}
        }
    }

    pub(super) fn deliver_chat(&mut self, local: &mut Local<A>) {
        for (player, stream) in (0..).zip(&mut self.streams) {
            let chat = stream.chat.drain(..).filter(|_| player != self.player);
            local.events.extend(chat.map(|bytes| SessionEvent::Chat { player, bytes }));
        }
    }

    /// Compares the checksums that both sides now have, and gives the earliest that differ.
    pub(super) fn compare_checksums(&mut self, local: &Local<A>) -> Result<(), SessionError> {
        let own = &self.streams[usize::from(self.player)].checksums;
        let differences = self.peers.iter_mut().filter_map(|peer| {
            let theirs = &self.streams[usize::from(peer.player)].checksums;
            while peer.verified < peer.comparable {
                let pair = (*own.get(peer.verified)?, *theirs.get(peer.verified)?);
                if pair.0 != pair.1 {
                    return Some((peer.verified, peer.player, pair));
                }
                peer.verified += 1;
            }
            None
        });
        let Some((frame, player, (own, remote))) = differences.min() else { return Ok(()) };
        Err(SessionError::Desync { tick: local.tick_of(frame), player, local: own, remote })
    }

    pub(super) fn forget_old(&mut self, confirmed: Frame) {
        let verified = self.verified_frames();
        for player in 0..self.streams.len() as u16 {
            // A peer that has not started may yet restart, and need every byte again.
            let held = (self.live().filter(|peer| peer.player != player))
                .map(|peer| if peer.report.started { peer.heard(player).bytes } else { 0 });
            let held = held.min().unwrap_or(u64::MAX);
            let compared =
                self.peers.iter().find(|peer| peer.player == player).map(|it| it.verified);
            let stream = &mut self.streams[usize::from(player)];
            stream.forget_bytes_before(held);
            stream.turns.forget_before(confirmed);
            stream
                .checksums
                .forget_before(compared.unwrap_or(verified.saturating_sub(KEPT_CHECKSUMS)));
        }
    }
}
