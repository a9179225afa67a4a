//! The match, as the relay sees it: seats, connections and the log of sealed ticks.

mod checksums;
mod inbox;
mod lobby;
mod log;
mod member;
mod messages;
mod sealing;
mod states;

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use super::channel::{Lane, encode};
use super::gate::{Arrival, ConnectionId};
use super::wire::{Refusal, Roster, Terms, ToClient};
use super::{RelayEvent, RelaySettings};
use crate::net::Progress;
use crate::net::frame_queue::{Frame, FrameQueue};
use crate::vocabulary::{Player, Tick};
use checksums::Agreed;
use lobby::SeatState;
use log::Log;
use member::{Member, Stage};
use states::States;

const MAX_EVENTS: usize = 1024;
/// How often pings are told when nothing else has changed.
const ROSTER_INTERVAL: Duration = Duration::from_secs(1);

#[derive(Clone, Copy, Debug, PartialEq)]
enum Phase {
    Lobby {
        waits_for_all: bool,
    },
    Playing,
    /// `verdict` is what those who still connect are told, if it ended badly.
    Over {
        since: Duration,
        verdict: Option<Refusal>,
    },
}

pub(super) struct Room {
    settings: RelaySettings,
    now: Duration,
    phase: Phase,
    /// The settings', or those of the first player who is still in the lobby.
    terms: Option<Terms>,
    seats: Vec<SeatState>,
    members: BTreeMap<ConnectionId, Member>,
    /// Connections that the gate has yet to close.
    closed: Vec<ConnectionId>,
    paused: Option<Option<Player>>,
    next_seal: Duration,
    host_commands: Vec<Vec<u8>>,
    host_bytes: usize,
    log: Log,
    agreed: FrameQueue<Agreed>,
    states: States,
    /// The last roster that was sent, and when.
    last_roster: (Roster, Duration),
    events: VecDeque<RelayEvent>,
}

impl Room {
    pub(super) fn new(settings: RelaySettings) -> Self {
        Self {
            now: Duration::ZERO,
            phase: Phase::Lobby { waits_for_all: true },
            terms: settings.terms,
            seats: (0..settings.players).map(|_| SeatState::new(settings.players)).collect(),
            members: BTreeMap::new(),
            closed: Vec::new(),
            paused: None,
            next_seal: Duration::ZERO,
            host_commands: Vec::new(),
            host_bytes: 0,
            log: Log::default(),
            agreed: FrameQueue::default(),
            states: States::default(),
            last_roster: Default::default(),
            events: VecDeque::new(),
            settings,
        }
    }

    pub(super) fn players(&self) -> Player {
        self.settings.players
    }

    fn is_started(&self) -> bool {
        !matches!(self.phase, Phase::Lobby { .. })
    }

    pub(super) fn tick(&self) -> Option<Tick> {
        self.is_started().then(|| self.tick_after(self.log.end()))
    }

    fn tick_after(&self, frames: Frame) -> Tick {
        self.terms.map_or(0, |terms| terms.params.tick()).saturating_add(frames)
    }

    /// How many frames are sealed in this much time.
    fn frames_in(&self, time: Duration) -> Frame {
        let tick_time = self.terms.map_or(time, |terms| terms.tick_time);
        crate::net::session::link::ticks_in(time, tick_time)
    }

    fn note(&mut self, event: RelayEvent) {
        if self.events.len() == MAX_EVENTS {
            self.events.pop_front();
        }
        self.events.push_back(event);
    }

    pub(super) fn take_events(&mut self) -> VecDeque<RelayEvent> {
        std::mem::take(&mut self.events)
    }

    pub(super) fn take_closed(&mut self) -> Vec<ConnectionId> {
        std::mem::take(&mut self.closed)
    }

