//! The description of a new entity.

use alloc::vec::Vec;

use super::{check_point, check_stored, known};
use crate::error::Error;
use crate::num::{Direction, Num, Point};
use crate::rules::tables::Tables;
use crate::vocabulary::{AbilityId, AttributeId, EffectId, Player, TagId, Team, UnitId};

/// A new entity, for [`World::spawn`](crate::World::spawn). What it adds comes after its unit's.
#[derive(Clone, Debug, Default, PartialEq)]
#[must_use]
pub struct Spawn {
    pub(crate) unit: Option<UnitId>,
    pub(crate) team: Team,
    pub(crate) player: Option<Player>,
    pub(crate) position: Option<Point>,
    pub(crate) facing: Direction,
    pub(crate) attributes: Vec<(AttributeId, Num)>,
    pub(crate) tags: Vec<TagId>,
    pub(crate) abilities: Vec<(AbilityId, Num)>,
    pub(crate) effects: Vec<EffectId>,
    pub(crate) user_data: u64,
    pub(crate) bot_off: bool,
}

impl Spawn {
    /// A neutral entity with no position, whose attributes are at their defaults.
    pub fn new() -> Self {
        Self::default()
    }

    /// An entity of a kind that the rules define.
    pub fn unit(unit: UnitId) -> Self {
        Self { unit: Some(unit), ..Self::default() }
    }

    /// Puts it on a team.
    pub fn team(mut self, team: Team) -> Self {
        self.team = team;
        self
    }

    /// Gives it to a player.
    pub fn player(mut self, player: Player) -> Self {
        self.player = Some(player);
        self
    }

    /// Gives it a position.
    pub fn at(mut self, position: impl Into<Point>) -> Self {
        self.position = Some(position.into());
        self
    }

    /// Turns it, counter-clockwise from +x.
    pub fn facing(mut self, degrees: impl Into<Num>) -> Self {
        self.facing = Direction::from_degrees(degrees.into());
        self
    }

    /// Starts an attribute's base at `value`, in place of its default.
    pub fn attribute(mut self, attribute: AttributeId, value: impl Into<Num>) -> Self {
        self.attributes.push((attribute, value.into()));
        self
    }

    /// Adds a loose tag.
    pub fn tag(mut self, tag: TagId) -> Self {
        self.tags.push(tag);
        self
    }

    /// Grants an ability at level 1, under the default key.
    pub fn ability(self, ability: AbilityId) -> Self {
        self.ability_at(ability, Num::ONE)
    }

    /// Grants an ability at a level, under the default key.
    pub fn ability_at(mut self, ability: AbilityId, level: impl Into<Num>) -> Self {
        self.abilities.push((ability, level.into()));
        self
    }

    /// Adds a starting effect, which stays through death.
    pub fn effect(mut self, effect: EffectId) -> Self {
        self.effects.push(effect);
        self
    }

    /// Keeps a number of the game's own on it, such as its handle in an ECS. It is saved and
    /// checksummed, so it must be the same on every peer.
    pub fn user_data(mut self, data: u64) -> Self {
        self.user_data = data;
        self
    }

    /// Whether the unit's `bot`, if it has one, gives it orders. By default it does.
    pub fn bot(mut self, driving: bool) -> Self {
        self.bot_off = !driving;
        self
    }

    pub(crate) fn check(&self, rules: &Tables) -> Result<(), Error> {
        self.position.into_iter().try_for_each(check_point)?;
        self.unit.iter().try_for_each(|&unit| known(&rules.units, unit).map(drop))?;
        self.attributes.iter().try_for_each(|&(attribute, _)| check_stored(rules, attribute))?;
        self.tags.iter().try_for_each(|&tag| known(&rules.tags, tag).map(drop))?;
        self.abilities.iter().try_for_each(|&(id, _)| known(&rules.abilities, id).map(drop))?;
        self.effects.iter().try_for_each(|&effect| known(&rules.effects, effect).map(drop))
    }
}
