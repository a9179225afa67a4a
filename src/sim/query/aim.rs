//! What is wrong with an order's targets or point.

use super::{Query, Side};
use crate::codec::SmallList;
use crate::command::Aim;
use crate::host::Site;
use crate::num::Num;
use crate::rules::tables::{TargetKind, Targeting};
use crate::state::rows::Context;
use crate::vocabulary::{Entity, Reason, Reasons};

impl Targeting {
    /// What is left of an order's aim once it is fitted to this kind of target.
    pub(in crate::sim) fn fit(&self, caster: Entity, aim: &Aim) -> Aim {
        let targets = match self.kind {
            TargetKind::Caster => SmallList::One(caster),
            TargetKind::Entity => aim.targets.clone(),
            TargetKind::Point => SmallList::Empty,
        };
        Aim { targets, point: aim.point }
    }
}

impl Query<'_, '_> {
    /// The reasons that are about an aim, and the first part of it that is too far away.
    pub(in crate::sim) fn judge_aim(
        &mut self,
        caster: Entity,
        targeting: &Targeting,
        aim: &Aim,
        context: &Context,
    ) -> (Reasons, Option<(Option<Entity>, Num)>) {
        let (mut reasons, mut too_far) = (Reasons::NONE, None);
        let mut judge = |query: &mut Self, target: Option<Entity>, context: &Context| {
            reasons = reasons.union(query.judge_target(caster, targeting, target, context));
            let sites = query.site(caster).zip(query.aimed_site(target, context));
            if let Some((range, (from, to))) =
                query.optional(targeting.range.as_ref(), context).zip(sites)
                && !query.in_range(from, to, range)
            {
                too_far = too_far.or(Some((target, range)));
            }
        };
        match targeting.kind {
            TargetKind::Caster => {}
            TargetKind::Point if aim.point.is_some() => judge(self, None, context),
            TargetKind::Entity if aim.targets.len() == 1 => judge(self, context.target, context),
            TargetKind::Entity if !aim.targets.is_empty() => {
                aim.targets
                    .iter()
                    .for_each(|&target| judge(self, Some(target), &context.aimed_at(target)));
                let most = self.number(&targeting.count, context).count().max(1) as usize;
                let repeated =
                    (1..aim.targets.len()).any(|at| aim.targets[..at].contains(&aim.targets[at]));
                reasons.add_if(aim.targets.len() > most, Reason::TooManyTargets);
                reasons.add_if(repeated, Reason::InvalidTarget);
            }
            TargetKind::Point | TargetKind::Entity => reasons = Reason::NoTarget.into(),
        }
        reasons.add_if(too_far.is_some(), Reason::OutOfRange);
        (reasons, too_far)
    }

    /// Everything but range, for one target or for the point. `context` is aimed at it.
    pub(in crate::sim) fn judge_target(
        &mut self,
        caster: Entity,
        targeting: &Targeting,
        target: Option<Entity>,
        context: &Context,
    ) -> Reasons {
        let side = Side::of(self.state(), Some(caster));
        let valid = target.is_none_or(|target| {
            self.qualifies(target, side, targeting.relation, targeting.dead)
                && self.tag_objections(&targeting.gate, target.index()).is_empty()
        }) && self.holds(targeting.gate.when.as_ref(), context);
        let sites = self.site(caster).zip(self.aimed_site(target, context));
        let hidden =
            targeting.line_of_sight && sites.is_some_and(|(from, to)| !self.sees(from, to));
        let mut reasons = Reasons::NONE;
        reasons.add_if(!valid, Reason::InvalidTarget);
        reasons.add_if(hidden, Reason::NoLineOfSight);
        reasons
    }

    fn aimed_site(&self, target: Option<Entity>, context: &Context) -> Option<Site> {
        target.map_or(context.point.map(Site::from), |target| self.site(target))
    }
}
