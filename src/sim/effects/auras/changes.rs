//! Listing claims only around what has changed.
//!
//! It gives up, for a look at the whole world, as soon as that would be the cheaper. Either way the
//! result is the same, so nothing here is state.

use alloc::vec::Vec;

use super::claims::{self, Claim};
use crate::num::{Num, Point};
use crate::sim::query::Query;
use crate::sim::search;
use crate::space::{Entry, Exclusions, Nearest, SpatialIndex, TeamFilter};
use crate::state::{AuraChanges, IndexSet};

/// The reach of an aura that covers the world.
const EVERYWHERE: Num = Num::from_int(10_000_000);
/// More than rounding can move a distance.
const MARGIN: Num = Num::ratio(1, 1000);

#[derive(Clone, Debug, Default)]
pub(super) struct Tracker {
    /// Each carrier as the last motion phase found it, with the reach of its widest aura for a radius.
    carriers: SpatialIndex,
    /// By index, the reach of each carrier's narrowest aura.
    narrowest: Vec<Num>,
    is_current: bool,
    changed: IndexSet,
    recipients: IndexSet,
    covering: Vec<u32>,
    /// How many more pairs of aura and recipient may be looked at.
    allowance: usize,
}

impl Tracker {
    /// Lists claims in order. Gives whom for, or `None`, and no claims, if it has given up.
    pub(super) fn list_claims(
        &mut self,
        query: &mut Query<'_, '_>,
        claims: &mut Vec<Claim>,
    ) -> Option<&IndexSet> {
        let state = query.state();
        let (size, was_current) = (
            state.projecting().len() + state.covered().len(),
            core::mem::take(&mut self.is_current),
        );
        // Following one entity costs about as much as one aura's search.
        let most = state.projecting().len() * 3 / 4 + state.covered().len() / 8;
        let AuraChanges { touched, moved, carriers } =
            state.aura_changes(most).filter(|_| query.builtin_space)?;
        self.is_current = true;
        if !was_current {
            self.carriers.clear();
            state.projecting().iter().for_each(|index| self.place_carrier(query, index));
            return None;
        }
        self.allowance = 2 * size as usize;
        self.recipients.clear();
        self.changed.clear();
        touched.iter().chain(moved.iter()).for_each(|index| self.recipients.insert(index));
        carriers.for_each(|index| self.changed.insert(index));
        let followed = self.follow_moves(query, moved);
        let listed = self
            .follow_changes(query, followed)
            .and_then(|()| self.claim_recipients(query, claims));
        if listed.is_none() {
            claims.clear();
        }
        listed.map(|()| &self.recipients)
    }

    fn place_carrier(&mut self, query: &mut Query<'_, '_>, index: u32) {
        let (mut widest, mut narrowest) = (None, EVERYWHERE);
        claims::each_projection(query, index, |query, it| {
            let reach =
                it.search.radius.map_or(EVERYWHERE, |radius| radius + query.edge(it.search.centre));
            widest = widest.max(Some(reach.clamp(Num::ZERO, EVERYWHERE)));
            narrowest = narrowest.min(it.search.radius.unwrap_or(EVERYWHERE));
        });
        self.carriers.remove(index);
        if let Some(radius) = widest {
            let position = query.state().body(index).position.unwrap_or_default();
            self.carriers.insert(Entry { position, radius, index, team: 0 });
            self.narrowest.resize(self.narrowest.len().max(index as usize + 1), Num::ZERO);
            self.narrowest[index as usize] = narrowest;
        }
    }

    /// Adds those near the rim of each carrier that has only taken a step. Nobody further in can
    /// have left or entered. One that has leapt counts as changed.
    fn follow_moves(&mut self, query: &Query<'_, '_>, moved: &IndexSet) -> Option<()> {
        let mut outcome = Some(());
        for index in moved.iter() {
            let Some(&old) = self.carriers.get(index) else { continue };
            let position = query.state().body(index).position.unwrap_or_default();
            let step = (position.x - old.position.x).abs() + (position.y - old.position.y).abs();
            let inner = self.narrowest[index as usize] - step - MARGIN;
            if inner <= Num::ZERO || self.changed.contains(index) {
                self.changed.insert(index);
                continue;
            }
            self.carriers.shift(index, position);
            let area = Entry { position, radius: old.radius + step, ..old };
            let on_the_rim = |at: Point| !position.within(at, inner);
            outcome = outcome.and_then(|()| self.add_area(query, area, on_the_rim));
        }
        outcome
    }

    /// Adds all who were or are within reach of a carrier that has changed. Every such carrier is
    /// placed anew, even once it has given up.
    fn follow_changes(&mut self, query: &mut Query<'_, '_>, mut outcome: Option<()>) -> Option<()> {
        let changed = core::mem::take(&mut self.changed);
        for index in changed.iter() {
            let old = self.carriers.get(index).copied();
            self.place_carrier(query, index);
            for area in old
                .into_iter()
                .chain(self.carriers.get(index).copied().filter(|&new| Some(new) != old))
            {
                outcome = outcome.and_then(|()| self.add_area(query, area, |_| true));
            }
        }
        self.changed = changed;
        outcome
    }

    fn add_area(
        &mut self,
        query: &Query<'_, '_>,
        area: Entry,
        wanted: impl Fn(Point) -> bool,
    ) -> Option<()> {
        (area.radius < EVERYWHERE).then_some(())?;
        let (tree, mut found) = (query.state().spatial_index(false, true), 0);
        let search = Nearest {
            edge: query.rules.game.measures_edges.then_some(Num::ZERO),
            ..touching(area.position, area.radius)
        };
        tree.each_within(
            &search,
            Exclusions::NONE,
            |_, _| true,
            |entry| {
                found += 1;
                if wanted(entry.position) {
                    self.recipients.insert(entry.index);
                }
            },
        );
        self.allowance = self.allowance.checked_sub(found)?;
        Some(())
    }

    fn claim_recipients(
        &mut self,
        query: &mut Query<'_, '_>,
        claims: &mut Vec<Claim>,
    ) -> Option<()> {
        let state = query.state();
        for recipient in self.recipients.iter().filter_map(|index| state.entity_at(index)) {
            let site = query.site(recipient)?;
            let search = touching(site.position.unwrap_or_default(), query.edge(site));
            self.covering.clear();
            self.carriers.each_within(
                &search,
                Exclusions::NONE,
                |_, _| true,
                |entry| self.covering.push(entry.index),
            );
            self.allowance = self.allowance.checked_sub(self.covering.len())?;
            for &index in &self.covering {
                claims::each_projection(query, index, |query, projection| {
                    if search::consider(query, &projection.search, recipient).is_some() {
                        projection.claim_all(query, &[recipient], claims);
                    }
                });
            }
        }
        claims.sort_unstable();
        Some(())
    }
}

/// A search for the circles that touch this one, with a margin for rounding.
fn touching(centre: Point, radius: Num) -> Nearest {
    Nearest {
        centre,
        edge: Some(Num::ZERO),
        limit: (radius + MARGIN).settled(),
        teams: TeamFilter::Any,
    }
}
