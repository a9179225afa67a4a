//! Starts and stops `active` cues, which loop while an effect or projectile lasts, to match the
//! state.

use alloc::collections::{BTreeMap, BTreeSet, VecDeque};
use alloc::vec::Vec;
use core::cmp::Reverse;

use super::Dispatch;
use super::instances::{CueInstance, CueInstances, InstanceId, Output};
use super::timeline::TOLERANCE_TICKS;
use crate::host::{ActiveCue, CueOwner};
use crate::rules::CueSettings;
use crate::vocabulary::Tick;

type RequiredCue = (ActiveCue, CueSettings);

#[derive(Default)]
pub(super) struct LoopingCues {
    /// The cues of the last tick recorded that may be shown on a predicted tick.
    predicted: Vec<RequiredCue>,
    /// The cues marked `confirmed`, as of each tick on which they changed.
    confirmed_only: VecDeque<(Tick, Vec<RequiredCue>)>,
}

impl LoopingCues {
    pub(super) fn record(&mut self, tick: Tick, active: impl Iterator<Item = RequiredCue>) {
        let mut confirmed_only = Vec::new();
        self.predicted.clear();
        for required in active {
            if required.1.confirmed {
                confirmed_only.push(required)
            } else {
                self.predicted.push(required)
            }
        }
        self.confirmed_only
            .truncate(self.confirmed_only.partition_point(|&(earlier, _)| earlier < tick));
        if self.confirmed_only.back().is_none_or(|(_, last)| *last != confirmed_only) {
            self.confirmed_only.push_back((tick, confirmed_only));
        }
    }

    /// Skips the `undone` instances, which the timeline will match with a new dispatch or cancel.
    pub(super) fn reconcile(
        &mut self,
        instances: &mut CueInstances<impl Output>,
        undone: &BTreeSet<InstanceId>,
        now: Tick,
        confirmed: Tick,
    ) {
        while self.confirmed_only.get(1).is_some_and(|&(tick, _)| tick <= confirmed) {
            self.confirmed_only.pop_front();
        }
        let confirmed_only = self.confirmed_only.front().filter(|&&(tick, _)| tick <= confirmed);
        let mut missing: Vec<&RequiredCue> = self
            .predicted
            .iter()
            .chain(confirmed_only.into_iter().flat_map(|(_, required)| required))
            .collect();

        let mut unclaimed = BTreeMap::<_, VecDeque<InstanceId>>::new();
        for (&id, CueInstance { dispatch, looping, .. }) in &instances.playing {
            if *looping && !undone.contains(&id) {
                unclaimed.entry((dispatch.name, dispatch.target)).or_default().push_back(id);
            }
        }
        for matcher in MATCHERS {
            missing.retain(|(active, _)| {
                let candidates = unclaimed.get_mut(&(active.name, active.target));
                candidates.and_then(|ids| claim(instances, ids, active, matcher)).is_none()
            });
        }

        unclaimed.into_values().flatten().for_each(|id| instances.release(id));
        missing.sort_by_key(|(_, settings)| Reverse(settings.priority));
        for (active, settings) in missing {
            let id = instances.spawn(Dispatch::resuming(active, now), *settings);
            if let Some(instance) = id.and_then(|id| instances.playing.get_mut(&id)) {
                instance.owner = Some(active.owner);
            }
        }
    }
}

type Matcher = fn(&CueInstance, &ActiveCue) -> bool;

/// Tests of whether an instance with the right name and target belongs to an active cue, most
/// certain first.
const MATCHERS: [Matcher; 4] = [
    // Its owner and source are unchanged.
    |shown, active| shown.owner == Some(active.owner) && shown.dispatch.source == active.source,
    // Its event has just started it, so it has no owner yet.
    |shown, active| shown.owner.is_none() && shown.dispatch.source == active.source,
    // Applying the effect again changed its source.
    |shown, active| {
        matches!(active.owner, CueOwner::Effect(_))
            && shown.owner.is_none_or(|owner| owner == active.owner)
    },
    // A rollback moved the launch.
    |shown, active| {
        matches!(active.owner, CueOwner::Projectile(_, launched)
            if launched.abs_diff(shown.dispatch.tick) <= TOLERANCE_TICKS)
            && shown.dispatch.source == active.source
    },
];

/// Takes the oldest of `ids` that matches, and brings it up to date.
fn claim(
    instances: &mut CueInstances<impl Output>,
    ids: &mut VecDeque<InstanceId>,
    active: &ActiveCue,
    matcher: Matcher,
) -> Option<()> {
    let is_match = |id| instances.playing.get(id).is_some_and(|shown| matcher(shown, active));
    let position = ids.iter().position(is_match)?;
    let id = ids.remove(position)?;
    let instance = instances.playing.get_mut(&id)?;
    let ActiveCue { source, ability, amount, point, owner, .. } = *active;
    instance.owner = Some(owner);
    let point = point.or(instance.dispatch.point);
    let dispatch = Dispatch { source, ability, amount, point, ..instance.dispatch };
    instances.revise(id, dispatch);
    Some(())
}
