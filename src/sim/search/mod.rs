//! Finding entities.
//!
//! With a game that leaves distance and stance to the world, the index prunes by both. Any other
//! game is asked about each entity nearby. The two ways give the same results.

mod asking;
mod select;

use alloc::vec::Vec;
use core::ops::ControlFlow;

pub(crate) use select::{
    Candidates, order_by, report_limit, select, select_recipients, spend_candidate,
};

use crate::host::Site;
use crate::num::{Num, Point};
use crate::rules::tables::Relation;
use crate::sim::Sim;
use crate::sim::query::{Query, Side};
use crate::space::{Bounds, Exclusions, Nearest, Ranking, SpatialIndex, Strip, TeamFilter};
use crate::vocabulary::Entity;

#[derive(Clone, Debug, Default)]
pub(super) struct Scratch {
    /// Selectors nest, so each takes a list of its own.
    lists: Vec<Vec<Candidate>>,
    selection: select::Scratch,
    pub candidates: Candidates,
}

impl Scratch {
    #[inline]
    pub(super) fn lend_list(&mut self) -> Vec<Candidate> {
        self.lists.pop().unwrap_or_default()
    }

    #[inline]
    pub(super) fn return_list(&mut self, mut list: Vec<Candidate>) {
        list.clear();
        self.lists.push(list);
    }
}

/// Lends an empty list for a search's results.
pub(crate) fn with_found<'a, T>(
    sim: &mut Sim<'a>,
    body: impl FnOnce(&mut Sim<'a>, &mut Vec<Candidate>) -> T,
) -> T {
    let mut found = sim.scratch.search.lend_list();
    let result = body(sim, &mut found);
    sim.scratch.search.return_list(found);
    result
}

/// These sort by `key`, then nearest first, then in entity order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Candidate {
    pub key: Num,
    /// Settled, so that rounding error breaks no tie.
    pub distance: Num,
    pub entity: Entity,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Search {
    pub centre: Site,
    /// Without one it searches the world.
    pub radius: Option<Num>,
    pub side: Side,
    pub relation: Relation,
    pub dead: bool,
    /// It finds those that cannot be targeted too.
    pub untargetable: bool,
    /// A hint that only those in this strip will be wanted.
    pub strip: Option<Strip>,
}

impl Search {
    /// For the living, in a circle.
    pub(crate) fn around(
        centre: Site,
        radius: Option<Num>,
        side: Side,
        relation: Relation,
    ) -> Self {
        Self { centre, radius, side, relation, dead: false, untargetable: false, strip: None }
    }
}

/// The teams that can be in a relation. `None` if no team is, though an entity is its own ally.
#[inline]
fn teams_in(relation: Relation, side: Side) -> Option<TeamFilter> {
    match relation {
        Relation::Any | Relation::Others => Some(TeamFilter::Any),
        _ if side.team == 0 => None,
        Relation::Ally => Some(TeamFilter::Only(side.team)),
        Relation::Enemy => Some(TeamFilter::Except(side.team)),
    }
}

/// Whether a search may find this entity, wherever it is.
#[inline]
pub(crate) fn qualifies(
    query: &Query<'_, '_>,
    entity: Entity,
    side: Side,
    relation: Relation,
    dead: bool,
) -> bool {
    fits(query, entity, side, relation, dead) && query.state().is_targetable(entity.index())
}

#[inline]
fn fits(query: &Query<'_, '_>, entity: Entity, side: Side, relation: Relation, dead: bool) -> bool {
    query.state().identity(entity).is_some_and(|identity| identity.dead == dead)
        && query.relates(side, entity, relation)
}

/// The entity, if the search finds it.
pub(crate) fn consider(
    query: &Query<'_, '_>,
    search: &Search,
    entity: Entity,
) -> Option<Candidate> {
    fits(query, entity, search.side, search.relation, search.dead).then_some(())?;
    (search.untargetable || query.state().is_targetable(entity.index())).then_some(())?;
    let distance = query.gap(search.centre, query.site(entity)?).map(Num::settled);
    let is_near =
        search.radius.is_none_or(|radius| distance.is_some_and(|it| it <= radius.settled()));
    is_near.then(|| Candidate { key: Num::ZERO, distance: distance.unwrap_or(Num::MAX), entity })
}

