//! The README and each page under `docs` that has Rust in it, so that it runs as doctests.

#[doc = include_str!("../README.md")]
mod readme {}

#[doc = include_str!("../docs/determinism.md")]
mod determinism {}

#[doc = include_str!("../docs/linking.md")]
mod linking {}

#[cfg(feature = "session")]
#[doc = include_str!("../docs/networking.md")]
mod networking {}

#[doc = include_str!("../docs/presentation.md")]
mod presentation {}

#[cfg(feature = "relay")]
#[doc = include_str!("../docs/relay.md")]
mod relay {}

#[doc = include_str!("../docs/replays.md")]
mod replays {}

#[doc = include_str!("../docs/scenarios.md")]
mod scenarios {}

#[doc = include_str!("../docs/rules/templates.md")]
mod templates {}

#[doc = include_str!("../docs/tooltips.md")]
mod tooltips {}

#[cfg(feature = "session")]
#[doc = include_str!("../docs/tutorial.md")]
mod tutorial {}
