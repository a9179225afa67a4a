//! lockcast as a C library. `include/lockcast.h` and the raw half of the .NET package are written
//! from this source, comments included, by `cargo run -p lockcast-c --example generate`.
//!
//! # Safety
//!
//! Every function has the same contract with its caller, which the header states too:
//!
//! - A pointer is null, or is aligned and points to a live value of its type for the whole call.
//!   With a count or a capacity, it points to that many. Text ends in a NUL.
//! - What a call writes to overlaps none of its other arguments.
//! - A handle is freed once, and is not used afterwards.
//! - A callback returns, and keeps none of its arguments.
//!
//! That is all that `Option<&T>` needs, so most functions have no `unsafe` of their own. The rest
//! go through `boundary`. An enum that C writes arrives as a `MaybeUninit`, and is checked.
//!
//! A handle is never `&mut`, which a callback could alias: what changes is behind a lock. The line
//! `cbindgen:changes=world` in a comment makes that argument a pointer to non-`const` in the header.

mod boundary;
mod command;
mod event;
mod game;
mod kinds;
mod net;
mod num;
mod present;
mod rules;
mod scenario;
mod vocabulary;
mod world;
