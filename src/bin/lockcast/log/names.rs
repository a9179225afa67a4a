//! What to call entities and definitions.

use std::borrow::Cow;
use std::collections::BTreeMap;

use lockcast::scenario::Scenario;
use lockcast::{Entity, EventKind, Rules, Subject, View};

/// An entity with no name of its own goes by its unit and index, as in `Wolf#7`.
#[derive(Clone, Debug)]
pub struct Names {
    rules: Rules,
    entities: BTreeMap<Entity, String>,
}

impl Names {
    pub fn new<'a>(rules: &Rules, entities: impl IntoIterator<Item = (&'a str, Entity)>) -> Self {
        let entities = entities.into_iter().map(|(name, entity)| (entity, name.into())).collect();
        Self { rules: rules.clone(), entities }
    }

    pub fn of(scenario: &Scenario) -> Self {
        Self::new(scenario.rules(), scenario.entities())
    }

    /// Names those who spawned on the tick just run, while their units can still be told.
    pub fn learn(&mut self, world: &View) {
        for event in world.events().filter(|event| event.kind == EventKind::Spawned) {
            if let Some((entity, unit)) = event.entity.zip(event.name) {
                let name = format!("{}{entity}", self.subject(unit));
                self.entities.entry(entity).or_insert(name);
            }
        }
    }

    /// All that have a name, whether or not they are still in the world.
    pub fn entities(&self) -> impl Iterator<Item = Entity> {
        self.entities.keys().copied()
    }

    pub fn entity(&self, entity: Entity) -> Cow<'_, str> {
        self.entities.get(&entity).map_or_else(|| entity.to_string().into(), Cow::from)
    }

    /// A name that only a game's own code gave has no text, and shows as `?`.
    pub fn subject(&self, subject: impl Into<Subject>) -> &str {
        self.rules.name(subject).unwrap_or("?")
    }
}
