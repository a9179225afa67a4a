//! Asset groups, which only presentation reads.

use alloc::string::String;
use alloc::vec::Vec;

use super::{Formula, Names};
use crate::def::record;

record! {
    /// Assets that are loaded and dropped together. None of it touches the simulation.
    pub struct AssetGroup {
        /// What the game is asked to read, in order.
        assets: Vec<String>,
        /// What it takes from the memory budget. Default 0.
        size: u64,
        /// Higher ones are kept when the budget runs out. Default 0.
        priority: i32,
        /// It is wanted while the camera is near a point.
        near: Option<AssetRange>,
        /// It is wanted while the camera is in the box between these two corners.
        inside as "box": Option<[[Formula; 2]; 2]>,
        /// Cues that need it, as if each named it in `asset_groups`.
        cues: Names,
        /// Abilities that need it, likewise.
        abilities: Names,
        /// Units that need it, likewise.
        units: Names,
    }

    /// A circle round a point.
    pub struct AssetRange {
        /// Its centre.
        point: [Formula; 2] where required,
        /// The group is wanted within this distance, and then kept until 1.25 times as far.
        distance: Formula where required,
    }
}
