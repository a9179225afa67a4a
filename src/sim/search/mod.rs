//! Finding entities. What the index gives is sorted before anything else can see it.

mod select;

use alloc::vec::Vec;

use crate::host::Site;
use crate::num::{Num, Point};
use crate::rules::tables::Relation;
use crate::sim::Sim;
use crate::sim::query::{Query, Side};
use crate::vocabulary::Entity;
pub(crate) use select::{order_by, select_recipients};

#[derive(Clone, Debug, Default)]
pub(super) struct Scratch {
    /// Selectors nest, so each takes a list of its own.
    lists: Vec<Vec<Candidate>>,
}

/// Lends an empty list for a search's results.
pub(crate) fn with_found<'a, T>(
    sim: &mut Sim<'a>,
    body: impl FnOnce(&mut Sim<'a>, &mut Vec<Candidate>) -> T,
) -> T {
    let mut found = sim.scratch.search.lists.pop().unwrap_or_default();
    let result = body(sim, &mut found);
    found.clear();
    sim.scratch.search.lists.push(found);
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
}

/// An entity this far past a radius may still settle to within it.
const SETTLING_MARGIN: Num = Num::from_bits(1 << 20);

/// Whether a search may find this entity, wherever it is.
#[inline]
pub(crate) fn qualifies(
    query: &Query<'_, '_>,
    entity: Entity,
    side: Side,
    relation: Relation,
    dead: bool,
) -> bool {
    query.state().identity(entity).is_some_and(|identity| identity.dead == dead)
        && query.relates(side, entity, relation)
        && query.state().is_targetable(entity.index())
}

/// Fills an empty list, in no order.
pub(crate) fn gather(query: &Query<'_, '_>, search: &Search, out: &mut Vec<Candidate>) {
    debug_assert!(out.is_empty());
    let Search { centre, radius, side, relation, dead } = *search;
    let limit = radius.map(Num::settled);
    let consider = |entity: Entity, position: Option<Point>| {
        if !qualifies(query, entity, side, relation, dead) {
            return None;
        }
        let distance = query.gap(centre, Site { entity: Some(entity), position }).map(Num::settled);
        let near = limit.is_none_or(|limit| distance.is_some_and(|distance| distance <= limit));
        near.then(|| Candidate { key: Num::ZERO, distance: distance.unwrap_or(Num::MAX), entity })
    };
    match radius {
        Some(radius) => {
            let widest =
                if query.rules.game.measures_edges { query.rules.widest_radius } else { Num::ZERO };
            each_near(query, centre, radius + query.edge(centre) + widest, |entity, at| {
                out.extend(consider(entity, at))
            })
        }
        None => out.extend(
            query
                .state()
                .entities()
                .filter_map(|entity| consider(entity, query.state().position(entity))),
        ),
    }
}

/// Visits once, in no order, every entity that may be within `radius`.
#[inline]
pub(crate) fn each_near(
    query: &Query<'_, '_>,
    centre: Site,
    radius: Num,
    mut visit: impl FnMut(Entity, Option<Point>),
) {
    let state = query.state();
    if let Some(mut supplied) = query.game.nearby(centre, radius, query.view) {
        supplied.sort_unstable();
        supplied.dedup();
        supplied.retain(|&entity| state.exists(entity));
        supplied.into_iter().for_each(|entity| visit(entity, state.position(entity)));
    } else if let Some(Point { x, y }) = centre.position {
        let reach = radius.max(Num::ZERO) + SETTLING_MARGIN;
        let (low, high) = (Point::new(x - reach, y - reach), Point::new(x + reach, y + reach));
        state.grid().near(low, high, |index, at| {
            let inside = (low.x..=high.x).contains(&at.x) && (low.y..=high.y).contains(&at.y);
            if let Some(entity) = inside.then(|| state.entity_at(index)).flatten() {
                visit(entity, Some(at));
            }
        });
    }
}
