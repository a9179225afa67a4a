//! Fuzz targets for all that lockcast parses.
//!
//! Each target has `run`, which takes one input, and `seeds`, which makes inputs of the project's
//! own files. An input leaves out the hashes and lengths that guard its format, and `run` adds
//! them, so that mutations reach the checks behind. Whatever loads is then played.

mod exercise;
mod framing;
mod samples;

pub mod datagram;
pub mod formula;
pub mod order;
pub mod patch;
pub mod relay;
pub mod replay;
pub mod rules_bytes;
pub mod rules_text;
pub mod sheet;
pub mod snapshot;
