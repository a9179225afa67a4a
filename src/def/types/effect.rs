//! Effects.

use alloc::string::String;
use alloc::vec::Vec;

use super::{Action, ByName, Formula, Intercept, Names, Relation, Trigger};
use crate::def::{choice, record};

record! {
    /// An instant change or, with a duration, something that stays on its target.
    pub struct Effect {
        /// A time or `"infinite"`. Without one the effect is instant.
        duration: Option<Formula>,
        /// The time between landings.
        period: Option<Formula>,
        /// Adds a landing on application.
        period_on_apply: bool,
        /// If it expires between landings there is one more, for a `share` of the period.
        partial: bool,
        /// Params, captured on application. They cannot see each other.
        lets as "let": ByName<Formula>,
        /// Numbers that each instance keeps, with their first values. `set` changes them.
        vars: ByName<Formula>,
        /// Held while it lasts. Those of an instant effect change the base once.
        modifiers: Vec<Modifier>,
        /// Change the base at each landing.
        period_modifiers: Vec<Modifier>,
        /// Describe the effect itself, for `dispel`, `immune_to` and filters.
        tags: Names,
        /// Tags that the carrier has while it lasts.
        grants_tags: Names,
        /// Abilities that the carrier has while it lasts.
        grants_abilities: Names,
        /// The target must have all of these tags on application.
        requires: Names,
        /// The target must have none of these tags on application.
        blocked_by: Names,
        /// Must hold on application.
        when: Option<Formula>,
        /// While it lasts, effects and damage types with these tags are rejected.
        immune_to: Names,
        /// While this is false the instance does nothing, and its clock runs on.
        active_when: Option<Formula>,
        /// Makes it a shield, which ends when spent.
        absorb: Option<Absorb>,
        /// Holds another effect on those nearby.
        aura: Option<Aura>,
        /// React to the carrier's events afterwards.
        triggers: Vec<Trigger>,
        /// Step in before something happens to the carrier.
        intercepts: Vec<Intercept>,
        /// It stays through death, and may be applied to the dead.
        persists: bool,
        /// Makes a repeat join the instance that is there.
        stacking: Option<Stacking>,
        /// Actions for each application.
        on_apply: Vec<Action>,
        /// Actions for each landing.
        on_period: Vec<Action>,
        /// Actions for when it runs out.
        on_expire: Vec<Action>,
        /// Actions for any ending.
        on_end: Vec<Action>,
        /// Cues for presentation. A bare list means `applied`.
        cues: Cues,
    }

    /// One operation on one attribute.
    pub struct Modifier {
        /// What it changes.
        attribute: String where required,
        /// Adds this.
        add: Option<Formula>,
        /// Multiplies by this.
        multiply: Option<Formula>,
        /// Replaces the value with this.
        override_with as "override": Option<Formula>,
        /// Raises the value to this, if it is lower.
        at_least: Option<Formula>,
        /// Lowers the value to this, if it is higher.
        at_most: Option<Formula>,
        /// It comes after all modifiers with a lower one. It is captured on application. Default 0.
        priority: Formula,
        /// The magnitude is evaluated again on each tick or landing, and not captured once.
        live: bool,
    }

    /// A shield.
    pub struct Absorb {
        /// How much damage it soaks.
        amount: Formula where required,
        /// The damage types that it soaks. By default, all damage.
        types: Names,
        /// Higher ones soak first, and ties go to the oldest. Default 0.
        priority: Formula,
    }

    /// An effect held on whoever is near the carrier.
    pub struct Aura {
        /// An infinite effect.
        effect: String where required,
        /// How far it reaches. Without one it covers the world.
        radius: Option<Formula>,
        /// Whom it covers.
        relation: Relation where required,
        /// Covers only those for whom this holds. `target` is each in turn.
        when: Option<Formula>,
        /// Where auras of one effect overlap, the highest holds it, and then the oldest. Default 0.
        priority: Formula,
        /// Whether overlapping auras share one instance, or each carrier holds its own. Default `shared`.
        by: StackBy,
    }

    /// How a repeat joins the instance that is there.
    pub struct Stacking {
        /// One instance in all, or one for each source. Default `shared`.
        by: StackBy,
        /// The most stacks. Default 1.
        max: Formula = 1.into(),
        /// What a repeat does to the time left. Default `reset`.
        refresh: Refresh,
        /// The most time left that `extend` can reach.
        max_duration: Option<Formula>,
        /// A repeat starts the landings afresh.
        reset_period: bool,
        /// What running out takes. Default `all`.
        expire: Expire,
        /// Actions for when an application brings the count up to `max`.
        on_full: Vec<Action>,
    }

    /// The cues of an effect or projectile.
    pub struct Cues or "applied" {
        /// Fire on application, or at launch.
        applied: Vec<String>,
        /// Fire at each landing.
        period: Vec<String>,
        /// Run from the start to the ending.
        active: Vec<String>,
        /// Fire at the ending.
        ended: Vec<String>,
    }
}

choice! {
    /// Which applications share an instance.
    pub enum StackBy {
        /// All of them.
        Shared = "shared",
        /// Those from one source.
        Source = "source",
    }

    /// What a repeat does to the time left.
    pub enum Refresh {
        /// A full new duration.
        Reset = "reset",
        /// Nothing.
        Keep = "keep",
        /// The new duration is added, up to `max_duration`.
        Extend = "extend",
        /// The longer of the two stays.
        Longer = "longer",
    }

    /// What running out takes.
    pub enum Expire {
        /// The whole instance.
        All = "all",
        /// One stack, and the duration restarts.
        One = "one",
    }
}
