//! Triggers and intercepts.

use alloc::collections::BTreeSet;
use alloc::format;
use alloc::string::ToString;
use alloc::vec::Vec;

use super::Compiler;
use super::numbers::Use;
use crate::def::{self, Choice, Record, TriggerKind};
use crate::diagnostic::{Code, PathSegment, Problem, Reporting, either};
use crate::formula::Lookup;
use crate::rules::declared::Declared;
use crate::rules::tables::{
    Conversion, Filter, Intercept, InterceptKind, Trigger, TriggerEvent, Uses,
};
use crate::verbs::Verb;
use crate::vocabulary::{
    AbilityId, AttributeId, DamageId, EffectId, EventKind, Id, ProjectileId, Reason, Reasons,
    Subject, TagId, UnitId,
};

/// A kind of thing that an event can name.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::rules) enum Kind {
    Ability,
    Attribute,
    Damage,
    Effect,
    Projectile,
    Tag,
    Unit,
    Word,
}

impl Kind {
    pub(in crate::rules) fn noun(self) -> &'static str {
        match self {
            Self::Ability => AbilityId::NOUN,
            Self::Attribute => AttributeId::NOUN,
            Self::Damage => DamageId::NOUN,
            Self::Effect => EffectId::NOUN,
            Self::Projectile => ProjectileId::NOUN,
            Self::Tag => TagId::NOUN,
            Self::Unit => UnitId::NOUN,
            Self::Word => "name",
        }
    }
}

/// Triggers and intercepts have the same filter keys, in structs of their own.
macro_rules! filter {
    ($this:ident, $listener:ident, $kinds:expr, $reasons:expr, $usage:expr) => {{
        let (on, kinds): (_, &[Kind]) = ($listener.on.word(), $kinds);
        $this.check_filter(on, kinds, !$listener.name.is_empty(), !$listener.tags.is_empty());
        $this.usage.causes |= !$listener.cause.is_empty();
        let names = $this.members("name", &$listener.name, |this, name| this.subjects(name, kinds));
        Filter {
            id: $this.listeners.add(&$this.report.path.to_string()),
            names: names.into_iter().flatten().collect(),
            tags: $this.ids("tags", &$listener.tags),
            abilities: $this.ids("ability", &$listener.ability),
            ability_tags: $this.ids("ability_tags", &$listener.ability_tags),
            reasons: $this.reasons(("reason", &format!("`{on}`")), &$listener.reason, $reasons),
            when: $this.maybe("when", &$listener.when, $usage),
            min_interval: $this.maybe("min_interval", &$listener.min_interval, Use::TIME),
            recursive: $listener.recursive,
            causes: $listener.cause.iter().copied().collect(),
            uses: $this.uses(&$listener.uses),
        }
    }};
}

