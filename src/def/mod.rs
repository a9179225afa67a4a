//! Definitions as designers write them, for games that build rules in code.
//!
//! Each struct here is one table of the rules language, and each field is one of its keys. Start
//! from `default()` and set what you need. Nothing is checked until the definitions are compiled
//! into [`Rules`](crate::Rules).
//!
//! Every struct works with serde, under the keys that files use. A format that parses decimals
//! into floats keeps only their first 15 digits; the loaders of `Rules` read them as typed.

// Without `std` and a text format no file can be read, so the code for files is unused.
#![cfg_attr(not(all(feature = "std", any(feature = "toml", feature = "json"))), allow(dead_code))]

// Text becomes a `Node` tree in a `Document`, whatever its format. `record!` describes a table
// once, and from that come reading it from a tree, writing it back, and its schema.

mod assign;
mod bytes;
mod choice;
mod data;
mod document;
#[cfg(feature = "std")]
mod files;
mod format;
#[cfg(any(feature = "toml", feature = "json"))]
mod given_files;
mod layout;
mod members;
mod name;
mod node;
mod record;
#[cfg(feature = "schema")]
mod schema;
mod serial;
mod shape;
mod sheet_files;
mod types;
mod written;

pub use crate::vocabulary::Tracked;
pub(crate) use assign::{Assignment, parse_path};
pub(crate) use bytes::{decode, encode};
pub(crate) use choice::{Choice, choice};
pub(crate) use data::{Data, Spelling, mismatch};
pub(crate) use document::Document;
#[cfg(any(feature = "std", feature = "toml", feature = "json"))]
pub(crate) use document::Layer;
#[cfg(feature = "std")]
pub use files::{source_files, source_text};
pub(crate) use format::Format;
#[cfg(any(feature = "toml", feature = "json"))]
pub(crate) use given_files::GivenFiles;
pub(crate) use layout::Layout;
pub(crate) use name::{check_name, to_nfc};
pub(crate) use node::{Entry, Node, Table, Value};
pub(crate) use record::{Record, read_into, record, write_into};
#[cfg(feature = "schema")]
pub(crate) use schema::json_schema;
pub(crate) use serial::{deserialize, read_alone, serialize, with_serde};
pub(crate) use shape::{Field, Shape};
pub(crate) use types::Hop;
pub use types::{
    Ability, Absorb, Action, AssetGroup, AssetRange, Attribute, Aura, Blocks, Bot, BotPriority,
    BotTarget, Buffer, CastStage, Cause, Channel, Commit, Conversion, Cue, Cues, DamageType,
    Definitions, Effect, Expire, Formula, Game, Hits, Hold, Intercept, InterceptKind, LastOf,
    Limits, MaxChange, Measure, Modifier, Offset, Place, Projectile, Push, Recipients, Refresh,
    Relation, Role, Route, Selector, Sheet, StackBy, Stacking, Tagged, Target, TargetKind, Trigger,
    TriggerKind, Unit, UnitWall,
};
pub(crate) use written::{NOTES, file_shape, inherits};
