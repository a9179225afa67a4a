//! Sessions, one behaviour at a time.

use lockcast::net::{
    Conditions, Input, MemoryNetwork, Mismatch, Progress, Recorder, Replay, Session, SessionError,
    SessionEvent, Settings, Spectator, sync_test,
};
use lockcast::{Rules, World};

use super::network::{TICK, jitter, seat};
use super::table::{Peer, Table, Tally};
use super::{arena, mage_of, zap};

#[test]
fn a_session_is_send() {
    fn check<T: Send>() {}
    check::<Session<World, lockcast::net::UdpTransport>>();
    check::<Peer>();
}

#[test]
fn a_spectator_is_sent_each_byte_about_once() {
    let sent_by_host = |is_watched: bool| {
        let mut table = Table::of(2, |settings| settings.last_tick(100));
        let delay = TICK * 2;
        table.network.set_conditions(Conditions::default().delay(delay));
        let mut spectator = Spectator::new(table.network.transport(9), 0);
        table.peers[0].admit(9);
        for round in 0..130 {
            _ = table.peers[1].send_message(&[0; 500]);
            table.run(1);
            if is_watched {
                spectator.advance(TICK * round, |_| {}).unwrap();
            }
        }
        table.network.traffic(0).bytes
    };
    let feed = sent_by_host(true) - sent_by_host(false);
    assert!((49_000..60_000).contains(&feed), "{feed} bytes for 98 messages of 500");
}

#[test]
fn a_spectator_whose_game_refuses_the_saved_bytes_says_why() {
    let mut table = Table::of(2, |same| same);
    table.peers[0].admit(9);
    let refuse = |_, _: &[u8]| Err::<Tally, _>(lockcast::Error::Game("not my game".into()));
    let mut spectator = Spectator::try_with_game(table.network.transport(9), 0, refuse);
    let failure = (0..60).find_map(|round| {
        table.run(1);
        spectator.advance(TICK * round, |_| {}).err()
    });
    assert_eq!(failure.unwrap().to_string(), "not my game");
}

#[test]
fn peers_that_differ_are_both_told_why_before_the_first_tick() {
    let other_rules = World::new(Rules::from_toml("attributes.Mana = {}").unwrap(), 0);
    let cases = [
        (other_rules, Mismatch::Rules),
        (arena(2, 1), Mismatch::Seed),
        (arena(3, 0), Mismatch::StartingState),
    ];
    for (world, expected) in cases {
        let mut table = Table::new(vec![Tally::new(arena(2, 0)), Tally::new(world)], |same| same);
        for (outcome, peer) in table.run(20).into_iter().zip(&table.peers) {
            assert!(
                matches!(outcome, Err(SessionError::Mismatch { cause, .. }) if cause == expected)
            );
            assert_eq!(peer.simulation().world.tick(), 0);
        }
    }
}

#[test]
fn two_peers_that_claim_one_seat_are_told() {
    let mut table = Table::of(2, |same| same);
    let usurper =
        Session::new(Tally::new(arena(2, 0)), table.network.transport(1), Settings::new(0, [0]));
    table.peers[1] = usurper.unwrap();
    for outcome in table.run(20) {
        assert!(matches!(outcome, Err(SessionError::Mismatch { cause: Mismatch::Players, .. })));
    }
}

#[test]
fn settings_that_make_no_sense_are_refused() {
    let cases =
        [Settings::new(2, [0]), Settings::new(0, [1, 1]), seat(0, 9), seat(0, 2).input_delay(65)];
    for settings in cases {
        let session = Session::new(arena(2, 0), MemoryNetwork::default().transport(0), settings);
        assert!(matches!(session, Err(SessionError::Misuse(_))));
    }
}

#[test]
fn what_cannot_be_sent_is_refused_and_the_session_goes_on() {
    let mut table = Table::of(2, |settings| settings.last_tick(4));
    let (world, peer) = (arena(2, 0), &mut table.peers[0]);
    assert!(matches!(peer.send_message(&[0; 64_000]), Err(SessionError::TooLarge { .. })));
    assert!(matches!(
        peer.send(&zap(&world, 0, 1).with_param("power", 9)),
        Err(SessionError::World(_))
    ));
    assert_eq!([0, 1].map(|_| peer.send_message(&[0; 995]).unwrap()), [3, 4]);
    assert!(matches!(peer.send_message(&[0; 995]), Err(SessionError::TooLate)));
    table.assert_finishes_alike();
}

#[test]
fn a_one_bit_fault_is_caught_by_both_peers_and_diff_names_its_tick_and_row() {
    for window_ticks in [0, 8] {
        let games = [None, Some(17)].map(|fault| Tally { fault, ..Tally::new(arena(2, 0)) });
        let mut table =
            Table::new(games.into(), |settings| settings.prediction_window(window_ticks));
        table.network.set_conditions(jitter(200).loss_percent(20));
        let recorders: Vec<_> =
            table.peers.iter().map(|peer| Recorder::new(peer.simulation())).collect();
        table.peers[0].send(&zap(&arena(2, 0), 0, 1)).unwrap();
        for outcome in table.run(200) {
            assert!(matches!(outcome, Err(SessionError::Desync { tick: 17, .. })), "{outcome:?}");
        }

        let finish = |(peer, mut recorder): (&mut Peer, Recorder)| {
            for event in peer.take_events() {
                if let SessionEvent::Confirmed(it) = event {
                    recorder.record(it.tick, &it.input, it.checksum).unwrap();
                }
            }
            recorder.evidence(&peer.simulation().world);
            Replay::from_bytes(&recorder.finish()).unwrap()
        };
        let replays: Vec<_> = table.peers.iter_mut().zip(recorders).map(finish).collect();
        let divergence = replays[0].diff(&replays[1]).unwrap().unwrap();
        let rows = divergence.rows.unwrap();
        assert_eq!((divergence.tick, rows.len()), (17, 1));
        assert_eq!(rows[0].entity, Some(mage_of(replays[0].start(), 1)));
        assert!(rows[0].right.as_ref().unwrap().contains("0x100000001"), "{}", rows[0]);
    }
}

