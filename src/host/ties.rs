//! What entities remember, whom they are tied to, and what the world tracks of them.

use super::View;
use crate::num::Num;
use crate::state::rows::{Moving, SpawnTick, Travelled};
use crate::vocabulary::{AbilityId, EffectId, Entity, Name, Tick, Tracked};

impl View {
    /// Whom it remembers under this name, unless that one has despawned.
    pub fn linked(&self, entity: Entity, name: impl Into<Name>) -> Option<Entity> {
        self.state.linked(entity, name.into())
    }

    /// Whom it is attached to.
    pub fn attached_to(&self, entity: Entity) -> Option<Entity> {
        self.state.host_of(entity)
    }

    /// Whether it is inside what it is attached to, and so is not to be drawn.
    pub fn is_hidden(&self, entity: Entity) -> bool {
        self.state.index_of(entity).is_some_and(|index| self.state.is_hidden(index))
    }

    /// Whether casts, selectors and projectiles can pick it now.
    pub fn is_targetable(&self, entity: Entity) -> bool {
        self.state.index_of(entity).is_some_and(|index| self.state.is_targetable(index))
    }

    /// Whether its time stands still: on the tick that is running, or else on the next.
    pub fn is_paused(&self, entity: Entity) -> bool {
        self.state.index_of(entity).is_some_and(|index| self.state.is_paused(index))
    }

    /// The vars of each of its instances of an effect, oldest first.
    pub fn vars(&self, entity: Entity, effect: EffectId) -> impl Iterator<Item = &[(Name, Num)]> {
        let held = self
            .state
            .index_of(entity)
            .into_iter()
            .flat_map(move |index| self.state.held_of(index, effect));
        held.map(|(_, instance)| &*instance.extras.memory.vars)
    }

    /// A var, summed over its instances of an effect. `None` if none of them has it.
    pub fn var(&self, entity: Entity, effect: EffectId, name: impl Into<Name>) -> Option<Num> {
        let name = name.into();
        let values =
            self.vars(entity, effect).flatten().filter(|var| var.0 == name).map(|var| var.1);
        values.reduce(|sum, value| (sum + value).settled())
    }

    /// The ticks since it was spawned, if the rules track that.
    pub fn age(&self, entity: Entity) -> Option<Tick> {
        let row = self.state.get::<SpawnTick>(self.tracked(entity, Tracked::Age)?);
        Some(self.tick() - row.map_or(0, |row| row.tick))
    }

    /// Whether a walk, a steer or a push moved it in the latest motion phase, if the rules track that.
    pub fn is_moving(&self, entity: Entity) -> Option<bool> {
        Some(self.state.get::<Moving>(self.tracked(entity, Tracked::Moving)?).is_some())
    }

    /// How far walks, steers and pushes have moved it, if the rules track that.
    pub fn travelled(&self, entity: Entity) -> Option<Num> {
        let row = self.state.get::<Travelled>(self.tracked(entity, Tracked::Travelled)?);
        Some(row.map_or(Num::ZERO, |row| row.distance.settled()))
    }

    /// The last ability that it released, with that cast's level, if the rules track that.
    pub fn last_released(&self, entity: Entity) -> Option<(AbilityId, Num)> {
        self.state.last_release(entity, &[])
    }

    fn tracked(&self, entity: Entity, what: Tracked) -> Option<u32> {
        self.state.index_of(entity).filter(|_| self.rules().tables().usage.tracks(what))
    }
}
