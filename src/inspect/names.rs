//! What to call entities and definitions.

use alloc::borrow::Cow;
use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::{String, ToString};

use crate::host::View;
use crate::rules::Rules;
use crate::scenario::Scenario;
use crate::vocabulary::{AbilityId, EffectId, Entity, EventKind, Subject};

/// The text to show for entities and definitions.
///
/// An entity that was given no name goes by its unit and index, as in `Wolf#7`, once
/// [`learn`](Self::learn) has seen it spawn, and otherwise by its index alone, as in `#7`. Indexes
/// are reused, so over a match two entities may have one such name.
#[derive(Clone, Debug)]
pub struct Names {
    rules: Rules,
    entities: BTreeMap<Entity, String>,
}

impl Names {
    /// What a hit or a heal was done with: `Shoot`, `Thorns`, or for an ability's effect `Shoot's Poison`.
    #[doc(hidden)]
    pub fn means(&self, ability: Option<AbilityId>, effect: Option<EffectId>) -> Option<String> {
        match (ability.map(|it| self.subject(it)), effect.map(|it| self.subject(it))) {
            (Some(ability), Some(effect)) if ability != effect => {
                Some(format!("{ability}'s {effect}"))
            }
            (ability, effect) => ability.or(effect).map(String::from),
        }
    }

    /// Starts with a name for each of these entities.
    pub fn new<'a>(rules: &Rules, entities: impl IntoIterator<Item = (&'a str, Entity)>) -> Self {
        let entities = entities.into_iter().map(|(name, entity)| (entity, name.into())).collect();
        Self { rules: rules.clone(), entities }
    }

    /// Starts with the names that a scenario gives its entities.
    pub fn of(scenario: &Scenario) -> Self {
        Self::new(scenario.rules(), scenario.entities())
    }

    /// Names the entities that spawned on the tick just run. Call it after every step, since only
    /// the `spawned` event gives the unit of one that has despawned again.
    pub fn learn(&mut self, world: &View) {
        for event in world.events().filter(|event| event.kind == EventKind::Spawned) {
            if let Some((entity, unit)) = event.entity.zip(event.name) {
                let name = format!("{}{entity}", self.subject(unit));
                self.entities.entry(entity).or_insert(name);
            }
        }
    }

    /// The entities that have a name, whether or not they are still in the world.
    pub fn entities(&self) -> impl Iterator<Item = Entity> {
        self.entities.keys().copied()
    }

    /// An entity's name.
    pub fn entity(&self, entity: Entity) -> Cow<'_, str> {
        self.entities.get(&entity).map_or_else(|| entity.to_string().into(), Cow::from)
    }

    /// The name of a definition, cue, hook or signal. One that the rules never mention is known
    /// only by its hash, and shows as `?`.
    pub fn subject(&self, subject: impl Into<Subject>) -> &str {
        self.rules.name(subject).unwrap_or("?")
    }
}
