//! Replays and sessions.

mod events;
mod recorder;
mod replay;
mod session;
mod settings;
mod simulation;
mod transport;

pub(crate) use recorder::Recording;
pub(crate) use replay::Playing;
pub(crate) use session::Peer;
pub(crate) use simulation::HostedMatch;
