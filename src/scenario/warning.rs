//! Warnings about a run that may pass for the wrong reason.

use alloc::collections::BTreeSet;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use super::Scenario;
use super::expectation::{Condition, Expectation, Pattern};
use super::play::Until;
use super::readings::despawned_reads;
use crate::diagnostic::Location;
use crate::formula::Formula;
use crate::host::View;
use crate::state::Event;
use crate::vocabulary::{EventKind, Reason, Subject, Tick};

/// The one limit that gives a refusal and no `limit` event.
const ORDERS: &str = "orders";

/// Something in a run that is probably a mistake, though it fails nothing: a formula read an
/// attribute of a despawned entity, a limit was hit that the script does not expect, or a value
/// saturated.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Warning {
    pub(super) tick: Tick,
    pub(super) message: String,
    pub(super) help: String,
    pub(super) location: Option<Location>,
}

impl Warning {
    /// The first tick on which it happened.
    pub fn tick(&self) -> Tick {
        self.tick
    }

    /// What happened. The wording may change between versions.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// What to write if it is meant.
    pub fn help(&self) -> &str {
        &self.help
    }

    /// Its line of the script, if it is about one.
    pub fn location(&self) -> Option<&Location> {
        self.location.as_ref()
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.location.iter().try_for_each(|location| write!(f, "{location}: "))?;
        write!(f, "tick {}: {}", self.tick, self.message)
    }
}

/// Finds the warnings of one run. It is not part of `Play`, so that only tests pay for it.
pub(super) struct WarningFinder<'a> {
    scenario: &'a Scenario,
    /// The messages given about limits and `until`, which could otherwise repeat on every tick.
    reported: BTreeSet<String>,
}

impl<'a> WarningFinder<'a> {
    pub(super) fn new(scenario: &'a Scenario) -> Self {
        Self { scenario, reported: BTreeSet::new() }
    }

    /// The warnings of the tick that `world` has just run.
    pub(super) fn after_tick(&mut self, world: &View, is_over: bool) -> Vec<Warning> {
        let due: Vec<&Expectation> = self.scenario.due_after(world.tick(), is_over).collect();

        let mut warnings = self.unexpected_limits(world, &due);
        if let Some(Until::Formula(formula)) = &self.scenario.until
            && world.tick() > 0
        {
            warnings.extend(self.reads_of_despawned(formula, "`until`", None, world));
        }
        warnings.retain(|warning| self.reported.insert(warning.message.clone()));

        for Expectation { condition, location } in due {
            for formula in condition.formulas() {
                warnings.extend(self.reads_of_despawned(formula, "this", location.as_ref(), world));
            }
        }
        warnings
    }

    fn reads_of_despawned(
        &self,
        formula: &Formula,
        reader: &str,
        location: Option<&Location>,
        world: &View,
    ) -> Vec<Warning> {
        let warning = |entity| Warning {
            tick: world.tick(),
            message: format!("{reader} reads an attribute of `{entity}`, which has despawned"),
            help: format!("it gets the default. If that is meant, test `exists({entity})` too"),
            location: location.cloned(),
        };
        despawned_reads(formula, world, &self.scenario.entity_names)
            .into_iter()
            .map(warning)
            .collect()
    }

    fn unexpected_limits(&self, world: &View, due: &[&Expectation]) -> Vec<Warning> {
        let hit: BTreeSet<_> = world.events().filter_map(|event| limit_hit(&event)).collect();
        let warning = |limit| {
            let keys = match limit {
                ORDERS => "expect_event = \"refused\", reason = \"too_many_orders\"".into(),
                _ => format!("expect_event = \"limit\", name = \"{limit}\""),
            };
            Warning {
                tick: world.tick(),
                message: format!("work past `game.limits.{limit}` was dropped"),
                help: format!("if that is meant, expect it with `{keys}`"),
                location: None,
            }
        };
        hit.into_iter().filter(|limit| !self.expects(limit, due)).map(warning).collect()
    }

    /// A line that names the limit covers the whole run. One that names none covers its own tick.
    fn expects(&self, limit: &str, due: &[&Expectation]) -> bool {
        let mut all = self.scenario.expectations.values().flatten().filter_map(expected_pattern);
        if limit == ORDERS {
            return all.any(|pattern| pattern.reason == Some(Reason::TooManyOrders));
        }
        let is_for = |pattern: &Pattern, name: Option<&str>| {
            pattern.kind == EventKind::Limit && pattern.name.as_deref() == name
        };
        all.any(|pattern| is_for(pattern, Some(limit)))
            || due.iter().copied().filter_map(expected_pattern).any(|it| is_for(it, None))
    }
}

/// The key in `game.limits` that an event shows to have been hit.
fn limit_hit(event: &Event) -> Option<&'static str> {
    match event.name {
        Some(Subject::Limit(limit)) => Some(limit.code()),
        _ => event.reasons.contains(Reason::TooManyOrders).then_some(ORDERS),
    }
}

/// Its pattern, if it expects at least one event.
fn expected_pattern(expectation: &Expectation) -> Option<&Pattern> {
    match &expectation.condition {
        Condition::Events { count: 1.., pattern } => Some(pattern),
        _ => None,
    }
}
