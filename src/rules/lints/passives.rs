//! Passives whose modifiers would give another value if their abilities had other names.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::format;
use alloc::vec::Vec;

use super::Linter;
use crate::def::Node;
use crate::diagnostic::{Code, Path, PathSegment, Problem};
use crate::num::Num;
use crate::rules::tables::Modifier;
use crate::vocabulary::{AbilityId, EffectId, Operation};

#[derive(Clone, Copy)]
struct Held<'a> {
    ability: AbilityId,
    effect: EffectId,
    modifier: &'a Modifier,
}

impl<'a> Linter<'a> {
    pub(super) fn passive_order(&mut self) {
        let tables = self.tables;
        let of_units = tables.units.iter().filter(|(id, _)| !self.is_external(self.text(*id)));
        let mut groups: BTreeSet<Vec<AbilityId>> =
            of_units.map(|(_, unit)| self.with_passives(unit.abilities.iter().copied())).collect();
        let entities =
            self.scenario.and_then(|it| it.get("entities")).into_iter().flat_map(Node::items);
        groups.extend(entities.map(|entity| self.with_passives(self.starting_abilities(entity))));
        let mut warned = BTreeSet::new();
        for group in groups.iter().filter(|group| group.len() > 1) {
            for [first, second] in self.clashes(group) {
                let is_meant = [first, second].iter().any(|it| {
                    self.is_external(self.text(it.ability))
                        || self.is_external(self.text(it.effect))
                });
                if !is_meant && warned.insert((first.effect, second.effect)) {
                    self.warn_of_order(first, second);
                }
            }
        }
    }

    fn text(&self, subject: impl Into<crate::vocabulary::Subject>) -> &'a str {
        self.tables.text(subject.into()).unwrap_or_default()
    }

    /// Those that have any, in order of name.
    fn with_passives(&self, abilities: impl IntoIterator<Item = AbilityId>) -> Vec<AbilityId> {
        let all = abilities.into_iter().filter(|&id| !self.tables.abilities[id].passive.is_empty());
        all.collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// Those of a scenario's entity.
    fn starting_abilities(&self, entity: &Node) -> Vec<AbilityId> {
        let tables = self.tables;
        let listed =
            entity.get("abilities").into_iter().flat_map(Node::items).filter_map(Node::as_text);
        let levelled = entity
            .get("levels")
            .and_then(Node::as_table)
            .into_iter()
            .flatten()
            .map(|it| it.0.as_str());
        let unit = entity.get("unit").and_then(|unit| tables.units.names().find(unit.as_text()?));
        let own = listed.chain(levelled).filter_map(|name| tables.abilities.names().find(name));
        own.chain(unit.into_iter().flat_map(|unit| tables.units[unit].abilities.iter().copied()))
            .collect()
    }

    /// Pairs of modifiers, of two abilities, on one attribute and at one priority.
    fn clashes(&self, abilities: &[AbilityId]) -> Vec<[Held<'a>; 2]> {
        let tables = self.tables;
        // The first with each operation is enough to compare with.
        let (mut firsts, mut clashes) = (BTreeMap::<_, Vec<Held<'a>>>::new(), Vec::new());
        for &ability in abilities {
            for &effect in &tables.abilities[ability].passive {
                for modifier in tables.effects[effect].modifiers.iter().filter(|it| !is_neutral(it))
                {
                    let Some(priority) = modifier.priority.constant() else { continue };
                    let held = Held { ability, effect, modifier };
                    let earlier =
                        firsts.entry((modifier.attribute, priority.settled())).or_default();
                    let clash = earlier
                        .iter()
                        .find(|it| it.ability != ability && !commute(it.modifier, modifier));
                    clashes.extend(clash.map(|&first| [first, held]));
                    if earlier.iter().all(|it| it.modifier.operation != modifier.operation) {
                        earlier.push(held);
                    }
                }
            }
        }
        clashes
    }

    fn warn_of_order(&mut self, first: Held<'_>, second: Held<'_>) {
        let [earlier, later] = [first, second]
            .map(|it| format!("the `{}` of `{}`", it.modifier.operation, self.text(it.ability)));
        let attribute = self.text(second.modifier.attribute);
        let message =
            format!("on `{attribute}`, {earlier} comes before {later} only because of their names");
        let path =
            ["effects".into(), PathSegment::key(self.text(second.effect)), "modifiers".into()];
        let problem = Problem::new(Code::PassiveOrder, message)
            .help("give the one that should come last a higher `priority`");
        self.warn(Path(path.into()), problem);
    }
}

fn is_neutral(modifier: &Modifier) -> bool {
    let magnitude = modifier.magnitude.constant();
    match modifier.operation {
        Operation::Add => magnitude == Some(Num::ZERO),
        Operation::Multiply => magnitude == Some(Num::ONE),
        _ => false,
    }
}

fn commute(a: &Modifier, b: &Modifier) -> bool {
    use Operation::{AtLeast, AtMost, Override};
    let constants = a.magnitude.constant().zip(b.magnitude.constant());
    match (a.operation, b.operation) {
        (Override, Override) => constants.is_some_and(|(a, b)| a == b),
        (AtLeast, AtMost) => constants.is_none_or(|(least, most)| least <= most),
        (AtMost, AtLeast) => commute(b, a),
        (a, b) => a == b,
    }
}
