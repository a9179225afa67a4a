//! The names of a scenario's entities.

use alloc::collections::BTreeMap;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use crate::vocabulary::Entity;

#[derive(Clone, Debug, Default)]
pub(super) struct EntityNames {
    names: BTreeMap<Entity, String>,
    /// One entity for its own name, and every member for a block's.
    members: BTreeMap<String, Vec<Entity>>,
}

impl EntityNames {
    pub(super) fn add(&mut self, name: String, entity: Entity) {
        self.names.insert(entity, name.clone());
        self.add_block(name, [entity].into());
    }

    pub(super) fn add_block(&mut self, name: String, members: Vec<Entity>) {
        self.members.insert(name, members);
    }

    /// The entity or the block with this name.
    pub(super) fn members(&self, name: &str) -> Option<&[Entity]> {
        self.members.get(name).map(Vec::as_slice)
    }

    pub(super) fn entity(&self, name: &str) -> Option<Entity> {
        self.members(name)?.first().copied().filter(|&entity| self.name(entity) == Some(name))
    }

    pub(super) fn name(&self, entity: Entity) -> Option<&str> {
        self.names.get(&entity).map(String::as_str)
    }

    /// Its name, or else its index.
    pub(super) fn label(&self, entity: Entity) -> String {
        self.name(entity).map_or_else(|| entity.to_string(), String::from)
    }

    /// The entities, without the blocks.
    pub(super) fn iter(&self) -> impl Iterator<Item = (&str, Entity)> {
        self.names.iter().map(|(&entity, name)| (name.as_str(), entity))
    }

    /// The names of entities and blocks.
    pub(super) fn words(&self) -> impl Iterator<Item = &str> {
        self.members.keys().map(String::as_str)
    }
}
