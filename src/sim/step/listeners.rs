//! Giving events to triggers, and letting intercepts step in.

use crate::codec::SmallList;
use crate::command::Origin;
use crate::num::Num;
use crate::rules::tables::{Hears, InterceptKind, Traits};
use crate::sim::Sim;
use crate::sim::query::{Cursor, Firing, Listening, Occurrence};
use crate::state::Event;
use crate::state::rows::{Context, Rest};
use crate::vocabulary::{CuePhase, Entity, EventKind, Limit, Name};

/// Something on its way to a recipient, through the intercepts.
#[derive(Clone, Copy, Debug)]
pub(in crate::sim) struct Passage {
    pub recipient: Entity,
    pub amount: Num,
    pub redirected: bool,
    /// Whether a redirect may still move it.
    pub movable: bool,
    /// The hit that is being traced, if this is one.
    pub trace: Option<usize>,
}

impl Passage {
    #[inline]
    pub(in crate::sim) fn new(recipient: Entity, amount: Num) -> Self {
        Self { recipient, amount, redirected: false, movable: true, trace: None }
    }
}

/// What one recipient's intercepts made of a [`Passage`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::sim) enum Passed {
    Through,
    Blocked,
    /// It has a new recipient, whose own intercepts are still to come.
    Redirected,
}

const fn second_party(kind: EventKind) -> Option<Hears> {
    match kind {
        EventKind::Damaged => Some(Hears::DealtDamage),
        EventKind::Healed => Some(Hears::DealtHealing),
        EventKind::Died => Some(Hears::Killed),
        _ => None,
    }
}

