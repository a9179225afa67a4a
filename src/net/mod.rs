//! Multiplayer sessions and replays.
//!
//! A [`Simulation`] is run by one [`Input`] for each tick. A [`Recorder`] writes those down, and a
//! [`Replay`] plays them back and finds where two runs first differ.
//!
//! With the feature `session`, a `Session` agrees on the inputs with other peers, in lockstep or
//! with rollback. With `relay`, it can do that through a `Relay`. For other netcode there are the
//! parts that a session is made of: [`History`], [`MatchParams`] and [`HeldSteers`].

mod frame_queue;
mod game;
mod history;
mod params;
mod replay;
mod simulation;
mod steers;

#[cfg(feature = "session")]
mod mesh;
#[cfg(feature = "relay")]
mod relay;
#[cfg(feature = "session")]
mod session;
#[cfg(feature = "session")]
mod transport;

pub use game::{Match, Networked};
pub use history::{ConfirmedTick, History};
pub use params::{MatchParams, Mismatch};
#[cfg(feature = "relay")]
pub use relay::{Invite, InviteError, Relay, RelayEvent, RelaySettings};
pub use replay::{Divergence, Playback, Recorder, Replay, ReplayError};
#[cfg(feature = "session")]
pub use session::{
    DEFAULT_INPUT_DELAY, Presence, Progress, Seat, Session, SessionError, SessionEvent, Settings,
    Spectator, Statistics, Unplayed, sync_test,
};
pub use simulation::{Input, Simulation};
pub use steers::HeldSteers;
#[cfg(all(feature = "relay", not(target_family = "wasm")))]
pub use transport::{ClientAddress, RelaySockets, WebSocketTransport};
#[cfg(feature = "session")]
pub use transport::{Conditions, MemoryNetwork, MemoryTransport, Traffic, Transport, UdpTransport};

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
