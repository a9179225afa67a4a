//! Effects.

use alloc::boxed::Box;
use alloc::collections::BTreeSet;
use alloc::string::String;

use super::Compiler;
use super::numbers::{Use, magnitude_use};
use super::space::relation;
use crate::def::{self, TriggerKind};
use crate::diagnostic::{Code, Problem, Reporting};
use crate::formula::Formula;
use crate::rules::tables::{
    Absorb, Aura, Cues, Duration, Effect, EffectMask, Gate, Magnitude, Modifier, Period, Plain,
    Refresh, Stacking,
};
use crate::vocabulary::{EventKind, TimeSpan};

/// The keys that only an instance can honour.
const LASTING: [&str; 13] = [
    "vars",
    "period",
    "grants_tags",
    "grants_abilities",
    "immune_to",
    "active_when",
    "absorb",
    "aura",
    "triggers",
    "intercepts",
    "stacking",
    "on_expire",
    "on_end",
];
const NEEDS_DURATION: &str = "needs a `duration`: without one the effect is instant";
const NEEDS_PERIOD: &str = "needs a `period`";

#[derive(Clone, Copy, PartialEq)]
enum Landing {
    Once,
    Held,
    EachPeriod,
}

impl Compiler<'_> {
    pub(super) fn effect(&mut self, effect: &def::Effect) -> Effect {
        self.check_effect(effect);
        let mut captures = 0;
        let landing = if effect.duration.is_some() { Landing::Held } else { Landing::Once };
        let modifiers = self.modifiers("modifiers", &effect.modifiers, landing, &mut captures);
        let period_modifiers = self.modifiers(
            "period_modifiers",
            &effect.period_modifiers,
            Landing::EachPeriod,
            &mut captures,
        );
        let on_period = self.actions("on_period", &effect.on_period);
        let mut compiled = Effect {
            mask: EffectMask::NONE,
            plain: None,
            duration: match &effect.duration {
                Some(text) => self.duration(text).map_or(Duration::Infinite, Duration::Timed),
                None => Duration::Instant,
            },
            period: self.maybe("period", &effect.period, Use::DURATION).map(|ticks| Period {
                constant: ticks.constant().map(|length| {
                    TimeSpan::of(length, self.declarations.edition.fractional_times)
                        .at_least_a_tick()
                }),
                ticks,
                on_apply: effect.period_on_apply,
                partial: effect.partial,
                modifiers: period_modifiers,
                actions: on_period,
            }),
            lets: self.bindings("let", &effect.lets),
            vars: self.bindings("vars", &effect.vars),
            has_uses: false,
            modifiers,
            captures,
            tags: self.given_tags(&effect.tags),
            grants_tags: self.given_tags(&effect.grants_tags),
            grants_abilities: self.ids("grants_abilities", &effect.grants_abilities),
            gate: self.gate(&effect.requires, &effect.blocked_by, &effect.when, Use::NUMBER),
            immune_to: self.ids("immune_to", &effect.immune_to),
            active_when: self.maybe(
                "active_when",
                &effect.active_when,
                Use::NUMBER.sure("`active_when`"),
            ),
            absorb: self.optional("absorb", &effect.absorb, |this, absorb| Absorb {
                amount: this.formula("amount", &absorb.amount, Use::AMOUNT),
                types: this.ids("types", &absorb.types),
                priority: this.formula("priority", &absorb.priority, Use::NUMBER),
            }),
            aura: self.optional("aura", &effect.aura, Self::aura),
            triggers: self.list("triggers", &effect.triggers, Self::trigger),
            intercepts: self.list("intercepts", &effect.intercepts, Self::intercept),
            persists: effect.persists,
            stacking: self.optional("stacking", &effect.stacking, Self::stacking),
            on_apply: self.actions("on_apply", &effect.on_apply),
            on_expire: self.actions("on_expire", &effect.on_expire),
            on_end: self.actions("on_end", &effect.on_end),
            cues: self.cues(&effect.cues),
        };
        let has_uses = compiled.filters().any(|filter| filter.uses.is_some());
        compiled.has_uses = has_uses;
        self.usage.partial_landings |= effect.partial;
        compiled.mask = EffectMask::of(&compiled);
        compiled.plain = Plain::of(&compiled);
        compiled
    }

    fn check_effect(&mut self, effect: &def::Effect) {
        if effect.duration.is_none() {
            self.forbid(effect, &LASTING, NEEDS_DURATION);
            self.at("cues", |this| this.forbid(&effect.cues, &["active", "ended"], NEEDS_DURATION));
        }
        let hears_period =
            effect.triggers.iter().any(|it| it.on == TriggerKind::Event(EventKind::Period));
        if effect.period.is_none() {
            self.forbid(
                effect,
                &["period_modifiers", "on_period", "period_on_apply", "partial"],
                NEEDS_PERIOD,
            );
            self.at("cues", |this| this.forbid(&effect.cues, &["period"], NEEDS_PERIOD));
            self.optional("stacking", &effect.stacking, |this, it| {
                this.forbid(it, &["reset_period"], NEEDS_PERIOD)
            });
        } else if effect.period_modifiers.is_empty()
            && effect.on_period.is_empty()
            && effect.cues.period.is_empty()
            && !hears_period
        {
            let help =
                "add `period_modifiers` or `on_period`; `modifiers` are held, and do not land";
            self.raise_at(
                "period",
                Problem::new(Code::Meaningless, "this `period` has nothing to land").help(help),
            );
        }
    }

    pub(super) fn gate(
        &mut self,
        requires: &BTreeSet<String>,
        blocked_by: &BTreeSet<String>,
        when: &Option<def::Formula>,
        usage: Use,
    ) -> Gate {
        Gate {
            requires: self.ids("requires", requires),
            blocked_by: self.ids("blocked_by", blocked_by),
            when: self.maybe("when", when, usage),
        }
    }

    fn modifiers(
        &mut self,
        key: &'static str,
        modifiers: &[def::Modifier],
        landing: Landing,
        captures: &mut usize,
    ) -> Box<[Modifier]> {
        let mut modifiers =
            self.list(key, modifiers, |this, modifier| this.modifier(modifier, landing));
        if modifiers.iter().all(|modifier| modifier.priority.constant().is_some()) {
            modifiers.sort_by_key(|modifier| modifier.priority.constant());
        }
        for number in modifiers.iter_mut().flat_map(|it| [&mut it.magnitude, &mut it.priority]) {
            if let Magnitude::Captured { slot, .. } = number {
                *slot = *captures;
                *captures += 1;
            }
        }
        modifiers
    }

    fn modifier(&mut self, modifier: &def::Modifier, landing: Landing) -> Modifier {
        let def::Modifier { attribute, add, multiply, override_with, at_least, at_most, .. } =
            modifier;
        let attribute = match landing {
            Landing::Held => self.id("attribute", attribute),
            _ => self.at("attribute", |this| this.stored_attribute(attribute)),
        };
        let live = modifier.live && landing != Landing::Once;
        if modifier.live && !live {
            self.meaningless("live", NEEDS_DURATION);
        }
        let (operation, formula) =
            self.operation([add, multiply, override_with, at_least, at_most], |operation| {
                let usage = magnitude_use(operation);
                if modifier.live { usage.sure("a `live` modifier") } else { usage }
            });
        let magnitude = match formula {
            Formula::Constant(value) => Magnitude::Constant(value),
            formula => Magnitude::Captured { formula, slot: 0, live },
        };
        let priority = match self.formula("priority", &modifier.priority, Use::NUMBER) {
            Formula::Constant(value) => Magnitude::Constant(value.settled()),
            formula => Magnitude::Captured { formula, slot: 0, live: false },
        };
        Modifier { attribute, operation, magnitude, priority }
    }

    fn aura(&mut self, aura: &def::Aura) -> Aura {
        Aura {
            effect: self.id("effect", &aura.effect),
            radius: self.maybe("radius", &aura.radius, Use::SIZE.sure("an aura")),
            relation: relation(aura.relation),
            when: self.maybe("when", &aura.when, Use::NUMBER.sure("an aura")),
            priority: self.formula("priority", &aura.priority, Use::NUMBER.sure("an aura")),
            by_source: aura.by == def::StackBy::Source,
        }
    }

    fn stacking(&mut self, stacking: &def::Stacking) -> Stacking {
        let max_duration = self.maybe("max_duration", &stacking.max_duration, Use::DURATION);
        if max_duration.is_some() && stacking.refresh != def::Refresh::Extend {
            self.meaningless("max_duration", "needs `refresh = \"extend\"`");
        }
        Stacking {
            by_source: stacking.by == def::StackBy::Source,
            max: self.formula("max", &stacking.max, Use::between(1, i32::MAX)),
            refresh: match stacking.refresh {
                def::Refresh::Reset => Refresh::Reset,
                def::Refresh::Keep => Refresh::Keep,
                def::Refresh::Extend => Refresh::Extend { max_duration },
                def::Refresh::Longer => Refresh::Longer,
            },
            reset_period: stacking.reset_period,
            expire: stacking.expire,
            on_full: self.actions("on_full", &stacking.on_full),
        }
    }

    pub(super) fn cues(&mut self, cues: &def::Cues) -> Cues {
        let mut names = |names: &[String]| names.iter().map(|name| self.word(name)).collect();
        Cues {
            applied: names(&cues.applied),
            period: names(&cues.period),
            active: names(&cues.active),
            ended: names(&cues.ended),
        }
    }
}
