//! Compiled expectations, and checking them against a world.

use alloc::boxed::Box;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use super::Failure;
use super::names::EntityNames;
use super::readings::readings;
use crate::diagnostic::Location;
use crate::formula::Formula;
use crate::host::{Game, View};
use crate::num::Num;
use crate::sim::evaluate;
use crate::state::Event;
use crate::vocabulary::{AbilityId, CuePhase, EffectId, Entity, EventKind, Reason, Subject, Tick};

/// A failure lists only this many events, since a battle's tick can have thousands.
const MAX_EVENTS_SHOWN: usize = 12;

#[derive(Clone, Debug)]
pub(super) struct Expectation {
    pub condition: Condition,
    pub location: Option<Location>,
}

#[derive(Clone, Debug)]
pub(super) enum Condition {
    Holds { text: String, formula: Formula },
    Events { count: u32, pattern: Box<Pattern> },
}

/// The keys of an `expect_event`. A field that is `None` matches any event.
#[derive(Clone, Debug)]
pub(super) struct Pattern {
    pub kind: EventKind,
    pub entity: Option<Entity>,
    pub other: Option<Entity>,
    pub name: Option<String>,
    pub ability: Option<AbilityId>,
    pub effect: Option<EffectId>,
    pub phase: Option<CuePhase>,
    pub reason: Option<Reason>,
    pub request: Option<u32>,
    pub crit: Option<bool>,
    /// In the order of [`numbers`].
    pub numbers: [Option<Formula>; 4],
}

impl Expectation {
    pub(super) fn check(
        &self,
        world: &View,
        game: &impl Game,
        entity_names: &EntityNames,
    ) -> Option<Failure> {
        let (message, actual) = match &self.condition {
            Condition::Holds { formula, .. } if evaluate(formula, world, game).is_true() => {
                return None;
            }
            Condition::Holds { text, formula } => {
                (format!("expected {text}"), readings(formula, world, game, entity_names))
            }
            Condition::Events { count, pattern } => {
                let found = pattern.count(world, game);
                if found == *count as usize {
                    return None;
                }
                let noun = if *count == 1 { "event" } else { "events" };
                let message =
                    format!("expected {count} matching `{}` {noun}, found {found}", pattern.kind);
                (message, events_of_kind(pattern.kind, world, entity_names))
            }
        };
        Some(Failure { tick: world.tick(), message, actual, location: self.location.clone() })
    }

    /// The failure for an expectation at `tick`, when the run ended earlier.
    pub(super) fn unreached(&self, tick: Tick, world: &View) -> Failure {
        let message = format!("never checked, because the run ended on tick {}", world.tick());
        Failure { tick, message, actual: Vec::new(), location: self.location.clone() }
    }
}

impl Condition {
    pub(super) fn formulas(&self) -> Vec<&Formula> {
        match self {
            Self::Holds { formula, .. } => [formula].into(),
            Self::Events { pattern, .. } => pattern.numbers.iter().flatten().collect(),
        }
    }
}

impl Pattern {
    fn count(&self, world: &View, game: &impl Game) -> usize {
        fn allows<T: PartialEq>(wanted: Option<T>, found: Option<T>) -> bool {
            wanted.is_none() || wanted == found
        }
        let wanted =
            self.numbers.each_ref().map(|it| Some(evaluate(it.as_ref()?, world, game).settled()));
        let is_named = |event: &Event, text: &str| match event.name {
            Some(Subject::Name(name)) => name == text,
            name => name.and_then(|name| world.rules().name(name)) == Some(text),
        };
        let matches = |event: &Event| {
            event.kind == self.kind
                && allows(self.entity, event.entity)
                && allows(self.other, event.other)
                && allows(self.ability, event.ability)
                && allows(self.effect, event.effect)
                && allows(self.phase, event.phase)
                && allows(self.request, event.request)
                && allows(self.crit, Some(event.crit))
                && self.reason.is_none_or(|reason| event.reasons.contains(reason))
                && self.name.as_ref().is_none_or(|text| is_named(event, text))
                && wanted
                    .into_iter()
                    .zip(numbers(event))
                    .all(|(it, (_, found))| allows(it, Some(found.settled())))
        };
        world.events().filter(matches).count()
    }
}

fn numbers(event: &Event) -> [(&'static str, Num); 4] {
    let Event { amount, absorbed, overkill, overheal, .. } = *event;
    [("amount", amount), ("absorbed", absorbed), ("overkill", overkill), ("overheal", overheal)]
}

/// Lists the tick's events of this kind. If there are none it lists the others, which may say why.
fn events_of_kind(kind: EventKind, world: &View, entity_names: &EntityNames) -> Vec<String> {
    let has_any = world.events().any(|event| event.kind == kind);
    let events = world.events().filter(|event| event.kind == kind || !has_any);
    let mut lines: Vec<String> = events
        .clone()
        .take(MAX_EVENTS_SHOWN)
        .map(|event| describe(&event, world, entity_names))
        .collect();
    match events.count() - lines.len() {
        0 if lines.is_empty() => lines.push("there were no events".into()),
        0 => {}
        more => lines.push(format!("and {more} more")),
    }
    lines
}

/// An event as text, with the keys that `expect_event` takes.
fn describe(event: &Event, world: &View, entity_names: &EntityNames) -> String {
    let name = |subject: Option<Subject>| world.rules().name(subject?).map(String::from);
    let words = [
        ("entity", event.entity.map(|entity| entity_names.label(entity))),
        ("other", event.other.map(|other| entity_names.label(other))),
        ("name", name(event.name)),
        ("ability", name(event.ability.map(Subject::from))),
        ("effect", name(event.effect.map(Subject::from))),
        ("phase", event.phase.map(|phase| phase.to_string())),
        ("reason", (!event.reasons.is_empty()).then(|| event.reasons.to_string())),
        ("request", event.request.map(|request| request.to_string())),
        ("crit", event.crit.then(|| "true".into())),
    ];
    let numbers =
        numbers(event).map(|(key, value)| (key, value.is_true().then(|| value.to_string())));
    let fields = words
        .into_iter()
        .chain(numbers)
        .filter_map(|(key, value)| Some(format!("{key} = {}", value?)));
    format!("{}: {}", event.kind, fields.collect::<Vec<_>>().join(", "))
}
