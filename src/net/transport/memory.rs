//! A network inside the process, for tests.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::Transport;

/// A network inside the process, whose clock moves only when told and whose faults follow from a
/// seed. A test plays a whole match on it faster than life, and alike every time.
///
/// Its addresses are any numbers. A clone is a handle on the same network.
#[derive(Clone, Debug, Default)]
pub struct MemoryNetwork(Arc<Mutex<Wires>>);

/// What befalls each datagram on a [`MemoryNetwork`]. By default, nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Conditions {
    /// The share that is lost.
    pub loss_percent: u8,
    /// The share that arrives twice.
    pub repeat_percent: u8,
    /// The share that has a bit flipped.
    pub damage_percent: u8,
    /// The time that every datagram takes.
    pub delay: Duration,
    /// Each takes up to this much longer, which reorders them.
    pub jitter: Duration,
}

impl Conditions {
    /// Sets [`loss_percent`](field@Self::loss_percent).
    #[must_use]
    pub fn loss_percent(self, loss_percent: u8) -> Self {
        Self { loss_percent, ..self }
    }

    /// Sets [`repeat_percent`](field@Self::repeat_percent).
    #[must_use]
    pub fn repeat_percent(self, repeat_percent: u8) -> Self {
        Self { repeat_percent, ..self }
    }

    /// Sets [`damage_percent`](field@Self::damage_percent).
    #[must_use]
    pub fn damage_percent(self, damage_percent: u8) -> Self {
        Self { damage_percent, ..self }
    }

    /// Sets [`delay`](field@Self::delay).
    #[must_use]
    pub fn delay(self, delay: Duration) -> Self {
        Self { delay, ..self }
    }

    /// Sets [`jitter`](field@Self::jitter).
    #[must_use]
    pub fn jitter(self, jitter: Duration) -> Self {
        Self { jitter, ..self }
    }
}

/// What one address has sent, lost datagrams included.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Traffic {
    /// How many datagrams.
    pub datagrams: u64,
    /// Their bytes.
    pub bytes: u64,
    /// The bytes of the largest.
    pub largest: usize,
}

#[derive(Debug, Default)]
struct Wires {
    now: Duration,
    seed: u64,
    rolls: u64,
    conditions: Conditions,
    /// The pairs of sender and receiver between which nothing passes.
    cut: BTreeSet<(u16, u16)>,
    /// For an address that has moved, the one that the others now see.
    moved: BTreeMap<u16, u16>,
    traffic: BTreeMap<u16, Traffic>,
    /// By receiver, time of arrival and a serial number.
    in_flight: BTreeMap<(u16, Duration, u64), (u16, Vec<u8>)>,
}

impl MemoryNetwork {
    /// A perfect network at time zero.
    pub fn new(seed: u64) -> Self {
        Self(Arc::new(Mutex::new(Wires { seed, ..Wires::default() })))
    }

    fn wires(&self) -> MutexGuard<'_, Wires> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The end of the network at this address.
    pub fn transport(&self, address: u16) -> MemoryTransport {
        MemoryTransport { network: self.clone(), address }
    }

    /// Lets time pass, and gives the time to pass to `advance` or `poll`.
    pub fn wait(&self, time: Duration) -> Duration {
        let mut wires = self.wires();
        wires.now += time;
        wires.now
    }

    /// Sets what befalls the datagrams that are sent from now on.
    pub fn set_conditions(&self, conditions: Conditions) {
        self.wires().conditions = conditions;
    }

    /// Loses all that `from` sends to `to`. The other way is not affected.
    pub fn cut(&self, from: u16, to: u16) {
        self.wires().cut.insert((from, to));
    }

    /// Undoes a [`cut`](Self::cut).
    pub fn mend(&self, from: u16, to: u16) {
        self.wires().cut.remove(&(from, to));
    }

    /// Gives the transport that was made for `address` another one in the eyes of the rest, as a
    /// router may. What is sent to its old address is lost.
    pub fn rebind(&self, address: u16, new_address: u16) {
        self.wires().moved.insert(address, new_address);
    }

    /// What the transport that was made for this address has sent so far.
    pub fn traffic(&self, address: u16) -> Traffic {
        self.wires().traffic.get(&address).copied().unwrap_or_default()
    }
}

impl Wires {
    fn roll(&mut self, bound: u64) -> u64 {
        self.rolls += 1;
        xxh3_64_with_seed(&self.rolls.to_le_bytes(), self.seed) % bound.max(1)
    }

    fn happens(&mut self, percent: u8) -> bool {
        self.roll(100) < u64::from(percent)
    }

    fn seen_as(&self, address: u16) -> u16 {
        self.moved.get(&address).copied().unwrap_or(address)
    }
}

/// One end of a [`MemoryNetwork`].
#[derive(Debug)]
pub struct MemoryTransport {
    network: MemoryNetwork,
    address: u16,
}

impl Transport for MemoryTransport {
    type Address = u16;

    fn send(&mut self, &to: &u16, datagram: &[u8]) {
        let mut wires = self.network.wires();
        let traffic = wires.traffic.entry(self.address).or_default();
        traffic.datagrams += 1;
        traffic.bytes += datagram.len() as u64;
        traffic.largest = traffic.largest.max(datagram.len());

        let (from, conditions) = (wires.seen_as(self.address), wires.conditions);
        if wires.cut.contains(&(from, to)) || wires.happens(conditions.loss_percent) {
            return;
        }
        for _ in 0..=u8::from(wires.happens(conditions.repeat_percent)) {
            let mut bytes = datagram.to_vec();
            let bit = wires.roll(8 * bytes.len() as u64) as usize;
            if wires.happens(conditions.damage_percent) && !bytes.is_empty() {
                bytes[bit / 8] ^= 1 << (bit % 8);
            }
            let jitter = Duration::from_micros(wires.roll(conditions.jitter.as_micros() as u64));
            let key = (to, wires.now + conditions.delay + jitter, wires.rolls);
            wires.in_flight.insert(key, (from, bytes));
        }
    }

    fn receive(&mut self) -> Option<(u16, Vec<u8>)> {
        let mut wires = self.network.wires();
        let address = wires.seen_as(self.address);
        let due = (address, Duration::ZERO, 0)..=(address, wires.now, u64::MAX);
        let key = *wires.in_flight.range(due).next()?.0;
        wires.in_flight.remove(&key)
    }
}
