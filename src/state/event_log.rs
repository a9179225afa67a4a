//! What happened on the last tick. The simulation never reads it back on a later one.

use alloc::vec::Vec;

use super::{Event, reserve_total};
use crate::num::{Num, Point};
use crate::vocabulary::{
    AbilityId, AttributeId, CuePhase, EffectId, Entity, EventKind, Reasons, Subject,
};

/// Shares out an event's fields between two structs. One that neither has is a compile error.
macro_rules! parts {
    (Brief { $($usual:ident: $usual_type:ty,)* } Details { $($rare:ident: $rare_type:ty,)* }) => {
        /// What most events have. The few that have more keep it apart, so that the rest stay small.
        #[derive(Clone, Copy, Debug)]
        struct Brief {
            $($usual: $usual_type,)*
            /// Whether it has the next of the log's details.
            detailed: bool,
        }

        #[derive(Clone, Copy, Debug)]
        struct Details { $($rare: $rare_type,)* }

        impl Brief {
            #[inline(always)]
            fn of(event: &Event, detailed: bool) -> Self {
                Self { $($usual: event.$usual,)* detailed }
            }

            #[inline]
            fn with(&self, details: &Details) -> Event {
                Event { $($usual: self.$usual,)* $($rare: details.$rare,)* }
            }
        }

        impl Details {
            const NONE: Self = Self::of(&Event::BLANK);

            #[inline(always)]
            const fn of(event: &Event) -> Self {
                Self { $($rare: event.$rare,)* }
            }

            /// Field by field, so that it folds to a constant where a caller sets none of them.
            #[inline(always)]
            fn has_any(&self) -> bool {
                $((self.$rare != Self::NONE.$rare))|*
            }
        }
    };
}

parts! {
    Brief {
        kind: EventKind,
        entity: Option<Entity>,
        other: Option<Entity>,
        name: Option<Subject>,
        amount: Num,
        ability: Option<AbilityId>,
        reasons: Reasons,
    }
    Details {
        point: Option<Point>,
        effect: Option<EffectId>,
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
}

#[derive(Clone, Debug, Default)]
pub(crate) struct EventLog {
    briefs: Vec<Brief>,
    details: Vec<Details>,
    /// Not events, since no trigger hears them and no log shows them.
    pub teleported: Vec<Entity>,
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
        // Filling a world gives many more events than any tick does, so shrink afterwards.
        let oversized = self.briefs.len().saturating_sub(1024).div_ceil(2) > self.room;
        self.briefs.clear();
        self.details.clear();
        self.teleported.clear();
        if oversized {
            self.briefs.shrink_to(self.room);
            self.details.shrink_to(self.room / 32 + 16);
        }
    }

    /// Inlined, so that the fields which a caller leaves alone cost nothing.
    #[inline(always)]
    pub(crate) fn push(&mut self, event: Event) {
        let details = Details::of(&event);
        let detailed = details.has_any();
        if detailed {
            self.details.push(details);
        }
        self.briefs.push(Brief::of(&event, detailed));
    }

    pub(crate) fn last(&self) -> Option<Event> {
        let brief = self.briefs.last()?;
        let details = self.details.last().filter(|_| brief.detailed);
        Some(brief.with(details.unwrap_or(&Details::NONE)))
    }

    #[inline]
    pub(crate) fn iter(&self) -> impl ExactSizeIterator<Item = Event> + Clone {
        let mut details = self.details.iter();
        self.briefs.iter().map(move |brief| {
            let own = if brief.detailed { details.next() } else { None };
            brief.with(own.unwrap_or(&Details::NONE))
        })
    }
}
