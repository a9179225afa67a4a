//! The game's own systems, and the phases of the tick that they run between.

use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::fmt;

use super::{Turn, placing};
use crate::error::Error;
use crate::vocabulary::{AttributeId, TagId, coded};

coded! {
    /// A phase of the tick.
    Phase {
        /// What was submitted is taken in.
        Commands = "commands",
        /// Cooldowns end, casts advance, and orders are carried out.
        Activation = "activation",
        /// Walkers, projectiles and auras.
        Motion = "motion",
        /// The action queue drains.
        Application = "application",
        /// The game's hooks run.
        Hooks = "hooks",
        /// Periods land, and instances run out.
        Effects = "effects",
        /// `active_when` and `live` magnitudes are evaluated again.
        Aggregation = "aggregation",
        /// The tick's events and cues are closed. Nothing can come after it.
        Cues = "cues",
    }
}

/// What a system is placed beside: a [`Phase`], or another system's name.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Anchor {
    /// A phase.
    Phase(Phase),
    /// Another system.
    System(String),
}

impl From<Phase> for Anchor {
    fn from(phase: Phase) -> Self {
        Self::Phase(phase)
    }
}

impl From<&str> for Anchor {
    fn from(name: &str) -> Self {
        Self::System(name.into())
    }
}

/// What a system declares that it reads or writes: an [`AttributeId`] or a [`TagId`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Access {
    /// An attribute.
    Attribute(AttributeId),
    /// A tag, and those under it.
    Tag(TagId),
}

impl From<AttributeId> for Access {
    fn from(attribute: AttributeId) -> Self {
        Self::Attribute(attribute)
    }
}

impl From<TagId> for Access {
    fn from(tag: TagId) -> Self {
        Self::Tag(tag)
    }
}

#[derive(Debug, Default)]
pub(crate) struct Declaration {
    pub name: String,
    pub reads: Vec<Access>,
    pub writes: Vec<Access>,
    pub(super) before: Vec<Anchor>,
    pub(super) after: Vec<Anchor>,
}

/// A function of the game `G` that runs once in each tick.
///
/// It runs as soon as all that it comes after has run. With nothing to come after, it runs just
/// before what it precedes, or after [`Phase::Hooks`] if no phase bears on that. Between two
/// phases, the next to run is always the first listed that waits for no other.
#[must_use]
pub struct System<G> {
    pub(crate) declaration: Declaration,
    pub(crate) run: fn(&mut G, &mut Turn<'_>) -> Result<(), Error>,
}

impl<G> System<G> {
    /// A system that reads and writes no attribute or tag until it says so.
    pub fn new(name: &str, run: fn(&mut G, &mut Turn<'_>) -> Result<(), Error>) -> Self {
        Self { declaration: Declaration { name: name.into(), ..Declaration::default() }, run }
    }

    /// Places it before a phase or another system.
    pub fn before(mut self, anchor: impl Into<Anchor>) -> Self {
        self.declaration.before.push(anchor.into());
        self
    }

    /// Places it after a phase or another system.
    pub fn after(mut self, anchor: impl Into<Anchor>) -> Self {
        self.declaration.after.push(anchor.into());
        self
    }

    /// Lets it read an attribute or a tag.
    pub fn reads(mut self, access: impl Into<Access>) -> Self {
        self.declaration.reads.push(access.into());
        self
    }

    /// Lets it read and write an attribute or a tag.
    pub fn writes(mut self, access: impl Into<Access>) -> Self {
        let access = access.into();
        self.declaration.writes.push(access);
        self.reads(access)
    }
}

impl<G> fmt::Debug for System<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.declaration.fmt(f)
    }
}

/// A game's systems, in the order in which they run. It is cheap to clone.
pub struct Systems<G>(Option<Arc<[Placed<G>]>>);

/// A system, and the phase that it runs just before.
type Placed<G> = (Phase, System<G>);

impl<G> Systems<G> {
    /// Registers all of a game's systems, which may name one another in any order.
    ///
    /// # Errors
    /// [`Error::DuplicateSystem`], [`Error::UnknownSystem`], [`Error::SystemCycle`], or
    /// [`Error::Meaningless`] for one placed after [`Phase::Cues`].
    pub fn new(systems: impl IntoIterator<Item = System<G>>) -> Result<Self, Error> {
        let systems: Vec<System<G>> = systems.into_iter().collect();
        let places = placing::places(systems.iter().map(|system| &system.declaration).collect())?;
        let mut placed: Vec<_> = places.into_iter().zip(systems).collect();
        placed.sort_by_key(|&(place, _)| place);
        Ok(Self(Some(placed.into_iter().map(|((phase, _), system)| (phase, system)).collect())))
    }

    /// Each system's name, and the phase that it runs just before, in order.
    pub fn order(&self) -> impl Iterator<Item = (&str, Phase)> {
        self.all().iter().map(|(phase, system)| (&*system.declaration.name, *phase))
    }

    pub(crate) fn before(&self, phase: Phase) -> impl Iterator<Item = &System<G>> {
        self.all().iter().filter(move |(next, _)| *next == phase).map(|(_, system)| system)
    }

    fn all(&self) -> &[Placed<G>] {
        self.0.as_deref().unwrap_or_default()
    }
}

impl<G> Default for Systems<G> {
    fn default() -> Self {
        Self(None)
    }
}

impl<G> Clone for Systems<G> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<G> fmt::Debug for Systems<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.order()).finish()
    }
}
