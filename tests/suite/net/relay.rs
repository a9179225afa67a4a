//! Matches through a relay, one behaviour at a time.

use std::time::Duration;

use lockcast::net::{
    Conditions, Invite, InviteError, MemoryNetwork, Mismatch, Presence, Progress, Relay,
    RelayEvent, RelaySettings, SessionError, SessionEvent, Settings, Transport,
};
use lockcast::{Action, Player, Tick};

use super::network::TICK;
use super::table::{RELAY, Table, Tally, tallies};
use super::{RULES, arena, mage_of, zap};

fn started(players: Player, last_tick: Tick) -> Table {
    let change = |settings: Settings<Player>| settings.last_tick(last_tick);
    let mut table = Table::relayed(RelaySettings::new(players), tallies(players), change);
    table.network.set_conditions(Conditions::default().delay(TICK));
    table.run(30);
    assert!(table.tick(0) > 0);
    table
}

fn has_loaded(news: &[SessionEvent<Player>]) -> bool {
    news.iter().any(|event| matches!(event, SessionEvent::Loaded { .. }))
}

#[test]
fn thirty_two_play_and_the_relay_ends_with_the_match() {
    let mut table = started(32, 40);
    table.peers.iter_mut().for_each(|peer| _ = peer.send_message(&[3]).unwrap());
    table.assert_finishes_alike();
    assert_eq!(table.peers[31].simulation().sum, 96);
    table.run(10);
    let now = table.network.wait(TICK);
    assert_eq!(table.relay().update(now), Progress::Finished);
    assert!(table.network.traffic(RELAY).largest <= 1400);
    for players in [0, 33] {
        let relay = Relay::new(table.network.transport(5), RelaySettings::new(players));
        assert!(matches!(relay, Err(SessionError::Misuse(_))));
    }
}

#[test]
fn a_hung_player_stalls_nobody_and_plays_on_with_every_order_run_once() {
    // Two seconds, six, and long enough to need a snapshot.
    for (rounds, departs, loads) in [(40, false, false), (120, true, false), (300, true, true)] {
        let mut table = started(3, rounds as Tick + 150);
        let (stalls, tick) = (table.peers[0].statistics().stalls, table.tick(0));
        table.peers[2].send_message(&[1]).unwrap();
        table.run(1);
        table.peers[2].send_message(&[2]).unwrap();
        table.run_without(2, rounds);
        assert_eq!(table.peers[0].statistics().stalls, stalls);
        assert_eq!(table.tick(0), tick + 1 + rounds as Tick);

        table.run(80);
        table.peers[2].send_message(&[4]).unwrap();
        table.assert_finishes_alike();
        assert_eq!(table.peers[0].simulation().sum, 7);
        let rejoined = |event: &_| matches!(event, SessionEvent::Rejoined { player: 2, .. });
        assert_eq!(table.news(0).iter().any(rejoined), departs);
        let news = table.news(2);
        assert_eq!(has_loaded(&news), loads);
        assert!(!news.iter().any(|event| matches!(event, SessionEvent::Unplayed(_))));
    }
}

#[test]
fn a_deaf_player_stalls_nobody_and_their_late_orders_run_in_order() {
    let mut table = started(2, 250);
    table.network.cut(RELAY, 1);
    let (stalls, mut earliest) = (table.peers[0].statistics().stalls, Vec::new());
    for number in 1..=10 {
        earliest.push(table.peers[1].send_message(&[number]).unwrap());
        table.run(12);
    }
    assert_eq!(table.peers[0].statistics().stalls, stalls);
    table.network.mend(RELAY, 1);
    table.assert_finishes_alike();
    let ran = table.peers[0].take_events().flat_map(|event| match event {
        SessionEvent::Confirmed(it) => {
            it.input.messages.iter().map(|(_, bytes)| (it.tick, bytes[0])).collect()
        }
        _ => Vec::new(),
    });
    let (ticks, numbers): (Vec<_>, Vec<_>) = ran.unzip();
    assert_eq!(numbers, (1..=10).collect::<Vec<_>>());
    assert!(
        ticks.iter().zip(&earliest).all(|(ran, earliest)| ran >= earliest)
            && ticks[9] > earliest[9]
    );
}

