//! Projectiles.

mod flight;
mod launch;

use alloc::vec::Vec;

pub(crate) use flight::fly_projectiles;
pub(crate) use launch::launch_projectile;

use crate::vocabulary::Entity;

#[derive(Clone, Debug, Default)]
pub(super) struct Scratch {
    flying: Vec<u64>,
    /// Whom the projectile in hand has struck, in order.
    struck: Vec<Entity>,
}