    pub(super) fn update(&mut self, arrived: Vec<Arrival>, now: Duration) -> Progress {
        self.now = self.now.max(now);
        self.members.values_mut().for_each(|member| member.channel.set_time(now));
        arrived.into_iter().for_each(|arrival| self.on_arrival(arrival));
        self.close_dead_connections();
        self.update_presence();
        self.try_start();
        let has_sealed = self.seal_due_ticks();
        self.judge_checksums();
        self.serve_states();
        self.try_end();
        self.tell_roster();
        self.feed_ticks();
        match self.phase {
            Phase::Lobby { .. } => Progress::Connecting,
            Phase::Over { since, .. } if self.all_are_told(since) => Progress::Finished,
            _ if has_sealed => Progress::Advanced,
            Phase::Playing if self.paused.is_some() => Progress::Paused,
            _ => Progress::Stalled,
        }
    }

    fn on_arrival(&mut self, arrival: Arrival) {
        match arrival {
            Arrival::Connected { id, door } => {
                let player = Some(door.into()).filter(|&door| door < self.players());
                self.members.insert(id, Member::new(player, self.now));
            }
            Arrival::Packet(id, packet) => self.on_packet(id, &packet),
            Arrival::Left(id) => {
                let member = self.members.remove(&id).filter(Member::is_admitted);
                if let Some(player) = member.and_then(|member| member.player) {
                    self.seats[usize::from(player)].leave();
                }
            }
            Arrival::Lost(id) => drop(self.members.remove(&id)),
        }
    }

    fn close(&mut self, id: ConnectionId) {
        self.closed.extend(self.members.remove(&id).map(|_| id));
    }

    fn close_dead_connections(&mut self) {
        let (now, timeout) = (self.now, self.settings.timeout);
        let dead = self.members.extract_if(.., |_, member| member.is_dead(now, timeout));
        self.closed.extend(dead.map(|(id, _)| id));
    }

    /// Tells everyone who has been admitted, except a player who knows already.
    fn broadcast(&mut self, message: &ToClient, except: Option<Player>) {
        let message = encode(message);
        for member in self.members.values_mut().filter(|member| member.is_admitted()) {
            if except.is_none() || member.player != except {
                member.channel.send_encoded(Lane::Live, message.clone());
            }
        }
    }

    fn tell_roster(&mut self) {
        let ((told, time), seats) = (&self.last_roster, self.seats.iter());
        let has_changed = (told.started, told.paused) != (self.is_started(), self.paused)
            || !told.seats.iter().map(|seat| seat.0).eq(seats.map(|seat| seat.presence));
        if has_changed || self.now >= *time + ROSTER_INTERVAL {
            self.last_roster = (self.roster(), self.now);
            self.broadcast(&ToClient::Roster(self.last_roster.0.clone()), None);
        }
    }

    fn try_end(&mut self) {
        let is_absent = |seat: &SeatState| !seat.is_connected();
        // Once one player has seen the end, the rest have little to come back for.
        let is_decided = self.seats.iter().any(|seat| seat.is_done);
        let patience = if is_decided { self.settings.timeout } else { self.settings.empty_timeout };
        let is_through = |seat: &SeatState| {
            seat.is_done
                || seat.has_quit()
                || (is_absent(seat) && self.now.saturating_sub(seat.last_heard) > patience)
        };
        if self.phase == Phase::Playing && self.seats.iter().all(is_through) {
            self.phase = Phase::Over { since: self.now, verdict: None };
        }
    }

    fn all_are_told(&self, since: Duration) -> bool {
        let is_told = |member: &Member| {
            (member.is_told_over || !member.is_admitted())
                && member.channel.is_delivered(Lane::Live)
        };
        // A player who is connecting again has no member for the moment.
        let is_reached = |(player, seat): (Player, &SeatState)| {
            !seat.is_connected() || self.members.values().any(|it| it.player == Some(player))
        };
        (self.members.values().all(is_told) && (0..).zip(&self.seats).all(is_reached))
            || self.now.saturating_sub(since) > self.settings.timeout.saturating_mul(2)
    }

    /// Gives `send` each packet that is due, or `None` for a connection that is still opening.
    pub(super) fn flush(&mut self, mut send: impl FnMut(ConnectionId, Option<&[u8]>)) {
        for (&id, member) in &mut self.members {
            match member.stage {
                Stage::Opening => send(id, None),
                _ => member.flush(self.now, |packet| send(id, Some(packet))),
            }
        }
    }
}
