//! What the checker compares, and what it says when that differs.

use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use crate::error::Error;
use crate::snapshot::Difference;
use crate::state::Event;
use crate::vocabulary::Tick;
use crate::world::World;

const MAX_ROWS_SHOWN: usize = 10;

/// One way in which a [`Checker`](super::Checker) tests a world. Those that run a copy compare its
/// checksum and its events on every tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Check {
    /// A second peer gets the same input.
    Peer,
    /// Before each tick, snapshot bytes are loaded into a fresh world, which must save the same
    /// bytes and run the same tick. Some of those worlds are kept running.
    Snapshot,
    /// A peer runs each tick without its input, rolls back by 1 to 8 ticks, and runs them again.
    Rollback,
    /// The checksum that is kept up at each write is compared with a walk over all the state.
    Walk,
}

impl Check {
    /// Every check.
    pub const ALL: &'static [Self] = &[Self::Peer, Self::Snapshot, Self::Rollback, Self::Walk];
}

/// Why a checked tick failed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum CheckError {
    /// The simulation is not deterministic.
    #[error(transparent)]
    Desync(#[from] Desync),
    /// The world gave an error, as it would have with no checker.
    #[error(transparent)]
    World(#[from] Error),
}

/// The first difference that a checker found.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Desync {
    tick: Tick,
    check: Check,
    discrepancy: Discrepancy,
    rows: Vec<Difference>,
}

impl Desync {
    pub(super) fn new(tick: Tick, check: Check, discrepancy: Discrepancy) -> Self {
        Self { tick, check, discrepancy, rows: Vec::new() }
    }

    /// Adds the rows in which two worlds differ, if they are at one tick.
    pub(super) fn with_diff(self, reference: &World, other: &World) -> Self {
        if reference.tick() == other.tick() {
            Self { rows: reference.diff(other), ..self }
        } else {
            self
        }
    }

    /// The tick that came out differently.
    pub fn tick(&self) -> Tick {
        self.tick
    }

    /// The check that found it.
    pub fn check(&self) -> Check {
        self.check
    }

    /// The rows in which the copy differs from the world that runs straight through. There are none
    /// if only events differ, or if a rollback went wrong before it reached the present tick.
    pub fn rows(&self) -> &[Difference] {
        &self.rows
    }
}

impl fmt::Display for Desync {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let who = match self.check {
            Check::Peer => "a second peer",
            Check::Snapshot => "a world restored from a snapshot",
            Check::Rollback => "a world that rolled back",
            Check::Walk => "a walk over all the state",
        };
        write!(f, "desync on tick {}: {who} ", self.tick)?;
        match &self.discrepancy {
            Discrepancy::Checksum([reference, other]) => {
                write!(f, "has checksum {other:016x}, not {reference:016x}")
            }
            Discrepancy::Event(index, events) => {
                write!(f, "has as event {index} {:?}, not {:?}", events[1], events[0])
            }
            Discrepancy::Result(results) => {
                write!(f, "gives {:?}, not {:?}", results[1], results[0])
            }
            Discrepancy::Bytes => f.write_str("saves other bytes than it loaded"),
            Discrepancy::Refused(why) => write!(f, "could not be made: {why}"),
        }?;
        self.rows.iter().take(MAX_ROWS_SHOWN).try_for_each(|row| write!(f, "\n    {row}"))?;
        match self.rows.len().saturating_sub(MAX_ROWS_SHOWN) {
            0 => Ok(()),
            more => write!(f, "\n    and {more} more"),
        }
    }
}

impl core::error::Error for Desync {}

/// In each pair, the first is from the reference world, which runs straight through.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Discrepancy {
    Checksum([u64; 2]),
    Event(usize, Box<[Option<Event>; 2]>),
    Result(Box<[Result<(), Error>; 2]>),
    Bytes,
    Refused(String),
}

impl Discrepancy {
    pub(super) fn of_checksums(reference: u64, other: u64) -> Result<(), Self> {
        if reference == other { Ok(()) } else { Err(Self::Checksum([reference, other])) }
    }
}

/// All that can be seen of one tick.
pub(super) struct TickOutcome {
    pub tick: Tick,
    checksum: u64,
    events: Vec<Event>,
    result: Result<(), Error>,
}

impl TickOutcome {
    pub(super) fn of(tick: Tick, world: &World, result: Result<(), Error>) -> Self {
        Self { tick, checksum: world.checksum(), events: world.events().collect(), result }
    }

    /// Compares events before the checksum, since an event locates the fault better.
    pub(super) fn compare(
        &self,
        world: &World,
        result: Result<(), Error>,
    ) -> Result<(), Discrepancy> {
        if result != self.result {
            return Err(Discrepancy::Result([self.result.clone(), result].into()));
        }
        let mut events = world.events();
        for index in 0..=self.events.len() {
            let pair = [self.events.get(index).copied(), events.next()];
            if pair[0] != pair[1] {
                return Err(Discrepancy::Event(index, pair.into()));
            }
        }
        Discrepancy::of_checksums(self.checksum, world.checksum())
    }
}
