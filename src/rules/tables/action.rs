//! Compiled actions, selectors and places.

use alloc::boxed::Box;

use super::Catalog;
use crate::formula::{Formula, Who};
use crate::vocabulary::{
    AbilityId, ActionId, AttributeId, CooldownId, DamageId, EffectId, Name, Operation,
    ProjectileId, TagId, UnitId,
};

/// Every action, nested ones too, named by path, such as `abilities.Nova.on_release[0].do[1]`.
/// Snapshots name waiting actions by these paths, so they are part of the format.
pub(crate) type Program = Catalog<ActionId, Action>;

/// A list of actions in the same program.
pub(crate) type Actions = Box<[ActionId]>;

/// A `let` or `params` table, in order of the names' text.
pub(crate) type Bindings = Box<[(Name, Formula)]>;

/// An action that the game or a scenario wrote, compiled apart from the rules.
#[derive(Debug)]
pub(crate) struct Script {
    pub program: Program,
    pub root: ActionId,
    /// Its definition and the entities that it names, in a canonical form that compiles again.
    pub source: Box<[u8]>,
    /// The fingerprint of the rules that it was compiled for.
    pub fingerprint: u64,
}

#[derive(Debug)]
pub(crate) struct Action {
    pub verb: Verb,
    pub to: To,
    pub source: Option<Who>,
    pub when: Option<Formula>,
    pub after: Option<Formula>,
    pub repeat: Option<Formula>,
    pub detached: bool,
}

#[derive(Debug)]
pub(crate) enum To {
    /// No `to` was written.
    Default,
    Role(Who),
    Selector(Box<Selector>),
}

#[derive(Debug)]
pub(crate) enum Verb {
    Apply {
        effect: EffectId,
        stacks: Option<Formula>,
        params: Bindings,
        level: Option<Formula>,
        /// Never for an instant effect. `"infinite"` is the constant `Num::MAX`.
        duration: Option<Formula>,
        while_casting: bool,
    },
    Remove {
        effect: EffectId,
        stacks: Option<Formula>,
        own: bool,
    },
    Dispel {
        tags: Box<[TagId]>,
        count: Option<Formula>,
    },
    /// The attribute is not derived.
    Modify {
        attribute: AttributeId,
        operation: Operation,
        magnitude: Formula,
    },
    /// Without a `kind`, and for `Heal` and `Revive`, the rules have a `game.life`.
    Damage {
        amount: Formula,
        kind: Option<DamageId>,
    },
    Heal(Formula),
    AddTag(TagId),
    RemoveTag(TagId),
    Grant {
        ability: AbilityId,
        key: Name,
        level: Option<Formula>,
    },
    /// `None` is `"*"`.
    Revoke {
        ability: Option<AbilityId>,
        key: Name,
    },
    ModifyCooldown {
        cooldown: CooldownId,
        operation: Operation,
        magnitude: Formula,
    },
    Activate {
        ability: AbilityId,
        by: Option<Who>,
        keep: bool,
    },
    /// At least one waypoint.
    Move(Box<[Place]>),
    Chase {
        quarry: Who,
        reach: Option<Formula>,
    },
    Stop,
    Interrupt,
    Revive(Formula),
    Despawn,
    Team(Formula),
    Launch {
        projectile: ProjectileId,
        at: Option<Place>,
        toward: Option<Place>,
        params: Bindings,
    },
    Spawn {
        unit: UnitId,
        at: Option<Place>,
    },
    /// A push away has a `distance`.
    Push {
        aim: PushAim,
        speed: Formula,
        distance: Option<Formula>,
        on_end: Actions,
    },
    Teleport(Place),
    Cue {
        name: Name,
        amount: Option<Formula>,
    },
    Hook {
        name: Name,
        amount: Option<Formula>,
    },
    Signal {
        name: Name,
        amount: Option<Formula>,
    },
    Do {
        actions: Actions,
        lets: Bindings,
        otherwise: Actions,
    },
}

#[derive(Debug)]
pub(crate) enum PushAim {
    Toward(Place),
    Away(Place),
}

#[derive(Debug)]
pub(crate) enum Place {
    Entity(Who),
    Point,
    Coordinates(Box<[Formula; 2]>),
    /// `at` defaults to the source. Without a `distance` it is as far as `toward`, or else 0.
    Offset {
        at: Box<Place>,
        toward: Option<Box<Place>>,
        distance: Option<Formula>,
        angle: Option<Formula>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Relation {
    Ally,
    Enemy,
    Others,
    Any,
}

#[derive(Debug)]
pub(crate) struct Selector {
    pub shape: Shape,
    pub relation: Relation,
    pub count: Option<Formula>,
    pub order_by: Option<Formula>,
    pub when: Option<Formula>,
    pub line_of_sight: bool,
    /// It finds the dead instead of the living.
    pub dead: bool,
}

#[derive(Debug)]
pub(crate) enum Shape {
    World,
    Circle { around: Place, radius: Option<Formula> },
    Cone { around: Place, radius: Option<Formula>, degrees: Formula, toward: Option<Place> },
    Line { around: Place, length: Formula, width: Formula, toward: Option<Place> },
    Chain { jumps: Formula, radius: Option<Formula> },
}
