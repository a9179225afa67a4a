//! An event with text in place of its ids.

use alloc::string::String;
use alloc::vec::Vec;

use serde::{Serialize, Serializer};

use super::Names;
use super::number::decimal;
use crate::state::Event;
use crate::vocabulary::{CuePhase, Entity, Reason, Subject, Tick};

/// An [`Event`] that can be read without its world or its rules. As JSON, it is one line of
/// `lockcast run --json`.
///
/// `tick`, `kind` and `amount` are always serialised, and the rest only where they apply. Numbers
/// are [settled](crate::Num::settled), and a whole one is serialised as an integer.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct EventRecord {
    /// The tick that it happened on.
    pub tick: Tick,
    /// The code of its [`EventKind`](crate::EventKind), which says what the next three are.
    pub kind: &'static str,
    /// The name of the entity that it happened to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub entity: Option<String>,
    /// The name of the second party.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub other: Option<String>,
    /// See [`Event::name`].
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// See [`Event::amount`].
    #[serde(serialize_with = "number")]
    pub amount: f64,
    /// [`Event::point`], as `[x, y]`.
    #[serde(skip_serializing_if = "Option::is_none", serialize_with = "point")]
    pub point: Option<[f64; 2]>,
    /// See [`Event::ability`].
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ability: Option<String>,
    /// See [`Event::effect`].
    #[serde(skip_serializing_if = "Option::is_none")]
    pub effect: Option<String>,
    /// See [`Event::request`].
    #[serde(skip_serializing_if = "Option::is_none")]
    pub request: Option<u32>,
    /// The code of each [`Reason`].
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub reasons: Vec<&'static str>,
    /// See [`Event::lacking`].
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lacking: Option<String>,
    /// The code of a cue's [`CuePhase`].
    #[serde(skip_serializing_if = "Option::is_none")]
    pub phase: Option<&'static str>,
    /// The name of [`Event::link`].
    #[serde(skip_serializing_if = "Option::is_none")]
    pub link: Option<String>,
    /// See [`Event::absorbed`].
    #[serde(skip_serializing_if = "is_default", serialize_with = "number")]
    pub absorbed: f64,
    /// See [`Event::overkill`].
    #[serde(skip_serializing_if = "is_default", serialize_with = "number")]
    pub overkill: f64,
    /// See [`Event::overheal`].
    #[serde(skip_serializing_if = "is_default", serialize_with = "number")]
    pub overheal: f64,
    /// See [`Event::crit`].
    #[serde(skip_serializing_if = "is_default")]
    pub crit: bool,
}

impl EventRecord {
    /// The record of an event of `tick`. Call [`Names::learn`] first, so that entities which
    /// spawned on that tick have their names.
    pub fn new(tick: Tick, event: &Event, names: &Names) -> Self {
        let entity = |entity: Entity| names.entity(entity).into_owned();
        let subject = |subject: Subject| String::from(names.subject(subject));
        Self {
            tick,
            kind: event.kind.code(),
            entity: event.entity.map(entity),
            other: event.other.map(entity),
            name: event.name.map(subject),
            amount: decimal(event.amount),
            point: event.point.map(|point| [point.x, point.y].map(decimal)),
            ability: event.ability.map(Subject::from).map(subject),
            effect: event.effect.map(Subject::from).map(subject),
            request: event.request,
            reasons: event.reasons.iter().map(Reason::code).collect(),
            lacking: event.lacking.map(Subject::from).map(subject),
            phase: event.phase.map(CuePhase::code),
            link: event.link.map(entity),
            absorbed: decimal(event.absorbed),
            overkill: decimal(event.overkill),
            overheal: decimal(event.overheal),
            crit: event.crit,
        }
    }
}

/// Serialises 10 as `10`, where an `f64` would give `10.0`.
struct Number(f64);

impl Serialize for Number {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 as i64 {
            whole if whole as f64 == self.0 => serializer.serialize_i64(whole),
            _ => serializer.serialize_f64(self.0),
        }
    }
}

fn number<S: Serializer>(value: &f64, serializer: S) -> Result<S::Ok, S::Error> {
    Number(*value).serialize(serializer)
}

fn point<S: Serializer>(point: &Option<[f64; 2]>, serializer: S) -> Result<S::Ok, S::Error> {
    point.map(|point| point.map(Number)).serialize(serializer)
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
