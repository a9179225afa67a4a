//! The arena's bots, with everything in use.

use lockcast::{Action, Capacity, Entity, Point, Rules, Spawn, UnitId, Wall, World};

use crate::counting;
use crate::timing::{median, microseconds, print_table, quantile};
use crate::{Figure, SIZES};

/// Each square of the field has five against five and a wall, and is in sight of its neighbours.
const SQUARE: i32 = 30;
const WARM_UP_TICKS: usize = 40;
const ROUNDS: usize = 9;
const ROUND_TICKS: usize = 20;

/// Version 0.1.0's arena, so that figures stay comparable when `definitions/arena` changes.
pub fn arena() -> Rules {
    Rules::load(concat!(env!("CARGO_MANIFEST_DIR"), "/frozen/arena")).unwrap()
}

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
    fn new(units: usize) -> Self {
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

    /// A battle that has been fought until the sides have met.
    pub fn joined(units: usize) -> Self {
        let mut battle = Self::new(units);
        (0..WARM_UP_TICKS).for_each(|_| battle.tick());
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

/// Every size plays the same ticks of its fight, a round at a time.
pub fn grow() -> Vec<Figure> {
    let mut battles = SIZES.map(Battle::joined);
    let mut samples = [const { Vec::new() }; 3];
    for _ in 0..ROUNDS {
        for (battle, samples) in battles.iter_mut().zip(&mut samples) {
            samples.extend((0..ROUND_TICKS).map(|_| microseconds(|| battle.tick())));
        }
    }
    let medians = samples.each_ref().map(|samples| median(samples));
    let slowest = samples.each_ref().map(|samples| quantile(samples, 1.0));
    print_table("battle, microseconds a tick", &[("median", medians), ("slowest", slowest)]);
    vec![("battle_growth".into(), medians[1] / medians[0])]
}

/// Allocations in each tick of a battle of 1,000, once every unit has fought and many have died.
pub fn allocations() -> f64 {
    const UNITS: usize = 1_000;
    const TICKS: usize = 600;
    let mut capacity = Capacity::default();
    capacity.entities = 3 * UNITS;
    capacity.instances = 10 * UNITS;
    capacity.commands_per_tick = UNITS;
    capacity.steps_per_tick = 4 * UNITS;
    let mut battle = Battle::new(UNITS);
    battle.world.reserve_capacity(capacity);
    let mut play = || (0..TICKS).for_each(|_| battle.tick());
    play();
    counting::count(play).1.calls as f64 / TICKS as f64
}

/// A million ticks of five against five.
pub fn endure() -> Vec<Figure> {
    const STRETCH_TICKS: usize = 100_000;
    let mut samples = Vec::with_capacity(10 * STRETCH_TICKS);
    let rules_bytes = counting::count(arena).1.bytes;
    let (mut battle, mut heap) = counting::count(|| Battle::new(10));
    let mut play = || (0..STRETCH_TICKS).for_each(|_| samples.push(microseconds(|| battle.tick())));
    let kibibytes = [(); 10].map(|()| {
        heap.bytes += counting::count(&mut play).1.bytes;
        (heap.bytes - rules_bytes) / 1024
    });
    println!("\na million ticks of five against five");
    println!("  KiB held after each 100,000: {kibibytes:?}");
    let [middle, rare, slowest] = [0.5, 0.999, 1.0].map(|share| quantile(&samples, share));
    println!(
        "  microseconds a tick: median {middle:.1}, 99.9th percentile {rare:.1}, slowest {slowest:.1}"
    );
    Vec::new()
}
