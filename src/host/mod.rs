//! What the game supplies, and the read-only view that it gets.

mod game;

mod placing;
mod situation;
mod status;
mod systems;
mod ties;
mod turn;
mod view;

pub use game::{Calc, Game, Hook, Outbox, Site, Stance};
pub use situation::Situation;
pub use status::{
    ActiveCue, ActiveEffect, CastPhase, CastStatus, CueOwner, ProjectileStatus, Timer,
};
pub use systems::{Access, Anchor, Phase, System, Systems};
pub(crate) use turn::Edit;
pub use turn::Turn;
pub use view::View;
