//! What an interface asks: verdicts, action bars and explanations. None of it changes anything.

use std::mem::MaybeUninit;

use lockcast as lc;

use super::status::{ActiveEffect, CastStatus, Timer};
use super::{World, with_view};
use crate::boundary::{Failure, Room, Status, answer, given, guard};
use crate::command::{AttributeValue, Order};
use crate::kinds::{Operation, Reasons};
use crate::num::Num;
use crate::vocabulary::{AbilityId, AttributeId, Entity};

/// What becomes of an order.
#[repr(u32)]
#[derive(Clone, Copy, Debug)]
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

impl From<lc::Decision> for Decision {
    fn from(decision: lc::Decision) -> Self {
        match decision {
            lc::Decision::Starts => Self::Starts,
            lc::Decision::Waits => Self::Waits,
            lc::Decision::Approaches => Self::Approaches,
            _ => Self::Refused,
        }
    }
}

/// What the next tick would make of an order.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Verdict {
    /// What becomes of it.
    pub decision: Decision,
    /// Every reason why it does not start at once.
    pub reasons: Reasons,
    /// The first attribute that is short.
    pub lacking: AttributeId,
}

impl From<lc::Verdict> for Verdict {
    fn from(verdict: lc::Verdict) -> Self {
        Self {
            decision: verdict.decision.into(),
            reasons: verdict.reasons.into(),
            lacking: verdict.lacking.into(),
        }
    }
}

/// What the next tick would make of an order, were it the last one taken.
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_world_preview(
    world: Option<&World>,
    order: Option<&Order>,
    out: Option<&mut MaybeUninit<Verdict>>,
) -> Status {
    answer(out, || {
        given(world, "world")?.ask(|world, game| {
            let command = given(order, "order")?.to_command(world.rules())?;
            Ok(world.preview_with(command, game)?.into())
        })
    })
}

/// What an action bar draws for one ability.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct AbilityStatus {
    /// The level at which it is held.
    pub level: Num,
    /// Its cast, if it is the one running.
    pub cast: CastStatus,
    /// The longest of its own charge, its shared keys and its `cooldown_effect`.
    pub cooldown: Timer,
    /// Whether it can be used, and why not. Targets are left out of it.
    pub verdict: Verdict,
    /// The charges that are ready.
    pub charges: u32,
    /// The most that there can be.
    pub max_charges: u32,
    /// Where its costs start, among those of the whole bar.
    pub first_cost: u32,
    /// How many costs it has.
    pub cost_count: u32,
    /// Which ability.
    pub ability: AbilityId,
    pub has_cast: bool,
    pub has_cooldown: bool,
}

impl AbilityStatus {
    fn of(status: &lc::AbilityStatus, first_cost: u32) -> Self {
        Self {
            level: status.level.into(),
            cast: status.cast.map(Into::into).unwrap_or_default(),
            cooldown: status.cooldown.map(Into::into).unwrap_or_default(),
            verdict: status.verdict.into(),
            charges: status.charges,
            max_charges: status.max_charges,
            first_cost,
            cost_count: status.costs.len() as u32,
            ability: status.ability.into(),
            has_cast: status.cast.is_some(),
            has_cooldown: status.cooldown.is_some(),
        }
    }
}

/// A slot for each ability that a unit holds, by name, and the costs of each in turn. With a null
/// `cost_count` the costs are left out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lockcast_world_action_bar(
    world: Option<&World>,
    unit: Entity,
    slots: *mut AbilityStatus,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
    costs: *mut AttributeValue,
    cost_capacity: usize,
    cost_count: Option<&mut MaybeUninit<usize>>,
) -> Status {
    let wants_costs = cost_count.is_some();
    // SAFETY: the caller gives room for each capacity.
    let (slots, costs) =
        unsafe { (Room::new(slots, capacity, count), Room::new(costs, cost_capacity, cost_count)) };
    guard(|| {
        let bar = given(world, "world")?
            .ask(|world, game| Ok(world.action_bar_with(unit.get()?, game)?))?;
        let filled = slots.fill(bar.iter().scan(0, |first_cost, status| {
            let slot = AbilityStatus::of(status, *first_cost);
            *first_cost += slot.cost_count;
            Some(slot)
        }));
        // Both are filled whatever happens, so that one call gives both counts.
        if wants_costs {
            filled.and(costs.fill(bar.into_iter().flat_map(|it| it.costs)))
        } else {
            filled
        }
    })
}

