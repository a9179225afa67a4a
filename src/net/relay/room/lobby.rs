//! Who has which seat: joining, rejoining, leaving, pausing and kicking.

use std::collections::BTreeSet;
use std::time::Duration;

use super::inbox::Inbox;
use super::member::{Member, Stage};
use super::{Phase, Room};
use crate::net::relay::RelayEvent;
use crate::net::relay::gate::ConnectionId;
use crate::net::relay::rate_limit::RateLimit;
use crate::net::relay::wire::{Hello, REQUEST_INTERVAL, Refusal, Roster, Tenure, ToClient};
use crate::net::session::TICK_TIMES;
use crate::net::session::link::{kick_passes, quiet_after};
use crate::net::{Mismatch, Presence};
use crate::vocabulary::Player;

/// What the relay keeps for a player, which outlasts their connections.
pub(super) struct SeatState {
    pub presence: Presence,
    /// The session that holds it, and its number.
    pub holder: Option<([u8; 8], Tenure)>,
    pub last_heard: Duration,
    /// Whether the holder said goodbye.
    has_left: bool,
    /// Whether the holder has played to the end, in step.
    pub is_done: bool,
    pub inbox: Inbox,
    pub requests: RateLimit,
    kick_votes: BTreeSet<Player>,
}

impl SeatState {
    pub(super) fn new(players: Player) -> Self {
        // Twice what a correct client sends, with room for a burst after a gap in the network.
        let requests_per_second = 2000 / REQUEST_INTERVAL.as_millis() as u32;
        Self {
            presence: Presence::Missing,
            holder: None,
            last_heard: Duration::ZERO,
            has_left: false,
            is_done: false,
            inbox: Inbox::new(players),
            requests: RateLimit::new(requests_per_second, Duration::from_secs(3)),
            kick_votes: BTreeSet::new(),
        }
    }

    pub(super) fn is_connected(&self) -> bool {
        matches!(self.presence, Presence::Present | Presence::Quiet)
    }

    pub(super) fn has_quit(&self) -> bool {
        self.has_left || self.presence == Presence::Kicked
    }

    pub(super) fn leave(&mut self) {
        self.has_left = true;
    }

    /// Gives the seat to the session that said this, unless a later one has had it.
    fn admit(&mut self, hello: &Hello) -> Result<Tenure, Refusal> {
        let tenure = match self.holder {
            _ if self.presence == Presence::Kicked => return Err(Refusal::Kicked),
            Some((instance, tenure)) if instance == hello.instance => tenure,
            _ if hello.tenure.is_some() => return Err(Refusal::Replaced),
            holder => {
                self.inbox.start_tenure();
                self.is_done = false;
                holder.map_or(0, |(_, tenure)| tenure.wrapping_add(1))
            }
        };
        (self.holder, self.has_left) = (Some((hello.instance, tenure)), false);
        Ok(tenure)
    }
}

impl Room {
    pub(super) fn on_hello(&mut self, id: ConnectionId, hello: Hello) {
        let admitted = self.admit(id, &hello);
        let (now, sealed) = (self.now, self.log.end());
        let Some(member) = self.members.get_mut(&id) else { return };
        let tenure = match admitted {
            Ok(tenure) => tenure,
            Err(refusal) => return self.refuse(id, refusal),
        };
        (member.tenure, member.stage) = (tenure, Stage::Waiting { since: now, fallback: None });
        member.channel.send(&ToClient::Welcome { tenure, sealed });
        (member.terms, member.instance) = (Some(hello.terms), Some(hello.instance));
        if let Some(player) = member.player {
            self.seats[usize::from(player)].last_heard = now;
            self.close_older_connections(id, player, tenure);
        }
        self.update_presence();
        let roster = ToClient::Roster(self.roster());
        self.members.entry(id).and_modify(|member| member.channel.send(&roster));
        if let Some(frames) = hello.sealed {
            self.resume(id, frames, hello.tenure.is_none() && tenure > 0);
        }
    }

    fn admit(&mut self, id: ConnectionId, hello: &Hello) -> Result<Tenure, Refusal> {
        if let Phase::Over { verdict: Some(verdict), .. } = self.phase {
            return Err(verdict);
        }
        let player = self.members.get(&id).and_then(|member| member.player);
        // In the lobby, a player may come back set up otherwise, if nobody else is there.
        let is_alone =
            (0..).zip(&self.seats).all(|(at, it)| Some(at) == player || !it.is_connected());
        let may_decide = !self.is_started() && is_alone && self.settings.terms.is_none();
        let terms = self.terms.filter(|_| !may_decide).unwrap_or(hello.terms);
        let pace = (!TICK_TIMES.contains(&terms.tick_time)).then_some(Mismatch::TickTime);
        let mismatch = terms.mismatch(&hello.terms).or(pace);

        let Some(player) = player else {
            // One who connects again gives up the slot that their last connection holds.
            let last = self.members.iter().find(|(other, it)| {
                **other != id && it.player.is_none() && it.instance == Some(hello.instance)
            });
            if let Some((&last, _)) = last {
                self.close(last);
            }
            let watching =
                self.members.values().filter(|it| it.player.is_none() && it.is_admitted());
            if watching.count() >= usize::from(self.settings.spectators) {
                return Err(Refusal::NoRoom);
            }
            return mismatch.map_or(Ok(0), |cause| Err(Refusal::Mismatch(cause)));
        };
        if let Some(cause) = mismatch {
            self.note(RelayEvent::Refused { player, cause });
            return Err(Refusal::Mismatch(cause));
        }
        self.seats[usize::from(player)].admit(hello).inspect(|_| self.terms = Some(terms))
    }

