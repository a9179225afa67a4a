//! The orders and actions of a script.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::Compiler;
use crate::command::{Action, Command, Order, Work};
use crate::def::{self, Place, Recipients, Record, Role, Route};
use crate::diagnostic::{Code, Problem, Reporting, either};
use crate::num::Point;
use crate::rules::Rules;
use crate::scenario::line::{OrderLine, as_action};
use crate::vocabulary::{Entity, Name};

/// Each verb of an order, and the keys that only it takes.
const VERBS: [(&str, &[&str]); 7] = [
    ("activate", &["target", "point", "params", "keep"]),
    ("release", &["target", "point"]),
    ("cancel", &[]),
    ("move", &["engage", "sight", "loop"]),
    ("steer", &[]),
    ("chase", &["reach"]),
    ("stop", &[]),
];

impl<'a> Compiler<'a> {
    /// One for each unit in `by`, or one for them all.
    pub(super) fn orders(&mut self, line: &OrderLine) -> Vec<Command> {
        let Some(verb) = self.verb(line) else { return Vec::new() };
        if line.by.is_empty() {
            self.meaningless("by", "names nobody");
        }
        let units = self.all_members("by", &line.by);
        let targets = self.all_members("target", &line.target);
        let ability =
            self.optional("activate", &line.activate, |this, name| this.find(name, Rules::ability));
        let point = self.optional("point", &line.point, Self::point);
        let params = self.numbers("params", &line.params, |_, name| Some(Name::from(name)));
        let waypoints = self.optional("move", &line.move_to, Self::waypoints);
        let quarry = self.optional("chase", &line.chase, |this, name| this.entity(name));
        let reach = self.optional("reach", &line.reach, Self::number).unwrap_or_default();
        let way = self.optional("steer", &line.steer, Self::point);
        let engage =
            self.optional("engage", &line.engage, |this, name| this.find(name, Rules::ability));
        let sight = self.optional("sight", &line.sight, Self::number);
        if line.sight.is_some() && line.engage.is_none() {
            self.meaningless("sight", "means nothing without `engage`");
        }
        let parts = size(&targets) + (params.len() + waypoints.as_ref().map_or(0, Vec::len)) as u64;
        if self.count_items(size(&units), parts).is_none() {
            return Vec::new();
        }
        let command = |unit| {
            let mut order = match verb {
                "activate" => Order::activate(unit, ability?),
                "release" => Order::release(unit),
                "cancel" => Order::cancel(unit),
                "move" => Order::move_along(unit, waypoints.as_ref()?.iter().copied()),
                "chase" => Order::chase(unit, quarry?, reach),
                "steer" => Order::steer(unit, way?),
                _ => Order::stop(unit),
            };
            order = point.into_iter().fold(order.at_each(each_of(&targets)), Order::at_point);
            order =
                params.iter().fold(order, |order, &(name, value)| order.with_param(name, value));
            order = line.request.into_iter().fold(order, Order::with_request);
            order = if line.keep { order.keep() } else { order };
            order = sight
                .into_iter()
                .fold(engage.into_iter().fold(order, Order::engage), Order::with_sight);
            order = if line.repeats { order.looped() } else { order };
            order = if line.queue { order.queue() } else { order };
            order = if line.group { order.group(each_of(&units)) } else { order };
            let command = match line.player {
                Some(player) => order.sent_by(player),
                None => order.into(),
            };
            self.report_world_error(command.check(self.rules.tables()).map(|()| command))
        };
        each_of(&units).take(if line.group { 1 } else { usize::MAX }).map_while(command).collect()
    }

