//! The number, points, angles and chance. All of it is integer arithmetic, pinned by golden values.

mod arithmetic;
pub(crate) mod chance;
mod direction;
mod exact;
mod number;
mod operators;
mod point;
mod power;
mod root;
mod serial;
mod text;

pub use chance::Stream;
pub(crate) use direction::Direction;
pub(crate) use exact::Exact;
pub use number::Num;
pub(crate) use number::divide_to_nearest;
pub use point::Point;
pub(crate) use point::Vector;
pub use text::ParseNumError;

#[cfg(test)]
pub(crate) mod tests;
