//! The game's handle on presentation.

use alloc::boxed::Box;
use alloc::collections::BTreeMap;
use core::fmt;
use core::time::Duration;

use super::director::Director;
use super::instances::{InstanceId, Output};
use super::{AssetGroups, Cue, Dispatch, Ending};
use crate::host::View;
use crate::vocabulary::{Name, Tick};

type Factory = Box<dyn FnMut(&Dispatch) -> Box<dyn Cue>>;

/// Plays a world's cues: one instance for each dispatch, each disposed exactly once.
///
/// Call [`record`](Self::record) after every tick, and [`update`](Self::update) on every frame. A
/// game with rollback records the ticks that it simulates again too, and calls
/// [`confirm`](Self::confirm) before each update. Dropping the stage disposes what still plays.
#[derive(Default)]
pub struct Stage {
    director: Director<CueObjects>,
}

impl Stage {
    /// A stage with no factories and no budget.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets what makes the instances of a cue. A cue with no factory is ignored.
    pub fn register<C: Cue + 'static>(
        &mut self,
        name: impl Into<Name>,
        factory: impl FnMut(&Dispatch) -> C + 'static,
    ) {
        self.director.instances.output.factories.insert(name.into(), boxed(factory));
    }

    /// Sets what makes the instances of every cue that has no factory of its own.
    pub fn register_fallback<C: Cue + 'static>(
        &mut self,
        factory: impl FnMut(&Dispatch) -> C + 'static,
    ) {
        self.director.instances.output.fallback = Some(boxed(factory));
    }

    /// Limits the summed `cost` of what plays, or lifts the limit.
    ///
    /// A cue that does not fit evicts those of lower `priority`, lowest and oldest first. If that
    /// would not make room, it is not played. An `active` cue comes back once there is room.
    pub fn set_budget(&mut self, budget: Option<u32>) {
        self.director.set_budget(budget);
    }

    /// Takes the cues of the tick that the world has just run. They start at the next update.
    ///
    /// A tick that was recorded before is a rollback: it and all after it are undone. One that
    /// was already confirmed can only be a load, and [clears](Self::clear) the stage.
    pub fn record(&mut self, world: &View) {
        self.director.record(world);
    }

    /// Says that no tick up to this one will be simulated again, which lets their `confirmed`
    /// cues play. Until the first call, every tick counts as confirmed once it is recorded.
    pub fn confirm(&mut self, tick: Tick) {
        self.director.confirm(tick);
    }

    /// Learns which cues lack their assets, for [`Dispatch::missing_assets`]. Call it after each
    /// [`AssetGroups::update`].
    pub fn check_assets(&mut self, groups: &AssetGroups) {
        self.director.instances.check_assets(groups);
    }

    /// Moves every cue on by a frame and disposes the finished. Then it cancels what was
    /// mispredicted, and starts what was recorded since the last update.
    pub fn update(&mut self, frame_time: Duration) {
        self.director.instances.update(frame_time);
        self.director.reconcile();
    }

    /// Disposes every cue and forgets every tick, as a game should when it loads a save or seeks
    /// in a replay. The factories and the budget stay.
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

impl fmt::Debug for Stage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.director.debug("Stage", f)
    }
}

fn boxed<C: Cue + 'static>(mut factory: impl FnMut(&Dispatch) -> C + 'static) -> Factory {
    Box::new(move |dispatch| Box::new(factory(dispatch)))
}

/// The game's own instances, and what makes them.
#[derive(Default)]
struct CueObjects {
    factories: BTreeMap<Name, Factory>,
    fallback: Option<Factory>,
    cues: BTreeMap<InstanceId, Box<dyn Cue>>,
}

impl Output for CueObjects {
    fn can_play(&self, name: Name) -> bool {
        self.fallback.is_some() || self.factories.contains_key(&name)
    }

    fn start(&mut self, id: InstanceId, dispatch: &Dispatch) {
        if let Some(factory) = self.factories.get_mut(&dispatch.name).or(self.fallback.as_mut()) {
            let mut cue = factory(dispatch);
            cue.spawn(dispatch);
            self.cues.insert(id, cue);
        }
    }

    fn update(&mut self, id: InstanceId, frame_time: Duration, looping: bool) -> bool {
        self.cues.get_mut(&id).is_none_or(|cue| {
            cue.update(frame_time);
            !looping && cue.finished()
        })
    }

    fn revise(&mut self, id: InstanceId, dispatch: &Dispatch) {
        if let Some(cue) = self.cues.get_mut(&id) {
            cue.revise(dispatch);
        }
    }

    fn fade(&mut self, id: InstanceId, _: &Dispatch) -> bool {
        self.cues.get_mut(&id).is_some_and(|cue| cue.fade())
    }

    fn end(&mut self, id: InstanceId, _: &Dispatch, ending: Ending) {
        if let Some(mut cue) = self.cues.remove(&id) {
            cue.dispose(ending);
        }
    }
}
