//! Selectors.

use alloc::vec::Vec;
use core::ops::ControlFlow;

use super::{Candidate, Search};
use crate::formula::Formula;
use crate::host::Site;
use crate::num::{Direction, Num, Point};
use crate::rules::tables::{Place, Selector, Shape};
use crate::sim::query::{Query, Side};
use crate::sim::{Sim, budget};
use crate::space::{Exclusions, Strip, touches_cone, touches_line};
use crate::state::rows::Context;
use crate::vocabulary::Limit;

#[derive(Clone, Debug, Default)]
pub(super) struct Scratch {
    spare: Vec<Candidate>,
    link: Vec<Candidate>,
    struck: Exclusions,
}

const NOWHERE: Site = Site { entity: None, position: None };

/// What has been used of `game.limits.candidates`.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Candidates {
    spent: u32,
    is_over: bool,
}

/// One run of a selector.
struct Selection<'a> {
    selector: &'a Selector,
    context: &'a Context,

    is_over_limit: bool,
}

/// What is left of a shape once its circle is known.
#[derive(Clone, Copy)]
enum Outline {
    Whole,
    Cone { aim: Direction, half: Direction },
    Line { aim: Direction, length: Num, width: Num },
}

/// Fills an empty list with a selector's recipients, in order. One that would pass the tick's
/// limit on candidates finds nobody.
pub(crate) fn select_recipients(
    sim: &mut Sim<'_>,
    selector: &Selector,
    context: &Context,
    out: &mut Vec<Candidate>,
) {
    select(&mut sim.query(), selector, context, out);
    report_limit(sim);
}

pub(crate) fn select(
    query: &mut Query<'_, '_>,
    selector: &Selector,
    context: &Context,
    out: &mut Vec<Candidate>,
) {
    let has_formula = selector.when.is_some() || selector.order_by.is_some();
    if has_formula && query.candidates().is_over {
        return;
    }
    let mut selection = Selection { selector, context, is_over_limit: false };
    let mut scratch =
        query.search.as_mut().map(|it| core::mem::take(&mut it.selection)).unwrap_or_default();
    selection.run(query, &mut scratch, out);
    if let Some(search) = &mut query.search {
        search.selection = scratch;
    }
    if selection.is_over_limit {
        out.clear();
    }
}

/// Gives whether a formula may be evaluated for one more.
pub(crate) fn spend_candidate(query: &mut Query<'_, '_>) -> bool {
    let limit = query.rules.game.limits.candidates;
    let (is_limited, candidates) = (query.view.corrections.candidates_limited, query.candidates());
    candidates.is_over = is_limited && candidates.spent >= limit;
    candidates.spent = candidates.spent.saturating_add(1);
    !candidates.is_over
}

pub(crate) fn report_limit(sim: &mut Sim<'_>) {
    budget::check(sim, !sim.scratch.search.candidates.is_over, Limit::Candidates);
}

