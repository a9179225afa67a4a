//! Checking a `[scenario]` table against its rules. A fault is reported and its part left out, so
//! that one pass finds them all.

mod command;
mod entities;
mod expect;

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::Scenario;
use super::line::{CheckTime, Line};
use super::names::EntityNames;
use super::play::Until;
use super::saturation::SaturatedConstant;
use super::table::ScenarioTable;
use crate::command::check_point;
use crate::def::{self, Document};
use crate::diagnostic::{
    Code, LoadError, Location, Problem, Report, Reporting, UnknownName, nearest,
};
use crate::error::Error;
use crate::formula::Formula;
use crate::num::{Num, Point};
use crate::rules::Rules;
use crate::space::Wall;
use crate::vocabulary::{Entity, NEVER, Tick};

/// Each member of a block gets a copy of its keys and commands, so a short file could fill memory.
const MAX_ITEMS: u64 = 10_000_000;

/// `report` has the faults of reading `table`.
pub(super) fn scenario(
    table: &ScenarioTable,
    rules: Rules,
    document: &Document,
    mut report: Report,
) -> Result<Scenario, LoadError> {
    report.path.0.push("scenario".into());
    let no_names = EntityNames::default();
    let mut compiler = Compiler {
        rules: &rules,
        document,
        report,
        entity_names: &no_names,
        named: Vec::new(),
        subjects: None,
        items: 0,
        moment: CheckTime::After(0),
        saturated_constants: Vec::new(),
    };
    let walls = compiler.each("walls", &table.walls.0, Compiler::wall);
    let (spawns, blocks, entity_names) = compiler.entities(&table.entities);

    let mut named: Vec<_> = entity_names.iter().collect();
    named.sort_unstable_by_key(|&(name, _)| name);
    let mut compiler = Compiler { entity_names: &entity_names, named, ..compiler };
    let links = compiler.links(&table.entities, &blocks);
    let (mut commands, mut expectations) = (BTreeMap::new(), BTreeMap::new());
    compiler.each("script", &table.script, |this, line| {
        this.moment = line.moment();
        match line {
            Line::Order(order) => add(&mut commands, this.tick(order.at), this.orders(order)),
            Line::Action(at, action) => add(&mut commands, this.tick(*at), this.actions(action)),
            Line::Expect(line) => add(&mut expectations, line.at, this.expect(line)),
            Line::ExpectEvent(line) => add(&mut expectations, line.at, this.expect_event(line)),
            Line::Unreadable => {}
        }
        Some(())
    });
    compiler.moment = CheckTime::After(0);
    let until = table.until.as_ref().and_then(|until| compiler.until(until, table));
    let checked = expectations.keys().filter_map(|moment| match moment {
        CheckTime::After(tick) => Some(tick),
        CheckTime::End => None,
    });
    let ticks = table.ticks.or(commands.keys().chain(checked).max().copied()).unwrap_or(0);
    if ticks == NEVER && table.until.is_none() {
        let message = format!("a world has {} ticks at most", NEVER - 1);
        let key = if table.ticks.is_some() { "ticks" } else { "script" };
        compiler.raise_at(key, Problem::new(Code::OutOfRange, message));
    }
    let Compiler { report, saturated_constants, .. } = compiler;
    let scenario = Scenario {
        rules,
        seed: table.seed,
        ticks,
        until,
        walls,
        spawns,
        links,
        entity_names,
        commands,
        expectations,
        saturated_constants,
    };
    document.finish(report, Some(scenario))
}

fn add<K: Ord, T>(lists: &mut BTreeMap<K, Vec<T>>, key: K, items: impl IntoIterator<Item = T>) {
    lists.entry(key).or_default().extend(items);
}

struct Compiler<'a> {
    rules: &'a Rules,
    document: &'a Document,
    report: Report,
    entity_names: &'a EntityNames,
    /// The named entities, sorted by name, as formulas and actions take them.
    named: Vec<(&'a str, Entity)>,
    /// Every name that an event can have, once one is wanted.
    subjects: Option<BTreeSet<&'a str>>,
    /// How many entities, commands and parts of them it has made.
    items: u64,
    /// When what it is compiling is used.
    moment: CheckTime,
    saturated_constants: Vec<SaturatedConstant>,
}

impl Reporting for Compiler<'_> {
    fn report(&mut self) -> &mut Report {
        &mut self.report
    }
}

impl<'a> Compiler<'a> {
    fn each<D, T>(
        &mut self,
        key: &'static str,
        items: &[D],
        mut compile: impl FnMut(&mut Self, &D) -> Option<T>,
    ) -> Vec<T> {
        self.at(key, |this| {
            let compiled = |(index, item)| {
                this.still_listing()?;
                this.at(index, |this| compile(this, item))
            };
            items.iter().enumerate().filter_map(compiled).collect()
        })
    }

    /// `None` once no more errors will be listed. Each unknown name is compared with every name.
    fn still_listing(&self) -> Option<()> {
        (!self.report.is_full()).then_some(())
    }

    fn optional<D, T>(
        &mut self,
        key: &'static str,
        value: &Option<D>,
        compile: impl FnOnce(&mut Self, &D) -> Option<T>,
    ) -> Option<T> {
        self.at(key, |this| compile(this, value.as_ref()?))
    }

    /// Adds `copies` of an entity or a command with this many `parts`. Fails past [`MAX_ITEMS`].
    fn count_items(&mut self, copies: u64, parts: u64) -> Option<()> {
        let items = copies.saturating_mul(1 + parts).saturating_add(self.items);
        if items > MAX_ITEMS {
            let message = format!("a scenario may expand to {MAX_ITEMS} items at most");
            let help = "each member of a block counts, with all that it is given";
            return self.fail(Problem::new(Code::TooLarge, message).help(help));
        }
        self.items = items;
        Some(())
    }

