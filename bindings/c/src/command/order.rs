//! What players tell units to do.

use std::mem::MaybeUninit;

use lockcast as lc;
use smallvec::SmallVec;

use super::{Param, with};
use crate::boundary::{Numbered, Result, Room, Status, given, guard, numbered, slice};
use crate::num::{Num, Point};
use crate::rules::Rules;
use crate::vocabulary::{AbilityId, Entity};

/// What an order asks for, and which of its fields that reads.
#[repr(u32)]
#[derive(Clone, Copy, Debug)]
#[allow(dead_code, reason = "the variants are made from their numbers")]
pub enum OrderKind {
    /// Casts `ability`, aimed by `target`, `targets` or `point`. It reads `keep` and `params`.
    Activate,
    /// Lets go of a held cast. It may be aimed anew.
    Release,
    /// Interrupts the unit's cast, and drops its waiting order.
    Cancel,
    /// Walks to `point`, whether or not `has_point` is set. It reads `engage`, `sight` and `looped`.
    MoveTo,
    /// Walks to each of `waypoints`. It reads `engage`, `sight` and `looped`.
    MoveAlong,
    /// Walks in the direction `point` until told otherwise. A length under 1 slows it.
    Steer,
    /// Follows `target`, staying within `reach`.
    Chase,
    /// Ends the unit's walk, and drops its waiting order.
    Stop,
    /// Whatever `bytes` say, which need not be trusted. It does not read `unit`.
    FromBytes,
}

numbered!(OrderKind::FromBytes);

/// An order to one unit, or to a group. Start from all zeros. Its arrays are copied by the call.
#[repr(C)]
pub struct Order {
    /// What it asks for.
    pub kind: MaybeUninit<OrderKind>,
    /// The unit that it is given to.
    pub unit: Entity,
    /// The ability to cast.
    pub ability: AbilityId,
    /// Whom it is aimed at, or whom to chase.
    pub target: Entity,
    /// Any further targets.
    pub targets: *const Entity,
    pub target_count: usize,
    pub has_point: bool,
    /// Where it is aimed, or where to go.
    pub point: Point,
    /// The points to walk through.
    pub waypoints: *const Point,
    pub waypoint_count: usize,
    /// How near a chase comes.
    pub reach: Num,
    /// Makes a move stand and use this on each enemy that comes in range.
    pub engage: AbilityId,
    pub has_sight: bool,
    /// Makes a move that engages approach the enemies within this distance.
    pub sight: Num,
    /// Repeats an activation whenever it is ready.
    pub keep: bool,
    /// Makes a move repeat its waypoints for ever.
    pub looped: bool,
    /// Makes it wait until the unit's earlier orders are done.
    pub queue: bool,
    /// Gives it to these units too. A move keeps their formation.
    pub group: *const Entity,
    pub group_count: usize,
    /// An activation's params. An order that has any cannot be sent to other peers.
    pub params: *const Param,
    pub param_count: usize,
    pub has_request: bool,
    /// A number of the sender's choosing, which every event that descends from it echoes.
    pub request: u32,
    pub has_sent_by: bool,
    /// Makes it this player's order, which only their units obey. Otherwise it is the host's.
    pub sent_by: u16,
    /// What `lockcast_order_to_bytes` or `lockcast_world_bot_order` wrote.
    pub bytes: *const u8,
    pub byte_count: usize,
}

fn entities(handles: &[Entity]) -> Result<SmallVec<[lc::Entity; 8]>> {
    handles.iter().map(|handle| handle.get()).collect()
}

impl Order {
    pub(crate) fn to_order(&self, rules: &lc::Rules) -> Result<lc::Order> {
        // SAFETY: only C makes an order, and each of its pointers has as many as its count says.
        let (targets, waypoints, group, params, bytes) = unsafe {
            (
                slice(self.targets, self.target_count, "targets")?,
                slice(self.waypoints, self.waypoint_count, "waypoints")?,
                slice(self.group, self.group_count, "group")?,
                slice(self.params, self.param_count, "params")?,
                slice(self.bytes, self.byte_count, "bytes")?,
            )
        };
        let unit = || self.unit.get();
        let mut order = match OrderKind::checked(self.kind)? {
            OrderKind::Activate => lc::Order::activate(unit()?, self.ability.get()?),
            OrderKind::Release => lc::Order::release(unit()?),
            OrderKind::Cancel => lc::Order::cancel(unit()?),
            OrderKind::MoveTo => lc::Order::move_to(unit()?, self.point),
            OrderKind::MoveAlong => lc::Order::move_along(unit()?, waypoints.iter().copied()),
            OrderKind::Steer => lc::Order::steer(unit()?, self.point),
            OrderKind::Chase => lc::Order::chase(unit()?, self.target.get()?, self.reach),
            OrderKind::Stop => lc::Order::stop(unit()?),
            OrderKind::FromBytes => lc::Order::from_bytes(bytes, rules)?,
        };
        if self.target.bits != 0 || !targets.is_empty() {
            order = order.at_each(self.target.optional()?.into_iter().chain(entities(targets)?));
        }
        if !group.is_empty() {
            order = order.group(entities(group)?);
        }
        order = with(order, self.has_point.then_some(self.point), lc::Order::at_point);
        order = with(order, self.engage.optional(), lc::Order::engage);
        order = with(order, self.has_sight.then_some(self.sight), lc::Order::with_sight);
        order = with(order, self.has_request.then_some(self.request), lc::Order::with_request);
        order = if self.keep { order.keep() } else { order };
        order = if self.looped { order.looped() } else { order };
        order = if self.queue { order.queue() } else { order };
        Ok(params.iter().fold(order, |order, param| order.with_param(param.name, param.value)))
    }

    pub(crate) fn to_command(&self, rules: &lc::Rules) -> Result<lc::Command> {
        let order = self.to_order(rules)?;
        Ok(if self.has_sent_by { order.sent_by(self.sent_by) } else { order.into() })
    }
}

/// The bytes that a player sends to other peers, for a game with netcode of its own. They leave out
/// `sent_by`, which the receiver sets to whoever they came from.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lockcast_order_to_bytes(
    order: Option<&Order>,
    rules: Option<&Rules>,
    bytes: *mut u8,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> Status {
    // SAFETY: the caller gives room for `capacity`.
    let room = unsafe { Room::new(bytes, capacity, count) };
    guard(|| {
        let rules = &given(rules, "rules")?.0;
        room.fill(given(order, "order")?.to_order(rules)?.to_bytes(rules)?)
    })
}
