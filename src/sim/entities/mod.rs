//! Entities: spawning, death and despawning.

mod departed;
mod life;
mod spawn;

pub(crate) use life::{despawn, die, end_effects_of_the_dead, end_lifetimes, revive};

use alloc::collections::VecDeque;
use alloc::vec::Vec;

pub(crate) use departed::forget_departed;
pub(crate) use spawn::{
    Summon, defer_instant, defer_landing, is_spawning, passives_wait, refresh_spawning,
    spawn_between_ticks, spawn_for_system, summon,
};

use crate::sim::{Sim, step};
use crate::state::rows::{Context, Identity};
use crate::vocabulary::{Entity, TagId, Team};

#[derive(Clone, Debug, Default)]
pub(super) struct Scratch {
    /// Those whose effects end when the queue is next empty, each with the depth of its death.
    deaths: VecDeque<(Entity, u32)>,
    /// The `bound` units that despawn then.
    orphans: VecDeque<Entity>,
    spawning: Option<spawn::Spawning>,
    expiring: Vec<u32>,
    named: Vec<Entity>,
    forgotten: Vec<Entity>,
}

impl Scratch {
    #[inline]
    pub(super) fn has_deaths(&self) -> bool {
        !self.deaths.is_empty() || !self.orphans.is_empty()
    }

    pub(super) fn is_spawning(&self) -> bool {
        self.spawning.is_some()
    }
}

pub(crate) fn set_loose_tag(
    sim: &mut Sim<'_>,
    entity: Entity,
    tag: TagId,
    held: bool,
    context: &Context,
) {
    step::run(sim, entity, context, |step| step.set_loose_tag(tag, held));
}

pub(crate) fn set_team(sim: &mut Sim<'_>, entity: Entity, team: Team) {
    sim.view.state.update(entity.index(), |identity: &mut Identity| identity.team = team);
}
