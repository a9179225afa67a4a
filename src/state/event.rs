//! What the simulation tells the game.

use super::rows::EventNumbers;
use crate::command::Origin;
use crate::num::{Num, Point};
use crate::vocabulary::{
    AbilityId, AttributeId, CuePhase, EffectId, Entity, EventKind, Reasons, Subject,
};

/// Something that happened. [`EventKind`] says what `entity`, `other` and `name` are for each kind.
/// A number that does not apply is 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Event {
    /// What happened.
    pub kind: EventKind,
    /// Whom it happened to.
    pub entity: Option<Entity>,
    /// The second party.
    pub other: Option<Entity>,
    /// The definition or name that it is about.
    pub name: Option<Subject>,
    /// How much, settled.
    pub amount: Num,
    /// Where: the cast's point, or where a projectile was.
    pub point: Option<Point>,
    /// The ability that it descends from.
    pub ability: Option<AbilityId>,
    /// For damage and healing, the effect whose action it was.
    pub effect: Option<EffectId>,
    /// The request number of the order that it descends from.
    pub request: Option<u32>,
    /// Every reason for a refusal, or the one for a rejection, an ending or an interruption.
    pub reasons: Reasons,
    /// The first attribute that is short, when a refusal is `insufficient`.
    pub lacking: Option<AttributeId>,
    /// The phase of an effect's or a projectile's cue.
    pub phase: Option<CuePhase>,
    /// In a chain, who was struck before.
    pub link: Option<Entity>,
    /// The damage that shields soaked.
    pub absorbed: Num,
    /// The damage beyond what there was to lose.
    pub overkill: Num,
    /// The healing beyond the maximum.
    pub overheal: Num,
    /// Whether the hit was critical. For a `cue` action, the hit that its trigger heard.
    pub crit: bool,
    /// Whether an `ended` cue is the end of an `active` one, and so has nothing of its own to play.
    pub closes_active_cue: bool,
}

impl Event {
    /// Every field at the value that means it does not apply. The kind is arbitrary.
    pub(super) const BLANK: Self = Self {
        kind: EventKind::Limit,
        entity: None,
        other: None,
        name: None,
        amount: Num::ZERO,
        point: None,
        ability: None,
        effect: None,
        request: None,
        reasons: Reasons::NONE,
        lacking: None,
        phase: None,
        link: None,
        absorbed: Num::ZERO,
        overkill: Num::ZERO,
        overheal: Num::ZERO,
        crit: false,
        closes_active_cue: false,
    };

    #[inline]
    pub(crate) fn new(kind: EventKind, entity: Option<Entity>, other: Option<Entity>) -> Self {
        Self { kind, entity, other, ..Self::BLANK }
    }

    #[inline]
    pub(crate) fn named(self, name: impl Into<Subject>) -> Self {
        Self { name: Some(name.into()), ..self }
    }

    #[inline]
    pub(crate) fn with_amount(self, amount: Num) -> Self {
        Self { amount, ..self }
    }

    #[inline]
    pub(crate) fn because(self, reasons: impl Into<Reasons>) -> Self {
        Self { reasons: reasons.into(), ..self }
    }

    #[inline]
    pub(crate) fn at(self, point: Option<Point>) -> Self {
        Self { point, ..self }
    }

    #[inline]
    pub(crate) fn descending_from(self, origin: &Origin) -> Self {
        Self { ability: origin.ability, request: origin.lineage.request, ..self }
    }

    pub(crate) fn numbers(&self) -> EventNumbers {
        EventNumbers { absorbed: self.absorbed, crit: self.crit, ..EventNumbers::of(self.amount) }
            .with_excess(EventNumbers::OVERKILL, self.overkill)
            .with_excess(EventNumbers::OVERHEAL, self.overheal)
    }
}
