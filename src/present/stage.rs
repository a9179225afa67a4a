//! The game's handle on presentation.

use alloc::boxed::Box;
use core::fmt;
use core::time::Duration;

use super::instances::{CueInstances, Factory};
use super::looping::LoopingCues;
use super::timeline::Timeline;
use super::{Cue, Dispatch};
use crate::host::View;
use crate::vocabulary::{EventKind, Name, Tick};

/// How far back a rollback is recognised if the game never calls [`Stage::confirm`].
const DEFAULT_ROLLBACK_TICKS: Tick = 128;

/// Plays a world's cues: one instance for each dispatch, each disposed exactly once.
///
/// Call [`record`](Self::record) after every tick, and [`update`](Self::update) on every frame. A
/// game with rollback records the ticks that it simulates again too, and calls
/// [`confirm`](Self::confirm) before each update. Dropping the stage disposes what still plays.
#[derive(Default)]
pub struct Stage {
    instances: CueInstances,
    timeline: Timeline,
    looping: LoopingCues,
    /// The tick recorded last.
    now: Option<Tick>,
    confirmed: Option<Tick>,
    /// The timeline has forgotten this tick and those before it.
    forgotten_through: Option<Tick>,
    /// Whether the next update has anything to reconcile.
    needs_reconcile: bool,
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
        self.instances.factories.insert(name.into(), boxed(factory));
    }

    /// Sets what makes the instances of every cue that has no factory of its own.
    pub fn register_fallback<C: Cue + 'static>(
        &mut self,
        factory: impl FnMut(&Dispatch) -> C + 'static,
    ) {
        self.instances.fallback = Some(boxed(factory));
    }

    /// Limits the summed `cost` of what plays, or lifts the limit.
    ///
    /// A cue that does not fit evicts those of lower `priority`, lowest and oldest first. If that
    /// would not make room, it is not played. An `active` cue comes back once there is room.
    pub fn set_budget(&mut self, budget: Option<u32>) {
        self.instances.set_budget(budget.map(u64::from));
        self.needs_reconcile = true;
    }

    /// Takes the cues of the tick that the world has just run. They start at the next update.
    ///
    /// A tick that was recorded before is a rollback: it and all after it are undone. One that
    /// was already confirmed can only be a load, and [clears](Self::clear) the stage.
    pub fn record(&mut self, world: &View) {
        let tick = world.tick();
        if self.now.is_some_and(|now| tick < now) && Some(tick) <= self.forgotten_through {
            self.clear();
        } else if self.now == Some(tick) && Some(tick) <= self.forgotten_through {
            return;
        } else if Some(tick) <= self.now {
            self.timeline.rewind(tick);
        }
        self.now = Some(tick);
        self.needs_reconcile = true;

        let playable =
            |name| self.instances.can_play(name).then(|| world.rules().cue_settings(name));
        // The end of an `active` cue is found from the state.
        let cues =
            world.events().filter(|event| event.kind == EventKind::Cue && !event.closes_active_cue);
        for dispatch in cues.filter_map(|event| Dispatch::of_event(&event, tick)) {
            if let Some(settings) = playable(dispatch.name) {
                self.timeline.push(dispatch, settings);
            }
        }
        let active = world.active_cues().filter_map(|cue| Some((cue, playable(cue.name)?)));
        self.looping.record(tick, active);
    }

    /// Says that no tick up to this one will be simulated again, which lets their `confirmed`
    /// cues play. Until the first call, every tick counts as confirmed once it is recorded.
    pub fn confirm(&mut self, tick: Tick) {
        if Some(tick) > self.confirmed {
            self.confirmed = Some(tick);
            self.needs_reconcile = true;
        }
    }

    /// Moves every cue on by a frame and disposes the finished. Then it cancels what was
    /// mispredicted, and starts what was recorded since the last update.
    pub fn update(&mut self, frame_time: Duration) {
        self.instances.update(frame_time);
        let Some(now) = self.now.filter(|_| self.needs_reconcile) else { return };
        self.needs_reconcile = false;

        let confirmed = self.confirmed.map_or(now, |confirmed| confirmed.min(now));
        self.timeline.reconcile(&mut self.instances, now, confirmed);
        self.looping.reconcile(&mut self.instances, &self.timeline.undone(), now, confirmed);

        let final_tick =
            self.confirmed.map_or(now.checked_sub(DEFAULT_ROLLBACK_TICKS), |_| Some(confirmed));
        self.forgotten_through = self.forgotten_through.max(final_tick);
        if let Some(tick) = self.forgotten_through {
            self.timeline.forget_through(tick);
        }
    }

    /// Disposes every cue and forgets every tick, as a game should when it loads a save or seeks
    /// in a replay. The factories and the budget stay.
    pub fn clear(&mut self) {
        self.instances.clear();
        self.timeline = Timeline::default();
        self.looping = LoopingCues::default();
        (self.now, self.confirmed, self.forgotten_through) = (None, None, None);
    }

    /// The cues that are playing, oldest first.
    pub fn playing(&self) -> impl ExactSizeIterator<Item = &Dispatch> {
        self.instances.playing.values().map(|instance| &instance.dispatch)
    }

    /// The summed `cost` of the cues that are playing.
    pub fn spent(&self) -> u64 {
        self.instances.spent
    }
}

impl fmt::Debug for Stage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Stage")
            .field("tick", &self.now)
            .field("confirmed", &self.confirmed)
            .field("playing", &self.playing().len())
            .finish_non_exhaustive()
    }
}

fn boxed<C: Cue + 'static>(mut factory: impl FnMut(&Dispatch) -> C + 'static) -> Factory {
    Box::new(move |dispatch| Box::new(factory(dispatch)))
}