#[test]
fn a_player_whose_address_changes_comes_back_by_themselves() {
    let mut table = started(2, 120);
    table.network.rebind(1, 77);
    table.peers[1].send_message(&[9]).unwrap();
    table.assert_finishes_alike();
    assert_eq!(table.peers[0].simulation().sum, 9);
    let expected = [SessionEvent::Started, SessionEvent::Reconnecting, SessionEvent::Reconnected];
    assert_eq!(table.news(1), expected);
}

#[test]
fn a_restarted_player_catches_up_from_a_snapshot_with_the_games_own_state() {
    let mut table = started(2, 150);
    table.peers[1].send_message(&[20]).unwrap();
    table.run(20);
    let settings = table.invited(1).last_tick(150);
    table.peers[1] = table.open(Tally::new(arena(2, 0)), 1, settings);
    table.run(40);
    assert!(has_loaded(&table.news(1)));
    table.peers[1].send_message(&[1]).unwrap();
    table.assert_finishes_alike();
    assert_eq!(table.peers[1].simulation().sum, 21);
}

#[test]
fn with_nobody_to_give_a_snapshot_a_restarted_player_runs_the_log() {
    let mut table = started(1, 100);
    table.peers[0].send_message(&[20]).unwrap();
    table.run(20);
    let settings = table.invited(0).last_tick(100);
    table.peers[0] = table.open(Tally::new(arena(1, 0)), 0, settings);
    table.assert_finishes_alike();
    assert_eq!(table.peers[0].simulation().sum, 20);
}

#[test]
fn of_two_peers_with_one_invite_the_later_has_the_seat() {
    let mut table = started(2, 120);
    let settings = table.invited(1).last_tick(120);
    table.peers.push(table.open(Tally::new(arena(2, 0)), 50, settings));
    assert_eq!(table.run(30)[1], Err(SessionError::Replaced));
    table.peers.remove(1);
    table.assert_finishes_alike();
}

fn with_a_fault(players: Player, change: impl Fn(Settings<Player>) -> Settings<Player>) -> Table {
    let mut games = tallies(players);
    games[0].fault = Some(17);
    Table::relayed(RelaySettings::new(players), games, change)
}

#[test]
fn of_three_the_odd_one_is_named_and_resyncs_even_on_the_last_tick() {
    for last_tick in [17, 90] {
        let mut table = with_a_fault(3, |settings| settings.last_tick(last_tick));
        table.assert_finishes_alike();
        let is_named =
            |event: &_| matches!(event, SessionEvent::OutOfStep { player: 0, tick: 17, .. });
        let news = [0, 1].map(|index| table.news(index));
        assert!(news.iter().all(|news| news.iter().any(is_named)));
        assert_eq!(news.each_ref().map(|news| has_loaded(news)), [true, false]);
        assert!(
            table
                .relay()
                .take_events()
                .any(|it| matches!(it, RelayEvent::OutOfStep { player: 0, tick: 17, .. }))
        );
    }
}

#[test]
fn an_odd_one_that_may_not_resync_keeps_the_evidence_and_the_rest_play_on() {
    let mut table = with_a_fault(3, |settings| settings.last_tick(90).resync(false));
    assert!(matches!(table.run(80)[0], Err(SessionError::Desync { tick: 17, .. })));
    assert_eq!(table.tick(0), 17);
    table.peers.remove(0);
    table.assert_finishes_alike();
}

#[test]
fn a_player_who_is_asked_for_a_snapshot_while_out_of_step_can_give_one_later() {
    let restart = |table: &mut Table| {
        let settings = table.invited(3);
        *table.peers.last_mut().unwrap() = table.open(Tally::new(arena(4, 0)), 3, settings);
    };
    let mut table = with_a_fault(4, |same| same);
    while table.tick(0) < 12 {
        table.run(1);
    }
    // The verdict on player 0 waits for player 2, so the request gets ahead of it.
    let hung = table.peers.remove(2);
    table.run(15);
    restart(&mut table);
    table.run_without(0, 30);
    table.peers.insert(2, hung);
    table.run_without(0, 10);
    table.run(100);
    assert!(has_loaded(&table.news(0)));

    table.peers.drain(1..3).for_each(|peer| _ = peer.leave());
    table.run(120);
    restart(&mut table);
    table.run(40);
    assert!(has_loaded(&table.news(1)));
}

