//! Runs the frames that GGRS asks for, and confirms them.

use super::mesh::ChecksumMismatch;
use super::scheduler::Request;
use super::wire::Frame;
use super::{ConfirmedTick, Progress, Session, SessionError, SessionEvent, Transport};
use crate::net::Simulation;

/// It stalls with this many frames unverified, which bounds the checkpoints that it keeps.
const MAX_UNVERIFIED_FRAMES: Frame = 192;
/// A peer that is ahead of the others waits once in this many frames.
const WAIT_INTERVAL_FRAMES: Frame = 8;

impl<S: Simulation, T: Transport> Session<S, T> {
    pub(super) fn run(&mut self, observe: &mut impl FnMut(&S)) -> Result<Progress, SessionError> {
        if !self.started {
            return Ok(Progress::Connecting);
        }
        let before = self.history.frames();
        if self.mesh.checksums.end() < self.end && !self.should_wait() {
            self.simulate(observe)?;
            self.confirm()?;
            self.verify_checksums()?;
        }
        if self.history.frames() > before {
            return Ok(Progress::Advanced);
        }
        self.statistics.stalls += u64::from(before < self.end);
        Ok(if self.try_finish() { Progress::Finished } else { Progress::Stalled })
    }

    /// Whether to skip this frame. A peer that runs ahead does all the rollbacks, so it waits now
    /// and then for the others to catch up.
    fn should_wait(&mut self) -> bool {
        let frame = self.history.frames();
        // Both leads include the time in flight, so their difference is twice the true one.
        let ahead = self
            .mesh
            .live()
            .any(|link| i32::from(link.frames_ahead(frame)) - i32::from(link.lead) >= 4);
        if ahead && frame >= self.last_wait_frame + WAIT_INTERVAL_FRAMES {
            self.last_wait_frame = frame;
            return true;
        }
        frame - self.mesh.verified() >= MAX_UNVERIFIED_FRAMES
    }

    fn simulate(&mut self, observe: &mut impl FnMut(&S)) -> Result<(), SessionError> {
        let input_log = &mut self.mesh.input_log;
        input_log.seal(self.end.min(self.scheduler.frame() + self.delay_ticks + 1));
        for request in
            self.scheduler.advance(input_log, self.end).map_err(SessionError::internal)?
        {
            let frame = self.history.frames();
            match request {
                Request::Rewind(first_wrong) => {
                    debug_assert!(
                        first_wrong >= self.mesh.checksums.end(),
                        "a confirmed frame is final"
                    );
                    self.statistics.rollbacks += 1;
                    self.statistics.resimulated_ticks +=
                        u64::from(frame.saturating_sub(first_wrong));
                    self.history.rewind(first_wrong)?;
                }
                Request::Run(acting) if frame < self.end => {
                    let rules = self.history.simulation.world().rules();
                    self.history.run(input_log.input(frame, acting.into_iter(), rules))?;
                    let simulation = &self.history.simulation;
                    self.feeds.iter_mut().for_each(|feed| feed.observe(simulation));
                    observe(simulation);
                }
                Request::Run(_) => {}
            }
        }
        Ok(())
    }

    fn confirm(&mut self) -> Result<(), SessionError> {
        for frames in self.mesh.checksums.end() + 1..=self.scheduler.confirmed().min(self.end) {
            let saved = self.history.after(frames)?;
            self.mesh.checksums.push(saved.checksum);
            let (tick, input) = (self.history.tick_after(frames), saved.input.clone());
            let confirmed = ConfirmedTick { tick, input, checksum: saved.world_checksum };
            self.feeds.iter_mut().try_for_each(|feed| feed.record(&confirmed))?;
            self.events.push(SessionEvent::Confirmed(confirmed));
            if saved.is_over {
                self.end = frames;
                return Ok(self.history.rewind(frames)?);
            }
        }
        Ok(())
    }

    pub(super) fn verify_checksums(&mut self) -> Result<(), SessionError> {
        if let Some(ChecksumMismatch { frame, player, local, remote }) = self.mesh.verify() {
            self.history.rewind(frame + 1)?;
            let tick = self.history.tick_after(frame + 1);
            return Err(SessionError::Desync { tick, player, local, remote });
        }
        self.mesh.forget_verified();
        Ok(self.history.forget_before(self.mesh.verified())?)
    }

    /// Whether the match is over, and nobody needs anything more from this peer.
    fn try_finish(&mut self) -> bool {
        if self.mesh.verified() < self.end {
            return false;
        }
        self.feeds.iter_mut().for_each(|feed| feed.finish(&self.history.simulation));
        self.mesh.live().all(|link| link.checksums_received >= self.end)
            && self.feeds.iter().all(|feed| feed.is_up_to_date())
    }
}
