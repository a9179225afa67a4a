//! A player's side of spectating on a mesh. Each spectator is sent a replay as it is recorded.

use std::collections::VecDeque;
use std::time::Duration;

use super::SessionEvent;
use crate::net::mesh::{Datagram, WINDOW_BYTES};
use crate::net::{ConfirmedTick, Recorder, ReplayError, Simulation, Transport};
use crate::vocabulary::Tick;

const CHUNK_BYTES: usize = 1100;
/// How long sent bytes may go unacknowledged before they count as lost.
const RESEND_INTERVAL: Duration = Duration::from_millis(300);
/// How often a spectator with nothing to get is shown that the match goes on.
const KEEPALIVE_INTERVAL: Duration = Duration::from_millis(100);
/// Anyone can ask to watch, so the requests that wait in the event list are capped.
const MAX_WATCH_REQUESTS: usize = 16;

#[derive(Debug)]
pub(in crate::net) struct SpectatorFeeds<A>(Vec<Feed<A>>);

impl<A> Default for SpectatorFeeds<A> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<A: PartialEq> SpectatorFeeds<A> {
    pub(super) fn admit(&mut self, address: A, simulation: &impl Simulation) {
        if !self.0.iter().any(|feed| feed.address == address) {
            self.0.push(Feed::new(address, simulation));
        }
    }

    pub(super) fn observe(&mut self, simulation: &impl Simulation) {
        self.0.iter_mut().for_each(|feed| feed.observe(simulation));
    }

    pub(super) fn record(&mut self, confirmed: &ConfirmedTick) -> Result<(), ReplayError> {
        self.0.iter_mut().try_for_each(|feed| feed.record(confirmed))
    }

    /// Ends the replays, once the last tick is confirmed.
    pub(super) fn finish(&mut self, simulation: &impl Simulation) {
        self.0.iter_mut().for_each(|feed| feed.finish(simulation));
    }

    pub(super) fn are_up_to_date(&self) -> bool {
        self.0.iter().all(|feed| feed.last_progress.is_none() || feed.backlog.is_empty())
    }

    /// Takes word from one who has `received` bytes of their replay.
    pub(in crate::net) fn on_watch(
        &mut self,
        from: A,
        received: u64,
        now: Duration,
        events: &mut Vec<SessionEvent<A>>,
    ) {
        if let Some(feed) = self.0.iter_mut().find(|feed| feed.address == from) {
            return feed.acknowledge(received, now);
        }
        let requests = events.iter().filter(|it| matches!(it, SessionEvent::SpectatorAsked(_)));
        let event = SessionEvent::SpectatorAsked(from);
        // An unknown spectator with `received > 0` was dropped earlier, and cannot resume.
        if received == 0 && requests.count() < MAX_WATCH_REQUESTS && !events.contains(&event) {
            events.push(event);
        }
    }

    pub(in crate::net) fn drop_lost(
        &mut self,
        now: Duration,
        timeout: Duration,
        events: &mut Vec<SessionEvent<A>>,
    ) {
        let lost = self.0.extract_if(.., |feed| feed.is_lost(now, timeout));
        events.extend(lost.map(|feed| SessionEvent::SpectatorLost(feed.address)));
    }

    pub(super) fn flush(&mut self, transport: &mut impl Transport<Address = A>, now: Duration) {
        self.0.iter_mut().for_each(|feed| feed.flush(transport, now));
    }
}

#[derive(Debug)]
struct Feed<A> {
    address: A,
    /// Its replay starts after this tick.
    first_tick: Tick,
    /// `None` once the replay is complete.
    recorder: Option<Recorder>,
    /// What it has yet to acknowledge, and how much of that has been sent.
    backlog: VecDeque<u8>,
    sent: usize,
    acknowledged: u64,
    /// When it last acknowledged new bytes, or had none outstanding. `None` until its first
    /// request, before which nothing is sent.
    last_progress: Option<Duration>,
    last_sent: Duration,
    /// When the oldest outstanding bytes are sent again.
    resend_due: Duration,
}

impl<A> Feed<A> {
    fn new(address: A, simulation: &impl Simulation) -> Self {
        Self {
            address,
            first_tick: simulation.world().tick(),
            recorder: Some(Recorder::new(simulation)),
            backlog: VecDeque::new(),
            sent: 0,
            acknowledged: 0,
            last_progress: None,
            last_sent: Duration::ZERO,
            resend_due: Duration::ZERO,
        }
    }

    /// The start may have been a prediction, so it is taken afresh whenever its tick runs again.
    fn observe(&mut self, simulation: &impl Simulation) {
        if let Some(recorder) = &mut self.recorder
            && simulation.world().tick() == self.first_tick
        {
            *recorder = Recorder::new(simulation);
        }
    }

    fn record(&mut self, confirmed: &ConfirmedTick) -> Result<(), ReplayError> {
        if let Some(recorder) = self.recorder.as_mut().filter(|_| confirmed.tick > self.first_tick)
        {
            recorder.confirmed(confirmed)?;
            self.backlog.extend(recorder.take_bytes());
        }
        Ok(())
    }

    fn finish(&mut self, simulation: &impl Simulation) {
        // It may have been admitted on a predicted tick that the match never reached.
        self.first_tick = self.first_tick.min(simulation.world().tick());
        self.observe(simulation);
        self.backlog.extend(self.recorder.take().into_iter().flat_map(Recorder::finish));
    }

    fn acknowledge(&mut self, received: u64, now: Duration) {
        let new = received.saturating_sub(self.acknowledged).min(self.backlog.len() as u64);
        if new > 0 || self.backlog.is_empty() || self.last_progress.is_none() {
            (self.last_progress, self.resend_due) = (Some(now), now + RESEND_INTERVAL);
        }
        self.backlog.drain(..new as usize);
        self.sent = self.sent.saturating_sub(new as usize);
        self.acknowledged += new;
    }

    /// Whether the spectator has stopped acknowledging. One that has not sent its first request is
    /// dropped only when its backlog grows too large.
    fn is_lost(&self, now: Duration, timeout: Duration) -> bool {
        const MAX_BACKLOG_BYTES: usize = 256 << 20;
        let stuck = self.last_progress.is_some_and(|last| now.saturating_sub(last) > timeout);
        (stuck && !(self.recorder.is_none() && self.backlog.is_empty()))
            || self.backlog.len() > MAX_BACKLOG_BYTES
    }

    /// Sends each byte once, and goes back only when the acknowledgements stop.
    fn flush(&mut self, transport: &mut impl Transport<Address = A>, now: Duration) {
        if self.last_progress.is_none() {
            return;
        } else if now >= self.resend_due {
            (self.sent, self.resend_due) = (0, now + RESEND_INTERVAL);
        }
        let end = self.backlog.len().min(WINDOW_BYTES);
        let is_keepalive_due = now.saturating_sub(self.last_sent) >= KEEPALIVE_INTERVAL;
        let last = end.max(self.sent + usize::from(is_keepalive_due));
        for start in (self.sent..last).step_by(CHUNK_BYTES) {
            let bytes = self.backlog.range(start..end.min(start + CHUNK_BYTES)).copied().collect();
            Datagram::Feed { offset: self.acknowledged + start as u64, bytes }
                .send(transport, &self.address);
            self.last_sent = now;
        }
        self.sent = end;
    }
}
