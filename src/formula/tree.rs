//! The compiled form of a formula, and what it can ask of the world.

use alloc::boxed::Box;
use alloc::sync::Arc;
use alloc::vec::Vec;

use super::Column;
use crate::num::{Exact, Num};
use crate::vocabulary::{
    AbilityId, AttributeId, CooldownId, EffectId, Entity, Name, SelectorId, TagId,
};

/// A compiled formula.
///
/// It is `Constant` exactly when nothing in its text reads the world, draws or calls a `calc`.
/// Instances store only the magnitudes that are not constant, so this is part of the format.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Formula {
    Constant(Num),
    /// A constant part of a larger formula, in decimal arithmetic. It is never the whole.
    Exact(Exact),
    Read(Read),
    Negate(Box<Formula>),
    Not(Box<Formula>),
    /// `cell`, with the key of its row.
    Cell(Box<Formula>, Arc<Column>),
    Binary(Operator, Box<[Formula; 2]>),
    /// The number of arguments was checked at load.
    Call(Function, Box<[Formula]>),
    /// A function of the game's, with at most [`Formula::MAX_CALC_ARGUMENTS`].
    Calc(Name, Box<[Formula]>),
    Gather(Box<Gather>),
}

/// One of the `_of` functions, over those that a named selector finds.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Gather {
    pub selector: SelectorId,
    pub aggregate: Aggregate,
    /// Evaluated for each as `target`. `count_of` has none.
    pub term: Option<Formula>,
    /// Whether the selector draws.
    pub draws: bool,
    /// Whether its candidates count against the tick's limit. They cannot where it is evaluated an
    /// unstated number of times, so there each evaluation has a limit of its own.
    pub is_counted: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Aggregate {
    Count,
    Sum,
    Min,
    Max,
}

impl Formula {
    pub(crate) const MAX_CALC_ARGUMENTS: usize = 16;

    #[inline]
    pub(crate) fn constant(&self) -> Option<Num> {
        match self {
            Self::Constant(value) => Some(*value),
            _ => None,
        }
    }

    /// Whether `test` holds for this formula or any part of it.
    pub(crate) fn any(&self, test: &mut impl FnMut(&Self) -> bool) -> bool {
        test(self)
            || match self {
                Self::Constant(_) | Self::Exact(_) | Self::Read(_) => false,
                Self::Negate(inner) | Self::Not(inner) | Self::Cell(inner, _) => inner.any(test),
                Self::Binary(_, sides) => sides.iter().any(|side| side.any(test)),
                Self::Gather(gather) => gather.term.as_ref().is_some_and(|term| term.any(test)),
                Self::Call(_, parts) | Self::Calc(_, parts) => {
                    parts.iter().any(|part| part.any(test))
                }
            }
    }

    pub(crate) fn uses_chance(&self) -> bool {
        self.any(&mut |part| match part {
            Self::Call(function, _) => function.draws(),
            Self::Gather(gather) => gather.draws,
            _ => false,
        })
    }

    /// Whether it has a `calc`, a selector or a hop, and so may read entities other than its roles.
    pub(crate) fn reads_beyond_roles(&self) -> bool {
        self.any(&mut |part| match part {
            Self::Calc(..) | Self::Gather(_) => true,
            Self::Read(read) => read.entities().into_iter().flatten().any(|who| who.hops.is_some()),
            _ => false,
        })
    }

    /// Whether it reads anything but who is in its roles, and whether they are there and alive.
    pub(crate) fn reads_more_than_identity(&self) -> bool {
        self.any(&mut |part| match part {
            Self::Read(read) => !matches!(read, Read::Same(..) | Read::Exists(_) | Read::Alive(_)),
            part => matches!(part, Self::Calc(..) | Self::Gather(_)),
        })
    }

    /// Whether it is sure to give the same for one target in every context.
    pub(crate) fn reads_only_the_target(&self) -> bool {
        use Read::{Alive, Base, Casting, Current, Has, Idle, StacksOf};
        !self.uses_chance()
            && !self.any(&mut |part| match part {
                Self::Read(Current(who, _) | Base(who, _) | Has(who, _))
                | Self::Read(Alive(who) | Casting(who) | Idle(who) | StacksOf(who, _, None)) => {
                    !who.is(Role::Target)
                }
                Self::Constant(_) | Self::Exact(_) | Self::Negate(_) | Self::Not(_) => false,
                part => !matches!(part, Self::Binary(..) | Self::Call(..)),
            })
    }

