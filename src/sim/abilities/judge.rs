//! Whether an activation may start, and every reason why not.

use super::{aim, cost};
use crate::codec::{InlineList, Shared};
use crate::command::{Activation, Aim, Lineage, Origin};
use crate::num::Num;
use crate::rules::tables::{Ability, InterceptKind};
use crate::sim::listeners;
use crate::sim::listeners::{Firings, InterceptMatch, Occurrence};
use crate::sim::query::Query;
use crate::state::rows::{Cast, Context, Costs, Payment, Sender, Targets};
use crate::vocabulary::{AbilityId, AttributeId, Entity, Reason, Reasons};
use alloc::vec::Vec;

/// The reasons that walking can mend.
pub(crate) const FAR: Reasons = Reasons::NONE.with(Reason::OutOfRange).with(Reason::NoLineOfSight);

/// What becomes of an order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Decision {
    /// It is carried out.
    Starts,
    /// It is buffered or kept, and tried again on each tick.
    Waits,
    /// The unit first walks into range.
    Approaches,
    /// It gives a `refused` event.
    Refused,
}

/// One try at an activation.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Attempt<'a> {
    pub caster: Entity,
    pub activation: &'a Activation,
    pub request: Option<u32>,
    pub sender: Sender,
    /// What it paid as it was queued.
    pub paid: Option<&'a Payment>,
}

/// All that judging an activation worked out, which starting it then uses.
#[derive(Debug)]
pub(crate) struct Plan<'r> {
    pub reasons: Reasons,
    pub lacking: Option<AttributeId>,
    pub aim: Aim,
    pub context: Context,
    pub costs: Costs,
    /// Who pays the `direct` costs, unless that is the caster.
    pub payer: Option<Entity>,
    /// Whether those were paid as it was queued.
    pub is_paid: bool,
    /// Whether it is the order of a player who does not own the unit.
    pub is_foreign: bool,
    /// The intercepts that stepped in.
    pub firings: Firings<'r>,
    /// Which of `firings` is the `activate` intercept that blocks it.
    pub blocked_at: Option<usize>,
    /// Whether it interrupts the running cast.
    pub cancels: bool,
    /// The target that it would have to walk toward (`None` for the point), and the range.
    pub too_far: Option<(Option<Entity>, Num)>,
}

impl<'r> Plan<'r> {
    /// The intercept that blocks it, if nothing else stands in its way.
    pub(crate) fn sole_blocker(&self) -> Option<&InterceptMatch<'r>> {
        self.firings.get(self.blocked_at.filter(|_| self.reasons == Reason::Blocked.into())?)
    }

    /// `waits_through` is the reasons that the order is content to wait out.
    pub(crate) fn decision(
        &self,
        ability: &Ability,
        keep: bool,
        waits_through: Reasons,
    ) -> Decision {
        const MENDS_ON_THE_WAY: Reasons =
            Reasons::NONE.with(Reason::CoolingDown).with(Reason::Insufficient);
        let approaches = ability.target.approach && self.too_far.is_some();
        let rest = if approaches { self.reasons.without(FAR) } else { self.reasons };
        let can_wait = rest.without(waits_through).is_empty();
        if self.reasons.is_empty() {
            Decision::Starts
        } else if rest.is_empty()
            || (approaches && keep && can_wait && rest.without(MENDS_ON_THE_WAY).is_empty())
        {
            Decision::Approaches
        } else if can_wait {
            Decision::Waits
        } else {
            Decision::Refused
        }
    }
}

impl Ability {
    /// Whether it might start on another target, though it is refused on one for these reasons.
    #[inline]
    pub(crate) fn may_suit_another(&self, reasons: Reasons) -> bool {
        let mut about_the_target = FAR.with(Reason::Condition).with(Reason::InvalidTarget);
        about_the_target.add_if(self.paid_by.is_some(), Reason::Insufficient);
        reasons.without(about_the_target).is_empty()
    }
}

impl Context {
    #[inline(always)]
    pub(crate) fn of_cast(
        caster: Entity,
        ability: AbilityId,
        lineage: Shared<Lineage>,
        aim: &Aim,
    ) -> Self {
        let origin = Origin::new(Some(ability), lineage);
        let mut context =
            Self::new(Some(caster), Some(caster), aim.targets.first().copied(), origin);
        context.point = aim.point;
        if aim.targets.len() > 1 {
            context.targets = Shared::new(Targets {
                entities: aim.targets.clone(),
                credits: Vec::new(),
                echo: None,
            });
        }
        context
    }
}

/// The reasons that refuse any order to this unit.
pub(crate) fn judge_unit(query: &Query<'_, '_>, unit: Entity, sender: Sender) -> Reasons {
    let Some(identity) = query.state().identity(unit) else { return Reason::NoCaster.into() };
    let uncontrolled = || query.state().has_any(unit.index(), &query.rules.game.uncontrolled_by);
    let not_controlled = match sender {
        Sender::Action => false,
        Sender::Host => uncontrolled(),
        Sender::Player { player } => identity.player != Some(player) || uncontrolled(),
    };
    let mut reasons = Reasons::NONE;
    reasons.add_if(not_controlled, Reason::NotControlled);
    reasons.add_if(identity.dead, Reason::Dead);
    reasons.add_if(query.state().is_paused(unit.index()), Reason::Disabled);
    reasons
}

