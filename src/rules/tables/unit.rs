//! Compiled units, their bots, and projectiles.

use alloc::boxed::Box;

use super::{Actions, Blocks, Cues, Relation};
use crate::formula::Formula;
use crate::num::Num;
use crate::vocabulary::{AbilityId, AttributeId, EffectId, TagId, Tick};

#[derive(Debug)]
pub(crate) struct Unit {
    /// Starting bases, by attribute, none of them derived. The formulas are read in the context
    /// of what spawns the unit.
    pub attributes: Box<[(AttributeId, Formula)]>,
    pub tags: Box<[TagId]>,
    pub abilities: Box<[AbilityId]>,
    pub effects: Box<[EffectId]>,
    pub radius: Num,
    pub lifetime: Option<Formula>,
    pub targetable: bool,
    pub bound: bool,
    pub bot: Option<Bot>,
    pub solid: bool,
    /// Above 0.
    pub mass: Num,
    pub wall: Option<UnitWall>,
}

#[derive(Debug)]
pub(crate) struct UnitWall {
    pub length: Num,
    pub blocks: Box<[Blocks]>,
    pub relation: Relation,
}

/// None of a bot's formulas draws. In them `source` and `self` are the unit.
#[derive(Debug)]
pub(crate) struct Bot {
    pub priorities: Box<[BotRule]>,
    /// How far away it notices others. `None` is the whole world.
    pub sight: Option<Num>,
    /// How far from its spawn point it chases.
    pub leash: Option<Num>,
    /// How close it chases.
    pub reach: Num,
    /// Ticks between decisions, at least 1.
    pub think_ticks: Tick,
}

#[derive(Debug)]
pub(crate) struct BotRule {
    pub ability: AbilityId,
    /// `target` is the unit itself.
    pub when: Option<Formula>,
    /// Absent only for an ability cast on oneself that needs nobody near.
    pub target: Option<BotTarget>,
}

/// Whom to aim at. An ability cast on oneself only needs that somebody is found.
#[derive(Debug)]
pub(crate) struct BotTarget {
    pub relation: Relation,
    /// By default the ability's range, or else the bot's sight.
    pub radius: Option<Formula>,
    pub when: Option<Formula>,
    pub order_by: Option<Formula>,
}

#[derive(Debug)]
pub(crate) struct Projectile {
    pub speed: Formula,
    pub turn: Option<Formula>,
    pub radius: Option<Formula>,
    pub range: Option<Formula>,
    pub lifetime: Formula,
    pub relation: Relation,
    /// It strikes only whom it was aimed at, whatever its `relation`.
    pub hits_only_target: bool,
    pub when: Option<Formula>,
    pub pierce: Option<Formula>,
    pub on_hit: Actions,
    pub on_end: Actions,
    /// No `period`.
    pub cues: Cues,
}
