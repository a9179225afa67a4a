//! A relay's end of UDP and of WebSockets, on one port.

use std::collections::{BTreeMap, VecDeque};
use std::io;
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::time::{Duration, Instant};

use tungstenite::handshake::server::NoCallback;
use tungstenite::handshake::{HandshakeError, MidHandshake};
use tungstenite::{ServerHandshake, WebSocket};

use super::websocket::{Socket, config};
use super::{Transport, UdpTransport};

const MAX_CONNECTIONS: usize = 256;
/// The relay answers only those with an invite, and those often. So this closes the connections
/// of strangers, and those that the relay has given up.
const UNANSWERED_TIMEOUT: Duration = Duration::from_secs(10);
/// What one sweep takes from each connection, and from the listener.
const MAX_PER_SWEEP: usize = 64;
/// How often the connections are looked at, at most.
const SWEEP_INTERVAL: Duration = Duration::from_millis(1);

/// Where a client of [`RelaySockets`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ClientAddress {
    /// It sends datagrams from here.
    Udp(SocketAddr),
    /// It has a WebSocket from here.
    WebSocket(SocketAddr),
}

/// A [`Relay`](crate::net::Relay)'s transport: UDP, and WebSockets on the TCP port of the same
/// number. It needs no threads.
#[derive(Debug)]
pub struct RelaySockets {
    udp: UdpTransport,
    listener: TcpListener,
    connections: BTreeMap<SocketAddr, Connection>,
    arrived: VecDeque<(ClientAddress, Vec<u8>)>,
    last_sweep: Instant,
}

type Handshake = ServerHandshake<TcpStream, NoCallback>;

#[derive(Debug)]
struct Connection {
    state: State,
    opened: Instant,
    answered: Option<Instant>,
}

#[derive(Debug)]
enum State {
    Opening(MidHandshake<Handshake>),
    Open(Socket),
    Closed,
}

impl From<Result<WebSocket<TcpStream>, HandshakeError<Handshake>>> for State {
    fn from(progress: Result<WebSocket<TcpStream>, HandshakeError<Handshake>>) -> Self {
        match progress {
            Ok(socket) => Self::Open(Socket(socket)),
            Err(HandshakeError::Interrupted(handshake)) => Self::Opening(handshake),
            Err(HandshakeError::Failure(_)) => Self::Closed,
        }
    }
}

impl RelaySockets {
    /// Binds this address, and no other. For port 0 it finds a number that is free for both.
    ///
    /// # Errors
    /// Whatever the system says, as when the port is in use.
    pub fn bind(address: SocketAddr) -> io::Result<Self> {
        let retries = if address.port() == 0 { 8 } else { 0 };
        (0..retries)
            .fold(Self::bind_once(address), |bound, _| bound.or_else(|_| Self::bind_once(address)))
    }

    fn bind_once(address: SocketAddr) -> io::Result<Self> {
        let udp = UdpTransport::bind(address)?;
        let listener = TcpListener::bind(udp.local_address()?)?;
        listener.set_nonblocking(true)?;
        let (connections, arrived) = (BTreeMap::new(), VecDeque::new());
        Ok(Self { udp, listener, connections, arrived, last_sweep: Instant::now() })
    }

    /// The address that it is bound to, with the port that the system chose for port 0.
    ///
    /// # Errors
    /// Whatever the system says.
    pub fn local_address(&self) -> io::Result<SocketAddr> {
        self.udp.local_address()
    }

    fn accept(&mut self) {
        for _ in 0..MAX_PER_SWEEP {
            let Ok((stream, address)) = self.listener.accept() else { return };
            if self.connections.len() >= MAX_CONNECTIONS {
                // Strangers must not use up the connections, so the least recently answered goes.
                let oldest = self.connections.iter().min_by_key(|(_, it)| (it.answered, it.opened));
                oldest.map(|(&address, _)| address).and_then(|it| self.connections.remove(&it));
            }
            if stream.set_nonblocking(true).and_then(|()| stream.set_nodelay(true)).is_ok() {
                let state = tungstenite::accept_with_config(stream, Some(config())).into();
                let connection = Connection { state, opened: Instant::now(), answered: None };
                self.connections.insert(address, connection);
            }
        }
    }

    fn sweep(&mut self) {
        self.last_sweep = Instant::now();
        self.accept();
        self.connections.retain(|&address, connection| {
            connection.state = match std::mem::replace(&mut connection.state, State::Closed) {
                State::Opening(handshake) => handshake.handshake().into(),
                other => other,
            };
            if let State::Open(socket) = &mut connection.state {
                for _ in 0..MAX_PER_SWEEP {
                    let Ok(received) = socket.receive() else { return false };
                    let Some(datagram) = received else { break };
                    self.arrived.push_back((ClientAddress::WebSocket(address), datagram));
                }
            }
            let last_useful = connection.answered.unwrap_or(connection.opened);
            !matches!(connection.state, State::Closed) && last_useful.elapsed() < UNANSWERED_TIMEOUT
        });
    }
}

impl Transport for RelaySockets {
    type Address = ClientAddress;

    fn send(&mut self, to: &ClientAddress, datagram: &[u8]) {
        match to {
            ClientAddress::Udp(address) => self.udp.send(address, datagram),
            ClientAddress::WebSocket(address) => {
                if let Some(Connection { state: State::Open(socket), answered, .. }) =
                    self.connections.get_mut(address)
                {
                    *answered = Some(Instant::now());
                    socket.send(datagram);
                }
            }
        }
    }

    fn receive(&mut self) -> Option<(ClientAddress, Vec<u8>)> {
        // UDP goes first at each turn, so that a flood of WebSocket messages cannot starve it.
        let datagram = self.udp.receive().map(|(from, bytes)| (ClientAddress::Udp(from), bytes));
        if self.arrived.is_empty() && self.last_sweep.elapsed() >= SWEEP_INTERVAL {
            self.sweep();
        }
        datagram.or_else(|| self.arrived.pop_front())
    }
}
