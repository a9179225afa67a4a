//! What can go wrong when a game calls into a world.

use alloc::string::String;
use alloc::vec::Vec;

use crate::num::Point;
use crate::rules::VALUE_LIMIT;
use crate::vocabulary::Entity;

/// A call that a world could not carry out. Unless a variant says otherwise, nothing changed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The handle is stale.
    #[error("entity {0} is not in the world")]
    NoSuchEntity(Entity),
    /// A compiled action came from other rules, or an id is beyond those of the world's. An id
    /// from other rules that is not beyond them goes unnoticed, and names something else.
    #[error("this {0} belongs to other rules")]
    OtherRules(&'static str),
    /// A coordinate is beyond [`Point::LIMIT`].
    #[error("{0} is out of bounds: coordinates go up to 1,000,000 either way")]
    OutOfBounds(Point),
    /// An instant change or a starting value names a derived attribute.
    #[error("{0} is derived, so only its formula sets its base")]
    Derived(String),
    /// Untyped damage, healing or reviving was asked of rules that have no `game.life`.
    #[error("this action needs `game.life`, which the rules do not set")]
    NoLife,
    /// A command, an edit or the placing of a system means nothing.
    #[error("{0}")]
    Meaningless(&'static str),
    /// The world has `game.limits.entities` already.
    #[error("the world is at its limit of {0} entities")]
    TooManyEntities(u32),
    /// The world has this many entities, and the attributes of one more would not fit.
    #[error("the world is at its limit of {0} entities: {VALUE_LIMIT}")]
    TooManyValues(u32),
    /// The rules call a `calc` that [`Game::supplies`](crate::Game::supplies) denies.
    #[error("the rules call calc('{0}'), which the game does not supply")]
    MissingCalc(String),
    /// The world has run all the ticks that it can count.
    #[error("the world has run its last tick")]
    OutOfTicks,
    /// The checkpoint was forgotten, was undone by an earlier restore, or is another world's.
    #[error("this world cannot go back to that checkpoint")]
    UnknownCheckpoint,
    /// Bytes are not an order or a list of commands under these rules.
    #[error("cannot read the bytes: {0}")]
    Malformed(String),
    /// A system touched what it did not declare. Its writes were dropped, and the tick ran on.
    #[error("system {system} {verb} {name}, which it did not declare")]
    #[non_exhaustive]
    Undeclared {
        /// The system's name.
        system: String,
        /// `reads` or `writes`.
        verb: &'static str,
        /// The attribute or tag.
        name: String,
    },
    /// Two systems have one name.
    #[error("there is already a system named {0}")]
    DuplicateSystem(String),
    /// A system is placed beside one that is not registered.
    #[error("system {system} is placed beside {missing}, which is not registered")]
    #[non_exhaustive]
    UnknownSystem {
        /// The system being placed.
        system: String,
        /// The name that it gave.
        missing: String,
    },
    /// No order satisfies these systems and phases.
    #[error("these must each run before the next, in a cycle: {}", .0.join(", "))]
    SystemCycle(Vec<String>),
    /// The game's own hook, system or simulation failed, in its own words.
    #[error("{0}")]
    Game(String),
}
