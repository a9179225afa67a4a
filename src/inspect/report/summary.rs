//! The facts of a match that do not vary by tick.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use serde::Serialize;

use crate::inspect::Names;
use crate::num::Num;
use crate::space::Wall;
use crate::vocabulary::{Id, Subject, Tick};
use crate::world::World;

/// Which match it was, and the names that the rest of the data gives as indexes.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// The seed in decimal. It is text because a JavaScript number cannot hold 64 bits.
    pub seed: String,
    /// The world's last checksum, as 16 hexadecimal digits.
    pub checksum: String,
    /// Ticks in a second.
    pub tick_rate: u32,
    /// The tick on which tracking started.
    pub first_tick: Tick,
    /// The tick on which it finished.
    pub last_tick: Tick,
    /// The name of every attribute.
    pub attributes: Vec<String>,
    /// The name of every ability.
    pub abilities: Vec<String>,
    /// The name of every effect.
    pub effects: Vec<String>,
    /// The index of `game.life` in `attributes`.
    pub life: Option<usize>,
    /// The walls on the last tick, each as `[x1, y1, x2, y2]`.
    pub walls: Vec<[f64; 4]>,
}

impl Summary {
    pub(super) fn new(world: &World, first_tick: Tick, names: &Names) -> Self {
        let rules = world.rules();
        let ends = |wall: &Wall| [wall.from.x, wall.from.y, wall.to.x, wall.to.y].map(Num::to_f64);
        Self {
            seed: world.seed().to_string(),
            checksum: format!("{:016x}", world.checksum()),
            tick_rate: rules.tick_rate(),
            first_tick,
            last_tick: world.tick(),
            attributes: names_by_index(rules.attributes(), names),
            abilities: names_by_index(rules.abilities(), names),
            effects: names_by_index(rules.effects(), names),
            life: rules.life().map(Id::index),
            walls: world.walls().iter().map(ends).collect(),
        }
    }
}

fn names_by_index(ids: impl Iterator<Item: Id + Into<Subject>>, names: &Names) -> Vec<String> {
    let listed = ids.enumerate().map(|(index, id)| {
        debug_assert_eq!(id.index(), index, "the match's data uses an id as an index of this list");
        names.subject(id).into()
    });
    listed.collect()
}
