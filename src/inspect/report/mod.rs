//! A whole match as data. The command line's `report/page/data.js` reads it.

mod history;
mod log;
mod series;
mod summary;
mod track;

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use serde::Serialize;

use history::HistoryBuilder;
pub use history::{Flight, MatchHistory};
pub use log::Log;
pub use series::Series;
pub use summary::Summary;
pub use track::{Span, UnitTrack};

use super::{Credit, Names, Tally, Totals};
use crate::host::View;
use crate::vocabulary::{Id, Team, Tick};
use crate::world::World;

/// What a [`MatchTracker`] saw.
///
/// Units are referred to by their index in [`MatchHistory::units`], and attributes, abilities and
/// effects by their index in the [`Summary`]'s lists of names.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct MatchData {
    /// The facts that do not vary by tick.
    pub summary: Summary,
    /// What happened on each tick.
    pub history: MatchHistory,
    /// Damage dealt, in order of team, source and ability.
    pub damage: Vec<Contribution>,
    /// Healing done, in the same order.
    pub healing: Vec<Contribution>,
}

/// The damage or healing that one unit did with one ability and effect.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Contribution {
    /// The team that the unit was on.
    pub team: Team,
    /// An index into [`MatchHistory::units`], if there was a source.
    pub source: Option<usize>,
    /// An index into [`Summary::abilities`], if it came from an ability.
    pub ability: Option<usize>,
    /// An index into [`Summary::effects`], if it was an effect's action.
    pub effect: Option<usize>,
    /// The sums. They are serialised beside the other keys, and not under one of their own.
    #[serde(flatten)]
    pub totals: Totals,
}

/// Follows a world tick by tick, and gives the [`MatchData`].
///
/// It looks at every entity on every tick, and its memory grows with the match. It cannot undo a
/// tick, so with rollback give it a world that runs only confirmed ticks, such as a replay's.
#[derive(Clone, Debug)]
pub struct MatchTracker {
    first_tick: Tick,
    last_tick: Option<Tick>,
    names: Names,
    tally: Tally,
    history: HistoryBuilder,
}

impl MatchTracker {
    /// Starts at any tick, and records that tick.
    pub fn new(world: &View, names: Names) -> Self {
        let (tally, history) = (Tally::new(world), HistoryBuilder::default());
        let mut tracker = Self { first_tick: world.tick(), last_tick: None, names, tally, history };
        tracker.record(world);
        tracker
    }

    /// Records the tick just run. Call it after every step, since events last for only one tick.
    /// A tick that is no later than the last one recorded is ignored.
    pub fn record(&mut self, world: &View) {
        if Some(world.tick()) <= self.last_tick {
            return;
        }
        self.last_tick = Some(world.tick());
        self.names.learn(world);
        self.tally.record(world);
        self.history.record(world, &self.names);
    }

    /// The match up to `world`'s tick. To look at a match that goes on, finish a clone.
    pub fn finish(mut self, world: &World) -> MatchData {
        self.record(world);
        MatchData {
            summary: Summary::new(world, self.first_tick, &self.names),
            damage: self.contributions(self.tally.damage()),
            healing: self.contributions(self.tally.healing()),
            history: self.history.finish(),
        }
    }

    fn contributions(&self, totals: &BTreeMap<Credit, Totals>) -> Vec<Contribution> {
        let contribution = |(credit, &totals): (&Credit, &Totals)| Contribution {
            team: credit.team,
            source: self.history.unit_index(credit.source),
            ability: credit.ability.map(Id::index),
            effect: credit.effect.map(Id::index),
            totals,
        };
        totals.iter().map(contribution).collect()
    }
}
