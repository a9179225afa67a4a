//! Projectiles.

mod flight;
mod launch;

pub(crate) use flight::fly_projectiles;
pub(crate) use launch::launch_projectile;

#[derive(Clone, Debug, Default)]
pub(super) struct Scratch {
    flying: Vec<u64>,
}
