//! A GGRS socket on lockcast's network in memory. A real game would use GGRS's own, or Matchbox's.

use lockcast::net::{MemoryTransport, Transport};
use lockcast_ggrs::ggrs::{Message, NonBlockingSocket};

pub struct Socket(pub MemoryTransport);

impl NonBlockingSocket<u16> for Socket {
    fn send_to(&mut self, message: &Message, to: &u16) {
        self.0.send(to, &postcard::to_allocvec(message).expect("a message is plain data"));
    }

    fn receive_all_messages(&mut self) -> Vec<(u16, Message)> {
        let arrived = std::iter::from_fn(|| self.0.receive());
        arrived
            .filter_map(|(from, bytes)| Some((from, postcard::from_bytes(&bytes).ok()?)))
            .collect()
    }
}
