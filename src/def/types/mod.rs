//! The tables of the rules language. Their doc comments are also the schema's descriptions.

mod ability;
mod action;
mod assets;
mod effect;
mod game;
mod listener;
mod space;
mod text;
mod unit;
mod walk;

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::string::String;

pub use ability::{Ability, Buffer, CastStage, Channel, Commit, Hold, Target, TargetKind};
pub use action::{Action, LastOf, Tagged};
pub use assets::{AssetGroup, AssetRange};
pub use effect::{Absorb, Aura, Cues, Effect, Expire, Modifier, Refresh, StackBy, Stacking};
pub use game::{Attribute, Cue, DamageType, Definitions, Game, Limits, MaxChange, Measure, Sheet};
pub use listener::{Cause, Conversion, Intercept, InterceptKind, Trigger, TriggerKind};
pub use space::{Offset, Place, Push, Recipients, Relation, Route, Selector};
pub(crate) use text::Hop;
pub use text::{Formula, Role};
pub use unit::{Blocks, Bot, BotPriority, BotTarget, Hits, Projectile, Unit, UnitWall};

type Names = BTreeSet<String>;
type ByName<T> = BTreeMap<String, T>;
