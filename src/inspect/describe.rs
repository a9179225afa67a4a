//! Tooltips: the numbers of an ability or of an effect's instance, and its `meta` with them filled in.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt;

use serde::Serialize;

use super::number::{decimal, seconds};
use crate::error::Error;
use crate::host::{Game, View};
use crate::num::Num;
use crate::rules::{Rules, Value, placeholders};
use crate::sim::abilities::{Bounds, figures};
use crate::state::rows::Instance;
use crate::vocabulary::{AbilityId, Entity, NEVER, Name, Subject};
use crate::world::World;

/// What to show of an ability for one caster, or of one instance of an effect.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Description {
    /// The definition's name in the rules.
    pub name: String,
    /// The level that it is described at.
    pub level: f64,
    /// Its `meta`, or an empty table. In every string, a `{name}` that is one of `numbers` is filled
    /// in, and any other is left for the game.
    pub meta: Value,
    /// By the names that its text uses, such as `damage`, `cooldown` and `cost.Mana`.
    pub numbers: BTreeMap<String, Quantity>,
}

impl Description {
    /// `meta.name`, or else the definition's name.
    pub fn title(&self) -> &str {
        self.meta.get("name").and_then(Value::as_str).unwrap_or(&self.name)
    }

    /// `meta.text`, filled in.
    pub fn text(&self) -> Option<&str> {
        self.meta.get("text")?.as_str()
    }

    /// Fills in any other text, such as a translation.
    pub fn fill(&self, text: &str) -> String {
        fill(text, &|name| self.numbers.get(name).copied())
    }
}

/// A number, or the range of one that is rolled. It displays as `20`, `18 to 22` or `1.5s`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Quantity {
    /// The least that it can be.
    pub low: f64,
    /// The greatest. It is `low` unless the number is rolled.
    pub high: f64,
    /// Whether it is a time, in seconds. An endless one is infinite, which JSON writes as `null`.
    pub is_time: bool,
}

impl Quantity {
    fn plain(bounds: Bounds) -> Self {
        let [low, high] = bounds.map(decimal);
        Self { low, high, is_time: false }
    }

    /// `bounds` are in ticks.
    fn time(bounds: Bounds, rules: &Rules) -> Self {
        let [low, high] = bounds.map(|ticks| seconds(ticks, rules.tick_rate()));
        Self { low, high, is_time: true }
    }

    fn either(is_time: bool, bounds: Bounds, rules: &Rules) -> Self {
        if is_time { Self::time(bounds, rules) } else { Self::plain(bounds) }
    }
}

impl fmt::Display for Quantity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let unit = if self.is_time { "s" } else { "" };
        match (self.low, self.high) {
            (f64::INFINITY, _) => f.pad("infinite"),
            (low, high) if low == high => f.pad(&format!("{low}{unit}")),
            (low, high) => f.pad(&format!("{low}{unit} to {high}{unit}")),
        }
    }
}

/// The level at which to describe an ability.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Level {
    /// That at which the caster holds it, or 1 if it does not.
    #[default]
    Held,
    /// One more than it holds it at, or 1 if it does not.
    Next,
    /// This one.
    At(Num),
}

impl World {
    /// An ability's numbers as `caster` would get them now, with its intercepts counted, and its
    /// `meta` with them filled in. The caster need not hold it. It changes nothing, and spends no
    /// `uses`.
    ///
    /// # Errors
    /// [`Error::NoSuchEntity`], an id of other rules, or as for [`step`](Self::step).
    pub fn describe(
        &self,
        caster: Entity,
        ability: AbilityId,
        level: Level,
    ) -> Result<Description, Error> {
        self.describe_with(caster, ability, level, None, &())
    }

    /// [`describe`](Self::describe), with a target for the formulas that read one, and the game's
    /// answers. With no target, its attributes read as their defaults.
    ///
    /// # Errors
    /// As for [`describe`](Self::describe).
    pub fn describe_with(
        &self,
        caster: Entity,
        ability: AbilityId,
        level: Level,
        target: Option<Entity>,
        game: &impl Game,
    ) -> Result<Description, Error> {
        self.check_next_tick(game)?;
        let rules = self.rules();
        crate::command::Order::activate(caster, ability).check(rules.tables())?;
        let index = self.state.index_of(caster).ok_or(Error::NoSuchEntity(caster))?;
        let level = match (level, self.state.level(index, ability)) {
            (Level::At(level), _) | (Level::Held, Some(level)) => level,
            (Level::Next, Some(level)) => level + Num::ONE,
            (_, None) => Num::ONE,
        };
        let figures = figures(self, game, (caster, target), (ability, level));
        let time = |bounds| Quantity::time(bounds, rules);
        let is_counted = rules.tables().abilities[ability].cooldown_counts.is_some();
        let mut numbers = named([
            ("level", Some(Quantity::plain([level; 2]))),
            ("cooldown", Some(Quantity::either(!is_counted, figures.cooldown, rules))),
            ("windup", Some(time(figures.windup))),
            ("recovery", Some(time(figures.recovery))),
            ("charges", Some(Quantity::plain(figures.charges))),
            ("range", figures.range.map(Quantity::plain)),
            ("duration", figures.duration.map(time)),
            ("period", figures.period.map(time)),
        ]);
        for (attribute, bounds) in figures.costs {
            numbers.insert(format!("cost.{}", text(rules, attribute)), Quantity::plain(bounds));
        }
        for (name, bounds) in figures.params {
            let is_time =
                rules.time_params().in_definition(name, "abilities", text(rules, ability));
            numbers.insert(text(rules, name).into(), Quantity::either(is_time, bounds, rules));
        }
        // A template's text may name a cost that one heir does not have.
        let is_free = |placeholder: &str| {
            placeholder
                .strip_prefix("cost.")
                .is_some_and(|it| rules.tables().attributes.names().find(it).is_some())
        };
        Ok(Description::new(rules, (ability.into(), level), numbers, is_free))
    }
}

