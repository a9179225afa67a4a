//! Cues and smooth motion that survive a rollback.

mod cues;
mod motion;
