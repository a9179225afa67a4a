//! The example's rules, which are all of its gameplay.

use bevy_lockcast::prelude::*;
use lockcast::Spawn;
use lockcast::{Action, Entity, World};

struct Match {
    world: World,
    rules: Rules,
    arena: Entity,
    seat: Entity,
}

impl Match {
    fn new() -> Self {
        let rules = Rules::load(concat!(env!("CARGO_MANIFEST_DIR"), "/assets/arena")).unwrap();
        assert!(rules.warnings().is_empty(), "{:#?}", rules.warnings());
        let mut world = World::new(rules.clone(), 1);
        let spawn = |unit| Spawn::unit(rules.unit(unit).unwrap()).at([0, 0]);
        let arena = world.spawn(spawn("Arena").team(2)).unwrap();
        let seat = world.spawn(spawn("Seat").team(1).player(0)).unwrap();
        Self { world, rules, arena, seat }
    }

    fn choose(&mut self, ability: &str) -> Option<Entity> {
        let order = Order::activate(self.seat, self.rules.ability(ability).unwrap());
        self.world.submit(order.sent_by(0)).unwrap();
        self.world.step().unwrap();
        self.world.linked(self.seat, "hero")
    }

    /// Gives the last stage, and the wave.
    fn play_out(&mut self, mut each_tick: impl FnMut(&mut World)) -> (&str, i32) {
        while !self.world.has_tag(self.arena, self.rules.tag("Over").unwrap()) {
            assert!(self.world.tick() < 30 * 600);
            each_tick(&mut self.world);
            self.world.step().unwrap();
        }
        let stage = self.world.effects(self.arena).last().unwrap().effect;
        let wave = self.world.current(self.arena, self.rules.attribute("Wave").unwrap()).unwrap();
        (self.rules.name(stage).unwrap(), wave.to_int())
    }
}

#[test]
fn a_hero_who_does_nothing_loses_and_may_play_again() {
    let mut game = Match::new();
    let hero = game.choose("PickRanger");
    assert!(hero.is_some());
    assert_eq!([game.choose("PickKnight"), game.choose("Restart")], [hero, hero]);
    assert_eq!(game.play_out(|_| {}), ("Defeat", 1));
    assert_eq!((game.choose("Restart"), game.world.entity_count()), (None, 2));
    assert!(game.choose("PickKnight").is_some());
}

#[test]
fn each_hero_can_cast_everything_and_win_if_kept_alive() {
    for pick in ["PickPyromancer", "PickKnight", "PickRanger"] {
        let mut game = Match::new();
        let (hero, monster) = (game.choose(pick).unwrap(), game.rules.tag("Monster").unwrap());
        let mut cast = std::collections::BTreeSet::new();
        let end = game.play_out(|world| {
            let released = world
                .events()
                .filter(|it| (it.kind, it.entity) == (EventKind::Released, Some(hero)));
            cast.extend(released.map(|event| event.ability));
            world.submit(Action::heal(1000).to(hero)).unwrap();
            let quarry = world.entities().find(|&it| world.has_tag(it, monster));
            let ready =
                world.action_bar(hero).unwrap().into_iter().filter(|it| it.verdict.is_ready());
            let ability =
                ready.max_by_key(|it| it.costs.first().map(|cost| cost.1)).map(|it| it.ability);
            if let Some(point) =
                quarry.and_then(|it| world.position(it)).filter(|_| world.cast(hero).is_none())
            {
                let order = ability.map(|it| Order::activate(hero, it).at_point(point));
                world.submit(order.unwrap_or(Order::move_to(hero, point))).unwrap();
            }
        });
        assert_eq!((end, cast.len()), (("Victory", 5), 4), "{pick}");
    }
}
