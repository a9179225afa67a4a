//! The dispatches of recent ticks, so that a tick which is simulated again plays only what is new.

use alloc::collections::{BTreeMap, BTreeSet, VecDeque};
use alloc::vec::Vec;
use core::cmp::Reverse;

use super::instances::{CueInstances, InstanceId, Output};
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
    /// Played, on ticks that may be simulated again. One with no instance was over the budget.
    played: Vec<(Dispatch, Option<InstanceId>)>,
    /// Played on ticks that were undone, and not seen again since.
    undone: BTreeMap<(Tick, Identity), VecDeque<Option<InstanceId>>>,
}

impl Timeline {
    pub(super) fn push(&mut self, dispatch: Dispatch, settings: CueSettings) {
        self.waiting.push((dispatch, settings));
    }

    /// Undoes `tick` and all after it.
    pub(super) fn rewind(&mut self, tick: Tick) {
        self.waiting.retain(|(dispatch, _)| dispatch.tick < tick);
        for (dispatch, id) in self.played.extract_if(.., |(played, _)| played.tick >= tick) {
            self.undone.entry((dispatch.tick, identity(&dispatch))).or_default().push_back(id);
        }
    }

    /// Forgets what was played on ticks that will not be simulated again.
    pub(super) fn forget_through(&mut self, tick: Tick) {
        self.played.retain(|(dispatch, _)| dispatch.tick > tick);
    }

    pub(super) fn undone(&self) -> BTreeSet<InstanceId> {
        self.undone.values().flatten().flatten().copied().collect()
    }

    /// Cancels first, so that what replaces a cue can have its share of the budget.
    pub(super) fn reconcile(
        &mut self,
        instances: &mut CueInstances<impl Output>,
        now: Tick,
        confirmed: Tick,
    ) {
        for distance in 0..=TOLERANCE_TICKS {
            self.match_undone(instances, distance);
        }
        self.cancel(instances, now);
        self.play(instances, now, confirmed);
    }

    /// Pairs waiting dispatches with undone ones that are `distance` ticks from them.
    fn match_undone(&mut self, instances: &mut CueInstances<impl Output>, distance: Tick) {
        let Self { waiting, played, undone } = self;
        waiting.retain(|&(dispatch, _)| {
            let ticks = [dispatch.tick.checked_sub(distance), dispatch.tick.checked_add(distance)];
            let earlier = |tick| undone.get_mut(&(tick, identity(&dispatch)))?.pop_front();
            let Some(id) = ticks.into_iter().flatten().find_map(earlier) else { return true };
            if let Some(id) = id
                && let Some(instance) = instances.playing.get(&id)
            {
                let shown = instance.dispatch;
                // A looping cue's facts follow the state, so its first dispatch is out of date.
                let facts = if instance.looping { shown } else { dispatch };
                instances.revise(
                    id,
                    Dispatch { tick: dispatch.tick, late_ticks: shown.late_ticks, ..facts },
                );
            }
            played.push((dispatch, id));
            false
        });
    }

    /// Cancels an undone cue only after the last tick that a rollback could have moved it to.
    fn cancel(&mut self, instances: &mut CueInstances<impl Output>, now: Tick) {
        while let Some(entry) = self.undone.first_entry()
            && entry.key().0.saturating_add(TOLERANCE_TICKS) <= now
        {
            for id in entry.remove().into_iter().flatten() {
                instances.end(id, Ending::Cancelled);
            }
        }
    }

    fn play(&mut self, instances: &mut CueInstances<impl Output>, now: Tick, confirmed: Tick) {
        let mut due: Vec<_> = (self.waiting)
            .extract_if(.., |(dispatch, settings)| {
                !settings.confirmed || dispatch.tick <= confirmed
            })
            .collect();
        if instances.budget.is_some() {
            // Nothing should start only to be evicted on the same frame.
            due.sort_by_key(|(_, settings)| Reverse(settings.priority));
        }
        for (mut dispatch, settings) in due {
            dispatch.late_ticks = now.saturating_sub(dispatch.tick);
            self.played.push((dispatch, instances.spawn(dispatch, settings)));
        }
    }
}
