//! The cues that are playing, and the budget that they share.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::vec::Vec;
use core::time::Duration;

use super::{AssetGroups, Dispatch, Ending};
use crate::host::CueOwner;
use crate::rules::CueSettings;
use crate::vocabulary::{CuePhase, Name};

/// Where the life of each instance goes: to the game's objects, or into a list.
pub(super) trait Output {
    fn can_play(&self, name: Name) -> bool;
    fn start(&mut self, id: InstanceId, dispatch: &Dispatch);
    /// Gives whether it has finished, which one that is `looping` has not.
    fn update(&mut self, id: InstanceId, frame_time: Duration, looping: bool) -> bool;
    fn revise(&mut self, id: InstanceId, dispatch: &Dispatch);
    /// Gives whether it plays on.
    fn fade(&mut self, id: InstanceId, dispatch: &Dispatch) -> bool;
    fn end(&mut self, id: InstanceId, dispatch: &Dispatch, ending: Ending);
}

/// Numbers instances in the order in which they spawned. None is used twice.
pub(super) type InstanceId = u64;

pub(super) struct CueInstance {
    settings: CueSettings,
    pub dispatch: Dispatch,
    /// Whether it is an `active` cue that has not been released, and so cannot finish.
    pub looping: bool,
    /// The effect or projectile that it was last matched with.
    pub owner: Option<CueOwner>,
}

#[derive(Default)]
pub(super) struct CueInstances<O: Output> {
    pub output: O,
    /// The cues that need an asset group which is not resident.
    lacking_assets: BTreeSet<Name>,
    pub playing: BTreeMap<InstanceId, CueInstance>,
    /// The instances that have a cost, in order of eviction.
    by_priority: BTreeSet<(i32, InstanceId)>,
    last_id: InstanceId,
    pub spent: u64,
    pub budget: Option<u64>,
}

impl<O: Output> CueInstances<O> {
    /// Plays a cue, unless the budget has no room for it.
    pub(super) fn spawn(
        &mut self,
        mut dispatch: Dispatch,
        settings: CueSettings,
    ) -> Option<InstanceId> {
        for id in self.evictions(settings)? {
            self.end(id, Ending::Evicted);
        }
        dispatch.missing_assets = self.lacking_assets.contains(&dispatch.name);
        self.last_id += 1;
        self.output.start(self.last_id, &dispatch);
        self.spent += u64::from(settings.cost);
        debug_assert!(self.budget.is_none_or(|budget| self.spent <= budget));
        if settings.cost > 0 {
            self.by_priority.insert((settings.priority, self.last_id));
        }
        let looping = dispatch.phase == Some(CuePhase::Active);
        self.playing.insert(self.last_id, CueInstance { settings, dispatch, looping, owner: None });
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
        for (&id, instance) in &self.playing {
            if self.output.update(id, frame_time, instance.looping) {
                finished.push(id);
            }
        }
        finished.into_iter().for_each(|id| self.end(id, Ending::Finished));
    }

    pub(super) fn revise(&mut self, id: InstanceId, mut dispatch: Dispatch) {
        dispatch.missing_assets = self.lacking_assets.contains(&dispatch.name);
        if let Some(instance) = self.playing.get_mut(&id).filter(|it| it.dispatch != dispatch) {
            instance.dispatch = dispatch;
            self.output.revise(id, &dispatch);
        }
    }

    pub(super) fn check_assets(&mut self, groups: &AssetGroups) {
        let lacking = groups.cues_lacking_assets().collect();
        if self.lacking_assets != lacking {
            self.lacking_assets = lacking;
            let shown: Vec<_> = self.playing.iter().map(|(&id, it)| (id, it.dispatch)).collect();
            shown.into_iter().for_each(|(id, dispatch)| self.revise(id, dispatch));
        }
    }

    /// Fades or ends an `active` cue whose effect or projectile has ended.
    pub(super) fn release(&mut self, id: InstanceId) {
        let Some(instance) = self.playing.get_mut(&id) else { return };
        instance.looping = false;
        if !self.output.fade(id, &instance.dispatch) {
            self.end(id, Ending::Finished);
        }
    }

    /// The only way out of `playing`, so nothing is disposed twice.
    pub(super) fn end(&mut self, id: InstanceId, ending: Ending) {
        if let Some(CueInstance { settings, dispatch, .. }) = self.playing.remove(&id) {
            let was_evictable = self.by_priority.remove(&(settings.priority, id));
            debug_assert_eq!(was_evictable, settings.cost > 0);
            self.spent -= u64::from(settings.cost);
            self.output.end(id, &dispatch, ending);
        }
    }

    pub(super) fn clear(&mut self) {
        while let Some(&id) = self.playing.keys().next() {
            self.end(id, Ending::Cleared);
        }
    }
}

impl<O: Output> Drop for CueInstances<O> {
    fn drop(&mut self) {
        self.clear();
    }
}
