//! Grants, cooldowns, casts and waiting orders.

use alloc::collections::BTreeSet;

use super::{Audit, Fit, inbox, keep_if, lineage, repair_unless, require};
use crate::command::{Intent, Order};
use crate::num::Num;
use crate::rules::tables::{Ability, Commit, Delay, TargetKind};
use crate::state::rows::{
    Cast, Cooldown, Cost, Delivery, Grant, LockedOrder, OrderQueue, QueuedOrder, SideOrders, Stage,
    WaitingOrder,
};
use crate::vocabulary::{AbilityId, CooldownId, Entity, NEVER, Name};

pub(super) const DEAD: &str = "its owner is dead";

pub(super) fn grant(_: Audit<'_>, _: (u32, (AbilityId, Name)), grant: &Grant) -> Fit<Grant> {
    require(grant.level == grant.level.settled(), "its level is not settled")
}

pub(super) fn cooldown(
    audit: Audit<'_>,
    (_, id): (u32, CooldownId),
    row: &Cooldown,
) -> Fit<Cooldown> {
    audit.is_future(row.ready)?;
    require((row.ready == NEVER) == (row.counts_left > 0), "it can never come due")?;
    keep_if(
        (row.ready == NEVER) == audit.rules.counted_by(id).is_some(),
        "its cooldown is now measured otherwise",
    )?;
    require(row.spent > 0, "no charge is spent")?;
    lineage(&row.lineage)?;
    audit.fractions(&[row.early], row, |row| row.early = Num::ZERO)?;
    // A formula may have given any number when the charges were spent.
    let charges = |ability| audit.rules.constant_charges(ability).unwrap_or(Num::MAX);
    let most = audit.rules.ability_of(id).map_or(1, |ability| charges(ability).count().max(1));
    repair_unless(row.spent <= most, "more charges are spent than there are", row, |row| {
        row.spent = most
    })
}

pub(super) fn side_orders(audit: Audit<'_>, index: u32, row: &SideOrders) -> Fit<SideOrders> {
    keep_if(!row.orders.is_empty(), "it has no orders")?;
    let abilities: BTreeSet<_> = row.orders.iter().map(|it| it.activation.ability).collect();
    require(abilities.len() == row.orders.len(), "it has two orders of one ability")?;
    row.orders.iter().try_for_each(|order| waiting(audit, index, order))
}

pub(super) fn queue(audit: Audit<'_>, index: u32, row: &OrderQueue) -> Fit<OrderQueue> {
    require(!audit.is_dead(index), DEAD)?;
    let limit = audit.rules.game.limits.queue as usize;
    row.orders.iter().try_for_each(|order| payment(audit, index, order))?;
    keep_if(!row.orders.is_empty() && limit > 0, "it has no orders, or may have none")?;
    if let Some(unit) = audit.state.entity_at(index) {
        let mut orders = row.orders.iter().map(|queued| Order::new(unit, queued.intent.clone()));
        orders.try_for_each(|order| inbox::order(&order, audit.rules))?;
    }
    repair_unless(row.orders.len() <= limit, "it is past its limit", row, |row| {
        row.orders.truncate(limit)
    })
}

fn payment<T>(audit: Audit<'_>, index: u32, order: &QueuedOrder) -> Fit<T> {
    let Some(paid) = &order.paid else { return Ok(()) };
    require(order.intent.activation().is_some(), "it has paid for no cast")?;
    bill(audit, index, &paid.costs, paid.payer)?;
    keep_if(
        paid.costs.iter().all(|cost| !audit.rules.attributes[cost.attribute].is_derived()),
        "it has paid a derived attribute",
    )
}

fn bill<T>(audit: Audit<'_>, index: u32, costs: &[Cost], payer: Option<Entity>) -> Fit<T> {
    require(
        costs.is_sorted_by(|a, b| a.attribute < b.attribute),
        "its costs are repeated or out of order",
    )?;
    require(costs.iter().all(|cost| cost.direct >= Num::ZERO), "it has a cost below 0")?;
    require(
        payer.is_none() || payer != audit.state.entity_at(index),
        "it names its caster as another payer",
    )
}

pub(super) fn locked_order(
    audit: Audit<'_>,
    index: u32,
    LockedOrder { order }: &LockedOrder,
) -> Fit<LockedOrder> {
    require(!audit.is_dead(index), DEAD)?;
    let waits = matches!(
        order.intent,
        Intent::Cancel | Intent::Move { .. } | Intent::Chase { .. } | Intent::Steer { .. }
    );
    require(waits && order.paid.is_none(), "no lock holds such an order")?;
    audit
        .state
        .entity_at(index)
        .map_or(Ok(()), |unit| inbox::order(&Order::new(unit, order.intent.clone()), audit.rules))
}

