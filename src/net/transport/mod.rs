//! How datagrams get from one machine to another. Only this folder touches sockets or clocks.

mod memory;
#[cfg(all(feature = "relay", not(target_family = "wasm")))]
mod relay_sockets;
mod udp;
#[cfg(all(feature = "relay", not(target_family = "wasm")))]
mod websocket;

use std::fmt::Debug;

pub use memory::{Conditions, MemoryNetwork, MemoryTransport, Traffic};
#[cfg(all(feature = "relay", not(target_family = "wasm")))]
pub use relay_sockets::{ClientAddress, RelaySockets};
pub use udp::UdpTransport;
#[cfg(all(feature = "relay", not(target_family = "wasm")))]
pub use websocket::WebSocketTransport;

/// The largest that any link sends.
pub(super) const MAX_DATAGRAM_BYTES: usize = 1400;
/// Bounds the work of one poll, however fast datagrams come.
const MAX_DATAGRAMS_PER_POLL: usize = 4096;

/// Carries datagrams: of at most 1,200 bytes on a mesh, and 1,400 to and from a relay. They may be
/// lost, repeated, reordered or damaged.
///
/// A mesh believes the sender's address. Where that can be forged, the transport must
/// authenticate. A relay authenticates for itself.
pub trait Transport {
    /// What tells one peer from another.
    type Address: Clone + PartialEq + Debug;

    /// Sends a datagram without blocking, or drops it.
    fn send(&mut self, to: &Self::Address, datagram: &[u8]);

    /// The next datagram that has arrived, without blocking.
    fn receive(&mut self) -> Option<(Self::Address, Vec<u8>)>;
}

/// Lets a game choose its transport as it runs.
impl<A: Clone + PartialEq + Debug> Transport for Box<dyn Transport<Address = A> + Send> {
    type Address = A;

    fn send(&mut self, to: &A, datagram: &[u8]) {
        (**self).send(to, datagram);
    }

    fn receive(&mut self) -> Option<(A, Vec<u8>)> {
        (**self).receive()
    }
}

/// As much of what has arrived as one poll takes.
pub(super) fn arrivals<T: Transport>(transport: &mut T) -> Vec<(T::Address, Vec<u8>)> {
    std::iter::from_fn(|| transport.receive()).take(MAX_DATAGRAMS_PER_POLL).collect()
}
