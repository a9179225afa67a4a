//! The cues of effects and projectiles.

use crate::num::Num;
use crate::sim::Sim;
use crate::state::Event;
use crate::state::rows::Context;
use crate::vocabulary::{CuePhase, EventKind, Name};

/// Dispatches the cues of an effect or a projectile. No trigger hears a cue.
#[inline]
pub(crate) fn emit_cues(
    sim: &mut Sim<'_>,
    cues: &[Name],
    phase: CuePhase,
    amount: Num,
    context: &Context,
) {
    for &name in cues {
        sim.view.events.push(cue_event(name, phase, amount, context));
    }
}

/// Ends the `active` cues of an effect or projectile.
#[inline]
pub(crate) fn close_cues(sim: &mut Sim<'_>, cues: &[Name], amount: Num, context: &Context) {
    for &name in cues {
        let event = cue_event(name, CuePhase::Ended, amount, context);
        sim.view.events.push(Event { closes_active_cue: true, ..event });
    }
}

#[inline]
fn cue_event(name: Name, phase: CuePhase, amount: Num, context: &Context) -> Event {
    let event = Event::new(EventKind::Cue, context.target, context.source).named(name);
    let event = Event { phase: Some(phase), ..event.with_amount(amount).at(context.point) };
    event.descending_from(&context.origin)
}
