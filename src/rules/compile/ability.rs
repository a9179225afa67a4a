//! Abilities.

use alloc::format;
use alloc::vec::Vec;

use super::Compiler;
use super::numbers::Use;
use super::space::relation;
use crate::def;
use crate::diagnostic::{Code, Problem, Reporting};
use crate::num::Num;
use crate::rules::tables::{
    Ability, Actions, Buffer, Catalog, Channel, Commit, Delay, Effect, Magnitude, TargetKind,
    Targeting,
};
use crate::vocabulary::{CooldownId, EffectId, Id, Operation, Reason, Subject};

const CHECK: &str = "an activation check";

impl Compiler<'_> {
    pub(super) fn ability(
        &mut self,
        ability: &def::Ability,
        effects: &Catalog<EffectId, Effect>,
    ) -> Ability {
        let delay = self.delay(ability);
        let recovery = self.nonzero("recovery", &ability.recovery, Use::TIME);
        let channel = self.channel(ability);
        let on_release = self.actions("on_release", &ability.on_release);
        let instant = matches!(delay, Delay::None)
            && recovery.is_none()
            && channel.is_none()
            && !self.lingers(&on_release);
        if ability.concurrent && !instant {
            self.meaningless(
                "concurrent",
                "is for instant abilities: no windup, hold, channel, `after` or recovery",
            );
        }
        if instant && !ability.locked.is_empty() {
            self.no_effect("locked", "on an instant ability");
        }
        let has_cooldown = ability.cooldown.is_some();
        if !has_cooldown && ability.charges != 1.into() {
            self.no_effect("charges", "without a `cooldown`");
        }
        let cooldown = self.cooldown_use(ability);
        Ability {
            tags: self.given_tags(&ability.tags),
            gate: self.gate(
                &ability.requires,
                &ability.blocked_by,
                &ability.when,
                Use::NUMBER.sure(CHECK),
            ),
            lets: self.bindings("let", &ability.lets),
            cost: self.by_attribute("cost", &ability.cost, Use::AMOUNT.sure("a cost")),
            paid_by: self.optional("paid_by", &ability.paid_by, Self::who),
            cooldown: self.maybe("cooldown", &ability.cooldown, cooldown),
            cooldown_counts: ability.cooldown_counts.as_ref().map(|signal| self.word(signal)),
            charges: self.formula(
                "charges",
                &ability.charges,
                Use::between(1, i32::MAX).sure(CHECK),
            ),
            shared_cooldowns: self.at("shared_cooldowns", |this| {
                let shared = ability.shared_cooldowns.iter().map(|(key, time)| {
                    this.at(key, |this| this.check_shared_key(key));
                    (
                        this.find(key).unwrap_or(CooldownId::at(0)),
                        this.formula(key, time, Use::TIME),
                    )
                });
                shared.collect()
            }),
            cost_effect: self
                .optional("cost_effect", &ability.cost_effect, |this, name| {
                    this.cost_effect(name, effects)
                })
                .flatten(),
            cooldown_effect: self
                .optional("cooldown_effect", &ability.cooldown_effect, |this, name| {
                    this.cooldown_effect(name, effects)
                })
                .flatten(),
            delay,
            recovery,
            commit: self.commit(ability),
            channel,
            instant,
            on_start: self.actions("on_start", &ability.on_start),
            on_release,
            on_complete: self.actions("on_complete", &ability.on_complete),
            on_interrupt: self.actions("on_interrupt", &ability.on_interrupt),
            stationary: ability.stationary,
            face_target: ability.face_target,
            interrupted_by: self.ids("interrupted_by", &ability.interrupted_by),
            cancels: self.ids("cancels", &ability.cancels),
            while_disabled: ability.while_disabled,
            concurrent: ability.concurrent,
            locked: ability.locked.iter().copied().collect(),
            buffer: self.buffer(ability),
            keeps_orders: ability.keeps_orders,
            passive: self.effects("passive", &ability.passive),
            target: self.at("target", |this| this.targeting(&ability.target)),
        }
    }

    fn cooldown_use(&mut self, ability: &def::Ability) -> Use {
        if ability.cooldown_counts.is_none() {
            return Use::TIME;
        }
        if ability.cooldown.is_none() {
            self.no_effect("cooldown_counts", "without a `cooldown`");
        }
        self.usage.counted_cooldowns = true;
        Use::COUNT
    }

    fn buffer(&mut self, ability: &def::Ability) -> Buffer {
        // An order cannot wait on a unit that is not there to obey it.
        const FINAL: [Reason; 3] = [Reason::NoCaster, Reason::TooManyOrders, Reason::Dead];
        let usual = Buffer {
            ticks: self.input_buffer_ticks,
            through: def::Buffer::default().through.into_iter().collect(),
        };
        let own = self.optional("buffer", &ability.buffer, |this, buffer| {
            let possible: Vec<_> =
                Reason::REFUSALS.iter().copied().filter(|reason| !FINAL.contains(reason)).collect();
            Buffer {
                ticks: this.constant("time", &buffer.time, Use::TIME).ticks(),
                through: this.reasons(
                    ("through", "a press that waits"),
                    &buffer.through,
                    &possible,
                ),
            }
        });
        own.unwrap_or(usual)
    }

    /// Whether one of them keeps the cast running.
    fn lingers(&self, actions: &Actions) -> bool {
        let actions = actions.iter().map(|id| &self.actions[id.index()]);
        let mut delays =
            actions.filter(|action| !action.detached).filter_map(|action| action.after.as_ref());
        delays.any(|after| after.constant() != Some(Num::ZERO))
    }

    fn delay(&mut self, ability: &def::Ability) -> Delay {
        let windup = self.nonzero("windup", &ability.windup, Use::TIME);
        let Some(hold) = &ability.hold else { return windup.map_or(Delay::None, Delay::Windup) };
        if windup.is_some() {
            self.meaningless(
                "windup",
                "means nothing beside `hold`, which takes its place; use `hold.min`",
            );
        }
        self.at("hold", |this| {
            let (min, max) = (
                this.nonzero("min", &hold.min, Use::TIME),
                this.maybe("max", &hold.max, Use::TIME),
            );
            let ticks = [&min, &max].map(|time| Some(time.as_ref()?.constant()?.ticks()));
            if matches!(ticks, [Some(min), Some(max)] if min > max) {
                this.meaningless("min", "is longer than `max`");
            }
            Delay::Hold { min, max }
        })
    }

    fn commit(&mut self, ability: &def::Ability) -> Commit {
        let refund = self.nonzero("refund", &ability.refund, Use::between(0, 1));
        if ability.commit != def::Commit::Release {
            return Commit::Start { refund, prepays: ability.commit == def::Commit::Queue };
        }
        if refund.is_some() {
            self.meaningless(
                "refund",
                "needs `commit = \"start\"`: until a release nothing has been paid",
            );
        }
        Commit::Release
    }

    fn channel(&mut self, ability: &def::Ability) -> Option<Channel> {
        let actions = self.actions("on_channel", &ability.on_channel);
        if !actions.is_empty()
            && ability.channel.as_ref().is_none_or(|channel| channel.period.is_none())
        {
            self.meaningless("on_channel", "needs a `channel` with a `period`");
        }
        let checks_targets = ability.target.kind == TargetKind::Entity && ability.target.recheck;
        self.optional("channel", &ability.channel, |this, channel| {
            if !checks_targets || channel.period.is_none() {
                this.forbid(
                    channel,
                    &["break_range"],
                    "needs a `period`, and entity targets with `recheck`",
                );
            }
            let break_range =
                this.maybe("break_range", &channel.break_range, Use::SIZE.sure(CHECK));
            Channel {
                duration: this.duration(&channel.duration),
                period: this.maybe("period", &channel.period, Use::DURATION),
                rechecks: checks_targets
                    && (this.declarations.edition.channels_recheck || break_range.is_some()),
                break_range,
                actions,
            }
        })
    }

    fn cost_effect(&mut self, name: &str, effects: &Catalog<EffectId, Effect>) -> Option<EffectId> {
        let id = self.find(name)?;
        if self.cost_effects.contains(&id) || self.report.is_full() {
            return Some(id);
        }
        let effect = &effects[id];
        if !effect.is_instant() || effect.modifiers.iter().any(|it| it.operation != Operation::Add)
        {
            let message = format!(
                "a `cost_effect` is instant and has only `add` modifiers, which `{name}` is not"
            );
            return self.fail(Problem::new(Code::Meaningless, message));
        }
        let magnitudes =
            effect.modifiers.iter().flat_map(|it| it.numbers()).filter_map(|number| match number {
                Magnitude::Captured { formula, .. } => Some(formula),
                Magnitude::Constant(_) => None,
            });
        let mut formulas =
            magnitudes.chain(effect.lets.iter().map(|(_, it)| it)).chain(&effect.gate.when);
        if formulas.any(|formula| formula.uses_chance()) {
            return self.fail(Problem::new(
                Code::MisplacedChance,
                format!("`{name}` uses chance, which a cost may not"),
            ));
        }
        self.cost_effects.insert(id);
        Some(id)
    }

    fn cooldown_effect(
        &mut self,
        name: &str,
        effects: &Catalog<EffectId, Effect>,
    ) -> Option<EffectId> {
        let id = self.find(name)?;
        let effect = &effects[id];
        if effect.is_instant() || effect.grants_tags.is_empty() {
            let message = format!(
                "a `cooldown_effect` needs a `duration` and `grants_tags`, which `{name}` lacks"
            );
            return self.fail(Problem::new(Code::Meaningless, message));
        }
        if self.cooldown_effects.insert(id) {
            self.used.extend(effect.grants_tags.iter().map(|&tag| Subject::Tag(tag)));
        }
        Some(id)
    }

    fn targeting(&mut self, target: &def::Target) -> Targeting {
        let kind = target.kind;
        if kind == TargetKind::Caster {
            let aimed = ["relation", "range", "line_of_sight", "approach", "when", "recheck"];
            self.forbid(target, &aimed, "needs `kind = \"entity\"` or `kind = \"point\"`");
        }
        if kind != TargetKind::Entity {
            let of_entities = ["count", "requires", "blocked_by", "dead"];
            self.forbid(target, &of_entities, "needs `kind = \"entity\"`");
        }
        if kind != TargetKind::Caster && target.approach && target.range.is_none() {
            self.meaningless("approach", "needs a `range`");
        }
        Targeting {
            kind,
            relation: relation(target.relation),
            range: self.maybe("range", &target.range, Use::SIZE.sure(CHECK)),
            count: self.formula("count", &target.count, Use::between(1, i32::MAX).sure(CHECK)),
            line_of_sight: target.line_of_sight,
            approach: target.approach,
            gate: self.gate(
                &target.requires,
                &target.blocked_by,
                &target.when,
                Use::NUMBER.sure(CHECK),
            ),
            dead: target.dead,
            recheck: target.recheck,
        }
    }
}