/// A search that the index can answer by itself.
struct Indexed<'s> {
    tree: &'s SpatialIndex,
    nearest: Nearest,
    /// Whom `relation = "others"` leaves out.
    skipped: Option<u32>,
    /// A search of the world from nowhere has no distances.
    is_placed: bool,
}

enum Method<'s> {
    Index(Indexed<'s>),
    /// Nobody else can be found.
    Only(Option<Entity>),
    AskTheGame,
}

#[inline(always)]
fn method<'s>(query: &Query<'_, 's>, search: &Search) -> Method<'s> {
    let Search { centre, radius, side, relation, dead, .. } = *search;
    match teams_in(relation, side) {
        _ if !query.builtin_space => Method::AskTheGame,
        _ if radius.is_some() && centre.position.is_none() => Method::Only(None),
        None => Method::Only(side.entity),
        // The untargetable are in a second index, and are too seldom wanted for a fast path.
        _ if search.untargetable => Method::AskTheGame,
        Some(teams) => Method::Index(Indexed {
            tree: query.state().spatial_index(dead, true),
            nearest: Nearest {
                centre: centre.position.unwrap_or_default(),
                edge: query.rules.game.measures_edges.then(|| query.edge(centre)),
                limit: radius.map_or(Num::MAX, Num::settled),
                teams,
            },
            skipped: side.entity.filter(|_| relation == Relation::Others).map(Entity::index),
            is_placed: centre.position.is_some(),
        }),
    }
}

/// Visits all that it finds, in no order, each with a way to its distance. Of those with no
/// position it considers only `unplaced`.
#[inline]
pub(crate) fn each_found(
    query: &Query<'_, '_>,
    search: &Search,
    excluded: &Exclusions,
    unplaced: impl Iterator<Item = u32>,
    mut visit: impl FnMut(Entity, &dyn Fn() -> Num),
) {
    let state = query.state();
    let mut try_one = |entity: Entity| {
        if let Some(found) =
            consider(query, search, entity).filter(|_| !excluded.contains(entity.index()))
        {
            visit(entity, &|| found.distance);
        }
    };
    match method(query, search) {
        Method::Only(entity) => entity.into_iter().for_each(try_one),
        Method::AskTheGame => asking::each_candidate(query, search, try_one),
        Method::Index(Indexed { tree, nearest, skipped, is_placed }) => {
            if search.radius.is_none() {
                unplaced.filter_map(|index| state.entity_at(index)).for_each(&mut try_one);
            }
            let may_hold = |bounds: Bounds, widest| {
                search.strip.is_none_or(|strip| strip.may_touch(bounds, widest))
            };
            tree.each_within(&nearest, excluded, may_hold, |entry| {
                if let Some(entity) =
                    state.entity_at(entry.index).filter(|_| Some(entry.index) != skipped)
                {
                    visit(entity, &|| if is_placed { nearest.gap_to(entry) } else { Num::MAX });
                }
            });
        }
    }
}

/// Fills an empty list, in no order.
pub(crate) fn gather(
    query: &Query<'_, '_>,
    search: &Search,
    excluded: &Exclusions,
    out: &mut Vec<Candidate>,
) {
    debug_assert!(out.is_empty());
    each_found(query, search, excluded, query.state().unplaced().iter(), |entity, distance| {
        out.push(Candidate { key: Num::ZERO, distance: distance(), entity })
    });
}

/// Each batch of the nearest passes over the earlier ones, so more than this are sorted instead.
const MAX_BATCHED: usize = 1024;