impl Sim<'_> {
    /// Records an event, and queues the actions of the triggers that hear it.
    #[inline(always)]
    pub(in crate::sim) fn emit(&mut self, event: Event, origin: &Origin) {
        self.view.events.push(event.descending_from(origin));
        let listens = |party: Option<Entity>, hears: Hears| {
            party.is_some_and(|party| {
                self.state().traits(party.index()).overlaps(Traits::hearing(hears))
            })
        };
        if listens(event.entity, Hears::Own(event.kind))
            || second_party(event.kind).is_some_and(|hears| listens(event.other, hears))
        {
            self.announce_last(origin);
        }
    }

    #[inline(never)]
    fn announce_last(&mut self, origin: &Origin) {
        if let Some(event) = self.view.events.last() {
            self.announce(&event, origin);
        }
    }

    pub(super) fn announce(&mut self, event: &Event, origin: &Origin) {
        let (own, second) = (Hears::Own(event.kind), second_party(event.kind));
        // One who is both parties hears both in one pass, which keeps its instances in order.
        let as_both = second.filter(|_| event.entity == event.other);
        let first = ([own, as_both.unwrap_or(own)], event.entity, event.other);
        let second =
            second.filter(|_| as_both.is_none()).map(|it| ([it; 2], event.other, event.entity));
        for (hears, carrier, other) in core::iter::once(first).chain(second) {
            let Some(carrier) = carrier else { continue };
            let (subject, reasons, numbers, point) =
                (event.name, event.reasons, event.numbers(), event.point);
            self.hear(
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

    fn hear(&mut self, hears: [Hears; 2], occurrence: &Occurrence<'_>) {
        let (rules, mut cursor) = (self.rules, Cursor::PAST_THE_GAMES);
        // Once the steps have run out nothing more can be queued, so looking would only cost time.
        while !self.has_reported(Limit::Steps)
            && let Some((trigger, listening)) = self.query().next_listener(
                occurrence,
                Traits::hearing(hears[0]) | Traits::hearing(hears[1]),
                &mut cursor,
                |effect| effect.map_or(&[], |effect| &*rules.effects[effect].triggers),
                |trigger| hears.contains(&trigger.on).then_some(&trigger.filter),
            )
        {
            self.start_rest(&listening);
            self.queue_all(&trigger.actions, &listening.context);
        }
    }

    /// Starts a listener's `min_interval`.
    fn start_rest(&mut self, listening: &Listening<'_>) {
        let Listening { filter, carrier, instance, context } = listening;
        let Some(interval) = self.optional(filter.min_interval.as_ref(), context) else { return };
        let Some(index) = self.state().index_of(*carrier) else { return };
        let (id, until) = (filter.id, self.in_ticks(interval.ticks()));
        let state = &mut self.view.state;
        let Some((serial, effect)) = *instance else {
            return state.put((index, id), Rest { until });
        };
        if let Some((slot, _)) =
            state.find_instance(index, serial).filter(|(_, held)| held.effect == effect)
        {
            state.update_instance(slot, |instance| {
                let rests = &mut instance.particulars.edit().rests;
                match rests.iter_mut().find(|rest| rest.0 == id) {
                    Some(rest) => rest.1 = until,
                    None => rests.push((id, until)),
                }
            });
        }
    }

    /// Runs an intercept's `do` at once. It can do anything, so check again all that was known.
    pub(in crate::sim) fn fire(&mut self, firing: &Firing<'_>) {
        self.start_rest(&firing.listening);
        self.react(&firing.intercept.actions, &firing.listening.context);
    }

    #[inline]
    pub(in crate::sim) fn intercept<'o>(
        &mut self,
        kind: InterceptKind,
        passage: &mut Passage,
        occurrence: impl FnOnce(Entity) -> Occurrence<'o>,
    ) -> Passed {
        if !self.query().may_intercept(passage.recipient.index(), kind) {
            return Passed::Through;
        }
        self.run_intercepts(kind, passage, occurrence(passage.recipient))
    }

    fn run_intercepts(
        &mut self,
        kind: InterceptKind,
        passage: &mut Passage,
        mut occurrence: Occurrence<'_>,
    ) -> Passed {
        let mut cursor =
            if passage.redirected { Cursor::PAST_THE_GAMES } else { Cursor::default() };
        occurrence.numbers.amount = passage.amount;
        let mut at_the_start: Option<SmallList<_>> = None;
        while let Some(firing) = self.query().next_firing(kind, &occurrence, &mut cursor) {
            // What a `do` applies comes too late for the very thing that set it off.
            let instance = firing.listening.instance;
            if at_the_start.as_ref().zip(instance).is_some_and(|(held, it)| !held.contains(&it)) {
                continue;
            }
            if at_the_start.is_none() && !firing.intercept.actions.is_empty() {
                let index = passage.recipient.index();
                let held = self.state().held_with(index, Traits::intercepting(kind), 0);
                at_the_start = Some(held.map(|(_, held)| (held.serial, held.effect)).collect());
            }
            let role =
                firing.intercept.redirect.filter(|_| passage.movable && !firing.intercept.block);
            let redirect = role.and_then(|role| self.query().who(role, &firing.listening.context));
            let redirect =
                redirect.filter(|&to| to != passage.recipient && self.state().is_alive(to));
            self.trace_intercept(passage, &firing, redirect);
            (passage.amount, occurrence.numbers.amount) = (firing.amount, firing.amount);
            self.fire(&firing);
            if firing.intercept.block {
                return Passed::Blocked;
            }
            if let Some(recipient) = redirect {
                (passage.recipient, passage.redirected, passage.movable) = (recipient, true, false);
                return Passed::Redirected;
            }
        }
        Passed::Through
    }

    /// Dispatches the cues of an effect or a projectile. No trigger hears a cue.
    #[inline]
    pub(in crate::sim) fn show(
        &mut self,
        cues: &[Name],
        phase: CuePhase,
        amount: Num,
        context: &Context,
    ) {
        for &name in cues {
            self.view.events.push(cue_event(name, phase, amount, context));
        }
    }

    /// Ends the `active` cues of an effect or projectile.
    #[inline]
    pub(in crate::sim) fn close_cues(&mut self, cues: &[Name], amount: Num, context: &Context) {
        for &name in cues {
            let event = cue_event(name, CuePhase::Ended, amount, context);
            self.view.events.push(Event { closes_active_cue: true, ..event });
        }
    }
}

#[inline]
fn cue_event(name: Name, phase: CuePhase, amount: Num, context: &Context) -> Event {
    let event = Event::new(EventKind::Cue, context.target, context.source).named(name);
    let event = Event { phase: Some(phase), ..event.with_amount(amount).at(context.point) };
    event.descending_from(&context.origin)
}
