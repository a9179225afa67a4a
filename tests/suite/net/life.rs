//! A match's life. Every test plays the same loop on a mesh and through a relay.

use std::time::Duration;

use lockcast::net::{
    Conditions, HeldSteers, Presence, Progress, RelaySettings, SessionError, SessionEvent, Settings,
};
use lockcast::{EventKind, Order, Player, Spawn};

use super::network::TICK;
use super::table::{Table, Tally, tallies};
use super::{arena, mage_of, zap};

fn both_of(
    games: impl Fn() -> Vec<Tally>,
    change: impl Fn(Settings<Player>) -> Settings<Player>,
) -> [Table; 2] {
    let relay = RelaySettings::new(games().len() as Player);
    [Table::new(games(), &change), Table::relayed(relay, games(), &change)]
}

fn both(players: Player, change: impl Fn(Settings<Player>) -> Settings<Player>) -> [Table; 2] {
    both_of(|| tallies(players), change)
}

fn steady(delay: Duration) -> Conditions {
    Conditions::default().delay(delay)
}

fn chat_heard(table: &mut Table, index: usize) -> Vec<(Player, Vec<u8>)> {
    let chat = |event| match event {
        SessionEvent::Chat { player, bytes, .. } => Some((player, bytes)),
        _ => None,
    };
    table.news(index).into_iter().filter_map(chat).collect()
}

/// The orders of each confirmed tick that has any.
fn orders_run(table: &mut Table, index: usize) -> Vec<(u32, Vec<Order>)> {
    let orders = |event| match event {
        SessionEvent::Confirmed(it) if !it.input.commands.is_empty() => {
            Some((it.tick, it.input.commands.iter().filter_map(|it| it.order().cloned()).collect()))
        }
        _ => None,
    };
    table.peers[index].take_events().filter_map(orders).collect()
}

#[test]
fn the_lobby_names_who_is_missing_and_carries_chat() {
    for mut table in both(3, |settings| settings.last_tick(20)) {
        let late = table.peers.remove(1);
        table.peers[0].chat(b"hello").unwrap();
        assert_eq!(table.run(50), [Ok(Progress::Connecting), Ok(Progress::Connecting)]);
        assert_eq!(table.peers[0].missing(), [1]);
        assert_eq!(chat_heard(&mut table, 1), [(0, b"hello".to_vec())]);
        assert_eq!(chat_heard(&mut table, 0), []);
        table.peers.insert(1, late);
        table.assert_finishes_alike();
    }
}

#[test]
fn ping_is_measured_and_the_input_delay_follows_it_up_and_down() {
    for mut table in both(2, |settings| settings.adaptive_delay(1..=10)) {
        let mut settle_at = |one_way: Duration| {
            table.network.set_conditions(steady(one_way));
            table.run(300);
            let ping = table.peers[0].seats()[1].ping.unwrap();
            assert!(
                ping.abs_diff(2 * one_way) <= TICK * 3 / 2,
                "{ping:?} for {one_way:?} each way"
            );
            table.peers[0].input_delay()
        };
        let delays = [TICK, TICK * 4, TICK].map(&mut settle_at);
        assert!(delays[1] >= delays[0] + 3 && delays[2] <= delays[0] + 1, "{delays:?}");
    }
}

#[test]
fn a_pause_stops_everyone_until_anyone_resumes_and_chat_goes_on() {
    for mut table in both(3, |settings| settings.last_tick(80)) {
        table.run(50);
        table.peers[1].pause().unwrap();
        table.run(25);
        let ticks = [0, 1, 2].map(|index| table.tick(index));
        assert!(table.news(2).contains(&SessionEvent::Paused(Some(1))));
        (0..3).for_each(|line| table.peers[1].chat(&[line]).unwrap());
        // Longer than the timeout.
        assert!(table.run(150).iter().all(|outcome| *outcome == Ok(Progress::Paused)));
        assert_eq!([0, 1, 2].map(|index| table.tick(index)), ticks);
        assert_eq!(chat_heard(&mut table, 2), [(1, vec![0]), (1, vec![1]), (1, vec![2])]);

        table.peers[0].resume().unwrap();
        table.assert_finishes_alike();
        assert_eq!(table.news(2), [SessionEvent::Unpaused]);
    }
}

#[test]
fn a_kick_takes_most_of_the_others() {
    for mut table in both(3, |settings| settings.last_tick(120).end_minority(true)) {
        table.run(40);
        assert!(matches!(table.peers[0].kick(0), Err(SessionError::Misuse(_))));
        assert!(matches!(table.peers[0].kick(3), Err(SessionError::Misuse(_))));
        table.peers[0].kick(2).unwrap();
        assert!(table.run(20).iter().all(Result::is_ok));
        table.peers[1].kick(2).unwrap();
        assert_eq!(table.run(25)[2], Err(SessionError::Kicked));
        assert_eq!(table.peers[2].send(&zap(&arena(3, 0), 2, 0)), Err(SessionError::TooLate));
        assert_eq!(table.peers[2].send_message(&[1]), Err(SessionError::TooLate));
        table.peers.pop();
        table.assert_finishes_alike();
        assert!(table.news(0).contains(&SessionEvent::Kicked(2)));
        assert_eq!(table.peers[1].seats()[2].presence, Presence::Kicked);
    }
}

