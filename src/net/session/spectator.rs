//! Joins a match at any tick, from a snapshot and the inputs since.

use std::collections::VecDeque;
use std::fmt;
use std::time::Duration;

use super::{HEARTBEAT_INTERVAL, Progress, SessionError};
use crate::error::Error;
use crate::net::mesh::{Datagram, Reassembly};
use crate::net::replay::{Checksums, Decoder, Record, play_tick};
use crate::net::{Input, Simulation, Transport};
use crate::vocabulary::Tick;
use crate::world::World;

/// More than this is not taken from the host until some of it has been played.
const MAX_UNREAD_BYTES: usize = 256 << 20;
const MAX_WAITING_TICKS: usize = 4096;

type Build<S> = Box<dyn FnOnce(World, &[u8]) -> Result<S, Error> + Send>;

/// Follows a match on a mesh through one player's peer, which must [admit](super::Session::admit) it.
///
/// It needs no rules of its own, runs only confirmed ticks, checks each, and never holds the
/// players up.
pub struct Spectator<S, T: Transport> {
    transport: T,
    host: T::Address,
    timeout: Duration,
    last_received: Option<Duration>,
    last_sent: Option<Duration>,
    arrivals: Reassembly,
    unread: Vec<u8>,
    build: Option<Build<S>>,
    joined: Option<Joined<S>>,
    failure: Option<SessionError>,
}

struct Joined<S> {
    simulation: S,
    simulation_version: u32,
    decoder: Decoder,
    waiting: VecDeque<(Input, Checksums)>,
    ended: bool,
}

impl<T: Transport> Spectator<World, T> {
    /// Watches in a world with no game.
    pub fn new(transport: T, host: T::Address) -> Self {
        Self::with_game(transport, host, |world, _| world)
    }
}

impl<S: Simulation, T: Transport> Spectator<S, T> {
    /// Watches in the game that `build` makes of the host's world and of the bytes that its
    /// [`Simulation::save`] gave.
    pub fn with_game(
        transport: T,
        host: T::Address,
        build: impl FnOnce(World, &[u8]) -> S + Send + 'static,
    ) -> Self {
        Self::try_with_game(transport, host, |world, saved| Ok(build(world, saved)))
    }

    /// [`with_game`](Self::with_game), for a game that may refuse the bytes. Its error comes from
    /// [`advance`](Self::advance), as [`SessionError::World`].
    pub fn try_with_game(
        transport: T,
        host: T::Address,
        build: impl FnOnce(World, &[u8]) -> Result<S, Error> + Send + 'static,
    ) -> Self {
        Self {
            transport,
            host,
            timeout: Duration::from_secs(5),
            last_received: None,
            last_sent: None,
            arrivals: Reassembly::default(),
            unread: Vec::new(),
            build: Some(Box::new(build)),
            joined: None,
            failure: None,
        }
    }

    /// Sets how long the host may be silent once it has answered: 5 seconds by default.
    #[must_use]
    pub fn timeout(mut self, timeout: Duration) -> Self {
        self.timeout = timeout;
        self
    }

    /// Sends and receives, and runs the next tick if it has come. `observe` sees the simulation
    /// after that tick. Call it more than once in a tick's time while it is
    /// [behind](Self::ticks_behind).
    ///
    /// # Errors
    /// [`SessionError::Feed`], or [`SessionError::HostLost`] once all that came has been played.
    /// Every later call gives the same.
    pub fn advance(
        &mut self,
        now: Duration,
        observe: impl FnOnce(&S),
    ) -> Result<Progress, SessionError> {
        if let Some(failure) = &self.failure {
            return Err(failure.clone());
        }
        self.exchange(now);
        let progress = self.read().and_then(|()| self.play(now, observe));
        progress.inspect_err(|failure| self.failure = Some(failure.clone()))
    }

    /// The simulation, once the snapshot has come.
    pub fn simulation(&self) -> Option<&S> {
        self.joined.as_ref().map(|joined| &joined.simulation)
    }

    /// How many ticks have come and are yet to run.
    pub fn ticks_behind(&self) -> Tick {
        self.joined.as_ref().map_or(0, |joined| joined.waiting.len() as Tick)
    }

    /// Stops watching, and gives back the simulation and the transport.
    pub fn leave(self) -> (Option<S>, T) {
        (self.joined.map(|joined| joined.simulation), self.transport)
    }

    fn exchange(&mut self, now: Duration) {
        let before = self.arrivals.received();
        for (from, datagram) in Datagram::receive(&mut self.transport) {
            if let Datagram::Feed { offset, bytes } = datagram
                && from == self.host
            {
                self.last_received = Some(now);
                if self.unread.len() <= MAX_UNREAD_BYTES {
                    self.arrivals.add(offset, bytes, &mut self.unread);
                }
            }
        }
        let received = self.arrivals.received();
        if received > before
            || self.last_sent.is_none_or(|last| now.saturating_sub(last) >= HEARTBEAT_INTERVAL)
        {
            Datagram::Watch { received }.send(&mut self.transport, &self.host);
            self.last_sent = Some(now);
        }
    }

    fn read(&mut self) -> Result<(), SessionError> {
        let mut rest = self.unread.as_slice();
        if self.joined.is_none()
            && let Some((decoder, start)) = Decoder::start(&mut rest)?
        {
            let built = self.build.take().map(|build| build(start.world, &start.saved));
            self.joined = built.transpose()?.map(|simulation| Joined {
                simulation,
                simulation_version: start.simulation_version,
                decoder,
                waiting: VecDeque::new(),
                ended: false,
            });
        }
        while let Some(joined) = &mut self.joined
            && !joined.ended
            && joined.waiting.len() < MAX_WAITING_TICKS
            && let Some(record) = joined.decoder.next(&mut rest)?
        {
            match record {
                Record::Tick { input, checksums } => joined.waiting.push_back((input, checksums)),
                Record::End => joined.ended = true,
                _ => {}
            }
        }
        self.unread.drain(..self.unread.len() - rest.len());
        Ok(())
    }

    fn play(&mut self, now: Duration, observe: impl FnOnce(&S)) -> Result<Progress, SessionError> {
        if let Some(joined) = &mut self.joined {
            if let Some((input, checksums)) = joined.waiting.pop_front() {
                play_tick(&mut joined.simulation, &input, checksums, joined.simulation_version)?;
                observe(&joined.simulation);
                return Ok(Progress::Advanced);
            } else if joined.ended {
                return Ok(Progress::Finished);
            }
        }
        if self.last_received.is_some_and(|last| now.saturating_sub(last) > self.timeout) {
            return Err(SessionError::HostLost);
        }
        Ok(if self.joined.is_some() { Progress::Stalled } else { Progress::Connecting })
    }
}

impl<S, T: Transport> fmt::Debug for Spectator<S, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Spectator")
            .field("host", &self.host)
            .field("received", &self.arrivals.received())
            .finish_non_exhaustive()
    }
}
