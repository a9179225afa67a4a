//! What a stage and a feed share: which cues should be playing, given the ticks recorded.

use super::Dispatch;
use super::instances::{CueInstances, Output};
use super::looping::LoopingCues;
use super::timeline::Timeline;
use crate::host::View;
use crate::vocabulary::Tick;

/// How far back a rollback is recognised if the game never confirms a tick.
const DEFAULT_ROLLBACK_TICKS: Tick = 128;

#[derive(Default)]
pub(super) struct Director<O: Output> {
    pub instances: CueInstances<O>,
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

impl<O: Output> Director<O> {
    pub(super) fn set_budget(&mut self, budget: Option<u32>) {
        self.instances.set_budget(budget.map(u64::from));
        self.needs_reconcile = true;
    }

    pub(super) fn record(&mut self, world: &View) {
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
            |name| self.instances.output.can_play(name).then(|| world.rules().cue_settings(name));
        for dispatch in Dispatch::all_of(world) {
            if let Some(settings) = playable(dispatch.name) {
                self.timeline.push(dispatch, settings);
            }
        }
        let active = world.active_cues().filter_map(|cue| Some((cue, playable(cue.name)?)));
        self.looping.record(tick, active);
    }

    pub(super) fn confirm(&mut self, tick: Tick) {
        if Some(tick) > self.confirmed {
            self.confirmed = Some(tick);
            self.needs_reconcile = true;
        }
    }

    pub(super) fn reconcile(&mut self) {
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

    pub(super) fn clear(&mut self) {
        self.instances.clear();
        self.timeline = Timeline::default();
        self.looping = LoopingCues::default();
        (self.now, self.confirmed, self.forgotten_through) = (None, None, None);
    }

    pub(super) fn playing(&self) -> impl ExactSizeIterator<Item = &Dispatch> {
        self.instances.playing.values().map(|instance| &instance.dispatch)
    }

    pub(super) fn debug(&self, name: &str, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_struct(name)
            .field("tick", &self.now)
            .field("confirmed", &self.confirmed)
            .field("playing", &self.playing().len())
            .finish_non_exhaustive()
    }
}
