//! The compiled rules, as the simulation reads them.
//!
//! Every id in a table is in range, and every combination in it means something.

mod ability;
mod action;
mod arithmetic;
mod attribute;
mod catalog;
mod effect;
mod listener;
mod mask;
mod modifier;
mod plain;
mod switches;
mod unit;
mod usage;

use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;

use hashbrown::HashMap;

pub(crate) use crate::def::Blocks;
pub(crate) use ability::{Ability, Buffer, Channel, Commit, Delay, Targeting};
pub(crate) use action::{
    Action, Actions, Bindings, Place, Program, Relation, Script, Selector, Shape, To,
};
pub(crate) use arithmetic::RunningValue;
pub(crate) use attribute::{Attribute, Base, DamageType};
pub(crate) use catalog::{Catalog, Names};
pub(crate) use effect::{Absorb, Aura, Cues, Duration, Effect, Gate, Period, Refresh, Stacking};
pub(crate) use listener::{Conversion, Filter, Intercept, Trigger, TriggerEvent, Uses};
pub(crate) use mask::EffectMask;
pub(crate) use modifier::{Magnitude, Modifier, by_priority};
pub(crate) use plain::{Plain, PlainBounds};
pub use switches::SIMULATION_VERSION;
pub(crate) use switches::{Corrections, Edition, LATEST_EDITION};
pub(crate) use unit::{Bot, BotRule, BotTarget, Projectile, Unit, UnitWall};
pub(crate) use usage::Usage;

pub(crate) use crate::def::{Expire, InterceptKind, TargetKind};
use crate::formula::Formula;
use crate::num::Num;
use crate::vocabulary::{
    AbilityId, AttributeId, CooldownId, DamageId, EffectId, Id, ListenerId, Name, ProjectileId,
    SelectorId, Subject, TagId, UnitId,
};

#[derive(Debug)]
pub(crate) struct Tables {
    pub fingerprint: u64,
    pub edition: Edition,
    pub game: Settings,
    pub attributes: Catalog<AttributeId, Attribute>,
    /// Every attribute, each after all that its formulas read (its default too), else by name.
    pub attribute_order: Box<[AttributeId]>,
    /// Every tag and every parent of one, sorted by segments, so that a tag's descendants follow it.
    pub tags: Catalog<TagId, Tag>,
    pub damage: Catalog<DamageId, DamageType>,
    pub effects: Catalog<EffectId, Effect>,
    pub abilities: Catalog<AbilityId, Ability>,
    /// The abilities, then the shared keys.
    pub cooldowns: Names<CooldownId>,
    pub projectiles: Catalog<ProjectileId, Projectile>,
    pub units: Catalog<UnitId, Unit>,
    pub selectors: Catalog<SelectorId, Selector>,
    pub program: Program,
    pub usage: Usage,
    /// Named by path, such as `effects.Thorns.triggers[0]`.
    pub listeners: Names<ListenerId>,
    /// The text of every undeclared name that the rules mention.
    pub words: HashMap<Name, Box<str>>,
    /// The `calc` functions that the game must supply, sorted.
    pub calcs: Vec<String>,
    /// Whether any formula has a `calc`, a selector or a hop, and so may read beyond its own roles.
    pub reads_beyond_roles: bool,
    /// Whether any shield has a `priority`.
    pub ranks_shields: bool,
    /// Whether any aura has a formula that reads more of an entity than who it is.
    pub auras_read: bool,
    /// The path of each formula in which a constant saturated as it was compiled.
    pub saturated_constants: Vec<String>,
    /// The largest radius of any unit.
    pub widest_radius: Num,
}

/// The `game` table.
#[derive(Debug)]
pub(crate) struct Settings {
    pub tick_rate: u32,
    pub life: Option<AttributeId>,
    pub speed: Option<AttributeId>,
    pub turn_rate: Option<AttributeId>,
    pub measures_edges: bool,
    pub disabled_by: Box<[TagId]>,
    pub uncontrolled_by: Box<[TagId]>,
    pub untargetable_by: Box<[TagId]>,
    pub paused_by: Box<[TagId]>,
    pub visible_when: Option<Formula>,
    pub intercepts: Box<[Intercept]>,
    /// The mask of `intercepts`, which every entity has.
    pub mask: EffectMask,
    pub limits: Limits,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Limits {
    pub steps: u32,
    pub depth: u32,
    pub entities: u32,
    pub instances: u32,
    pub waiting: u32,
    /// One player's orders in a tick.
    pub orders: u32,
    pub candidates: u32,
    /// One unit's queued orders.
    pub queue: u32,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Tag {
    /// Its last descendant, or itself.
    pub last: TagId,
}

impl Tables {
    /// Whether a test for `wanted` matches `tag`.
    #[inline]
    pub(crate) fn tag_matches(&self, wanted: TagId, tag: TagId) -> bool {
        wanted <= tag && tag <= self.tags[wanted].last
    }

    /// Whether a test for any of `wanted` matches any of `tags`.
    pub(crate) fn any_tag_matches(&self, wanted: &[TagId], tags: &[TagId]) -> bool {
        wanted.iter().any(|&wanted| tags.iter().any(|&tag| self.tag_matches(wanted, tag)))
    }

    /// The most charges that an ability has, if nothing can change that.
    #[inline]
    pub(crate) fn constant_charges(&self, ability: AbilityId) -> Option<Num> {
        self.abilities[ability]
            .charges
            .constant()
            .filter(|_| !self.usage.intercepts(InterceptKind::Charges))
    }

    /// The signal that this cooldown is a count of, if it is no time.
    #[inline]
    pub(crate) fn counted_by(&self, cooldown: CooldownId) -> Option<Name> {
        self.usage
            .counted_cooldowns
            .then(|| self.abilities[self.ability_of(cooldown)?].cooldown_counts)?
    }

    /// The tags that describe a definition.
    pub(crate) fn tags_of(&self, subject: Subject) -> &[TagId] {
        match subject {
            Subject::Effect(id) => &self.effects[id].tags,
            Subject::Ability(id) => &self.abilities[id].tags,
            Subject::Damage(id) => &self.damage[id].tags,
            Subject::Unit(id) => &self.units[id].tags,
            _ => &[],
        }
    }

    /// The ability whose own cooldown this is, unless it is a shared key.
    pub(crate) fn ability_of(&self, cooldown: CooldownId) -> Option<AbilityId> {
        (cooldown.index() < self.abilities.len()).then(|| AbilityId::at(cooldown.index()))
    }

    /// The text of a name, if these rules have it.
    pub(crate) fn text(&self, subject: Subject) -> Option<&str> {
        match subject {
            Subject::Attribute(id) => self.attributes.names().text(id),
            Subject::Tag(id) => self.tags.names().text(id),
            Subject::Effect(id) => self.effects.names().text(id),
            Subject::Ability(id) => self.abilities.names().text(id),
            Subject::Cooldown(id) => self.cooldowns.text(id),
            Subject::Damage(id) => self.damage.names().text(id),
            Subject::Projectile(id) => self.projectiles.names().text(id),
            Subject::Unit(id) => self.units.names().text(id),
            Subject::Name(name) => self.words.get(&name).map(|text| &**text),
            Subject::Limit(limit) => Some(limit.code()),
        }
    }
}
