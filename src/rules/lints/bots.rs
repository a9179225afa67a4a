//! Bots that would cast an ability which their unit can never have.

use alloc::collections::BTreeSet;
use alloc::format;
use alloc::string::String;

use super::{Actions, Linter, path_to};
use crate::diagnostic::{Code, Problem};

impl<'a> Linter<'a> {
    pub(super) fn bots(&mut self, actions: &Actions<'a>) {
        let definitions = self.definitions;
        let all = || actions.iter().map(|(_, action)| action);
        if all().any(|action| action.grant_last.is_some()) {
            return;
        }
        let by_effects = definitions.effects.values().flat_map(|effect| &effect.grants_abilities);
        let granted: BTreeSet<&String> =
            all().flat_map(|it| &it.grant_ability).chain(by_effects).collect();
        let copies: BTreeSet<&String> =
            all().filter(|it| it.like.is_some()).flat_map(|it| &it.spawn).collect();
        for (name, unit) in definitions.units.iter().filter(|(name, _)| !copies.contains(name)) {
            for (index, rule) in unit.bot.iter().flat_map(|bot| &bot.priorities).enumerate() {
                let ability = &rule.ability;
                if !unit.abilities.contains(ability)
                    && !granted.contains(ability)
                    && !self.is_supplied(ability)
                {
                    let message = format!(
                        "`{name}` lacks `{ability}`, and nothing grants it, so its bot never casts it"
                    );
                    let help = "add it to `abilities`. If the game's own code grants it, list it in `game.external`";
                    let path = path_to(
                        "units",
                        name,
                        &["bot".into(), "priorities".into(), index.into(), "ability".into()],
                    );
                    self.warn(path, Problem::new(Code::NeverCast, message).help(help));
                }
            }
        }
    }
}
