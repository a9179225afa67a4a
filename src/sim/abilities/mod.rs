//! Abilities: judging an activation, the life of a cast, cooldowns and grants.

mod aim;
mod channel;
mod charge_length;
mod commit;
mod cooldowns;
mod cost;
mod ending;
mod figures;
mod grants;
mod judge;
mod numbers;
mod outside;
mod preview;
mod rehearsal;
mod release;
mod start;

use alloc::vec::Vec;

pub(crate) use commit::{pay, pay_back};
pub(crate) use cooldowns::{count_signal, end_cooldowns, modify_cooldown, refill};
pub(crate) use ending::{disable, interrupt, interrupt_by_action, refund_and_announce};
pub(crate) use figures::{Bounds, figures};
pub(crate) use grants::{grant_ability, revoke_ability};
pub(crate) use judge::{Attempt, FAR, Plan, is_ready, judge_activation, judge_unit};
pub(crate) use numbers::{capture_params, range_of, range_with_params};
pub(crate) use preview::{action_bar, bot_order, preview};
pub(crate) use release::{echo, order_release};
pub(crate) use start::start_cast;

pub use judge::Decision;
pub use preview::{AbilityStatus, Verdict};

use crate::codec::Shared;
use crate::sim::{Sim, turns};
use crate::state::rows::{Cast, Targets};

#[derive(Clone, Debug, Default)]
pub(super) struct Scratch {
    due_casts: Vec<u32>,
    cooldowns: cooldowns::Scratch,
    /// The cast whose `released` is being given, for a trigger that echoes.
    pub releasing: Shared<Targets>,
}

pub(crate) fn advance_casts(sim: &mut Sim<'_>) {
    let mut due = core::mem::take(&mut sim.scratch.abilities.due_casts);
    sim.view.state.take_due_casts(&mut due);
    turns::sort_by_team(sim, &mut due, |&index| index);
    for index in due.drain(..) {
        let cast = sim.state().get::<Cast>(index).filter(|cast| cast.due() == sim.now());
        if let Some((caster, cast)) = sim.state().entity_at(index).zip(cast.cloned()) {
            channel::advance_cast(sim, caster, cast);
        }
    }
    sim.scratch.abilities.due_casts = due;
}
