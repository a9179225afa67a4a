//! The rows of state. A tick in a row is absolute, and a field's number is part of the format.

mod cast;
mod context;
mod entity;
mod instance;
mod memory;
mod motion;

pub(crate) use cast::{
    AttackMove, Cast, Cooldown, Cost, Costs, Deliveries, Delivery, Detour, Grant, LastRelease,
    LockedOrder, OrderQueue, Payment, QueuedOrder, Sender, SideOrders, Stage, WaitingOrder,
};
pub(crate) use context::{Context, Echo, EventNumbers, Job, Targets};
pub(crate) use entity::{
    Birth, BotState, Departed, Identity, InterceptCooldown, Link, LooseTag, Reservation, SpawnTick,
    UserData,
};
pub(crate) use instance::{Flags, Holder, Instance, InstanceExtras};
pub(crate) use memory::Memory;
pub(crate) use motion::{
    Attachment, Blocker, Body, Corners, Course, Flight, Goal, Moving, Path, Progress, Projectile,
    Push, Steering, Terrain, Travelled, Walk,
};
