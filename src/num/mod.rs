//! The number, geometry and chance. All of it is integer arithmetic, pinned by golden values.

pub(crate) mod chance;
mod direction;
mod grid;
mod number;
mod operators;
mod point;
mod power;
mod serial;
mod shape;
mod text;
mod wall;

pub use chance::Stream;
pub(crate) use direction::Direction;
pub(crate) use grid::Grid;
pub use number::Num;
pub use point::Point;
pub(crate) use shape::{in_cone, in_line, sweep};
pub use text::ParseNumError;
pub use wall::Wall;
pub(crate) use wall::Walls;

#[cfg(test)]
mod tests;