    pub(super) fn refuse(&mut self, id: ConnectionId, refusal: Refusal) {
        let now = self.now;
        self.members.entry(id).and_modify(|member| member.refuse(refusal, now));
    }

    fn close_older_connections(&mut self, id: ConnectionId, player: Player, tenure: Tenure) {
        let is_older = |(other, member): &(&ConnectionId, &Member)| {
            **other != id && member.player == Some(player) && member.is_admitted()
        };
        let older: Vec<_> =
            self.members.iter().filter(is_older).map(|(&id, it)| (id, it.tenure)).collect();
        for (other, other_tenure) in older {
            if other_tenure == tenure {
                self.close(other)
            } else {
                self.refuse(other, Refusal::Replaced)
            }
        }
    }

    pub(super) fn update_presence(&mut self) {
        let (timeout, is_started) = (self.settings.timeout, self.is_started());
        for player in 0..self.players() {
            let seat = &mut self.seats[usize::from(player)];
            let silence = self.now.saturating_sub(seat.last_heard);
            let is_here = seat.holder.is_some() && !seat.has_left && silence <= timeout;
            let was_connected = seat.is_connected();
            seat.presence = match (is_here, silence <= quiet_after(timeout)) {
                _ if seat.presence == Presence::Kicked => continue,
                (true, true) => Presence::Present,
                (true, false) => Presence::Quiet,
                (false, _) if is_started => Presence::Gone,
                (false, _) => Presence::Missing,
            };
            if is_here != was_connected {
                self.note(if is_here {
                    RelayEvent::Joined(player)
                } else {
                    RelayEvent::Left(player)
                });
            }
        }
    }

    pub(in crate::net::relay) fn stop_waiting(&mut self) {
        if let Phase::Lobby { waits_for_all } = &mut self.phase {
            *waits_for_all = false;
        }
    }

    pub(super) fn try_start(&mut self) {
        let Phase::Lobby { waits_for_all } = self.phase else { return };
        let is_present = |seat: &SeatState| seat.presence == Presence::Present;
        let is_awaited = |seat: &SeatState| !is_present(seat) && seat.presence != Presence::Kicked;
        let is_ready = self.seats.iter().any(is_present)
            && !(waits_for_all && self.seats.iter().any(is_awaited));
        let Some(terms) = self.terms.filter(|_| is_ready) else { return };
        // The first tick waits for word of the start to get there, and for orders to come back.
        let slowest = self.members.values().filter_map(|member| member.channel.ping()).max();
        let round_trip = slowest.unwrap_or_default().min(Duration::from_secs(1));
        (self.phase, self.next_seal) = (Phase::Playing, self.now + round_trip + terms.tick_time);
        self.note(RelayEvent::Started);
        // Spectators may have come before the player who decided the terms.
        for member in self.members.values_mut().filter(|member| member.is_admitted()) {
            if let Some(cause) = member.terms.and_then(|theirs| terms.mismatch(&theirs)) {
                member.refuse(Refusal::Mismatch(cause), self.now);
            }
        }
    }

    pub(in crate::net::relay) fn set_paused(&mut self, paused: Option<Option<Player>>) {
        match (std::mem::replace(&mut self.paused, paused), paused) {
            (None, Some(by)) => self.note(RelayEvent::Paused(by)),
            (Some(_), None) => self.note(RelayEvent::Unpaused),
            _ => {}
        }
    }

    pub(super) fn on_pause_request(&mut self, player: Player, pauses: bool) {
        if self.settings.players_may_pause && self.paused != Some(None) {
            self.set_paused(pauses.then_some(Some(player)));
        }
    }

    /// Only the players who are connected count.
    pub(super) fn on_kick_vote(&mut self, voter: Player, target: Player) {
        let Some(seat) = self.seats.get_mut(usize::from(target)) else { return };
        seat.kick_votes.insert(voter);
        let votes = &self.seats[usize::from(target)].kick_votes;
        let others = (0..).zip(&self.seats).filter(|(at, it)| *at != target && it.is_connected());
        let votes = others.clone().filter(|(at, _)| votes.contains(at)).count();
        if kick_passes(votes, others.count()) {
            self.kick(target);
        }
    }

    pub(in crate::net::relay) fn kick(&mut self, player: Player) {
        let seat = self.seats.get_mut(usize::from(player));
        let Some(seat) = seat.filter(|seat| seat.presence != Presence::Kicked) else { return };
        seat.presence = Presence::Kicked;
        seat.inbox.clear();
        for member in
            self.members.values_mut().filter(|it| it.player == Some(player) && it.is_admitted())
        {
            member.refuse(Refusal::Kicked, self.now);
        }
        self.note(RelayEvent::Kicked(player));
    }

    pub(in crate::net::relay) fn roster(&self) -> Roster {
        let mut seats: Vec<_> = self.seats.iter().map(|seat| (seat.presence, None)).collect();
        for member in self.members.values().filter(|member| member.is_admitted()) {
            if let Some((player, ping)) = member.player.zip(member.channel.ping()) {
                seats[usize::from(player)].1 =
                    Some(ping.as_millis().try_into().unwrap_or(u16::MAX));
            }
        }
        Roster { started: self.is_started(), paused: self.paused, seats }
    }
}
