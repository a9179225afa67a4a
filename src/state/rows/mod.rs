//! The rows of state. A tick in a row is absolute, and a field's number is part of the format.

mod cast;
mod context;
mod entity;
mod instance;
mod motion;

pub(crate) use cast::{
    AttackMove, Cast, Cooldown, Cost, Costs, Deliveries, Delivery, Grant, OrderQueue, QueuedOrder,
    Sender, SideOrders, Stage, WaitingOrder,
};
pub(crate) use context::{Context, EventNumbers, Job, Targets};
pub(crate) use entity::{
    Birth, BotState, Departed, Identity, InterceptCooldown, LooseTag, Reservation, UserData,
};
pub(crate) use instance::{Flags, Holder, Instance, InstanceExtras};
pub(crate) use motion::{
    Blocker, Body, Corners, Course, Flight, Goal, Path, Progress, Projectile, Push, Steering,
    Terrain, Walk,
};