impl Compiler<'_> {
    pub(super) fn trigger(&mut self, trigger: &def::Trigger) -> Trigger {
        let event = trigger.on.event();
        let on = match trigger.on {
            TriggerKind::Event(kind) => TriggerEvent::Own(kind),
            TriggerKind::DealtDamage => TriggerEvent::DealtDamage,
            TriggerKind::DealtHealing => TriggerEvent::DealtHealing,
            TriggerKind::Killed => TriggerEvent::Killed,
        };
        if trigger.actions.is_empty() && trigger.uses.is_none() {
            self.no_effect("do", "while it is empty");
        }
        let filter = filter!(self, trigger, named_by(event), reasons_of(event), Use::NUMBER);
        self.may_echo = on == TriggerEvent::Own(EventKind::Released);
        let actions = self.actions("do", &trigger.actions);
        self.may_echo = false;
        let mut echoes = false;
        trigger.actions.iter().for_each(|action| action.walk(&mut |it| echoes |= it.echo));
        self.usage.echoes |= echoes;
        Trigger { on, filter, actions, echoes }
    }

    fn uses(&mut self, uses: &Option<def::Formula>) -> Option<Uses> {
        let count = self.maybe("uses", uses, Use::between(1, i32::MAX))?;
        if self.effect.is_none() {
            self.meaningless(
                "uses",
                "needs an instance to use up, so put the intercept in an effect",
            );
        }
        Some(Uses { count, ending: self.at("uses", |this| this.implied_action(Verb::EndIfSpent)) })
    }

    pub(super) fn intercept(&mut self, intercept: &def::Intercept) -> Intercept {
        use InterceptKind as On;
        let is_time = matches!(intercept.on, On::Apply | On::DealApply | On::Cooldown | On::Windup);
        let (kinds, amount) =
            (named_by_intercept(intercept.on), if is_time { Use::TIME } else { Use::NUMBER });
        self.check_intercept(intercept);
        self.usage.intercept(intercept.on);
        let is_check = matches!(
            intercept.on,
            On::Cost | On::Activate | On::Param | On::Windup | On::Range | On::Charges
        );
        let usage = |usage: Use| {
            if is_check { usage.sure("an intercept of an activation check") } else { usage }
        };
        Intercept {
            on: intercept.on,
            filter: filter!(self, intercept, kinds, &[], usage(Use::NUMBER)),
            amount: self.maybe("amount", &intercept.amount, usage(amount)),
            increase: self.maybe("increase", &intercept.increase, Use::NUMBER),
            convert: self.optional("convert", &intercept.convert, |this, convert| Conversion {
                to: this.id("to", &convert.to),
                share: this.formula("share", &convert.share, Use::between(0, 1)),
            }),
            block: intercept.block,
            redirect: self.optional("redirect", &intercept.redirect, Self::who),
            actions: self.actions("do", &intercept.actions),
        }
    }

    fn check_intercept(&mut self, intercept: &def::Intercept) {
        use InterceptKind as On;
        let (on, word) = (intercept.on, intercept.on.word());
        let has_amount = !matches!(
            on,
            On::Activate | On::Targeted | On::Push | On::Teleport | On::Interrupt | On::Struck
        );
        let no_redirect = match on {
            On::DealDamage | On::DealHeal | On::DealApply => "which is heard on the source's side",
            On::Push | On::Teleport | On::Interrupt => "which can only be blocked",
            _ => "which has no recipient",
        };
        let keys = [
            ("amount", has_amount, "which has none"),
            (
                "redirect",
                matches!(on, On::Damage | On::Heal | On::Apply | On::Targeted | On::Struck),
                no_redirect,
            ),
            (
                "increase",
                matches!(on, On::DealDamage | On::DealHeal),
                "but only on `deal_damage` and `deal_heal`",
            ),
            ("convert", on == On::DealDamage, "but only on `deal_damage`"),
        ];
        for (key, fits, why) in keys {
            if !fits {
                self.forbid(intercept, &[key], &format!("means nothing on `{word}`, {why}"));
            } else if intercept.block {
                self.forbid(
                    intercept,
                    &[key],
                    "means nothing beside `block`, which cancels it all",
                );
            }
        }
        if on == On::Charges {
            self.forbid(
                intercept,
                &["do", "uses", "min_interval"],
                "means nothing on `charges`, which is read at any time",
            );
        }
        let acts = ["amount", "block", "redirect", "do", "increase", "convert", "uses"];
        if !intercept.stated().iter().any(|key| acts.contains(key)) {
            self.missing("an intercept needs `amount`, `block`, `redirect` or `do`");
        }
    }

    fn check_filter(&mut self, on: &str, kinds: &[Kind], has_name: bool, has_tags: bool) {
        if has_name && kinds.is_empty() {
            self.meaningless("name", &format!("can never match: `{on}` names nothing"));
        }
        let is_tagged = |kind: &Kind| {
            matches!(kind, Kind::Ability | Kind::Damage | Kind::Effect | Kind::Tag | Kind::Unit)
        };
        if has_tags && !kinds.iter().any(is_tagged) {
            let message = format!("`tags` can never match: `{on}` names nothing that has tags");
            let help = "filter by `name`, `ability_tags`, or `when` with `has(...)`";
            self.raise_at("tags", Problem::new(Code::Meaningless, message).help(help).on_key());
        }
    }

    /// Refuses each of `wanted` that is not `possible`.
    pub(super) fn reasons(
        &mut self,
        (key, of): (&'static str, &str),
        wanted: &BTreeSet<Reason>,
        possible: &[Reason],
    ) -> Reasons {
        for reason in wanted.iter().filter(|reason| !possible.contains(reason)) {
            let help = match possible {
                [] => format!("{of} has no reasons"),
                _ => format!("write {}", either(possible.iter().map(|it| it.code()))),
            };
            let message = format!("`{reason}` is never a reason of {of}");
            let problem = Problem::new(Code::Meaningless, message).help(help);
            self.at(key, |this| this.raise_at(PathSegment::Member(reason.code().into()), problem));
        }
        wanted.iter().copied().collect()
    }

    /// Whatever has this name, of these kinds.
    fn subjects(&mut self, name: &str, kinds: &[Kind]) -> Option<Vec<Subject>> {
        let (mut found, mut problems) = (Vec::new(), Vec::new());
        for &kind in kinds {
            self.subject(name, kind)
                .map_or_else(|problem| problems.push(problem), |it| found.push(it));
        }
        if !found.is_empty() {
            return Some(found);
        }
        let most_helpful =
            problems.into_iter().min_by_key(|problem| problem.suggestion.is_none())?;
        self.fail(*most_helpful)
    }

    fn subject(&mut self, name: &str, kind: Kind) -> Lookup<Subject> {
        fn of<I: Declared>(compiler: &mut Compiler<'_>, name: &str) -> Lookup<Subject> {
            compiler.look_up::<I>(name).map(Into::into)
        }
        match kind {
            Kind::Ability => of::<AbilityId>(self, name),
            Kind::Attribute => of::<AttributeId>(self, name),
            Kind::Damage => of::<DamageId>(self, name),
            Kind::Effect => of::<EffectId>(self, name),
            Kind::Projectile => of::<ProjectileId>(self, name),
            Kind::Tag => of::<TagId>(self, name),
            Kind::Unit => of::<UnitId>(self, name),
            Kind::Word => Ok(self.word(name).into()),
        }
    }
}

