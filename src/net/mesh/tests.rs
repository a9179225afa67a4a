//! Datagrams that pass their hash, from a peer that ignores the protocol.
#![cfg(feature = "toml")]

use std::time::Duration;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use xxhash_rust::xxh3::xxh3_64;

use super::stream::Record;
use super::wire::{Chunk, Datagram, Heard, Report, Status};
use crate::net::session::framing::framed;
use crate::net::session::turn::TurnItem;
use crate::net::{
    MatchParams, MemoryNetwork, MemoryTransport, Progress, Recorder, Session, SessionError,
    SessionEvent, Settings, Spectator, Transport, pack, unpack,
};
use crate::{Order, Player, Rules, Spawn, World};

const ROGUE: Player = 1;

fn world() -> World {
    let mut world = World::new(Rules::from_toml("attributes.Health = {}").unwrap(), 0);
    world.spawn(Spawn::new().player(0)).unwrap();
    world
}

/// Player 0's session, and the rogue's end of the network.
fn session(players: Player) -> (Session<World, MemoryTransport>, MemoryTransport) {
    let network = MemoryNetwork::new(0);
    let session = Session::new(world(), network.transport(0), Settings::new(0, 1..players));
    (session.unwrap(), network.transport(ROGUE))
}

fn status(players: Player, chunks: Vec<Chunk>) -> Status {
    let heard = vec![Heard::default(); players.into()];
    Status {
        match_id: (xxh3_64(&pack(&MatchParams::new(&world(), players))) as u32).to_le_bytes(),
        to: 0,
        to_instance: None,
        report: Report { player: ROGUE, beat: 1, started: true, heard, ..Report::default() },
        forwarded: Vec::new(),
        chunks,
    }
}

fn chunk(player: Player, offset: u64, records: &[Record]) -> Chunk {
    Chunk { player, instance: [0; 4], offset, bytes: records.iter().flat_map(framed).collect() }
}

#[test]
fn an_unreadable_order_is_left_out_and_turns_for_the_receivers_seat_are_ignored() {
    let (mut session, mut rogue) = session(2);
    let order = Order::stop(world().entities().next().unwrap());
    let readable = TurnItem::Order(order.to_bytes(world().rules()).unwrap());
    let turns =
        [(); 4].map(|()| Record::Turn(vec![TurnItem::Order(vec![0xff; 9]), readable.clone()]));
    Datagram::Status(status(2, vec![chunk(0, 0, &turns), chunk(1, 0, &turns)]))
        .send(&mut rogue, &0);
    for _ in 0..4 {
        assert_eq!(session.advance(Duration::ZERO, |_| {}), Ok(Progress::Advanced));
    }
    let commands = session.take_events().filter_map(|event| match event {
        SessionEvent::Confirmed(confirmed) => Some(confirmed.input.commands),
        _ => None,
    });
    assert_eq!(commands.collect::<Vec<_>>(), vec![vec![order.sent_by(1)]; 4]);
}

#[test]
fn a_peer_of_another_simulation_version_or_protocol_is_named_as_that() {
    let (mut newer, mut rogue) = session(2);
    let mut params = pack(&MatchParams::new(&world(), 2));
    params[0] += 1;
    Datagram::Hello { params: unpack(&params).unwrap(), from: 1, to: 0 }.send(&mut rogue, &0);
    let failure = newer.poll(Duration::ZERO).unwrap_err();
    assert_eq!(failure.to_string(), "player 1 has another simulation version");

    let (mut older, mut rogue) = session(2);
    rogue.send(&0, &[b"LC\x01".as_slice(), &xxh3_64(b"LC\x01").to_le_bytes()].concat());
    let failure = older.poll(Duration::ZERO).unwrap_err();
    assert_eq!(failure.to_string(), "player 1 has another network protocol");
}

fn count() -> impl Strategy<Value = u32> {
    prop_oneof![4 => 0..9_u32, 1 => Just(u32::MAX), 1 => any::<u32>()]
}

fn offset() -> impl Strategy<Value = u64> {
    prop_oneof![3 => Just(0), 3 => 0..200_u64, 1 => Just(u64::MAX)]
}

fn player() -> impl Strategy<Value = Player> {
    prop_oneof![9 => 0..3_u16, 1 => any::<u16>()]
}

fn report() -> impl Strategy<Value = Report> {
    let heard = (count(), any::<u16>(), any::<i8>(), offset())
        .prop_map(|(beat, held_ms, lead, bytes)| Heard { beat, held_ms, lead, bytes });
    let set = || prop_oneof![12 => Just(0), 1 => any::<u8>()];
    let sets = [set(), set(), set(), set(), set(), set()];
    (player(), [count(), count(), count()], vec(heard, 3), sets).prop_map(
        |(player, [beat, frames, verified], heard, sets)| {
            let (direct, suspects, kick_votes, out) = unpack(&sets).unwrap();
            let empty = Report { started: true, ..Report::default() };
            Report {
                player,
                beat,
                frames,
                verified,
                heard,
                direct,
                suspects,
                kick_votes,
                out,
                ..empty
            }
        },
    )
}

fn datagram() -> impl Strategy<Value = Datagram> {
    let bytes = || vec(any::<u8>(), 0..12);
    let item = prop_oneof![bytes().prop_map(TurnItem::Order), bytes().prop_map(TurnItem::Message)];
    let record = prop_oneof![
        30 => vec(item, 0..2).prop_map(Record::Turn),
        1 => any::<[u8; 8]>().prop_map(Record::Checksum),
        2 => bytes().prop_map(Record::Chat),
    ];
    let chunks = (player(), offset(), vec(record, 0..20))
        .prop_map(|(player, offset, records)| chunk(player, offset, &records));
    let empty = status(3, Vec::new());
    let statuses = (report(), vec(report(), 0..3), vec(chunks, 0..3)).prop_map(
        move |(report, forwarded, chunks)| {
            let report = Report { player: ROGUE, ..report };
            Datagram::Status(Status { report, forwarded, chunks, ..empty.clone() })
        },
    );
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
        let (mut session, mut rogue) = session(3);
        session.admit(ROGUE);
        let network = MemoryNetwork::new(0);
        let (mut spectator, mut feed) = (Spectator::new(network.transport(0), ROGUE), network.transport(ROGUE));
        Datagram::Feed { offset: 0, bytes: Recorder::new(&world()).take_bytes() }.send(&mut feed, &0);
        for (step, datagram) in (0..).zip(datagrams) {
            datagram.send(&mut rogue, &0);
            datagram.send(&mut feed, &0);
            let now = Duration::from_secs(step) / 3;
            let played = session.advance(now, |_| {});
            let expected = matches!(
                played,
                Ok(_) | Err(SessionError::Desync { .. } | SessionError::Dropped { .. } | SessionError::Kicked)
            );
            prop_assert!(expected, "{played:?}");
            let watched = spectator.advance(now, |_| {});
            prop_assert!(matches!(watched, Ok(_) | Err(SessionError::Feed(_) | SessionError::HostLost)));
        }
    }
}
