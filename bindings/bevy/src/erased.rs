//! A match whose game's type is hidden, so that no resource or system has a type parameter.

use std::any::Any;
use std::sync::Arc;

use bevy::prelude::Result;
use lockcast::inspect::{Description, Level};
use lockcast::net::{Input, Match, Networked, Simulation};
use lockcast::{
    AbilityId, AbilityStatus, Checkpoint, Command, Entity, Error, MigrationReport, Rules, Verdict,
    World,
};

/// Lets a game find its ids again. It is given the earlier rules, and then the new.
pub(crate) type OnReload<G> = Arc<dyn Fn(&mut G, &Rules, &Rules) -> Result + Send + Sync>;

type AnyCheckpoint = (Checkpoint, Box<dyn Any + Send + Sync>);

/// What is asked of a match that needs its game.
pub(crate) trait Playable: Send + Sync {
    fn world(&self) -> &World;
    fn world_mut(&mut self) -> &mut World;
    fn game(&self) -> &dyn Any;
    fn action_bar(&self, unit: Entity) -> Result<Vec<AbilityStatus>, Error>;
    fn preview(&self, command: Command) -> Result<Verdict, Error>;
    fn describe(
        &self,
        unit: Entity,
        ability: AbilityId,
        level: Level,
    ) -> Result<Description, Error>;
    /// After an error nothing has changed.
    fn migrate(&mut self, rules: &Rules) -> Result<MigrationReport>;

    fn advance(&mut self, input: &Input) -> Result<(), Error>;
    fn checkpoint(&mut self) -> AnyCheckpoint;
    fn restore(&mut self, checkpoint: &AnyCheckpoint) -> Result<(), Error>;
    fn checksum(&self) -> u64;
    fn is_over(&self) -> bool;
    fn save(&self) -> Vec<u8>;
    fn load_saved(&mut self, saved: &[u8]) -> Result<(), Error>;
}

struct Typed<G> {
    played: Match<G>,
    on_reload: OnReload<G>,
}

impl<G: Networked + Send + Sync + 'static> Playable for Typed<G> {
    fn world(&self) -> &World {
        &self.played.world
    }

    fn world_mut(&mut self) -> &mut World {
        &mut self.played.world
    }

    fn game(&self) -> &dyn Any {
        &self.played.game
    }

    fn action_bar(&self, unit: Entity) -> Result<Vec<AbilityStatus>, Error> {
        self.world().action_bar_with(unit, &self.played.game)
    }

    fn preview(&self, command: Command) -> Result<Verdict, Error> {
        self.world().preview_with(command, &self.played.game)
    }

    fn describe(
        &self,
        unit: Entity,
        ability: AbilityId,
        level: Level,
    ) -> Result<Description, Error> {
        self.world().describe_with(unit, ability, level, None, &self.played.game)
    }

    fn migrate(&mut self, rules: &Rules) -> Result<MigrationReport> {
        let mut game = self.played.game.clone();
        (self.on_reload)(&mut game, self.world().rules(), rules)?;
        let (world, report) = World::migrate_with(rules.clone(), &self.world().snapshot(), &game)?;
        self.played = Match::new(world, game);
        Ok(report)
    }

    fn advance(&mut self, input: &Input) -> Result<(), Error> {
        self.played.advance(input)
    }

    fn checkpoint(&mut self) -> AnyCheckpoint {
        let (checkpoint, game) = self.played.checkpoint();
        (checkpoint, Box::new(game))
    }

    fn restore(&mut self, (checkpoint, game): &AnyCheckpoint) -> Result<(), Error> {
        let game = game.downcast_ref::<G>().ok_or(Error::UnknownCheckpoint)?;
        self.played.restore(&(*checkpoint, game.clone()))
    }

    fn checksum(&self) -> u64 {
        self.played.checksum()
    }

    fn is_over(&self) -> bool {
        self.played.is_over()
    }

    fn save(&self) -> Vec<u8> {
        self.played.save()
    }

    fn load_saved(&mut self, saved: &[u8]) -> Result<(), Error> {
        self.played.load_saved(saved)
    }
}

pub(crate) struct AnyMatch(pub Box<dyn Playable>);

impl AnyMatch {
    pub(crate) fn new<G>(played: Match<G>, on_reload: OnReload<G>) -> Self
    where
        G: Networked + Send + Sync + 'static,
    {
        Self(Box::new(Typed { played, on_reload }))
    }
}

impl Simulation for AnyMatch {
    type Checkpoint = AnyCheckpoint;

    fn world(&self) -> &World {
        self.0.world()
    }

    fn world_mut(&mut self) -> &mut World {
        self.0.world_mut()
    }

    fn advance(&mut self, input: &Input) -> Result<(), Error> {
        self.0.advance(input)
    }

    fn checkpoint(&mut self) -> AnyCheckpoint {
        self.0.checkpoint()
    }

    fn restore(&mut self, checkpoint: &AnyCheckpoint) -> Result<(), Error> {
        self.0.restore(checkpoint)
    }

    fn forget_before(&mut self, (checkpoint, _): &AnyCheckpoint) -> Result<(), Error> {
        self.world_mut().forget_before(*checkpoint)
    }

    fn checksum(&self) -> u64 {
        self.0.checksum()
    }

    fn is_over(&self) -> bool {
        self.0.is_over()
    }

    fn save(&self) -> Vec<u8> {
        self.0.save()
    }

    fn load_saved(&mut self, saved: &[u8]) -> Result<(), Error> {
        self.0.load_saved(saved)
    }
}
