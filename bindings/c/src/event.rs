//! What the simulation tells the game.

use std::mem::MaybeUninit;

use lockcast as lc;

use crate::boundary::{Room, Status};
use crate::kinds::{CuePhase, EventKind, Reasons};
use crate::num::{Num, Point};
use crate::vocabulary::{AbilityId, AttributeId, EffectId, Entity, Subject};
use crate::world::{World, with_view};

/// Something that happened. What does not apply is none, or 0.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Event {
    /// What happened.
    pub kind: EventKind,
    /// Every reason for a refusal, or the one for a rejection, an ending or an interruption.
    pub reasons: Reasons,
    /// Whom it happened to.
    pub entity: Entity,
    /// The second party.
    pub other: Entity,
    /// The definition or name that it is about.
    pub name: Subject,
    /// How much, settled.
    pub amount: Num,
    /// The damage that shields soaked.
    pub absorbed: Num,
    /// The damage beyond what there was to lose.
    pub overkill: Num,
    /// The healing beyond the maximum.
    pub overheal: Num,
    /// In a chain, who was struck before.
    pub link: Entity,
    /// The cast's point, or where a projectile was.
    pub point: Point,
    /// The request number of the order that it descends from.
    pub request: u32,
    /// The phase of an effect's or a projectile's cue.
    pub phase: CuePhase,
    /// The ability that it descends from.
    pub ability: AbilityId,
    /// For damage and healing, the effect whose action it was.
    pub effect: EffectId,
    /// The first attribute that is short, when a refusal is `insufficient`.
    pub lacking: AttributeId,
    pub has_point: bool,
    pub has_request: bool,
    pub has_phase: bool,
    /// Whether the hit was critical.
    pub crit: bool,
    /// Whether an `ended` cue is the end of an `active` one, and so has nothing of its own to play.
    pub closes_active_cue: bool,
}

impl From<lc::Event> for Event {
    fn from(event: lc::Event) -> Self {
        Self {
            kind: event.kind.into(),
            reasons: event.reasons.into(),
            entity: event.entity.into(),
            other: event.other.into(),
            name: event.name.into(),
            amount: event.amount.into(),
            absorbed: event.absorbed.into(),
            overkill: event.overkill.into(),
            overheal: event.overheal.into(),
            link: event.link.into(),
            point: event.point.unwrap_or_default().into(),
            request: event.request.unwrap_or_default(),
            phase: event.phase.map_or(CuePhase::Applied, CuePhase::from),
            ability: event.ability.into(),
            effect: event.effect.into(),
            lacking: event.lacking.into(),
            has_point: event.point.is_some(),
            has_request: event.request.is_some(),
            has_phase: event.phase.is_some(),
            crit: event.crit,
            closes_active_cue: event.closes_active_cue,
        }
    }
}

/// What happened on the last tick and in spawns since, in order. A restore or a load empties it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lockcast_world_events(
    world: Option<&World>,
    events: *mut Event,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> Status {
    // SAFETY: the caller gives room for `capacity`.
    let room = unsafe { Room::new(events, capacity, count) };
    with_view(world, |view| room.fill(view.events()))
}
