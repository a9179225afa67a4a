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

/// Numbers performances in the order in which they spawned. None is used twice.
pub(super) type Ticket = u64;

pub(super) struct Performance {
    cue: Box<dyn Cue>,
    settings: CueSettings,
    pub dispatch: Dispatch,
    /// Whether it runs for as long as the state says, and not until it has played out.
    pub held: bool,
    /// What it was last found to run for.
    pub owner: Option<CueOwner>,
}

impl Performance {
    pub(super) fn revise(&mut self, dispatch: Dispatch) {
        if self.dispatch != dispatch {
            self.dispatch = dispatch;
            self.cue.revise(&dispatch);
        }
    }
}

#[derive(Default)]
pub(super) struct Troupe {
    pub factories: BTreeMap<Name, Factory>,
    pub fallback: Option<Factory>,
    pub playing: BTreeMap<Ticket, Performance>,
    /// Those that cost something, in the order in which they give way.
    by_priority: BTreeSet<(i32, Ticket)>,
    issued: Ticket,
    pub spent: u64,
    pub budget: Option<u64>,
}

impl Troupe {
    pub(super) fn can_play(&self, name: Name) -> bool {
        self.fallback.is_some() || self.factories.contains_key(&name)
    }

    /// Plays a cue, unless it has no factory or the budget has no room for it.
    pub(super) fn spawn(&mut self, dispatch: Dispatch, settings: CueSettings) -> Option<Ticket> {
        for ticket in self.victims(settings)? {
            self.end(ticket, Ending::Evicted);
        }
        let factory = self.factories.get_mut(&dispatch.name).or(self.fallback.as_mut())?;
        let mut cue = factory(&dispatch);
        cue.spawn(&dispatch);

        self.issued += 1;
        self.spent += u64::from(settings.cost);
        if settings.cost > 0 {
            self.by_priority.insert((settings.priority, self.issued));
        }
        let held = dispatch.phase == Some(CuePhase::Active);
        self.playing
            .insert(self.issued, Performance { cue, settings, dispatch, held, owner: None });
        Some(self.issued)
    }

    /// Who must go to make room, or `None` if all those of lower priority would not be enough.
    fn victims(&self, newcomer: CueSettings) -> Option<Vec<Ticket>> {
        let wanted = self.spent + u64::from(newcomer.cost);
        let mut excess = wanted.saturating_sub(self.budget.unwrap_or(u64::MAX));
        let mut lower = self.by_priority.range(..(newcomer.priority, 0));
        let mut victims = Vec::new();
        while excess > 0 {
            let &(_, ticket) = lower.next()?;
            excess = excess.saturating_sub(self.playing.get(&ticket)?.settings.cost.into());
            victims.push(ticket);
        }
        Some(victims)
    }

    pub(super) fn set_budget(&mut self, budget: Option<u64>) {
        self.budget = budget;
        while self.spent > budget.unwrap_or(u64::MAX)
            && let Some(&(_, ticket)) = self.by_priority.first()
        {
            self.end(ticket, Ending::Evicted);
        }
    }

    pub(super) fn update(&mut self, frame_time: Duration) {
        let mut finished = Vec::new();
        for (&ticket, performance) in &mut self.playing {
            performance.cue.update(frame_time);
            if !performance.held && performance.cue.finished() {
                finished.push(ticket);
            }
        }
        finished.into_iter().for_each(|ticket| self.end(ticket, Ending::Finished));
    }

    /// Lets go of an `active` cue whose effect or projectile has ended.
    pub(super) fn release(&mut self, ticket: Ticket) {
        let Some(performance) = self.playing.get_mut(&ticket) else { return };
        performance.held = false;
        if !performance.cue.fade() {
            self.end(ticket, Ending::Finished);
        }
    }

    /// The only way out of `playing`, so nothing is disposed twice.
    pub(super) fn end(&mut self, ticket: Ticket, ending: Ending) {
        if let Some(Performance { mut cue, settings, .. }) = self.playing.remove(&ticket) {
            self.by_priority.remove(&(settings.priority, ticket));
            self.spent -= u64::from(settings.cost);
            cue.dispose(ending);
        }
    }

    pub(super) fn clear(&mut self) {
        while let Some(&ticket) = self.playing.keys().next() {
            self.end(ticket, Ending::Cleared);
        }
    }
}

impl Drop for Troupe {
    fn drop(&mut self) {
        self.clear();
    }
}
