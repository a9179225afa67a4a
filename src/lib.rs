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

mod error;

mod codec;

mod command;

mod state;

mod host;

mod systems;

mod sync;

mod world;

pub mod present;

pub mod net;

mod checker;

pub mod scenario;

pub use checker::{Check, CheckError, Checker, Desync};
pub use command::{Action, Command, Order, Spawn};
pub use diagnostic::{Code, Diagnostic, LoadError, Location, UnknownName};
pub use error::Error;
pub use host::{
    Access, ActiveCue, ActiveEffect, Anchor, Calc, CastPhase, CastStatus, CueOwner, Game, Hook,
    Outbox, Phase, ProjectileStatus, Site, Situation, Stance, System, Systems, Timer, Turn, View,
};
pub use num::{Num, ParseNumError, Point, Stream, Wall};
pub use rules::{CueSettings, Rules, RulesBuilder};
pub use scenario::Scenario;
pub use state::{Checkpoint, Event};
pub use sync::{
    Difference, MigrationChange, MigrationReport, SIMULATION_VERSION, SnapshotError, SnapshotHeader,
};
pub use systems::{AbilityStatus, Explanation, HeldModifier, Hit, HitIntercept, Outcome, Verdict};
pub use vocabulary::{
    AbilityId, AttributeId, CooldownId, CuePhase, DamageId, EffectId, Entity, EventKind, Limit,
    Name, Operation, Player, ProjectileId, Reason, Reasons, Subject, TagId, Team, Tick, UnitId,
};
pub use world::{Capacity, World};
