//! Who plays, and how far apart they may run.

use std::time::Duration;

use super::SessionError;
use super::wire::PlayerSet;
use crate::vocabulary::{Player, Tick};

/// How a [`Session`](super::Session) is set up. Peers need not choose the same delay or window.
#[derive(Clone, Debug)]
#[must_use]
pub struct Settings<A> {
    pub(super) player: Player,
    pub(super) others: Vec<A>,
    pub(super) window_ticks: u8,
    pub(super) delay_ticks: u8,
    pub(super) timeout: Duration,
    pub(super) last_tick: Option<Tick>,
}

impl<A: PartialEq> Settings<A> {
    /// This peer is `player`, counting from 0. `others` are the addresses of the rest, in the
    /// order of their numbers. There may be 8 players in all.
    pub fn new(player: Player, others: impl IntoIterator<Item = A>) -> Self {
        Self {
            player,
            others: others.into_iter().collect(),
            window_ticks: 8,
            delay_ticks: 2,
            timeout: Duration::from_secs(5),
            last_tick: None,
        }
    }

    /// Waits for every player's input before each tick, and never rolls back.
    pub fn lockstep(self) -> Self {
        self.prediction_window(0)
    }

    /// How many ticks it may run on guesses before it stalls: 8 by default, and 64 at most.
    pub fn prediction_window(mut self, window_ticks: u8) -> Self {
        self.window_ticks = window_ticks;
        self
    }

    /// How many ticks a local order waits, to reach the others in time: 2 by default, and 64 at
    /// most.
    pub fn input_delay(mut self, delay_ticks: u8) -> Self {
        self.delay_ticks = delay_ticks;
        self
    }

    /// How long a peer may be silent before it is dropped: 5 seconds by default. Before the match
    /// starts, a session waits for as long as it is polled.
    pub fn timeout(mut self, timeout: Duration) -> Self {
        self.timeout = timeout;
        self
    }

    /// Ends the match after this tick, with [`Progress::Finished`](super::Progress::Finished). By
    /// default it runs until the simulation [is over](crate::net::Simulation::is_over).
    pub fn last_tick(mut self, tick: Tick) -> Self {
        self.last_tick = Some(tick);
        self
    }

    pub(super) fn check(&self) -> Result<(), SessionError> {
        const MAX_TICKS: u8 = 64;
        let others = &self.others;
        let fault = if others.len() >= PlayerSet::MAX {
            "a session has 8 players at most"
        } else if usize::from(self.player) > others.len() {
            "players count from 0, and each of the others needs an address"
        } else if others
            .iter()
            .enumerate()
            .any(|(index, address)| others[..index].contains(address))
        {
            "two players have the same address"
        } else if self.window_ticks.max(self.delay_ticks) > MAX_TICKS {
            "the prediction window and the input delay are 64 ticks at most"
        } else {
            return Ok(());
        };
        Err(SessionError::Misuse(fault))
    }
}
