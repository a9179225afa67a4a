//! What the host can change at once, between ticks. Every peer must make the same changes.

use alloc::sync::Arc;
use alloc::vec::Vec;

use super::World;
use crate::command::{check_point, known};
use crate::error::Error;
use crate::num::{Direction, Num, Point};
use crate::space::{Wall, Walls};
use crate::state::rows::{BotState, Identity, Terrain, UserData};
use crate::vocabulary::{AttributeId, Entity, Name, Player};

impl World {
    fn index_of(&self, entity: Entity) -> Result<u32, Error> {
        self.view.state.index_of(entity).ok_or(Error::NoSuchEntity(entity))
    }

    /// Hands a unit to a player, or to nobody.
    ///
    /// # Errors
    /// [`Error::NoSuchEntity`].
    pub fn set_player(&mut self, entity: Entity, player: Option<Player>) -> Result<(), Error> {
        let index = self.index_of(entity)?;
        self.view.state.update(index, |identity: &mut Identity| identity.player = player);
        Ok(())
    }

    /// Switches a unit's bot on or off.
    ///
    /// # Errors
    /// [`Error::NoSuchEntity`], or [`Error::Meaningless`] if its unit has no `bot`.
    pub fn set_bot(&mut self, entity: Entity, driving: bool) -> Result<(), Error> {
        let index = self.index_of(entity)?;
        let bot_state = self.view.state.get::<BotState>(index).copied();
        let bot_state = bot_state.ok_or(Error::Meaningless("this entity's unit has no bot"))?;
        self.view.state.put(index, BotState { driving, ..bot_state });
        Ok(())
    }

    /// Keeps a number of the game's own on an entity. It is saved and checksummed.
    ///
    /// # Errors
    /// [`Error::NoSuchEntity`].
    pub fn set_user_data(&mut self, entity: Entity, data: u64) -> Result<(), Error> {
        let index = self.index_of(entity)?;
        match data {
            0 => self.view.state.remove::<UserData>(index),
            _ => self.view.state.put(index, UserData { data }),
        }
        Ok(())
    }

    /// Has an entity remember another under a name, as `link` does, or forget it.
    ///
    /// # Errors
    /// [`Error::NoSuchEntity`].
    pub fn set_link(
        &mut self,
        entity: Entity,
        name: impl Into<Name>,
        to: Option<Entity>,
    ) -> Result<(), Error> {
        to.into_iter().chain([entity]).try_for_each(|it| self.index_of(it).map(drop))?;
        self.view.state.set_link(entity, name.into(), to);
        Ok(())
    }

    /// Puts an entity at a point, whatever walls are in the way.
    ///
    /// # Errors
    /// [`Error::NoSuchEntity`] or [`Error::OutOfBounds`].
    pub fn set_position(
        &mut self,
        entity: Entity,
        position: impl Into<Point>,
    ) -> Result<(), Error> {
        let (index, position) = (self.index_of(entity)?, position.into());
        check_point(position).map(|()| self.view.state.set_position(index, position))
    }

    /// Takes positions from the game's own physics. Stale handles are dropped, and of two
    /// positions for one entity the last stands.
    ///
    /// # Errors
    /// [`Error::OutOfBounds`].
    pub fn set_positions(&mut self, positions: &[(Entity, Point)]) -> Result<(), Error> {
        positions.iter().try_for_each(|&(_, position)| check_point(position))?;
        for &(entity, position) in positions {
            if let Some(index) = self.view.state.index_of(entity) {
                self.view.state.set_position(index, position);
            }
        }
        Ok(())
    }

    /// Turns an entity, counter-clockwise from +x.
    ///
    /// # Errors
    /// [`Error::NoSuchEntity`].
    pub fn set_facing(&mut self, entity: Entity, degrees: impl Into<Num>) -> Result<(), Error> {
        let (index, facing) = (self.index_of(entity)?, Direction::from_degrees(degrees.into()));
        self.view.state.set_facing(index, facing);
        Ok(())
    }

    /// Builds and keeps the mesh for bodies of this radius, as their first walk would. Call it while
    /// a map loads, or ahead of many calls of [`View::path`](crate::View::path). It changes no result.
    pub fn prepare_paths(&mut self, radius: impl Into<Num>) {
        self.view.state.mesh(radius.into(), &[]);
    }

    /// Replaces all the walls. They block sight, walking and projectiles.
    ///
    /// # Errors
    /// [`Error::OutOfBounds`].
    pub fn set_walls(&mut self, walls: impl IntoIterator<Item = Wall>) -> Result<(), Error> {
        let walls: Vec<Wall> = walls.into_iter().collect();
        walls.iter().flat_map(|wall| [wall.from, wall.to]).try_for_each(check_point)?;
        if walls.is_empty() {
            self.view.state.remove::<Terrain>(0);
        } else {
            self.view.state.put(0, Terrain(Arc::new(Walls::new(walls))));
        }
        Ok(())
    }

    /// Sets how much of an attribute is held back under a key of the game's own, which casts
    /// cannot spend. 0 lets it go. It may be more than the entity has.
    ///
    /// # Errors
    /// [`Error::NoSuchEntity`] or [`Error::OtherRules`].
    pub fn reserve(
        &mut self,
        entity: Entity,
        key: impl Into<Name>,
        attribute: AttributeId,
        amount: impl Into<Num>,
    ) -> Result<(), Error> {
        let index = self.index_of(entity)?;
        known(&self.rules.tables().attributes, attribute)?;
        self.view.state.set_reservation(index, attribute, key.into(), amount.into());
        Ok(())
    }
}
