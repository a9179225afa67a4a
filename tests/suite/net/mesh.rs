//! The faults of a mesh.

use lockcast::Player;
use lockcast::net::{Presence, Progress, SessionError, SessionEvent};

use super::network::seat;
use super::table::{Outcome, Table, Tally};
use super::{arena, zap};

/// A little more than the timeout.
const TIMEOUT_ROUNDS: usize = 130;

fn started(players: Player, ends_minority: bool) -> Table {
    let mut table =
        Table::of(players, |settings| settings.last_tick(80).end_minority(ends_minority));
    table.run(25);
    table
}

fn disconnected(table: &mut Table, index: usize) -> Vec<Player> {
    let player = |event| match event {
        SessionEvent::Disconnected { player, .. } => Some(player),
        _ => None,
    };
    table.news(index).into_iter().filter_map(player).collect()
}

fn splits(table: &mut Table, index: usize) -> Vec<(Vec<Player>, bool)> {
    let split = |event| match event {
        SessionEvent::Split { side, is_minority, .. } => Some((side, is_minority)),
        _ => None,
    };
    table.news(index).into_iter().filter_map(split).collect()
}

fn is_minority(outcome: &Outcome) -> bool {
    matches!(outcome, Err(SessionError::Minority { .. }))
}

#[test]
fn a_player_who_goes_deaf_is_the_one_who_is_dropped() {
    let mut table = started(3, true);
    table.network.cut(0, 2);
    table.run(6);
    table.network.cut(1, 2);
    assert!(is_minority(&table.run(TIMEOUT_ROUNDS)[2]));
    table.peers.pop();
    table.assert_finishes_alike();
    assert_eq!([0, 1].map(|index| disconnected(&mut table, index)), [[2], [2]]);
}

#[test]
fn a_player_who_goes_mute_is_told_that_it_was_dropped_or_finds_itself_alone() {
    let mut table = started(3, true);
    (0..2).for_each(|other| table.network.cut(2, other));
    let outcome = table.run(TIMEOUT_ROUNDS).remove(2);
    assert!(is_minority(&outcome) || matches!(outcome, Err(SessionError::Dropped { .. })));
    table.peers.pop();
    table.assert_finishes_alike();
}

#[test]
fn a_peer_that_wakes_from_a_long_hang_is_told_that_it_was_dropped() {
    let mut table = started(3, false);
    table.run_without(2, TIMEOUT_ROUNDS);
    assert!(matches!(table.run(5)[2], Err(SessionError::Dropped { .. })));
}

#[test]
fn orders_go_round_failed_links_and_nobody_is_dropped() {
    let one_link = [(1, 2), (2, 1)].as_slice();
    let all_but_a_ring = [(1, 0), (2, 1), (0, 2)].as_slice();
    for (cuts, rounds_before) in [(one_link, 25), (all_but_a_ring, 25), (all_but_a_ring, 0)] {
        let mut table = Table::of(3, |settings| settings.last_tick(200).end_minority(true));
        table.run(rounds_before);
        cuts.iter().for_each(|&(from, to)| table.network.cut(from, to));
        table.peers[2].send_message(&[7]).unwrap();
        table.assert_finishes_alike();
        assert_eq!(table.peers[1].simulation().sum, 7);
        assert!(disconnected(&mut table, 1).is_empty());
    }
}

#[test]
fn a_changed_address_is_followed() {
    let mut table = started(2, true);
    table.network.rebind(1, 77);
    table.peers[1].send(&zap(&arena(2, 0), 1, 0)).unwrap();
    table.assert_finishes_alike();
    assert_eq!(table.news(0), [SessionEvent::Started]);
}

#[test]
fn a_minority_is_told_and_ends_only_if_it_is_set_to() {
    for ends_minority in [false, true] {
        let mut table = started(5, ends_minority);
        table.isolate(&[3, 4], 5);
        let outcomes = table.run(TIMEOUT_ROUNDS + 20);
        assert_eq!(
            outcomes.iter().filter(|it| is_minority(it)).count(),
            2 * usize::from(ends_minority)
        );
        if !ends_minority {
            assert_eq!(splits(&mut table, 4), [(vec![3, 4], true)]);
            assert!(table.run(150).iter().all(|outcome| *outcome == Ok(Progress::Finished)));
        }
        table.peers.truncate(3);
        table.assert_finishes_alike();
        assert_eq!(splits(&mut table, 0), []);
    }
}

#[test]
fn in_an_even_split_each_side_is_told_and_plays_on() {
    for (players, side) in [(2, vec![1]), (4, vec![2, 3])] {
        let mut table = started(players, true);
        table.isolate(&side, players);
        assert!(table.run(300).iter().all(|outcome| *outcome == Ok(Progress::Finished)));
        assert_eq!(splits(&mut table, 0), [((0..players / 2).collect(), false)]);
        assert_eq!(splits(&mut table, usize::from(players) - 1), [(side, false)]);
    }
}

#[test]
fn those_who_left_do_not_count() {
    let mut table = started(5, true);
    table.peers.drain(2..).for_each(|peer| _ = peer.leave());
    table.run(10);
    assert_eq!(splits(&mut table, 0), []);
    table.isolate(&[1], 2);
    assert!(table.run(300).iter().all(|outcome| *outcome == Ok(Progress::Finished)));
    assert_eq!(splits(&mut table, 0), [(vec![0], false)]);
}

#[test]
fn a_peer_that_restarts_in_the_lobby_gets_back_in() {
    for says_goodbye in [false, true] {
        let mut table = Table::of(3, |settings| settings.last_tick(40));
        let late = table.peers.pop().unwrap();
        table.peers[1].chat(b"brb").unwrap();
        table.run(30);
        assert_eq!(table.peers[0].missing(), [2]);

        let first = table.peers.pop().unwrap();
        says_goodbye.then(|| first.leave());
        table.run(40);
        assert_eq!(table.peers[0].missing(), [1, 2]);

        let again = table.open(Tally::new(arena(3, 0)), 1, seat(1, 3).last_tick(40));
        table.peers.extend([again, late]);
        table.peers[1].send_message(&[5]).unwrap();
        table.assert_finishes_alike();
        assert_eq!(table.peers[0].simulation().sum, 5);
        assert!(disconnected(&mut table, 0).is_empty());
    }
}

#[test]
fn a_peer_that_restarts_in_the_match_stays_out_and_spoils_nothing() {
    let mut table = started(3, true);
    table.peers[2] = table.open(Tally::new(arena(3, 0)), 2, seat(2, 3).last_tick(80));
    assert_eq!(table.run(TIMEOUT_ROUNDS + 10)[2], Ok(Progress::Connecting));
    table.peers.pop();
    table.assert_finishes_alike();
    assert_eq!(table.peers[0].seats()[2].presence, Presence::Gone);
}
