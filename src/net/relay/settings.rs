//! How a relay is set up.

use std::time::Duration;

use super::MAX_PLAYERS;
use super::wire::Terms;
use crate::net::{MatchParams, SessionError, Simulation};
use crate::vocabulary::Player;

const MAX_SPECTATORS: u16 = 512;

/// How a [`Relay`](super::Relay) is set up.
#[derive(Clone, Debug)]
#[must_use]
pub struct RelaySettings {
    pub(super) players: Player,
    pub(super) spectators: u16,
    pub(super) timeout: Duration,
    pub(super) empty_timeout: Duration,
    pub(super) players_may_pause: bool,
    pub(super) terms: Option<Terms>,
}

impl RelaySettings {
    /// A match of this many players, from 1 to 32.
    pub fn new(players: Player) -> Self {
        Self {
            players,
            spectators: 32,
            timeout: Duration::from_secs(5),
            empty_timeout: Duration::from_secs(60),
            players_may_pause: true,
            terms: None,
        }
    }

    /// How many may watch at once: 32 by default, and 512 at most.
    pub fn spectators(mut self, most: u16) -> Self {
        self.spectators = most;
        self
    }

    /// How long a player may be silent before they count as departed: 5 seconds by default. Nobody
    /// waits for them meanwhile, and they may come back at any time.
    pub fn timeout(mut self, timeout: Duration) -> Self {
        self.timeout = timeout;
        self
    }

    /// How long a match goes on with no player connected: 60 seconds by default.
    pub fn empty_timeout(mut self, timeout: Duration) -> Self {
        self.empty_timeout = timeout;
        self
    }

    /// Whether players may pause and resume the match, as they may by default. Only the host can
    /// end the host's pause.
    pub fn players_may_pause(mut self, may: bool) -> Self {
        self.players_may_pause = may;
        self
    }

    /// Takes only clients that start from this simulation, with a tick of `tick_time`. By default
    /// the first player in the lobby decides those.
    pub fn expect(mut self, simulation: &impl Simulation, tick_time: Duration) -> Self {
        self.terms = Some(Terms { params: MatchParams::new(simulation, self.players), tick_time });
        self
    }

    pub(super) fn check(&self) -> Result<(), SessionError> {
        let fault = if !(1..=MAX_PLAYERS).contains(&self.players) {
            "a relay takes from 1 to 32 players"
        } else if self.spectators > MAX_SPECTATORS {
            "a relay takes 512 spectators at most"
        } else {
            return Ok(());
        };
        Err(SessionError::Misuse(fault))
    }
}
