//! What is wrong with an order's targets or point.

use crate::codec::SmallList;
use crate::command::Aim;
use crate::host::Site;
use crate::num::Num;
use crate::rules::tables::{TargetKind, Targeting};
use crate::sim::listeners::Firings;
use crate::sim::query::{Query, Side};
use crate::sim::search;
use crate::state::rows::Context;
use crate::vocabulary::{Entity, Reason, Reasons};

impl Targeting {
    /// What is left of an order's aim once it is fitted to this kind of target.
    pub(crate) fn fit(&self, caster: Entity, aim: &Aim) -> Aim {
        let targets = match self.kind {
            TargetKind::Caster => SmallList::One(caster),
            TargetKind::Entity => aim.targets.clone(),
            TargetKind::Point => SmallList::Empty,
        };
        Aim { targets, point: aim.point }
    }
}

/// The reasons that are about an aim, and the first part of it that is too far away, or else the
/// first that is behind a wall.
pub(super) fn judge_aim<'r>(
    query: &mut Query<'r, '_>,
    caster: Entity,
    targeting: &Targeting,
    aim: &Aim,
    context: &Context,
    firings: &mut Firings<'r>,
) -> (Reasons, Option<(Option<Entity>, Num)>) {
    let (mut reasons, mut too_far, mut hidden) = (Reasons::NONE, None, None);
    let mut judge = |query: &mut Query<'r, '_>, target: Option<Entity>, context: &Context| {
        reasons = reasons.union(judge_target(query, caster, targeting, target, context));
        let sites = query.site(caster).zip(aimed_site(query, target, context));
        let range = super::range_of(query, caster, targeting, context, firings);
        let Some((range, (from, to))) = range.zip(sites) else { return };
        if !query.in_range(from, to, range) {
            too_far = too_far.or(Some((target, range)));
        } else if reasons.contains(Reason::NoLineOfSight) {
            hidden = hidden.or(Some((target, range)));
        }
    };
    match targeting.kind {
        TargetKind::Caster => {}
        TargetKind::Point if aim.point.is_some() => judge(query, None, context),
        TargetKind::Entity if aim.targets.len() == 1 => judge(query, context.target, context),
        TargetKind::Entity if !aim.targets.is_empty() => {
            aim.targets
                .iter()
                .for_each(|&target| judge(query, Some(target), &context.aimed_at(target)));
            let most = query.number(&targeting.count, context).count().max(1) as usize;
            let repeated =
                (1..aim.targets.len()).any(|at| aim.targets[..at].contains(&aim.targets[at]));
            reasons.add_if(aim.targets.len() > most, Reason::TooManyTargets);
            reasons.add_if(repeated, Reason::InvalidTarget);
        }
        TargetKind::Point | TargetKind::Entity => reasons = Reason::NoTarget.into(),
    }
    reasons.add_if(too_far.is_some(), Reason::OutOfRange);
    (reasons, too_far.or(hidden))
}

/// Everything but range, for one target or for the point. `context` is aimed at it.
pub(super) fn judge_target(
    query: &mut Query<'_, '_>,
    caster: Entity,
    targeting: &Targeting,
    target: Option<Entity>,
    context: &Context,
) -> Reasons {
    let side = Side::of(query.state(), Some(caster));
    let valid = target.is_none_or(|target| {
        search::qualifies(query, target, side, targeting.relation, targeting.dead)
            && query.tag_objections(&targeting.gate, target.index()).is_empty()
            && query.is_visible(caster, target)
    }) && query.holds(targeting.gate.when.as_ref(), context);
    let sites = query.site(caster).zip(aimed_site(query, target, context));
    let hidden = targeting.line_of_sight && sites.is_some_and(|(from, to)| !query.sees(from, to));
    let mut reasons = Reasons::NONE;
    reasons.add_if(!valid, Reason::InvalidTarget);
    reasons.add_if(hidden, Reason::NoLineOfSight);
    reasons
}

fn aimed_site(query: &Query<'_, '_>, target: Option<Entity>, context: &Context) -> Option<Site> {
    target.map_or(context.point.map(Site::from), |target| query.site(target))
}
