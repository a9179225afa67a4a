//! A client that has an invite, and ignores the protocol.
#![cfg(feature = "toml")]

use std::time::Duration;

use renet2::{ConnectionConfig, DefaultChannel, RenetClient};

use super::channel::{Channel, Lane, encode};
use super::dial::Dial;
use super::wire::{Hello, Terms, ToRelay};
use super::{Relay, RelayEvent, RelaySettings};
use crate::net::session::link::{Request, SavedState};
use crate::net::session::turn::TurnItem;
use crate::net::{
    MatchParams, MemoryNetwork, MemoryTransport, Session, SessionEvent, Settings, Transport,
};
use crate::{Rules, World};

const TICK: Duration = Duration::from_millis(50);
const PLAYERS: u16 = 32;
const RELAY: u16 = 100;

/// Player 0 is honest, and player 1 is not. The rest never come.
struct Table {
    network: MemoryNetwork,
    relay: Relay<MemoryTransport>,
    honest: Session<World, MemoryTransport>,
    rogue: Dial,
    is_deaf: bool,
}

impl Table {
    /// The rogue comes in by `door`: 1 as a player, or `PLAYERS` as a spectator.
    fn started(door: u16) -> Self {
        let network = MemoryNetwork::new(0);
        let world = World::new(Rules::from_toml("attributes.Health = {}").unwrap(), 0);
        let mut relay = Relay::new(network.transport(RELAY), RelaySettings::new(PLAYERS)).unwrap();
        let mut rogue = Dial::new(&relay.invite(door, &"here"), Duration::ZERO).unwrap();
        let terms = Terms { params: MatchParams::new(&world, PLAYERS), tick_time: TICK };
        let hello = Hello { terms, instance: [0; 8], tenure: None, sealed: Some(0) };
        rogue.channel.send(&ToRelay::Hello(hello));
        let settings = Settings::relay(relay.invite(0, &"here"), RELAY);
        let honest = Session::new(world, network.transport(0), settings).unwrap();
        relay.start();
        let mut table = Self { network, relay, honest, rogue, is_deaf: false };
        table.run(10);
        assert!(!table.rogue.has_failed() && table.relay.tick() > Some(0));
        table
    }

    fn run(&mut self, rounds: usize) {
        for _ in 0..rounds {
            let (now, mut transport) = (self.network.wait(TICK), self.network.transport(1));
            self.honest.advance(now, |_| {}).unwrap();
            self.rogue.set_time(now);
            while let Some((_, mut datagram)) = transport.receive().filter(|_| !self.is_deaf) {
                self.rogue.on_datagram(&mut datagram);
            }
            self.rogue.flush(&mut transport, &RELAY);
            self.relay.update(now);
        }
    }

    fn messages_run(&mut self) -> Vec<(u16, Vec<u8>)> {
        let messages = |event| match event {
            SessionEvent::Confirmed(confirmed) => confirmed.input.messages,
            _ => Vec::new(),
        };
        self.honest.take_events().flat_map(messages).collect()
    }
}

fn item(serial: u64, frame: u32, bytes: usize) -> ToRelay {
    ToRelay::Item { serial, frame, item: TurnItem::Message(vec![serial as u8; bytes]) }
}

#[test]
fn an_item_runs_once_as_the_seat_of_its_invite_and_a_spectators_never() {
    for (door, expected) in [(1, vec![(1, vec![0]), (1, vec![1])]), (PLAYERS, Vec::new())] {
        let mut table = Table::started(door);
        [0, 0, 1, 0].into_iter().for_each(|serial| table.rogue.channel.send(&item(serial, 0, 1)));
        table.run(10);
        assert_eq!(table.messages_run(), expected);
    }
}

#[test]
fn a_client_that_would_make_the_relay_hold_too_much_is_cut_off() {
    let state = SavedState { frames: 1, checksum: 0, snapshot: Vec::new(), saved: Vec::new() };
    let floods: [(Lane, Vec<ToRelay>); 6] = [
        (Lane::Live, vec![ToRelay::NeedState; 20]),
        (Lane::Live, (0..4).map(|serial| item(serial, u32::MAX, 60_000)).collect()),
        (Lane::Live, vec![item(0, 0, 70_000)]),
        (Lane::Live, vec![ToRelay::Request(Request::Chat(vec![0; 1001]))]),
        (Lane::Live, vec![ToRelay::Request(Request::Chat(Vec::new())); 200]),
        (Lane::Bulk, vec![ToRelay::State(state)]),
    ];
    for (lane, flood) in floods {
        let mut table = Table::started(1);
        flood.iter().for_each(|message| table.rogue.channel.send_encoded(lane, encode(message)));
        table.run(40);
        assert!(table.rogue.has_failed(), "{:?}", flood.len());
        let chat =
            table.relay.take_events().filter(|event| matches!(event, RelayEvent::Chat { .. }));
        assert!(chat.count() <= 61);
    }
}

#[test]
fn what_one_player_puts_into_ticks_is_limited() {
    let mut table = Table::started(1);
    (0..100).for_each(|serial| table.rogue.channel.send(&item(serial, 0, 1000)));
    table.run(40);
    // A burst of four seconds' worth, and two more.
    assert!((60..=73).contains(&table.messages_run().len()));
}

#[test]
fn a_client_that_acknowledges_nothing_is_sent_a_bounded_amount() {
    let mut table = Table::started(1);
    table.is_deaf = true;
    (0..20).for_each(|_| _ = table.honest.send_message(&[0; 10_000]).unwrap());
    table.run(200);
    let before = table.network.traffic(RELAY).bytes;
    table.run(100);
    assert!(table.network.traffic(RELAY).bytes - before < 5 * (600 << 10));
}

/// It fails if a new `renet2` lays its packets out otherwise, as would every match.
#[test]
fn slices_and_messages_from_far_ahead_never_reach_renet() {
    let packets = |messages: Vec<Vec<u8>>| {
        let mut config = ConnectionConfig::test();
        config.client_channels_config = DefaultChannel::config().split_off(2);
        config.client_channels_config[0].channel_id = 0;
        let mut sender = RenetClient::new(config, false);
        sender.set_connected();
        messages.into_iter().for_each(|message| sender.send_message(0, message));
        sender.get_packets_to_send().to_vec()
    };
    let is_sound = |packet: &Vec<u8>| super::screen::is_sound_renet(packet, [0, 0]);
    assert!(!packets(vec![vec![0; 5000]]).iter().any(is_sound));
    let empties = packets(vec![Vec::new(); 5000]);
    assert!(is_sound(&empties[0]) && !is_sound(&empties[empties.len() - 1]));

    let (mut channel, mut slice) =
        (Channel::new(Duration::ZERO), packets(vec![vec![0; 5000]]).remove(0));
    // Its index, which is now past the last slice.
    slice[4] = 60;
    channel.on_packet(&slice);
    assert!(!channel.is_broken());
}