impl View {
    /// A description of each instance on an entity, in the order of [`effects`](Self::effects), with
    /// the numbers that it captured.
    pub fn describe_effects(&self, entity: Entity) -> impl Iterator<Item = Description> {
        let held = self.state.index_of(entity).into_iter().flat_map(|index| self.state.held(index));
        held.map(|(_, instance)| self.describe_instance(instance))
    }

    fn describe_instance(&self, instance: &Instance) -> Description {
        let (rules, status) = (self.rules(), self.describe(instance));
        let (effect, extras) = (&rules.tables().effects[instance.effect], &instance.extras);
        let plain = |value| Quantity::plain([value; 2]);
        let ticks = |ticks| {
            Quantity::time(
                [if ticks == NEVER { Num::MAX } else { Num::from_count(ticks) }; 2],
                rules,
            )
        };
        let radius = effect.aura.as_ref().and_then(|aura| aura.radius.as_ref()?.constant());
        let mut numbers = named([
            ("level", Some(plain(extras.lineage.level))),
            ("stacks", Some(plain(Num::from_count(status.stacks)))),
            (
                "duration",
                Some(ticks(status.timer.map_or(NEVER, |_| instance.duration_ticks(effect)))),
            ),
            ("remaining", Some(ticks(status.timer.map_or(NEVER, |it| it.left_ticks)))),
            (
                "period",
                effect
                    .period
                    .as_ref()
                    .map(|_| Quantity::time([instance.period(effect).length(); 2], rules)),
            ),
            ("shield", status.shield.map(plain)),
            ("uses", status.uses.map(|uses| plain(Num::from_count(uses)))),
            ("range", radius.map(plain)),
        ]);
        let own =
            |name| rules.time_params().in_definition(name, "effects", text(rules, instance.effect));
        let passed = extras
            .lineage
            .params
            .iter()
            .map(|&(name, _)| (name, rules.time_params().anywhere(name)));
        for (name, is_time) in passed.chain(effect.lets.iter().map(|&(name, _)| (name, own(name))))
        {
            let value = Quantity::either(is_time, [extras.lineage.param(name); 2], rules);
            numbers.extend(rules.name(name).map(|name| (name.into(), value)));
        }
        for &(name, value) in &extras.memory.vars {
            numbers.insert(
                format!("var.{}", text(rules, name)),
                Quantity::either(own(name), [value; 2], rules),
            );
        }
        // A param that was passed as 0 is not stored.
        Description::new(
            rules,
            (instance.effect.into(), extras.lineage.level),
            numbers,
            |placeholder| rules.name(Name::from(placeholder)).is_some(),
        )
    }
}

impl Description {
    /// A placeholder for which `is_zero` holds becomes one of the numbers.
    fn new(
        rules: &Rules,
        (subject, level): (Subject, Num),
        mut numbers: BTreeMap<String, Quantity>,
        is_zero: impl Fn(&str) -> bool,
    ) -> Self {
        let mut meta = rules.meta(subject).cloned().unwrap_or(Value::Table(BTreeMap::new()));
        each_text(&mut meta, &mut |text| {
            for (placeholder, _) in
                placeholders(text).filter(|(placeholder, _)| is_zero(placeholder))
            {
                numbers.entry(placeholder.into()).or_insert(Quantity::plain(Bounds::default()));
            }
            *text = fill(text, &|name| numbers.get(name).copied());
        });
        Self { name: text(rules, subject).into(), level: decimal(level), meta, numbers }
    }
}

fn named<const N: usize>(all: [(&str, Option<Quantity>); N]) -> BTreeMap<String, Quantity> {
    all.into_iter().filter_map(|(name, it)| Some((name.into(), it?))).collect()
}

pub(super) fn text(rules: &Rules, subject: impl Into<Subject>) -> &str {
    rules.name(subject).unwrap_or_default()
}

fn each_text(value: &mut Value, visit: &mut impl FnMut(&mut String)) {
    match value {
        Value::Text(text) => visit(text),
        Value::List(items) => items.iter_mut().for_each(|item| each_text(item, visit)),
        Value::Table(table) => table.values_mut().for_each(|item| each_text(item, visit)),
        Value::Bool(_) | Value::Number(_) => {}
    }
}

/// `{param.name}` is `{name}`, as a formula would write it.
fn fill(text: &str, number: &dyn Fn(&str) -> Option<Quantity>) -> String {
    let (mut parts, mut done) = (Vec::new(), 0);
    for (name, range) in placeholders(text) {
        if let Some(number) = number(name).or_else(|| number(name.strip_prefix("param.")?)) {
            parts.extend([text[done..range.start].into(), number.to_string()]);
            done = range.end;
        }
    }
    parts.concat() + &text[done..]
}
