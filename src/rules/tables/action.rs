//! Compiled actions, selectors and places.

use alloc::boxed::Box;

use super::Catalog;
use crate::formula::{EntityRef, Formula};
use crate::verbs::Verb;
use crate::vocabulary::{ActionId, Name};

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
    /// Whether a constant in it saturated as it was compiled.
    pub saturated: bool,
}

#[derive(Debug)]
pub(crate) struct Action {
    pub verb: Verb,
    pub to: To,
    pub source: Option<EntityRef>,
    pub when: Option<Formula>,
    pub after: Option<Formula>,
    pub repeat: Option<Formula>,
    pub detached: bool,
}

#[derive(Debug)]
pub(crate) enum To {
    /// No `to` was written.
    Default,
    Role(EntityRef),
    Selector(Box<Selector>),
}

#[derive(Debug)]
pub(crate) enum Place {
    Entity(EntityRef),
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
