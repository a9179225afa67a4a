//! A player's side of spectating. Each spectator is sent a replay as it is recorded.

use std::collections::VecDeque;
use std::time::Duration;

use super::wire::Datagram;
use super::{ConfirmedTick, Transport};
use crate::net::{Recorder, ReplayError, Simulation};
use crate::vocabulary::Tick;

const CHUNK_BYTES: usize = 1100;
/// How far past what a spectator has acknowledged it is sent.
pub(super) const WINDOW_BYTES: usize = 32 * CHUNK_BYTES;

#[derive(Debug)]
pub(super) struct SpectatorFeed<A> {
    pub address: A,
    /// Its replay starts after this tick.
    first_tick: Tick,
    /// `None` once the replay is complete.
    recorder: Option<Recorder>,
    /// What it has yet to acknowledge.
    backlog: VecDeque<u8>,
    acknowledged: u64,
    /// When it last acknowledged new bytes, or had none outstanding. `None` until its first
    /// request, before which nothing is sent.
    last_progress: Option<Duration>,
}

impl<A> SpectatorFeed<A> {
    pub(super) fn new(address: A, simulation: &impl Simulation) -> Self {
        Self {
            address,
            first_tick: simulation.world().tick(),
            recorder: Some(Recorder::new(simulation)),
            backlog: VecDeque::new(),
            acknowledged: 0,
            last_progress: None,
        }
    }

    /// The start may have been a prediction, so it is taken afresh whenever its tick runs again.
    pub(super) fn observe(&mut self, simulation: &impl Simulation) {
        if let Some(recorder) = &mut self.recorder
            && simulation.world().tick() == self.first_tick
        {
            *recorder = Recorder::new(simulation);
        }
    }

    pub(super) fn record(&mut self, confirmed: &ConfirmedTick) -> Result<(), ReplayError> {
        match &mut self.recorder {
            Some(recorder) if confirmed.tick > self.first_tick => {
                recorder.record(confirmed.tick, &confirmed.input, confirmed.checksum)?;
                self.backlog.extend(recorder.take_bytes());
            }
            _ => {}
        }
        Ok(())
    }

    /// Ends its replay, once the last tick is confirmed.
    pub(super) fn finish(&mut self, simulation: &impl Simulation) {
        // It may have been admitted on a predicted tick that the match never reached.
        self.first_tick = self.first_tick.min(simulation.world().tick());
        self.observe(simulation);
        self.backlog.extend(self.recorder.take().into_iter().flat_map(Recorder::finish));
    }

    pub(super) fn is_up_to_date(&self) -> bool {
        self.last_progress.is_none() || self.backlog.is_empty()
    }

    pub(super) fn acknowledge(&mut self, received: u64, now: Duration) {
        let new = received.saturating_sub(self.acknowledged).min(self.backlog.len() as u64);
        if new > 0 || self.backlog.is_empty() || self.last_progress.is_none() {
            self.last_progress = Some(now);
        }
        self.backlog.drain(..new as usize);
        self.acknowledged += new;
    }

    /// Whether the spectator has stopped acknowledging. One that has not sent its first request is
    /// dropped only when its backlog grows too large.
    pub(super) fn is_lost(&self, now: Duration, timeout: Duration) -> bool {
        const MAX_BACKLOG_BYTES: usize = 256 << 20;
        let stuck = self.last_progress.is_some_and(|last| now.saturating_sub(last) > timeout);
        (stuck && !(self.recorder.is_none() && self.backlog.is_empty()))
            || self.backlog.len() > MAX_BACKLOG_BYTES
    }

    /// With nothing to send, it sends an empty chunk, to show that the match goes on.
    pub(super) fn flush(&self, transport: &mut impl Transport<Address = A>) {
        if self.last_progress.is_none() {
            return;
        }
        let end = self.backlog.len().min(WINDOW_BYTES);
        for start in (0..end.max(1)).step_by(CHUNK_BYTES) {
            let bytes = self.backlog.range(start..end.min(start + CHUNK_BYTES)).copied().collect();
            Datagram::Feed { offset: self.acknowledged + start as u64, bytes }
                .send(transport, &self.address);
        }
    }
}
