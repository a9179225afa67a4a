//! Datagrams over UDP.

use std::io::{self, ErrorKind};
use std::net::{SocketAddr, UdpSocket};

use super::{MAX_DATAGRAM_BYTES, Transport};

/// A UDP socket.
#[derive(Debug)]
pub struct UdpTransport(UdpSocket);

impl UdpTransport {
    /// Binds this address, and no other.
    ///
    /// # Errors
    /// Whatever the system says, as when the port is in use.
    pub fn bind(address: SocketAddr) -> io::Result<Self> {
        UdpSocket::bind(address)?.try_into()
    }

    /// The address that it is bound to, with the port that the system chose for port 0.
    ///
    /// # Errors
    /// Whatever the system says.
    pub fn local_address(&self) -> io::Result<SocketAddr> {
        self.0.local_addr()
    }
}

/// Takes over a socket that is already bound, such as one that has found its way through a NAT.
impl TryFrom<UdpSocket> for UdpTransport {
    type Error = io::Error;

    fn try_from(socket: UdpSocket) -> io::Result<Self> {
        socket.set_nonblocking(true).map(|()| Self(socket))
    }
}

impl Transport for UdpTransport {
    type Address = SocketAddr;

    fn send(&mut self, to: &SocketAddr, datagram: &[u8]) {
        // A failure is one more lost datagram, and lasting silence becomes a disconnect.
        let _ = self.0.send_to(datagram, to);
    }

    fn receive(&mut self) -> Option<(SocketAddr, Vec<u8>)> {
        const MAX_FAILURES: usize = 64;
        let mut buffer = [0; MAX_DATAGRAM_BYTES];
        for _ in 0..MAX_FAILURES {
            match self.0.recv_from(&mut buffer) {
                Ok((length, from)) => return Some((from, buffer[..length].to_vec())),
                Err(error) if error.kind() == ErrorKind::WouldBlock => break,
                // Windows reports here that an earlier datagram found nobody, or was too long.
                Err(_) => {}
            }
        }
        None
    }
}
