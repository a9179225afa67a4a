//! A match through a relay, or on a mesh.

use std::io;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, ToSocketAddrs};
use std::time::Duration;

use bevy::prelude::*;
use lockcast::net::{
    Invite, Progress, Seat, Session, SessionError, SessionEvent, Settings, Simulation, Transport,
    UdpTransport,
};
use lockcast::{Order, Player, Tick};

use super::{Driver, Link, LinkStatus};
use crate::SimSessionEvent;
use crate::erased::AnyMatch;
use crate::messages::tell;
use crate::sim::Shown;

impl Link {
    /// Takes a seat at the relay that the invite names, over UDP.
    ///
    /// # Errors
    /// If its address cannot be found, or no socket can be bound.
    pub fn relay(invite: Invite) -> io::Result<Self> {
        let relay = invite.address().to_socket_addrs()?.next().ok_or(io::ErrorKind::NotFound)?;
        let own = match relay.ip() {
            ip if ip.is_loopback() => ip,
            IpAddr::V4(_) => Ipv4Addr::UNSPECIFIED.into(),
            IpAddr::V6(_) => Ipv6Addr::UNSPECIFIED.into(),
        };
        let transport = UdpTransport::bind((own, 0).into())?;
        Ok(Self::session(invite.players(), transport, Settings::relay(invite, relay)))
    }

    /// Any [`Session`] of this many players: on a mesh, with other settings, or on a transport of
    /// the game's own.
    pub fn session(
        players: Player,
        transport: impl Transport<Address = SocketAddr> + Send + Sync + 'static,
        settings: Settings<SocketAddr>,
    ) -> Self {
        Self::new(players, |played, _| Ok(Online(Some(Session::new(played, transport, settings)?))))
    }
}

/// The part of a [`Session`] that is not its ticks. Each method is as the session's.
#[allow(clippy::missing_errors_doc, reason = "they are the session's")]
pub trait Lobby {
    /// Every player's presence and ping.
    fn seats(&self) -> Vec<Seat>;
    /// Sends bytes that wait for no tick, which arrive as [`SimSessionEvent`].
    fn chat(&mut self, bytes: &[u8]) -> Result<(), SessionError>;
    /// Stops the match for everyone.
    fn pause(&mut self) -> Result<(), SessionError>;
    /// Ends a pause.
    fn resume(&mut self) -> Result<(), SessionError>;
    /// Votes to put a player out.
    fn kick(&mut self, player: Player) -> Result<(), SessionError>;
}

impl<T: Transport> Lobby for Session<AnyMatch, T> {
    fn seats(&self) -> Vec<Seat> {
        self.seats()
    }

    fn chat(&mut self, bytes: &[u8]) -> Result<(), SessionError> {
        self.chat(bytes)
    }

    fn pause(&mut self) -> Result<(), SessionError> {
        self.pause()
    }

    fn resume(&mut self) -> Result<(), SessionError> {
        self.resume()
    }

    fn kick(&mut self, player: Player) -> Result<(), SessionError> {
        self.kick(player)
    }
}

/// It has its session until it is dropped, when it says goodbye.
struct Online<T: Transport>(Option<Session<AnyMatch, T>>);

impl<T: Transport> Online<T> {
    fn session(&self) -> &Session<AnyMatch, T> {
        self.0.as_ref().expect("only `drop` takes the session")
    }

    fn session_mut(&mut self) -> &mut Session<AnyMatch, T> {
        self.0.as_mut().expect("only `drop` takes the session")
    }
}

impl<T: Transport> Drop for Online<T> {
    fn drop(&mut self) {
        self.0.take().map(Session::leave);
    }
}

impl<T: Transport<Address = SocketAddr> + Send + Sync + 'static> Driver for Online<T> {
    fn played(&self) -> &AnyMatch {
        self.session().simulation()
    }

    fn player(&self) -> Player {
        self.session().player()
    }

    fn confirmed_tick(&self) -> Tick {
        self.session().confirmed_tick()
    }

    fn send(&mut self, player: Player, order: &Order) -> Result {
        if player != self.player() {
            return Err(format!("player {player} is not at this machine").into());
        }
        Ok(self.session_mut().send(order).map(drop)?)
    }

    fn send_message(&mut self, bytes: &[u8]) -> Result {
        Ok(self.session_mut().send_message(bytes).map(drop)?)
    }

    fn run(
        &mut self,
        due: u32,
        now: Duration,
        shown: &mut Shown,
        commands: &mut Commands,
    ) -> Result<Option<LinkStatus>> {
        let session = self.session_mut();
        let mut outcome = session.poll(now).map(|()| None);
        pass_on_news(session, shown, commands);
        for _ in 0..due {
            outcome = session.advance(now, |played| shown.record(played.world())).map(Some);
            pass_on_news(session, shown, commands);
        }
        Ok(outcome?.map(|progress| match progress {
            Progress::Connecting => LinkStatus::Connecting,
            Progress::Paused => LinkStatus::Paused,
            Progress::Finished => LinkStatus::Finished,
            _ => LinkStatus::Playing,
        }))
    }

    fn lobby(&mut self) -> Option<&mut dyn Lobby> {
        Some(self.session_mut())
    }
}

fn pass_on_news(
    session: &mut Session<AnyMatch, impl Transport<Address = SocketAddr>>,
    shown: &mut Shown,
    commands: &mut Commands,
) {
    for event in session.take_events() {
        if let SessionEvent::Loaded { .. } = event {
            shown.restart(session.simulation().world());
        }
        tell(commands, SimSessionEvent(event));
    }
}
