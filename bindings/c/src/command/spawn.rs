//! New entities.

use std::mem::MaybeUninit;

use lockcast as lc;

use super::with;
use crate::boundary::{Result, Status, answer, given, slice};
use crate::num::{Num, Point};
use crate::vocabulary::{AbilityId, AttributeId, EffectId, Entity, TagId, UnitId};
use crate::world::World;

/// An attribute, with a number.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct AttributeValue {
    /// Which attribute.
    pub attribute: AttributeId,
    /// How much.
    pub value: Num,
}

/// An ability, with the level at which it is held.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct AbilityLevel {
    /// Which ability.
    pub ability: AbilityId,
    /// Its level, which is usually 1.
    pub level: Num,
}

impl From<(lc::AttributeId, lc::Num)> for AttributeValue {
    fn from((attribute, value): (lc::AttributeId, lc::Num)) -> Self {
        Self { attribute: attribute.into(), value: value.into() }
    }
}

impl From<(lc::AbilityId, lc::Num)> for AbilityLevel {
    fn from((ability, level): (lc::AbilityId, lc::Num)) -> Self {
        Self { ability: ability.into(), level: level.into() }
    }
}

/// A new entity. All zeros is a neutral one with no position, whose attributes are at their
/// defaults. What it adds comes after its unit's.
#[repr(C)]
pub struct Spawn {
    /// Its kind, if it is one that the rules define.
    pub unit: UnitId,
    /// Its team. Team 0 is neutral.
    pub team: u16,
    pub has_player: bool,
    /// The player that it belongs to.
    pub player: u16,
    pub has_position: bool,
    /// Where it is.
    pub position: Point,
    /// Degrees counter-clockwise from +x.
    pub facing: Num,
    /// Keeps its unit's bot from giving it orders.
    pub bot_off: bool,
    /// A number of the game's own. It is saved and checksummed, so it cannot be an address.
    pub user_data: u64,
    /// Starting bases, in place of the defaults.
    pub attributes: *const AttributeValue,
    pub attribute_count: usize,
    /// Loose tags.
    pub tags: *const TagId,
    pub tag_count: usize,
    /// Abilities, under the default key.
    pub abilities: *const AbilityLevel,
    pub ability_count: usize,
    /// Starting effects, which stay through death.
    pub effects: *const EffectId,
    pub effect_count: usize,
}

impl Spawn {
    fn to_spawn(&self) -> Result<lc::Spawn> {
        // SAFETY: only C makes a spawn, and each of its pointers has as many as its count says.
        let (attributes, tags, abilities, effects) = unsafe {
            (
                slice(self.attributes, self.attribute_count, "attributes")?,
                slice(self.tags, self.tag_count, "tags")?,
                slice(self.abilities, self.ability_count, "abilities")?,
                slice(self.effects, self.effect_count, "effects")?,
            )
        };
        let mut spawn = self.unit.optional().map_or_else(lc::Spawn::new, lc::Spawn::unit);
        spawn =
            spawn.team(self.team).facing(self.facing).bot(!self.bot_off).user_data(self.user_data);
        spawn = with(spawn, self.has_player.then_some(self.player), lc::Spawn::player);
        spawn = with(spawn, self.has_position.then_some(self.position), lc::Spawn::at);
        for start in attributes {
            spawn = spawn.attribute(start.attribute.get()?, start.value);
        }
        for tag in tags {
            spawn = spawn.tag(tag.get()?);
        }
        for held in abilities {
            spawn = spawn.ability_at(held.ability.get()?, held.level);
        }
        for effect in effects {
            spawn = spawn.effect(effect.get()?);
        }
        Ok(spawn)
    }
}

/// Adds an entity at once.
/// cbindgen:changes=world
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_world_spawn(
    world: Option<&World>,
    spawn: Option<&Spawn>,
    out: Option<&mut MaybeUninit<Entity>>,
) -> Status {
    answer(out, || {
        let spawn = given(spawn, "spawn")?.to_spawn()?;
        given(world, "world")?.edit(|world, game| Ok(world.spawn_with(spawn, game)?.into()))
    })
}