/// Visits those that it finds, nearest first, until `visit` breaks. It looks for `expected` at
/// first, and for ever more as needed. `spare` is an empty list to work in.
#[inline]
pub(crate) fn nearest_first<'r, 's, T>(
    query: &mut Query<'r, 's>,
    search: &Search,
    excluded: &Exclusions,
    expected: usize,
    spare: &mut Vec<Candidate>,
    mut visit: impl FnMut(&mut Query<'r, 's>, Candidate) -> ControlFlow<T>,
) -> Option<T> {
    let (state, mut after, mut count) = (query.state(), None, expected.max(1));
    if let Method::Index(Indexed { tree, nearest, skipped, is_placed: true }) =
        method(query, search)
        && search.strip.is_none()
    {
        let (mut batch, mut seen) = (Ranking::new(), 0);
        while expected <= MAX_BATCHED && seen < expected + 2 * Nearest::MAX {
            count = count.min(Nearest::MAX);
            tree.nearest(&nearest, excluded, after, count, &mut batch);
            for &(distance, index) in batch.iter().filter(|found| Some(found.1) != skipped) {
                let candidate =
                    Candidate { key: Num::ZERO, distance, entity: state.entity_at(index)? };
                if let ControlFlow::Break(result) = visit(query, candidate) {
                    return Some(result);
                }
            }
            after = batch.last().copied().or(after);
            if batch.len() < count {
                if search.radius.is_some() || state.unplaced().is_empty() {
                    return None;
                }
                break;
            }
            (seen, count) = (seen + count, count * 8);
        }
    }
    gather(query, search, excluded, spare);
    spare.retain(|found| Some((found.distance, found.entity.index())) > after);
    spare.sort_unstable();
    spare.drain(..).try_for_each(|found| visit(query, found)).break_value()
}

/// The nearest that the searcher can see, within the search's radius, whose position passes `accept`.
pub(crate) fn nearest_placed(
    query: &mut Query<'_, '_>,
    search: &Search,
    spare: &mut Vec<Candidate>,
    accept: impl Fn(Point) -> bool,
) -> Option<(Entity, Point)> {
    let limit = search.radius.unwrap_or(Point::LIMIT * 3.into());
    // The game is asked about everyone in a circle, so those start small.
    let first = if query.builtin_space { limit } else { limit.min(4.into()) };
    let within = |radius: Num| {
        let search = Search { radius: Some(radius), ..*search };
        nearest_first(query, &search, Exclusions::NONE, 1, spare, |query, found| {
            match query.state().position(found.entity).filter(|&at| accept(at)) {
                Some(at)
                    if search
                        .side
                        .entity
                        .is_none_or(|looker| query.is_visible(looker, found.entity)) =>
                {
                    ControlFlow::Break((found.entity, at))
                }
                _ => ControlFlow::Continue(()),
            }
        })
    };
    core::iter::successors(Some(first), |&ring| (ring < limit).then(|| (ring + ring).min(limit)))
        .find_map(within)
}

/// Visits, in no order, each of the living whose body may be within the strip, with its position
/// and radius. They have passed [`qualifies`].
#[inline]
pub(crate) fn each_along(
    query: &Query<'_, '_>,
    strip: Strip,
    side: Side,
    relation: Relation,
    mut visit: impl FnMut(Entity, Point, Num),
) {
    let state = query.state();
    let search = Search::around(strip.from.into(), Some(strip.reach), side, relation);
    let mut try_one = |entity: Entity| {
        if let Some(at) =
            state.position(entity).filter(|_| qualifies(query, entity, side, relation, false))
        {
            visit(entity, at, state.radius(entity.index()));
        }
    };
    match method(query, &search) {
        Method::Only(entity) => entity.into_iter().for_each(try_one),
        Method::AskTheGame => asking::each_along(query, strip, &mut try_one),
        Method::Index(Indexed { tree, nearest, skipped, .. }) => {
            let strip = Strip { reach: strip.reach + asking::SETTLING_MARGIN, ..strip };
            let (bounds, widest) = (strip.bounds(), tree.widest());
            let outer = bounds.grown(widest);
            let may_hold =
                |part: Bounds, widest| part.holds(strip.from) || strip.may_touch(part, widest);
            tree.each_in(outer, nearest.teams, Exclusions::NONE, may_hold, |entry| {
                if bounds.grown(entry.radius).holds(entry.position)
                    && Some(entry.index) != skipped
                    && let Some(entity) = state.entity_at(entry.index)
                {
                    visit(entity, entry.position, entry.radius);
                }
            });
        }
    }
}
