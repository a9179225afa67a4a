//! The `[scenario]` table as it is written. The doc comments are also the schema's descriptions.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::string::String;
use alloc::vec::Vec;

use super::line::Line;
use crate::def::Shape;
use crate::def::{Data, Formula, Node, Spelling, Value, mismatch, record};
use crate::diagnostic::{Code, Problem, Report, Reporting};
use crate::formula;
use crate::rules::Additions;
use crate::vocabulary::Tracked;

record! {
    /// A starting world, a script of commands, and what is expected of them.
    pub(crate) struct ScenarioTable {
        /// Files and folders of rules, relative to this file. They are merged with its own.
        rules: Vec<Text>,
        /// Files to lay over all those rules, in order, relative to this file.
        patches: Vec<Text>,
        /// The seed of chance. Default 0.
        seed: u64,
        /// How many ticks to run. By default, up to the last `at`.
        ticks: Option<u32>,
        /// Ends the run early: `"one_team_left"`, or a formula. It needs `ticks`.
        until: Option<Formula>,
        /// Each is `[x1, y1, x2, y2]`.
        walls: Walls,
        /// Who is there at the start, in entity order.
        entities: Vec<EntityTable>,
        /// Commands and expectations. They need not be sorted.
        script: Vec<Line>,
        /// The scenario passes if it fails to load with this in the error.
        expect_error: Option<Text>,
    }

    /// One entity, or a block of them.
    pub(crate) struct EntityTable {
        /// What the script calls it. With `count` it names the block, and each member has a number
        /// after it, from 1.
        name: Option<String>,
        /// Its kind of unit. The other keys add to what that has.
        unit: Option<String>,
        /// Default 0, which is neutral.
        team: u16,
        /// The player whose orders it obeys.
        player: Option<u16>,
        /// `[x, y]`. With `count`, that of the first.
        position: Option<[Formula; 2]>,
        /// Degrees counter-clockwise from +x.
        facing: Formula,
        /// Starting bases.
        attributes: BTreeMap<String, Formula>,
        /// Loose tags.
        tags: BTreeSet<String>,
        /// The abilities that it holds.
        abilities: Vec<String>,
        /// Abilities that it holds, each at a level.
        levels: BTreeMap<String, Formula>,
        /// Starting effects, in order.
        effects: Vec<String>,
        /// Whom it remembers, by the name of the link.
        links: BTreeMap<String, String>,
        /// False switches its unit's bot off.
        bot: bool = true,
        /// Makes this many, in rows.
        count: Option<u32>,
        /// How many are in a row. By default, the block is about square.
        columns: Option<u32>,
        /// The step between columns and between rows: one number or `[x, y]`. Default 1.
        spacing: Vec<Formula>,
    }
}

/// Free text. Unlike a name, it may be long or have space around it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Text(String);

impl Data for Text {
    fn read(node: &Node, report: &mut Report) -> Option<Self> {
        match &node.value {
            Value::Text(text) if text.is_empty() => {
                report.fail(Problem::new(Code::WrongType, "this string may not be empty"))
            }
            Value::Text(text) => Some(Self(text.clone())),
            _ => report.fail(mismatch("a string", node)),
        }
    }

    fn write(&self, _: Spelling) -> Node {
        self.0.as_str().into()
    }

    fn shape() -> Shape {
        Shape::Text
    }
}

/// One wall or a list of them. A wall is itself a list, so the usual one-or-many reading fails.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Walls(pub Vec<[Formula; 4]>);

impl Data for Walls {
    fn read(node: &Node, report: &mut Report) -> Option<Self> {
        if node.items().len() == 4 && node.items().iter().all(|item| item.items().len() == 1) {
            return Some(Self([Data::read(node, report)?].into()));
        }
        Data::read(node, report).map(Self)
    }

    fn write(&self, spelling: Spelling) -> Node {
        self.0.write(spelling)
    }

    fn shape() -> Shape {
        Vec::<[Formula; 4]>::shape()
    }
}

impl ScenarioTable {
    /// The tags that it gives and the new names that it uses, which the rules must know of.
    pub(super) fn additions(&self, written: Option<&Node>) -> Additions {
        let mut additions = Additions::default();
        written.into_iter().for_each(|node| list_tracked(node, &mut additions.tracks));
        additions
            .words
            .extend(self.entities.iter().flat_map(|entity| entity.links.keys()).cloned());
        additions.tags.extend(self.entities.iter().flat_map(|entity| &entity.tags).cloned());
        for line in &self.script {
            match line {
                Line::Action(_, action) => {
                    action.walk(&mut |action| additions.tags.extend(action.add_tag.clone()));
                    additions.words.extend(action.words().into_iter().map(String::from));
                }
                Line::Order(order) => additions.words.extend(order.params.keys().cloned()),
                Line::Expect(_) | Line::ExpectEvent(_) | Line::Unreadable => {}
            }
        }
        additions
    }
}

/// Adds what the world must track for the formulas and actions under `node`.
fn list_tracked(node: &Node, tracks: &mut BTreeSet<Tracked>) {
    match &node.value {
        Value::Text(text) => {
            tracks.extend(formula::called_functions(text).filter_map(Tracked::from_code))
        }
        Value::List(items) => items.iter().for_each(|item| list_tracked(item, tracks)),
        Value::Table(table) => {
            tracks.extend(
                node.get("grant_ability").and_then(|it| it.get("last_of")).map(|_| Tracked::LastOf),
            );
            table.values().for_each(|entry| list_tracked(&entry.node, tracks));
        }
        Value::Bool(_) | Value::Number(_) => {}
    }
}
