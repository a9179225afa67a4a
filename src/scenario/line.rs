//! The lines of a script as they are written.

use alloc::boxed::Box;
use alloc::collections::BTreeMap;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use crate::def::{
    self, Data, Formula, Node, Record, Route, Spelling, Table, Value, mismatch, record,
};
use crate::def::{Field, Shape};
use crate::diagnostic::{Code, PathSegment, Problem, Report, Reporting, nearest};
use crate::vocabulary::{CuePhase, EventKind, Reason, Tick};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) enum Line {
    Order(Box<OrderLine>),
    Action(Tick, Box<def::Action>),
    Expect(ExpectLine),
    ExpectEvent(Box<EventLine>),
    /// A line whose error has been reported.
    #[default]
    Unreadable,
}

record! {
    /// An order to a unit, submitted just before a tick.
    pub(crate) struct OrderLine {
        /// The tick, from 1.
        at: u32 where required,
        /// Who gets the order: entities or blocks.
        by: Vec<String> where required,
        /// Verb: casts this ability. Takes `target`, `point`, `params` and `keep`.
        activate: Option<String>,
        /// Verb: lets go of a held cast. Takes `target` and `point`.
        release: bool,
        /// Verb: interrupts the cast.
        cancel: bool,
        /// Verb: walks to `[x, y]`, or along several. Takes `engage`, `sight` and `loop`.
        move_to as "move": Option<Route>,
        /// Verb: follows this entity. Takes `reach`.
        chase: Option<String>,
        /// Verb: walks this way until told otherwise. `[0, 0]` ends it.
        steer: Option<[Formula; 2]>,
        /// Verb: ends the walk.
        stop: bool,
        /// The entities or blocks aimed at.
        target: Vec<String>,
        /// The point aimed at.
        point: Option<[Formula; 2]>,
        /// Params for the cast.
        params: BTreeMap<String, Formula>,
        /// Repeats the activation whenever it is ready.
        keep: bool,
        /// How close to chase. Default 0.
        reach: Option<Formula>,
        /// The ability to use on enemies that come in range on the way.
        engage: Option<String>,
        /// With `engage`, how far away an enemy is approached.
        sight: Option<Formula>,
        /// Repeats the waypoints for ever.
        repeats as "loop": bool,
        /// It waits until the unit's earlier orders are done.
        queue: bool,
        /// Makes one order of all in `by`. A move keeps their formation.
        group: bool,
        /// Sends it as this player, and not as the host.
        player: Option<u16>,
        /// A number for its events to echo.
        request: Option<u32>,
    }

    /// A formula that must hold just after a tick.
    pub(crate) struct ExpectLine {
        /// The tick, 0 for the start, or `"end"`.
        at: CheckTime where required,
        /// The formula. Entities go by their names.
        expect: Formula where required,
    }

    /// How many of a tick's events must match.
    pub(crate) struct EventLine {
        /// The tick, 0 for the start, or `"end"`.
        at: CheckTime where required,
        /// The kind of event.
        expect_event: Option<EventKind> where required,
        /// Exactly this many. Default 1.
        count: u32 = 1,
        /// Whom it happened to.
        entity: Option<String>,
        /// The second party.
        other: Option<String>,
        /// The definition, cue, hook, signal or limit that it is about.
        name: Option<String>,
        /// The ability that it descends from.
        ability: Option<String>,
        /// For damage and healing, the effect whose action it was.
        effect: Option<String>,
        /// The phase of a cue.
        phase: Option<CuePhase>,
        /// One of its reasons.
        reason: Option<Reason>,
        /// The request number that it echoes.
        request: Option<u32>,
        /// Whether the hit was critical.
        crit: Option<bool>,
        /// Its amount.
        amount: Option<Formula>,
        /// The damage that shields soaked.
        absorbed: Option<Formula>,
        /// The damage beyond what there was to lose.
        overkill: Option<Formula>,
        /// The healing beyond the maximum.
        overheal: Option<Formula>,
    }
}

impl Line {
    /// The tick of its command, or when it is checked.
    pub(super) fn moment(&self) -> CheckTime {
        match self {
            Self::Order(order) => CheckTime::After(order.at),
            Self::Action(at, _) => CheckTime::After(*at),
            Self::Expect(line) => line.at,
            Self::ExpectEvent(line) => line.at,
            Self::Unreadable => CheckTime::End,
        }
    }
}

/// When an expectation is checked.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum CheckTime {
    After(Tick),
    #[default]
    End,
}

impl CheckTime {
    /// Those that come once `tick` has run.
    pub(super) fn due(tick: Tick, is_over: bool) -> impl Iterator<Item = Self> {
        [Self::After(tick)].into_iter().chain(is_over.then_some(Self::End))
    }
}

impl Data for CheckTime {
    fn read(node: &Node, report: &mut Report) -> Option<Self> {
        match node.as_text() {
            Some("end") => Some(Self::End),
            _ => Tick::read(node, report).map(Self::After),
        }
    }

