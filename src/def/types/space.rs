//! Places, selectors and pushes.

use alloc::boxed::Box;
use alloc::vec::Vec;

use super::{Action, Formula, Names, Role};
use crate::def::Shape;
use crate::def::{Data, Node, Spelling, Value, choice, mismatch, record, with_serde};
use crate::diagnostic::{Report, Reporting};

choice! {
    /// Who counts, judged from the source.
    pub enum Relation {
        /// Everybody.
        Any = "any",
        /// Itself, and its team unless that is neutral.
        Ally = "ally",
        /// Another team, when neither is neutral.
        Enemy = "enemy",
        /// All but itself.
        Others = "others",
    }
}

record! {
    /// Finds the recipients of an action: the living and targetable, nearest first.
    pub struct Selector {
        /// Whom it finds, judged from the source.
        relation: Relation where required,
        /// The centre. Without one, it searches the world.
        around: Option<Place>,
        /// How far from the centre it reaches, the length of a line, or the reach of each jump.
        radius: Option<Formula>,
        /// Makes it a cone, this many degrees from edge to edge.
        cone: Option<Formula>,
        /// Makes it a line of this width.
        width: Option<Formula>,
        /// Where a cone or line is aimed. By default, at the cast's target or point.
        toward: Option<Place>,
        /// Makes it a chain: the target, then up to this many more, each the nearest to the last.
        jumps: Option<Formula>,
        /// The most that it finds.
        count: Option<Formula>,
        /// Orders those found, lowest first. `target` is each in turn.
        order_by: Option<Formula>,
        /// Keeps only those for whom this holds. `target` is each in turn.
        when: Option<Formula>,
        /// Keeps only those that no wall hides from the centre.
        line_of_sight: bool,
        /// Finds the dead instead of the living.
        dead: bool,
        /// Finds only these kinds of unit.
        unit: Names,
        /// Finds those that cannot be targeted too.
        untargetable: bool,
    }

    /// A place some way from another.
    pub struct Offset {
        /// Where it is measured from. By default, the source.
        at: Place = Place::Role("source".into()),
        /// Gives the direction. By default, the facing of `at`.
        toward: Option<Place>,
        /// How far. By default, as far as `toward`, or else 0.
        distance: Option<Formula>,
        /// Degrees counter-clockwise from the direction.
        angle: Formula,
    }

    /// Forced movement in a straight line, which overrides walking and stops at walls.
    pub struct Push {
        /// Moves the recipient toward this place, and never past it.
        toward: Option<Place>,
        /// Moves the recipient away from this place.
        away: Option<Place>,
        /// Distance per second.
        speed: Formula where required,
        /// How far. A push away needs it.
        distance: Option<Formula>,
        /// Actions for when it ends, at a wall too.
        on_end: Vec<Action>,
    }
}

/// Somewhere on the plane.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Place {
    /// `"point"`: the cast's point, or where the projectile is.
    #[default]
    Point,
    /// Where an entity is.
    Role(Role),
    /// `[x, y]`.
    Coordinates([Formula; 2]),
    /// Some way from another place.
    Offset(Box<Offset>),
}

impl Data for Place {
    fn read(node: &Node, report: &mut Report) -> Option<Self> {
        match &node.value {
            Value::Text(text) if text.trim() == "point" => Some(Self::Point),
            Value::Text(_) => Data::read(node, report).map(Self::Role),
            Value::List(_) => Data::read(node, report).map(Self::Coordinates),
            Value::Table(_) => Data::read(node, report).map(Self::Offset),
            _ => report.fail(mismatch("a place: a role, \"point\", `[x, y]` or a table", node)),
        }
    }

    fn write(&self, spelling: Spelling) -> Node {
        match self {
            Self::Point => "point".into(),
            Self::Role(role) => role.write(spelling),
            Self::Coordinates(pair) => pair.write(spelling),
            Self::Offset(offset) => offset.write(spelling),
        }
    }

    fn shape() -> Shape {
        let point = Shape::Choice(["point"].into());
        Shape::AnyOf([point, Role::shape(), <[Formula; 2]>::shape(), Offset::shape()].into())
    }
}

with_serde!(Place);

/// Where a walk goes: one place, or several in turn.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Route {
    /// At least one place.
    pub waypoints: Vec<Place>,
}

impl From<Place> for Route {
    fn from(place: Place) -> Self {
        Self { waypoints: [place].into() }
    }
}

impl Route {
    /// Whether a list of two is `[x, y]` rather than two places. The only formulas that look like a
    /// role's name are the context's words, such as `level`.
    fn is_pair(node: &Node) -> bool {
        let is_number = |node: &Node| match &node.value {
            Value::Text(text) => {
                let role = Role::from(text.as_str());
                let (name, _) = role.parts();
                ["level", "stacks", "index", "count", "elapsed", "amount"].contains(&name)
                    || name.starts_with(|c: char| c.is_ascii_digit() || c == '-')
                    || name.contains(['.', '(', '+', '*', '/'])
            }
            value => matches!(value, Value::Number(_)),
        };
        node.items().len() == 2 && node.items().iter().any(is_number)
    }
}

impl Data for Route {
    fn read(node: &Node, report: &mut Report) -> Option<Self> {
        if Self::is_pair(node) {
            return Place::read(node, report).map(Self::from);
        }
        Some(Self { waypoints: Data::read(node, report)? })
    }

    fn write(&self, spelling: Spelling) -> Node {
        match self.waypoints.write(spelling) {
            node if matches!(self.waypoints[..], [Place::Coordinates(_)])
                && !Self::is_pair(&node) =>
            {
                Value::List([node].into()).into()
            }
            node => node,
        }
    }

    fn shape() -> Shape {
        <Vec<Place>>::shape()
    }
}

with_serde!(Route);

/// Whom an action is for.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Recipients {
    /// One entity, for `target` each of the cast's targets, or a named selector.
    Role(Role),
    /// Whoever is found.
    Selector(Box<Selector>),
}

impl From<&str> for Recipients {
    fn from(role: &str) -> Self {
        Self::Role(role.into())
    }
}

impl From<Selector> for Recipients {
    fn from(selector: Selector) -> Self {
        Self::Selector(selector.into())
    }
}

impl Data for Recipients {
    fn read(node: &Node, report: &mut Report) -> Option<Self> {
        match &node.value {
            Value::Text(_) => Data::read(node, report).map(Self::Role),
            Value::Table(_) => Data::read(node, report).map(Self::Selector),
            _ => report.fail(mismatch("a role or a selector", node)),
        }
    }

    fn write(&self, spelling: Spelling) -> Node {
        match self {
            Self::Role(role) => role.write(spelling),
            Self::Selector(selector) => selector.write(spelling),
        }
    }

    fn shape() -> Shape {
        Shape::AnyOf([Role::shape(), Selector::shape()].into())
    }
}

with_serde!(Recipients);
