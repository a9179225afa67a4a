//! Churn and rich churn, on each contender.

#[cfg(feature = "bevy")]
mod bevy_gauge;
mod countdown;
mod floor;
mod game_stat;
mod rich;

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
const ARMOR: usize = 4;
const POWER: usize = 6;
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
    /// Whether the entity has the tag that rich churn's buff grants.
    fn is_guarded(&self, _entity: usize) -> bool {
        false
    }
}

/// A contender's name, and the contender with its periodic effects just applied.
pub type Entry = (&'static str, Box<dyn Contender>);

/// Lockcast comes first.
pub fn churn(entities: usize) -> Vec<Entry> {
    vec![
        ("lockcast", Box::new(Crowd::churning(entities))),
        ("game_stat", Box::new(game_stat::Units::new(entities))),
        #[cfg(feature = "bevy")]
        ("bevy_gauge", Box::new(bevy_gauge::Units::new(entities))),
        ("hand-specialised floor", Box::new(floor::Units::new(entities))),
    ]
}

/// Lockcast comes first.
pub fn rich_churn(entities: usize) -> Vec<Entry> {
    vec![
        ("lockcast", Box::new(Crowd::rich(entities))),
        ("game_stat", Box::new(game_stat::RichUnits::new(entities))),
        #[cfg(feature = "bevy")]
        ("bevy_gauge", Box::new(bevy_gauge::RichUnits::new(entities))),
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

    fn is_guarded(&self, entity: usize) -> bool {
        let tag = self.world.rules().tag("State.Guarded");
        tag.is_ok_and(|tag| self.world.has_tag(self.entities[entity], tag))
    }
}
