//! Events, and the triggers, intercepts and cues that they reach.

mod cues;
mod filters;
mod intercepts;
mod triggers;

pub(crate) use cues::{close_cues, emit_cues};
pub(crate) use filters::Occurrence;
pub(crate) use intercepts::{
    InterceptMatch, InterceptOutcome, PendingHit, may_intercept, pass_intercepts,
    preview_intercepts, run_intercept_actions,
};
pub(crate) use triggers::{emit, notify_triggers};

use crate::num::Num;
use crate::sim::{Sim, game};
use crate::state::Event;
use crate::state::rows::Context;
use crate::vocabulary::{Entity, EventKind, Name};

/// A cue, a hook or a signal.
pub(crate) fn send_message(
    sim: &mut Sim<'_>,
    kind: EventKind,
    name: Name,
    amount: Num,
    recipient: Option<Entity>,
    context: &Context,
) {
    let amount = amount.settled();
    let event = Event::new(kind, recipient, context.source).named(name).with_amount(amount);
    emit(sim, Event { link: context.link, ..event.at(context.point) }, &context.origin);
    if kind == EventKind::Hook {
        game::raise_hook(sim, name, recipient, amount, context);
    }
}
