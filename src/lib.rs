//! A deterministic, data-driven gameplay ability system for lockstep and rollback games.
//!
//! Designers declare attributes, effects and abilities as [`Rules`]. A [`World`] runs them, tick by
//! tick, and worlds that get the same commands agree bit for bit on any platform.
//!
//! ```
//! use lockcast::{Order, Rules, Spawn, World};
//!
//! let rules = Rules::from_toml(r#"
//!     game.edition = 2
//!     game.life = "Health"
//!     attributes.Health.default = 100
//!     abilities.Jab = { target = { kind = "entity" }, on_release = { damage = 10 } }
//! "#)?;
//! let (jab, health) = (rules.ability("Jab")?, rules.attribute("Health")?);
//!
//! let mut world = World::new(rules, 7);
//! let hero = world.spawn(Spawn::new().ability(jab))?;
//! let rat = world.spawn(Spawn::new())?;
//!
//! world.submit(Order::activate(hero, jab).at(rat))?;
//! world.step()?;
//! assert_eq!(world.current(rat, health), Some(90.into()));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | To | Start at |
//! |---|---|
//! | Load rules, or build them in code | [`Rules`], [`def`] |
//! | Change a world | [`Spawn`], [`Order`], [`Action`] |
//! | Read one | [`View`], [`Event`], [`World::action_bar`] |
//! | Bring in your own code | [`Game`], [`System`] |
//! | Play sights and sounds, draw between ticks, and load assets | [`present`] |
//! | Roll back, and save | [`World::checkpoint`], [`World::snapshot`] |
//! | Play with others, and record it | [`net`] |
//! | Log events, or chart a match | [`inspect`] |
//! | Test rules, and your game's determinism | [`scenario`], [`Checker`] |
//!
//! The tutorial and the reference for the rules language are in the package's `docs` folder.
//!
//! # Features
//!
//! | Feature | Adds |
//! |---|---|
//! | `std` (default) | Files and folders. Without it the crate is `no_std` with `alloc` |
//! | `toml` (default), `json` | Rules and scenarios in that format |
//! | `session` | Sessions on a mesh. `ggrs` is another name for it |
//! | `relay` | Sessions through a relay, and the relay itself |
//! | `schema` | The JSON Schema of the rules |
//! | `cli` | The `lockcast` command, and all of the above |
//!
//! No feature changes a result.
//!
//! # Other crates in this API
//!
//! There are two: `serde` 1, whose traits the definitions, numbers, points and entities implement,
//! and `fixed` 1, whose `I32F32` converts to and from [`Num`].

#![cfg_attr(not(any(feature = "std", test)), no_std)]
#![forbid(unsafe_code)]
#![deny(clippy::float_arithmetic)]

extern crate alloc;

// Each module uses only those above it, except that `rules` and `sim` call the `verbs`.
mod num;

mod space;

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

mod sim;

mod verbs;

mod snapshot;

mod world;

pub mod present;

pub mod net;

mod checker;

pub mod scenario;

pub mod inspect;

#[cfg(all(doctest, feature = "std", feature = "toml"))]
mod pages;

pub use checker::{Check, CheckError, Checker, Desync};
pub use command::{Action, Command, Order, Spawn};
pub use diagnostic::{Code, Diagnostic, LoadError, Location, UnknownName};
pub use error::Error;
pub use host::{
    Access, ActiveCue, ActiveEffect, Anchor, Calc, CastPhase, CastStatus, CueOwner, Game, Hook,
    Outbox, Phase, ProjectileStatus, Site, Situation, Stance, System, Systems, Timer, Turn, View,
};
pub use num::{Num, ParseNumError, Point, Stream};
pub use rules::{CueSettings, Expansion, Reference, Rules, RulesBuilder, RulesId, Value};
pub use scenario::Scenario;
pub use sim::{AbilityStatus, Decision, Explanation, HeldModifier, Hit, HitIntercept, Verdict};
pub use snapshot::{
    Difference, MigrationChange, MigrationReport, SIMULATION_VERSION, SnapshotError, SnapshotHeader,
};
pub use space::Wall;
pub use state::{Checkpoint, Event};
pub use vocabulary::{
    AbilityId, AttributeId, CooldownId, CuePhase, DamageId, EffectId, Entity, EventKind, Limit,
    Name, Operation, Player, ProjectileId, Reason, Reasons, Subject, TagId, Team, Tick, UnitId,
};
pub use world::{Capacity, FoundPath, RayHit, World};
