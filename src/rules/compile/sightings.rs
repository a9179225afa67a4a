//! Noting what the lints need to know of each formula and role, while its path is in hand.

use alloc::format;

use super::Compiler;
use crate::diagnostic::{Code, PathSegment, Problem};
use crate::formula::{Compiled, Formula, Function, PlaceRef, Read, Role};
use crate::num::Num;
use crate::rules::lints::Sighting;

impl Compiler<'_> {
    /// Only the rules are linted. Each kind of sighting is noted once for a path.
    pub(super) fn sight(&mut self, sighting: Sighting) {
        let here = self.sightings.iter().rev().take_while(|(path, _)| *path == self.report.path);
        if self.outside.is_none() && !here.take(16).any(|(_, earlier)| *earlier == sighting) {
            self.sightings.push((self.report.path.clone(), sighting));
        }
    }

    pub(super) fn sight_role(&mut self, role: Role) {
        match role {
            Role::Other => self.sight(Sighting::Other),
            Role::Source
                if self.report.path.0.starts_with(&["game".into(), "intercepts".into()]) =>
            {
                self.sight(Sighting::Source);
            }
            _ => {}
        }
    }

    pub(super) fn sight_formula(&mut self, compiled: &Compiled, text: &str, is_time: bool) {
        let timing = &compiled.timing;
        if let Some(range) =
            timing.mixed.clone().or(timing.perhaps_mixed.clone().filter(|_| is_time))
        {
            let problem = Problem::mixed_units(&text[range.clone()]).within(range);
            self.sight(Sighting::Mistake(problem.into()));
        }
        if timing.is_time
            && let [.., PathSegment::Key(table), PathSegment::Key(name)] = &self.report.path.0[..]
            && ["let", "params", "vars"].contains(&&**table)
        {
            self.timed.insert(&self.report.path, name);
        }
        compiled.formula.any(&mut |part| {
            match part {
                Formula::Read(read) => self.sight_read(read),
                Formula::Call(Function::Chance, arguments) => self.sight_chance(&arguments[0]),
                _ => {}
            }
            false
        });
    }

    fn sight_read(&mut self, read: &Read) {
        read.entities().into_iter().flatten().for_each(|who| self.sight_role(who.role));
        match read {
            Read::Param(name) => self.sight(Sighting::Param(*name)),
            Read::Event(number) => self.sight(Sighting::Event(*number)),
            Read::X(PlaceRef::Point)
            | Read::Y(PlaceRef::Point)
            | Read::Bearing(_, PlaceRef::Point)
            | Read::Distance(PlaceRef::Point, _)
            | Read::Distance(_, PlaceRef::Point) => self.sight(Sighting::Point),
            _ => {}
        }
    }

    fn sight_chance(&mut self, probability: &Formula) {
        if let Some(value) = probability.folded().map(Num::settled).filter(|&it| it > Num::ONE) {
            let share = (value / 100.into()).settled();
            let problem = Problem::new(Code::SureChance, format!("`chance({value})` always holds"))
                .help(format!("a chance is from 0 to 1: for {value}%, write `chance({share})`"));
            self.sight(Sighting::Mistake(problem.into()));
        }
    }
}