#[test]
fn of_two_who_differ_neither_can_be_blamed() {
    let mut table = with_a_fault(2, |same| same);
    for (player, outcome) in (0..).zip(table.run(80)) {
        assert!(
            matches!(outcome, Err(SessionError::Desync { tick: 17, player: other, .. }) if other == 1 - player)
        );
    }
    assert!(table.relay().take_events().any(|event| event == RelayEvent::Desync(17)));
}

#[test]
fn a_client_that_is_set_up_otherwise_is_told_and_its_seat_stays_free() {
    let mut table = Table::relayed(RelaySettings::new(2), tallies(2), |it| it.last_tick(20));
    let right = table.peers.pop().unwrap();
    table.run(30);
    for (seed, tick_time, cause) in [(1, TICK, Mismatch::Seed), (0, TICK / 2, Mismatch::TickTime)] {
        let settings = table.invited(1).tick_time(tick_time);
        table.peers.push(table.open(Tally::new(arena(2, seed)), 50, settings));
        assert_eq!(table.run(30), [Ok(Progress::Connecting), Err(SessionError::OtherMatch(cause))]);
        table.peers.pop();
    }
    table.peers.push(right);
    table.assert_finishes_alike();

    let expecting = RelaySettings::new(2).expect(&Tally::new(arena(2, 1)), TICK);
    let outcomes = Table::relayed(expecting, tallies(2), |same| same).run(30);
    assert_eq!(outcomes[0], Err(SessionError::OtherMatch(Mismatch::Seed)));
}

#[test]
fn a_forged_invite_gets_no_answer() {
    let mut table = Table::relayed(RelaySettings::new(2), Vec::new(), |same| same);
    let stranger =
        Relay::new(MemoryNetwork::default().transport(0), RelaySettings::new(2)).unwrap();
    let seat_changed = table.relay().invites("here")[0].to_string().replace(" 0/2", " 1/2");
    let spectators = table.relay().spectator_invite("here").to_string().replace("spectator", "1");
    let forged = [
        stranger.invites("here").remove(1),
        seat_changed.parse().unwrap(),
        spectators.parse().unwrap(),
    ];
    for (address, invite) in (50..).zip(forged) {
        table.peers.push(table.open(
            Tally::new(arena(2, 0)),
            address,
            Settings::relay(invite, RELAY),
        ));
    }
    assert!(table.run(100).iter().all(|outcome| *outcome == Ok(Progress::Connecting)));
    assert_eq!((table.network.traffic(RELAY).datagrams, table.relay().take_events().len()), (0, 0));
}

#[test]
fn datagrams_with_any_header_from_a_players_own_address_change_nothing() {
    let mut table = started(2, 80);
    let (mut ear, mut mouth) = (table.network.transport(RELAY), table.network.transport(0));
    table.network.wait(TICK);
    let real = std::iter::from_fn(|| ear.receive()).find(|(from, _)| *from == 0).unwrap().1;
    for (prefix, length) in
        (0..=255).flat_map(|prefix| [0, 17, 24, 40].map(|length| (prefix, length)))
    {
        let packet = [vec![prefix], vec![0xff; length]].concat();
        mouth.send(&RELAY, &[&real[..3], &packet].concat());
        ear.send(&0, &packet);
    }
    table.assert_finishes_alike();
    assert_eq!(table.news(0), [SessionEvent::Started]);
}

#[test]
fn nothing_that_players_send_can_be_read_on_the_wire() {
    let mut table = started(2, 80);
    table.peers[0].chat(b"attack at dawn").unwrap();
    let now = table.network.wait(TICK);
    table.peers[0].advance(now, |_| {}).unwrap();
    table.network.wait(TICK);
    let mut ear = table.network.transport(RELAY);
    let heard: Vec<u8> =
        std::iter::from_fn(|| ear.receive()).flat_map(|(_, bytes)| bytes).collect();
    assert!(!heard.is_empty() && !heard.windows(4).any(|window| window == b"dawn"));
    table.run(20);
    assert!(table.relay().take_events().any(
        |it| matches!(it, RelayEvent::Chat { player: 0, bytes, .. } if bytes == b"attack at dawn")
    ));
}

