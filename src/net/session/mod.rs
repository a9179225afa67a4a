//! One player's peer: the rollback that both links share, and its public API.

mod advance;
pub(super) mod framing;
mod life;
pub(super) mod link;
pub(super) mod outbox;
mod outcome;
mod settings;
mod spectator;
mod spectator_feed;
mod sync_test;
pub(super) mod turn;

use std::fmt;
use std::ops::RangeInclusive;
use std::time::Duration;

pub(super) use advance::MAX_UNVERIFIED_FRAMES;
pub use outcome::{Presence, Progress, Seat, SessionError, SessionEvent, Statistics, Unplayed};
pub use settings::{DEFAULT_INPUT_DELAY, Settings};
pub use spectator::Spectator;
pub use sync_test::sync_test;

use super::frame_queue::{Frame, FrameQueue};
use super::mesh::Mesh;
#[cfg(feature = "relay")]
use super::relay::RelayClient;
use super::{HeldSteers, History, MatchParams, Simulation, Transport};
use crate::command::Order;
use crate::vocabulary::{Player, Tick};
use link::{AnyLink, Local};
use settings::Route;
use turn::{RawInput, TurnItem};

/// How often a peer sends between ticks.
const HEARTBEAT_INTERVAL: Duration = Duration::from_millis(40);
/// What a tick may take in real time.
pub(super) const TICK_TIMES: RangeInclusive<Duration> =
    Duration::from_millis(1)..=Duration::from_secs(10);
/// Leaves room to count a little past the end.
pub(super) const MAX_FRAMES: Frame = 1 << 30;

/// One player's peer. It owns the simulation, and runs it on the inputs that all peers agree on.
/// Its [`Settings`] say whether it reaches them directly or through a relay.
///
/// Call [`advance`](Self::advance) at the rules' tick rate, and [`poll`](Self::poll) on the frames
/// between. Both take `now`, the time since any fixed moment, so a session reads no clock and a
/// test can run one faster than life. It is `Send` if its simulation and its transport are.
///
/// An error from either ends the match, and every later call gives it again. Go on calling for a
/// moment all the same: that is how the other peers learn of a mismatch or a desync.
pub struct Session<S: Simulation, T: Transport> {
    history: History<S>,
    /// The input that each frame which is not confirmed yet has run on.
    predictions: FrameQueue<RawInput>,
    transport: T,
    link: AnyLink<T>,
    is_spectator: bool,
    local: Local<T::Address>,
    /// How many frames the match has, unless the simulation ends it first.
    max_frames: Frame,
    steers: HeldSteers,
    delay_range: RangeInclusive<u8>,
    last_delay_change: Frame,
    last_flush: Option<Duration>,
    statistics: Statistics,
    finished: bool,
    failure: Option<SessionError>,
}

impl<S: Simulation, T: Transport> Session<S, T> {
    /// Sets up a match that starts from the simulation as it is, at any tick. One who rejoins
    /// through a relay starts from the same simulation as the first time.
    ///
    /// # Errors
    /// [`SessionError::Misuse`] for settings that make no sense.
    pub fn new(
        simulation: S,
        transport: T,
        settings: Settings<T::Address>,
    ) -> Result<Self, SessionError> {
        settings.check()?;
        let world = simulation.world();
        let frames = settings.last_tick.unwrap_or(Tick::MAX).saturating_sub(world.tick());
        let local = Local {
            player: settings.player,
            first_tick: world.tick(),
            frames: 0,
            confirmed: 0,
            end: frames.min(MAX_FRAMES),
            delay: (*settings.delay_ticks.start()).into(),
            window: if settings.is_spectator { 0 } else { settings.window_ticks.into() },
            tick_time: settings.tick_time.unwrap_or(world.rules().tick_duration()),
            outbox: Default::default(),
            events: Vec::new(),
            spectators: Default::default(),
        };
        let link = match settings.route {
            Route::Mesh(others) => {
                let params = MatchParams::new(&simulation, others.len() as Player + 1);
                let mesh = Mesh::new(
                    params,
                    local.player,
                    others,
                    settings.timeout,
                    settings.ends_minority,
                );
                AnyLink::Mesh(Box::new(mesh))
            }
            #[cfg(feature = "relay")]
            Route::Relay(invite, address) => {
                let params = MatchParams::new(&simulation, invite.players());
                let client =
                    RelayClient::new(params, invite, address, settings.timeout, settings.resyncs);
                AnyLink::Relay(Box::new(client))
            }
        };
        let mut history = History::new(simulation);
        history.set_confirmed_events(settings.kept_events);
        Ok(Self {
            history,
            predictions: FrameQueue::default(),
            transport,
            link,
            is_spectator: settings.is_spectator,
            max_frames: local.end,
            local,
            steers: HeldSteers::default(),
            delay_range: settings.delay_ticks,
            last_delay_change: 0,
            last_flush: None,
            statistics: Statistics::default(),
            finished: false,
            failure: None,
        })
    }

