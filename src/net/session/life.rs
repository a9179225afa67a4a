//! A match's life apart from its ticks: the lobby, chat, pauses and kicks.

use super::link::Request;
use super::turn::{MAX_CHAT_BYTES, TurnItem};
use super::{Presence, Seat, Session, SessionError, SessionEvent, Unplayed};
use crate::command::Order;
use crate::net::{Simulation, Transport};
use crate::vocabulary::{Player, Tick};

impl<S: Simulation, T: Transport> Session<S, T> {
    /// Every player's presence and ping, in the order of their numbers, in the lobby and after it.
    pub fn seats(&self) -> Vec<Seat> {
        self.link.get().seats()
    }

    /// The players that the lobby is waiting for.
    pub fn missing(&self) -> Vec<Player> {
        let missing = self.seats().into_iter().filter(|seat| seat.presence == Presence::Missing);
        missing.map(|seat| seat.player).collect()
    }

    /// How many ticks a local order waits at present.
    pub fn input_delay(&self) -> u8 {
        self.local.delay as u8
    }

    /// How many ticks longer than that the last order has to wait, behind earlier ones.
    pub fn backlog(&self) -> Tick {
        self.local.outbox.backlog(self.link.get().earliest_frame(&self.local))
    }

    /// How many ticks are known for certain and have yet to run. It is large while one who has
    /// rejoined catches up.
    pub fn ticks_behind(&self) -> Tick {
        self.link.get().final_frames().min(self.local.end).saturating_sub(self.local.frames)
    }

    /// Sends bytes that wait for no tick and never reach the simulation, such as chat or a mark on
    /// the map. It works in the lobby and in a pause. Every other player gets
    /// [`SessionEvent::Chat`] once and in order, unless they or the sender lose the relay meanwhile.
    ///
    /// # Errors
    /// [`SessionError::TooLarge`] above 1,000 bytes, [`SessionError::Backlog`], or
    /// [`SessionError::Misuse`] for a spectator.
    pub fn chat(&mut self, bytes: &[u8]) -> Result<(), SessionError> {
        if bytes.len() > MAX_CHAT_BYTES {
            return Err(SessionError::TooLarge { bytes: bytes.len(), most: MAX_CHAT_BYTES });
        }
        self.request(Request::Chat(bytes.into()))
    }

    /// Stops the match for everyone, until any player [resumes](Self::resume) it. Keep calling
    /// [`advance`](Self::advance), which gives [`Progress::Paused`](super::Progress::Paused).
    ///
    /// # Errors
    /// [`SessionError::Backlog`], or [`SessionError::Misuse`] for a spectator.
    pub fn pause(&mut self) -> Result<(), SessionError> {
        self.request(Request::Pause(true))
    }

    /// Ends a pause, whoever began it.
    ///
    /// # Errors
    /// As for [`pause`](Self::pause).
    pub fn resume(&mut self) -> Result<(), SessionError> {
        self.request(Request::Pause(false))
    }

    /// Votes to put a player out for good. It takes more than half of the other players who are
    /// still in the match, and through a relay at least two. A player who is kicked in the lobby is not waited for.
    ///
    /// # Errors
    /// As for [`pause`](Self::pause), or [`SessionError::Misuse`] if that is not another player.
    pub fn kick(&mut self, player: Player) -> Result<(), SessionError> {
        if player == self.player() || usize::from(player) >= self.seats().len() {
            return Err(SessionError::Misuse("only another player of the match can be kicked"));
        }
        self.request(Request::Kick(player))
    }

    fn request(&mut self, request: Request) -> Result<(), SessionError> {
        self.check_seated()?;
        self.link.get_mut().request(request, &mut self.local)
    }

    pub(super) fn check_seated(&self) -> Result<(), SessionError> {
        if self.is_spectator {
            return Err(SessionError::Misuse("a spectator can only watch"));
        }
        Ok(())
    }

    /// What was sent and is in no confirmed tick so far. Once the match has ended, it never will
    /// be. Ask before [leaving](Self::leave) early.
    pub fn unplayed(&self) -> Unplayed {
        let (mut unplayed, rules) = (Unplayed::default(), self.simulation().world().rules());
        for entry in &self.local.outbox.entries {
            match &entry.item {
                TurnItem::Order(bytes) => unplayed.orders.extend(Order::from_bytes(bytes, rules)),
                TurnItem::Message(bytes) => unplayed.messages.push(bytes.clone()),
            }
        }
        unplayed
    }

    pub(super) fn hand_back(&mut self) {
        if !self.local.outbox.entries.is_empty() {
            self.local.events.push(SessionEvent::Unplayed(self.unplayed()));
        }
    }
}
