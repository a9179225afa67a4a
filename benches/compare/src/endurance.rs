//! A million ticks, with the memory held along the way and the spread of their times.

use lockcast::{Action, Entity, Scenario, World};

use crate::battle::{Battle, arena};
use crate::timing::{microseconds, quantile};
use crate::{Figure, counting};

const STRETCHES: usize = 10;
const STRETCH_TICKS: usize = 100_000;

pub fn skirmish() -> Vec<Figure> {
    let rules_bytes = counting::count(arena).1.bytes;
    let (mut battle, heap) = counting::count(|| Battle::new(10));
    play("five against five", heap.bytes - rules_bytes, || battle.tick());
    Vec::new()
}

pub fn maze() -> Vec<Figure> {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../definitions/scenarios/maze.toml");
    let scenario = Scenario::load(path).unwrap();
    let (mut maze, heap) = counting::count(|| Maze::new(&scenario));
    play("the maze battle, with rollbacks", heap.bytes, || maze.tick());
    assert_eq!(maze.world.checksum(), maze.world.walked_checksum());
    Vec::new()
}

fn play(title: &str, mut bytes: i64, mut tick: impl FnMut()) {
    let mut samples = Vec::with_capacity(STRETCHES * STRETCH_TICKS);
    let mut stretch = || (0..STRETCH_TICKS).for_each(|_| samples.push(microseconds(&mut tick)));
    let kibibytes = [(); STRETCHES].map(|()| {
        bytes += counting::count(&mut stretch).1.bytes;
        bytes / 1024
    });
    println!("\na million ticks of {title}");
    println!("  KiB held after each 100,000: {kibibytes:?}");
    let [middle, rare, slowest] = [0.5, 0.999, 1.0].map(|share| quantile(&samples, share));
    println!(
        "  microseconds a tick: median {middle:.1}, 99.9th percentile {rare:.1}, slowest {slowest:.1}"
    );
}

/// The maze scenario, fought over and over in one world.
struct Maze<'a> {
    scenario: &'a Scenario,
    start: World,
    world: World,
}

impl<'a> Maze<'a> {
    /// Long enough for the armies to meet, and for most of one to die.
    const ROUND_TICKS: u32 = 600;
    const TICKS_PER_ROLLBACK: u32 = 10;

    fn new(scenario: &'a Scenario) -> Self {
        let start = scenario.world(scenario.seed()).unwrap();
        Self { scenario, world: start.clone(), start }
    }

    /// Now and then it first predicts a few ticks and takes them back.
    fn tick(&mut self) {
        let checkpoint = self.world.checkpoint();
        self.world.forget_before(checkpoint).unwrap();
        if self.world.tick().is_multiple_of(Self::TICKS_PER_ROLLBACK) {
            let checksum = self.world.checksum();
            (0..3).for_each(|_| self.step());
            self.world.restore(checkpoint).unwrap();
            assert_eq!(self.world.checksum(), checksum);
        }
        self.step();
    }

    fn step(&mut self) {
        let tick = self.world.tick() % Self::ROUND_TICKS + 1;
        for command in self.scenario.commands(tick) {
            self.world.submit(command.clone()).unwrap();
        }
        if tick == Self::ROUND_TICKS {
            self.start.entities().for_each(|unit| send_home(&mut self.world, &self.start, unit));
        }
        self.world.step().unwrap();
    }
}

fn send_home(world: &mut World, start: &World, unit: Entity) {
    let home = start.position(unit).unwrap();
    for action in [Action::revive(10_000), Action::teleport(home)] {
        world.submit(action.to(unit)).unwrap();
    }
}
