//! How an attribute came to its value, for tooltips and tools.

use super::aggregate::{fold, own_formula};
use crate::formula::Formula;
use crate::host::{ActiveEffect, View};
use crate::num::Num;
use crate::rules::tables::Attribute;
use crate::state::rows::Instance;
use crate::vocabulary::{AttributeId, Entity, Operation};
use alloc::vec::Vec;

/// An attribute's way from its base to its current value. See [`View::explain`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Explanation {
    /// The value before held modifiers.
    pub base: Num,
    /// Whether the base follows a `derived` formula.
    pub derived: bool,
    /// The held modifiers, in the order in which they apply.
    pub modifiers: Vec<HeldModifier>,
    /// The instances that would modify it, were their `active_when` true.
    pub inactive: Vec<ActiveEffect>,
    /// The value after the last modifier.
    pub unclamped: Num,
    /// Its `min`, which wins over `max`.
    pub minimum: Option<Num>,
    /// Its `max`.
    pub maximum: Option<Num>,
    /// The value within those bounds, as [`View::current`] gives it. The life of the dead is
    /// 0 at most.
    pub current: Num,
}

/// One line of an [`Explanation`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct HeldModifier {
    /// The instance that holds it, with its effect, source, stacks and time left.
    pub instance: ActiveEffect,
    /// What it does, once for each stack.
    pub operation: Operation,
    /// By how much, for one stack.
    pub magnitude: Num,
    /// Its `priority`.
    pub priority: Num,
    /// The running value after it, settled. The next modifier works on the unsettled one.
    pub value: Num,
}

impl View {
    /// How an attribute comes to its current value: the base, each modifier, then the clamp.
    ///
    /// ```
    /// use lockcast::{Action, Num, Rules, Spawn, World};
    ///
    /// let rules = Rules::from_toml(r#"
    ///     attributes.Speed = { default = 5, min = 3 }
    ///     effects.Chill = { duration = "2s", modifiers = { attribute = "Speed", multiply = 0.4 } }
    /// "#)?;
    /// let (speed, chill) = (rules.attribute("Speed")?, rules.effect("Chill")?);
    /// let mut world = World::new(rules, 0);
    /// let hero = world.spawn(Spawn::new())?;
    /// world.submit(Action::apply(chill).to(hero))?;
    /// world.step()?;
    ///
    /// let tooltip = world.explain(hero, speed).ok_or("the hero is gone")?;
    /// assert_eq!(tooltip.modifiers[0].instance.effect, chill);
    /// assert_eq!([tooltip.base, tooltip.unclamped, tooltip.current], [5, 2, 3].map(Num::from));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn explain(&self, entity: Entity, attribute: AttributeId) -> Option<Explanation> {
        let (base, index) = (self.base(entity, attribute)?, entity.index());
        let rules = self.rules().tables();
        let mut modifiers = Vec::new();
        let unclamped = fold(&self.state, index, attribute, base, |instance, modifier, value| {
            modifiers.push(HeldModifier {
                instance: self.describe(instance),
                operation: modifier.operation,
                magnitude: instance.magnitude_of(modifier),
                priority: instance.priority_of(modifier),
                value,
            });
        });
        let would_modify = |instance: &&Instance| {
            let held = &rules.effects[instance.effect].modifiers;
            !instance.is_active() && held.iter().any(|modifier| modifier.attribute == attribute)
        };
        let inactive = self.state.held_modifying(index, attribute).filter(would_modify);
        Some(Explanation {
            base,
            derived: rules.attributes[attribute].is_derived(),
            modifiers,
            inactive: inactive.map(|instance| self.describe(instance)).collect(),
            unclamped,
            minimum: self.minimum(entity, attribute),
            maximum: self.maximum(entity, attribute),
            current: self.current(entity, attribute)?,
        })
    }

    /// An attribute's `min` on this entity now, if it has one.
    pub fn minimum(&self, entity: Entity, attribute: AttributeId) -> Option<Num> {
        self.bound(entity, attribute, |attribute| attribute.min.as_ref())
    }

    /// An attribute's `max` on this entity now, if it has one: the full length of a health bar.
    pub fn maximum(&self, entity: Entity, attribute: AttributeId) -> Option<Num> {
        self.bound(entity, attribute, |attribute| attribute.max.as_ref())
    }

    fn bound(
        &self,
        entity: Entity,
        attribute: AttributeId,
        formula: impl FnOnce(&Attribute) -> Option<&Formula>,
    ) -> Option<Num> {
        let formula = formula(self.rules().tables().attributes.get(attribute)?)?;
        Some(own_formula(&self.state, self.state.index_of(entity)?, formula))
    }
}
