//! Compiled triggers and intercepts.

use alloc::boxed::Box;

use super::{Actions, InterceptKind};
use crate::def::Cause;
use crate::formula::{EntityRef, Formula};
use crate::vocabulary::{
    AbilityId, ActionId, DamageId, EventKind, ListenerId, Reasons, Subject, TagId,
};

#[derive(Debug)]
pub(crate) struct Trigger {
    pub on: TriggerEvent,
    pub filter: Filter,
    pub actions: Actions,
    /// Whether one of its actions is an `echo`.
    pub echoes: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TriggerEvent {
    /// Events whose `entity` is the carrier. Never `Cue` or `Limit`.
    Own(EventKind),
    DealtDamage,
    DealtHealing,
    Killed,
}

#[derive(Debug)]
pub(crate) struct Intercept {
    pub on: InterceptKind,
    pub filter: Filter,
    pub amount: Option<Formula>,
    /// Only on `deal_damage` and `deal_heal`.
    pub increase: Option<Formula>,
    /// Only on `deal_damage`.
    pub convert: Option<Conversion>,
    pub block: bool,
    /// Only on `damage`, `heal`, `apply`, `targeted` and `struck`.
    pub redirect: Option<EntityRef>,
    pub actions: Actions,
}

/// An empty list passes everything. Otherwise one match in it is enough.
#[derive(Debug)]
pub(crate) struct Filter {
    pub id: ListenerId,
    /// A tag matches its descendants. A cost is named by its ability and by its attribute.
    pub names: Box<[Subject]>,
    pub tags: Box<[TagId]>,
    pub abilities: Box<[AbilityId]>,
    pub ability_tags: Box<[TagId]>,
    pub reasons: Reasons,
    pub when: Option<Formula>,
    pub min_interval: Option<Formula>,
    pub recursive: bool,
    pub causes: Box<[Cause]>,
    /// Never on one of the game's.
    pub uses: Option<Uses>,
}

#[derive(Debug)]
pub(crate) struct Uses {
    pub count: Formula,
    /// The action that ends the instance, once none is left.
    pub ending: ActionId,
}

#[derive(Debug)]
pub(crate) struct Conversion {
    pub to: DamageId,
    pub share: Formula,
}
