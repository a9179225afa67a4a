//! A session's link through a relay. It has no socket and no clock: the transport and the time
//! are the game's.

mod messages;

use std::collections::VecDeque;
use std::time::Duration;

use renetcode2::generate_random_bytes;

use super::Invite;
use super::channel::{Lane, encode};
use super::dial::Dial;
use super::wire::{Hello, MAX_UNSEALED_BYTES, REQUEST_INTERVAL, Roster, Tenure, Terms, ToRelay};
use crate::net::frame_queue::{Frame, FrameQueue};
use crate::net::session::link::{Link, Local, Request, SavedState, ticks_in};
use crate::net::session::turn::RawInput;
use crate::net::transport::arrivals;
use crate::net::{MatchParams, Presence, Seat, SessionError, SessionEvent, Transport};

const MAX_WAITING_REQUESTS: usize = 64;
/// The most frames that one call runs to catch up.
const MAX_FRAMES_AT_ONCE: Frame = 32;
/// A client that is ahead of the relay waits once in this many frames.
const WAIT_INTERVAL_FRAMES: Frame = 4;
/// Of a hang, only this much counts as time in which the relay failed to answer.
const MAX_COUNTED_GAP: Duration = Duration::from_secs(1);

/// What the client wants of the relay.
#[derive(Debug)]
enum Want {
    Ticks,
    State,
    /// It has a state, which the session is to load.
    Load(SavedState),
}

/// What holds for one connection only.
struct Connection {
    dial: Dial,
    is_welcome: bool,
    /// Whether the ticks that come follow on from those that the client has.
    is_following: bool,
    /// The first item and the first checksum that have not been sent on it.
    next_serial: u64,
    next_checksum: Frame,
    has_sent_done: bool,
    is_asked_for_state: bool,
}

pub(in crate::net) struct RelayClient<A> {
    invite: Invite,
    address: A,
    params: MatchParams,
    instance: [u8; 8],
    timeout: Duration,
    resyncs: bool,
    connection: Option<Connection>,
    now: Option<Duration>,
    /// How long it has been without a welcome, since the first.
    outage: Duration,
    tenure: Option<Tenure>,
    roster: Roster,
    ping: Duration,
    want: Want,
    /// How many states it has needed since it last played on in step.
    failed_states: u8,
    last_load: Frame,
    /// The sealed frames that are yet to be confirmed, and how many the relay has at least.
    sealed: FrameQueue<RawInput>,
    relay_frames: Frame,
    /// Those that the relay has yet to verify.
    checksums: FrameQueue<u64>,
    is_over: bool,
    has_failed: bool,
    requests: VecDeque<Request>,
    next_request: Duration,
    last_wait: Frame,
}

impl<A> RelayClient<A> {
    pub(in crate::net) fn new(
        params: MatchParams,
        invite: Invite,
        address: A,
        timeout: Duration,
        resyncs: bool,
    ) -> Self {
        let seats = vec![(Presence::Missing, None); invite.players().into()];
        Self {
            invite,
            address,
            params,
            instance: generate_random_bytes(),
            timeout,
            resyncs,
            connection: None,
            now: None,
            outage: Duration::ZERO,
            tenure: None,
            roster: Roster { seats, ..Roster::default() },
            ping: Duration::ZERO,
            want: Want::Ticks,
            failed_states: 0,
            last_load: 0,
            sealed: FrameQueue::default(),
            relay_frames: 0,
            checksums: FrameQueue::default(),
            is_over: false,
            has_failed: false,
            requests: VecDeque::new(),
            next_request: Duration::ZERO,
            last_wait: 0,
        }
    }

