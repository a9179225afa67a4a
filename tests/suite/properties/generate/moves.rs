//! Everything that a host can do between ticks.

use std::collections::BTreeMap;

use lockcast::{
    Action, AttributeId, Command, Entity, Error, Num, Operation, Order, Player, Point, Spawn,
    TagId, Wall, World, def,
};

use super::grammar::expand;
use super::{Dice, Host};

#[derive(Clone, Debug)]
pub enum Move {
    Submit(Command),
    Orders(Vec<Order>),
    Spawn(Spawn),
    Walls(Vec<Wall>),
    Player(Entity, Option<Player>),
    Bot(Entity, bool),
    UserData(Entity, u64),
    Position(Entity, Point),
    Facing(Entity, i32),
    Reserve(Entity, AttributeId, i32),
}

impl Move {
    pub fn choose(world: &World, dice: &mut Dice) -> Self {
        let entity = entity(world, dice);
        match dice.below(100) {
            0..3 => Self::kept_and_concurrent(world, entity, dice),
            3..30 => Self::Submit(order(world, dice).into()),
            30..48 => {
                let order = order(world, dice);
                let owner = world.player(order.unit()).filter(|_| dice.chance(90));
                Self::Submit(order.sent_by(owner.unwrap_or(1)))
            }
            48..74 => Self::Submit(credited(plain(world, dice).to(entity), world, dice).into()),
            74..84 => Self::Submit(credited(compiled(world, dice).to(entity), world, dice).into()),
            84..90 => Self::spawn(world, dice),
            90 => Self::walls(dice),
            91 => Self::Player(entity, player(dice)),
            92..94 => Self::Bot(entity, dice.chance(50)),
            94 => Self::UserData(entity, dice.bits() % 3),
            95..97 => Self::Position(entity, point(dice)),
            97 => Self::Facing(entity, dice.between(-4, 4) * 50),
            _ => Self::Reserve(entity, stored(world, dice), dice.between(-10, 40)),
        }
    }

    /// Chance alone would seldom give one unit two orders that wait at once.
    fn kept_and_concurrent(world: &World, unit: Entity, dice: &mut Dice) -> Self {
        let trinket = Order::activate(unit, world.rules().ability("Trinket").expect("an ability"));
        let kept =
            aimed(Order::activate(unit, dice.one_of(world.rules().abilities())), world, dice);
        Self::Orders(vec![
            kept.keep(),
            trinket.clone(),
            if dice.chance(50) { trinket.keep() } else { trinket },
        ])
    }

    pub fn spawn(world: &World, dice: &mut Dice) -> Self {
        let rules = world.rules();
        let spawn =
            if dice.chance(55) { Spawn::unit(dice.one_of(rules.units())) } else { Spawn::new() };
        let mut spawn = spawn.team(dice.pick(&[0, 1, 1, 2, 2])).bot(dice.chance(75));
        for ability in rules.abilities() {
            spawn =
                if dice.chance(70) { spawn.ability_at(ability, dice.between(1, 3)) } else { spawn };
        }
        if dice.chance(88) {
            spawn = spawn.at(point(dice)).facing(dice.between(0, 359));
        }
        if let Some(player) = player(dice) {
            spawn = spawn.player(player);
        }
        Self::Spawn(match dice.below(5) {
            0 => spawn.tag(loose_tag(world, dice)).user_data(dice.bits()),
            1 => spawn.attribute(stored(world, dice), dice.between(0, 150)),
            _ => spawn.effect(dice.one_of(rules.effects())),
        })
    }

    pub fn walls(dice: &mut Dice) -> Self {
        Self::Walls((0..dice.below(4)).map(|_| Wall::new(point(dice), point(dice))).collect())
    }

    pub fn make(self, world: &mut World) {
        let result = match self {
            Self::Submit(command) => return world.submit(command).expect("a valid command"),
            Self::Orders(orders) => orders.into_iter().try_for_each(|order| world.submit(order)),
            Self::Spawn(spawn) => world.spawn_with(spawn, &Host).map(drop),
            Self::Walls(walls) => world.set_walls(walls),
            Self::Player(entity, player) => world.set_player(entity, player),
            Self::Bot(entity, driving) => world.set_bot(entity, driving),
            Self::UserData(entity, data) => world.set_user_data(entity, data),
            Self::Position(entity, point) => world.set_position(entity, point),
            Self::Facing(entity, degrees) => world.set_facing(entity, degrees),
            Self::Reserve(entity, attribute, amount) => {
                world.reserve(entity, "bank", attribute, amount)
            }
        };
        match result {
            Ok(())
            | Err(Error::NoSuchEntity(_) | Error::TooManyEntities(_) | Error::Meaningless(_)) => {}
            Err(error) => panic!("{error}"),
        }
    }
}

/// Now and then a stale handle.
fn entity(world: &World, dice: &mut Dice) -> Entity {
    let entities: Vec<_> = world.entities().collect();
    if entities.is_empty() || dice.chance(3) {
        return Entity::from_bits(7 << 32 | dice.below(20) as u64).expect("a handle");
    }
    dice.pick(&entities)
}

fn point(dice: &mut Dice) -> Point {
    let far = if dice.chance(2) { 100_000 } else { 1 };
    let [x, y] = [(); 2].map(|()| Num::ratio(dice.between(-30, 30) * far, 3));
    Point::new(x, y)
}

