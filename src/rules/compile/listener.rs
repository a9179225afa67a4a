//! Triggers and intercepts.

use alloc::collections::BTreeSet;
use alloc::format;
use alloc::string::ToString;
use alloc::vec::Vec;

use super::Compiler;
use super::numbers::Use;
use crate::def::{self, Choice, TriggerKind};
use crate::diagnostic::{Code, PathSegment, Problem, Reporting, either};
use crate::formula::Lookup;
use crate::rules::declared::Declared;
use crate::rules::tables::{Filter, Intercept, InterceptKind, Trigger, TriggerEvent};
use crate::vocabulary::{
    AbilityId, AttributeId, DamageId, EffectId, EventKind, ProjectileId, Reason, Reasons, Subject,
    TagId, UnitId,
};

/// A kind of thing that an event can name.
#[derive(Clone, Copy)]
enum Kind {
    Ability,
    Attribute,
    Damage,
    Effect,
    Projectile,
    Tag,
    Unit,
    Word,
}

/// Triggers and intercepts have the same filter keys, in structs of their own.
macro_rules! filter {
    ($this:ident, $listener:ident, $kinds:expr, $reasons:expr, $usage:expr) => {{
        let (on, kinds): (_, &[Kind]) = ($listener.on.word(), $kinds);
        $this.check_filter(on, kinds, !$listener.name.is_empty(), !$listener.tags.is_empty());
        let names = $this.members("name", &$listener.name, |this, name| this.subjects(name, kinds));
        Filter {
            id: $this.listeners.add(&$this.report.path.to_string()),
            names: names.into_iter().flatten().collect(),
            tags: $this.ids("tags", &$listener.tags),
            abilities: $this.ids("ability", &$listener.ability),
            ability_tags: $this.ids("ability_tags", &$listener.ability_tags),
            reasons: $this.reasons(on, &$listener.reason, $reasons),
            when: $this.maybe("when", &$listener.when, $usage),
            min_interval: $this.maybe("min_interval", &$listener.min_interval, Use::TIME),
            recursive: $listener.recursive,
        }
    }};
}

impl Compiler<'_> {
    pub(super) fn trigger(&mut self, trigger: &def::Trigger) -> Trigger {
        let (on, event) = match trigger.on {
            TriggerKind::Event(kind) => (TriggerEvent::Own(kind), kind),
            TriggerKind::DealtDamage => (TriggerEvent::DealtDamage, EventKind::Damaged),
            TriggerKind::DealtHealing => (TriggerEvent::DealtHealing, EventKind::Healed),
            TriggerKind::Killed => (TriggerEvent::Killed, EventKind::Died),
        };
        if trigger.actions.is_empty() {
            self.no_effect("do", "while it is empty");
        }
        Trigger {
            on,
            filter: filter!(self, trigger, named_by(event), reasons_of(event), Use::NUMBER),
            actions: self.actions("do", &trigger.actions),
        }
    }

    pub(super) fn intercept(&mut self, intercept: &def::Intercept) -> Intercept {
        use InterceptKind as On;
        let (kinds, amount): (&[Kind], _) = match intercept.on {
            On::Damage => (&[Kind::Damage], Use::NUMBER),
            On::Heal => (&[], Use::NUMBER),
            On::Apply => (&[Kind::Effect], Use::TIME),
            On::Cost => (&[Kind::Ability, Kind::Attribute], Use::NUMBER),
            On::Cooldown => (&[Kind::Ability], Use::TIME),
            On::Activate => (&[Kind::Ability], Use::NUMBER),
            On::Targeted => (&[Kind::Ability], Use::NUMBER),
        };
        self.check_intercept(intercept);
        let is_check = matches!(intercept.on, On::Cost | On::Activate);
        let usage = |usage: Use| {
            if is_check { usage.sure("an intercept of an activation check") } else { usage }
        };
        Intercept {
            on: intercept.on,
            filter: filter!(self, intercept, kinds, &[], usage(Use::NUMBER)),
            amount: self.maybe("amount", &intercept.amount, usage(amount)),
            block: intercept.block,
            redirect: self.optional("redirect", &intercept.redirect, Self::who),
            actions: self.actions("do", &intercept.actions),
        }
    }

    fn check_intercept(&mut self, intercept: &def::Intercept) {
        use InterceptKind as On;
        let word = intercept.on.word();
        let blocked = "means nothing beside `block`, which cancels it all";
        if matches!(intercept.on, On::Activate | On::Targeted) {
            self.forbid(
                intercept,
                &["amount"],
                &format!("means nothing on `{word}`, which has none"),
            );
        } else if intercept.block {
            self.forbid(intercept, &["amount"], blocked);
        }
        if matches!(intercept.on, On::Cost | On::Cooldown | On::Activate) {
            let because = format!("means nothing on `{word}`, which has no recipient");
            self.forbid(intercept, &["redirect"], &because);
        } else if intercept.block {
            self.forbid(intercept, &["redirect"], blocked);
        }
        if intercept.amount.is_none()
            && !intercept.block
            && intercept.redirect.is_none()
            && intercept.actions.is_empty()
        {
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
    fn reasons(&mut self, on: &str, wanted: &BTreeSet<Reason>, possible: &[Reason]) -> Reasons {
        for reason in wanted.iter().filter(|reason| !possible.contains(reason)) {
            let help = match possible {
                [] => format!("`{on}` has no reasons"),
                _ => format!("write {}", either(possible.iter().map(|it| it.code()))),
            };
            let message = format!("`{reason}` is never a reason of `{on}`");
            let problem = Problem::new(Code::Meaningless, message).help(help);
            self.at("reason", |this| {
                this.raise_at(PathSegment::Member(reason.code().into()), problem)
            });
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

fn named_by(event: EventKind) -> &'static [Kind] {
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

fn reasons_of(event: EventKind) -> &'static [Reason] {
    use Reason::*;
    match event {
        // Refusals are declared first.
        EventKind::Refused => &Reason::ALL[..=NoLineOfSight as usize],
        EventKind::Rejected => &[Dead, Immune, Blocked, MissingTag, Condition, Intercepted],
        EventKind::Ended => &[Expired, Removed, Spent, Died, Despawned],
        EventKind::Interrupted => {
            &[Cancelled, Moved, Disabled, Died, Revoked, Fizzled, Interrupted]
        }
        _ => &[],
    }
}