pub(in crate::rules) fn named_by_intercept(on: InterceptKind) -> &'static [Kind] {
    use InterceptKind as On;
    match on {
        On::Damage | On::DealDamage => &[Kind::Damage],
        On::Heal | On::DealHeal | On::Push | On::Teleport | On::Interrupt => &[],
        On::Apply | On::DealApply => &[Kind::Effect],
        On::Cost => &[Kind::Ability, Kind::Attribute],
        On::Cooldown | On::Windup | On::Activate | On::Targeted | On::Range | On::Charges => {
            &[Kind::Ability]
        }
        On::Param => &[Kind::Word],
        On::Struck => &[Kind::Projectile],
    }
}

pub(in crate::rules) fn named_by(event: EventKind) -> &'static [Kind] {
    use EventKind::*;
    match event {
        Activated | Refused | Released | Completed | Interrupted | Recharged => &[Kind::Ability],
        Applied | Period | Ended => &[Kind::Effect],
        Rejected => &[Kind::Effect, Kind::Damage],
        Damaged => &[Kind::Damage],
        Spawned | Despawned => &[Kind::Unit],
        Launched | Landed => &[Kind::Projectile],
        TagGained | TagLost => &[Kind::Tag],
        Changed => &[Kind::Attribute],
        Signal | Hook | Cue => &[Kind::Word],
        Healed | Died | Revived | Reached | Exited | Limit | Arrived | Stuck => &[],
    }
}

/// A refusal also comes of being replaced.
const REFUSED: [Reason; Reason::REFUSALS.len() + 1] = {
    let mut all = [Reason::Replaced; Reason::REFUSALS.len() + 1];
    all.split_at_mut(Reason::REFUSALS.len()).0.copy_from_slice(Reason::REFUSALS);
    all
};

fn reasons_of(event: EventKind) -> &'static [Reason] {
    use Reason::*;
    match event {
        EventKind::Refused => &REFUSED,
        EventKind::Rejected => &[Dead, Immune, Blocked, MissingTag, Condition, Intercepted],
        EventKind::Ended => &[Expired, Removed, Spent, Died, Despawned],
        EventKind::Interrupted => {
            &[Cancelled, Moved, Disabled, Died, Revoked, Fizzled, Interrupted]
        }
        _ => &[],
    }
}