#[test]
fn a_spectator_joins_late_gives_no_orders_and_needs_a_free_place() {
    let mut table =
        Table::relayed(RelaySettings::new(2).spectators(1), tallies(2), |it| it.last_tick(330));
    table.peers[0].send(&zap(&arena(2, 0), 0, 1)).unwrap();
    table.run(250);
    for address in [50, 51] {
        let settings =
            Settings::relay(table.relay().spectator_invite("here"), RELAY).last_tick(330);
        table.peers.push(table.open(Tally::new(arena(2, 0)), address, settings));
        table.run(30);
    }
    assert_eq!(table.run(1)[3], Err(SessionError::NoRoom));
    table.peers.pop();
    assert!(matches!(table.peers[2].send_message(&[1]), Err(SessionError::Misuse(_))));
    assert!(matches!(table.peers[2].pause(), Err(SessionError::Misuse(_))));
    table.assert_finishes_alike();
    assert!(has_loaded(&table.news(2)));
}

#[test]
fn the_host_starts_early_gives_commands_pauses_and_kicks() {
    let settings = RelaySettings::new(3);
    let mut table = Table::relayed(settings, tallies(3), |settings| settings.last_tick(100));
    let absent = table.peers.pop().unwrap();
    table.run(30);
    assert_eq!(table.relay().seats()[2].presence, Presence::Missing);
    table.relay().start();
    let mage = mage_of(&arena(3, 0), 0);
    table.relay().command(Action::damage(30).to(mage), &RULES).unwrap();
    table.run(20);

    table.relay().pause();
    table.peers[0].resume().unwrap();
    assert_eq!(table.run(30)[0], Ok(Progress::Paused));
    table.relay().resume();
    table.relay().kick(2);
    table.peers.push(absent);
    assert_eq!(table.run(30)[2], Err(SessionError::Kicked));
    table.peers.pop();
    table.assert_finishes_alike();
    let world = &table.peers[1].simulation().world;
    assert_eq!(world.current(mage, RULES.life().unwrap()), Some(970.into()));
    assert!(
        table
            .news(1)
            .iter()
            .any(|it| matches!(it, SessionEvent::Disconnected { player: 2, tick: 1, .. }))
    );
}

#[test]
fn a_spectator_who_connects_again_keeps_the_last_place() {
    let mut table =
        Table::relayed(RelaySettings::new(2).spectators(1), tallies(2), |it| it.last_tick(150));
    let settings = Settings::relay(table.relay().spectator_invite("here"), RELAY).last_tick(150);
    table.peers.push(table.open(Tally::new(arena(2, 0)), 50, settings));
    table.run(40);
    table.network.rebind(50, 77);
    table.assert_finishes_alike();
    assert!(table.news(2).contains(&SessionEvent::Reconnected));
}

#[test]
fn each_end_gives_up_on_the_other_in_the_end() {
    let patience = Duration::from_secs(8);
    let settings = RelaySettings::new(1).empty_timeout(patience);
    let mut table = Table::relayed(settings, tallies(1), |settings| settings.timeout(patience));
    table.run(40);
    table.network.cut(0, RELAY);
    table.network.cut(RELAY, 0);
    assert!(table.run(150)[0].is_ok());
    assert_eq!(table.run(60)[0], Err(SessionError::RelayLost));
    let now = table.network.wait(TICK);
    assert_eq!(table.relay().update(now), Progress::Finished);
}

#[test]
fn an_invite_survives_being_text_and_says_what_is_wrong_with_it() {
    let relay = Relay::new(MemoryNetwork::default().transport(0), RelaySettings::new(4)).unwrap();
    for invite in [relay.invites("[::1]:7000").remove(3), relay.spectator_invite("[::1]:7000")] {
        assert_eq!(format!("\u{feff} {invite}\r\n").parse(), Ok(invite));
    }
    let invite = relay.invites("host:1").remove(0);
    let text = invite.to_string();
    assert!(!format!("{invite:?}").contains(text.split(' ').nth(2).unwrap()));
    let faults = [
        ("", InviteError::NotAnInvite),
        (&text.replace("invite-1", "invite-2"), InviteError::OtherVersion),
        (&text.replace(" 0/4", " 4/4"), InviteError::Damaged("seat")),
        (&text[..50], InviteError::Damaged("key")),
        (&text.replace(" host:1", ""), InviteError::Damaged("address")),
    ];
    faults.into_iter().for_each(|(text, fault)| assert_eq!(text.parse::<Invite>(), Err(fault)));
}