    /// The line's one verb. Reports the keys that do not go with it.
    fn verb(&mut self, line: &OrderLine) -> Option<&'static str> {
        let stated = line.stated();
        let Some((verb, takes)) = VERBS.into_iter().find(|(verb, _)| stated.contains(verb)) else {
            let message = format!("an order needs one of {}", either(VERBS.map(|(verb, _)| verb)));
            return self.fail(Problem::new(Code::MissingKey, message));
        };
        let is_allowed = |key: &&str| {
            [verb, "at", "by", "player", "request", "queue", "group"].contains(key)
                || takes.contains(key)
        };
        for key in stated.into_iter().filter(|key| !is_allowed(key)) {
            self.meaningless(key, &format!("does not go with `{verb}`"));
        }
        Some(verb)
    }

    fn all_members(&mut self, key: &'static str, names: &[String]) -> Vec<&'a [Entity]> {
        self.each(key, names, |this, name| this.members(name))
    }

    fn waypoints(&mut self, route: &Route) -> Option<Vec<Point>> {
        let point = |this: &mut Self, place: &Place| match place {
            Place::Coordinates(pair) => this.point(pair),
            _ => {
                let problem = Problem::new(
                    Code::WrongType,
                    "an order to move takes `[x, y]`, or a list of them",
                );
                this.fail(problem.help(
                    "for any other place, write `to` in place of `by`, which makes it an action",
                ))
            }
        };
        match &route.waypoints[..] {
            [only] => point(self, only).map(|point| [point].into()),
            all => all
                .iter()
                .enumerate()
                .map(|(index, it)| self.at(index, |this| point(this, it)))
                .collect(),
        }
    }

    /// One for each member if `to` is a block, or else one.
    ///
    /// A `to` or `source` that is a plain name goes into the command, as a game would give it. That
    /// makes them `target` and `source` in formulas, and judges a selector from that source.
    pub(super) fn actions(&mut self, written: &def::Action) -> Vec<Command> {
        let (mut action, entity_names) = (written.clone(), self.entity_names);
        let recipients = match &written.to {
            Some(Recipients::Role(role)) => {
                role.bare_name().and_then(|name| entity_names.members(name))
            }
            _ => None,
        };
        let source = written
            .source
            .as_ref()
            .and_then(Role::bare_name)
            .and_then(|name| entity_names.entity(name));
        action.to.take_if(|_| recipients.is_some());
        action.source.take_if(|_| source.is_some());
        let compiled =
            self.rules.compile_script_among(&action, &self.named).map(Action::from_script);
        let Some(action) = as_action(self, |this| this.merge_errors(compiled)) else {
            return Vec::new();
        };
        if let Work::Compiled { action } = &action.work
            && action.script.as_ref().is_some_and(|script| script.saturated)
        {
            self.note_saturated_constant();
        }
        if recipients.is_none() && lacks_recipient(written, source.is_some()) {
            let problem = Problem::new(Code::MissingKey, "this action has nobody to run on");
            self.raise(problem.help("give it a `to`: the name of an entity, or a selector"));
        }
        let action = source.into_iter().fold(action, Action::by);
        match recipients {
            Some(members) if self.count_items(members.len() as u64, 0).is_none() => Vec::new(),
            Some(members) => {
                members.iter().map(|&member| action.clone().to(member).into()).collect()
            }
            None => [action.into()].into(),
        }
    }
}

fn size(blocks: &[&[Entity]]) -> u64 {
    blocks.iter().map(|block| block.len() as u64).sum()
}

fn each_of(blocks: &[&[Entity]]) -> impl Iterator<Item = Entity> {
    blocks.iter().copied().flatten().copied()
}

/// Whether an action whose `to` names no entity would silently do nothing.
fn lacks_recipient(action: &def::Action, has_source: bool) -> bool {
    const NEED_NONE: [&str; 8] =
        ["unlink", "launch", "spawn", "activate", "do", "cue", "hook", "signal"];
    match &action.to {
        None => !action.stated().iter().any(|key| NEED_NONE.contains(key)),
        Some(Recipients::Role(role)) => match role.bare_name() {
            Some("source" | "self") => !has_source,
            name => matches!(name, Some("target" | "other")),
        },
        Some(_) => false,
    }
}
