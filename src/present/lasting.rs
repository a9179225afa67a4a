//! Keeps the `active` cues that are playing the same as those that the state has.

use alloc::collections::{BTreeMap, BTreeSet, VecDeque};
use alloc::vec::Vec;
use core::cmp::Reverse;

use super::Dispatch;
use super::timeline::TOLERANCE_TICKS;
use super::troupe::{Performance, Ticket, Troupe};
use crate::host::{ActiveCue, CueOwner};
use crate::rules::CueSettings;
use crate::vocabulary::Tick;

type Wanted = (ActiveCue, CueSettings);

#[derive(Default)]
pub(super) struct Lasting {
    /// As of the last tick recorded, those that may be shown on a predicted tick.
    latest: Vec<Wanted>,
    /// The `confirmed` ones, as of each tick on which they changed.
    cautious: VecDeque<(Tick, Vec<Wanted>)>,
}

impl Lasting {
    pub(super) fn record(&mut self, tick: Tick, active: impl Iterator<Item = Wanted>) {
        let mut cautious = Vec::new();
        self.latest.clear();
        for wanted in active {
            if wanted.1.confirmed { cautious.push(wanted) } else { self.latest.push(wanted) }
        }
        self.cautious.truncate(self.cautious.partition_point(|&(earlier, _)| earlier < tick));
        if self.cautious.back().is_none_or(|(_, last)| *last != cautious) {
            self.cautious.push_back((tick, cautious));
        }
    }

    /// The `doubted` are left to the timeline, which will recognise or cancel them.
    pub(super) fn reconcile(
        &mut self,
        troupe: &mut Troupe,
        doubted: &BTreeSet<Ticket>,
        now: Tick,
        confirmed: Tick,
    ) {
        while self.cautious.get(1).is_some_and(|&(tick, _)| tick <= confirmed) {
            self.cautious.pop_front();
        }
        let cautious = self.cautious.front().filter(|&&(tick, _)| tick <= confirmed);
        let mut missing: Vec<&Wanted> =
            self.latest.iter().chain(cautious.into_iter().flat_map(|(_, wanted)| wanted)).collect();

        let mut unclaimed = BTreeMap::<_, VecDeque<Ticket>>::new();
        for (&ticket, Performance { dispatch, held, .. }) in &troupe.playing {
            if *held && !doubted.contains(&ticket) {
                unclaimed.entry((dispatch.name, dispatch.target)).or_default().push_back(ticket);
            }
        }
        for fits in FITS {
            missing.retain(|(active, _)| {
                let candidates = unclaimed.get_mut(&(active.name, active.target));
                candidates.and_then(|tickets| claim(troupe, tickets, active, fits)).is_none()
            });
        }

        unclaimed.into_values().flatten().for_each(|ticket| troupe.release(ticket));
        missing.sort_by_key(|(_, settings)| Reverse(settings.priority));
        for (active, settings) in missing {
            let ticket = troupe.spawn(Dispatch::resuming(active, now), *settings);
            if let Some(performance) = ticket.and_then(|ticket| troupe.playing.get_mut(&ticket)) {
                performance.owner = Some(active.owner);
            }
        }
    }
}

type Fit = fn(&Performance, &ActiveCue) -> bool;

/// Ways in which a performance of the right name and target can be an active cue's, surest first.
const FITS: [Fit; 4] = [
    // As on the last frame.
    |shown, active| shown.owner == Some(active.owner) && shown.dispatch.source == active.source,
    // Just started by its event.
    |shown, active| shown.owner.is_none() && shown.dispatch.source == active.source,
    // A repeat gave the instance a new source.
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

/// Takes the oldest of `tickets` that fits, and brings it up to date.
fn claim(
    troupe: &mut Troupe,
    tickets: &mut VecDeque<Ticket>,
    active: &ActiveCue,
    fits: Fit,
) -> Option<()> {
    let fitting = |ticket| troupe.playing.get(ticket).is_some_and(|shown| fits(shown, active));
    let position = tickets.iter().position(fitting)?;
    let performance = troupe.playing.get_mut(&tickets.remove(position)?)?;
    let ActiveCue { source, amount, point, owner, .. } = *active;
    performance.owner = Some(owner);
    let point = point.or(performance.dispatch.point);
    performance.revise(Dispatch { source, amount, point, ..performance.dispatch });
    Some(())
}
