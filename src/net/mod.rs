//! Multiplayer sessions and replays.
//!
//! A [`Simulation`] is run by one [`Input`] for each tick. A [`Recorder`] writes those down, and a
//! [`Replay`] plays them back and finds where two runs first differ. With the feature `ggrs`, a
//! `Session` agrees on them with other peers, in lockstep or with rollback, and a `Spectator`
//! follows along.

mod simulation;

mod game;

mod replay;

#[cfg(feature = "ggrs")]
mod session;

pub use game::{Match, Networked};
pub use replay::{Divergence, Playback, Recorder, Replay, ReplayError};
#[cfg(feature = "ggrs")]
pub use session::{
    ConfirmedTick, Mismatch, Progress, Session, SessionError, SessionEvent, Settings, Spectator,
    Statistics, Transport, UdpTransport, sync_test,
};
pub use simulation::{Input, Simulation};

use alloc::vec::Vec;

/// Plain data as [postcard](https://postcard.jamesmunns.com/wire-format) bytes.
fn pack(value: &impl serde::Serialize) -> Vec<u8> {
    // It fails only for sequences of unknown length, and nothing here has one.
    postcard::to_allocvec(value).unwrap_or_default()
}

/// Reads what [`pack`] wrote, and nothing more.
fn unpack<'a, T: serde::Deserialize<'a>>(bytes: &'a [u8]) -> Option<T> {
    postcard::take_from_bytes(bytes).ok().and_then(|(value, rest)| rest.is_empty().then_some(value))
}