    /// Whether its value can change with no write to the entities in its roles: it reads a clock,
    /// something that the game may answer, or `charges`, whose own formula may read either.
    pub(crate) fn is_volatile(&self) -> bool {
        use Read::{Age, Charges, Cooldown, Distance, Enemy, Now, Remaining};
        self.reads_beyond_roles()
            || self.any(&mut |part| {
                let Self::Read(read) = part else { return false };
                matches!(
                    read,
                    Now | Age(_)
                        | Remaining(..)
                        | Cooldown(..)
                        | Charges(..)
                        | Distance(..)
                        | Enemy(..)
                )
            })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Equal,
    NotEqual,
    And,
    Or,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Function {
    Min,
    Max,
    Clamp,
    Abs,
    Floor,
    Ceil,
    Round,
    Sqrt,
    Pow,
    Mod,
    If,
    Pick,
    Curve,
    Roll,
    Chance,
    Weighted,
}

impl Function {
    pub(crate) fn draws(self) -> bool {
        matches!(self, Self::Roll | Self::Chance | Self::Weighted)
    }
}

/// One value read from the world or the context.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Read {
    /// A bare attribute in an attribute's formula is this, of [`Role::Me`].
    Current(EntityRef, AttributeId),
    Base(EntityRef, AttributeId),
    Has(EntityRef, TagId),
    Alive(EntityRef),
    Exists(EntityRef),
    Casting(EntityRef),
    Idle(EntityRef),
    Enemy(EntityRef, EntityRef),
    Same(EntityRef, EntityRef),
    /// The carrier, the effect, and the only source to count.
    StacksOf(EntityRef, EffectId, Option<Box<EntityRef>>),
    Remaining(EntityRef, EffectId, Option<Box<EntityRef>>),
    Cooldown(EntityRef, CooldownId),
    Charges(EntityRef, AbilityId),
    Distance(PlaceRef, PlaceRef),
    X(PlaceRef),
    Y(PlaceRef),
    Age(EntityRef),
    Team(EntityRef),
    Facing(EntityRef),
    Bearing(EntityRef, PlaceRef),
    Moving(EntityRef),
    Travelled(EntityRef),
    LevelOf(EntityRef, AbilityId),
    /// The carrier, the effect, the var, and the only source to count.
    VarOf(EntityRef, EffectId, Name, Option<Box<EntityRef>>),
    /// Of the instance that the formula belongs to.
    Var(Name),
    Now,
    Share,
    Level,
    Stacks,
    Index,
    Count,
    Elapsed,
    Param(Name),
    /// The bare `amount` and `crit` of damage types and intercepts are these too.
    Event(EventNumber),
}

impl Read {
    pub(crate) fn entities(&self) -> [Option<&EntityRef>; 2] {
        match self {
            Self::Current(who, _)
            | Self::Base(who, _)
            | Self::Has(who, _)
            | Self::Cooldown(who, _)
            | Self::Charges(who, _)
            | Self::LevelOf(who, _)
            | Self::Alive(who)
            | Self::Exists(who)
            | Self::Casting(who)
            | Self::Idle(who)
            | Self::Age(who)
            | Self::Team(who)
            | Self::Facing(who)
            | Self::Moving(who)
            | Self::Travelled(who) => [Some(who), None],
            Self::Enemy(a, b) | Self::Same(a, b) => [Some(a), Some(b)],
            Self::StacksOf(who, _, by) | Self::Remaining(who, _, by) => [Some(who), by.as_deref()],
            Self::VarOf(who, _, _, by) => [Some(who), by.as_deref()],
            Self::Distance(a, b) => [a.entity(), b.entity()],
            Self::Bearing(who, spot) => [Some(who), spot.entity()],
            Self::X(spot) | Self::Y(spot) => [spot.entity(), None],
            Self::Level | Self::Stacks | Self::Index | Self::Count | Self::Elapsed => [None, None],
            Self::Param(_) | Self::Event(_) | Self::Var(_) | Self::Now | Self::Share => {
                [None, None]
            }
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum EventNumber {
    Amount,
    Absorbed,
    Overkill,
    Overheal,
    Prevented,
    Crit,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Source,
    /// `self`.
    Me,
    Target,
    Other,
    /// An entity that a scenario or the game named.
    Fixed(Entity),
}

/// A role, and the hops that lead from it to another entity.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct EntityRef {
    pub role: Role,
    /// Behind one thin pointer, since most have none and every read holds one of these.
    hops: Option<Box<Hops>>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
struct Hops(Vec<Hop>);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Hop {
    Summoner,
    AttachedTo,
    Linked(Name),
}

impl EntityRef {
    /// Innermost first.
    #[inline]
    pub(crate) fn hops(&self) -> &[Hop] {
        self.hops.as_ref().map_or(&[], |hops| &hops.0)
    }

    pub(crate) fn then(mut self, hop: Hop) -> Self {
        self.hops.get_or_insert_default().0.push(hop);
        self
    }

    #[inline]
    pub(crate) fn is(&self, role: Role) -> bool {
        self.role == role && self.hops.is_none()
    }
}

impl From<Role> for EntityRef {
    fn from(role: Role) -> Self {
        Self { role, hops: None }
    }
}

/// Somewhere that a formula can measure from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum PlaceRef {
    Entity(EntityRef),
    Point,
}

impl PlaceRef {
    fn entity(&self) -> Option<&EntityRef> {
        match self {
            Self::Entity(who) => Some(who),
            Self::Point => None,
        }
    }
}

/// What a formula is evaluated against.
pub(crate) trait Scope {
    /// Whether the rules have `decimal_arithmetic`.
    fn is_decimal(&self) -> bool;
    fn read(&mut self, read: &Read) -> Num;
    /// The next 64 bits of chance.
    fn draw(&mut self) -> u64;
    /// What comes of a function that draws.
    #[inline]
    fn outcome(&mut self, function: Function, arguments: &[Num]) -> Num {
        function.outcome(self.draw(), arguments)
    }
    fn calc(&mut self, name: Name, arguments: &[Num]) -> Num;
    /// A scope with no world finds nobody.
    fn gather(&mut self, _: &Gather) -> Exact {
        Num::ZERO.into()
    }

    /// Hears that `formula`, or a part of it, saturated on the way to `result`.
    fn saturated(&mut self, _formula: &Formula, _result: Num) {}
}