/// Whether `target` passes `game.visible_when` for `looker`.
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_world_is_visible(
    world: Option<&World>,
    looker: Entity,
    target: Entity,
    out: Option<&mut MaybeUninit<bool>>,
) -> Status {
    answer(out, || {
        given(world, "world")?.ask(|world, game| {
            Ok(world.is_visible_with(looker.within(world)?, target.within(world)?, game)?)
        })
    })
}

/// The bytes of the order that a unit's bot would give now, whether or not it is driving. It is
/// absent if the bot would give none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lockcast_world_bot_order(
    world: Option<&World>,
    unit: Entity,
    bytes: *mut u8,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> Status {
    // SAFETY: the caller gives room for `capacity`.
    let room = unsafe { Room::new(bytes, capacity, count) };
    guard(|| {
        given(world, "world")?.ask(|world, game| {
            let order = world.bot_order_with(unit.within(world)?, game)?.ok_or(Failure::ABSENT)?;
            room.fill(order.to_bytes(world.rules())?)
        })
    })
}

/// An attribute's way from its base to its current value, apart from its modifiers.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Explanation {
    /// The value before held modifiers.
    pub base: Num,
    /// The value after the last modifier.
    pub unclamped: Num,
    /// Its `min`, which wins over `max`.
    pub minimum: Num,
    /// Its `max`.
    pub maximum: Num,
    /// The value within those bounds.
    pub current: Num,
    /// Whether the base follows a `derived` formula.
    pub derived: bool,
    pub has_minimum: bool,
    pub has_maximum: bool,
}

impl From<&lc::Explanation> for Explanation {
    fn from(explanation: &lc::Explanation) -> Self {
        Self {
            base: explanation.base.into(),
            unclamped: explanation.unclamped.into(),
            minimum: explanation.minimum.map(Into::into).unwrap_or_default(),
            has_minimum: explanation.minimum.is_some(),
            maximum: explanation.maximum.map(Into::into).unwrap_or_default(),
            has_maximum: explanation.maximum.is_some(),
            current: explanation.current.into(),
            derived: explanation.derived,
        }
    }
}

/// One line of an explanation.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct HeldModifier {
    /// The instance that holds it.
    pub instance: ActiveEffect,
    /// By how much, for one stack.
    pub magnitude: Num,
    /// Its `priority`.
    pub priority: Num,
    /// The running value after it.
    pub value: Num,
    /// What it does, once for each stack.
    pub operation: Operation,
}

impl From<lc::HeldModifier> for HeldModifier {
    fn from(modifier: lc::HeldModifier) -> Self {
        Self {
            instance: modifier.instance.into(),
            magnitude: modifier.magnitude.into(),
            priority: modifier.priority.into(),
            value: modifier.value.into(),
            operation: modifier.operation.into(),
        }
    }
}

/// How an attribute comes to its current value: the base, each modifier in order, then the clamp.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lockcast_world_explain(
    world: Option<&World>,
    entity: Entity,
    attribute: AttributeId,
    explanation: Option<&mut MaybeUninit<Explanation>>,
    modifiers: *mut HeldModifier,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> Status {
    // SAFETY: the caller gives room for `capacity`.
    let room = unsafe { Room::new(modifiers, capacity, count) };
    with_view(world, |view| {
        let found = view
            .explain(entity.within(view)?, attribute.within(view.rules())?)
            .ok_or(Failure::ABSENT)?;
        given(explanation, "explanation")?.write((&found).into());
        room.fill(found.modifiers)
    })
}
