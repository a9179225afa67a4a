//! The expectations of a script.

use alloc::string::String;

use super::Compiler;
use crate::diagnostic::{Code, Problem, Reporting};
use crate::rules::Rules;
use crate::scenario::expectation::{Condition, Expectation, Pattern};
use crate::scenario::line::{EventLine, ExpectLine};
use crate::vocabulary::{EventKind, Limit, Subject};

impl Compiler<'_> {
    pub(super) fn expect(&mut self, line: &ExpectLine) -> Option<Expectation> {
        let formula = self.at("expect", |this| this.formula(&line.expect))?;
        Some(
            self.with_location(Condition::Holds {
                text: line.expect.as_str().trim().into(),
                formula,
            }),
        )
    }

    pub(super) fn expect_event(&mut self, line: &EventLine) -> Option<Expectation> {
        let kind = line.expect_event?;
        let numbers = [
            ("amount", &line.amount),
            ("absorbed", &line.absorbed),
            ("overkill", &line.overkill),
            ("overheal", &line.overheal),
        ];
        let pattern = Pattern {
            kind,
            entity: self.optional("entity", &line.entity, |this, name| this.entity(name)),
            other: self.optional("other", &line.other, |this, name| this.entity(name)),
            name: self.optional("name", &line.name, |this, name| this.subject(kind, name)),
            ability: self
                .optional("ability", &line.ability, |this, name| this.find(name, Rules::ability)),
            effect: self
                .optional("effect", &line.effect, |this, name| this.find(name, Rules::effect)),
            phase: line.phase,
            reason: line.reason,
            request: line.request,
            crit: line.crit,
            numbers: numbers.map(|(key, text)| self.optional(key, text, Self::formula)),
        };
        Some(self.with_location(Condition::Events { count: line.count, pattern: pattern.into() }))
    }

    /// A misspelt name would make `count = 0` pass whatever happened.
    fn subject(&mut self, kind: EventKind, name: &str) -> Option<String> {
        if matches!(kind, EventKind::Cue | EventKind::Hook | EventKind::Signal) {
            return Some(name.into());
        }
        let rules = self.rules;
        let names = (rules.abilities().map(Subject::from))
            .chain(rules.effects().map(Subject::from))
            .chain(rules.attributes().map(Subject::from))
            .chain(rules.tags().map(Subject::from))
            .chain(rules.damage_types().map(Subject::from))
            .chain(rules.projectiles().map(Subject::from))
            .chain(rules.units().map(Subject::from))
            .chain(rules.cooldowns().map(Subject::from))
            .chain(Limit::ALL.iter().copied().map(Subject::from))
            .filter_map(|subject| rules.name(subject));
        if self.subjects.get_or_insert_with(|| names.clone().collect()).contains(name) {
            return Some(name.into());
        }
        self.fail(Problem::unknown(Code::UnknownName, "name", name, names))
    }

    /// Adds the location of the script line that is being compiled.
    fn with_location(&self, condition: Condition) -> Expectation {
        Expectation { condition, location: self.location() }
    }
}