/// It may draw for the ability's `let`: rewind that unless the cast starts.
pub(crate) fn judge_activation<'r>(query: &mut Query<'r, '_>, attempt: Attempt<'_>) -> Plan<'r> {
    let Attempt { caster, activation, request, sender, paid } = attempt;
    let (id, index) = (activation.ability, caster.index());
    let ability = &query.rules.abilities[id];
    let aim = ability.target.fit(caster, &activation.aim);
    let mut plan = Plan {
        reasons: judge_unit(query, caster, sender),
        lacking: None,
        context: Context::of_cast(caster, id, activation.lineage.clone(), &aim),
        aim,
        costs: Costs::new(),
        payer: None,
        is_paid: paid.is_some(),
        is_foreign: matches!(sender, Sender::Player { player } if query.view.player(caster) != Some(player)),
        firings: InlineList::new(),
        blocked_at: None,
        cancels: false,
        too_far: None,
    };
    query.set_request(&mut plan.context.origin.lineage, request);
    if plan.reasons.contains(Reason::NoCaster) {
        return plan;
    }
    let level = query.state().level(index, id);
    query.set_level(&mut plan.context.origin.lineage, level.unwrap_or(Num::ONE));
    super::capture_params(query, caster, ability, &mut plan.context, &mut plan.firings);
    plan.cancels = would_cancel(query, index, ability);

    let mut reasons =
        readiness_reasons(query, caster, id).union(query.tag_objections(&ability.gate, index));
    reasons.add_if(level.is_none(), Reason::NotGranted);
    reasons.add_if(!query.holds(ability.gate.when.as_ref(), &plan.context), Reason::Condition);
    reasons.add_if(is_blocked(query, caster, &mut plan), Reason::Blocked);
    reasons
        .add_if(!cost::price_cast(query, caster, ability, paid, &mut plan), Reason::Insufficient);
    let (aim_reasons, too_far) =
        aim::judge_aim(query, caster, &ability.target, &plan.aim, &plan.context, &mut plan.firings);
    plan.reasons = plan.reasons.union(reasons).union(aim_reasons);
    // With several targets, coming to see one may hide another, for ever.
    let seeks_sight =
        activation.keep && plan.aim.targets.len() < 2 && query.rules.edition.walks_find_ways;
    plan.too_far = too_far.filter(|_| seeks_sight || aim_reasons.contains(Reason::OutOfRange));
    plan
}

/// Whether there are no [`readiness_reasons`]. It stops at the first.
#[inline]
pub(crate) fn is_ready(query: &mut Query<'_, '_>, caster: Entity, id: AbilityId) -> bool {
    let (index, ability) = (caster.index(), &query.rules.abilities[id]);
    !is_casting(query, index, ability)
        && !is_cooling_down(query, caster, id)
        && !is_disabled(query, index, ability)
}

/// `disabled`, `casting` and `cooling_down`, which are cheap to find.
fn readiness_reasons(query: &mut Query<'_, '_>, caster: Entity, id: AbilityId) -> Reasons {
    let (index, ability) = (caster.index(), &query.rules.abilities[id]);
    let mut reasons = Reasons::NONE;
    reasons.add_if(is_disabled(query, index, ability), Reason::Disabled);
    reasons.add_if(is_casting(query, index, ability), Reason::Casting);
    reasons.add_if(is_cooling_down(query, caster, id), Reason::CoolingDown);
    reasons
}

#[inline]
fn is_disabled(query: &Query<'_, '_>, index: u32, ability: &Ability) -> bool {
    !ability.while_disabled && query.state().is_disabled(index)
}

#[inline]
fn is_casting(query: &Query<'_, '_>, index: u32, ability: &Ability) -> bool {
    !ability.concurrent
        && query.state().get::<Cast>(index).is_some()
        && !would_cancel(query, index, ability)
}

#[inline(always)]
fn is_cooling_down(query: &mut Query<'_, '_>, caster: Entity, id: AbilityId) -> bool {
    let (state, index, ability) = (query.state(), caster.index(), &query.rules.abilities[id]);
    query.is_out_of_charges(caster, id)
        || ability.shared_cooldowns.iter().any(|&(key, _)| query.cooldown_left(index, key) > 0)
        || ability
            .cooldown_effect
            .is_some_and(|effect| state.has_any(index, &query.rules.effects[effect].grants_tags))
}

#[inline(always)]
fn would_cancel(query: &Query<'_, '_>, index: u32, ability: &Ability) -> bool {
    let cancels = |cast: &Cast| {
        query.rules.any_tag_matches(&ability.cancels, &query.rules.abilities[cast.ability].tags)
    };
    !ability.cancels.is_empty() && query.state().get::<Cast>(index).is_some_and(cancels)
}

fn is_blocked<'r>(query: &mut Query<'r, '_>, caster: Entity, plan: &mut Plan<'r>) -> bool {
    if listeners::may_intercept(query, caster.index(), InterceptKind::Activate) {
        let occurrence = Occurrence::of_cast(caster, &plan.context);
        if listeners::preview_intercepts(
            query,
            InterceptKind::Activate,
            occurrence,
            &mut plan.firings,
        )
        .is_none()
        {
            plan.blocked_at = plan.firings.len().checked_sub(1);
        }
    }
    plan.blocked_at.is_some()
}