    fn connect(&mut self, now: Duration, local: &mut Local<A>) -> Result<(), SessionError> {
        if self.connection.as_ref().is_some_and(|old| old.is_welcome) {
            local.events.push(SessionEvent::Reconnecting);
        }
        let mut dial = Dial::new(&self.invite, now)?;
        if let Want::Load(_) = self.want {
            self.want = Want::State;
        }
        dial.channel.send(&ToRelay::Hello(Hello {
            terms: Terms { params: self.params, tick_time: local.tick_time },
            instance: self.instance,
            tenure: self.tenure,
            sealed: matches!(self.want, Want::Ticks).then_some(self.sealed.end()),
        }));
        self.connection = Some(Connection {
            dial,
            is_welcome: false,
            is_following: false,
            next_serial: 0,
            next_checksum: 0,
            has_sent_done: false,
            is_asked_for_state: false,
        });
        Ok(())
    }

    fn exchange<T: Transport<Address = A>>(
        &mut self,
        transport: &mut T,
        now: Duration,
        local: &mut Local<A>,
    ) -> Result<(), SessionError>
    where
        A: PartialEq,
    {
        let gap = now.saturating_sub(self.now.replace(now).unwrap_or(now));
        let arrived = arrivals(transport).into_iter().filter(|(from, _)| *from == self.address);
        if let Some(Connection { dial, .. }) = &mut self.connection {
            dial.set_time(now);
            arrived.for_each(|(_, mut datagram)| dial.on_datagram(&mut datagram));
        }
        let is_intact = self.has_failed || self.read_messages(local)?;
        let is_needed = !self.has_failed && !self.is_done(local);
        if is_needed
            && (!is_intact || self.connection.as_ref().is_none_or(|it| it.dial.has_failed()))
        {
            self.connect(now, local)?;
        }
        let is_out = self.connection.as_ref().is_none_or(|connection| !connection.is_welcome);
        if is_out && self.tenure.is_some() {
            self.outage += gap.min(MAX_COUNTED_GAP);
        }
        if self.outage > self.timeout { Err(SessionError::RelayLost) } else { Ok(()) }
    }

    fn is_done(&self, local: &Local<A>) -> bool {
        local.confirmed >= local.end
            && matches!(self.want, Want::Ticks)
            && (self.is_over || self.checksums.first() >= local.end)
    }

    /// Queues all that the relay has not been sent on this connection.
    fn send_news(&mut self, now: Duration, local: &Local<A>) {
        let Some(connection) = self.connection.as_mut().filter(|it| it.is_welcome) else { return };
        let channel = &mut connection.dial.channel;
        if now >= self.next_request
            && let Some(request) = self.requests.pop_front()
        {
            channel.send(&ToRelay::Request(request));
            self.next_request = now + REQUEST_INTERVAL;
        }
        if !connection.is_following {
            return;
        }
        let mut bytes = 0;
        for entry in local.outbox.entries.iter().filter(|entry| !entry.is_sealed) {
            bytes += entry.item.bytes();
            if bytes > MAX_UNSEALED_BYTES || channel.is_backed_up() {
                break;
            } else if entry.serial >= connection.next_serial {
                let (serial, frame, item) = (entry.serial, entry.frame, entry.item.clone());
                channel.send(&ToRelay::Item { serial, frame, item });
                connection.next_serial = serial + 1;
            }
        }
        for (frame, checksum) in self.checksums.since(connection.next_checksum) {
            if channel.is_backed_up() {
                return;
            }
            channel.send(&ToRelay::Checksum { frame, checksum: checksum.to_le_bytes() });
            connection.next_checksum = frame + 1;
        }
        if local.confirmed >= local.end && !std::mem::replace(&mut connection.has_sent_done, true) {
            channel.send(&ToRelay::Done(local.end));
        }
    }

    fn send(&mut self, message: &ToRelay) {
        self.connection.iter_mut().for_each(|connection| connection.dial.channel.send(message));
    }

    /// The first frame that an order sent now can reach the relay in time for.
    fn reachable_frame(&self, tick_time: Duration) -> Frame {
        // The ping is measured between calls, so part of a tick of it is only waiting.
        let in_flight = ticks_in(self.ping.saturating_sub(tick_time / 2), tick_time);
        self.relay_frames.saturating_add(in_flight)
    }
}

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
