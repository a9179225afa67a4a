#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

mod adapter;
mod packet;

use std::fmt::Debug;
use std::hash::Hash;
use std::marker::PhantomData;

use lockcast::Player;
use lockcast::net::Mismatch;

pub use adapter::Adapter;
pub use ggrs;
pub use packet::Packet;

/// The GGRS configuration for peers whose addresses are of type `A`.
///
/// It predicts that a player does nothing. Repeating the last input would cast again.
#[derive(Debug)]
pub struct Config<A>(PhantomData<A>);

impl<A: Clone + Eq + Hash + Debug + Send + Sync + 'static> ggrs::Config for Config<A> {
    type Input = Packet;
    type InputPredictor = ggrs::PredictDefault;
    /// The adapter keeps the checkpoints.
    type State = ();
    type Address = A;
}

/// Why an adapter cannot go on, or take an order.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A peer is set up for another match. GGRS's handshake does not look, so this comes from that
    /// player's first input.
    #[error("player {player} has {cause}")]
    #[non_exhaustive]
    Mismatch {
        /// Whose peer.
        player: Player,
        /// What differs.
        cause: Mismatch,
    },
    /// The adapter was given a player that the match does not have.
    #[error("the match has no player {0}")]
    NoSuchPlayer(usize),
    /// A message is over 64,000 bytes.
    #[error("a message of {0} bytes is too long")]
    TooLarge(usize),
    /// A megabyte of orders is waiting to be sent.
    #[error("too many orders are waiting to be sent")]
    Backlog,
    /// The world refused an order, or could not run a tick or go back to one.
    #[error(transparent)]
    World(#[from] lockcast::Error),
    /// GGRS refused a call.
    #[error(transparent)]
    Ggrs(#[from] ggrs::GgrsError),
}
