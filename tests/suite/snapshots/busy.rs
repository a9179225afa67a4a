//! A small world with something of every kind under way. The library's own tests include this too.

use super::{Action, Entity, Operation, Order, Rules, Spawn, Wall, World};

pub const RULES: &str = include_str!("busy.toml");

/// After three ticks: a mage winding up, a priest channelling, an ogre on fire and being pushed,
/// a scout walking into range, and a wisp.
pub fn world() -> (World, [Entity; 4]) {
    let rules = Rules::from_toml(RULES).unwrap();
    let [bolt, drain, shove] = ["Bolt", "Drain", "Shove"].map(|name| rules.ability(name).unwrap());
    let [burn, rage] = ["Burn", "Rage"].map(|name| rules.effect(name).unwrap());
    let mut world = World::new(rules.clone(), 7);
    let able = rules.abilities().fold(Spawn::new().player(0).user_data(9), Spawn::ability);
    let cast = [(1, [0, 0]), (1, [0, 2]), (2, [10, 0]), (1, [-40, 0])];
    let cast = cast.map(|(team, at)| world.spawn(able.clone().team(team).at(at)).unwrap());
    let [mage, priest, ogre, scout] = cast;
    world.spawn(Spawn::unit(rules.unit("Wisp").unwrap()).at([0, 30])).unwrap();
    world.set_walls([Wall::new([50, 50], [60, 50])]).unwrap();
    world.reserve(mage, "bank", rules.attribute("Mana").unwrap(), 5).unwrap();
    for (unit, ability) in [(mage, shove), (mage, bolt), (priest, drain), (scout, bolt)] {
        world.submit(Order::activate(unit, ability).at(ogre)).unwrap();
    }
    for action in [
        Action::apply_stacks(burn, 3),
        Action::apply(rage),
        Action::heal(1),
        Action::add_tag(rules.tag("Marked").unwrap()),
        Action::launch(rules.projectile("Dart").unwrap()),
        Action::modify_cooldown(bolt, Operation::Override, 9),
        Action::damage(7).after(8),
    ] {
        world.submit(action.by(mage).to(ogre)).unwrap();
    }
    (0..3).for_each(|_| world.step().unwrap());
    world.submit(Action::apply(burn).to(scout)).unwrap();
    world.submit(Order::activate(ogre, bolt).at(mage).sent_by(0)).unwrap();
    (world, cast)
}
