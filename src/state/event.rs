//! What happened on the last tick. The simulation never reads it back on a later one.

use alloc::vec::Vec;

use super::reserve_total;
use super::rows::EventNumbers;
use crate::command::Origin;
use crate::num::{Num, Point};
use crate::vocabulary::{AbilityId, AttributeId, CuePhase, Entity, EventKind, Reasons, Subject};

/// Something that happened. [`EventKind`] says what `entity`, `other` and `name` are for each kind.
/// A number that does not apply is 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Event {
    /// What happened.
    pub kind: EventKind,
    /// Whom it happened to.
    pub entity: Option<Entity>,
    /// The second party.
    pub other: Option<Entity>,
    /// The definition or name that it is about.
    pub name: Option<Subject>,
    /// How much, settled.
    pub amount: Num,
    /// Where: the cast's point, or where a projectile was.
    pub point: Option<Point>,
    /// The ability that it descends from.
    pub ability: Option<AbilityId>,
    /// The request number of the order that it descends from.
    pub request: Option<u32>,
    /// Every reason for a refusal, or the one for a rejection, an ending or an interruption.
    pub reasons: Reasons,
    /// The first attribute that is short, when a refusal is `insufficient`.
    pub lacking: Option<AttributeId>,
    /// The phase of an effect's or a projectile's cue.
    pub phase: Option<CuePhase>,
    /// In a chain, who was struck before.
    pub link: Option<Entity>,
    /// The damage that shields soaked.
    pub absorbed: Num,
    /// The damage beyond what there was to lose.
    pub overkill: Num,
    /// The healing beyond the maximum.
    pub overheal: Num,
    /// Whether the hit was critical.
    pub crit: bool,
    /// Whether an `ended` cue is the end of an `active` one, and so has nothing of its own to play.
    pub closes_active_cue: bool,
}

impl Event {
    #[inline]
    pub(crate) fn new(kind: EventKind, entity: Option<Entity>, other: Option<Entity>) -> Self {
        Self::unpack(&Brief { kind, entity, other, ..Brief::NONE }, &Details::NONE)
    }

    #[inline]
    pub(crate) fn named(self, name: impl Into<Subject>) -> Self {
        Self { name: Some(name.into()), ..self }
    }

    #[inline]
    pub(crate) fn with_amount(self, amount: Num) -> Self {
        Self { amount, ..self }
    }

    #[inline]
    pub(crate) fn because(self, reasons: impl Into<Reasons>) -> Self {
        Self { reasons: reasons.into(), ..self }
    }

    #[inline]
    pub(crate) fn at(self, point: Option<Point>) -> Self {
        Self { point, ..self }
    }

    #[inline]
    pub(crate) fn descending_from(self, origin: &Origin) -> Self {
        Self { ability: origin.ability, request: origin.lineage.request, ..self }
    }

    pub(crate) fn numbers(&self) -> EventNumbers {
        EventNumbers { absorbed: self.absorbed, crit: self.crit, ..EventNumbers::of(self.amount) }
            .with_excess(EventNumbers::OVERKILL, self.overkill)
            .with_excess(EventNumbers::OVERHEAL, self.overheal)
    }

    #[inline]
    fn unpack(brief: &Brief, details: &Details) -> Self {
        let Brief { kind, entity, other, name, amount, ability, reasons, .. } = *brief;
        let Details {
            point,
            request,
            lacking,
            phase,
            link,
            absorbed,
            overkill,
            overheal,
            crit,
            closes_active_cue,
        } = *details;
        Self {
            kind,
            entity,
            other,
            name,
            amount,
            point,
            ability,
            request,
            reasons,
            lacking,
            phase,
            link,
            absorbed,
            overkill,
            overheal,
            crit,
            closes_active_cue,
        }
    }
}

/// What most events have. The few that have more keep it apart, so that the rest stay small.
#[derive(Clone, Copy, Debug)]
struct Brief {
    kind: EventKind,
    entity: Option<Entity>,
    other: Option<Entity>,
    name: Option<Subject>,
    amount: Num,
    ability: Option<AbilityId>,
    reasons: Reasons,
    /// Whether it has the next of the log's details.
    detailed: bool,
}

