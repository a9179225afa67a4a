//! The integration tests, as one binary so that they link once.

#[cfg(all(feature = "std", feature = "toml", feature = "json"))]
mod authoring;
#[cfg(feature = "toml")]
mod capacity;
#[cfg(all(feature = "std", feature = "toml"))]
mod cases;
#[cfg(all(feature = "std", feature = "toml"))]
mod checker;
#[cfg(feature = "cli")]
mod cli;
#[cfg(all(feature = "std", feature = "toml"))]
mod definitions;
#[cfg(all(feature = "std", feature = "toml"))]
mod docs;
#[cfg(feature = "toml")]
mod explain;
#[cfg(feature = "toml")]
mod fairness;
#[cfg(all(feature = "toml", feature = "json"))]
mod golden;
#[cfg(all(feature = "toml", feature = "json"))]
mod inspect;
mod install;
#[cfg(all(feature = "std", feature = "toml"))]
mod layers;
#[cfg(all(feature = "std", feature = "toml"))]
mod net;
#[cfg(feature = "toml")]
mod present;
#[cfg(feature = "toml")]
mod present_assets;
#[cfg(feature = "toml")]
mod present_frames;
#[cfg(all(feature = "std", feature = "toml"))]
mod properties;
#[cfg(all(feature = "std", feature = "toml", feature = "json"))]
mod rules;
#[cfg(feature = "toml")]
mod saturation;
#[cfg(all(feature = "std", feature = "toml"))]
mod scenario;
#[cfg(feature = "toml")]
mod scenario_warnings;
#[cfg(all(feature = "std", feature = "toml"))]
mod snapshots;
#[cfg(feature = "toml")]
mod version1;
#[cfg(all(feature = "std", feature = "toml"))]
mod version2;
#[cfg(all(feature = "std", feature = "toml"))]
mod world;