    fn write(&self, spelling: Spelling) -> Node {
        match self {
            Self::After(tick) => tick.write(spelling),
            Self::End => "end".into(),
        }
    }

    fn shape() -> Shape {
        Shape::AnyOf([Tick::shape(), Shape::Choice(["end"].into())].into())
    }
}

/// The verbs that actions lack.
const SCRIPT_VERBS: [&str; 5] = ["expect", "expect_event", "release", "cancel", "steer"];
/// The verbs that are actions with a `to`, and orders without.
const SHARED_VERBS: [&str; 4] = ["activate", "move", "chase", "stop"];

impl Data for Line {
    fn read(node: &Node, report: &mut Report) -> Option<Self> {
        let Some(table) = node.as_table() else {
            return report.fail(mismatch("a table such as `{ at = 1, expect = \"...\" }`", node));
        };
        let has = |key: &str| table.contains_key(key);
        let problems_before = report.problems.len();
        let line = if has("expect") {
            Self::Expect(Data::read(node, report)?)
        } else if has("expect_event") {
            Self::ExpectEvent(EventLine::read(node, report)?.into())
        } else if has("release")
            || has("cancel")
            || has("steer")
            || (SHARED_VERBS.into_iter().any(has) && !has("to"))
        {
            Self::Order(OrderLine::read(node, report)?.into())
        } else {
            read_action(table, report)?
        };
        // Compiling a partly read line would only add follow-on errors.
        (report.problems.len() == problems_before).then_some(line)
    }

    fn write(&self, spelling: Spelling) -> Node {
        match self {
            Self::Order(line) => line.write(spelling),
            Self::Expect(line) => line.write(spelling),
            Self::ExpectEvent(line) => line.write(spelling),
            Self::Unreadable => Value::Table(Table::new()).into(),
            Self::Action(at, action) => {
                let mut node = action.write(spelling);
                if let Some(table) = node.as_table_mut() {
                    let place = table.insert("at".into(), at.write(spelling).into());
                    table.extend(place.map(|place| ("place".into(), place)));
                }
                node
            }
        }
    }

    fn shape() -> Shape {
        let fields = || {
            let mut fields = def::Action::shape().fields();
            fields
                .iter_mut()
                .filter(|field| field.key == "at")
                .for_each(|field| field.key = "place");
            let at =
                Field { key: "at", doc: "The tick, from 1.", required: true, shape: Tick::shape() };
            fields.into_iter().chain([at]).collect()
        };
        let doc = "An action of the host's, submitted just before a tick.";
        let action = Shape::Record { name: "ActionLine", doc, fields };
        Shape::AnyOf([OrderLine::shape(), action, ExpectLine::shape(), EventLine::shape()].into())
    }
}

fn read_action(table: &Table, report: &mut Report) -> Option<Line> {
    // A line with a misspelt script verb is taken for an action. Report that key alone, since its
    // other keys are right for the verb that was meant.
    let verbs = || SCRIPT_VERBS.into_iter().chain(SHARED_VERBS);
    let known = || def::Action::KEYS.iter().copied().chain(SCRIPT_VERBS);
    let misspelt = |key: &&String| {
        !def::Action::KEYS.contains(&key.as_str())
            && nearest(key, known()).is_some_and(|meant| verbs().any(|verb| verb == meant))
    };
    if let Some(key) = table.keys().find(misspelt) {
        report.raise_at(key, Problem::unknown(Code::UnknownKey, "key", key, verbs()).on_key());
        return None;
    }
    let mut table = table.clone();
    let at = match table.remove("at") {
        Some(entry) if entry.node.as_text().is_none() => {
            let problem = mismatch("a tick", &entry.node)
                .help("in a script, an action's `at` is written `place`");
            report.at("at", |report| report.fail(problem))
        }
        Some(entry) => report.at("at", |report| Tick::read(&entry.node, report)),
        None => report.fail(Problem::new(Code::MissingKey, "`at` is missing")),
    };
    let place = table.remove("place");
    table.extend(place.map(|place| ("at".to_string(), place)));
    let action = as_action(report, |report| def::Action::read(&Value::Table(table).into(), report));
    Some(Line::Action(at?, action?.into()))
}

/// Runs `visit`, which reads or compiles the line as an action. Errors that it reports under `at`
/// are moved to `place`, which is how a script spells that key.
pub(super) fn as_action<R: Reporting, T>(walker: &mut R, visit: impl FnOnce(&mut R) -> T) -> T {
    let (depth, problems_before) = (walker.report().path.0.len(), walker.report().problems.len());
    let result = visit(walker);
    let steps = walker.report().problems[problems_before..]
        .iter_mut()
        .filter_map(|it| it.path.0.get_mut(depth));
    steps.filter(|step| **step == PathSegment::from("at")).for_each(|step| *step = "place".into());
    result
}
