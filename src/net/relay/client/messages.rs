//! What a client makes of each of the relay's messages.

use super::{RelayClient, Want};
use crate::net::frame_queue::Frame;
use crate::net::relay::MAX_STATE_BYTES;
use crate::net::relay::channel::Lane;
use crate::net::relay::wire::{Difference, Part, Refusal, Roster, SealedTick, ToClient, ToRelay};
use crate::net::session::MAX_FRAMES;
use crate::net::session::link::Local;
use crate::net::session::turn::RawInput;
use crate::net::{Presence, SessionError, SessionEvent};

/// After this many states in a row that did not help, the client gives up.
const MAX_FAILED_STATES: u8 = 3;
/// A state has helped once this many frames after it are verified.
const PROBATION_FRAMES: Frame = 256;

impl<A> RelayClient<A> {
    /// Gives whether the connection is still of use.
    pub(super) fn read_messages(&mut self, local: &mut Local<A>) -> Result<bool, SessionError> {
        for lane in [Lane::Live, Lane::Bulk] {
            // A state may overtake the welcome.
            while let Some(connection) = &mut self.connection
                && (connection.is_welcome || matches!(lane, Lane::Live))
            {
                self.ping =
                    connection.dial.channel.ping().filter(|it| !it.is_zero()).unwrap_or(self.ping);
                match connection.dial.channel.receive(lane, MAX_STATE_BYTES) {
                    Ok(Some(message)) => self.on_message(message, local)?,
                    Ok(None) => break,
                    Err(_) => return Ok(false),
                }
            }
        }
        Ok(true)
    }

    fn on_message(&mut self, message: ToClient, local: &mut Local<A>) -> Result<(), SessionError> {
        let Some(connection) = &mut self.connection else { return Ok(()) };
        match message {
            ToClient::Welcome { tenure, sealed } => {
                (connection.is_welcome, self.outage) = (true, Default::default());
                self.relay_frames = self.relay_frames.max(sealed.min(MAX_FRAMES));
                if self.tenure.replace(tenure).is_some() {
                    local.events.push(SessionEvent::Reconnected);
                } else if sealed > 0 {
                    local.events.push(SessionEvent::JoinedLate { tick: local.tick_of(sealed - 1) });
                }
            }
            ToClient::Refused(refusal) => return Err(refusal.into_error(local)),
            ToClient::Roster(roster) => self.on_roster(roster, local),
            ToClient::Following { frame, first_serial } => {
                connection.is_following =
                    matches!(self.want, Want::Ticks) && frame == self.sealed.end();
                if connection.is_following {
                    // Those ran in frames that a snapshot has skipped.
                    local.outbox.forget_while(|entry| {
                        entry.serial < first_serial
                            && (!entry.is_sealed || entry.frame < local.confirmed)
                    });
                }
            }
            ToClient::Tick(tick) if connection.is_following => self.on_tick(tick, local),
            ToClient::Verified(frames) if connection.is_following => {
                self.checksums.forget_before(frames);
                if frames >= self.last_load.saturating_add(PROBATION_FRAMES) {
                    self.failed_states = 0;
                }
            }
            ToClient::Tick(_) | ToClient::Verified(_) => {}
            ToClient::OutOfStep { player, difference } => {
                let tick = local.tick_of(difference.frame);
                local.events.push(SessionEvent::OutOfStep { player, tick });
                match difference.into_error(local) {
                    _ if player != local.player => {}
                    desync if self.resyncs => self.need_state(desync)?,
                    desync => return Err(desync),
                }
            }
            ToClient::AskState => connection.is_asked_for_state = true,
            ToClient::State(state) if state.frames < MAX_FRAMES => {
                (connection.is_following, self.want) = (false, Want::Load(state));
            }
            ToClient::State(_) => {}
            ToClient::Chat { player, bytes } => {
                local.events.push(SessionEvent::Chat { player, bytes })
            }
            ToClient::Over(frames) => {
                self.is_over = true;
                local.end = local.end.min(frames.max(local.confirmed));
            }
        }
        Ok(())
    }

    /// Asks for a state, or gives `failure` if that has been tried often enough.
    pub(super) fn need_state(&mut self, failure: SessionError) -> Result<(), SessionError> {
        if self.failed_states >= MAX_FAILED_STATES {
            self.has_failed = true;
            return Err(failure);
        }
        (self.failed_states, self.want) = (self.failed_states + 1, Want::State);
        if let Some(connection) = &mut self.connection {
            connection.is_following = false;
        }
        self.send(&ToRelay::NeedState);
        Ok(())
    }

    fn on_tick(&mut self, tick: SealedTick, local: &mut Local<A>) {
        let (frame, mut input) = (self.sealed.end(), RawInput::default());
        for part in tick {
            match part {
                Part::Host(commands) => input.host_commands.push(commands),
                Part::Departed(player) => input.departed.push(player),
                Part::Returned(player) => input.returned.push(player),
                Part::Turn { player, tenure, first_serial, turn } => {
                    if (player, Some(tenure)) == (local.player, self.tenure) {
                        let serials = first_serial..first_serial.saturating_add(turn.len() as u64);
                        let entries = local.outbox.entries.iter_mut();
                        for entry in entries.filter(|entry| serials.contains(&entry.serial)) {
                            (entry.frame, entry.is_sealed) = (frame, true);
                        }
                    }
                    input.turns.push((player, turn));
                }
            }
        }
        self.sealed.push(input);
        self.relay_frames = self.relay_frames.max(self.sealed.end());
    }

    fn on_roster(&mut self, mut roster: Roster, local: &mut Local<A>) {
        roster.started |= self.roster.started;
        roster.seats.resize(self.roster.seats.len(), (Presence::Missing, None));
        if roster.started && !self.roster.started {
            local.events.push(SessionEvent::Started);
        }
        for (player, (old, new)) in (0..).zip(self.roster.seats.iter().zip(&roster.seats)) {
            local.events.extend(match (old.0, new.0) {
                (old, new) if old == new || player == local.player => None,
                (Presence::Present, Presence::Quiet) => Some(SessionEvent::Interrupted(player)),
                (Presence::Quiet, Presence::Present) => Some(SessionEvent::Resumed(player)),
                (_, Presence::Kicked) => Some(SessionEvent::Kicked(player)),
                _ => None,
            });
        }
        match (self.roster.paused, roster.paused) {
            (None, Some(by)) => local.events.push(SessionEvent::Paused(by)),
            (Some(_), None) => local.events.push(SessionEvent::Unpaused),
            _ => {}
        }
        self.roster = roster;
    }
}

impl Refusal {
    fn into_error<A>(self, local: &Local<A>) -> SessionError {
        match self {
            Self::Mismatch(cause) => SessionError::OtherMatch(cause),
            Self::Kicked => SessionError::Kicked,
            Self::Replaced => SessionError::Replaced,
            Self::NoRoom => SessionError::NoRoom,
            Self::NoState => {
                SessionError::CannotCatchUp("no player is left to give a snapshot".into())
            }
            Self::Desync(difference) => difference.into_error(local),
        }
    }
}

impl Difference {
    fn into_error<A>(self, local: &Local<A>) -> SessionError {
        let Self { frame, own, other, others } = self;
        SessionError::Desync {
            tick: local.tick_of(frame),
            player: other,
            local: own,
            remote: others,
        }
    }
}
