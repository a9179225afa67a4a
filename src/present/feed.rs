//! Cues as plain values, for an engine that keeps its own objects.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;
use core::fmt;
use core::time::Duration;

use super::director::Director;
use super::instances::{InstanceId, Output};
use super::{AssetGroups, Dispatch, Ending};
use crate::host::View;
use crate::vocabulary::{Name, Tick};

/// Tells one playing cue from all others of its [`CueFeed`], past and future.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct CueId(pub u64);

/// One step in the life of a cue.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CueChange {
    /// Which cue.
    pub id: CueId,
    /// What happened to it.
    pub step: CueStep,
    /// Its facts as they now are.
    pub dispatch: Dispatch,
}

/// What happened to a cue. Each is `Started` first and `Ended` last, exactly once.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum CueStep {
    /// Start it.
    Started,
    /// Its facts changed, as for [`Cue::revise`](super::Cue::revise).
    Revised,
    /// The effect or projectile of an `active` cue has ended. It plays on until it is
    /// [finished](CueFeed::finish).
    Fading,
    /// Free whatever it holds.
    Ended(Ending),
}

/// A [`Stage`](super::Stage) that lists what happens to each cue, and calls nothing. It is `Send`
/// and `Sync`.
///
/// Call [`record`](Self::record) after every tick, and [`update`](Self::update) and
/// [`drain`](Self::drain) on every frame. Rollback and the budget work as they do on a stage.
#[derive(Default)]
pub struct CueFeed {
    director: Director<Changes>,
}

impl CueFeed {
    /// A feed with no budget, whose cues last 10 seconds at most.
    pub fn new() -> Self {
        Self::default()
    }

    /// See [`Stage::set_budget`](super::Stage::set_budget).
    pub fn set_budget(&mut self, budget: Option<u32>) {
        self.director.set_budget(budget);
    }

    /// Sets how long a cue plays if the game never [finishes](Self::finish) it. An `active` one
    /// counts from when it fades.
    pub fn set_lifetime(&mut self, lifetime: Duration) {
        self.director.instances.output.lifetime = lifetime;
    }

    /// See [`Stage::record`](super::Stage::record).
    pub fn record(&mut self, world: &View) {
        self.director.record(world);
    }

    /// See [`Stage::confirm`](super::Stage::confirm).
    pub fn confirm(&mut self, tick: Tick) {
        self.director.confirm(tick);
    }

    /// See [`Stage::check_assets`](super::Stage::check_assets).
    pub fn check_assets(&mut self, groups: &AssetGroups) {
        self.director.instances.check_assets(groups);
    }

    /// Ends the cues that have outlived the lifetime, cancels what was mispredicted, and starts
    /// what was recorded since the last update.
    pub fn update(&mut self, frame_time: Duration) {
        self.director.instances.update(frame_time);
        self.director.reconcile();
    }

    /// Takes the changes so far, in order.
    pub fn drain(&mut self) -> impl ExactSizeIterator<Item = CueChange> {
        self.director.instances.output.changes.drain(..)
    }

    /// Says that a cue has played out. It does nothing to one that has ended, or to an `active`
    /// one that has yet to fade.
    pub fn finish(&mut self, CueId(id): CueId) {
        let instances = &mut self.director.instances;
        if instances.playing.get(&id).is_some_and(|instance| !instance.looping) {
            instances.end(id, Ending::Finished);
        }
    }

    /// Ends every cue as [`Cleared`](Ending::Cleared) and forgets every tick, as a game should when
    /// it loads a save or seeks in a replay.
    pub fn clear(&mut self) {
        self.director.clear();
    }

    /// The cues that are playing, oldest first.
    pub fn playing(&self) -> impl ExactSizeIterator<Item = &Dispatch> {
        self.director.playing()
    }

    /// The summed `cost` of the cues that are playing.
    pub fn spent(&self) -> u64 {
        self.director.instances.spent
    }
}

impl fmt::Debug for CueFeed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.director.debug("CueFeed", f)
    }
}

struct Changes {
    changes: Vec<CueChange>,
    ages: BTreeMap<InstanceId, Duration>,
    lifetime: Duration,
}

impl Default for Changes {
    fn default() -> Self {
        Self { changes: Vec::new(), ages: BTreeMap::new(), lifetime: Duration::from_secs(10) }
    }
}

impl Changes {
    fn push(&mut self, id: InstanceId, step: CueStep, &dispatch: &Dispatch) {
        self.changes.push(CueChange { id: CueId(id), step, dispatch });
    }
}

impl Output for Changes {
    fn can_play(&self, _: Name) -> bool {
        true
    }

    fn start(&mut self, id: InstanceId, dispatch: &Dispatch) {
        self.push(id, CueStep::Started, dispatch);
    }

    fn update(&mut self, id: InstanceId, frame_time: Duration, looping: bool) -> bool {
        !looping && {
            let age = self.ages.entry(id).or_default();
            *age = age.saturating_add(frame_time);
            *age >= self.lifetime
        }
    }

    fn revise(&mut self, id: InstanceId, dispatch: &Dispatch) {
        self.push(id, CueStep::Revised, dispatch);
    }

    fn fade(&mut self, id: InstanceId, dispatch: &Dispatch) -> bool {
        self.push(id, CueStep::Fading, dispatch);
        true
    }

    fn end(&mut self, id: InstanceId, dispatch: &Dispatch, ending: Ending) {
        self.ages.remove(&id);
        self.push(id, CueStep::Ended(ending), dispatch);
    }
}