fn player(dice: &mut Dice) -> Option<Player> {
    dice.pick(&[None, Some(0), Some(1), Some(2)])
}

fn stored(world: &World, dice: &mut Dice) -> AttributeId {
    world.rules().attribute(&expand("$stored", dice)).expect("an attribute")
}

fn loose_tag(world: &World, dice: &mut Dice) -> TagId {
    world.rules().tag(&expand("$tag", dice)).expect("a tag")
}

pub fn order(world: &World, dice: &mut Dice) -> Order {
    let unit = entity(world, dice);
    let order = match dice.below(23) {
        0 => Order::cancel(unit),
        1 => Order::stop(unit),
        2 => Order::move_to(unit, point(dice)),
        3 => Order::move_along(unit, [point(dice), point(dice), point(dice)]),
        4 => Order::chase(unit, entity(world, dice), dice.between(0, 5)),
        20 => Order::steer(unit, [dice.between(-1, 1), dice.between(-1, 1)]),
        21 => Order::move_along(unit, [point(dice), point(dice)]).looped(),
        22 => {
            let order =
                Order::move_to(unit, point(dice)).engage(dice.one_of(world.rules().abilities()));
            if dice.chance(50) { order.with_sight(dice.between(0, 15)) } else { order }
        }
        5 => Order::release(unit),
        6 => aimed(Order::release(unit), world, dice),
        _ => aimed(Order::activate(unit, dice.one_of(world.rules().abilities())), world, dice),
    };
    let order = if dice.chance(12) { order.queue() } else { order };
    let order = if dice.chance(6) {
        order.group([entity(world, dice), entity(world, dice)])
    } else {
        order
    };
    match dice.below(10) {
        0 => order.keep(),
        1 => order.with_param("x", dice.between(-3, 9)),
        2..5 => order.with_request(dice.below(100) as u32),
        _ => order,
    }
}

fn aimed(order: Order, world: &World, dice: &mut Dice) -> Order {
    match dice.below(10) {
        0 => order,
        1 => order.at_point(point(dice)),
        2..4 => order.at_each([entity(world, dice), entity(world, dice)]),
        4..6 => order.at(entity(world, dice)),
        _ => order.at(entity(world, dice)).at_point(point(dice)),
    }
}

fn plain(world: &World, dice: &mut Dice) -> Action {
    let rules = world.rules();
    let (amount, operation) = (dice.between(-5, 45), dice.pick(Operation::ALL));
    let (effect, ability) = (dice.one_of(rules.effects()), dice.one_of(rules.abilities()));
    let key = dice.pick(&["default", "item"]);
    match dice.below(36) {
        0 => Action::apply_stacks(effect, dice.below(5) as u16),
        1 => {
            let lasting = rules.effect(&expand("$lasting", dice)).expect("an effect");
            Action::apply_for(lasting, dice.pick(&[0, 1, 7, 1030, u32::MAX - 1, u32::MAX]))
        }
        2 => Action::remove(effect),
        3 => Action::remove_stacks(effect, dice.below(3) as u32),
        4 => Action::dispel(dice.one_of(rules.tags()), dice.pick(&[None, Some(1)])),
        5 => Action::modify(stored(world, dice), operation, amount),
        6 => Action::damage(amount * 3),
        7 => Action::typed_damage(dice.one_of(rules.damage_types()), amount),
        8 => Action::heal(amount),
        9 => Action::add_tag(loose_tag(world, dice)),
        10 => Action::remove_tag(dice.one_of(rules.tags())),
        11 => Action::grant_ability(ability, key),
        12 => Action::revoke_ability(ability, key),
        13 => Action::revoke_all("item"),
        14 => Action::modify_cooldown(dice.one_of(rules.cooldowns()), operation, amount - 15),
        15 => Action::interrupt(),
        16..19 => Action::revive(amount * 2),
        19 => Action::despawn(),
        20 => Action::team(dice.below(3) as u16),
        21 => Action::hand_over(player(dice)),
        22 => Action::reserve("bank", stored(world, dice), amount),
        23 => Action::launch(dice.one_of(rules.projectiles())),
        24 => Action::spawn(dice.one_of(rules.units()), point(dice)),
        25 => Action::teleport(point(dice)),
        26 => Action::cue("Ping", amount),
        27 => Action::hook("Ping", amount),
        28 => Action::signal("Pong", amount),
        _ => Action::apply(effect),
    }
}

fn compiled(world: &World, dice: &mut Dice) -> Action {
    let text =
        expand("action = $action", dice).replace("other", "friend").replace("friends", "others");
    let table: BTreeMap<String, def::Action> = toml::from_str(&text).expect("an action");
    Action::compile(world.rules(), &table["action"], &[("friend", entity(world, dice))])
        .unwrap_or_else(|error| panic!("{text}: {error}"))
}

fn credited(action: Action, world: &World, dice: &mut Dice) -> Action {
    let action = if dice.chance(75) { action.by(entity(world, dice)) } else { action };
    match dice.below(12) {
        0 => action.with_level(dice.between(0, 4)),
        1 => action.with_param("x", dice.between(-9, 9)).with_request(5),
        2 => action.after(dice.pick(&[1, 2, 6, 1023, 1024, 1040, u32::MAX])),
        _ => action,
    }
}
