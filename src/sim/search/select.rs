//! Selectors.

use super::{Candidate, Search};
use crate::formula::Formula;
use crate::host::Site;
use crate::num::{Direction, Num, Point};
use crate::rules::tables::{Place, Selector, Shape};
use crate::sim::query::{Query, Side};
use crate::space::{touches_cone, touches_line};
use crate::state::rows::Context;
use alloc::vec::Vec;

const NOWHERE: Site = Site { entity: None, position: None };

/// Fills an empty list with a selector's recipients, in order.
pub(crate) fn select_recipients(
    query: &mut Query<'_, '_>,
    selector: &Selector,
    context: &Context,
    out: &mut Vec<Candidate>,
) {
    let most = query
        .optional(selector.count.as_ref(), context)
        .map_or(usize::MAX, |most| most.count() as usize);
    if let Shape::Chain { jumps, radius } = &selector.shape {
        return select_chain(query, selector, (jumps, radius.as_ref()), most, context, out);
    }
    if let Some(centre) = gather_shape(query, selector, context, out) {
        refine(query, selector, centre, most, context, out);
    }
}

fn search_for(
    query: &Query<'_, '_>,
    selector: &Selector,
    centre: Site,
    radius: Option<Num>,
    context: &Context,
) -> Search {
    let side = Side::of(query.state(), context.source);
    Search { centre, radius, side, relation: selector.relation, dead: selector.dead }
}

/// Gives the shape's centre, if it has one.
fn gather_shape(
    query: &mut Query<'_, '_>,
    selector: &Selector,
    context: &Context,
    out: &mut Vec<Candidate>,
) -> Option<Site> {
    let (centre, radius) = match &selector.shape {
        Shape::World | Shape::Chain { .. } => {
            (context.source.and_then(|source| query.site(source)).unwrap_or(NOWHERE), None)
        }
        Shape::Circle { around, radius } | Shape::Cone { around, radius, .. } => {
            (query.place(around, context)?, query.optional(radius.as_ref(), context))
        }
        Shape::Line { around, length, width, toward } => {
            let centre = query.place(around, context)?;
            let own_edge = query.edge(centre);
            let (length, width) = (query.number(length, context), query.number(width, context));
            let (start, aim) =
                (centre.position?, shape_aim(query, centre, toward.as_ref(), context));
            super::gather(
                query,
                &search_for(query, selector, centre, Some(length + width), context),
                out,
            );
            retain_at(query, out, |at, edge| {
                touches_line(start, aim, (length + own_edge, width), at, edge)
            });
            return Some(centre);
        }
    };
    super::gather(query, &search_for(query, selector, centre, radius, context), out);
    if let Shape::Cone { degrees, toward, .. } = &selector.shape {
        let half = query.number(degrees, context).clamp(Num::ZERO, 360.into()) / 2.into();
        let (half, aim) =
            (Direction::from_degrees(half), shape_aim(query, centre, toward.as_ref(), context));
        retain_at(query, out, |at, edge| {
            centre.position.is_some_and(|apex| touches_cone(apex, aim, half, at, edge))
        });
    }
    Some(centre)
}

fn shape_aim(
    query: &mut Query<'_, '_>,
    centre: Site,
    toward: Option<&Place>,
    context: &Context,
) -> Direction {
    let goal = match toward {
        Some(toward) => query.point(toward, context),
        None => query.position_or_point(
            context.target.filter(|&target| Some(target) != centre.entity),
            context,
        ),
    };
    query.aim(centre, goal, context)
}

/// `test` gets a position, and the radius that counts around it.
fn retain_at(query: &Query<'_, '_>, found: &mut Vec<Candidate>, test: impl Fn(Point, Num) -> bool) {
    let passes = |site: Site| site.position.is_some_and(|at| test(at, query.edge(site)));
    found.retain(|found| query.site(found.entity).is_some_and(passes));
}

/// Sorts before it evaluates anything, since a formula here may draw.
fn refine(
    query: &mut Query<'_, '_>,
    selector: &Selector,
    centre: Site,
    most: usize,
    context: &Context,
    found: &mut Vec<Candidate>,
) {
    found.sort_unstable();
    let mut wanted = if selector.order_by.is_some() { usize::MAX } else { most };
    found.retain(|&Candidate { entity, .. }| {
        let passes = wanted > 0
            && (!selector.line_of_sight
                || query.site(entity).is_some_and(|site| query.sees(centre, site)))
            && query.holds_for(selector.when.as_ref(), context, entity);
        wanted -= usize::from(passes);
        passes
    });
    if let Some(key) = &selector.order_by {
        order_by(query, key, context, found);
        found.truncate(most);
    }
}

pub(crate) fn order_by(
    query: &mut Query<'_, '_>,
    key: &Formula,
    context: &Context,
    found: &mut [Candidate],
) {
    let mut context = context.clone();
    for found in found.iter_mut() {
        context.aim_at(found.entity);
        found.key = query.number(key, &context).settled();
    }
    found.sort_unstable();
}

fn select_chain(
    query: &mut Query<'_, '_>,
    selector: &Selector,
    (jumps, radius): (&Formula, Option<&Formula>),
    most: usize,
    context: &Context,
    out: &mut Vec<Candidate>,
) {
    let links = most.min((query.number(jumps, context).count() as usize).saturating_add(1));
    let radius = query.optional(radius, context);
    let mut next = context.target.filter(|&target| query.state().exists(target));
    let (mut struck, mut candidates) = (Vec::new(), Vec::new());
    while let Some(entity) = next.take().filter(|_| out.len() < links) {
        out.push(Candidate { key: Num::ZERO, distance: Num::ZERO, entity });
        struck.insert(struck.partition_point(|&earlier| earlier < entity), entity);
        let Some(centre) = query.site(entity).filter(|_| out.len() < links) else { break };
        super::gather(
            query,
            &search_for(query, selector, centre, radius, context),
            &mut candidates,
        );
        candidates.retain(|found| struck.binary_search(&found.entity).is_err());
        refine(query, selector, centre, 1, context, &mut candidates);
        next = candidates.pop().map(|found| found.entity);
    }
}
