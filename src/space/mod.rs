//! Shapes, walls and the spatial index. It knows nothing of abilities.

mod detour;
mod grid;
mod shape;
mod wall;

pub(crate) use detour::detour;
pub(crate) use grid::Grid;
pub(crate) use shape::{sweep, touches_cone, touches_line};
pub use wall::Wall;
pub(crate) use wall::Walls;

#[cfg(test)]
mod tests;
