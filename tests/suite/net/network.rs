//! A network inside the process, whose clock and misfortunes follow from a seed.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::time::Duration;

use lockcast::Player;
use lockcast::net::{Settings, Transport};
use xxhash_rust::xxh3::xxh3_64_with_seed;

pub const TICK: Duration = Duration::from_millis(50);

#[derive(Default)]
pub struct Dice {
    pub seed: u64,
    pub rolls: u64,
}

impl Dice {
    pub fn below(&mut self, bound: u16) -> u16 {
        self.rolls += 1;
        (xxh3_64_with_seed(&self.rolls.to_le_bytes(), self.seed) % u64::from(bound)) as u16
    }

    pub fn percent(&mut self, chance: u16) -> bool {
        self.below(100) < chance
    }
}

#[derive(Default)]
pub struct Wires {
    pub now: Duration,
    pub dice: Dice,
    pub loss_percent: u16,
    /// The share that is repeated, and the share that is damaged.
    pub mishap_percent: u16,
    /// Each datagram takes its own time up to this, which reorders them.
    pub most_delay_ms: u16,
    /// The pairs of sender and receiver between which nothing passes.
    pub cut: Vec<(Player, Player)>,
    /// By receiver, time of arrival and a serial number.
    in_flight: BTreeMap<(Player, Duration, u64), (Player, Vec<u8>)>,
}

#[derive(Clone, Default)]
pub struct Network(pub Rc<RefCell<Wires>>);

impl Network {
    pub fn port(&self, address: Player) -> Port {
        Port { network: self.clone(), address }
    }

    /// Lets a tick's time pass, and gives the time.
    pub fn wait(&self) -> Duration {
        self.0.borrow_mut().now += TICK;
        self.0.borrow().now
    }
}

/// Each player's address is their number.
pub fn seat(player: Player, players: Player) -> Settings<Player> {
    Settings::new(player, (0..players).filter(|&other| other != player))
}

pub struct Port {
    network: Network,
    address: Player,
}

impl Transport for Port {
    type Address = Player;

    fn send(&mut self, &to: &Player, datagram: &[u8]) {
        assert!(datagram.len() <= 1200, "a datagram has {} bytes", datagram.len());
        let wires = &mut *self.network.0.borrow_mut();
        if wires.cut.contains(&(self.address, to)) || wires.dice.percent(wires.loss_percent) {
            return;
        }
        for _ in 0..=u8::from(wires.dice.percent(wires.mishap_percent)) {
            let mut bytes = datagram.to_vec();
            if wires.dice.percent(wires.mishap_percent) {
                bytes[usize::from(wires.dice.below(datagram.len() as u16))] ^= 0x10;
            }
            let arrival =
                wires.now + Duration::from_millis(wires.dice.below(wires.most_delay_ms + 1).into());
            wires.in_flight.insert((to, arrival, wires.dice.rolls), (self.address, bytes));
        }
    }

    fn receive(&mut self) -> Option<(Player, Vec<u8>)> {
        let wires = &mut *self.network.0.borrow_mut();
        let due = (self.address, Duration::ZERO, 0)..=(self.address, wires.now, u64::MAX);
        let key = *wires.in_flight.range(due).next()?.0;
        wires.in_flight.remove(&key)
    }
}
