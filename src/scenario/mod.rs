//! Scenarios: a starting world, a script of commands, and what is expected of them.
//!
//! ```
//! use lockcast::scenario::Scenario;
//!
//! let scenario = Scenario::from_toml(r#"
//!     game.life = "Health"
//!     attributes.Health.default = 100
//!
//!     [scenario]
//!     entities = { name = "hero" }
//!     script = [
//!       { at = 2, damage = 30, to = "hero" },
//!       { at = 2, expect = "hero.Health == 70" },
//!     ]
//! "#)?;
//! let play = scenario.run(scenario.seed())?;
//! assert!(play.failures().is_empty());
//! assert_eq!(play.world().tick(), 2);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod compile;
mod expectation;
mod failure;
mod line;
mod names;
mod play;
mod readings;
mod saturation;
#[cfg(feature = "schema")]
mod schema;
mod source;
mod table;
mod warning;

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::vec::Vec;

pub use failure::{Failure, TestError};
pub use play::{Outcome, Play};
pub use saturation::SaturationFinder;
#[cfg(feature = "schema")]
pub use schema::json_schema;
pub use source::Source;
pub use warning::Warning;

use crate::checker::{Check, CheckError};
use crate::command::{Command, Spawn};
#[cfg(any(feature = "std", feature = "toml", feature = "json"))]
use crate::diagnostic::LoadError;
use crate::diagnostic::Location;
use crate::error::Error;
use crate::host::{Game, View};
use crate::rules::Rules;
use crate::space::Wall;
use crate::vocabulary::{Entity, Name, Player, Tick};
use crate::world::World;
use expectation::Expectation;
use line::CheckTime;
use names::EntityNames;
use play::Until;
use saturation::SaturatedConstant;

/// A compiled scenario. It never changes, and can be played any number of times, on any threads.
///
/// [`run`](Self::run) and [`play`](Self::play) drive it. To drive it yourself, take its
/// [`world`](Self::world), and until there is an [`outcome`](Self::outcome), submit the next tick's
/// [`commands`](Self::commands), step, and [`check`](Self::check).
#[derive(Clone, Debug)]
pub struct Scenario {
    rules: Rules,
    seed: u64,
    ticks: Tick,
    until: Option<Until>,
    walls: Vec<Wall>,
    spawns: Vec<Spawn>,
    /// Who remembers whom, and under what name.
    links: Vec<(Entity, Name, Entity)>,
    entity_names: EntityNames,
    commands: BTreeMap<Tick, Vec<Command>>,
    expectations: BTreeMap<CheckTime, Vec<Expectation>>,
    saturated_constants: Vec<SaturatedConstant>,
}

impl Scenario {
    /// Loads a file, and the rules that it names. [`Source`] can override keys first.
    ///
    /// # Errors
    /// As for [`Source::compile`].
    #[cfg(feature = "std")]
    pub fn load(path: impl AsRef<std::path::Path>) -> Result<Self, LoadError> {
        Source::load(path).compile()
    }

    /// Compiles TOML text.
    ///
    /// # Errors
    /// As for [`Source::compile`].
    #[cfg(feature = "toml")]
    pub fn from_toml(text: &str) -> Result<Self, LoadError> {
        Source::from_toml(text).compile()
    }

    /// Compiles JSON text.
    ///
    /// # Errors
    /// As for [`Source::compile`].
    #[cfg(feature = "json")]
    pub fn from_json(text: &str) -> Result<Self, LoadError> {
        Source::from_json(text).compile()
    }

    /// Its rules. The tags that the scenario gives are among their `game.tags`.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// The seed that it states, or 0.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// The last tick, unless its `until` ends it sooner.
    pub fn ticks(&self) -> Tick {
        self.ticks
    }

    /// Whether it has an `until`, and so plays for a result.
    pub fn has_ending(&self) -> bool {
        self.until.is_some()
    }

    /// The starting entity with this name. Its handle is the same whatever the seed.
    pub fn entity(&self, name: &str) -> Option<Entity> {
        self.entity_names.entity(name)
    }

    /// The name of a starting entity.
    pub fn name(&self, entity: Entity) -> Option<&str> {
        self.entity_names.name(entity)
    }

    /// The starting entities that have names, in entity order.
    pub fn entities(&self) -> impl Iterator<Item = (&str, Entity)> {
        self.entity_names.iter()
    }

    /// The players that own a starting entity, in order.
    pub fn players(&self) -> Vec<Player> {
        let players: BTreeSet<Player> =
            self.spawns.iter().filter_map(|spawn| spawn.player).collect();
        players.into_iter().collect()
    }