impl Brief {
    const NONE: Self = Self {
        kind: EventKind::Limit,
        entity: None,
        other: None,
        name: None,
        amount: Num::ZERO,
        ability: None,
        reasons: Reasons::NONE,
        detailed: false,
    };
}

#[derive(Clone, Copy, Debug)]
struct Details {
    point: Option<Point>,
    request: Option<u32>,
    lacking: Option<AttributeId>,
    phase: Option<CuePhase>,
    link: Option<Entity>,
    absorbed: Num,
    overkill: Num,
    overheal: Num,
    crit: bool,
    closes_active_cue: bool,
}

impl Details {
    /// Spelt out, so that it folds to a constant where a caller sets none of them.
    #[inline(always)]
    fn has_any(&self) -> bool {
        let Self {
            point,
            request,
            lacking,
            phase,
            link,
            absorbed,
            overkill,
            overheal,
            crit,
            closes_active_cue,
        } = *self;
        point.is_some()
            | request.is_some()
            | lacking.is_some()
            | phase.is_some()
            | link.is_some()
            | crit
            | closes_active_cue
            | (absorbed.to_bits() | overkill.to_bits() | overheal.to_bits() != 0)
    }

    const NONE: Self = Self {
        point: None,
        request: None,
        lacking: None,
        phase: None,
        link: None,
        absorbed: Num::ZERO,
        overkill: Num::ZERO,
        overheal: Num::ZERO,
        crit: false,
        closes_active_cue: false,
    };
}

#[derive(Clone, Debug, Default)]
pub(crate) struct EventLog {
    briefs: Vec<Brief>,
    details: Vec<Details>,
    /// The most events that a tick has given, or that room was reserved for.
    room: usize,
}

impl EventLog {
    pub(crate) fn reserve(&mut self, events: usize) {
        self.room = self.room.max(events);
        reserve_total(&mut self.briefs, events);
        reserve_total(&mut self.details, events / 32 + 16);
    }

    pub(crate) fn close_tick(&mut self) {
        self.room = self.room.max(self.briefs.len());
    }

    pub(crate) fn clear(&mut self) {
        // Filling a world gives many more events than any tick does, so that room is given back.
        let flooded = self.briefs.len() > 2 * self.room + 1024;
        self.briefs.clear();
        self.details.clear();
        if flooded {
            self.briefs.shrink_to(self.room);
            self.details.shrink_to(self.room / 32 + 16);
        }
    }

    /// Inlined, so that the fields which a caller leaves alone cost nothing.
    #[inline(always)]
    pub(crate) fn push(&mut self, event: Event) {
        let Event { kind, entity, other, name, amount, ability, reasons, .. } = event;
        let Event {
            point,
            request,
            lacking,
            phase,
            link,
            absorbed,
            overkill,
            overheal,
            crit,
            closes_active_cue,
            ..
        } = event;
        let details = Details {
            point,
            request,
            lacking,
            phase,
            link,
            absorbed,
            overkill,
            overheal,
            crit,
            closes_active_cue,
        };
        let detailed = details.has_any();
        if detailed {
            self.details.push(details);
        }
        self.briefs.push(Brief { kind, entity, other, name, amount, ability, reasons, detailed });
    }

    pub(crate) fn last(&self) -> Option<Event> {
        let brief = self.briefs.last()?;
        let details = self.details.last().filter(|_| brief.detailed);
        Some(Event::unpack(brief, details.unwrap_or(&Details::NONE)))
    }

    #[inline]
    pub(crate) fn iter(&self) -> impl ExactSizeIterator<Item = Event> + Clone {
        let mut details = self.details.iter();
        self.briefs.iter().map(move |brief| {
            let own = if brief.detailed { details.next() } else { None };
            Event::unpack(brief, own.unwrap_or(&Details::NONE))
        })
    }
}
