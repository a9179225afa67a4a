//! A session's link through a relay. It has no socket and no clock: the transport and the time
//! are the game's.

mod link;
mod messages;

use std::collections::VecDeque;
use std::time::Duration;

use renetcode2::generate_random_bytes;

use super::Invite;
use super::dial::Dial;
use super::wire::{Hello, MAX_UNSEALED_BYTES, REQUEST_INTERVAL, Roster, Tenure, Terms, ToRelay};
use crate::net::frame_queue::{Frame, FrameQueue};
use crate::net::session::link::{Local, Request, SavedState, ticks_in};
use crate::net::session::turn::RawInput;
use crate::net::transport::arrivals;
use crate::net::{MatchParams, Presence, SessionError, SessionEvent, Transport};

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
