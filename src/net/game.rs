//! A world with a game, as one simulation.

use alloc::vec::Vec;

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::simulation::check_unchanged;
use super::{Input, Simulation};
use crate::error::Error;
use crate::host::{Game, View};
use crate::state::Checkpoint;
use crate::world::World;

/// A [`Game`] that a [`Match`] can roll back, by cloning it on every tick.
///
/// The clone must hold all that the game keeps. Put what is large and never changes in an `Arc`.
#[allow(unused_variables, reason = "the names document the defaults' parameters")]
pub trait Networked: Game + Clone {
    /// All that the game keeps, as bytes that are the same on every platform. Peers compare their
    /// hash on every tick, and replays and spectators start from them.
    fn save(&self) -> Vec<u8>;

    /// Takes its state from what [`save`](Self::save) gave. See [`Simulation::load_saved`].
    ///
    /// # Errors
    /// [`Error::Game`] for bytes that make no sense.
    fn load_saved(&mut self, saved: &[u8]) -> Result<(), Error> {
        check_unchanged(&self.save(), saved)
    }

    /// Runs before each tick, once the input's commands are submitted. It is where the game reads
    /// [`Input::messages`] and [`Input::departed`], and edits the world. The events and cues of
    /// what it spawns come first among the tick's.
    ///
    /// # Errors
    /// Any error ends the match, so pass over a message that makes no sense.
    fn before_tick(&mut self, input: &Input, world: &mut World) -> Result<(), Error> {
        Ok(())
    }

    /// See [`Simulation::is_over`].
    fn is_over(&self, world: &View) -> bool {
        false
    }
}

/// A game with no hooks, systems or state.
impl Networked for () {
    fn save(&self) -> Vec<u8> {
        Vec::new()
    }
}

/// The [`Simulation`] of a world and its game. A game that is too large to clone on every tick
/// implements that trait itself.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Match<G> {
    /// The world.
    pub world: World,
    /// The game's hooks, systems and state.
    pub game: G,
}

impl<G> Match<G> {
    /// Joins the two as they are.
    pub fn new(world: World, game: G) -> Self {
        Self { world, game }
    }
}

impl<G: Networked> Simulation for Match<G> {
    type Checkpoint = (Checkpoint, G);

    fn world(&self) -> &World {
        &self.world
    }

    fn world_mut(&mut self) -> &mut World {
        &mut self.world
    }

    fn advance(&mut self, input: &Input) -> Result<(), Error> {
        input.submit_to(&mut self.world)?;
        let stale = self.world.events().len();
        self.game.before_tick(input, &mut self.world)?;
        let has_new = self.world.events().len() > stale;
        let early = if has_new { self.world.events().skip(stale).collect() } else { Vec::new() };
        let stepped = self.world.step_with(&mut self.game);
        // Added afterwards, so that no hook or system sees them and no result changes.
        self.world.prepend_events(early);
        stepped
    }

    fn checkpoint(&mut self) -> Self::Checkpoint {
        (self.world.checkpoint(), self.game.clone())
    }

    fn restore(&mut self, (checkpoint, game): &Self::Checkpoint) -> Result<(), Error> {
        self.world.restore(*checkpoint).map(|()| self.game.clone_from(game))
    }

    fn forget_before(&mut self, (checkpoint, _): &Self::Checkpoint) -> Result<(), Error> {
        self.world.forget_before(*checkpoint)
    }

    fn checksum(&self) -> u64 {
        xxh3_64_with_seed(&self.game.save(), self.world.checksum())
    }

    fn is_over(&self) -> bool {
        self.game.is_over(&self.world)
    }

    fn save(&self) -> Vec<u8> {
        self.game.save()
    }

    fn load_saved(&mut self, saved: &[u8]) -> Result<(), Error> {
        self.game.load_saved(saved)
    }
}