    /// Its world at tick 0.
    ///
    /// # Errors
    /// [`Error::MissingCalc`] if the rules need a game.
    pub fn world(&self, seed: u64) -> Result<World, Error> {
        self.world_with(seed, &())
    }

    /// [`world`](Self::world), for rules that ask the game something.
    ///
    /// # Errors
    /// [`Error::MissingCalc`].
    pub fn world_with(&self, seed: u64, game: &impl Game) -> Result<World, Error> {
        let mut world = World::new(self.rules.clone(), seed);
        world.set_walls(self.walls.iter().copied())?;
        self.spawns.iter().try_for_each(|spawn| world.spawn_with(spawn.clone(), game).map(drop))?;
        self.links
            .iter()
            .try_for_each(|&(entity, name, to)| world.set_link(entity, name, Some(to)))?;
        Ok(world)
    }

    /// What to submit just before `tick`, in the order written.
    pub fn commands(&self, tick: Tick) -> &[Command] {
        self.commands.get(&tick).map_or(&[], Vec::as_slice)
    }

    /// Whether an expectation is due after this tick, or at the end.
    #[doc(hidden)]
    pub fn expects_after(&self, tick: Tick) -> bool {
        self.expectations.last_key_value().is_some_and(|(&last, _)| last > CheckTime::After(tick))
    }

    /// The tick and the place of each expectation, in the order in which they are checked. The tick
    /// is `None` for one at `"end"`.
    pub fn expectations(&self) -> impl Iterator<Item = (Option<Tick>, Option<&Location>)> {
        self.expectations.iter().flat_map(|(&moment, expectations)| {
            let tick = if let CheckTime::After(tick) = moment { Some(tick) } else { None };
            expectations.iter().map(move |expectation| (tick, expectation.location.as_ref()))
        })
    }

    /// The expectations that fail on the tick that `world` has just run. If the run ends there,
    /// they include those at `"end"`, and all that it never reached.
    pub fn check(&self, world: &View) -> Vec<Failure> {
        self.check_with(world, &())
    }

    /// [`check`](Self::check), with the game's answers.
    pub fn check_with(&self, world: &View, game: &impl Game) -> Vec<Failure> {
        self.failures(world, game, self.outcome_with(world, game).is_some())
    }

    /// The expectations that are checked once `tick` has run.
    fn due_after(&self, tick: Tick, is_over: bool) -> impl Iterator<Item = &Expectation> {
        CheckTime::due(tick, is_over).filter_map(|it| self.expectations.get(&it)).flatten()
    }

    fn failures(&self, world: &View, game: &impl Game, is_over: bool) -> Vec<Failure> {
        let now = CheckTime::After(world.tick());
        let last = if is_over { CheckTime::End } else { now };
        let due = self.expectations.range(now..=last);
        due.flat_map(|(&moment, expectations)| {
            expectations.iter().filter_map(move |expectation| match moment {
                CheckTime::After(tick) if moment != now => Some(expectation.unreached(tick, world)),
                _ => expectation.check(world, game, &self.entity_names),
            })
        })
        .collect()
    }

    /// How the run ended, if it ends on the tick that `world` has just run.
    pub fn outcome(&self, world: &View) -> Option<Outcome> {
        self.outcome_with(world, &())
    }

    /// [`outcome`](Self::outcome), with the game's answers.
    pub fn outcome_with(&self, world: &View, game: &impl Game) -> Option<Outcome> {
        let decided =
            world.tick() > 0 && self.until.as_ref().is_some_and(|it| it.holds(world, game));
        (decided || world.tick() >= self.ticks).then(|| Outcome::of(world, decided))
    }

    /// Starts a run, to be stepped tick by tick.
    ///
    /// # Errors
    /// As for [`world`](Self::world).
    pub fn play(&self, seed: u64) -> Result<Play<'_>, Error> {
        self.play_with(seed, (), &[])
    }

    /// [`play`](Self::play), with a game, and under some checks of determinism.
    ///
    /// # Errors
    /// As for [`world_with`](Self::world_with).
    pub fn play_with<G: Game + Clone>(
        &self,
        seed: u64,
        game: G,
        checks: &[Check],
    ) -> Result<Play<'_, G>, Error> {
        Play::new(self, seed, game, checks)
    }

    /// Plays it to its end. Expectations that fail are no error: see [`Play::failures`].
    ///
    /// # Errors
    /// As for [`world`](Self::world) and [`Play::step`].
    pub fn run(&self, seed: u64) -> Result<Play<'_>, CheckError> {
        let mut play = self.play(seed)?;
        play.finish()?;
        Ok(play)
    }
}
