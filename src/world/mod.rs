//! The public face of the simulation.

mod ask;
mod edit;
mod paths;
mod rollback;
mod save;

pub use paths::{FoundPath, RayHit};

use core::ops::Deref;

use crate::command::{Command, Spawn};
use crate::error::Error;
use crate::host::{Game, Phase, View};
use crate::rules::Rules;
use crate::rules::tables::Corrections;
use crate::sim::saturation::Saturations;
use crate::sim::{self, Hit, Scratch, Sim};
use crate::state::{State, reserve_total};
use crate::vocabulary::{Entity, NEVER};

/// One peer's copy of the simulation.
///
/// It is plain data: `Clone + Send + Sync`, with no closures, globals or interior mutability. Two
/// worlds with the same rules and seed that are given the same calls agree bit for bit, on any
/// platform. It dereferences to a [`View`], which has all the plain reads.
///
/// A method whose name ends in `_with` takes the [`Game`]. Its twin without one uses `()`.
#[derive(Clone, Debug)]
pub struct World {
    /// The state has them too, but the systems read these while they write that.
    rules: Rules,
    view: View,
    scratch: Scratch,
}

/// How much room [`World::reserve_capacity`] makes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Capacity {
    /// Entities.
    pub entities: usize,
    /// Instances of effects, over all entities.
    pub instances: usize,
    /// Commands submitted for one tick.
    pub commands_per_tick: usize,
    /// Actions, landings and endings in one tick.
    pub steps_per_tick: usize,
}

impl World {
    /// An empty world at tick 0.
    pub fn new(rules: Rules, seed: u64) -> Self {
        Self::from_state(State::new(rules, seed))
    }

    pub(crate) fn from_state(state: State) -> Self {
        let rules = state.rules().clone();
        Self { rules, view: View::new(state), scratch: Scratch::default() }
    }

    /// For a replay's playback alone.
    pub(crate) fn set_corrections(&mut self, corrections: Corrections) {
        self.view.corrections = corrections;
    }

    /// Makes room ahead of time, so that ticks which stay within it need not allocate for
    /// entities, instances, timers, commands or events. It changes no result, and room that
    /// cannot be had is no error.
    pub fn reserve_capacity(&mut self, capacity: Capacity) {
        let state = &mut self.view.state;
        state.reserve(capacity.entities, capacity.instances);
        reserve_total(&mut state.inbox.from_host, capacity.commands_per_tick);
        self.view.events.reserve(capacity.steps_per_tick.saturating_mul(2));
        self.scratch.reserve(capacity.steps_per_tick);
    }

    /// Adds an entity at once, at the lowest free index. Its starting effects count as applied on
    /// the tick just run, and their actions run on the next.
    ///
    /// # Errors
    /// [`Error::TooManyEntities`], [`Error::TooManyValues`], [`Error::OutOfBounds`],
    /// [`Error::Derived`], [`Error::OtherRules`] or [`Error::MissingCalc`].
    pub fn spawn(&mut self, spawn: Spawn) -> Result<Entity, Error> {
        self.spawn_with(spawn, &())
    }

    /// [`spawn`](Self::spawn), for rules whose starting effects may ask the game something.
    ///
    /// # Errors
    /// As for [`spawn`](Self::spawn).
    pub fn spawn_with(&mut self, spawn: Spawn, game: &impl Game) -> Result<Entity, Error> {
        let rules = self.rules.tables();
        check_game(&self.rules, game)?;
        spawn.check(rules)?;
        let mut sim = Sim::new(rules, &mut self.view, &mut self.scratch, game);
        sim::entities::spawn_between_ticks(&mut sim, &spawn).ok_or_else(|| no_room(&self.rules))
    }

    /// Queues an [`Order`](crate::Order) or an [`Action`](crate::Action) for the next tick.
    /// Whether an order can be carried out is decided then, and told by an event.
    ///
    /// # Errors
    /// [`Error::OutOfBounds`], [`Error::Derived`], [`Error::NoLife`], [`Error::OtherRules`] or
    /// [`Error::Meaningless`]. A stale handle is no error.
    #[inline(always)]
    pub fn submit(&mut self, command: impl Into<Command>) -> Result<(), Error> {
        let command = command.into();
        command.check(self.rules.tables())?;
        self.view.state.inbox.push(command);
        Ok(())
    }

