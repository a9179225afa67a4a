//! What it takes for a listener to have fired: its interval, its `uses` and its `do`.

use super::filters::ListenerMatch;
use super::{InterceptMatch, triggers};
use crate::sim::{Sim, actions};
use crate::vocabulary::ActionId;

/// Spends one use. If that was the last, gives the action that ends the instance.
#[inline]
pub(super) fn spend(
    sim: &mut Sim<'_>,
    ListenerMatch { filter, context, .. }: &ListenerMatch<'_>,
) -> Option<ActionId> {
    let ending = filter.uses.as_ref()?.ending;
    let (slot, held) = sim.state().own_instance(context)?;
    let left = held.extras.memory.uses_left(filter.id).checked_sub(1)?;
    sim.view.state.update_memory(slot, |memory| {
        memory.uses.iter_mut().filter(|uses| uses.0 == filter.id).for_each(|uses| uses.1 = left);
    });
    (left == 0).then_some(ending)
}

/// Runs an intercept's `do` at once. It can do anything, so check again all that was known.
pub(crate) fn fire(sim: &mut Sim<'_>, firing: &InterceptMatch<'_>) {
    fire_all(sim, core::slice::from_ref(firing));
    end_used_up(sim, core::slice::from_ref(firing));
}

/// Fires the intercepts of one cast or hit. Each spends one use, however often it stepped in.
/// [`end_used_up`] must follow.
#[inline]
pub(crate) fn fire_all(sim: &mut Sim<'_>, firings: &[InterceptMatch<'_>]) {
    for (at, InterceptMatch { intercept, listener_match, .. }) in firings.iter().enumerate() {
        triggers::start_interval(sim, listener_match);
        if intercept.filter.uses.is_some()
            && !firings[..at].iter().any(|it| it.is_same_as(&firings[at]))
        {
            spend(sim, listener_match);
        }
        actions::run_at_once(sim, &intercept.actions, &listener_match.context);
    }
}

#[inline]
pub(crate) fn end_used_up(sim: &mut Sim<'_>, firings: &[InterceptMatch<'_>]) {
    for InterceptMatch { listener_match: ListenerMatch { filter, context, .. }, .. } in firings {
        let Some(uses) = &filter.uses else { continue };
        if sim
            .state()
            .own_instance(context)
            .is_some_and(|(_, held)| held.extras.memory.uses_left(filter.id) == 0)
        {
            actions::run_at_once(sim, &[uses.ending], context);
        }
    }
}
