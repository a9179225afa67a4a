//! Shapes, walls and the spatial index. It knows nothing of abilities.

mod bounds;
mod detour;
mod index;
mod nav;
mod shape;
mod wall;

pub(crate) use bounds::{Bounds, Strip};
pub(crate) use detour::detour;
pub(crate) use index::{Entry, Exclusions, Nearest, Ranking, SpatialIndex, TeamFilter};
pub(crate) use shape::{sweep, touches_cone, touches_line};
pub(crate) use nav::{Field, NavMesh, Obstacle, Search};
pub use wall::Wall;
pub(crate) use wall::Walls;

#[cfg(test)]
mod tests;
