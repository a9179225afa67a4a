use lockcast::{Action, Command, Error, Operation, Order, Point, Wall};

use super::*;

#[test]
fn a_command_that_means_nothing_is_an_error_and_queues_nothing() {
    let mut world = world("");
    let hero = world.spawn(Spawn::new()).unwrap();
    let (before, far) = (world.checksum(), Point::new(1_000_001, 0));
    let carry = world.rules().attribute("Carry").unwrap();

    assert_eq!(
        world.submit(Action::modify(carry, Operation::Add, 1).to(hero)),
        Err(Error::Derived("Carry".into()))
    );
    assert_eq!(world.submit(Order::move_to(hero, far)), Err(Error::OutOfBounds(far)));
    assert_eq!(world.submit(Action::teleport(far).to(hero)), Err(Error::OutOfBounds(far)));
    assert_eq!(world.spawn(Spawn::new().at(far)), Err(Error::OutOfBounds(far)));
    assert_eq!(
        world.set_positions(&[(hero, Point::default()), (hero, far)]),
        Err(Error::OutOfBounds(far))
    );
    assert_eq!(world.set_walls([Wall::new(Point::default(), far)]), Err(Error::OutOfBounds(far)));
    assert!(matches!(world.submit(Action::damage(1)), Err(Error::Meaningless(_))));
    assert!(matches!(world.submit(Order::move_along(hero, [far; 0])), Err(Error::Meaningless(_))));
    assert_eq!(world.checksum(), before);
}

#[test]
fn ids_from_larger_rules_are_errors() {
    let zap = world("").rules().ability("Zap").unwrap();
    let mut bare = World::new(Rules::from_toml("attributes.A = {}").unwrap(), 0);
    let hero = bare.spawn(Spawn::new()).unwrap();
    assert_eq!(bare.submit(Order::activate(hero, zap)), Err(Error::OtherRules("ability")));
    assert_eq!(bare.spawn(Spawn::new().ability(zap)), Err(Error::OtherRules("ability")));
    assert_eq!(bare.submit(Action::heal(1).to(hero)), Err(Error::NoLife));
}

#[test]
fn a_delayed_action_runs_that_many_ticks_later() {
    let mut world = world("");
    let hero = world.spawn(Spawn::new()).unwrap();
    world.submit(Action::damage(7).to(hero).after(2)).unwrap();
    steps(&mut world, 2);
    assert_eq!(value(&world, hero, "Health"), 100.into());
    world.step().unwrap();
    assert_eq!(value(&world, hero, "Health"), 93.into());
}

#[test]
fn commands_survive_their_bytes_and_a_players_bytes_carry_no_params() {
    let mut world = world("");
    let (hero, rules) = (world.spawn(Spawn::new()).unwrap(), world.rules().clone());
    let order = Order::activate(hero, rules.ability("Zap").unwrap()).at(hero).with_request(4);
    let boosted = order.clone().with_param("power", 9);
    let commands =
        [order.clone().sent_by(3), boosted.clone().into(), Action::heal(2).to(hero).into()];

    assert_eq!(
        Command::decode(&Command::encode(&commands, &rules).unwrap(), &rules).unwrap(),
        commands
    );
    assert_eq!(Order::from_bytes(&order.to_bytes(&rules).unwrap(), &rules), Ok(order));
    assert!(matches!(boosted.to_bytes(&rules), Err(Error::Meaningless(_))));
}

#[test]
fn an_instance_that_one_action_spends_is_gone_before_the_next() {
    let rules = "game.life = 'Health'\nattributes.Health.default = 100
        effects.Sleep = { duration = '9s', triggers = { on = 'damaged', uses = 1 } }";
    let mut world = World::new(Rules::from_toml(rules).unwrap(), 0);
    let sleep = world.rules().effect("Sleep").unwrap();
    let sleeper = world.spawn(Spawn::new().effect(sleep)).unwrap();
    (0..2).for_each(|_| world.submit(Action::damage(1).to(sleeper)).unwrap());
    world.step().unwrap();
    let [hit, ended] = [EventKind::Damaged, EventKind::Ended];
    let kinds = world.events().map(|event| event.kind).filter(|it| [hit, ended].contains(it));
    assert_eq!(kinds.collect::<Vec<_>>(), [hit, ended, hit]);
}
