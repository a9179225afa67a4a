//! Handles to entities, and whose side they are on.

use core::fmt;
use core::num::NonZeroU32;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

/// A handle to an entity. Handles sort in entity order.
///
/// A stale handle names nobody. Its stamp comes from the entity's birth, so a handle to a summon
/// that was only predicted does not name the unit that really took its index.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Entity {
    index: u32,
    stamp: NonZeroU32,
}

impl Entity {
    pub(crate) const fn new(index: u32, stamp: NonZeroU32) -> Self {
        Self { index, stamp }
    }

    /// Its place in entity order. A later entity may take the index once this one is despawned.
    pub const fn index(self) -> u32 {
        self.index
    }

    pub(crate) const fn stamp(self) -> NonZeroU32 {
        self.stamp
    }

    /// The handle as a number that is never 0, and is the same on every peer.
    pub const fn to_bits(self) -> u64 {
        (self.stamp.get() as u64) << 32 | self.index as u64
    }

    /// The handle that gave `bits`, or `None` if no handle could have.
    pub fn from_bits(bits: u64) -> Option<Self> {
        NonZeroU32::new((bits >> 32) as u32).map(|stamp| Self::new(bits as u32, stamp))
    }
}

/// As its [bits](Entity::to_bits), so that a game can save the handles that it keeps.
impl Serialize for Entity {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.to_bits().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Entity {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::from_bits(u64::deserialize(deserializer)?)
            .ok_or_else(|| de::Error::custom("no entity has these bits"))
    }
}

impl fmt::Debug for Entity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#{}:{:08x}", self.index, self.stamp)
    }
}

impl fmt::Display for Entity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#{}", self.index)
    }
}

/// A player's number, from 0.
pub type Player = u16;

/// A team's number. Team 0 is neutral.
pub type Team = u16;
