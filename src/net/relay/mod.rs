//! The link through a server, which seals each tick and runs no simulation.
//!
//! From the wire up: [`gate`] and [`dial`] are the two ends of an encrypted connection, [`channel`]
//! makes it reliable, and [`room`] and [`client`] are the two ends of the match.

mod channel;
mod client;
mod dial;
mod gate;
mod invite;
mod rate_limit;
mod room;
mod screen;
mod settings;
#[cfg(test)]
mod tests;
mod wire;

use std::fmt;
use std::hash::Hash;
use std::time::Duration;

pub(super) use client::RelayClient;
pub use invite::{Invite, InviteError};
pub use settings::RelaySettings;

use super::{Mismatch, Progress, Seat, SessionError, Transport};
use crate::command::Command;
use crate::rules::Rules;
use crate::vocabulary::{Player, Tick};
use gate::Gate;
use room::Room;

const MAX_PLAYERS: Player = 32;
/// The most that a snapshot and a game's saved bytes may take together.
const MAX_STATE_BYTES: usize = 16 << 20;

/// Something that happened on a [`Relay`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RelayEvent {
    /// A player has taken their seat, for the first time or after being gone.
    Joined(Player),
    /// A player has left or timed out.
    Left(Player),
    /// A player was turned away, for being set up for another match.
    #[non_exhaustive]
    Refused {
        /// Who.
        player: Player,
        /// What differs.
        cause: Mismatch,
    },
    /// The first tick is about to be sealed.
    Started,
    /// The match has stopped, at the word of this player, or of the host.
    Paused(Option<Player>),
    /// The match goes on.
    Unpaused,
    /// A player was put out for good, by the host or by a vote.
    Kicked(Player),
    /// A player's [chat](super::Session::chat), which has been passed on.
    #[non_exhaustive]
    Chat {
        /// Who said it.
        player: Player,
        /// What they said, which is not to be trusted.
        bytes: Vec<u8>,
    },
    /// A player's checksum is the odd one out.
    #[non_exhaustive]
    OutOfStep {
        /// Whose.
        player: Player,
        /// The first tick on which it is.
        tick: Tick,
    },
    /// The players' checksums differ on this tick, and none is the most common. The match is over.
    Desync(Tick),
}

/// The server of one match. Every player's [`Session`](super::Session) connects to it, so players
/// behind home routers need no open port.
///
/// It seals each tick on time with whatever orders have come, so nobody waits for a slow player.
/// It runs no simulation, and needs no rules. Like a session, it reads no clock: call
/// [`update`](Self::update) every few milliseconds.
pub struct Relay<T: Transport> {
    transport: T,
    gate: Gate<T::Address>,
    room: Room,
}

impl<T: Transport<Address: Hash>> Relay<T> {
    /// Opens the lobby, with new keys.
    ///
    /// # Errors
    /// [`SessionError::Misuse`] for settings that make no sense.
    pub fn new(transport: T, settings: RelaySettings) -> Result<Self, SessionError> {
        settings.check()?;
        let gate = Gate::new(settings.players.into(), settings.spectators.into());
        Ok(Self { transport, gate, room: Room::new(settings) })
    }

    /// The players' invites, in the order of their numbers. `address` is where they can reach the
    /// relay, and has no spaces.
    pub fn invites(&self, address: impl fmt::Display) -> Vec<Invite> {
        (0..self.room.players()).map(|player| self.invite(player, &address)).collect()
    }

    /// The invite that all spectators share.
    pub fn spectator_invite(&self, address: impl fmt::Display) -> Invite {
        self.invite(self.room.players(), &address)
    }

    fn invite(&self, door: Player, address: &impl fmt::Display) -> Invite {
        let (door, players) = (door as u8, self.room.players() as u8);
        Invite { address: address.to_string(), door, players, key: self.gate.key(door) }
    }

    /// Receives, seals the ticks that are due, and sends. `now` is the time since any fixed moment.
    ///
    /// It gives [`Progress::Finished`] once every player has finished or left, or none has been
    /// connected for [too long](RelaySettings::empty_timeout), and all have been told.
    pub fn update(&mut self, now: Duration) -> Progress {
        let arrived = self.gate.receive(&mut self.transport, now);
        let progress = self.room.update(arrived, now);
        for id in self.room.take_closed() {
            self.gate.close(&mut self.transport, id);
        }
        self.room.flush(|id, packet| match packet {
            Some(packet) => self.gate.send(&mut self.transport, id, packet),
            None => self.gate.keep_alive(&mut self.transport, id),
        });
        progress
    }

    /// Gives a command of the host's, which every peer runs on the next tick to be sealed, ahead of
    /// the players' orders. `rules` must be the match's.
    ///
    /// # Errors
    /// [`SessionError::World`] as for [`Command::encode`], [`SessionError::TooLarge`],
    /// [`SessionError::Backlog`] with 256 KiB waiting, or [`SessionError::TooLate`].
    pub fn command(
        &mut self,
        command: impl Into<Command>,
        rules: &Rules,
    ) -> Result<(), SessionError> {
        self.room.command(Command::encode(&[command.into()], rules)?)
    }

    /// Starts without waiting for those who are missing, as soon as one player is in the lobby.
    /// The rest depart on the first tick, and may still join.
    pub fn start(&mut self) {
        self.room.stop_waiting();
    }

    /// Stops sealing ticks.
    pub fn pause(&mut self) {
        self.room.set_paused(Some(None));
    }

    /// Ends a pause, whoever began it.
    pub fn resume(&mut self) {
        self.room.set_paused(None);
    }

    /// Puts a player out for good: their invite no longer works. A number that is nobody's does
    /// nothing.
    pub fn kick(&mut self, player: Player) {
        self.room.kick(player);
    }

    /// Every player's presence and ping, in the order of their numbers.
    pub fn seats(&self) -> Vec<Seat> {
        self.room.roster().to_seats()
    }

    /// The last tick that was sealed, once the match has started.
    pub fn tick(&self) -> Option<Tick> {
        self.room.tick()
    }

    /// Takes what has happened since the last call. Only the latest 1,024 are kept.
    pub fn take_events(&mut self) -> impl ExactSizeIterator<Item = RelayEvent> + use<T> {
        self.room.take_events().into_iter()
    }
}

impl<T: Transport> fmt::Debug for Relay<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Relay")
            .field("players", &self.room.players())
            .field("tick", &self.room.tick())
            .finish_non_exhaustive()
    }
}
