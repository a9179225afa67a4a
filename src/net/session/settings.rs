//! Who plays, how they are reached, and how far apart they may run.

use std::ops::RangeInclusive;
use std::time::Duration;

use super::SessionError;
#[cfg(feature = "relay")]
use crate::net::Invite;
use crate::net::mesh::MAX_PLAYERS;
use crate::vocabulary::{EventKind, Player, Tick};

/// How many ticks a local order waits, unless [`Settings::input_delay`] says otherwise.
pub const DEFAULT_INPUT_DELAY: u8 = 2;

#[derive(Clone, Debug)]
pub(super) enum Route<A> {
    /// The other players' addresses.
    Mesh(Vec<A>),
    #[cfg(feature = "relay")]
    Relay(Invite, A),
}

/// How a [`Session`](super::Session) is set up. Peers need not choose the same delay or window.
#[derive(Clone, Debug)]
#[must_use]
pub struct Settings<A> {
    pub(super) player: Player,
    pub(super) route: Route<A>,
    pub(super) is_spectator: bool,
    pub(super) window_ticks: u8,
    pub(super) delay_ticks: RangeInclusive<u8>,
    pub(super) timeout: Duration,
    pub(super) last_tick: Option<Tick>,
    pub(super) tick_time: Option<Duration>,
    pub(super) kept_events: Vec<EventKind>,
    pub(super) ends_minority: bool,
    #[cfg(feature = "relay")]
    pub(super) resyncs: bool,
}

impl<A: PartialEq> Settings<A> {
    /// Plays on a mesh, as `player`, counting from 0. `others` are the addresses of the rest, in
    /// the order of their numbers. There may be 8 players in all.
    pub fn new(player: Player, others: impl IntoIterator<Item = A>) -> Self {
        Self {
            player,
            route: Route::Mesh(others.into_iter().collect()),
            is_spectator: false,
            window_ticks: 8,
            delay_ticks: DEFAULT_INPUT_DELAY..=DEFAULT_INPUT_DELAY,
            timeout: Duration::from_secs(5),
            last_tick: None,
            tick_time: None,
            kept_events: Vec::new(),
            ends_minority: false,
            #[cfg(feature = "relay")]
            resyncs: true,
        }
    }

    /// Plays or watches through the relay at `address`, as the invite says.
    #[cfg(feature = "relay")]
    pub fn relay(invite: Invite, address: A) -> Self {
        Self {
            player: invite.player().unwrap_or(invite.players()),
            is_spectator: invite.player().is_none(),
            route: Route::Relay(invite, address),
            timeout: Duration::from_secs(60),
            ..Self::new(0, [])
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
    pub fn input_delay(self, delay_ticks: u8) -> Self {
        self.adaptive_delay(delay_ticks..=delay_ticks)
    }

    /// Lets the input delay follow the ping, within these bounds. Rollback hides the rest.
    pub fn adaptive_delay(mut self, delay_ticks: RangeInclusive<u8>) -> Self {
        self.delay_ticks = delay_ticks;
        self
    }

    /// On a mesh, how long a peer may be out of reach before it is dropped: 5 seconds by default.
    /// Through a relay, how long to keep trying to reach it again: 60 seconds. Before the match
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

    /// The real time between calls of `advance`, for a game that runs faster or slower than its
    /// rules say. It is from 1 ms to 10 s. All the clients of a relay must give the same.
    pub fn tick_time(mut self, time: Duration) -> Self {
        self.tick_time = Some(time);
        self
    }

    /// Gives the events of these kinds with each [confirmed tick](crate::net::ConfirmedTick), for
    /// what must never be taken back, such as a kill feed.
    pub fn confirmed_events(mut self, kinds: impl IntoIterator<Item = EventKind>) -> Self {
        self.kept_events = kinds.into_iter().collect();
        self
    }

    /// On a mesh, whether a peer that is cut off from most of the players fails with
    /// [`SessionError::Minority`]. By default it is told, and plays on.
    pub fn end_minority(mut self, ends: bool) -> Self {
        self.ends_minority = ends;
        self
    }

    /// Through a relay, whether a peer whose checksum is the odd one out loads the others' state
    /// and plays on, as it does by default. If not, it fails with [`SessionError::Desync`], which
    /// keeps the evidence.
    #[cfg(feature = "relay")]
    pub fn resync(mut self, resyncs: bool) -> Self {
        self.resyncs = resyncs;
        self
    }

    pub(super) fn check(&self) -> Result<(), SessionError> {
        const MAX_TICKS: u8 = 64;
        let fault = if let Some(fault) = self.route_fault() {
            fault
        } else if self.window_ticks.max(*self.delay_ticks.end()) > MAX_TICKS {
            "the prediction window and the input delay are 64 ticks at most"
        } else if self.delay_ticks.is_empty() {
            "the least input delay is more than the most"
        } else if self.tick_time.is_some_and(|time| !super::TICK_TIMES.contains(&time)) {
            "a tick takes from 1 ms to 10 s"
        } else {
            return Ok(());
        };
        Err(SessionError::Misuse(fault))
    }

    fn route_fault(&self) -> Option<&'static str> {
        let is_repeated =
            |others: &[A]| (1..others.len()).any(|at| others[..at].contains(&others[at]));
        Some(match &self.route {
            Route::Mesh(others) if others.len() >= MAX_PLAYERS => {
                "a session has 8 players at most, or 32 through a relay"
            }
            Route::Mesh(others) if usize::from(self.player) > others.len() => {
                "players count from 0, and each of the others needs an address"
            }
            Route::Mesh(others) if is_repeated(others) => "two players have the same address",
            _ => return None,
        })
    }
}
