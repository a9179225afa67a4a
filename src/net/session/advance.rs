//! Predicts, rolls back and confirms. The link says what is known, and this decides what to run.

use super::link::SavedState;
use super::{Progress, Session, SessionError, SessionEvent};
use crate::net::frame_queue::{Frame, FrameQueue};
use crate::net::{History, Input, Simulation, Transport};

/// The most confirmed frames that it keeps a way back to, in case of a desync.
pub(in crate::net) const MAX_UNVERIFIED_FRAMES: Frame = 192;
/// An adaptive delay moves by one tick in this many, so that jitter does not show.
const DELAY_CHANGE_FRAMES: Frame = 16;

pub(super) fn run_one_tick<S: Simulation>(
    history: &mut History<S>,
    input: Input,
) -> Result<(), SessionError> {
    history.run(input)?;
    if history.simulation().world().tick() != history.tick_after(history.frames()) {
        return Err(SessionError::Misuse("a simulation must run exactly one tick in `advance`"));
    }
    Ok(())
}

impl<S: Simulation, T: Transport> Session<S, T> {
    pub(super) fn run(&mut self, observe: &mut impl FnMut(&S)) -> Result<Progress, SessionError> {
        if self.finished {
            return Ok(Progress::Finished);
        } else if !self.link.get().is_started() {
            return Ok(Progress::Connecting);
        } else if let Some(state) = self.link.get_mut().take_state() {
            // Nothing more runs now, so that the game finds the simulation at the event's tick.
            let outcome = self.load(&state);
            return self.link.get_mut().loaded(outcome).map(|()| Progress::Stalled);
        } else if self.link.get().awaits_state() {
            return Ok(Progress::Stalled);
        }
        let before = self.local.frames;
        self.adapt_delay();
        let link = self.link.get_mut();
        let new = link.pace(&mut self.local);
        let limit = link.final_frames().saturating_add(self.local.window).min(self.local.end);
        let target = (before + new).min(limit).max(before).min(self.local.end);

        self.roll_back()?;
        self.give_state()?;
        while self.local.frames < target {
            self.run_frame(observe)?;
        }
        self.confirm()?;
        Ok(self.progress(before))
    }

    fn progress(&mut self, frames_before: Frame) -> Progress {
        let (link, local) = (self.link.get(), &mut self.local);
        if local.frames > frames_before {
            return Progress::Advanced;
        } else if local.confirmed < local.end && link.is_paused() {
            return Progress::Paused;
        }
        self.statistics.stalls += u64::from(frames_before < local.end);
        if link.verified() >= local.end {
            local.spectators.finish(self.history.simulation());
        }
        self.finished = local.confirmed >= local.end
            && link.is_finished(local)
            && local.spectators.are_up_to_date();
        if self.finished {
            self.hand_back();
            return Progress::Finished;
        }
        Progress::Stalled
    }

    fn adapt_delay(&mut self) {
        let (local, range) = (&mut self.local, &self.delay_range);
        let needed = self.link.get().delay_needed(local.tick_time);
        let needed = needed.clamp((*range.start()).into(), (*range.end()).into());
        if local.frames == 0 {
            local.delay = needed;
        } else if local.frames.abs_diff(self.last_delay_change) >= DELAY_CHANGE_FRAMES {
            self.last_delay_change = local.frames;
            local.delay = needed.clamp(local.delay.saturating_sub(1), local.delay + 1);
        }
    }

    /// Goes back to the first frame that ran on an input which is no longer the best guess.
    fn roll_back(&mut self) -> Result<(), SessionError> {
        let (link, local) = (self.link.get(), &self.local);
        let mut predictions = self.predictions.since(local.confirmed);
        let wrong = predictions.find(|&(frame, used)| *used != link.input(frame, local));
        drop(predictions);
        if let Some((frame, _)) = wrong {
            self.statistics.rollbacks += 1;
            self.statistics.resimulated_ticks += u64::from(local.frames - frame);
            self.rewind(frame)?;
        }
        Ok(())
    }

    pub(super) fn rewind(&mut self, frames: Frame) -> Result<(), SessionError> {
        self.history.rewind(frames)?;
        self.predictions.truncate(frames);
        self.local.frames = frames;
        Ok(())
    }

    fn run_frame(&mut self, observe: &mut impl FnMut(&S)) -> Result<(), SessionError> {
        let raw = self.link.get().input(self.local.frames, &self.local);
        let input = raw.read(self.history.simulation().world().rules());
        run_one_tick(&mut self.history, input)?;
        self.predictions.push(raw);
        self.local.frames += 1;
        self.local.spectators.observe(self.history.simulation());
        observe(self.history.simulation());
        Ok(())
    }

    fn confirm(&mut self) -> Result<(), SessionError> {
        let (link, local) = (self.link.get_mut(), &mut self.local);
        while local.confirmed < link.final_frames().min(local.frames).min(local.end) {
            local.confirmed += 1;
            let confirmed = self.history.after(local.confirmed)?.clone();
            link.confirm(confirmed.game_checksum);
            local.spectators.record(&confirmed)?;
            if confirmed.is_over {
                local.end = local.confirmed;
            }
            let (tick, Input { departed, returned, .. }) = (confirmed.tick, &confirmed.input);
            let departed =
                departed.iter().map(|&player| SessionEvent::Disconnected { player, tick });
            let returned = returned.iter().map(|&player| SessionEvent::Rejoined { player, tick });
            local.events.extend(departed.chain(returned));
            local.events.push(SessionEvent::Confirmed(confirmed));
        }
        let (confirmed, end) = (local.confirmed, local.end);
        local.outbox.forget_while(|entry| entry.is_sealed && entry.frame < confirmed);
        self.predictions.forget_before(confirmed);
        let oldest = link.verified().max(confirmed.saturating_sub(MAX_UNVERIFIED_FRAMES));
        self.history.forget_before(oldest.min(confirmed))?;
        if self.local.frames > end { self.rewind(end) } else { Ok(()) }
    }

    /// The predicted frames are taken back to save a confirmed state, and then run again.
    fn give_state(&mut self) -> Result<(), SessionError> {
        let frames = self.local.confirmed;
        if self.link.get().wants_state() && frames > 0 {
            self.rewind(frames)?;
            let simulation = self.history.simulation();
            self.link.get_mut().give_state(SavedState {
                frames,
                checksum: simulation.checksum(),
                snapshot: simulation.world().snapshot(),
                saved: simulation.save(),
            });
        }
        Ok(())
    }

    fn load(&mut self, state: &SavedState) -> Result<Frame, SessionError> {
        let loaded = self.history.load(&state.snapshot, &state.saved);
        loaded.map_err(|error| SessionError::CannotCatchUp(error.to_string()))?;
        let (frames, simulation) = (self.history.frames(), self.history.simulation());
        if (frames, simulation.checksum()) != (state.frames, state.checksum) {
            const WHY: &str = "the state that loaded is not the one that was saved";
            return Err(SessionError::CannotCatchUp(WHY.into()));
        }
        (self.local.frames, self.local.confirmed) = (frames, frames);
        // A simulation that was out of step may have ended where the others did not.
        self.local.end = if simulation.is_over() { frames } else { self.max_frames.max(frames) };
        self.predictions = FrameQueue::starting_at(frames);
        self.local.events.push(SessionEvent::Loaded { tick: simulation.world().tick() });
        Ok(frames)
    }
}
