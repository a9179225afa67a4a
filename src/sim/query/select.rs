//! Finding entities. Whatever the index gives is sorted before anything else can see it.

use alloc::vec::Vec;

use super::{Query, Side};
use crate::formula::Formula;
use crate::host::Site;
use crate::num::{Direction, Num, Point, in_cone, in_line};
use crate::rules::tables::{Place, Relation, Selector, Shape};
use crate::state::rows::Context;
use crate::vocabulary::Entity;

/// These sort by `key`, then nearest first, then in entity order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Found {
    pub key: Num,
    /// Settled, so that binary dust breaks no tie.
    pub distance: Num,
    pub entity: Entity,
}

#[derive(Clone, Copy, Debug)]
pub(in crate::sim) struct Search {
    pub centre: Site,
    /// Without one it searches the world.
    pub radius: Option<Num>,
    pub side: Side,
    pub relation: Relation,
    pub dead: bool,
}

/// An entity this far past a radius may still settle to within it.
const DUST: Num = Num::from_bits(1 << 20);

const NOWHERE: Site = Site { entity: None, position: None };

impl Query<'_, '_> {
    /// Whether a search may find this entity, wherever it is.
    #[inline]
    pub(in crate::sim) fn qualifies(
        &self,
        entity: Entity,
        side: Side,
        relation: Relation,
        dead: bool,
    ) -> bool {
        self.state().identity(entity).is_some_and(|identity| identity.dead == dead)
            && self.relates(side, entity, relation)
            && self.state().is_targetable(entity.index())
    }

    /// Fills an empty list, in no order.
    pub(in crate::sim) fn gather(&self, search: &Search, out: &mut Vec<Found>) {
        let Search { centre, radius, side, relation, dead } = *search;
        let limit = radius.map(Num::settled);
        let consider = |entity: Entity, position: Option<Point>| {
            if !self.qualifies(entity, side, relation, dead) {
                return None;
            }
            let distance =
                self.distance(centre, Site { entity: Some(entity), position }).map(Num::settled);
            let near = limit.is_none_or(|limit| distance.is_some_and(|distance| distance <= limit));
            near.then(|| Found { key: Num::ZERO, distance: distance.unwrap_or(Num::MAX), entity })
        };
        match radius {
            Some(radius) => {
                self.each_near(centre, radius, |entity, at| out.extend(consider(entity, at)))
            }
            None => out.extend(
                self.state()
                    .entities()
                    .filter_map(|entity| consider(entity, self.state().position(entity))),
            ),
        }
    }

    /// Visits once, in no order, every entity that may be within `radius`.
    #[inline]
    pub(in crate::sim) fn each_near(
        &self,
        centre: Site,
        radius: Num,
        mut visit: impl FnMut(Entity, Option<Point>),
    ) {
        let state = self.state();
        if let Some(mut supplied) = self.game.nearby(centre, radius, self.view) {
            supplied.sort_unstable();
            supplied.dedup();
            supplied.retain(|&entity| state.exists(entity));
            supplied.into_iter().for_each(|entity| visit(entity, state.position(entity)));
        } else if let Some(Point { x, y }) = centre.position {
            let reach = radius.max(Num::ZERO) + DUST;
            let (low, high) = (Point::new(x - reach, y - reach), Point::new(x + reach, y + reach));
            state.grid().near(low, high, |index, at| {
                let inside = (low.x..=high.x).contains(&at.x) && (low.y..=high.y).contains(&at.y);
                if let Some(entity) = inside.then(|| state.entity_at(index)).flatten() {
                    visit(entity, Some(at));
                }
            });
        }
    }

    /// Fills an empty list with a selector's recipients, in order.
    pub(in crate::sim) fn select(
        &mut self,
        selector: &Selector,
        context: &Context,
        out: &mut Vec<Found>,
    ) {
        let most = self
            .optional(selector.count.as_ref(), context)
            .map_or(usize::MAX, |most| most.count() as usize);
        if let Shape::Chain { jumps, radius } = &selector.shape {
            return self.chain(selector, (jumps, radius.as_ref()), most, context, out);
        }
        if let Some(centre) = self.gather_shape(selector, context, out) {
            self.refine(selector, centre, most, context, out);
        }
    }

    fn search(
        &self,
        selector: &Selector,
        centre: Site,
        radius: Option<Num>,
        context: &Context,
    ) -> Search {
        let side = Side::of(self.state(), context.source);
        Search { centre, radius, side, relation: selector.relation, dead: selector.dead }
    }

