//! Sights and sounds: cue instances, their lifetimes and their budget.
//!
//! A [`Stage`] reads the cues of each tick from a world that it cannot change, and plays each
//! through the [`Cue`] that the game's factory makes. A world without a stage pays nothing for it.

mod cue;
mod instances;
mod looping;
mod stage;
mod timeline;

pub use cue::{Cue, Dispatch, Ending};
pub use stage::Stage;
