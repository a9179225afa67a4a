//! The churn workload, on each contender.

mod bevy_gauge;
mod countdown;
mod floor;
mod game_stat;

use crate::workloads::Crowd;

/// The attributes, in the order of [`Contender::values`], and their starting bases.
const ATTRIBUTES: [(&str, f32); 8] = [
    ("Health", 500_000.0),
    ("Mana", 500_000.0),
    ("MaxHealth", 1_000_000.0),
    ("Stamina", 100.0),
    ("Armor", 100.0),
    ("Haste", 100.0),
    ("Power", 100.0),
    ("Speed", 100.0),
];
const HEALTH: usize = 0;
const MAX_HEALTH: usize = 2;
const FIRST_MODIFIED: usize = 4;
const SPEED: usize = 7;

const ADDED: f32 = 20.0;
const MULTIPLIED: f32 = 1.5;
const BUFF: f32 = 1.25;
/// What each landing adds to `Health` and to `Mana`.
const LANDINGS: [f32; 2] = [2.0, -1.0];

pub trait Contender {
    /// Gives each picked entity a hit and a buff, and runs one tick.
    fn tick(&mut self, picks: &[u32]);
    fn values(&mut self, entity: usize) -> [f64; 8];
}

pub const NAMES: [&str; 4] = ["lockcast", "game_stat", "bevy_gauge", "hand-specialised floor"];

/// In the order of [`NAMES`], each with its periodic effects just applied.
pub fn all(entities: usize) -> [Box<dyn Contender>; 4] {
    [
        Box::new(Crowd::churning(entities)),
        Box::new(game_stat::Units::new(entities)),
        Box::new(bevy_gauge::Units::new(entities)),
        Box::new(floor::Units::new(entities)),
    ]
}

impl Contender for Crowd {
    fn tick(&mut self, picks: &[u32]) {
        std::hint::black_box(Crowd::tick(self, picks));
    }

    fn values(&mut self, entity: usize) -> [f64; 8] {
        let id = |name| self.world.rules().attribute(name).unwrap();
        ATTRIBUTES
            .map(|(name, _)| self.world.current(self.entities[entity], id(name)).unwrap().to_f64())
    }
}
