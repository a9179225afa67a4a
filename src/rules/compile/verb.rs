//! What each verb compiles to.

use alloc::format;
use alloc::string::String;

use super::Compiler;
use super::numbers::{Use, magnitude_use};
use crate::def;
use crate::diagnostic::Reporting;
use crate::formula::Formula;
use crate::num::Num;
use crate::rules::tables::Verb;
use crate::vocabulary::{EffectId, Id, Operation, TagId, Team};

impl Compiler<'_> {
    /// The verbs that hold other actions come first, so that nesting them costs little stack.
    pub(super) fn verb(&mut self, action: &def::Action) -> Verb {
        if let Some(actions) = &action.actions {
            return Verb::Do {
                actions: self.actions("do", actions),
                lets: self.bindings("let", &action.lets),
                otherwise: self.actions("else", &action.otherwise),
            };
        }
        self.optional("push", &action.push, |this, push| this.push(push))
            .or_else(|| self.on_effects(action))
            .or_else(|| self.on_attributes(action))
            .or_else(|| self.on_abilities(action))
            .or_else(|| self.in_space(action))
            .or_else(|| self.message(action))
            .or(action.interrupt.then_some(Verb::Interrupt))
            .or(action.despawn.then_some(Verb::Despawn))
            .unwrap_or(Verb::Stop)
    }

    fn on_effects(&mut self, action: &def::Action) -> Option<Verb> {
        if let Some(name) = &action.apply {
            let (effect, is_instant) = self.effect_named("apply", name);
            if is_instant {
                self.forbid(action, &["duration", "while_casting"], &for_instant(name));
            }
            Some(Verb::Apply {
                effect,
                stacks: self.maybe("stacks", &action.stacks, Use::between(0, u16::MAX.into())),
                params: self.bindings("params", &action.params),
                level: self.maybe("level", &action.level, Use::NUMBER),
                duration: action
                    .duration
                    .as_ref()
                    .map(|text| self.duration(text).unwrap_or(Formula::Constant(Num::MAX))),
                while_casting: action.while_casting,
            })
        } else if let Some(name) = &action.remove {
            let (effect, is_instant) = self.effect_named("remove", name);
            if is_instant {
                self.meaningless("remove", &for_instant(name));
            }
            Some(Verb::Remove {
                effect,
                stacks: self.maybe("stacks", &action.stacks, Use::SIZE),
                own: action.own,
            })
        } else if let Some(tag) = &action.add_tag {
            let given = self.glossary.tags.find(tag);
            Some(Verb::AddTag(given.unwrap_or_else(|| self.id::<TagId>("add_tag", tag))))
        } else if let Some(tag) = &action.remove_tag {
            Some(Verb::RemoveTag(self.id("remove_tag", tag)))
        } else {
            (!action.dispel.is_empty()).then(|| Verb::Dispel {
                tags: self.ids("dispel", &action.dispel),
                count: self.maybe("count", &action.count, Use::SIZE),
            })
        }
    }

    fn effect_named(&mut self, key: &'static str, name: &str) -> (EffectId, bool) {
        let found = self.at(key, |this| this.find(name));
        (
            found.unwrap_or(EffectId::at(0)),
            found.is_some_and(|id| self.glossary.instant.contains(&id)),
        )
    }

    fn on_attributes(&mut self, action: &def::Action) -> Option<Verb> {
        if let Some(name) = &action.modify {
            let (operation, magnitude) = self.operation(magnitudes(action), magnitude_use);
            let attribute = self.at("modify", |this| this.stored_attribute(name));
            Some(Verb::Modify { attribute, operation, magnitude })
        } else if let Some(amount) = &action.damage {
            Some(match &action.damage_type {
                Some(name) => Verb::Damage {
                    amount: self.formula("damage", amount, Use::AMOUNT),
                    kind: Some(self.id("type", name)),
                },
                None => Verb::Damage { amount: self.of_life("damage", amount), kind: None },
            })
        } else if let Some(amount) = &action.heal {
            Some(Verb::Heal(self.of_life("heal", amount)))
        } else {
            action.revive.as_ref().map(|life| Verb::Revive(self.of_life("revive", life)))
        }
    }

    fn of_life(&mut self, verb: &'static str, amount: &def::Formula) -> Formula {
        self.at(verb, |this| this.on_key(|this| this.life(&format!("`{verb}`"))));
        self.formula(verb, amount, Use::AMOUNT)
    }

    fn on_abilities(&mut self, action: &def::Action) -> Option<Verb> {
        if let Some(name) = &action.grant_ability {
            Some(Verb::Grant {
                ability: self.id("grant_ability", name),
                key: self.word(&action.key),
                level: self.maybe("level", &action.level, Use::NUMBER),
            })
        } else if let Some(name) = &action.revoke_ability {
            let ability = (name != "*").then(|| self.id("revoke_ability", name));
            Some(Verb::Revoke { ability, key: self.word(&action.key) })
        } else if let Some(name) = &action.modify_cooldown {
            let usage =
                |operation| if operation == Operation::Multiply { Use::NUMBER } else { Use::SHIFT };
            let (operation, magnitude) = self.operation(magnitudes(action), usage);
            Some(Verb::ModifyCooldown {
                cooldown: self.id("modify_cooldown", name),
                operation,
                magnitude,
            })
        } else {
            action.activate.as_ref().map(|name| Verb::Activate {
                ability: self.id("activate", name),
                by: self.optional("by", &action.by, Self::who),
                keep: action.keep,
            })
        }
    }

    fn in_space(&mut self, action: &def::Action) -> Option<Verb> {
        if let Some(route) = &action.move_to {
            Some(Verb::Move(self.route(route)))
        } else if let Some(quarry) = self.optional("chase", &action.chase, Self::who) {
            Some(Verb::Chase { quarry, reach: self.maybe("reach", &action.reach, Use::SIZE) })
        } else if let Some(name) = &action.launch {
            Some(Verb::Launch {
                projectile: self.id("launch", name),
                at: self.optional("at", &action.at, Self::place),
                toward: self.optional("toward", &action.toward, Self::place),
                params: self.bindings("params", &action.params),
            })
        } else if let Some(name) = &action.spawn {
            Some(Verb::Spawn {
                unit: self.id("spawn", name),
                at: self.optional("at", &action.at, Self::place),
            })
        } else if let Some(team) =
            self.maybe("team", &action.team, Use::between(0, Team::MAX.into()))
        {
            Some(Verb::Team(team))
        } else {
            self.optional("teleport", &action.teleport, Self::place).map(Verb::Teleport)
        }
    }

    fn message(&mut self, action: &def::Action) -> Option<Verb> {
        let name =
            self.word([&action.cue, &action.hook, &action.signal].into_iter().flatten().next()?);
        let amount = self.maybe("amount", &action.amount, Use::NUMBER);
        Some(match (&action.cue, &action.hook) {
            (Some(_), _) => Verb::Cue { name, amount },
            (_, Some(_)) => Verb::Hook { name, amount },
            _ => Verb::Signal { name, amount },
        })
    }
}

fn magnitudes(action: &def::Action) -> [&Option<def::Formula>; 5] {
    [&action.add, &action.multiply, &action.override_with, &action.at_least, &action.at_most]
}

fn for_instant(effect: &str) -> String {
    format!("means nothing for `{effect}`, which is instant")
}
