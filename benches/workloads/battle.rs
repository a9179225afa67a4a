//! A battle of an arena's bots, shared by the benchmark and the test of allocations.

use lockcast::{Action, Capacity, Entity, Point, Rules, Spawn, UnitId, Wall, World};

use super::arena;

/// Each square of the field has five against five and a wall, and is in sight of its neighbours.
const SQUARE: i32 = 30;

pub fn heroes(rules: &Rules) -> [UnitId; 5] {
    HEROES.map(|name| rules.unit(name).unwrap())
}

const HEROES: [&str; 5] = ["Knight", "Mage", "Ranger", "Cleric", "Warlock"];

pub struct Battle {
    pub world: World,
    /// Square by square: five of one team, and then the five that face them.
    pub heroes: Vec<Entity>,
}

impl Battle {
    pub fn new(units: usize) -> Self {
        let (rules, squares) = (arena(), units as i32 / 10);
        let (mut world, across) = (World::new(rules.clone(), 1), squares.isqrt());
        let corners = (0..squares).map(|at| (at % across * SQUARE, at / across * SQUARE));
        world
            .set_walls(
                corners.clone().map(|(x, y)| {
                    Wall::new(Point::new(x + 15, y + 12), Point::new(x + 15, y + 16))
                }),
            )
            .unwrap();
        let mut spawned = Vec::new();
        for (x, y) in corners {
            for (team, column) in [(1, 7), (2, 23)] {
                for (row, hero) in (0..).zip(heroes(&rules)) {
                    spawned.push(
                        world
                            .spawn(Spawn::unit(hero).team(team).at([x + column, y + 8 + 3 * row]))
                            .unwrap(),
                    );
                }
            }
        }
        Self { world, heroes: spawned }
    }

    /// With room reserved for all that it will hold.
    pub fn reserved(units: usize) -> Self {
        let mut capacity = Capacity::default();
        capacity.entities = 3 * units;
        capacity.instances = 10 * units;
        capacity.commands_per_tick = units;
        capacity.steps_per_tick = 4 * units;
        let mut battle = Self::new(units);
        battle.world.reserve_capacity(capacity);
        battle
    }

    /// Revives the dead by turns, so that the density of the living holds.
    pub fn tick(&mut self) {
        let turn = self.world.tick() as usize % 100;
        for &hero in self.heroes.iter().skip(turn).step_by(100) {
            if !self.world.is_alive(hero) {
                self.world.submit(Action::revive(10_000).to(hero)).unwrap();
            }
        }
        self.world.step().unwrap();
    }
}
