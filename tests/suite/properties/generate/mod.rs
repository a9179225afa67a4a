//! Random rules, and random play under them.

mod grammar;
mod moves;

use std::fmt;

use lockcast::{Action, Calc, Error, Event, Game, Hook, Num, Outbox, Rules, View, World};
use proptest::prelude::*;

pub use moves::{Move, order};

/// The tables of each kind, how many there are, and what a shrunk one says.
const POOLS: [(&str, &str, std::ops::Range<u32>, &str); 8] = [
    ("effects.Instant", "$Instant", 0..2, ""),
    ("effects.Timed", "$Timed", 0..5, "duration = \"3t\";vars.pool = 0;"),
    ("effects.Leaf", "$Leaf", 0..2, "duration = \"infinite\";vars.pool = 0;"),
    ("effects.Holder", "$Holder", 0..2, "duration = \"infinite\";vars.pool = 0;"),
    ("abilities.Skill", "$Simple", 0..3, "cost = { Coin = 8 };"),
    ("abilities.Skill", "$Skill", 3..6, "cost = { Coin = 8 };"),
    ("projectiles.Shot", "$Shot", 0..2, "speed = 20;"),
    ("units.Unit", "$Unit", 0..3, "attributes = { Coin = 4000 };"),
];

/// SplitMix64. Its own, so that a kept failure means the same whatever the library does.
pub struct Dice(pub u64);

impl Dice {
    pub fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ (mixed >> 31)
    }

    pub fn below(&mut self, count: usize) -> usize {
        (self.bits() % count as u64) as usize
    }

    pub fn between(&mut self, low: i32, high: i32) -> i32 {
        low + self.below((high - low + 1) as usize) as i32
    }

    pub fn chance(&mut self, percent: i32) -> bool {
        self.between(1, 100) <= percent
    }

    pub fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }

    pub fn one_of<T>(&mut self, mut items: impl ExactSizeIterator<Item = T>) -> T {
        items.nth(self.below(items.len())).expect("an item")
    }
}

pub fn seed() -> impl Strategy<Value = u64> {
    any::<u64>().no_shrink()
}

/// One match. It shrinks by making definitions plain, and by dropping ticks and moves.
#[derive(Clone)]
pub struct Case {
    pub seed: u64,
    /// The seed of each definition, or none for a plain one.
    pub definitions: Vec<Option<u64>>,
    /// The seeds of the moves before each tick.
    pub ticks: Vec<Vec<u64>>,
}

pub fn case() -> impl Strategy<Value = Case> {
    use proptest::collection::vec;
    let count: usize = POOLS.iter().map(|pool| pool.2.len()).sum();
    let definitions = vec(proptest::option::weighted(0.97, seed()), count);
    (seed(), definitions, vec(vec(seed(), 0..5), 1..70))
        .prop_map(|(seed, definitions, ticks)| Case { seed, definitions, ticks })
}

impl Case {
    pub fn text(&self) -> String {
        let mut text = grammar::expand("$game", &mut Dice(self.seed));
        let tables = POOLS.iter().flat_map(|(table, random, numbers, plain)| {
            numbers.clone().map(move |number| (format!("{table}{number}"), random, plain))
        });
        for ((table, random, plain), seed) in tables.zip(&self.definitions) {
            let template = format!("[{table}];{}", if seed.is_some() { random } else { plain });
            text += &grammar::expand(&template, &mut Dice(seed.unwrap_or(0)));
        }
        text
    }

    pub fn rules(&self) -> Rules {
        Rules::from_toml(&self.text()).unwrap_or_else(|error| panic!("{error}"))
    }

    pub fn world(&self) -> World {
        self.world_under(self.rules())
    }

    pub fn world_under(&self, rules: Rules) -> World {
        let (mut world, mut dice) = (World::new(rules, self.seed), Dice(!self.seed));
        for _ in 0..4 {
            Move::spawn(&world, &mut dice).make(&mut world);
        }
        if dice.chance(50) {
            Move::walls(&mut dice).make(&mut world);
        }
        world
    }

    /// Plays it through, and looks at the world after each tick.
    pub fn watch(&self, mut look: impl FnMut(&World)) -> World {
        let mut world = self.world();
        for moves in &self.ticks {
            play(&mut world, moves);
            look(&world);
        }
        world
    }
}

impl fmt::Debug for Case {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "seed {}, moves {:?}\n{}", self.seed, self.ticks, self.text())
    }
}

pub fn make_moves(world: &mut World, moves: &[u64]) {
    for &seed in moves {
        Move::choose(world, &mut Dice(seed)).make(world);
    }
}

pub fn step(world: &mut World) -> Vec<Event> {
    world.step_with(&mut Host).expect("a tick");
    world.events().collect()
}

pub fn play(world: &mut World, moves: &[u64]) -> Vec<Event> {
    make_moves(world, moves);
    step(world)
}

/// A game with no state of its own, a `calc`, and a hook that answers back.
pub struct Host;

impl Game for Host {
    fn uses_builtin_space(&self) -> bool {
        true
    }

    fn supplies(&self, calc: &str) -> bool {
        calc == "Bonus"
    }

    fn calc(&self, call: &Calc<'_>, world: &View) -> Num {
        call.arguments[0] + Num::from_int(world.entity_count() as i32 % 3)
    }

    fn hook(&mut self, hook: &Hook<'_>, _: &View, outbox: &mut Outbox<'_>) -> Result<(), Error> {
        if let Some(recipient) = hook.recipient.filter(|_| hook.name == "Ping") {
            outbox.submit(Action::damage(hook.amount).to(recipient)).expect("a valid action");
        }
        Ok(())
    }
}
