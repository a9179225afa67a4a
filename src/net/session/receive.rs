//! What a session makes of datagrams, and of silence.

use std::time::Duration;

use super::wire::Datagram;
use super::{Session, SessionError, SessionEvent, Transport};
use crate::net::Simulation;

/// Strangers cannot fill the events with more requests than this.
const MAX_ASKING: usize = 16;

impl<S: Simulation, T: Transport> Session<S, T> {
    pub(super) fn listen(&mut self, now: Duration) -> Result<(), SessionError> {
        let arrived = Datagram::receive(&mut self.transport);
        if let Some(failure) = &self.failure {
            // Acknowledgements still count: they let later checksums through to the others.
            for (from, datagram) in arrived {
                let link = self.mesh.links.iter_mut().find(|link| link.address == from);
                if let (Some(link), Datagram::Status(status)) = (link, datagram) {
                    link.note(&status);
                }
            }
            return Err(failure.clone());
        }
        for (from, datagram) in arrived {
            if let Datagram::Watch { received } = datagram {
                self.hear_spectator(from, received, now);
            } else if let Some(index) = self.mesh.links.iter().position(|link| link.address == from)
            {
                self.mesh.hear(index, datagram, now)?;
            }
        }
        if !self.started && self.mesh.live().all(|link| link.agreed) {
            self.started = true;
            self.events.push(SessionEvent::Started);
        }
        if self.started {
            self.notice_silence(now);
        }
        self.check_agreement()
    }

    fn hear_spectator(&mut self, from: T::Address, received: u64, now: Duration) {
        if let Some(watcher) = self.audience.iter_mut().find(|watcher| watcher.address == from) {
            return watcher.hear(received, now);
        }
        let asking =
            self.events.iter().filter(|event| matches!(event, SessionEvent::SpectatorAsked(_)));
        let event = SessionEvent::SpectatorAsked(from);
        // One that has bytes already was lost, and cannot carry on from them.
        if received == 0 && asking.count() < MAX_ASKING && !self.events.contains(&event) {
            self.events.push(event);
        }
    }

    fn notice_silence(&mut self, now: Duration) {
        let mesh = &mut self.mesh;
        for link in &mut mesh.links {
            let silence = now.saturating_sub(link.last_heard);
            let interrupted = silence > self.timeout / 4;
            if silence > self.timeout {
                mesh.dropped = mesh.dropped.with(link.player);
            } else if interrupted != link.interrupted && !mesh.dropped.contains(link.player) {
                link.interrupted = interrupted;
                let event =
                    if interrupted { SessionEvent::Interrupted } else { SessionEvent::Resumed };
                self.events.push(event(link.player));
            }
        }
        for (player, turns) in mesh.close_seats().into_iter().filter(|&(_, turns)| turns < self.end)
        {
            let tick = self.history.tick_after(turns + 1);
            self.events.push(SessionEvent::Disconnected { player, tick });
        }
        let lost = self.audience.extract_if(.., |watcher| watcher.is_lost(now, self.timeout));
        self.events.extend(lost.map(|watcher| SessionEvent::SpectatorLost(watcher.address)));
    }
}
