//! Whole matches through a relay, on a bad network, with crashes and rejoins.

use std::collections::BTreeMap;
use std::time::Duration;

use lockcast::net::{
    ConfirmedTick, MemoryNetwork, MemoryTransport, Progress, Relay, RelaySettings, Session,
    SessionEvent, Settings, Simulation,
};
use lockcast::{Player, Tick, World};

use super::arena;
use super::network::{Dice, TICK, play_storms};
use super::storm::random_orders;
use super::table::RELAY;

const TICKS: Tick = 360;
/// Faults begin only before this tick, so that all who suffer one are back by the end.
const CALM: Tick = 120;
/// An order's request number is its session's number times this, plus its own.
const SESSION: u32 = 1 << 20;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Fault {
    Crash,
    Hang,
    Deaf,
    Mute,
    NewAddress,
}

struct Client {
    player: Player,
    /// `None` while it is down.
    session: Option<Session<World, MemoryTransport>>,
    /// The address that it was made with, and the one that the relay sees.
    address: (u16, u16),
    /// What it suffers, and until when.
    fault: Option<(Fault, Duration)>,
    finished: bool,
}

struct Storm {
    seed: u64,
    players: Player,
    dice: Dice,
    network: MemoryNetwork,
    relay: Relay<MemoryTransport>,
    next_address: u16,
    /// By the address that a session was made with, the earliest tick of each of its orders.
    sent: BTreeMap<u16, Vec<Tick>>,
    /// Every tick that anybody confirmed.
    confirmed: BTreeMap<Tick, ConfirmedTick>,
    crashes: u64,
    rejoins: u64,
    snapshots: u64,
}

impl Storm {
    fn new_address(&mut self) -> u16 {
        self.next_address += 1;
        self.next_address
    }

    /// The player after the last is a spectator.
    fn start(&mut self, player: Player) -> Client {
        let invites = self.relay.invites("here");
        let invite = invites
            .get(usize::from(player))
            .cloned()
            .unwrap_or(self.relay.spectator_invite("here"));
        let window = if self.seed.is_multiple_of(3) { 0 } else { 2 + self.dice.below(11) as u8 };
        let delay = self.dice.below(4) as u8;
        let settings = (Settings::relay(invite, RELAY).last_tick(TICKS).prediction_window(window))
            .adaptive_delay(delay..=delay + self.dice.below(3) as u8);
        let address = self.new_address();
        let session =
            Session::new(arena(self.players, self.seed), self.network.transport(address), settings);
        Client {
            player,
            session: Some(session.unwrap()),
            address: (address, address),
            fault: None,
            finished: false,
        }
    }

    fn afflict(&mut self, client: &mut Client, now: Duration) {
        let faults =
            [Fault::Crash, Fault::Crash, Fault::Hang, Fault::Deaf, Fault::Mute, Fault::NewAddress];
        let fault = faults[usize::from(self.dice.below(6))];
        match fault {
            Fault::Crash => (client.session, self.crashes) = (None, self.crashes + 1),
            Fault::Hang => {}
            Fault::Deaf => self.network.cut(RELAY, client.address.1),
            Fault::Mute => self.network.cut(client.address.1, RELAY),
            Fault::NewAddress => {
                client.address.1 = self.new_address();
                self.network.rebind(client.address.0, client.address.1);
            }
        }
        client.fault = Some((fault, now + TICK * self.dice.below(140).into()));
    }

