//! A slow, lossy link between two peers in one process. A real game would use `UdpTransport`.

use std::collections::VecDeque;
use std::sync::mpsc::{Receiver, Sender, channel};

use lockcast::net::Transport;

/// How many later datagrams each one waits for.
const DELAY_DATAGRAMS: usize = 4;
const LOSES_ONE_IN: usize = 7;

pub struct LossyLink {
    outgoing: Sender<Vec<u8>>,
    incoming: Receiver<Vec<u8>>,
    in_flight: VecDeque<Vec<u8>>,
    sent: usize,
}

impl LossyLink {
    /// Both ends.
    pub fn pair() -> [Self; 2] {
        let end =
            |outgoing, incoming| Self { outgoing, incoming, in_flight: VecDeque::new(), sent: 0 };
        let (there, back) = (channel(), channel());
        [end(there.0, back.1), end(back.0, there.1)]
    }
}

impl Transport for LossyLink {
    /// There is only the other end.
    type Address = ();

    fn send(&mut self, (): &(), datagram: &[u8]) {
        self.sent += 1;
        if !self.sent.is_multiple_of(LOSES_ONE_IN) {
            self.in_flight.push_back(datagram.to_vec());
        }
        for due in self.in_flight.drain(..self.in_flight.len().saturating_sub(DELAY_DATAGRAMS)) {
            // If the other end is gone, this is one more lost datagram.
            let _ = self.outgoing.send(due);
        }
    }

    fn receive(&mut self) -> Option<((), Vec<u8>)> {
        Some(((), self.incoming.try_recv().ok()?))
    }
}
