//! What a relay spends on each player, over real UDP sockets on loopback.
//!
//! The match's clock is simulated, so it runs faster than life. Only the relay's own calls are
//! timed, with their system calls.

use std::cell::Cell;
use std::net::SocketAddr;
use std::rc::Rc;
use std::time::Duration;

use lockcast::net::{Relay, RelaySettings, Session, Settings, Transport, UdpTransport};
use lockcast::{Order, Player, Rules, Spawn, World};

use crate::Figure;
use crate::timing::{median, microseconds};

const TICKS_PER_SECOND: u32 = 20;
const UPDATES_PER_TICK: u32 = 10;
/// Five orders a second, which is a fast player.
const TICKS_PER_ORDER: u32 = 4;
const SECONDS: usize = 60;
/// Of IPv4 and UDP.
const HEADER_BYTES: usize = 28;

/// Counts the bytes that the relay sends and receives.
struct Metered {
    socket: UdpTransport,
    bytes: Rc<[Cell<usize>; 2]>,
}

impl Transport for Metered {
    type Address = SocketAddr;

    fn send(&mut self, to: &SocketAddr, datagram: &[u8]) {
        self.bytes[0].update(|bytes| bytes + datagram.len() + HEADER_BYTES);
        self.socket.send(to, datagram);
    }

    fn receive(&mut self) -> Option<(SocketAddr, Vec<u8>)> {
        let arrived = self.socket.receive();
        arrived.inspect(|(_, datagram)| {
            self.bytes[1].update(|bytes| bytes + datagram.len() + HEADER_BYTES)
        })
    }
}

pub fn measure() -> Vec<Figure> {
    println!("\na relay's cost for each player and second    bytes out    bytes in   microseconds");
    let figures = [4, 32].map(|players| {
        let costs = play(players);
        println!(
            "  {:<40}{:>12.0}{:>12.0}{:>15.1}",
            format!("{players} players"),
            costs[0],
            costs[1],
            costs[2]
        );
        let names = ["bytes_out", "bytes_in", "microseconds"];
        names
            .into_iter()
            .zip(costs)
            .map(move |(name, cost)| (format!("relay_{name}_at_{players}"), cost))
    });
    figures.into_iter().flatten().collect()
}

fn loopback() -> UdpTransport {
    UdpTransport::bind(([127, 0, 0, 1], 0).into()).unwrap()
}

/// The medians over the seconds of bytes out, bytes in and microseconds, for each player.
fn play(players: Player) -> [f64; 3] {
    let rules = "game = { edition = 2, speed = 'Speed' }\nattributes.Speed.default = 5";
    let mut world = World::new(Rules::from_toml(rules).unwrap(), 0);
    let units: Vec<_> =
        (0..players).map(|it| world.spawn(Spawn::new().player(it)).unwrap()).collect();

    let (socket, bytes) = (loopback(), Rc::default());
    let address = socket.local_address().unwrap();
    let metered = Metered { socket, bytes: Rc::clone(&bytes) };
    let mut relay = Relay::new(metered, RelaySettings::new(players)).unwrap();
    let join =
        |invite| Session::new(world.clone(), loopback(), Settings::relay(invite, address)).unwrap();
    let mut sessions: Vec<_> = relay.invites(address).into_iter().map(join).collect();

    let (mut now, mut samples) = (Duration::ZERO, [(); 3].map(|()| Vec::new()));
    for _ in 0..SECONDS {
        let mut time = 0.0;
        for update in 0..TICKS_PER_SECOND * UPDATES_PER_TICK {
            now += Duration::from_secs(1) / (TICKS_PER_SECOND * UPDATES_PER_TICK);
            // The players' frames are spread over the tick, and their orders over the ticks.
            for (player, session) in (0..).zip(&mut sessions) {
                if player % UPDATES_PER_TICK == update % UPDATES_PER_TICK {
                    if (update / UPDATES_PER_TICK + player).is_multiple_of(TICKS_PER_ORDER) {
                        let goal = [update as i32, player as i32];
                        session.send(&Order::move_to(units[player as usize], goal)).unwrap();
                    }
                    session.advance(now, |_| {}).unwrap();
                    session.take_events().for_each(drop);
                }
            }
            time += microseconds(|| relay.update(now));
        }
        let costs = [bytes[0].take() as f64, bytes[1].take() as f64, time];
        samples
            .iter_mut()
            .zip(costs)
            .for_each(|(samples, cost)| samples.push(cost / f64::from(players)));
    }
    let ticks = (SECONDS as u32 - 1) * TICKS_PER_SECOND;
    assert!(sessions.iter().all(|session| session.confirmed_tick() > ticks), "the match stalled");
    samples.map(|samples| median(&samples))
}
