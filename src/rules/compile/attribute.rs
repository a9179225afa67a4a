//! Attributes, and the order in which they depend on each other.

use alloc::boxed::Box;
use alloc::collections::{BTreeMap, BTreeSet};
use alloc::format;
use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;

use super::Compiler;
use super::numbers::Use;
use crate::def::{self, MaxChange};
use crate::diagnostic::{Code, Path, PathSegment, Problem, Reporting};
use crate::formula::{Allowed, AttributeValues, Formula, Read, Symbols};
use crate::num::Num;
use crate::rules::graph;
use crate::rules::tables::{Attribute, Base, Catalog, Effect, PlainBounds};
use crate::vocabulary::{AttributeId, EffectId, Id};

impl Compiler<'_> {
    pub(super) fn attributes(
        &mut self,
        definitions: &BTreeMap<String, def::Attribute>,
        effects: &Catalog<EffectId, Effect>,
    ) -> (Catalog<AttributeId, Attribute>, Box<[AttributeId]>) {
        let mut attributes = self.section("attributes", definitions, Self::attribute);
        let needs: Vec<Vec<usize>> =
            attributes.iter().map(|it| it.reads().map(|(_, read)| read).collect()).collect();
        let order = graph::order(&needs);
        for cycle in &order.cycles {
            self.report_cycle(cycle, &attributes[cycle[0]]);
        }
        let mut values = vec![Num::ZERO; attributes.len()];
        for (rank, &index) in order.sorted.iter().enumerate() {
            values[index] = attributes[index].starting_value(&values, self.is_decimal());
            (attributes[index].rank, attributes[index].absent) = (rank as u16, values[index]);
        }
        link(&mut attributes, effects);
        let order = order.sorted.into_iter().map(AttributeId::at).collect();
        (Catalog::new(self.declarations.attributes.clone(), attributes), order)
    }

    fn attribute(&mut self, attribute: &def::Attribute) -> Attribute {
        let usage = Use::NUMBER.allowing(Allowed::Attributes);
        let scales = attribute.on_max_change == MaxChange::Scale;
        if attribute.derived.is_some() {
            self.forbid(
                attribute,
                &["default", "on_max_change"],
                "means nothing beside `derived`, which gives the base",
            );
        } else if scales && attribute.max.is_none() {
            self.meaningless("on_max_change", "needs a `max`");
        }
        let base = match &attribute.derived {
            Some(derived) => Base::Derived(self.formula("derived", derived, usage)),
            None => Base::Stored(self.formula("default", &attribute.default, usage)),
        };
        let min = self.maybe("min", &attribute.min, usage);
        let max = self.maybe("max", &attribute.max, usage);
        Attribute {
            base,
            plain_bounds: PlainBounds::of(min.as_ref(), max.as_ref()),
            min,
            max,
            scales,
            rank: 0,
            dependents: Box::default(),
            priorities: None,
            absent: Num::ZERO,
        }
    }

    fn report_cycle(&mut self, cycle: &[usize], first: &Attribute) {
        let names = &self.declarations.attributes;
        let name = |index| names.text(AttributeId::at(index)).unwrap_or_default();
        let key =
            first.reads().find(|&(_, read)| read == cycle[1 % cycle.len()]).map(|(key, _)| key);
        let steps = ["attributes".into(), PathSegment::key(name(cycle[0]))];
        let message =
            format!("attributes depend on each other in a cycle: {}", graph::describe(cycle, name));
        let path = Path(steps.into_iter().chain(key.map(Into::into)).collect());
        self.report.raise_on(path, Problem::new(Code::Cycle, message));
    }
}

/// Fills in `dependents` and `priorities`.
fn link(attributes: &mut [Attribute], effects: &Catalog<EffectId, Effect>) {
    let mut links = vec![(BTreeSet::new(), BTreeSet::new()); attributes.len()];
    for (index, attribute) in attributes.iter().enumerate() {
        for (_, read) in attribute.reads().filter(|&(key, _)| key != "default") {
            links[read].0.insert(AttributeId::at(index));
        }
    }
    let lasting = effects.iter().filter(|(_, effect)| !effect.is_instant());
    for modifier in lasting.flat_map(|(_, effect)| &effect.modifiers) {
        if let Some((_, priorities)) = links.get_mut(modifier.attribute.index()) {
            priorities.insert(modifier.priority.constant());
        }
    }
    for (attribute, (dependents, priorities)) in attributes.iter_mut().zip(links) {
        attribute.dependents = dependents.into_iter().collect();
        attribute.priorities = priorities.into_iter().collect();
    }
}

impl Attribute {
    /// The index of each attribute that its formulas read, and the key of the formula.
    fn reads(&self) -> impl Iterator<Item = (&'static str, usize)> + use<> {
        let base = match &self.base {
            Base::Stored(formula) => ("default", Some(formula)),
            Base::Derived(formula) => ("derived", Some(formula)),
        };
        let mut reads = Vec::new();
        for (key, formula) in [base, ("min", self.min.as_ref()), ("max", self.max.as_ref())] {
            let Some(formula) = formula else { continue };
            formula.any(&mut |part| {
                if let Formula::Read(Read::Current(_, id)) = part {
                    reads.push((key, id.index()));
                }
                false
            });
        }
        reads.into_iter()
    }

    fn starting_value(&self, values: &[Num], is_decimal: bool) -> Num {
        let eval =
            |formula: &Formula| formula.eval(&mut AttributeValues { values, is_decimal }).settled();
        let (Base::Stored(base) | Base::Derived(base)) = &self.base;
        let capped = self.max.iter().map(eval).fold(eval(base), Num::min);
        self.min.iter().map(eval).fold(capped, Num::max)
    }
}
