//! How a match gets its inputs: from this machine alone, through bevy_ggrs, or through a relay.

mod alone;
#[cfg(feature = "ggrs")]
mod ggrs;
#[cfg(feature = "relay")]
mod session;

use std::fmt;
use std::time::Duration;

use bevy::prelude::*;
use lockcast::{Order, Player, Tick};

use crate::erased::AnyMatch;
use crate::rules::message;
use crate::sim::Shown;
#[cfg(feature = "ggrs")]
pub use ggrs::{GgrsConfig, LockcastGgrsPlugin};
#[cfg(feature = "relay")]
pub use session::Lobby;

type Connect = Box<dyn FnOnce(AnyMatch, &mut World) -> Result<Box<dyn Driver>> + Send + Sync>;

/// A match that is yet to start, and who it is played with.
///
/// Give it to [`LockcastPlugin::link`](crate::LockcastPlugin::link), or insert it as a resource at
/// any time. Once the rules have loaded it becomes the [`Sim`](crate::Sim), in place of any other.
#[derive(Resource)]
#[must_use]
pub struct Link {
    pub(crate) players: Player,
    pub(crate) seed: u64,
    connect: Connect,
    add_plugins: fn(&mut App),
}

impl Link {
    fn new<D: Driver + 'static>(
        players: Player,
        connect: impl FnOnce(AnyMatch, &mut World) -> Result<D> + Send + Sync + 'static,
    ) -> Self {
        let connect: Connect = Box::new(|played, world| Ok(Box::new(connect(played, world)?)));
        Self { players, seed: 0, connect, add_plugins: |_| {} }
    }

    /// Sets the seed of the world's chance, on which peers must agree. It is 0 by default.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    pub(crate) fn add_plugins(&self, app: &mut App) {
        (self.add_plugins)(app);
    }

    pub(crate) fn connect(self, played: AnyMatch, world: &mut World) -> Result<Box<dyn Driver>> {
        (self.connect)(played, world)
    }
}

impl fmt::Debug for Link {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Link").field("players", &self.players).finish_non_exhaustive()
    }
}

/// How the match is going. It exists from when a [`Link`] is taken up.
#[derive(Resource, Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LinkStatus {
    /// No tick has run yet.
    Connecting,
    /// Ticks are running, as far as the peers allow.
    Playing,
    /// A player has paused it.
    Paused,
    /// The game [says](lockcast::net::Networked::is_over) that it is over.
    Finished,
    /// It cannot go on, for this reason.
    Failed(String),
}

impl LinkStatus {
    pub(crate) fn failed(error: &BevyError) -> Self {
        let message = message(error);
        error!("the match cannot go on: {message}");
        Self::Failed(message)
    }
}

/// A link that has its match.
pub(crate) trait Driver: std::any::Any + Send + Sync {
    fn played(&self) -> &AnyMatch;
    fn player(&self) -> Player;
    fn confirmed_tick(&self) -> Tick;
    fn send(&mut self, player: Player, order: &Order) -> Result;
    fn send_message(&mut self, bytes: &[u8]) -> Result;

    /// One frame's work, in which `due` ticks have come due. Gives the status, if it has news of it.
    fn run(
        &mut self,
        due: u32,
        now: Duration,
        shown: &mut Shown,
        commands: &mut Commands,
    ) -> Result<Option<LinkStatus>>;

    /// The match, if no peer has a copy of it.
    fn alone(&mut self) -> Option<&mut AnyMatch> {
        None
    }

    #[cfg(feature = "relay")]
    fn lobby(&mut self) -> Option<&mut dyn Lobby> {
        None
    }
}
