//! Shapes, walls and the spatial index. It knows nothing of abilities.

mod bounds;
mod detour;
mod index;
mod nav;
mod shape;
mod slide;
mod wall;
mod wall_grid;

pub(crate) use bounds::{Bounds, Strip};
pub(crate) use detour::detour;
pub(crate) use index::{Entry, Exclusions, Nearest, Ranking, SpatialIndex, TeamFilter};
pub(crate) use nav::{Field, NavMesh, Obstacle, Search};
pub(crate) use shape::{sweep, touches_cone, touches_line};
pub(crate) use slide::{Contact, Deflection, slide};
pub use wall::Wall;
pub(crate) use wall::{Walls, stop_short_of};

#[cfg(test)]
mod tests;
