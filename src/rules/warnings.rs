//! What is valid, but only makes sense as a mistake when the rules are seen whole.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::format;
use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;

use super::declared::{Declarations, Declared, given_tags, with_parents};
use super::tables::{Base, InterceptKind, Magnitude, Tables};
use crate::def::{Definitions, Node, Value};
use crate::diagnostic::{Code, Path, PathSegment, Problem, Report};
use crate::formula::{Formula, Read};
use crate::num::Num;
use crate::verbs::Verb;
use crate::vocabulary::{
    AbilityId, AttributeId, DamageId, EffectId, Id, Operation, ProjectileId, SelectorId, Subject,
    UnitId,
};

const EXTERNAL: &str = "if the game's own code uses it, list it in `game.external`";

pub(super) struct Survey<'a> {
    pub definitions: &'a Definitions,
    pub declarations: &'a Declarations,
    pub tables: &'a Tables,
    /// What the rules themselves refer to or test.
    pub used: &'a BTreeSet<Subject>,
    pub used_selectors: &'a BTreeSet<SelectorId>,
    pub scenario: Option<&'a Node>,
}

impl Survey<'_> {
    pub(super) fn warn(&self, report: &mut Report) {
        let mut outside: BTreeSet<&str> =
            self.definitions.game.external.iter().map(String::as_str).collect();
        self.scenario.inspect(|scenario| mentions(scenario, &mut outside));
        self.unused::<AttributeId>(&outside, report);
        self.unused::<DamageId>(&outside, report);
        self.unused::<EffectId>(&outside, report);
        self.unused::<ProjectileId>(&outside, report);
        for (id, name) in self.declarations.selectors.iter() {
            if !self.used_selectors.contains(&id) && !outside.contains(name) {
                warn_unused("selectors", SelectorId::NOUN, name, report);
            }
        }
        // A game starts from units, or from abilities if its units have none. A scenario with
        // rules of its own is the only user that they have.
        let is_whole = self.scenario.is_some_and(|scenario| scenario.get("rules").is_none());
        if is_whole || self.tables.units.iter().any(|(_, unit)| !unit.abilities.is_empty()) {
            self.unused::<AbilityId>(&outside, report);
        }
        if is_whole {
            self.unused::<UnitId>(&outside, report);
        }
        self.untested_tags(&outside, report);
        self.unpayable_costs(&outside, report);
    }

    fn unused<I: Declared>(&self, outside: &BTreeSet<&str>, report: &mut Report) {
        for (id, name) in I::names(self.declarations).iter() {
            if !self.used.contains(&id.into()) && !outside.contains(name) {
                warn_unused(I::SECTION, I::NOUN, name, report);
            }
        }
    }

    fn untested_tags(&self, outside: &BTreeSet<&str>, report: &mut Report) {
        let is_tested = |name: &str| {
            outside.contains(name)
                || self
                    .declarations
                    .tags
                    .find(name)
                    .is_some_and(|id| self.used.contains(&id.into()))
        };
        let mut warned = BTreeSet::new();
        for (tag, path) in given_tags(self.definitions) {
            if !with_parents(tag).any(is_tested) && warned.insert(tag) {
                let problem = Problem::new(
                    Code::UntestedTag,
                    format!("the tag `{tag}` is given but never tested"),
                );
                report.raise_on(path, problem.help(EXTERNAL));
            }
        }
    }

    fn unpayable_costs(&self, outside: &BTreeSet<&str>, report: &mut Report) {
        let tables = self.tables;
        let of_effects = tables.effects.iter().flat_map(|(_, effect)| &effect.intercepts);
        let has_discounts =
            of_effects.chain(&tables.game.intercepts).any(|it| it.on == InterceptKind::Cost);
        if has_discounts {
            return;
        }
        let highest = self.highest_values(outside);
        // Any number of abilities may share one effect.
        let mut by_effect = BTreeMap::new();
        for ((_, ability), name) in tables.abilities.iter().zip(self.definitions.abilities.keys()) {
            let path =
                |keys: &[PathSegment]| Path([&["abilities".into(), name.into()], keys].concat());
            for (attribute, cost) in &ability.cost {
                if let Some(problem) = self.unpayable(*attribute, cost.constant(), &highest) {
                    let resource = tables.text((*attribute).into()).unwrap_or_default();
                    report.raise_on(path(&["cost".into(), PathSegment::key(resource)]), problem);
                }
            }
            let Some(effect) = ability.cost_effect else { continue };
            let find = || self.unpayable_modifiers(effect, &highest);
            for problem in by_effect.entry(effect).or_insert_with(find).iter() {
                report.raise_on(path(&["cost_effect".into()]), problem.clone());
            }
        }
    }

    /// The first for each attribute.
    fn unpayable_modifiers(&self, effect: EffectId, highest: &[Option<Num>]) -> Vec<Problem> {
        let mut warned = BTreeSet::new();
        let problems = self.tables.effects[effect].modifiers.iter().filter_map(|modifier| {
            let cost = modifier.magnitude.constant().map(|change| -change);
            self.unpayable(modifier.attribute, cost, highest)
                .filter(|_| warned.insert(modifier.attribute))
        });
        problems.collect()
    }

    /// `cost` is `None` unless it is constant.
    fn unpayable(
        &self,
        attribute: AttributeId,
        cost: Option<Num>,
        highest: &[Option<Num>],
    ) -> Option<Problem> {
        let min = self.tables.attributes[attribute].min.as_ref();
        let (cost, floor) = (cost?, min.map_or(Some(Num::ZERO), Formula::constant)?);
        let spare = (highest[attribute.index()]? - floor).settled();
        (cost.settled() > spare.max(Num::ZERO)).then(|| {
            let resource = self.tables.text(attribute.into()).unwrap_or_default();
            let message = format!(
                "no unit can pay {cost} `{resource}`: none ever has more than {spare} to spend"
            );
            Problem::new(Code::UnpayableCost, message)
        })
    }

    /// The most that each attribute can ever be, where that is plain to see.
    fn highest_values(&self, outside: &BTreeSet<&str>) -> Vec<Option<Num>> {
        let tables = self.tables;
        // The highest start that a unit gives, or `None` once anything may raise it.
        let mut given = vec![Some(Num::MIN); tables.attributes.len()];
        for (id, start) in tables.units.iter().flat_map(|(_, unit)| &unit.attributes) {
            given[id.index()] = given[id.index()].zip(start.constant()).map(|(a, b)| a.max(b));
        }
        let named = outside.iter().filter_map(|name| self.declarations.attributes.find(name));
        self.raised().chain(named).for_each(|id| given[id.index()] = None);
        let mut highest = vec![None; tables.attributes.len()];
        for &id in &tables.attribute_order {
            let bound = |formula: &Formula| match formula {
                Formula::Read(Read::Current(_, other)) => highest[other.index()],
                _ => formula.constant(),
            };
            let attribute = &tables.attributes[id];
            let (Base::Stored(base) | Base::Derived(base)) = &attribute.base;
            let start = given[id.index()]
                .zip(bound(base))
                .filter(|_| !attribute.scales)
                .map(|(a, b)| a.max(b));
            let capped = start.into_iter().chain(attribute.max.as_ref().and_then(bound)).min();
            highest[id.index()] =
                attribute.min.iter().fold(capped, |most, min| Some(most?.max(bound(min)?)));
        }
        highest
    }

    /// The attributes that something in the rules may raise.
    fn raised(&self) -> impl Iterator<Item = AttributeId> {
        let may_raise = |operation, constant: Option<Num>| {
            operation != Operation::Add || constant.is_none_or(|change| change > Num::ZERO)
        };
        let effects = self.tables.effects.iter();
        let modifiers = effects
            .flat_map(|(_, effect)| effect.modifiers.iter().chain(effect.period_modifiers()));
        let by_modifiers = modifiers.filter(move |modifier| match modifier.magnitude {
            Magnitude::Constant(change) => may_raise(modifier.operation, Some(change)),
            Magnitude::Captured { .. } => true,
        });
        let by_actions =
            self.tables.program.iter().filter_map(move |(_, action)| match &action.verb {
                Verb::Modify(modify) => may_raise(modify.operation, modify.magnitude.constant())
                    .then_some(modify.attribute),
                _ => None,
            });
        by_modifiers
            .map(|modifier| modifier.attribute)
            .chain(by_actions)
            .chain(self.tables.game.life)
    }
}

fn warn_unused(section: &'static str, noun: &str, name: &str, report: &mut Report) {
    let problem = Problem::new(Code::Unused, format!("nothing uses the {noun} `{name}`"));
    report.raise_on(
        Path([section.into(), PathSegment::key(name)].into()),
        problem.help(EXTERNAL).on_key(),
    );
}

/// Gathers whatever in a scenario could be a name: its keys, its strings, and their parts.
pub(super) fn mentions<'a>(node: &'a Node, names: &mut BTreeSet<&'a str>) {
    match &node.value {
        Value::Text(text) => {
            names.insert(text);
            names.extend(text.split(['\'', '"']).skip(1).step_by(2));
            let words = text.split(|c: char| {
                c.is_ascii() && !c.is_ascii_alphanumeric() && c != '_' && c != '.'
            });
            names.extend(words.filter_map(|word| Some(word.split_once('.')?.1)));
        }
        Value::List(items) => items.iter().for_each(|item| mentions(item, names)),
        Value::Table(table) => {
            names.extend(table.keys().map(String::as_str));
            table.values().for_each(|entry| mentions(&entry.node, names));
        }
        Value::Bool(_) | Value::Number(_) => {}
    }
}
