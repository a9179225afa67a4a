//! Peers that play one match, in lockstep or with rollback.

mod advance;
mod frame_queue;
mod history;
mod input_log;
mod link;
mod mesh;
mod outcome;
mod receive;
mod scheduler;
mod settings;
mod spectator;
mod spectator_feed;
mod sync_test;
#[cfg(test)]
mod tests;
mod transport;
mod wire;

use std::fmt;
use std::time::Duration;

pub use outcome::{ConfirmedTick, Mismatch, Progress, SessionError, SessionEvent, Statistics};
pub use settings::Settings;
pub use spectator::Spectator;
pub use sync_test::sync_test;
pub use transport::{Transport, UdpTransport};

use super::Simulation;
use crate::command::Order;
use crate::vocabulary::{Player, Tick};
use history::History;
use mesh::Mesh;
use scheduler::Scheduler;
use spectator_feed::SpectatorFeed;
use wire::{Frame, HEARTBEAT_INTERVAL, MatchParams, TurnItem};

/// One player's peer. It owns the simulation, and runs it on the inputs that all peers agree on.
///
/// Call [`advance`](Self::advance) at the rules' tick rate, and [`poll`](Self::poll) on the frames
/// between. Both take `now`, the time since any fixed moment, so a session reads no clock and a
/// test can run one faster than life.
///
/// An error from either ends the match, and every later call gives it again. Go on calling for a
/// moment all the same: that is how the other peers learn of a mismatch or a desync.
pub struct Session<S: Simulation, T: Transport> {
    history: History<S>,
    transport: T,
    mesh: Mesh<T::Address>,
    scheduler: Scheduler,
    feeds: Vec<SpectatorFeed<T::Address>>,
    delay_ticks: Frame,
    timeout: Duration,
    /// How many frames the match has.
    end: Frame,
    started: bool,
    /// The frame on which it last waited for slower peers.
    last_wait_frame: Frame,
    last_flush: Option<Duration>,
    events: Vec<SessionEvent<T::Address>>,
    statistics: Statistics,
    failure: Option<SessionError>,
}

impl<S: Simulation, T: Transport> Session<S, T> {
    /// Sets up a match that starts from the simulation as it is, at any tick.
    ///
    /// # Errors
    /// [`SessionError::Misuse`] for settings that make no sense.
    pub fn new(
        simulation: S,
        transport: T,
        settings: Settings<T::Address>,
    ) -> Result<Self, SessionError> {
        /// GGRS counts frames in an `i32`, and runs on a little past the end.
        const MAX_FRAMES: Frame = 1 << 30;

        settings.check()?;
        let Settings { player, others, window_ticks, delay_ticks, timeout, last_tick } = settings;
        let frames = last_tick.unwrap_or(Tick::MAX).saturating_sub(simulation.world().tick());
        let end = frames.min(MAX_FRAMES);
        let mut mesh =
            Mesh::new(MatchParams::new(&simulation, others.len() as Player + 1), player, others);
        mesh.input_log.seal(end.min(delay_ticks.into()));
        Ok(Self {
            history: History::new(simulation),
            transport,
            scheduler: Scheduler::new(&mesh.input_log, window_ticks)
                .map_err(SessionError::internal)?,
            mesh,
            feeds: Vec::new(),
            delay_ticks: delay_ticks.into(),
            timeout,
            end,
            started: false,
            last_wait_frame: 0,
            last_flush: None,
            events: Vec::new(),
            statistics: Statistics::default(),
            failure: None,
        })
    }

    /// Gives the local player's order, and says which tick it will run on. Every peer runs it
    /// exactly once. What does not fit in one tick's 1,000 bytes waits for the next, in order.
    ///
    /// # Errors
    /// [`SessionError::World`] as for [`Order::to_bytes`], [`SessionError::TooLarge`],
    /// [`SessionError::Backlog`] or [`SessionError::TooLate`]. The session goes on without it.
    pub fn send(&mut self, order: &Order) -> Result<Tick, SessionError> {
        self.queue(TurnItem::Order(order.to_bytes(self.simulation().world().rules())?))
    }

