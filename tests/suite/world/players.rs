use lockcast::{Action, Order, Reason};

use super::*;

fn poke(world: &World, unit: Entity) -> Order {
    Order::activate(unit, world.rules().ability("Poke").unwrap()).at(unit)
}

#[test]
fn a_request_number_is_echoed_by_all_that_descends_from_it() {
    let mut world = world("");
    let hero = world.spawn(with_abilities(&world, &["Poke"]).player(1)).unwrap();
    world.submit(poke(&world, hero).with_request(41).sent_by(1)).unwrap();
    world.step().unwrap();
    let kinds: Vec<_> = world.events().map(|event| event.kind.code()).collect();
    assert_eq!(kinds, ["activated", "released", "completed", "damaged", "changed"]);
    assert!(world.events().all(|event| event.request == Some(41)));
}

#[test]
fn a_unit_obeys_its_new_player_once_it_is_handed_over() {
    let mut world = world("");
    let hero = world.spawn(with_abilities(&world, &["Poke"]).player(1)).unwrap();
    world.set_player(hero, Some(2)).unwrap();
    for player in [1, 2] {
        world.submit(poke(&world, hero).with_request(player.into()).sent_by(player)).unwrap();
    }
    world.step().unwrap();
    let [refused] = events(&world, EventKind::Refused)[..] else { panic!("one refusal") };
    assert_eq!((refused.request, refused.reasons), (Some(1), Reason::NotControlled.into()));

    world.submit(poke(&world, hero).sent_by(1)).unwrap();
    world.submit(Action::hand_over(Some(1)).to(hero)).unwrap();
    world.step().unwrap();
    assert_eq!(value(&world, hero, "Health"), 98.into());
}

#[test]
fn only_the_excess_of_one_players_orders_is_refused() {
    let mut world = world("game.limits.orders = 2");
    let units =
        [0, 1].map(|player| world.spawn(with_abilities(&world, &["Poke"]).player(player)).unwrap());
    for request in 0..3 {
        world.submit(poke(&world, units[0]).with_request(request).sent_by(0)).unwrap();
    }
    world.submit(poke(&world, units[1]).sent_by(1)).unwrap();
    let verdicts = [0, 1]
        .map(|player| world.preview(poke(&world, units[player]).sent_by(player as u16)).unwrap());
    assert_eq!(
        verdicts.map(|verdict| verdict.reasons.first()),
        [Some(Reason::TooManyOrders), None]
    );
    world.step().unwrap();

    let [refused] = events(&world, EventKind::Refused)[..] else { panic!("one refusal") };
    assert_eq!((refused.request, refused.reasons), (Some(2), Reason::TooManyOrders.into()));
    assert_eq!(units.map(|unit| value(&world, unit, "Health")), [98.into(), 99.into()]);
}

#[test]
fn no_player_goes_first_more_than_their_share() {
    let mut world = world("");
    let units = [0, 1, 2].map(|player| world.spawn(Spawn::new().player(player)).unwrap());
    let mut firsts = [0; 3];
    for _ in 0..900 {
        for (player, unit) in (0..).zip(units) {
            world.submit(poke(&world, unit).sent_by(player)).unwrap();
        }
        world.step().unwrap();
        firsts[world.events().next().unwrap().entity.unwrap().index() as usize] += 1;
    }
    assert!(firsts.iter().all(|count| (250..350).contains(count)), "{firsts:?}");
}
