//! What a relay receives from one of three players, and what that player receives from the relay.
//! The other two must play on, whatever it is. Nothing leaves memory.
//!
//! An input is the count of rounds to play first, and then parts. A part's first byte chooses the
//! direction, the layer, and how many rounds follow it.

mod tap;

use std::sync::LazyLock;
use std::time::Duration;

use lockcast::net::{MemoryNetwork, MemoryTransport, Relay, RelaySettings, Session, Settings};
use lockcast::{Order, Rules, Spawn, World};

use crate::framing;
use tap::{DOWN, Tap, UP};

const TICK: Duration = Duration::from_millis(50);
const TAPPED: u16 = 2;
const TAP: u16 = 50;
const RELAY: u16 = 100;
const MAX_PARTS: usize = 32;

static WORLD: LazyLock<World> = LazyLock::new(|| {
    let mut world = World::new(Rules::from_toml("attributes.Health = {}").unwrap(), 0);
    (0..3).for_each(|player| _ = world.spawn(Spawn::new().player(player)).unwrap());
    world
});

struct Table {
    network: MemoryNetwork,
    relay: Relay<MemoryTransport>,
    sessions: Vec<Session<World, MemoryTransport>>,
    tap: Tap,
}

impl Table {
    fn new() -> Self {
        let network = MemoryNetwork::new(0);
        let settings = RelaySettings::new(3).expect(&*WORLD, TICK);
        let relay = Relay::new(network.transport(RELAY), settings).unwrap();
        let invites = relay.invites("here");
        let tap = Tap::new(network.transport(TAP), &invites[usize::from(TAPPED)]);
        let session = |(player, invite)| {
            let settings = Settings::relay(invite, if player == TAPPED { TAP } else { RELAY });
            Session::new(WORLD.clone(), network.transport(player), settings).unwrap()
        };
        let sessions = (0..).zip(invites).map(session).collect();
        Self { network, relay, sessions, tap }
    }

    fn run(&mut self, rounds: u8) {
        for _ in 0..rounds {
            let now = self.network.wait(TICK);
            for (session, unit) in self.sessions.iter_mut().zip(WORLD.entities()) {
                _ = session.send(&Order::stop(unit));
                let outcome = session.advance(now, |_| {});
                assert!(outcome.is_ok() || session.player() == TAPPED, "{outcome:?}");
            }
            self.tap.update(TICK);
            self.relay.update(now);
        }
    }
}

pub fn run(input: &[u8]) {
    let Some((&rounds, parts)) = input.split_first() else { return };
    let mut table = Table::new();
    table.run(rounds % 16);
    for part in framing::split(parts).into_iter().take(MAX_PARTS) {
        let Some((&choice, bytes)) = part.split_first() else { continue };
        let direction = usize::from(choice & 1);
        match choice >> 1 & 3 {
            lane @ (0 | 1) => table.tap.send_message(direction, lane, bytes),
            2 => table.tap.send_packet(direction, bytes),
            _ => table.tap.send_datagram(direction, bytes),
        }
        table.run(choice >> 3 & 3);
    }
    table.run(6);
}

/// Each message of an honest match, with chat, a pause, a vote and a snapshot.
pub fn seeds() -> Vec<Vec<u8>> {
    const TWO_ROUNDS: u8 = 2 << 3;
    let mut table = Table::new();
    table.run(15);
    assert!(table.relay.tick().is_some(), "the tap does not speak the relay's protocol");
    let tapped = &mut table.sessions[usize::from(TAPPED)];
    [tapped.chat(b"hi"), tapped.pause(), tapped.resume(), tapped.kick(0)]
        .into_iter()
        .for_each(Result::unwrap);
    table.run(12);
    // Asks for a snapshot.
    table.tap.send_message(UP, 0, &[4]);
    table.run(10);

    let mut seeds = Vec::new();
    for (direction, lane) in [(UP, 0), (UP, 1), (DOWN, 0), (DOWN, 1)] {
        let mut stream = table.tap.seen[direction][lane].as_slice();
        while let Ok((message, rest)) = postcard::take_from_bytes::<&[u8]>(stream) {
            let choice = direction as u8 | (lane as u8) << 1 | TWO_ROUNDS;
            seeds.extend([0, 15].map(|rounds| [&[rounds, choice], message].concat()));
            stream = rest;
        }
    }
    seeds
}
