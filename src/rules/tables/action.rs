//! Compiled actions, selectors and places.

use alloc::boxed::Box;

use super::Catalog;
use crate::formula::{EntityRef, Formula};
use crate::verbs::Verb;
use crate::vocabulary::{ActionId, Name, SelectorId, UnitId};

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
    Named(SelectorId),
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
    /// Sorted. Empty for any entity.
    pub units: Box<[UnitId]>,
    /// It finds those that cannot be targeted too.
    pub untargetable: bool,
}

#[derive(Debug)]
pub(crate) enum Shape {
    World,
    Circle { around: Place, radius: Option<Formula> },
    Cone { around: Place, radius: Option<Formula>, degrees: Formula, toward: Option<Place> },
    Line { around: Place, length: Formula, width: Formula, toward: Option<Place> },
    Chain { jumps: Formula, radius: Option<Formula> },
}

impl Selector {
    /// Whether `test` holds for any of its formulas.
    pub(crate) fn any_formula(&self, test: &mut impl FnMut(&Formula) -> bool) -> bool {
        let (places, numbers) = match &self.shape {
            Shape::World => ([None, None], [None, None]),
            Shape::Circle { around, radius } => ([Some(around), None], [radius.as_ref(), None]),
            Shape::Cone { around, radius, degrees, toward } => {
                ([Some(around), toward.as_ref()], [radius.as_ref(), Some(degrees)])
            }
            Shape::Line { around, length, width, toward } => {
                ([Some(around), toward.as_ref()], [Some(length), Some(width)])
            }
            Shape::Chain { jumps, radius } => ([None, None], [Some(jumps), radius.as_ref()]),
        };
        let own = [&self.count, &self.order_by, &self.when].map(Option::as_ref);
        own.into_iter().chain(numbers).flatten().any(&mut *test)
            || places.into_iter().flatten().any(|place| place.any_formula(test))
    }
}

impl Place {
    fn any_formula(&self, test: &mut impl FnMut(&Formula) -> bool) -> bool {
        match self {
            Self::Entity(_) | Self::Point => false,
            Self::Coordinates(pair) => pair.iter().any(test),
            Self::Offset { at, toward, distance, angle } => {
                distance.iter().chain(angle).any(&mut *test)
                    || toward.iter().chain([at]).any(|place| place.any_formula(test))
            }
        }
    }
}
