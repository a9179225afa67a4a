//! How a session's datagrams travel: over UDP, or through the game's own sockets.

use std::collections::BTreeMap;
use std::ffi::c_void;
use std::mem::MaybeUninit;
use std::net::{SocketAddr, ToSocketAddrs};

use lockcast as lc;
use lockcast::net::UdpTransport;

use crate::boundary::{Failure, Lock, Result, Status, Text, answer, create, free, given, guard};

/// The peer that stands for a relay. Every other peer is a player's number.
pub const RELAY_PEER: u16 = 0xffff;
/// No datagram is longer.
pub const MAX_DATAGRAM_BYTES: usize = 1400;

/// Sends a datagram without blocking, or drops it.
pub type SendCallback =
    Option<extern "C" fn(user: *mut c_void, peer: u16, bytes: *const u8, count: usize)>;
/// Writes the next datagram that has arrived, and who sent it. It gives its length, or 0 for none.
pub type ReceiveCallback = Option<
    extern "C" fn(user: *mut c_void, peer: &mut u16, bytes: *mut u8, capacity: usize) -> usize,
>;

/// Carries datagrams, which may be lost, repeated or reordered. It serves one session.
pub struct Transport(Lock<Option<Link>>);

pub(crate) enum Link {
    Udp {
        socket: UdpTransport,
        peers: BTreeMap<u16, SocketAddr>,
    },
    Callbacks {
        user: *mut c_void,
        send: extern "C" fn(*mut c_void, u16, *const u8, usize),
        receive: extern "C" fn(*mut c_void, &mut u16, *mut u8, usize) -> usize,
    },
}

impl lc::net::Transport for Link {
    type Address = u16;

    fn send(&mut self, to: &u16, datagram: &[u8]) {
        match self {
            Self::Udp { socket, peers } => {
                peers.get(to).into_iter().for_each(|to| socket.send(to, datagram))
            }
            Self::Callbacks { user, send, .. } => {
                send(*user, *to, datagram.as_ptr(), datagram.len())
            }
        }
    }

    fn receive(&mut self) -> Option<(u16, Vec<u8>)> {
        match self {
            Self::Udp { socket, peers } => {
                // Strangers are passed over, but not for ever if they keep coming.
                const MAX_STRANGERS: usize = 256;
                std::iter::from_fn(|| socket.receive()).take(MAX_STRANGERS).find_map(
                    |(from, bytes)| {
                        peers.iter().find(|peer| *peer.1 == from).map(|(&peer, _)| (peer, bytes))
                    },
                )
            }
            Self::Callbacks { user, receive, .. } => {
                let (mut peer, mut bytes) = (0, [0; MAX_DATAGRAM_BYTES]);
                let length = receive(*user, &mut peer, bytes.as_mut_ptr(), bytes.len());
                (length > 0).then(|| (peer, bytes[..length.min(bytes.len())].to_vec()))
            }
        }
    }
}

impl Link {
    fn udp(&mut self) -> Result<(SocketAddr, &mut BTreeMap<u16, SocketAddr>)> {
        let Self::Udp { socket, peers } = self else {
            return Err(lc::Error::Meaningless("only a UDP transport has addresses").into());
        };
        Ok((socket.local_address().map_err(|error| Failure::new(Status::Io, error))?, peers))
    }

    /// Whether it has still to be told where a peer is.
    pub fn lacks(&self, peer: u16) -> bool {
        matches!(self, Self::Udp { peers, .. } if !peers.contains_key(&peer))
    }

    pub fn set_address(&mut self, peer: u16, address: &str) -> Result {
        let (local, peers) = self.udp()?;
        let found = resolve(address, |found| found.is_ipv4() == local.is_ipv4())?;
        if peers.iter().any(|(&other, &taken)| other != peer && taken == found) {
            return Err(Failure::invalid(format!("another peer has the address {found}")));
        }
        peers.insert(peer, found);
        Ok(())
    }
}

fn refused(address: &str, error: impl std::fmt::Display) -> Failure {
    Failure::new(Status::Io, format_args!("cannot use the address `{address}`: {error}"))
}

fn resolve(address: &str, suits: impl FnMut(&SocketAddr) -> bool) -> Result<SocketAddr> {
    let mut found = address.to_socket_addrs().map_err(|error| refused(address, error))?;
    found.find(suits).ok_or_else(|| refused(address, "it is not of the socket's IP version"))
}

impl Transport {
    pub(crate) fn with_link<T>(
        transport: Option<&Self>,
        call: impl FnOnce(&mut Link) -> Result<T>,
    ) -> Result<T> {
        call(given(transport, "transport")?.0.write()?.as_mut().ok_or_else(taken)?)
    }

    pub(crate) fn take(transport: Option<&Self>) -> Result<Link> {
        given(transport, "transport")?.0.write()?.take().ok_or_else(taken)
    }
}

fn taken() -> Failure {
    lc::Error::Meaningless("a session has taken this transport").into()
}

/// A UDP socket, bound to an address such as "0.0.0.0:7000". With port 0 the system chooses.
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_transport_udp(
    address: Text,
    out: Option<&mut MaybeUninit<*mut Transport>>,
) -> Status {
    create(out, || {
        let address = address.get("address")?;
        let socket = UdpTransport::bind(resolve(address, |_| true)?)
            .map_err(|error| refused(address, error))?;
        Ok(Transport(Lock::new(Some(Link::Udp { socket, peers: BTreeMap::new() }))))
    })
}

/// The game's own way to reach its peers, such as a platform's relay. `user` must outlast the
/// session. On a mesh, it must be sure of who sent what.
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_transport_new(
    user: *mut c_void,
    send: SendCallback,
    receive: ReceiveCallback,
    out: Option<&mut MaybeUninit<*mut Transport>>,
) -> Status {
    create(out, || {
        let (send, receive) = (given(send, "send")?, given(receive, "receive")?);
        Ok(Transport(Lock::new(Some(Link::Callbacks { user, send, receive }))))
    })
}

/// The port that a UDP transport is bound to.
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_transport_port(
    transport: Option<&Transport>,
    out: Option<&mut MaybeUninit<u16>>,
) -> Status {
    answer(out, || Transport::with_link(transport, |link| Ok(link.udp()?.0.port())))
}

/// Tells a UDP transport where a peer is, as "HOST:PORT". Looking up a name may block.
/// cbindgen:changes=transport
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_transport_set_address(
    transport: Option<&Transport>,
    peer: u16,
    address: Text,
) -> Status {
    guard(|| {
        Transport::with_link(transport, |link| link.set_address(peer, address.get("address")?))
    })
}

/// Frees the handle. A session that has taken the transport keeps it. Null is left alone.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lockcast_transport_free(transport: *mut Transport) -> Status {
    // SAFETY: the caller gives null, or a live handle that it has finished with.
    unsafe { free(transport, |it| it.0.check_idle()) }
}
