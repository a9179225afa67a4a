//! Units, their bots, and projectiles.

use alloc::string::String;
use alloc::vec::Vec;

use super::{Action, ByName, Cues, Formula, Names, Relation};
use crate::def::{choice, record};

record! {
    /// A kind of entity.
    pub struct Unit {
        /// Starting bases, in place of the attributes' defaults.
        attributes: ByName<Formula>,
        /// Its starting loose tags.
        tags: Names,
        /// The abilities that it starts with.
        abilities: Names,
        /// Its starting effects, in order. They stay through death.
        effects: Vec<String>,
        /// The size of its body. Default 0.
        radius: Formula,
        /// It despawns after this time.
        lifetime: Option<Formula>,
        /// Casts, selectors and projectiles can pick it. Default true.
        targetable: bool = true,
        /// It despawns when its summoner dies or despawns.
        bound: bool,
        /// Makes it give its own orders.
        bot: Option<Bot>,
        /// While it lives, it and other solid units keep apart by their radii.
        solid: bool,
        /// Of two solid units that overlap, the lighter gives way more. Default 1.
        mass: Formula = 1.into(),
        /// While it lives it is a wall, centred on it and across its facing.
        wall: Option<UnitWall>,
        /// The asset groups that it needs. They never touch the simulation.
        asset_groups: Names,
    }

    /// The wall that a unit is.
    pub struct UnitWall {
        /// From end to end.
        length: Formula where required,
        /// What it stops. By default, everything.
        blocks: Vec<Blocks> = [Blocks::Walk, Blocks::Projectile, Blocks::Sight].into(),
        /// Whom it stops, judged from the unit. A projectile counts as its source. Default `any`.
        relation: Relation = Relation::Any,
    }

    /// Casts the first ability that it can, or else chases the nearest enemy.
    pub struct Bot {
        /// What to cast, best first.
        priorities: Vec<BotPriority>,
        /// How far away it notices others. By default, anywhere.
        sight: Option<Formula>,
        /// How far from its spawn point it chases.
        leash: Option<Formula>,
        /// How close it chases. Default 1.
        reach: Formula = 1.into(),
        /// The time between decisions. Default `"1t"`.
        think: Formula = "1t".into(),
    }

    /// One thing that a bot may cast.
    pub struct BotPriority {
        /// What to cast.
        ability: String where required,
        /// Only while this holds for the unit.
        when: Option<Formula>,
        /// Whom to aim at. An ability cast on oneself only needs that somebody is found.
        target: Option<BotTarget>,
    }

    /// How a bot chooses a target.
    pub struct BotTarget {
        /// By default the ability's relation, with `any` read as `enemy`.
        relation: Option<Relation>,
        /// By default the ability's range, or else the bot's sight.
        radius: Option<Formula>,
        /// Only those for whom this holds. `target` is each in turn.
        when: Option<Formula>,
        /// The lowest is chosen. By default, the nearest.
        order_by: Option<Formula>,
    }

    /// Something that flies. Its numbers are captured at launch.
    pub struct Projectile {
        /// Distance per second.
        speed: Formula where required,
        /// Degrees per second. Without it the homing is perfect, and 0 flies straight.
        turn: Option<Formula>,
        /// Its size. Default 0.
        radius: Formula,
        /// It ends after flying this far.
        range: Option<Formula>,
        /// It ends after this time. Default `"60s"`.
        lifetime: Formula = "60s".into(),
        /// Whom it strikes. Default `enemy`.
        relation: Relation = Relation::Enemy,
        /// Whether it strikes anyone in its way, or only whom it was aimed at. Default `any`.
        hits: Hits,
        /// It strikes only those for whom this holds. `target` is each in turn.
        when: Option<Formula>,
        /// How many more it strikes after the first. Default 0.
        pierce: Formula,
        /// Actions for each hit. `index` numbers the hits.
        on_hit: Vec<Action>,
        /// Actions for its ending, at `"point"`.
        on_end: Vec<Action>,
        /// Its `applied`, `active` and `ended` cues. A bare list means `applied`.
        cues: Cues,
    }
}

choice! {
    /// Whom a projectile can strike.
    pub enum Hits {
        /// Anyone in its way, of its `relation`.
        Any = "any",
        /// Only whom it was aimed at, whatever its `relation`.
        Target = "target",
    }

    /// Something that a wall can stop.
    pub enum Blocks {
        /// Walks, pushes, and teleports with `stop_at_walls`.
        Walk = "walk",
        /// Projectiles.
        Projectile = "projectile",
        /// Lines of sight.
        Sight = "sight",
    }
}
