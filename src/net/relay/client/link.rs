//! What the session asks of a relay's client: how fast to run, on what input, and from what state.

use std::time::Duration;

use super::{RelayClient, Want};
use crate::net::frame_queue::{Frame, FrameQueue};
use crate::net::relay::channel::{Lane, encode};
use crate::net::relay::wire::ToRelay;
use crate::net::session::link::{Link, Local, Request, SavedState};
use crate::net::session::turn::RawInput;
use crate::net::{Seat, SessionError, Transport};

const MAX_WAITING_REQUESTS: usize = 64;
/// The most frames that one call runs to catch up.
const MAX_FRAMES_AT_ONCE: Frame = 32;
/// A client that is ahead of the relay waits once in this many frames.
const WAIT_INTERVAL_FRAMES: Frame = 4;

impl<T: Transport> Link<T> for RelayClient<T::Address> {
    fn receive(
        &mut self,
        transport: &mut T,
        now: Duration,
        local: &mut Local<T::Address>,
    ) -> Result<(), SessionError> {
        self.exchange(transport, now, local).inspect_err(|_| self.has_failed = true)
    }

    fn flush(&mut self, transport: &mut T, now: Duration, local: &Local<T::Address>) {
        self.send_news(now, local);
        if let Some(connection) = &mut self.connection {
            connection.dial.flush(transport, &self.address);
        }
    }

    fn leave(&mut self, transport: &mut T, local: &Local<T::Address>) {
        self.flush(transport, self.now.unwrap_or_default(), local);
        if let Some(connection) = &mut self.connection {
            connection.dial.say_goodbye(transport, &self.address);
        }
    }

    fn is_started(&self) -> bool {
        self.roster.started
    }

    fn is_paused(&self) -> bool {
        self.roster.paused.is_some()
    }

    fn seats(&self) -> Vec<Seat> {
        self.roster.to_seats()
    }

    fn request(&mut self, request: Request, _: &mut Local<T::Address>) -> Result<(), SessionError> {
        if self.requests.len() >= MAX_WAITING_REQUESTS {
            return Err(SessionError::Backlog);
        }
        self.requests.push_back(request);
        Ok(())
    }

    /// Aiming at a frame that is out of reach would only mean mispredicting its own order.
    fn earliest_frame(&self, local: &Local<T::Address>) -> Frame {
        let reachable = if self.roster.started { self.reachable_frame(local.tick_time) } else { 0 };
        (local.frames + local.delay).max(reachable)
    }

    fn delay_needed(&self, tick_time: Duration) -> Frame {
        self.reachable_frame(tick_time) - self.relay_frames + 1
    }

    /// It aims to run just far enough ahead of the relay that the input delay covers the rest.
    fn pace(&mut self, local: &mut Local<T::Address>) -> Frame {
        let sealed = self.sealed.end();
        let lead =
            <Self as Link<T>>::delay_needed(self, local.tick_time).saturating_sub(local.delay);
        let goal = sealed + if self.roster.paused.is_some() { 0 } else { lead.min(local.window) };
        match goal.saturating_sub(local.frames) {
            0 if self.roster.paused.is_some() => 0,
            0 if local.frames > goal && local.frames >= self.last_wait + WAIT_INTERVAL_FRAMES => {
                self.last_wait = local.frames;
                0
            }
            0 | 1 => 1,
            // Jitter is made up gently, and a long absence quickly.
            behind => (2 + behind / 8).min(MAX_FRAMES_AT_ONCE),
        }
    }

    fn final_frames(&self) -> Frame {
        self.sealed.end()
    }

    /// The guess is that the others do nothing, and that its own orders come as soon as they can.
    fn input(&self, frame: Frame, local: &Local<T::Address>) -> RawInput {
        self.sealed.get(frame).cloned().unwrap_or_else(|| {
            let due = (local.outbox.entries.iter())
                .filter(|entry| !entry.is_sealed && entry.frame.max(self.sealed.end()) == frame);
            let turn: Vec<_> = due.map(|entry| entry.item.clone()).collect();
            let turns = if turn.is_empty() { Vec::new() } else { vec![(local.player, turn)] };
            RawInput { turns, ..RawInput::default() }
        })
    }

    fn confirm(&mut self, checksum: u64) {
        self.checksums.push(checksum);
        self.sealed.forget_before(self.checksums.end());
    }

    fn verified(&self) -> Frame {
        self.checksums.first()
    }

    /// It stays until a state that another player needs has got through.
    fn is_finished(&self, local: &Local<T::Address>) -> bool {
        let is_giving = self
            .connection
            .as_ref()
            .is_some_and(|it| !it.dial.has_failed() && !it.dial.channel.is_delivered(Lane::Bulk));
        self.is_done(local) && !is_giving
    }

    fn wants_state(&self) -> bool {
        self.connection.as_ref().is_some_and(|connection| connection.is_asked_for_state)
    }

    fn give_state(&mut self, state: SavedState) {
        if let Some(connection) = &mut self.connection {
            connection.is_asked_for_state = false;
            connection.dial.channel.send_encoded(Lane::Bulk, encode(&ToRelay::State(state)));
        }
    }

    fn take_state(&mut self) -> Option<SavedState> {
        match std::mem::replace(&mut self.want, Want::State) {
            Want::Load(state) => return Some(state),
            other => self.want = other,
        }
        None
    }

    fn loaded(&mut self, outcome: Result<Frame, SessionError>) -> Result<(), SessionError> {
        let frames = match outcome {
            Ok(frames) => frames,
            // The player who gave it may be at fault, and the relay asks another next.
            Err(error) => return self.need_state(error),
        };
        (self.want, self.last_load) = (Want::Ticks, frames);
        self.sealed = FrameQueue::starting_at(frames);
        self.checksums = FrameQueue::starting_at(frames);
        if let Some(connection) = &mut self.connection {
            (connection.next_checksum, connection.has_sent_done) = (frames, false);
        }
        self.send(&ToRelay::Follow(frames));
        Ok(())
    }

    fn awaits_state(&self) -> bool {
        !matches!(self.want, Want::Ticks)
    }
}
