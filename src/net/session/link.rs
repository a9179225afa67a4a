//! What a session needs of a way to reach the other players.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::outbox::Outbox;
use super::spectator_feed::SpectatorFeeds;
use super::turn::RawInput;
use super::{Seat, SessionError, SessionEvent};
use crate::net::Transport;
use crate::net::frame_queue::Frame;
use crate::net::mesh::Mesh;
#[cfg(feature = "relay")]
use crate::net::relay::RelayClient;
use crate::vocabulary::{Player, Tick};

/// The part of a session that its link shares.
pub(in crate::net) struct Local<A> {
    pub player: Player,
    pub first_tick: Tick,
    /// How many frames have run, how many of those are confirmed, and how many the match has.
    pub frames: Frame,
    pub confirmed: Frame,
    pub end: Frame,
    pub delay: Frame,
    pub window: Frame,
    pub tick_time: Duration,
    pub outbox: Outbox,
    pub events: Vec<SessionEvent<A>>,
    pub spectators: SpectatorFeeds<A>,
}

impl<A> Local<A> {
    /// The tick that a frame runs.
    pub(in crate::net) fn tick_of(&self, frame: Frame) -> Tick {
        self.first_tick.saturating_add(frame).saturating_add(1)
    }
}

/// How many ticks cover this much time.
pub(in crate::net) fn ticks_in(time: Duration, tick_time: Duration) -> Frame {
    time.as_micros().div_ceil(tick_time.as_micros().max(1)).try_into().unwrap_or(Frame::MAX)
}

/// How long a player may be silent and still count as present.
pub(in crate::net) fn quiet_after(timeout: Duration) -> Duration {
    timeout / 4
}

/// More than half of the other players can kick one, but never one player alone.
pub(in crate::net) fn kick_passes(votes: usize, other_players: usize) -> bool {
    votes >= 2 && 2 * votes > other_players
}

/// A simulation just after a confirmed frame, for one who has to catch up.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(in crate::net) struct SavedState {
    pub frames: Frame,
    pub checksum: u64,
    pub snapshot: Vec<u8>,
    pub saved: Vec<u8>,
}

/// Something that a player asks of the rest, which waits for no tick.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(in crate::net) enum Request {
    Chat(Vec<u8>),
    Pause(bool),
    Kick(Player),
}

/// Gets every player's turns to every other, and judges who is in the match. It never sees the
/// simulation.
#[allow(unused_variables, reason = "the names document the defaults' parameters")]
pub(in crate::net) trait Link<T: Transport> {
    fn receive(
        &mut self,
        transport: &mut T,
        now: Duration,
        local: &mut Local<T::Address>,
    ) -> Result<(), SessionError>;

    fn flush(&mut self, transport: &mut T, now: Duration, local: &Local<T::Address>);

    /// Says goodbye, without waiting for an answer.
    fn leave(&mut self, transport: &mut T, local: &Local<T::Address>);

    fn is_started(&self) -> bool;

    fn is_paused(&self) -> bool;

    fn seats(&self) -> Vec<Seat>;

    fn request(
        &mut self,
        request: Request,
        local: &mut Local<T::Address>,
    ) -> Result<(), SessionError>;

    /// The first frame that an order given now can be for.
    fn earliest_frame(&self, local: &Local<T::Address>) -> Frame;

    /// The input delay that would just hide the network's.
    fn delay_needed(&self, tick_time: Duration) -> Frame;

    /// Called once in a tick's time. Gives how many new frames to run, if the window allows.
    fn pace(&mut self, local: &mut Local<T::Address>) -> Frame;

    /// How many frames' inputs can no longer change.
    fn final_frames(&self) -> Frame;

    /// A frame's input, or the best guess at it.
    fn input(&self, frame: Frame, local: &Local<T::Address>) -> RawInput;

    /// Takes the checksum of the next confirmed frame.
    fn confirm(&mut self, checksum: u64);

    /// How many frames have checksums that the others agree with.
    fn verified(&self) -> Frame;

    /// With every frame confirmed: whether nobody needs anything more from this peer.
    fn is_finished(&self, local: &Local<T::Address>) -> bool;

    /// Whether another player needs this one's state.
    fn wants_state(&self) -> bool {
        false
    }

    fn give_state(&mut self, state: SavedState) {}

    /// A state to jump to. [`loaded`](Self::loaded) must follow.
    fn take_state(&mut self) -> Option<SavedState> {
        None
    }

    /// Takes the count of frames that was jumped to, or why the state did not load.
    fn loaded(&mut self, outcome: Result<Frame, SessionError>) -> Result<(), SessionError> {
        outcome.map(drop)
    }

    /// Whether the simulation is of no use until a state has been loaded.
    fn awaits_state(&self) -> bool {
        false
    }
}

/// Not a boxed trait, so that a session is `Send` whenever its parts are.
pub(super) enum AnyLink<T: Transport> {
    Mesh(Box<Mesh<T::Address>>),
    #[cfg(feature = "relay")]
    Relay(Box<RelayClient<T::Address>>),
}

impl<T: Transport> AnyLink<T> {
    pub(super) fn get(&self) -> &dyn Link<T> {
        match self {
            Self::Mesh(mesh) => &**mesh,
            #[cfg(feature = "relay")]
            Self::Relay(client) => &**client,
        }
    }

    pub(super) fn get_mut(&mut self) -> &mut dyn Link<T> {
        match self {
            Self::Mesh(mesh) => &mut **mesh,
            #[cfg(feature = "relay")]
            Self::Relay(client) => &mut **client,
        }
    }
}
