//! Noting what the lints need to know of each formula and role, while its path is in hand.

use alloc::format;

use super::Compiler;
use crate::diagnostic::{Code, PathSegment, Problem};
use crate::formula::{Compiled, Formula, Function, PlaceRef, Read, Role};
use crate::num::Num;
use crate::rules::lints::Observation;

impl Compiler<'_> {
    /// Only the rules are linted. Each kind of observation is noted once for a path.
    pub(super) fn observe(&mut self, observation: Observation) {
        let here = self.observations.iter().rev().take_while(|(path, _)| *path == self.report.path);
        if self.outside.is_none() && !here.take(16).any(|(_, earlier)| *earlier == observation) {
            self.observations.push((self.report.path.clone(), observation));
        }
    }

    pub(super) fn observe_role(&mut self, role: Role) {
        match role {
            Role::Other => self.observe(Observation::Other),
            Role::Source
                if self.report.path.0.starts_with(&["game".into(), "intercepts".into()]) =>
            {
                self.observe(Observation::Source);
            }
            _ => {}
        }
    }

    pub(super) fn observe_formula(&mut self, compiled: &Compiled, text: &str, is_time: bool) {
        let timing = &compiled.timing;
        if let Some(range) =
            timing.mixed.clone().or(timing.perhaps_mixed.clone().filter(|_| is_time))
        {
            let problem = Problem::mixed_units(&text[range.clone()]).within(range);
            self.observe(Observation::Mistake(problem.into()));
        }
        if timing.is_time
            && let [.., PathSegment::Key(table), PathSegment::Key(name)] = &self.report.path.0[..]
            && ["let", "params", "vars"].contains(&&**table)
        {
            self.time_params.insert(&self.report.path, name);
        }
        compiled.formula.any(&mut |part| {
            match part {
                Formula::Read(read) => self.observe_read(read),
                Formula::Call(Function::Chance, arguments) => self.observe_chance(&arguments[0]),
                _ => {}
            }
            false
        });
    }

    fn observe_read(&mut self, read: &Read) {
        read.entities().into_iter().flatten().for_each(|who| self.observe_role(who.role));
        match read {
            Read::Param(name) => self.observe(Observation::Param(*name)),
            Read::Event(number) => self.observe(Observation::Event(*number)),
            Read::X(PlaceRef::Point)
            | Read::Y(PlaceRef::Point)
            | Read::Bearing(_, PlaceRef::Point)
            | Read::Distance(PlaceRef::Point, _)
            | Read::Distance(_, PlaceRef::Point) => self.observe(Observation::Point),
            _ => {}
        }
    }

    fn observe_chance(&mut self, probability: &Formula) {
        if let Some(value) = probability.folded().map(Num::settled).filter(|&it| it > Num::ONE) {
            let share = (value / 100.into()).settled();
            let problem = Problem::new(Code::SureChance, format!("`chance({value})` always holds"))
                .help(format!("a chance is from 0 to 1: for {value}%, write `chance({share})`"));
            self.observe(Observation::Mistake(problem.into()));
        }
    }
}
