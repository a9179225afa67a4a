//! Definitions, checked and compiled into immutable tables of dense ids.

mod builder;
mod canonical;
mod capacity;
mod columns;
mod compile;
mod declared;
mod expand;
mod expansion;
mod graph;
mod lints;
mod load;
mod notes;
mod rules_id;
mod script;
pub(crate) mod tables;
#[cfg(all(test, feature = "toml"))]
mod tests;
mod time_params;
mod value;
mod warnings;

use alloc::boxed::Box;
use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::fmt;

pub use builder::RulesBuilder;
pub(crate) use capacity::VALUE_LIMIT;
pub(crate) use compile::{AssetGroup, Compiler, Use, magnitude_use};
pub use expand::Reference;
pub(crate) use expand::{expand, references};
pub use expansion::Expansion;
pub(crate) use load::Additions;
pub(crate) use notes::placeholders;
pub use rules_id::RulesId;
pub use value::Value;

use crate::diagnostic::{Diagnostic, UnknownName};
use crate::vocabulary::{
    AbilityId, AttributeId, CooldownId, DamageId, EffectId, Id, Name, ProjectileId, Subject, TagId,
    UnitId,
};
use declared::Declarations;
use tables::Tables;

/// A game's rules, checked and compiled. They never change, and a clone shares them.
///
/// Ids mean something only to the rules that gave them. Within a kind they are in order of name,
/// but a tag's descendants follow it directly, and shared cooldown keys follow the abilities.
#[derive(Clone)]
pub struct Rules(Arc<Shared>);

struct Shared {
    tables: Tables,
    declarations: Declarations,
    bytes: Box<[u8]>,
    cues: BTreeMap<Name, CueSettings>,
    notes: notes::Notes,
    time_params: time_params::TimeParams,
    asset_groups: Vec<AssetGroup>,
    warnings: Vec<Diagnostic>,
    names_edition: bool,
}

/// What `[cues.Name]` tells presentation about a cue.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct CueSettings {
    /// Higher ones are kept when the budget runs out. Default 0.
    pub priority: i32,
    /// What it takes from the budget. Default 1.
    pub cost: u32,
    /// It is never shown on a predicted tick. Default false.
    pub confirmed: bool,
}

impl From<&crate::def::Cue> for CueSettings {
    fn from(cue: &crate::def::Cue) -> Self {
        Self { priority: cue.priority, cost: cue.cost, confirmed: cue.confirmed }
    }
}

impl Default for CueSettings {
    fn default() -> Self {
        Self::from(&crate::def::Cue::default())
    }
}

macro_rules! look_ups {
    ($($one:ident, $all:ident, $field:ident: $id:ty = $noun:literal;)*) => {$(
        #[doc = concat!("The ", $noun, " with this name.")]
        ///
        /// # Errors
        ///
        /// If there is none. The error suggests the nearest name.
        pub fn $one(&self, name: &str) -> Result<$id, UnknownName> {
            self.0.declarations.find(name)
        }

        #[doc = concat!("Every ", $noun, ", in order of id.")]
        pub fn $all(&self) -> impl ExactSizeIterator<Item = $id> + DoubleEndedIterator + Clone + use<> {
            (0..self.0.declarations.$field.len()).map(<$id>::at)
        }
    )*};
}

impl Rules {
    #[inline]
    pub(crate) fn tables(&self) -> &Tables {
        &self.0.tables
    }

    pub(crate) fn time_params(&self) -> &time_params::TimeParams {
        &self.0.time_params
    }

    /// A hash of the rules' names and meaning. Peers must agree on it.
    ///
    /// It is the same on every platform and in every later version. Layout does not change it:
    /// format, files, key order, comments, white space, quotes around numbers, the order of a set
    /// of names, most keys stated at their defaults, `[cues]`, asset groups, `game.external`, `meta`
    /// and `was`. Templates, sheets, patches and constants count as what they expand to.
    pub fn fingerprint(&self) -> u64 {
        self.tables().fingerprint
    }

    /// Ticks in a second.
    pub fn tick_rate(&self) -> u32 {
        self.tables().game.tick_rate
    }

    /// How long a tick lasts, rounded down to the nanosecond. It is for pacing the game's loop.
    pub fn tick_duration(&self) -> core::time::Duration {
        core::time::Duration::from_secs(1) / self.tick_rate()
    }

    /// The attribute that is `game.life`.
    pub fn life(&self) -> Option<AttributeId> {
        self.tables().game.life
    }

    /// The attribute that is `game.speed`.
    pub fn speed(&self) -> Option<AttributeId> {
        self.tables().game.speed
    }

    look_ups! {
        attribute, attributes, attributes: AttributeId = "attribute";
        tag, tags, tags: TagId = "tag or parent of tags";
        effect, effects, effects: EffectId = "effect";
        ability, abilities, abilities: AbilityId = "ability";
        cooldown, cooldowns, cooldowns: CooldownId = "ability's cooldown or shared key";
        damage_type, damage_types, damage: DamageId = "damage type";
        projectile, projectiles, projectiles: ProjectileId = "projectile";
        unit, units, units: UnitId = "unit";
    }

    /// The text of an id, or of a [`Name`] that these rules mention.
    pub fn name(&self, subject: impl Into<Subject>) -> Option<&str> {
        self.tables().text(subject.into())
    }

    /// The `calc` functions that formulas call and the game must supply, sorted.
    pub fn calcs(&self) -> impl ExactSizeIterator<Item = &str> {
        self.tables().calcs.iter().map(String::as_str)
    }

    /// How presentation should treat a cue. One that `[cues]` does not list has the defaults.
    pub fn cue_settings(&self, cue: Name) -> CueSettings {
        self.0.cues.get(&cue).copied().unwrap_or_default()
    }

    pub(crate) fn asset_groups(&self) -> &[AssetGroup] {
        &self.0.asset_groups
    }

    /// Whether their text states `game.edition`. Rules that do not are edition 1.
    ///
    /// Bytes and definitions built in code state only an edition that is not 1.
    pub fn names_edition(&self) -> bool {
        self.0.names_edition
    }

    /// What is valid but probably a mistake, in order of file and line.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.0.warnings
    }
}

impl fmt::Debug for Rules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Rules({:016x})", self.fingerprint())
    }
}
