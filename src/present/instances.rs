//! The cues that are playing, and the budget that they share.

use alloc::boxed::Box;
use alloc::collections::{BTreeMap, BTreeSet};
use alloc::vec::Vec;
use core::time::Duration;

use super::{Cue, Dispatch, Ending};
use crate::host::CueOwner;
use crate::rules::CueSettings;
use crate::vocabulary::{CuePhase, Name};

pub(super) type Factory = Box<dyn FnMut(&Dispatch) -> Box<dyn Cue>>;

/// Numbers instances in the order in which they spawned. None is used twice.
pub(super) type InstanceId = u64;

pub(super) struct CueInstance {
    cue: Box<dyn Cue>,
    settings: CueSettings,
    pub dispatch: Dispatch,
    /// Whether it is an `active` cue that has not been released, and so ignores [`Cue::finished`].
    pub looping: bool,
    /// The effect or projectile that it was last matched with.
    pub owner: Option<CueOwner>,
}

impl CueInstance {
    pub(super) fn revise(&mut self, dispatch: Dispatch) {
        if self.dispatch != dispatch {
            self.dispatch = dispatch;
            self.cue.revise(&dispatch);
        }
    }
}

#[derive(Default)]
pub(super) struct CueInstances {
    pub factories: BTreeMap<Name, Factory>,
    pub fallback: Option<Factory>,
    pub playing: BTreeMap<InstanceId, CueInstance>,
    /// The instances that have a cost, in order of eviction.
    by_priority: BTreeSet<(i32, InstanceId)>,
    last_id: InstanceId,
    pub spent: u64,
    pub budget: Option<u64>,
}

impl CueInstances {
    pub(super) fn can_play(&self, name: Name) -> bool {
        self.fallback.is_some() || self.factories.contains_key(&name)
    }

    /// Plays a cue, unless it has no factory or the budget has no room for it.
    pub(super) fn spawn(
        &mut self,
        dispatch: Dispatch,
        settings: CueSettings,
    ) -> Option<InstanceId> {
        for id in self.evictions(settings)? {
            self.end(id, Ending::Evicted);
        }
        let factory = self.factories.get_mut(&dispatch.name).or(self.fallback.as_mut())?;
        let mut cue = factory(&dispatch);
        cue.spawn(&dispatch);

        self.last_id += 1;
        self.spent += u64::from(settings.cost);
        debug_assert!(self.budget.is_none_or(|budget| self.spent <= budget));
        if settings.cost > 0 {
            self.by_priority.insert((settings.priority, self.last_id));
        }
        let looping = dispatch.phase == Some(CuePhase::Active);
        self.playing
            .insert(self.last_id, CueInstance { cue, settings, dispatch, looping, owner: None });
        Some(self.last_id)
    }

    /// The instances to evict to make room, or `None` if all those of lower priority would not be
    /// enough.
    fn evictions(&self, incoming: CueSettings) -> Option<Vec<InstanceId>> {
        let total_cost = self.spent + u64::from(incoming.cost);
        let mut excess = total_cost.saturating_sub(self.budget.unwrap_or(u64::MAX));
        let mut lower = self.by_priority.range(..(incoming.priority, 0));
        let mut evictions = Vec::new();
        while excess > 0 {
            let &(_, id) = lower.next()?;
            excess = excess.saturating_sub(self.playing.get(&id)?.settings.cost.into());
            evictions.push(id);
        }
        Some(evictions)
    }

    pub(super) fn set_budget(&mut self, budget: Option<u64>) {
        self.budget = budget;
        while self.spent > budget.unwrap_or(u64::MAX)
            && let Some(&(_, id)) = self.by_priority.first()
        {
            self.end(id, Ending::Evicted);
        }
    }

    pub(super) fn update(&mut self, frame_time: Duration) {
        let mut finished = Vec::new();
        for (&id, instance) in &mut self.playing {
            instance.cue.update(frame_time);
            if !instance.looping && instance.cue.finished() {
                finished.push(id);
            }
        }
        finished.into_iter().for_each(|id| self.end(id, Ending::Finished));
    }

    /// Fades or ends an `active` cue whose effect or projectile has ended.
    pub(super) fn release(&mut self, id: InstanceId) {
        let Some(instance) = self.playing.get_mut(&id) else { return };
        instance.looping = false;
        if !instance.cue.fade() {
            self.end(id, Ending::Finished);
        }
    }

    /// The only way out of `playing`, so nothing is disposed twice.
    pub(super) fn end(&mut self, id: InstanceId, ending: Ending) {
        if let Some(CueInstance { mut cue, settings, .. }) = self.playing.remove(&id) {
            let was_evictable = self.by_priority.remove(&(settings.priority, id));
            debug_assert_eq!(was_evictable, settings.cost > 0);
            self.spent -= u64::from(settings.cost);
            cue.dispose(ending);
        }
    }

    pub(super) fn clear(&mut self) {
        while let Some(&id) = self.playing.keys().next() {
            self.end(id, Ending::Cleared);
        }
    }
}

impl Drop for CueInstances {
    fn drop(&mut self) {
        self.clear();
    }
}