    fn run(&mut self, client: &mut Client, now: Duration) {
        let is_stormy = self.relay.tick().is_some_and(|tick| tick < CALM);
        if let Some((fault, _)) = client.fault.take_if(|(_, until)| *until <= now) {
            self.network.mend(RELAY, client.address.1);
            self.network.mend(client.address.1, RELAY);
            if fault == Fault::Crash {
                *client = self.start(client.player);
            }
        } else if client.fault.is_none() && is_stormy && self.dice.below(150) == 0 {
            self.afflict(client, now);
        }
        let is_hung = matches!(client.fault, Some((Fault::Hang, _))) || self.dice.percent(5);
        let Some(session) = client.session.as_mut().filter(|_| !is_hung) else { return };

        let sent = self.sent.entry(client.address.0).or_default();
        for order in random_orders(
            session.simulation(),
            client.player % self.players,
            self.players,
            &mut self.dice,
        ) {
            let request = u32::from(client.address.0) * SESSION + sent.len() as u32;
            sent.extend(session.send(&order.with_request(request)));
        }
        let progress = session.advance(now, |_| {});
        client.finished = progress
            .unwrap_or_else(|error| panic!("player {}: {error}", client.player))
            == Progress::Finished;
        for event in session.take_events() {
            match event {
                SessionEvent::Confirmed(it) => {
                    assert_eq!(*self.confirmed.entry(it.tick).or_insert(it.clone()), it);
                }
                SessionEvent::Reconnected | SessionEvent::JoinedLate { .. } => self.rejoins += 1,
                SessionEvent::Loaded { .. } => self.snapshots += 1,
                SessionEvent::OutOfStep { .. } => panic!("{event:?}"),
                _ => {}
            }
        }
    }

    /// Of each session's orders, the first so many ran, once each, in order and not too early. Gives
    /// how many, by the session's address.
    fn check_orders(&self) -> BTreeMap<u16, usize> {
        let mut ran = BTreeMap::new();
        for (tick, confirmed) in &self.confirmed {
            for request in
                confirmed.input.commands.iter().map(|it| it.order().unwrap().request().unwrap())
            {
                let address = (request / SESSION) as u16;
                let count: &mut usize = ran.entry(address).or_default();
                assert_eq!((request % SESSION) as usize, *count);
                assert!(*tick >= self.sent[&address][*count]);
                *count += 1;
            }
        }
        ran
    }
}

fn storm(seed: u64) -> [u64; 3] {
    let mut dice = Dice { seed, rolls: 0 };
    let network = dice.bad_network();
    let players = if dice.percent(10) { 5 + dice.below(8) } else { 2 + dice.below(3) };
    let relay = Relay::new(network.transport(RELAY), RelaySettings::new(players)).unwrap();
    let (sent, confirmed) = Default::default();
    let mut storm = Storm {
        seed,
        players,
        dice,
        network,
        relay,
        next_address: 0,
        sent,
        confirmed,
        crashes: 0,
        rejoins: 0,
        snapshots: 0,
    };
    let mut clients: Vec<_> = (0..=players).map(|player| storm.start(player)).collect();

    let is_over = (0..3000).any(|_| {
        let now = storm.network.wait(TICK);
        clients.iter_mut().for_each(|client| storm.run(client, now));
        storm.relay.update(now) == Progress::Finished
            && clients.iter().all(|client| client.finished)
    });
    assert!(
        is_over,
        "the match never ended: {:?}",
        clients.iter().map(|it| &it.session).collect::<Vec<_>>()
    );

    let mut world = arena(players, seed);
    for confirmed in storm.confirmed.values() {
        world.advance(&confirmed.input).unwrap();
        assert_eq!((world.tick(), world.checksum()), (confirmed.tick, confirmed.checksum));
    }
    assert_eq!(world.tick(), TICKS);
    let ran = storm.check_orders();
    for Client { session, address: (address, _), .. } in clients {
        let session = session.unwrap();
        assert_eq!(session.simulation().snapshot(), world.snapshot());
        let accounted = ran.get(&address).unwrap_or(&0) + session.unplayed().orders.len();
        assert_eq!(accounted, storm.sent[&address].len());
    }
    [storm.crashes, storm.rejoins, storm.snapshots]
}

#[test]
fn every_client_equals_a_straight_run_and_every_order_runs_once_or_is_handed_back() {
    play_storms(3, ["crashes", "rejoins", "snapshots"], storm);
}