pub(super) fn waiting<T>(audit: Audit<'_>, index: u32, waiting: &WaitingOrder) -> Fit<T> {
    audit.is_past(waiting.since)?;
    require(!audit.is_dead(index), DEAD)?;
    let intent = Intent::Activate { activation: waiting.activation.clone() };
    audit
        .state
        .entity_at(index)
        .map_or(Ok(()), |unit| inbox::order(&Order::new(unit, intent), audit.rules))
}

pub(super) fn cast(audit: Audit<'_>, index: u32, cast: &Cast) -> Fit<Cast> {
    let ability = &audit.rules.abilities[cast.ability];
    require(!audit.is_dead(index), DEAD)?;
    audit.issued(cast.serial)?;
    audit.is_past(cast.started)?;
    require(cast.due() > audit.now, "it is past its release, a delivery or its end")?;
    lineage(&cast.lineage)?;
    keep_if(!ability.instant, "its ability is instant")?;
    aim(audit, index, cast, ability)?;
    bill(audit, index, &cast.costs, cast.payer)?;
    costs(audit, cast)?;
    stage(audit, cast, ability)
}

fn aim(audit: Audit<'_>, index: u32, cast: &Cast, ability: &Ability) -> Fit<Cast> {
    let targets = &*cast.aim.targets;
    require(targets.len() <= Order::MAX_ITEMS, "it has too many targets")?;
    let credited = cast.credits.iter().all(|&(position, _)| (position as usize) < targets.len());
    require(credited, "it gives credit for a target that it lacks")?;
    let fits = match ability.target.kind {
        TargetKind::Caster => targets == audit.state.entity_at(index).as_slice(),
        TargetKind::Entity => !targets.is_empty(),
        TargetKind::Point => targets.is_empty() && cast.aim.point.is_some(),
    };
    keep_if(fits, "its ability takes another kind of target")
}

fn costs(audit: Audit<'_>, cast: &Cast) -> Fit<Cast> {
    let is_stored = |attribute| !audit.rules.attributes[attribute].is_derived();
    let stored = cast.costs.iter().all(|cost| is_stored(cost.attribute));
    repair_unless(stored, "it costs a derived attribute", cast, |cast| {
        cast.costs.retain(|cost| is_stored(cost.attribute));
    })
}

fn stage(audit: Audit<'_>, cast: &Cast, ability: &Ability) -> Fit<Cast> {
    const LACKING: &str = "it is in a stage that its ability lacks";
    match &cast.stage {
        Stage::Winding { .. } => keep_if(matches!(ability.delay, Delay::Windup(_)), LACKING)?,
        Stage::Holding { earliest, releases } => {
            require(earliest <= releases, "it releases before it may")?;
            keep_if(matches!(ability.delay, Delay::Hold { .. }), LACKING)?;
        }
        Stage::Released {
            deliveries,
            next_pulse,
            pulse_ticks,
            channel_ends,
            completes,
            period_early,
            pulse_early,
            end_early,
        } => {
            audit.fractions(&[*period_early, *pulse_early, *end_early], cast, |cast| {
                if let Stage::Released { period_early, pulse_early, end_early, .. } =
                    &mut cast.stage
                {
                    [*period_early, *pulse_early, *end_early] = [Num::ZERO; 3];
                }
            })?;
            require(cast.committed, "it has released without paying")?;
            require(deliveries.is_sorted_by_key(|it| it.due), "its deliveries are out of order")?;
            let last = deliveries.last().map_or(0, |last| last.due).max(*channel_ends);
            require(last <= *completes, "it completes before it has delivered")?;
            let pulses = *next_pulse != NEVER;
            require(
                !pulses || (*pulse_ticks > 0 && next_pulse <= channel_ends),
                "it pulses outside its channel",
            )?;
            keep_if(*channel_ends == 0 || ability.channel.is_some(), LACKING)?;
            return deliveries.iter().try_for_each(|it| delivery(audit, it, ability));
        }
    }
    let pays_first = matches!(ability.commit, Commit::Start { .. });
    keep_if(cast.committed == pays_first, "its ability commits at another moment")
}

fn delivery(audit: Audit<'_>, delivery: &Delivery, ability: &Ability) -> Fit<Cast> {
    let Delivery { action, repeat, .. } = delivery;
    require(
        repeat.is_none_or(|(index, count)| (1..=count).contains(&index)),
        "it is past its last repeat",
    )?;
    let is_own = action.script.is_none() && ability.on_release.contains(&action.id);
    keep_if(
        is_own && action.get(audit.rules).after.is_some(),
        "it has a delivery that its ability lacks",
    )
}