    /// Gives the shape's centre, if it has one.
    fn gather_shape(
        &mut self,
        selector: &Selector,
        context: &Context,
        out: &mut Vec<Found>,
    ) -> Option<Site> {
        let (centre, radius) = match &selector.shape {
            Shape::World | Shape::Chain { .. } => {
                (context.source.and_then(|source| self.site(source)).unwrap_or(NOWHERE), None)
            }
            Shape::Circle { around, radius } | Shape::Cone { around, radius, .. } => {
                (self.place(around, context)?, self.optional(radius.as_ref(), context))
            }
            Shape::Line { around, length, width, toward } => {
                let centre = self.place(around, context)?;
                let (length, width) = (self.number(length, context), self.number(width, context));
                let (start, aim) =
                    (centre.position?, self.shape_aim(centre, toward.as_ref(), context));
                self.gather(&self.search(selector, centre, Some(length + width), context), out);
                self.retain_at(out, |at| in_line(start, aim, length, width, at));
                return Some(centre);
            }
        };
        self.gather(&self.search(selector, centre, radius, context), out);
        if let Shape::Cone { degrees, toward, .. } = &selector.shape {
            let half = self.number(degrees, context).clamp(Num::ZERO, 360.into()) / 2.into();
            let (half, aim) =
                (Direction::from_degrees(half), self.shape_aim(centre, toward.as_ref(), context));
            self.retain_at(out, |at| {
                centre.position.is_some_and(|apex| in_cone(apex, aim, half, at))
            });
        }
        Some(centre)
    }

    fn shape_aim(&mut self, centre: Site, toward: Option<&Place>, context: &Context) -> Direction {
        let goal = match toward {
            Some(toward) => self.point(toward, context),
            None => self.position_or_point(
                context.target.filter(|&target| Some(target) != centre.entity),
                context,
            ),
        };
        self.aim(centre, goal, context)
    }

    fn retain_at(&self, found: &mut Vec<Found>, test: impl Fn(Point) -> bool) {
        found.retain(|found| self.state().position(found.entity).is_some_and(&test));
    }

    /// Sorts before it evaluates anything, since a formula here may draw.
    fn refine(
        &mut self,
        selector: &Selector,
        centre: Site,
        most: usize,
        context: &Context,
        found: &mut Vec<Found>,
    ) {
        found.sort_unstable();
        let mut wanted = if selector.order_by.is_some() { usize::MAX } else { most };
        found.retain(|&Found { entity, .. }| {
            let passes = wanted > 0
                && (!selector.line_of_sight
                    || self.site(entity).is_some_and(|site| self.sees(centre, site)))
                && self.holds_for(selector.when.as_ref(), context, entity);
            wanted -= usize::from(passes);
            passes
        });
        if let Some(order_by) = &selector.order_by {
            self.order_by(order_by, context, found);
            found.truncate(most);
        }
    }

    pub(super) fn order_by(&mut self, key: &Formula, context: &Context, found: &mut [Found]) {
        let mut context = context.clone();
        for found in found.iter_mut() {
            context.aim_at(found.entity);
            found.key = self.number(key, &context).settled();
        }
        found.sort_unstable();
    }

    fn chain(
        &mut self,
        selector: &Selector,
        (jumps, radius): (&Formula, Option<&Formula>),
        most: usize,
        context: &Context,
        out: &mut Vec<Found>,
    ) {
        let links = most.min((self.number(jumps, context).count() as usize).saturating_add(1));
        let radius = self.optional(radius, context);
        let mut next = context.target.filter(|&target| self.state().exists(target));
        let (mut struck, mut candidates) = (Vec::new(), Vec::new());
        while let Some(entity) = next.take().filter(|_| out.len() < links) {
            out.push(Found { key: Num::ZERO, distance: Num::ZERO, entity });
            struck.insert(struck.partition_point(|&earlier| earlier < entity), entity);
            let Some(centre) = self.site(entity).filter(|_| out.len() < links) else { break };
            self.gather(&self.search(selector, centre, radius, context), &mut candidates);
            candidates.retain(|found| struck.binary_search(&found.entity).is_err());
            self.refine(selector, centre, 1, context, &mut candidates);
            next = candidates.pop().map(|found| found.entity);
        }
    }
}