#[test]
fn half_of_the_others_cannot_kick() {
    for mut table in both(5, |settings| settings.last_tick(80)) {
        table.run(40);
        table.peers[..2].iter_mut().for_each(|peer| peer.kick(4).unwrap());
        table.assert_finishes_alike();
        assert!(!table.news(0).contains(&SessionEvent::Kicked(4)));
    }
}

#[test]
fn one_against_one_nobody_can_kick() {
    for mut table in both(2, |settings| settings.last_tick(80)) {
        table.run(40);
        table.peers[0].kick(1).unwrap();
        table.assert_finishes_alike();
        assert!(!table.news(0).contains(&SessionEvent::Kicked(1)));
    }
}

#[test]
fn confirmed_events_come_once_whatever_was_predicted() {
    let change = |settings: Settings<Player>| {
        settings.input_delay(0).last_tick(100).confirmed_events([EventKind::Released])
    };
    for mut table in both(2, change) {
        for _ in 0..3 {
            table.run(if table.tick(0) == 0 { 40 } else { 15 });
            table.peers[1].send(&zap(&arena(2, 0), 1, 0)).unwrap();
        }
        table.assert_finishes_alike();
        assert!(table.peers[0].statistics().rollbacks > 0);
        let events = table.peers[0].take_events().flat_map(|event| match event {
            SessionEvent::Confirmed(it) => it.events,
            _ => Vec::new(),
        });
        let caster = Some(mage_of(&arena(2, 0), 1));
        assert_eq!(
            events.map(|it| (it.kind, it.entity)).collect::<Vec<_>>(),
            [(EventKind::Released, caster); 3]
        );
    }
}

#[test]
fn a_held_steer_is_sent_once_and_again_only_after_something_ends_it() {
    for mut table in both(2, |settings| settings.input_delay(0).last_tick(150)) {
        table.network.set_conditions(steady(TICK * 2));
        table.run(40);
        let mage = mage_of(&arena(2, 0), 1);
        let (steer, stop) = (Order::steer(mage, [1, 0]), Order::stop(mage));
        for round in 0..80 {
            table.peers[1].send(if round == 40 { &stop } else { &steer }).unwrap();
            table.run(1);
        }
        table.assert_finishes_alike();
        let orders: Vec<_> = orders_run(&mut table, 0).into_iter().flat_map(|it| it.1).collect();
        assert_eq!(orders, [steer.clone(), stop, steer]);
        assert!(table.peers[0].statistics().rollbacks <= 3);
    }
}

#[test]
fn a_groups_steer_is_no_repeat_once_any_member_has_stopped() {
    let mut world = arena(2, 0);
    let group = [0, 1].map(|player| mage_of(&world, player));
    let (steer, mut held) = (Order::steer(group[0], [1, 0]).group(group), HeldSteers::default());
    held.sent(&steer, 1, &world);
    let mut repeats_after = |order: Order| {
        world.submit(order).unwrap();
        world.step().unwrap();
        held.repeated(&steer, &world)
    };
    assert_eq!(repeats_after(steer.clone()), Some(1));
    assert_eq!(repeats_after(Order::stop(group[1])), None);
}

#[test]
fn the_largest_legal_order_gets_through_in_one_tick() {
    let army = || {
        let mut world = arena(2, 0);
        (0..1023).for_each(|_| _ = world.spawn(Spawn::new().player(0)).unwrap());
        Tally::new(world)
    };
    let world = army().world;
    let units = world.entities().filter(|&unit| world.player(unit) == Some(0));
    let order = Order::move_along(mage_of(&world, 0), (0..1024).map(|x| [-999_999 + x, 999_999]))
        .group(units);
    assert_eq!(order.units().count(), Order::MAX_ITEMS);
    for mut table in both_of(|| vec![army(), army()], |settings| settings.last_tick(50).lockstep())
    {
        table.network.set_conditions(steady(TICK).loss_percent(10));
        let earliest = table.peers[0].send(&order).unwrap();
        table.assert_finishes_alike();
        let [(tick, orders)] = &orders_run(&mut table, 1)[..] else { panic!("not one tick") };
        assert!(*tick >= earliest && *orders == [order.clone()]);
    }
}

#[test]
fn a_backlog_is_reported_and_what_the_match_never_ran_is_handed_back() {
    for mut table in both(2, |same| same) {
        table.run(40);
        table.news(0);
        let world = arena(2, 0);
        let orders: Vec<_> =
            (0..1000).map(|request| zap(&world, 0, 1).with_request(request)).collect();
        let ticks: Vec<_> =
            orders.iter().map(|order| table.peers[0].send(order).unwrap()).collect();
        let backlog = ticks[999] - ticks[0];
        assert!(
            matches!(table.news(0)[..], [SessionEvent::Backlog { ticks, .. }] if ticks == backlog)
        );
        assert!(backlog > 20 && table.peers[0].backlog() == backlog);

        table.run(5);
        table.peers[1].send_message(&[100]).unwrap();
        table.assert_finishes_alike();
        let ran: Vec<_> = orders_run(&mut table, 1).into_iter().flat_map(|it| it.1).collect();
        let Some(SessionEvent::Unplayed(unplayed)) = table.news(0).pop() else { panic!("none") };
        assert!(!ran.is_empty() && !unplayed.orders.is_empty());
        assert_eq!([ran, unplayed.orders].concat(), orders);
        assert_eq!(table.peers[0].send(&orders[0]), Err(SessionError::TooLate));
    }
}