    /// Gives bytes of the game's own, which every peer finds in that tick's
    /// [`Input::messages`](super::Input::messages).
    ///
    /// # Errors
    /// As for [`send`](Self::send).
    pub fn send_message(&mut self, bytes: &[u8]) -> Result<Tick, SessionError> {
        self.queue(TurnItem::Message(bytes.into()))
    }

    fn queue(&mut self, item: TurnItem) -> Result<Tick, SessionError> {
        self.mesh.input_log.queue(item, self.end).map(|frame| self.history.tick_after(frame + 1))
    }

    /// Sends and receives, without running a tick.
    ///
    /// # Errors
    /// [`SessionError::Mismatch`], [`SessionError::Desync`] or [`SessionError::Dropped`].
    pub fn poll(&mut self, now: Duration) -> Result<(), SessionError> {
        let outcome = self.receive(now);
        if self.last_flush.is_none_or(|last| now.saturating_sub(last) >= HEARTBEAT_INTERVAL) {
            self.flush(now);
        }
        self.latch_failure(outcome)
    }

    /// Sends and receives, corrects what was mispredicted, and runs the next tick if it may.
    /// `observe` sees the simulation after every tick that runs, again or for the first time.
    ///
    /// # Errors
    /// As for [`poll`](Self::poll), [`SessionError::World`] with whatever the simulation gives, or
    /// [`SessionError::Misuse`] if it does not run one tick at a time.
    pub fn advance(
        &mut self,
        now: Duration,
        mut observe: impl FnMut(&S),
    ) -> Result<Progress, SessionError> {
        let outcome = self.receive(now).and_then(|()| self.run(&mut observe));
        self.flush(now);
        self.latch_failure(outcome)
    }

    fn latch_failure<V>(&mut self, outcome: Result<V, SessionError>) -> Result<V, SessionError> {
        outcome.inspect_err(|failure| self.failure = Some(failure.clone()))
    }

    fn flush(&mut self, now: Duration) {
        self.last_flush = Some(now);
        self.mesh.flush(&mut self.transport, self.history.frames(), false);
        self.feeds.iter().for_each(|feed| feed.flush(&mut self.transport));
    }

    /// Takes what has happened since the last call. Events are kept until they are taken.
    pub fn take_events(
        &mut self,
    ) -> impl ExactSizeIterator<Item = SessionEvent<T::Address>> + use<S, T> {
        std::mem::take(&mut self.events).into_iter()
    }

    /// Lets a [`Spectator`] at this address watch from the present tick. Admitting one that is
    /// already watching does nothing.
    pub fn admit(&mut self, address: T::Address) {
        if !self.feeds.iter().any(|feed| feed.address == address) {
            self.feeds.push(SpectatorFeed::new(address, &self.history.simulation));
        }
    }

    /// The simulation, whose last ticks may be predictions.
    pub fn simulation(&self) -> &S {
        &self.history.simulation
    }

    /// The local player.
    pub fn player(&self) -> Player {
        self.mesh.input_log.local
    }

    /// The last tick that will not be simulated again, for
    /// [`Stage::confirm`](crate::present::Stage::confirm).
    pub fn confirmed_tick(&self) -> Tick {
        self.history.tick_after(self.mesh.checksums.end())
    }

    /// Its rollbacks and stalls so far.
    pub fn statistics(&self) -> Statistics {
        self.statistics
    }

    /// Tells the others that it is leaving, so that they need not wait for the timeout, and gives
    /// back the simulation as it is and the transport.
    pub fn leave(mut self) -> (S, T) {
        const LEAVE_REPEATS: usize = 8;
        for _ in 0..LEAVE_REPEATS {
            self.mesh.flush(&mut self.transport, self.history.frames(), true);
        }
        (self.history.into_simulation(), self.transport)
    }
}

impl<S: Simulation, T: Transport> fmt::Debug for Session<S, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Session")
            .field("player", &self.player())
            .field("tick", &self.simulation().world().tick())
            .field("confirmed_tick", &self.confirmed_tick())
            .finish_non_exhaustive()
    }
}
