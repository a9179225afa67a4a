//! Datagrams that pass their hash, from a peer that ignores the protocol.
#![cfg(feature = "toml")]

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;
use std::time::Duration;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::wire::{Datagram, FrameSpan, MatchParams, PlayerSet, Status, TurnItem};
use super::{Progress, Session, SessionError, SessionEvent, Settings, Spectator, Transport};
use crate::net::Recorder;
use crate::{Order, Player, Rules, Spawn, World};

/// The address of everyone but the peer under test.
const ROGUE: Player = 1;

/// What the rogue sends is received, and what is sent to it is lost.
#[derive(Clone, Default)]
struct Inbox(Rc<RefCell<VecDeque<Vec<u8>>>>);

impl Transport for Inbox {
    type Address = Player;

    fn send(&mut self, &to: &Player, datagram: &[u8]) {
        self.0.borrow_mut().extend((to != ROGUE).then(|| datagram.to_vec()));
    }

    fn receive(&mut self) -> Option<(Player, Vec<u8>)> {
        Some((ROGUE, self.0.borrow_mut().pop_front()?))
    }
}

fn world() -> World {
    let mut world = World::new(Rules::from_toml("attributes.Health = {}").unwrap(), 0);
    world.spawn(Spawn::new().player(0)).unwrap();
    world
}

fn connected() -> (Session<World, Inbox>, Inbox) {
    let mut inbox = Inbox::default();
    Datagram::Hello { params: MatchParams::new(&world(), 2), from: 1, to: 0 }.send(&mut inbox, &0);
    (Session::new(world(), inbox.clone(), Settings::new(0, [ROGUE])).unwrap(), inbox)
}

fn status(turns: Vec<(Player, FrameSpan<Vec<TurnItem>>)>) -> Status {
    Status {
        match_id: MatchParams::new(&world(), 2).id(),
        hello_acked: true,
        frame: 0,
        lead: 0,
        turns_received: Vec::new(),
        dropped: PlayerSet::default(),
        checksums_received: 0,
        checksums: FrameSpan::default(),
        turns,
    }
}

#[test]
fn an_unreadable_order_is_left_out_and_turns_for_another_seat_are_ignored() {
    let (mut session, mut inbox) = connected();
    let order = Order::stop(world().entities().next().unwrap());
    let readable = TurnItem::Order(order.to_bytes(world().rules()).unwrap());
    let span =
        FrameSpan { first: 0, items: vec![vec![TurnItem::Order(vec![0xff; 9]), readable]; 4] };
    Datagram::Status(status(vec![(0, span.clone()), (1, span)])).send(&mut inbox, &0);
    (0..4).for_each(|_| {
        assert_eq!(session.advance(Duration::ZERO, |_| {}).unwrap(), Progress::Advanced)
    });
    let commands = session.take_events().filter_map(|event| match event {
        SessionEvent::Confirmed(confirmed) => Some(confirmed.input.commands),
        _ => None,
    });
    assert_eq!(commands.collect::<Vec<_>>(), vec![vec![order.sent_by(1)]; 4]);
}

#[test]
fn a_peer_of_another_simulation_version_or_protocol_is_named_as_that() {
    let mut other = crate::net::pack(&MatchParams::new(&world(), 2));
    other[0] += 1;
    let mut inbox = Inbox::default();
    Datagram::Hello { params: crate::net::unpack(&other).unwrap(), from: 1, to: 0 }
        .send(&mut inbox, &0);
    inbox.send(
        &0,
        &[b"LC\x02".as_slice(), &xxhash_rust::xxh3::xxh3_64(b"LC\x02").to_le_bytes()].concat(),
    );
    for (datagram, cause) in
        inbox.0.take().into_iter().zip(["simulation version", "network protocol"])
    {
        inbox.send(&0, &datagram);
        let mut session = Session::new(world(), inbox.clone(), Settings::new(0, [ROGUE])).unwrap();
        assert_eq!(
            session.poll(Duration::ZERO).unwrap_err().to_string(),
            format!("player 1 has another {cause}")
        );
    }
}

fn count() -> impl Strategy<Value = u32> {
    prop_oneof![4 => 0..4_u32, 1 => Just(u32::MAX), 1 => any::<u32>()]
}

fn datagram() -> impl Strategy<Value = Datagram> {
    let bytes = || vec(any::<u8>(), 0..12);
    let item = prop_oneof![bytes().prop_map(TurnItem::Order), bytes().prop_map(TurnItem::Message)];
    let span = (count(), vec(vec(item, 0..2), 0..40))
        .prop_map(|(first, items)| FrameSpan { first, items });
    let player = prop_oneof![0..3_u16, any::<u16>()];
    let dropped = prop_oneof![30 => Just(0), 1 => any::<u8>()];
    let checksums = prop_oneof![20 => Just(Vec::new()), 1 => vec(any::<[u8; 8]>(), 0..3)];
    let empty = status(Vec::new());
    let fields = (vec((player, span), 0..3), vec(count(), 0..12), [count(), count(), count()]);
    let statuses = (fields, any::<i16>(), dropped, checksums).prop_map(
        move |(
            (turns, turns_received, [frame, checksums_received, first]),
            lead,
            dropped,
            items,
        )| {
            let (dropped, checksums) =
                (crate::net::unpack(&[dropped]).unwrap(), FrameSpan { first, items });
            Datagram::Status(Status {
                frame,
                lead,
                turns_received,
                dropped,
                checksums_received,
                checksums,
                turns,
                ..empty.clone()
            })
        },
    );
    let offset = || prop_oneof![0..2000_u64, Just(u64::MAX)];
    prop_oneof![
        4 => statuses,
        1 => offset().prop_map(|received| Datagram::Watch { received }),
        1 => (offset(), bytes()).prop_map(|(offset, bytes)| Datagram::Feed { offset, bytes }),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(5), ..ProptestConfig::default() })]

    #[test]
    fn nothing_that_a_peer_says_breaks_a_session_or_a_spectator(datagrams in vec(datagram(), 0..24)) {
        let (mut session, mut inbox) = connected();
        session.admit(ROGUE);
        let mut feed = Inbox::default();
        let mut spectator = Spectator::new(feed.clone(), ROGUE);
        Datagram::Feed { offset: 0, bytes: Recorder::new(&world()).take_bytes() }.send(&mut feed, &0);
        for (second, datagram) in (0..).zip(datagrams) {
            datagram.send(&mut inbox, &0);
            datagram.send(&mut feed, &0);
            let now = Duration::from_secs(second) / 4;
            let played = session.advance(now, |_| {});
            let expected = matches!(played, Ok(_) | Err(SessionError::Desync { .. } | SessionError::Dropped { .. }));
            prop_assert!(expected, "{played:?}");
            let watched = spectator.advance(now, |_| {});
            prop_assert!(matches!(watched, Ok(_) | Err(SessionError::Feed(_) | SessionError::HostLost)));
        }
    }
}
