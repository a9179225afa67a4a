//! The dispatches of recent ticks, so that a tick which is simulated again plays only what is new.

use alloc::collections::{BTreeMap, BTreeSet, VecDeque};
use alloc::vec::Vec;
use core::cmp::Reverse;

use super::troupe::{Ticket, Troupe};
use super::{Dispatch, Ending};
use crate::rules::CueSettings;
use crate::vocabulary::{CuePhase, Entity, Name, Tick};

/// How far a rollback may move a cue before it counts as another.
pub(super) const TOLERANCE_TICKS: Tick = 2;

/// What makes two dispatches on nearby ticks the same cue.
type Identity = (Name, Option<CuePhase>, Option<Entity>, Option<Entity>);

fn identity(dispatch: &Dispatch) -> Identity {
    (dispatch.name, dispatch.phase, dispatch.source, dispatch.target)
}

#[derive(Default)]
pub(super) struct Timeline {
    /// Recorded, and yet to be played.
    waiting: Vec<(Dispatch, CueSettings)>,
    /// Played, on ticks that may be simulated again. One with no ticket was over the budget.
    played: Vec<(Dispatch, Option<Ticket>)>,
    /// Played on ticks that were undone, and not seen again since.
    doubted: BTreeMap<(Tick, Identity), VecDeque<Option<Ticket>>>,
}

impl Timeline {
    pub(super) fn push(&mut self, dispatch: Dispatch, settings: CueSettings) {
        self.waiting.push((dispatch, settings));
    }

    /// Undoes `tick` and all after it.
    pub(super) fn rewind(&mut self, tick: Tick) {
        self.waiting.retain(|(dispatch, _)| dispatch.tick < tick);
        for (dispatch, ticket) in self.played.extract_if(.., |(played, _)| played.tick >= tick) {
            self.doubted.entry((dispatch.tick, identity(&dispatch))).or_default().push_back(ticket);
        }
    }

    /// Forgets what was played on ticks that will not be simulated again.
    pub(super) fn forget_through(&mut self, tick: Tick) {
        self.played.retain(|(dispatch, _)| dispatch.tick > tick);
    }

    pub(super) fn doubted(&self) -> BTreeSet<Ticket> {
        self.doubted.values().flatten().flatten().copied().collect()
    }

    /// Cancels first, so that what replaces a cue can have its share of the budget.
    pub(super) fn reconcile(&mut self, troupe: &mut Troupe, now: Tick, confirmed: Tick) {
        for distance in 0..=TOLERANCE_TICKS {
            self.recognise(troupe, distance);
        }
        self.cancel(troupe, now);
        self.play(troupe, now, confirmed);
    }

    /// Pairs waiting dispatches with doubted ones that are `distance` ticks from them.
    fn recognise(&mut self, troupe: &mut Troupe, distance: Tick) {
        let Self { waiting, played, doubted } = self;
        waiting.retain(|&(dispatch, _)| {
            let ticks = [dispatch.tick.checked_sub(distance), dispatch.tick.checked_add(distance)];
            let earlier = |tick| doubted.get_mut(&(tick, identity(&dispatch)))?.pop_front();
            let Some(ticket) = ticks.into_iter().flatten().find_map(earlier) else { return true };
            if let Some(performance) = ticket.and_then(|ticket| troupe.playing.get_mut(&ticket)) {
                let shown = performance.dispatch;
                // The state, and not its start, says where a held cue is by now.
                let facts = if performance.held { shown } else { dispatch };
                performance.revise(Dispatch {
                    tick: dispatch.tick,
                    late_ticks: shown.late_ticks,
                    ..facts
                });
            }
            played.push((dispatch, ticket));
            false
        });
    }

    /// A doubted cue is given until the last tick that it could have moved to.
    fn cancel(&mut self, troupe: &mut Troupe, now: Tick) {
        while let Some(entry) = self.doubted.first_entry()
            && entry.key().0.saturating_add(TOLERANCE_TICKS) <= now
        {
            for ticket in entry.remove().into_iter().flatten() {
                troupe.end(ticket, Ending::Cancelled);
            }
        }
    }

    fn play(&mut self, troupe: &mut Troupe, now: Tick, confirmed: Tick) {
        let mut due: Vec<_> = (self.waiting)
            .extract_if(.., |(dispatch, settings)| {
                !settings.confirmed || dispatch.tick <= confirmed
            })
            .collect();
        if troupe.budget.is_some() {
            // Nothing should start only to be evicted on the same frame.
            due.sort_by_key(|(_, settings)| Reverse(settings.priority));
        }
        for (mut dispatch, settings) in due {
            dispatch.late_ticks = now.saturating_sub(dispatch.tick);
            self.played.push((dispatch, troupe.spawn(dispatch, settings)));
        }
    }
}
