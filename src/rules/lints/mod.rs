//! Lints: what compiles, and almost surely does not do what was meant.
//!
//! Each gives the benefit of the doubt to what only the game's own code can know. A name in
//! `game.external` silences those about it and those within its definition.

mod bots;
mod bounds;
mod context;
mod listeners;
mod meta;
mod params;
mod passives;
mod recipients;
mod times;

use alloc::collections::BTreeSet;
use alloc::string::String;
use alloc::vec::Vec;

use super::tables::Tables;
use crate::def::{Action, Definitions, Node, Table};
use crate::diagnostic::{Code, Path, PathSegment, Problem, Report};
use crate::formula::EventNumber;
use crate::vocabulary::Name;

/// Something that the compiler saw on its way, for a lint to judge once the rules are whole.
#[derive(Debug, PartialEq)]
pub(crate) enum Observation {
    Param(Name),
    Other,
    Event(EventNumber),
    Point,
    /// Only in `game.intercepts`.
    Source,
    /// It needs nothing else to be judged.
    Mistake(alloc::boxed::Box<Problem>),
}

pub(super) struct Linter<'a> {
    pub definitions: &'a Definitions,
    pub tables: &'a Tables,
    pub observations: &'a [(Path, Observation)],
    /// Whatever the scenario, if there is one, could mean as a name.
    pub mentioned: &'a BTreeSet<&'a str>,
    pub scenario: Option<&'a Node>,
    pub report: &'a mut Report,
}

/// Every action, with its path.
type Actions<'a> = [(Path, &'a Action)];

impl<'a> Linter<'a> {
    /// `notes` has each definition's `meta`.
    pub(super) fn run(mut self, notes: &Table) {
        let mut actions = Vec::new();
        self.definitions
            .walk_actions(&mut |action, path| actions.push((Path(path.into()), action)));
        for (path, observation) in self.observations {
            if let Observation::Mistake(problem) = observation {
                self.warn(path.clone(), (**problem).clone());
            }
        }
        self.mixed_columns();
        self.params(&actions);
        self.unset_context(&actions);
        self.recipients();
        self.aims();
        self.dead_listeners(&actions);
        self.trigger_loops();
        self.passive_order();
        self.starting_values();
        self.bots(&actions);
        self.long_periods(&actions);
        self.rounded_times();
        self.misspelt_placeholders(notes);
    }

    fn is_external(&self, name: &str) -> bool {
        self.definitions.game.external.contains(name)
    }

    /// Whether the game's own code, or the scenario, may supply what has this name.
    fn is_supplied(&self, name: &str) -> bool {
        self.is_external(name) || self.mentioned.contains(name)
    }

    /// Edition 2 makes errors of the two mistakes that no game can mean. A code has one severity, so
    /// there they take the code of the nearest error.
    fn warn(&mut self, path: Path, mut problem: Problem) {
        if self.tables.edition.mistakes_are_errors {
            problem.code = match problem.code {
                Code::MixedUnits => Code::MissingUnit,
                Code::NoRecipient => Code::Meaningless,
                code => code,
            };
        }
        if !problem.code.is_warning() || !self.is_external(owner(&path).1) {
            self.report.raise_on(path, problem);
        }
    }
}

/// The section and the name of the definition that a path is in. `game` is its own name.
fn owner(path: &Path) -> (&str, &str) {
    let (definition, _) = path.split();
    (key(definition.first()), key(definition.last()))
}

/// Empty for anything but a key.
fn key(step: Option<&PathSegment>) -> &str {
    if let Some(PathSegment::Key(key)) = step { key } else { "" }
}

fn path_to(section: &'static str, name: &String, keys: &[PathSegment]) -> Path {
    Path([&[section.into(), name.into()], keys].concat())
}

/// `path`, one step further in.
fn inside(path: &Path, step: impl Into<PathSegment>) -> Path {
    Path([&path.0[..], &[step.into()]].concat())
}
