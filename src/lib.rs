//! A deterministic, data-driven gameplay ability system for lockstep and rollback games.

#![cfg_attr(not(any(feature = "std", test)), no_std)]
#![forbid(unsafe_code)]
#![deny(clippy::float_arithmetic)]

extern crate alloc;

// Each module uses only those above it.
mod num;

mod vocabulary;

mod diagnostic;

mod formula;

pub mod def;

mod rules;

pub use diagnostic::{Code, Diagnostic, LoadError, Location, UnknownName};
pub use num::{Num, ParseNumError, Point, Stream, Wall};
pub use rules::{CueSettings, Rules, RulesBuilder};
pub use vocabulary::{
    AbilityId, AttributeId, CooldownId, CuePhase, DamageId, EffectId, Entity, EventKind, Limit,
    Name, Operation, Player, ProjectileId, Reason, Reasons, Subject, TagId, Team, Tick, UnitId,
};
