//! Work that follows a step at once. It is kept in a list, since recursing could overflow the stack.

use alloc::collections::VecDeque;

use super::effects;
use crate::sim::Sim;
use crate::state::rows::Cast;
use crate::vocabulary::{AbilityId, Entity};

#[derive(Clone, Copy, Debug)]
pub(super) enum FollowUp {
    /// The ability was gained or lost, or its level changed.
    Passives { entity: Entity, ability: AbilityId, gained: bool },
    /// The cast with this serial is over, and so is what it held on `carrier`.
    CastEnded { carrier: Entity, serial: u64 },
}

#[derive(Clone, Debug, Default)]
pub(super) struct Scratch {
    pending: VecDeque<FollowUp>,
    running: bool,
}

impl Scratch {
    pub(super) fn push(&mut self, follow_up: FollowUp) {
        self.pending.push_back(follow_up);
    }

    pub(super) fn push_cast_ended(&mut self, cast: &Cast) {
        let ended = |&carrier| FollowUp::CastEnded { carrier, serial: cast.serial };
        self.pending.extend(cast.carriers.iter().map(ended));
    }
}

/// Empties the list, unless a caller further up is already doing so.
pub(super) fn run(sim: &mut Sim<'_>) {
    if core::mem::replace(&mut sim.scratch.follow_ups.running, true) {
        return;
    }
    while let Some(follow_up) = sim.scratch.follow_ups.pending.pop_front() {
        match follow_up {
            FollowUp::Passives { entity, ability, gained } => {
                effects::update_passives(sim, entity, ability, gained)
            }
            FollowUp::CastEnded { carrier, serial } => {
                effects::end_cast_effects(sim, carrier, serial)
            }
        }
    }
    sim.scratch.follow_ups.running = false;
}
