//! Events, and the triggers, intercepts and cues that they reach.

mod cues;
mod filters;
mod intercepts;
mod triggers;
mod uses;

pub(crate) use cues::{close_cues, emit_cues};
pub(crate) use filters::Occurrence;
pub(crate) use intercepts::{
    Firings, InterceptMatch, InterceptOutcome, PendingHit, adjust, is_blocked, matching_intercepts,
    may_intercept, pass_intercepts, preview_intercepts,
};
pub(crate) use triggers::{emit, notify_triggers};
pub(crate) use uses::{end_used_up, fire, fire_all};

use crate::num::Num;
use crate::sim::{Sim, abilities, game};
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
    if let Some(recipient) = recipient.filter(|_| kind == EventKind::Signal) {
        abilities::count_signal(sim, recipient, name, &context.origin);
    }
    let event = Event::new(kind, recipient, context.source).named(name).with_amount(amount);
    let crit = kind == EventKind::Cue && context.event.crit;
    emit(sim, Event { link: context.link, crit, ..event.at(context.point) }, &context.origin);
    if kind == EventKind::Hook {
        game::raise_hook(sim, name, recipient, amount, context);
    }
}