    /// Gives the local player's order, and says which tick it will run on. Through a relay, that
    /// is the earliest tick: an order that arrives late runs on the next that is not sealed. Every
    /// peer runs it exactly once, and a player's orders stay in order.
    ///
    /// A player sends 1,000 bytes for a tick. What overflows waits for the next, which gives
    /// [`SessionEvent::Backlog`], and a larger order has a tick to itself. A steer that only
    /// [repeats](HeldSteers) the one in force is not sent, and gives that one's tick.
    ///
    /// # Errors
    /// [`SessionError::World`] as for [`Order::to_bytes`], [`SessionError::Backlog`],
    /// [`SessionError::TooLate`], or [`SessionError::Misuse`] for a spectator. The session goes on
    /// without the order.
    pub fn send(&mut self, order: &Order) -> Result<Tick, SessionError> {
        self.check_running()?;
        let world = self.history.simulation().world();
        if let Some(tick) = self.steers.repeated(order, world) {
            return Ok(tick);
        }
        let tick = self.queue(TurnItem::Order(order.to_bytes(world.rules())?))?;
        self.steers.sent(order, tick, self.history.simulation().world());
        Ok(tick)
    }

    /// Gives bytes of the game's own, which every peer finds in that tick's
    /// [`Input::messages`](super::Input::messages).
    ///
    /// # Errors
    /// As for [`send`](Self::send), or [`SessionError::TooLarge`].
    pub fn send_message(&mut self, bytes: &[u8]) -> Result<Tick, SessionError> {
        self.check_running()?;
        self.queue(TurnItem::Message(bytes.into()))
    }

    /// What was unplayed has been handed back by now, so anything more would vanish.
    fn check_running(&self) -> Result<(), SessionError> {
        self.check_seated()?;
        if self.finished || self.failure.is_some() { Err(SessionError::TooLate) } else { Ok(()) }
    }

    fn queue(&mut self, item: TurnItem) -> Result<Tick, SessionError> {
        let (earliest, local) = (self.link.get().earliest_frame(&self.local), &mut self.local);
        let backlog_before = local.outbox.backlog(earliest);
        let frame = local.outbox.queue(item, earliest, local.end)?;
        if frame - earliest > backlog_before {
            // One event stands for a whole burst of orders.
            local.events.pop_if(|event| matches!(event, SessionEvent::Backlog { .. }));
            local.events.push(SessionEvent::Backlog { ticks: frame - earliest });
        }
        Ok(local.tick_of(frame))
    }

    /// Sends and receives, without running a tick.
    ///
    /// # Errors
    /// Why the match cannot go on: [`SessionError::Mismatch`], [`SessionError::Desync`],
    /// [`SessionError::Dropped`], [`SessionError::Kicked`] and the like.
    pub fn poll(&mut self, now: Duration) -> Result<(), SessionError> {
        let outcome = self.receive(now);
        if self.last_flush.is_none_or(|last| now.saturating_sub(last) >= HEARTBEAT_INTERVAL) {
            self.flush(now);
        }
        self.latch_failure(outcome)
    }

    /// Sends and receives, corrects what was mispredicted, and runs the next tick if it may. One
    /// who has fallen behind a relay runs several. `observe` sees the simulation after every tick
    /// that runs, again or for the first time.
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

    fn receive(&mut self, now: Duration) -> Result<(), SessionError> {
        let events = self.local.events.len();
        // It goes on after a failure, since acknowledgements let the last checksums through.
        let outcome = self.link.get_mut().receive(&mut self.transport, now, &mut self.local);
        if let Some(failure) = &self.failure {
            self.local.events.truncate(events);
            return Err(failure.clone());
        } else if self.finished {
            return Ok(());
        }
        if let Err(SessionError::Desync { tick, .. }) = outcome
            && let frames = tick.saturating_sub(self.local.first_tick)
            && self.history.after(frames).is_ok()
        {
            self.rewind(frames)?;
        }
        outcome
    }

    fn latch_failure<V>(&mut self, outcome: Result<V, SessionError>) -> Result<V, SessionError> {
        if let (Err(failure), None) = (&outcome, &self.failure) {
            self.failure = Some(failure.clone());
            self.hand_back();
        }
        outcome
    }

    fn flush(&mut self, now: Duration) {
        self.last_flush = Some(now);
        self.link.get_mut().flush(&mut self.transport, now, &self.local);
        self.local.spectators.flush(&mut self.transport, now);
    }

    /// Takes what has happened since the last call. Events are kept until they are taken.
    pub fn take_events(
        &mut self,
    ) -> impl ExactSizeIterator<Item = SessionEvent<T::Address>> + use<S, T> {
        std::mem::take(&mut self.local.events).into_iter()
    }

    /// Lets a [`Spectator`] at this address watch from the present tick. Admitting one that is
    /// already watching does nothing. So does admitting one to a match on a relay, which has
    /// invites for that.
    pub fn admit(&mut self, address: T::Address) {
        if matches!(self.link, AnyLink::Mesh(_)) {
            self.local.spectators.admit(address, self.history.simulation());
        }
    }

    /// The simulation, whose last ticks may be predictions.
    pub fn simulation(&self) -> &S {
        self.history.simulation()
    }

    /// The local player. For a relay's spectator it is the count of players, which is nobody.
    pub fn player(&self) -> Player {
        self.local.player
    }

    /// The last tick that will not be simulated again, for
    /// [`Stage::confirm`](crate::present::Stage::confirm).
    pub fn confirmed_tick(&self) -> Tick {
        self.history.tick_after(self.local.confirmed)
    }

    /// Its rollbacks and stalls so far.
    pub fn statistics(&self) -> Statistics {
        self.statistics
    }

    /// Tells the others that it is leaving, so that they need not wait for the timeout, and gives
    /// back the simulation as it is and the transport.
    pub fn leave(mut self) -> (S, T) {
        self.link.get_mut().leave(&mut self.transport, &self.local);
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
