//! Listing candidates one by one: for a game that has its own idea of distance or stance, and for a
//! search that takes in the untargetable.

use super::Search;
use crate::host::Site;
use crate::num::{Num, Point};
use crate::sim::query::Query;
use crate::space::{Bounds, Exclusions, Strip, TeamFilter};
use crate::vocabulary::Entity;

/// An entity this far past a radius may still settle to within it.
pub(super) const SETTLING_MARGIN: Num = Num::from_bits(1 << 20);

/// Visits once, in no order, every entity that the search might find.
pub(super) fn each_candidate(query: &Query<'_, '_>, search: &Search, visit: impl FnMut(Entity)) {
    let widest =
        if query.rules.game.measures_edges { query.rules.widest_radius } else { Num::ZERO };
    match search.radius {
        Some(radius) => each_near(
            query,
            search.centre,
            radius + query.edge(search.centre) + widest,
            (search.dead, search.untargetable),
            visit,
        ),
        None => query.state().entities().for_each(visit),
    }
}

pub(super) fn each_along(query: &Query<'_, '_>, strip: Strip, visit: impl FnMut(Entity)) {
    let (Strip { from, to, reach }, two) = (strip, Num::from_int(2));
    let middle = Point::new((from.x + to.x) / two, (from.y + to.y) / two);
    each_near(
        query,
        middle.into(),
        from.distance(middle) + reach + query.rules.widest_radius,
        (false, false),
        visit,
    );
}

fn each_near(
    query: &Query<'_, '_>,
    centre: Site,
    radius: Num,
    (dead, untargetable): (bool, bool),
    mut visit: impl FnMut(Entity),
) {
    let state = query.state();
    if let Some(mut supplied) = query.game.nearby(centre, radius, query.view) {
        supplied.sort_unstable();
        supplied.dedup();
        supplied.into_iter().filter(|&entity| state.exists(entity)).for_each(visit);
    } else if let Some(position) = centre.position {
        let bounds = Bounds::of(position).grown(radius.max(Num::ZERO) + SETTLING_MARGIN);
        let may_hold = |part, _| bounds.overlaps(part);
        for targetable in [true].into_iter().chain(untargetable.then_some(false)) {
            state.spatial_index(dead, targetable).each_in(
                bounds,
                TeamFilter::Any,
                Exclusions::NONE,
                may_hold,
                |entry| state.entity_at(entry.index).into_iter().for_each(&mut visit),
            );
        }
    }
}
