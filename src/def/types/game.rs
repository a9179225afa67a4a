//! The top level, the game's settings, attributes, damage types and cues.

use alloc::collections::BTreeSet;
use alloc::string::String;
use alloc::vec::Vec;

use super::{
    Ability, AssetGroup, ByName, Effect, Formula, Intercept, Names, Projectile, Selector, Unit,
};
use crate::def::{choice, record};
use crate::vocabulary::Tracked;

record! {
    /// A game's rules, or a part of them.
    pub struct Definitions {
        /// Settings for the whole game.
        game: Game,
        /// The numbers that every entity has.
        attributes: ByName<Attribute>,
        /// Damage types.
        damage: ByName<DamageType>,
        /// Instant changes, buffs and debuffs.
        effects: ByName<Effect>,
        /// What units can cast.
        abilities: ByName<Ability>,
        /// What `launch` sends.
        projectiles: ByName<Projectile>,
        /// Kinds of entity.
        units: ByName<Unit>,
        /// Selectors that have names, for `to` and the `_of` functions.
        selectors: ByName<Selector>,
        /// How presentation treats each cue. None of it touches the simulation.
        cues: ByName<Cue>,
        /// What presentation loads and drops together. None of it touches the simulation.
        asset_groups: ByName<AssetGroup>,
        /// Tables of numbers, for `cell`.
        sheets: ByName<Sheet>,
    }

    /// The numbers of a sheet that `cell` reads, written out.
    pub struct Sheet {
        /// The key of each row: numbers, which rise.
        keys: Vec<Formula>,
        /// Each column has a number or a time for each key.
        columns: ByName<Vec<Formula>>,
    }

    /// Settings for the whole game.
    pub struct Game {
        /// Which defaults the rules are written for: 1 or 2. New rules should say 2. Default 1.
        edition: u32 = 1,
        /// Ticks in a second. Default 20.
        tick_rate: u32 = 20,
        /// The attribute that damage and healing change. A unit dies when it reaches 0.
        life: Option<String>,
        /// The attribute that is walking speed, in distance per second.
        speed: Option<String>,
        /// The attribute that is how fast a caster turns to its target, in degrees per second.
        turn_rate: Option<String>,
        /// What ranges, reaches, auras and selectors are measured between. Default `centres`.
        measure: Measure,
        /// Tags that stop casting and walking.
        disabled_by: Names,
        /// Tags under which submitted orders are refused, as by a taunt.
        uncontrolled_by: Names,
        /// Tags under which a unit cannot be targeted, selected or struck.
        untargetable_by: Names,
        /// Tags under which a unit's time stands still.
        paused_by: Names,
        /// Whether `source` can see an enemy `target`, and so aim at it.
        visible_when: Option<Formula>,
        /// What to keep track of for the game's own actions. What the rules read is kept anyway.
        tracks: BTreeSet<Tracked>,
        /// Tags that the game's own code gives.
        tags: Names,
        /// How long an activation that is only early is retried.
        input_buffer: Formula,
        /// Intercepts that every entity has, before those of its effects.
        intercepts: Vec<Intercept>,
        /// Shared cooldown keys that no ability names.
        cooldowns: Names,
        /// Definitions, tags, params and signals that the game's own code uses or supplies. It silences
        /// the warnings about them, and leaves the fingerprint as it is.
        external: Names,
        /// Bounds past which work is dropped.
        limits: Limits,
    }

    /// Bounds past which work is dropped, alike on every peer.
    pub struct Limits {
        /// Steps in a tick. Default 1,000,000.
        steps: u32 = 1_000_000,
        /// The depth of causes in a tick. Default 64.
        depth: u32 = 64,
        /// Entities in the world. Default 1,000,000. It counts as 125,000,000 over the number of
        /// attributes, if that is less.
        entities: u32 = 1_000_000,
        /// Effect instances on one entity. Default 4,096.
        instances: u32 = 4096,
        /// Delayed actions and projectiles. Default 1,000,000.
        waiting: u32 = 1_000_000,
        /// One player's orders in a tick. Default 64.
        orders: u32 = 64,
        /// Entities that selectors evaluate a `when` or an `order_by` for, in a tick. Default
        /// 4,000,000.
        candidates: u32 = 4_000_000,
        /// Orders that wait in one unit's queue. Default 64.
        queue: u32 = 64,
    }

    /// A number that every entity has. Its formulas use maths and other attributes, named bare.
    pub struct Attribute {
        /// The base of a new entity. Default 0.
        default: Formula,
        /// The least that it can be. It wins over `max`.
        min: Option<Formula>,
        /// The most that it can be.
        max: Option<Formula>,
        /// Makes the base follow this formula.
        derived: Option<Formula>,
        /// What the base does when `max` moves. Default `clamp`.
        on_max_change: MaxChange,
    }

    /// How one type of damage is worked out. `target` is who is hit.
    pub struct DamageType {
        /// Describe it, for `immune_to` and filters.
        tags: Names,
        /// Whether a hit is critical.
        crit: Option<Formula>,
        /// The damage after mitigation, from `amount` and `crit`.
        amount: Option<Formula>,
        /// What it comes off. By default, `game.life`.
        attribute: Option<String>,
    }

    /// How presentation treats a cue.
    pub struct Cue {
        /// Higher ones are kept when the budget runs out. Default 0.
        priority: i32,
        /// What it takes from the budget. Default 1.
        cost: u32 = 1,
        /// It is never shown on a predicted tick.
        confirmed: bool,
        /// The asset groups that it needs. They never touch the simulation.
        asset_groups: Names,
    }
}

choice! {


    /// What a range is measured between.
    pub enum Measure {
        /// The centres of bodies.
        Centres = "centres",
        /// Their edges, by `radius`.
        Edges = "edges",
    }

    /// What an attribute's base does when its `max` moves.
    pub enum MaxChange {
        /// It stays, unless it is now above `max`.
        Clamp = "clamp",
        /// It keeps its share of `max`.
        Scale = "scale",
    }
}