    /// Runs one tick.
    ///
    /// # Errors
    /// [`Error::MissingCalc`] if the rules need a game, or [`Error::OutOfTicks`].
    pub fn step(&mut self) -> Result<(), Error> {
        self.step_with(&mut ())
    }

    /// Runs one tick, with the game's hooks, systems and answers.
    ///
    /// # Errors
    /// After [`Error::MissingCalc`] or [`Error::OutOfTicks`] nothing has run. Any other error is
    /// the first that a hook or a system gave, and the tick has run to its end without its writes.
    pub fn step_with(&mut self, game: &mut impl Game) -> Result<(), Error> {
        self.step_profiled_with(game, |_| {})
    }

    /// [`step`](Self::step), calling `on_phase` as each phase begins, so that the caller can time
    /// them by its own clock. The last ends when this returns. It changes no result.
    ///
    /// # Errors
    /// As for [`step`](Self::step).
    pub fn step_profiled(&mut self, on_phase: impl FnMut(Phase)) -> Result<(), Error> {
        self.step_profiled_with(&mut (), on_phase)
    }

    /// [`step_profiled`](Self::step_profiled), with the game. A system counts as part of the phase
    /// that follows it.
    ///
    /// # Errors
    /// As for [`step_with`](Self::step_with).
    pub fn step_profiled_with(
        &mut self,
        game: &mut impl Game,
        on_phase: impl FnMut(Phase),
    ) -> Result<(), Error> {
        self.check_next_tick(game)?;
        sim::tick(self.rules.tables(), &mut self.view, &mut self.scratch, game, on_phase)
    }

    pub(crate) fn check_next_tick(&self, game: &impl Game) -> Result<(), Error> {
        check_game(&self.rules, game)?;
        if self.tick() >= NEVER - 1 { Err(Error::OutOfTicks) } else { Ok(()) }
    }

    /// Starts or stops keeping a [`Hit`] for all damage. It changes no result, and is not saved.
    pub fn trace_hits(&mut self, on: bool) {
        self.scratch.trace.switch(on);
    }

    /// How each hit of the last tick came to its amount, while [`trace_hits`](Self::trace_hits)
    /// is on.
    pub fn hits(&self) -> &[Hit] {
        self.scratch.trace.hits().unwrap_or_default()
    }

    /// The formulas and instant changes that saturated on the last tick, and in spawns since.
    pub(crate) fn saturations(&self) -> &Saturations {
        &self.scratch.saturations
    }
}

impl Deref for World {
    type Target = View;

    #[inline]
    fn deref(&self) -> &View {
        &self.view
    }
}

/// Why a full world takes no more entities.
fn no_room(rules: &Rules) -> Error {
    let limit = rules.tables().game.limits.entities;
    if rules.is_limited_by_values() {
        Error::TooManyValues(limit)
    } else {
        Error::TooManyEntities(limit)
    }
}

fn check_game(rules: &Rules, game: &impl Game) -> Result<(), Error> {
    let missing = rules.tables().calcs.iter().find(|calc| !game.supplies(calc));
    missing.map_or(Ok(()), |calc| Err(Error::MissingCalc(calc.clone())))
}

#[cfg(all(test, feature = "toml"))]
mod tests {
    use alloc::format;
    use alloc::string::String;

    use super::*;

    // Filling such a world would take 2 GB.
    #[test]
    fn many_attributes_lower_the_limit_that_every_spawn_obeys() {
        let attributes: String =
            (0..1_000).map(|at| format!("attributes.A{at} = {{}}\n")).collect();
        let error = |limit: u32| {
            let text = format!("{attributes}game.limits.entities = {limit}");
            no_room(&Rules::from_toml(&text).unwrap())
        };
        assert_eq!(error(u32::MAX), Error::TooManyValues(125_000));
        assert_eq!(error(124_999), Error::TooManyEntities(124_999));
    }
}