#[test]
fn a_game_rolls_its_own_state_back_and_ends_on_the_confirmed_tick_that_decides_it() {
    let mut table = Table::of(3, |settings| settings.input_delay(0));
    table.run(20);
    let ticks = [0, 1].map(|player| table.peers[player].send_message(&[50]).unwrap());
    table.assert_finishes_alike();
    let onlooker = &table.peers[2];
    assert!(onlooker.statistics().rollbacks > 0);
    assert_eq!(
        (onlooker.simulation().sum, onlooker.simulation().world.tick()),
        (100, ticks[0].max(ticks[1]))
    );
}

#[test]
fn the_rest_start_without_a_player_whom_only_one_of_them_ever_heard() {
    let mut table = Table::of(3, |settings| settings.last_tick(30));
    table.network.cut(2, 1);
    table.run(20);
    table.peers.pop();
    table.assert_finishes_alike();
}

#[test]
fn a_short_silence_is_an_interruption_and_nobody_is_dropped() {
    let mut table = Table::of(2, |settings| settings.last_tick(60));
    table.run(20);
    table.network.cut(1, 0);
    table.run(60);
    table.network.mend(1, 0);
    table.assert_finishes_alike();
    let events =
        table.peers[0].take_events().filter(|event| !matches!(event, SessionEvent::Confirmed(_)));
    let expected = [SessionEvent::Started, SessionEvent::Interrupted(1), SessionEvent::Resumed(1)];
    assert_eq!(events.collect::<Vec<_>>(), expected);
}

#[test]
fn a_newcomer_catches_up_from_a_snapshot_and_then_plays_in_the_next_session() {
    let games = (0..2).map(|_| Tally::new(arena(3, 0))).collect();
    let mut table = Table::new(games, |settings| settings.last_tick(40));
    table.peers[1].send_message(&[9]).unwrap();
    table.run(25);
    table.peers[0].admit(2);
    let build = |world, saved: &[u8]| Tally { sum: saved[0], ..Tally::new(world) };
    let mut newcomer = Spectator::with_game(table.network.transport(2), 0, build);
    for _ in 0..100 {
        table.run(1);
        newcomer.advance(table.network.wait(TICK), |_| {}).unwrap();
    }
    table.assert_finishes_alike();

    let mut games: Vec<_> = table.peers.drain(..).map(|peer| peer.leave().0).collect();
    games.extend(newcomer.leave().0);
    for (player, game) in (0..).zip(games) {
        let settings = seat(player, 3).last_tick(80);
        table.peers.push(Session::new(game, table.network.transport(player), settings).unwrap());
    }
    table.peers[2].send(&zap(&arena(3, 0), 2, 0)).unwrap();
    table.assert_finishes_alike();
    let Tally { world, sum, .. } = table.peers[0].simulation();
    assert_eq!((world.tick(), *sum), (80, 9));
    assert!(world.current(mage_of(world, 0), world.rules().life().unwrap()) < Some(1000.into()));
}

#[test]
fn a_spectator_and_its_host_each_notice_when_the_other_is_gone() {
    let mut table = Table::of(2, |same| same);
    let mut spectator = Spectator::new(table.network.transport(9), 0);
    table.peers[0].admit(9);
    let mut outcome = Ok(Progress::Connecting);
    for round in 0..120 {
        if round == 20 {
            table.network.cut(0, 9);
            table.network.cut(9, 0);
        }
        assert!(table.run(1).iter().all(Result::is_ok));
        outcome = spectator.advance(table.network.wait(TICK), |_| {});
    }
    assert!(matches!(outcome, Err(SessionError::HostLost)), "{outcome:?}");
    assert!(table.peers[0].take_events().any(|event| event == SessionEvent::SpectatorLost(9)));
}

#[test]
fn the_sync_test_catches_state_that_a_checkpoint_misses() {
    let decide = |game: &Tally| {
        let mut input = Input::default();
        input.messages.extend((game.world.tick() == 10).then(|| (0, vec![1])));
        input
    };
    assert_eq!(sync_test(Tally::new(arena(2, 0)), 30, 4, decide).unwrap().sum, 1);
    let caught = sync_test(Tally { forgetful: true, ..Tally::new(arena(2, 0)) }, 30, 4, decide);
    assert!(matches!(caught, Err(SessionError::Unrepeatable(_))), "{caught:?}");
}

#[test]
fn the_skirmish_passes_the_sync_test() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/definitions/scenarios/skirmish.toml");
    let scenario = lockcast::scenario::Scenario::load(path).unwrap();
    let straight = scenario.run(scenario.seed()).unwrap();
    let script = |world: &World| scenario.commands(world.tick() + 1).to_vec().into();
    let start = scenario.world(scenario.seed()).unwrap();
    let tested = sync_test(start, straight.world().tick(), 7, script).unwrap();
    assert_eq!(tested.snapshot(), straight.world().snapshot());
}
