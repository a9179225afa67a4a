//! Handles incoming datagrams, and times out peers that send none.

use std::time::Duration;

use super::wire::Datagram;
use super::{Session, SessionError, SessionEvent, Transport};
use crate::net::Simulation;

/// Anyone can ask to watch, so the requests that wait in the event list are capped.
const MAX_WATCH_REQUESTS: usize = 16;

impl<S: Simulation, T: Transport> Session<S, T> {
    pub(super) fn receive(&mut self, now: Duration) -> Result<(), SessionError> {
        let arrived = Datagram::receive(&mut self.transport);
        if let Some(failure) = &self.failure {
            // Acknowledgements still count: they let later checksums through to the others.
            for (from, datagram) in arrived {
                let link = self.mesh.links.iter_mut().find(|link| link.address == from);
                if let (Some(link), Datagram::Status(status)) = (link, datagram) {
                    link.apply_status(&status);
                }
            }
            return Err(failure.clone());
        }
        for (from, datagram) in arrived {
            if let Datagram::Watch { received } = datagram {
                self.on_watch_request(from, received, now);
            } else if let Some(index) = self.mesh.links.iter().position(|link| link.address == from)
            {
                self.mesh.on_datagram(index, datagram, now)?;
            }
        }
        if !self.started && self.mesh.live().all(|link| link.hello_accepted) {
            self.started = true;
            self.events.push(SessionEvent::Started);
        }
        if self.started {
            self.check_timeouts(now);
        }
        self.verify_checksums()
    }

    fn on_watch_request(&mut self, from: T::Address, received: u64, now: Duration) {
        if let Some(feed) = self.feeds.iter_mut().find(|feed| feed.address == from) {
            return feed.acknowledge(received, now);
        }
        let requests =
            self.events.iter().filter(|event| matches!(event, SessionEvent::SpectatorAsked(_)));
        let event = SessionEvent::SpectatorAsked(from);
        // An unknown spectator with `received > 0` was dropped earlier, and its replay cannot
        // resume.
        if received == 0 && requests.count() < MAX_WATCH_REQUESTS && !self.events.contains(&event) {
            self.events.push(event);
        }
    }

    fn check_timeouts(&mut self, now: Duration) {
        let mesh = &mut self.mesh;
        for link in &mut mesh.links {
            let silence = now.saturating_sub(link.last_received);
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
        for (player, turns) in
            mesh.close_dropped_players().into_iter().filter(|&(_, turns)| turns < self.end)
        {
            let tick = self.history.tick_after(turns + 1);
            self.events.push(SessionEvent::Disconnected { player, tick });
        }
        let lost = self.feeds.extract_if(.., |feed| feed.is_lost(now, self.timeout));
        self.events.extend(lost.map(|feed| SessionEvent::SpectatorLost(feed.address)));
    }
}