    /// Reports the errors of a separately compiled formula or action, under the current path.
    fn merge_errors<T>(&mut self, compiled: Result<T, LoadError>) -> Option<T> {
        let diagnostics = match compiled {
            Ok(value) => return Some(value),
            Err(error) => error.diagnostics,
        };
        let depth = self.report.path.0.len();
        for mut diagnostic in diagnostics {
            self.report.path.0.append(&mut diagnostic.problem.path.0);
            self.raise(*diagnostic.problem);
            self.report.path.0.truncate(depth);
        }
        None
    }

    /// Reports at load the error that a world would give, so that a scenario which loads also runs.
    fn report_world_error<T>(&mut self, result: Result<T, Error>) -> Option<T> {
        let error = match result {
            Ok(value) => return Some(value),
            Err(error) => error,
        };
        let code = match error {
            Error::OutOfBounds(_) => Code::OutOfRange,
            Error::Derived(_) => Code::DerivedChange,
            Error::TooManyEntities(_) | Error::TooManyValues(_) => Code::TooLarge,
            _ => Code::Meaningless,
        };
        self.fail(Problem::new(code, format!("{error}")))
    }

    fn find<I>(
        &mut self,
        name: &str,
        look_up: fn(&Rules, &str) -> Result<I, UnknownName>,
    ) -> Option<I> {
        self.still_listing()?;
        look_up(self.rules, name).map_or_else(|unknown| self.fail(unknown.into()), Some)
    }

    /// The entity or the block with this name.
    fn members(&mut self, name: &str) -> Option<&'a [Entity]> {
        self.still_listing()?;
        let entity_names = self.entity_names;
        let unknown = || Problem::unknown(Code::UnknownName, "entity", name, entity_names.words());
        entity_names.members(name).or_else(|| self.fail(unknown()))
    }

    fn entity(&mut self, name: &str) -> Option<Entity> {
        self.members(name)?;
        self.entity_names.entity(name).or_else(|| {
            let problem = Problem::new(Code::WrongType, format!("`{name}` is a block of entities"));
            self.fail(problem.help(format!("name one of them, such as `{name}1`")))
        })
    }

    fn formula(&mut self, text: &def::Formula) -> Option<Formula> {
        self.still_listing()?;
        let (formula, saturated) =
            self.merge_errors(self.rules.compile_formula(text.as_str(), &self.named))?;
        if saturated {
            self.note_saturated_constant();
        }
        Some(formula)
    }

    fn note_saturated_constant(&mut self) {
        let (path, location) = (format!("{}", self.report.path), self.location());
        self.saturated_constants.push(SaturatedConstant { moment: self.moment, path, location });
    }

    /// Where what it is compiling was written.
    fn location(&self) -> Option<Location> {
        let root = &self.document.root;
        let node =
            self.report.path.0.iter().try_fold(root, |node, step| Some(node.follow(step)?.0));
        self.document.location(node?.span?)
    }

    fn number(&mut self, text: &def::Formula) -> Option<Num> {
        self.formula(text)?.constant().or_else(|| {
            self.fail(Problem::new(Code::MisplacedRead, "this number cannot read the world"))
        })
    }

    /// Each entry of a table of numbers, with what `look_up` makes of its key.
    fn numbers<K>(
        &mut self,
        key: &'static str,
        table: &BTreeMap<String, def::Formula>,
        mut look_up: impl FnMut(&mut Self, &str) -> Option<K>,
    ) -> Vec<(K, Num)> {
        self.at(key, |this| {
            let entry = |(name, text): (&String, _)| {
                this.at(name, |this| this.on_key(|this| look_up(this, name)).zip(this.number(text)))
            };
            table.iter().filter_map(entry).collect()
        })
    }

    /// The point whose coordinates are at `first` and the next place of a list.
    fn point_in(&mut self, list: &[def::Formula], first: usize) -> Option<Point> {
        let [x, y] =
            [first, first + 1].map(|index| self.at(index, |this| this.number(&list[index])));
        self.bounded(Point::new(x?, y?))
    }

    fn point(&mut self, pair: &[def::Formula; 2]) -> Option<Point> {
        self.point_in(pair, 0)
    }

    fn bounded(&mut self, point: Point) -> Option<Point> {
        self.report_world_error(check_point(point).map(|()| point))
    }

    fn wall(&mut self, ends: &[def::Formula; 4]) -> Option<Wall> {
        let [from, to] = [0, 2].map(|first| self.point_in(ends, first));
        Some(Wall::new(from?, to?))
    }

    /// The `at` of a command.
    fn tick(&mut self, at: Tick) -> Tick {
        if at == 0 {
            let problem =
                Problem::new(Code::OutOfRange, "the first tick that takes a command is 1");
            self.raise_at("at", problem.help("for the starting state, use the keys of `entities`"));
        }
        at
    }

    fn until(&mut self, until: &def::Formula, table: &ScenarioTable) -> Option<Until> {
        const WORD: &str = "one_team_left";
        if table.ticks.is_none() {
            let problem =
                Problem::new(Code::MissingKey, "`until` needs `ticks`, in case it never holds");
            self.raise_at("until", problem.on_key());
        }
        self.at("until", |this| match until.as_str().trim() {
            WORD => Some(Until::OneTeamLeft),
            text if nearest(text, [WORD]).is_some() => {
                this.fail(Problem::unknown(Code::UnknownChoice, "ending", text, [WORD]))
            }
            _ => this.formula(until).map(Until::Formula),
        })
    }
}
