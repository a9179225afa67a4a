//! Sights and sounds: cues, smooth motion, and the assets that they need.
//!
//! Everything here reads a world that it cannot change, and a world pays nothing for what is not
//! used.
//!
//! | To | Use |
//! |---|---|
//! | Play cues through your own [`Cue`] type | [`Stage`] |
//! | Take cues as plain values, on any thread | [`CueFeed`] |
//! | Draw entities and projectiles between ticks | [`Motion`] |
//! | Load and drop assets within a budget | [`AssetGroups`] |

mod assets;
mod cue;
mod director;
mod feed;
mod instances;
mod looping;
mod motion;
mod stage;
mod timeline;

pub use assets::{AssetGroups, AssetRead, GroupChange, GroupFailure, GroupStatus, QueuedFor};
pub use cue::{Cue, Dispatch, Ending};
pub use feed::{CueChange, CueFeed, CueId, CueStep};
pub use motion::{Motion, Pose};
pub use stage::Stage;
