#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

mod assets;
mod cues;
mod erased;
mod link;
mod messages;
mod mirror;
mod plugin;
mod rules;
mod sim;

pub use assets::{AssetFocus, GroupChanged, SimAssets};
#[cfg(feature = "ggrs")]
pub use bevy_ggrs;
pub use cues::{CueChanged, Fading, SimCue};
#[cfg(feature = "relay")]
pub use link::Lobby;
#[cfg(feature = "ggrs")]
pub use link::{GgrsConfig, LockcastGgrsPlugin};
pub use link::{Link, LinkStatus};
pub use lockcast;
#[cfg(feature = "relay")]
pub use messages::SimSessionEvent;
pub use messages::{SendMessage, SendOrder, SimEvent};
pub use mirror::{Dead, Hidden, Plane, SimEntities, SimEntity, SimProjectile};
pub use plugin::{LockcastPlugin, LockcastSystems};
pub use rules::{RulesChanged, RulesFile, RulesStatus};
pub use sim::Sim;

/// What most games use. It leaves out `lockcast::Spawn`, since Bevy has a `Spawn` too.
pub mod prelude {
    pub use lockcast::{EventKind, Num, Order, Point, Rules};

    pub use crate::{
        AssetFocus, CueChanged, Dead, Fading, Hidden, Link, LinkStatus, LockcastPlugin, Plane,
        RulesChanged, RulesStatus, SendOrder, Sim, SimAssets, SimCue, SimEntities, SimEntity,
        SimEvent, SimProjectile, lockcast,
    };
}
