//! Giving events to triggers.

use super::filters;
use super::filters::{ListenerCursor, ListenerMatch, Occurrence};
use crate::command::Origin;
use crate::rules::tables::{EffectMask, TriggerEvent};
use crate::sim::{Sim, actions, budget};
use crate::state::Event;
use crate::state::rows::InterceptCooldown;
use crate::vocabulary::{Entity, EventKind, Limit};

const fn second_party(kind: EventKind) -> Option<TriggerEvent> {
    match kind {
        EventKind::Damaged => Some(TriggerEvent::DealtDamage),
        EventKind::Healed => Some(TriggerEvent::DealtHealing),
        EventKind::Died => Some(TriggerEvent::Killed),
        _ => None,
    }
}

/// Records an event, and queues the actions of the triggers that hear it.
#[inline(always)]
pub(crate) fn emit(sim: &mut Sim<'_>, event: Event, origin: &Origin) {
    sim.view.events.push(event.descending_from(origin));
    let listens = |party: Option<Entity>, hears: TriggerEvent| {
        party.is_some_and(|party| {
            sim.state().mask(party.index()).overlaps(EffectMask::hearing(hears))
        })
    };
    if listens(event.entity, TriggerEvent::Own(event.kind))
        || second_party(event.kind).is_some_and(|hears| listens(event.other, hears))
    {
        notify_triggers_of_last(sim, origin);
    }
}

#[inline(never)]
fn notify_triggers_of_last(sim: &mut Sim<'_>, origin: &Origin) {
    if let Some(event) = sim.view.events.last() {
        notify_triggers(sim, &event, origin);
    }
}

pub(crate) fn notify_triggers(sim: &mut Sim<'_>, event: &Event, origin: &Origin) {
    let (own, second) = (TriggerEvent::Own(event.kind), second_party(event.kind));
    // One who is both parties hears both in one pass, which keeps its instances in order.
    let as_both = second.filter(|_| event.entity == event.other);
    let first = ([own, as_both.unwrap_or(own)], event.entity, event.other);
    let second =
        second.filter(|_| as_both.is_none()).map(|it| ([it; 2], event.other, event.entity));
    for (hears, carrier, other) in core::iter::once(first).chain(second) {
        let Some(carrier) = carrier else { continue };
        let (subject, reasons, numbers, point) =
            (event.name, event.reasons, event.numbers(), event.point);
        run_triggers(
            sim,
            hears,
            &Occurrence {
                carrier,
                other,
                subject,
                attribute: None,
                reasons,
                numbers,
                point,
                origin,
            },
        );
    }
}

fn run_triggers(sim: &mut Sim<'_>, hears: [TriggerEvent; 2], occurrence: &Occurrence<'_>) {
    let (rules, mut cursor) = (sim.rules, ListenerCursor::INSTANCES_ONLY);
    // Once the steps have run out nothing more can be queued, so looking would only cost time.
    while !budget::has_reported(sim, Limit::Steps)
        && let Some((trigger, mut listener_match)) = filters::next_listener(
            &mut sim.query(),
            occurrence,
            EffectMask::hearing(hears[0]) | EffectMask::hearing(hears[1]),
            &mut cursor,
            |effect| effect.map_or(&[], |effect| &*rules.effects[effect].triggers),
            |trigger| hears.contains(&trigger.on).then_some(&trigger.filter),
        )
    {
        start_interval(sim, &listener_match);
        let ending = super::uses::spend(sim, &listener_match);
        if trigger.echoes {
            listener_match.context.targets = sim.scratch.abilities.releasing.clone();
        }
        actions::queue_all(sim, &trigger.actions, &listener_match.context);
        match ending {
            Some(ending) if trigger.actions.is_empty() => {
                actions::queue_urgent(sim, ending, &listener_match.context)
            }
            _ => actions::queue_all(sim, ending.as_slice(), &listener_match.context),
        }
    }
}

/// Starts a listener's `min_interval`.
pub(super) fn start_interval(sim: &mut Sim<'_>, listener_match: &ListenerMatch<'_>) {
    let ListenerMatch { filter, carrier, instance, context } = listener_match;
    let Some(interval) = sim.optional(filter.min_interval.as_ref(), context) else { return };
    let Some(index) = sim.state().index_of(*carrier) else { return };
    let (id, until) = (filter.id, sim.in_ticks(interval.ticks()));
    let state = &mut sim.view.state;
    let Some((serial, effect)) = *instance else {
        return state.put((index, id), InterceptCooldown { until });
    };
    if let Some((slot, _)) =
        state.find_instance(index, serial).filter(|(_, held)| held.effect == effect)
    {
        state.update_instance(slot, |instance| {
            let intervals = &mut instance.extras.edit().intervals;
            match intervals.iter_mut().find(|rest| rest.0 == id) {
                Some(rest) => rest.1 = until,
                None => intervals.push((id, until)),
            }
        });
    }
}
