//! The number, geometry and chance. All of it is integer arithmetic, pinned by golden values.

pub(crate) mod chance;
mod number;
mod point;
mod power;
mod serial;

pub use chance::Stream;
pub use number::{Num, ParseNumError};
pub use point::Point;
