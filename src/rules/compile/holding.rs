//! Checking what auras and passives hold.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::Compiler;
use crate::def::Definitions;
use crate::diagnostic::{Code, Path, Problem};
use crate::rules::graph;
use crate::rules::tables::{Catalog, Duration, Effect};
use crate::vocabulary::{EffectId, Id};

impl Compiler<'_> {
    pub(super) fn check_auras(
        &mut self,
        definitions: &Definitions,
        effects: &Catalog<EffectId, Effect>,
    ) {
        for (name, holder) in &definitions.effects {
            let Some(aura) = &holder.aura else { continue };
            let held = self.declarations.effects.find(&aura.effect);
            if let Some(problem) = held.and_then(|id| unfit_for_aura(&aura.effect, &effects[id])) {
                let path = ["effects".into(), name.into(), "aura".into(), "effect".into()];
                self.report.raise_on(Path(path.into()), problem);
            }
        }
    }

    pub(super) fn check_holding_cycles(&mut self, definitions: &Definitions) {
        let Definitions { effects, abilities, .. } = definitions;
        let names: Vec<&String> = effects.keys().chain(abilities.keys()).collect();
        for cycle in graph::order(&self.effect_lists(definitions)).cycles {
            // A cycle starts at its lowest node, which is an effect.
            let is_aura = cycle[1 % cycle.len()] < effects.len();
            let key = if is_aura { "aura" } else { "grants_abilities" };
            let path = ["effects".into(), names[cycle[0]].into(), key.into()];
            let chain = graph::describe(&cycle, |node| names[node]);
            let message = format!("passives or auras hold each other in a cycle: {chain}");
            self.report.raise_on(Path(path.into()), Problem::new(Code::Cycle, message));
        }
    }

    /// What each node holds. The nodes are the effects, and then the abilities.
    fn effect_lists(&self, definitions: &Definitions) -> Vec<Vec<usize>> {
        let Definitions { effects, abilities, .. } = definitions;
        let effect = |name: &String| self.declarations.effects.find(name).map(Id::index);
        let ability = |name: &String| {
            self.declarations.abilities.find(name).map(|id| effects.len() + id.index())
        };
        let of_effects = effects.values().map(|it| {
            let granted = it.grants_abilities.iter().filter_map(ability);
            granted.chain(it.aura.as_ref().and_then(|aura| effect(&aura.effect))).collect()
        });
        let of_abilities =
            abilities.values().map(|it| it.passive.iter().filter_map(effect).collect());
        of_effects.chain(of_abilities).collect()
    }
}

fn unfit_for_aura(name: &str, effect: &Effect) -> Option<Problem> {
    if !matches!(effect.duration, Duration::Infinite) {
        let message = format!("an aura holds `{name}`, so it needs `duration = \"infinite\"`");
        return Some(Problem::new(Code::Meaningless, message));
    }
    effect.gate.when.as_ref().filter(|when| when.uses_chance()).map(|_| {
        let message = format!("the `when` of `{name}` uses chance, which an aura may not");
        Problem::new(Code::MisplacedChance, message)
    })
}