impl Selection<'_> {
    fn run(&mut self, query: &mut Query<'_, '_>, scratch: &mut Scratch, out: &mut Vec<Candidate>) {
        let count = query.optional(self.selector.count.as_ref(), self.context);
        let most = count.map_or(usize::MAX, |most| most.count() as usize);
        if let Shape::Chain { jumps, radius } = &self.selector.shape {
            let links =
                most.min((query.number(jumps, self.context).count() as usize).saturating_add(1));
            let radius = query.optional(radius.as_ref(), self.context);
            self.chain(query, links, radius, scratch, out);
        } else if let Some((search, outline)) = self.shape(query) {
            self.pick(query, (&search, outline), most, (Exclusions::NONE, &mut scratch.spare), out);
        }
    }

    fn search(&self, query: &Query<'_, '_>, centre: Site, radius: Option<Num>) -> Search {
        let side = Side::of(query.state(), self.context.source);
        Search {
            dead: self.selector.dead,
            untargetable: self.selector.untargetable,
            ..Search::around(centre, radius, side, self.selector.relation)
        }
    }

    /// `None` if its centre is nowhere.
    fn shape(&self, query: &mut Query<'_, '_>) -> Option<(Search, Outline)> {
        let context = self.context;
        match &self.selector.shape {
            Shape::World | Shape::Chain { .. } => {
                let centre = context.source.and_then(|source| query.site(source));
                Some((self.search(query, centre.unwrap_or(NOWHERE), None), Outline::Whole))
            }
            Shape::Circle { around, radius } => {
                let (centre, radius) =
                    (query.place(around, context)?, query.optional(radius.as_ref(), context));
                Some((self.search(query, centre, radius), Outline::Whole))
            }
            Shape::Cone { around, radius, degrees, toward } => {
                let (centre, radius) =
                    (query.place(around, context)?, query.optional(radius.as_ref(), context));
                let half = query.number(degrees, context).clamp(Num::ZERO, 360.into()) / 2.into();
                let aim = aim_of(query, centre, toward.as_ref(), context);
                Some((
                    self.search(query, centre, radius),
                    Outline::Cone { aim, half: Direction::from_degrees(half) },
                ))
            }
            Shape::Line { around, length, width, toward } => {
                let centre = query.place(around, context)?;
                let (length, width) = (query.number(length, context), query.number(width, context));
                let (from, aim) =
                    (centre.position?, aim_of(query, centre, toward.as_ref(), context));
                let search = self.search(query, centre, Some(length + width));
                let length = length + query.edge(centre);
                // An end past the world's edge is moved, and the strip would miss the line.
                let to = Some(from.offset(aim, length))
                    .filter(|&to| to.x.abs().max(to.y.abs()) < Point::LIMIT);
                let strip = to.map(|to| Strip {
                    from,
                    to,
                    reach: width.abs() / 2.into() + Num::ratio(1, 100),
                });
                Some((Search { strip, ..search }, Outline::Line { aim, length, width }))
            }
        }
    }

    /// Goes nearest first even where it will sort by a key, since a formula here may draw.
    fn pick(
        &mut self,
        query: &mut Query<'_, '_>,
        (search, outline): (&Search, Outline),
        most: usize,
        (excluded, spare): (&Exclusions, &mut Vec<Candidate>),
        out: &mut Vec<Candidate>,
    ) {
        let Selector { when, order_by: key, line_of_sight, units, .. } = self.selector;
        let wanted = if key.is_some() { usize::MAX } else { most };
        if wanted == 0 {
            return;
        }
        let is_plain = matches!(outline, Outline::Whole) && !line_of_sight;
        super::nearest_first(query, search, excluded, wanted, spare, |query, found| {
            let is_exposed = |site| {
                outline.holds(query, search.centre, site)
                    && (!line_of_sight || query.sees(search.centre, site))
            };
            if !is_plain && !query.site(found.entity).is_some_and(is_exposed) {
                return ControlFlow::Continue(());
            }
            if !units.is_empty()
                && query.view.unit(found.entity).is_none_or(|it| !units.contains(&it))
            {
                return ControlFlow::Continue(());
            }
            if (when.is_some() || key.is_some()) && !spend_candidate(query) {
                self.is_over_limit = true;
                return ControlFlow::Break(());
            }
            out.extend(query.holds_for(when.as_ref(), self.context, found.entity).then_some(found));
            if out.len() < wanted { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        if let Some(key) = key.as_ref().filter(|_| !self.is_over_limit) {
            order_by(query, key, self.context, out);
            out.truncate(most);
        }
    }

    fn chain(
        &mut self,
        query: &mut Query<'_, '_>,
        links: usize,
        radius: Option<Num>,
        scratch: &mut Scratch,
        out: &mut Vec<Candidate>,
    ) {
        let tree = query.state().spatial_index(self.selector.dead, true);
        let mut next = self.context.target.filter(|&target| query.state().exists(target));
        scratch.struck.clear();
        while let Some(entity) = next.take().filter(|_| out.len() < links && !self.is_over_limit) {
            out.push(Candidate { key: Num::ZERO, distance: Num::ZERO, entity });
            let Some(centre) = query.site(entity).filter(|_| out.len() < links) else { break };
            scratch.struck.prune(tree, [entity.index()]);
            let search = self.search(query, centre, radius);
            self.pick(
                query,
                (&search, Outline::Whole),
                1,
                (&scratch.struck, &mut scratch.spare),
                &mut scratch.link,
            );
            next = scratch.link.drain(..).next().map(|found| found.entity);
        }
    }
}

impl Outline {
    fn holds(self, query: &Query<'_, '_>, centre: Site, site: Site) -> bool {
        let (ends, edge) = (centre.position.zip(site.position), query.edge(site));
        match self {
            Self::Whole => true,
            Self::Cone { aim, half } => {
                ends.is_some_and(|(apex, at)| touches_cone(apex, aim, half, at, edge))
            }
            Self::Line { aim, length, width } => {
                ends.is_some_and(|(start, at)| touches_line(start, aim, (length, width), at, edge))
            }
        }
    }
}

fn aim_of(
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
