//! Runs the frames that GGRS asks for, and confirms them.

use super::mesh::Disagreement;
use super::scheduler::Request;
use super::wire::Frame;
use super::{ConfirmedTick, Progress, Session, SessionError, SessionEvent, Transport};
use crate::net::Simulation;

/// It stalls with this many frames unverified, which bounds the checkpoints that it keeps.
const MAX_UNVERIFIED_FRAMES: Frame = 192;
/// A peer that is ahead of the others waits once in this many frames.
const YIELD_INTERVAL_FRAMES: Frame = 8;

impl<S: Simulation, T: Transport> Session<S, T> {
    pub(super) fn run(&mut self, observe: &mut impl FnMut(&S)) -> Result<Progress, SessionError> {
        if !self.started {
            return Ok(Progress::Connecting);
        }
        let before = self.history.frames();
        if self.mesh.checksums.end() < self.end && !self.holds_back() {
            self.simulate(observe)?;
            self.confirm()?;
            self.check_agreement()?;
        }
        if self.history.frames() > before {
            return Ok(Progress::Advanced);
        }
        self.statistics.stalls += u64::from(before < self.end);
        Ok(if self.wind_up() { Progress::Finished } else { Progress::Stalled })
    }

    /// Whoever runs ahead does all the mispredicting, so it lets the others catch up.
    fn holds_back(&mut self) -> bool {
        let frame = self.history.frames();
        // Both leads include the time in flight, so their difference is twice the true one.
        let ahead =
            self.mesh.live().any(|link| i32::from(link.lag(frame)) - i32::from(link.lead) >= 4);
        if ahead && frame >= self.yielded + YIELD_INTERVAL_FRAMES {
            self.yielded = frame;
            return true;
        }
        frame - self.mesh.verified() >= MAX_UNVERIFIED_FRAMES
    }

    fn simulate(&mut self, observe: &mut impl FnMut(&S)) -> Result<(), SessionError> {
        let ledger = &mut self.mesh.ledger;
        ledger.seal(self.end.min(self.scheduler.frame() + self.delay_ticks + 1));
        for request in self.scheduler.advance(ledger, self.end).map_err(SessionError::internal)? {
            let frame = self.history.frames();
            match request {
                Request::Rewind(first_wrong) => {
                    self.statistics.rollbacks += 1;
                    self.statistics.resimulated_ticks +=
                        u64::from(frame.saturating_sub(first_wrong));
                    self.history.rewind(first_wrong)?;
                }
                Request::Run(acting) if frame < self.end => {
                    let rules = self.history.simulation.world().rules();
                    self.history.run(ledger.input(frame, acting.into_iter(), rules))?;
                    let simulation = &self.history.simulation;
                    self.audience.iter_mut().for_each(|watcher| watcher.observe(simulation));
                    observe(simulation);
                }
                Request::Run(_) => {}
            }
        }
        Ok(())
    }

    fn confirm(&mut self) -> Result<(), SessionError> {
        for frames in self.mesh.checksums.end() + 1..=self.scheduler.confirmed().min(self.end) {
            let moment = self.history.after(frames)?;
            self.mesh.checksums.push(moment.checksum);
            let (tick, input) = (self.history.tick_after(frames), moment.input.clone());
            let confirmed = ConfirmedTick { tick, input, checksum: moment.world_checksum };
            self.audience.iter_mut().try_for_each(|watcher| watcher.record(&confirmed))?;
            self.events.push(SessionEvent::Confirmed(confirmed));
            if moment.is_over {
                self.end = frames;
                return Ok(self.history.rewind(frames)?);
            }
        }
        Ok(())
    }

    pub(super) fn check_agreement(&mut self) -> Result<(), SessionError> {
        if let Some(Disagreement { frame, player, local, remote }) = self.mesh.verify() {
            self.history.rewind(frame + 1)?;
            let tick = self.history.tick_after(frame + 1);
            return Err(SessionError::Desync { tick, player, local, remote });
        }
        self.mesh.forget_verified();
        Ok(self.history.forget_before(self.mesh.verified())?)
    }

    /// Whether the match is over, and nobody needs anything more from this peer.
    fn wind_up(&mut self) -> bool {
        if self.mesh.verified() < self.end {
            return false;
        }
        self.audience.iter_mut().for_each(|watcher| watcher.finish(&self.history.simulation));
        self.mesh.live().all(|link| link.checksums_held >= self.end)
            && self.audience.iter().all(|watcher| watcher.is_served())
    }
}
