//! Simulated loss and latency, for `--loss` and `--delay`.

use std::collections::VecDeque;
use std::hash::{BuildHasher, RandomState};
use std::net::SocketAddr;
use std::thread;
use std::time::{Duration, Instant};

use lockcast::net::Transport;

pub type Socket = Box<dyn Transport<Address = SocketAddr> + Send>;

/// Loses and delays what this peer sends.
pub struct LossyTransport {
    socket: Socket,
    loss: f64,
    delay: Duration,
    hasher: RandomState,
    sent: u64,
    delayed: VecDeque<(Instant, SocketAddr, Vec<u8>)>,
}

impl LossyTransport {
    pub fn new(socket: Socket, loss: f64, delay: Duration) -> Self {
        Self { socket, loss, delay, hasher: RandomState::new(), sent: 0, delayed: VecDeque::new() }
    }

    /// Waits until all that is delayed has gone out.
    pub fn drain(mut self) {
        if let Some((due, ..)) = self.delayed.back() {
            thread::sleep(due.saturating_duration_since(Instant::now()));
        }
        self.send_due();
    }

    fn send_due(&mut self) {
        let now = Instant::now();
        while let Some((_, to, datagram)) = self.delayed.pop_front_if(|(due, ..)| *due <= now) {
            self.socket.send(&to, &datagram);
        }
    }
}

impl Transport for LossyTransport {
    type Address = SocketAddr;

    fn send(&mut self, to: &SocketAddr, datagram: &[u8]) {
        self.sent += 1;
        let roll = self.hasher.hash_one(self.sent) as u32;
        if f64::from(roll) >= self.loss * 2_f64.powi(32) {
            self.delayed.push_back((Instant::now() + self.delay, *to, datagram.into()));
        }
        self.send_due();
    }

    fn receive(&mut self) -> Option<(SocketAddr, Vec<u8>)> {
        self.send_due();
        self.socket.receive()
    }
}

/// Reads a chance, as `0.2` or `20%`.
pub fn chance(text: &str) -> Result<f64, &'static str> {
    let (number, whole) = text.strip_suffix('%').map_or((text, 1.0), |percent| (percent, 100.0));
    let chance = number.trim().parse::<f64>().ok().map(|number| number / whole);
    chance.filter(|chance| (0.0..=1.0).contains(chance)).ok_or("write it from 0 to 1, or as 20%")
}
