//! A world and its callbacks, as what sessions and replays drive.

use lockcast as lc;
use lockcast::net::{Input, Match, Networked, Simulation};

use crate::game::Game;

/// A `Match` rolls its game back by cloning it, which would copy only a pointer here. This goes
/// through the game's `save` and `load_saved`.
pub(crate) struct HostedMatch(Match<Game>);

impl HostedMatch {
    pub fn new(world: lc::World, game: Game) -> Self {
        Self(Match::new(world, game))
    }

    pub fn game(&self) -> &Game {
        &self.0.game
    }
}

impl Simulation for HostedMatch {
    type Checkpoint = (lc::Checkpoint, Vec<u8>);

    fn world(&self) -> &lc::World {
        &self.0.world
    }

    fn world_mut(&mut self) -> &mut lc::World {
        &mut self.0.world
    }

    fn advance(&mut self, input: &Input) -> Result<(), lc::Error> {
        self.0.advance(input)
    }

    fn checkpoint(&mut self) -> Self::Checkpoint {
        (self.0.world.checkpoint(), self.save())
    }

    fn restore(&mut self, (checkpoint, saved): &Self::Checkpoint) -> Result<(), lc::Error> {
        self.0.world.restore(*checkpoint)?;
        self.load_saved(saved)
    }

    fn forget_before(&mut self, (checkpoint, _): &Self::Checkpoint) -> Result<(), lc::Error> {
        self.0.world.forget_before(*checkpoint)
    }

    /// A game with no state agrees with a peer that runs a bare world, in any language.
    fn checksum(&self) -> u64 {
        if self.game().save.is_some() { self.0.checksum() } else { self.0.world.checksum() }
    }

    fn is_over(&self) -> bool {
        self.0.is_over()
    }

    fn save(&self) -> Vec<u8> {
        self.game().save()
    }

    fn load_saved(&mut self, saved: &[u8]) -> Result<(), lc::Error> {
        self.0.load_saved(saved)
    }
}
