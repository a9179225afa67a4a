//! The verbs about abilities and casts.

use alloc::boxed::Box;
use alloc::string::String;

use super::{Behaviour, Call, OPERATIONS, magnitudes, time_use};
use crate::codec::{InlineList, SmallList};
use crate::command::{Activation, Aim, Intent, Order};
use crate::def;
use crate::diagnostic::Reporting;
use crate::formula::{EntityRef, Formula};
use crate::rules::tables::TargetKind;
use crate::rules::{Compiler, Use};
use crate::sim::{Sim, abilities, orders};
use crate::state::rows::Context;
use crate::vocabulary::{AbilityId, CooldownId, Entity, Name, Operation, TagId, Tracked};

#[derive(Debug)]
pub(crate) struct Grant {
    ability: AbilityId,
    key: Name,
    level: Option<Formula>,
}

impl Behaviour for Grant {
    type Written = String;
    type Recipient = Entity;
    const TAKES: &'static [&'static str] = &["key", "level"];
    const IMMEDIATE: bool = true;

    fn compile(compiler: &mut Compiler<'_>, name: &String, action: &def::Action) -> Self {
        Self {
            ability: compiler.id("grant_ability", name),
            key: compiler.word(&action.key),
            level: compiler.maybe("level", &action.level, Use::NUMBER),
        }
    }

    fn run(&self, sim: &mut Sim<'_>, recipient: Entity, Call { context, .. }: Call<'_>) {
        let level =
            sim.optional(self.level.as_ref(), context).unwrap_or(context.origin.lineage.level);
        abilities::grant_ability(sim, recipient, self.ability, self.key, level, context);
    }
}

#[derive(Debug)]
pub(crate) struct GrantLast {
    of: EntityRef,
    tags: Box<[TagId]>,
    key: Name,
    level: Option<Formula>,
}

impl Behaviour for GrantLast {
    type Written = def::LastOf;
    type Recipient = Entity;
    const TAKES: &'static [&'static str] = Grant::TAKES;
    const IMMEDIATE: bool = true;

    fn compile(compiler: &mut Compiler<'_>, last: &def::LastOf, action: &def::Action) -> Self {
        let (of, tags) = compiler.at("grant_ability", |compiler| {
            compiler.track_for("last_of", Tracked::LastOf);
            (
                compiler.at("last_of", |compiler| compiler.who(&last.last_of)),
                compiler.ids("tags", &last.tags),
            )
        });
        Self {
            of,
            tags,
            key: compiler.word(&action.key),
            level: compiler.maybe("level", &action.level, Use::NUMBER),
        }
    }

    fn run(&self, sim: &mut Sim<'_>, recipient: Entity, Call { context, .. }: Call<'_>) {
        let caster = sim.query().who(&self.of, context);
        if let Some((ability, level)) =
            caster.and_then(|it| sim.state().last_release(it, &self.tags))
        {
            let level = sim.optional(self.level.as_ref(), context).unwrap_or(level);
            abilities::grant_ability(sim, recipient, ability, self.key, level, context);
        }
    }
}

#[derive(Debug)]
pub(crate) struct Revoke {
    /// `None` is `"*"`.
    ability: Option<AbilityId>,
    key: Name,
}

impl Behaviour for Revoke {
    type Written = String;
    type Recipient = Entity;
    const TAKES: &'static [&'static str] = &["key"];
    const IMMEDIATE: bool = true;

    fn compile(compiler: &mut Compiler<'_>, name: &String, action: &def::Action) -> Self {
        let ability = (name != "*").then(|| compiler.id("revoke_ability", name));
        Self { ability, key: compiler.word(&action.key) }
    }

    fn run(&self, sim: &mut Sim<'_>, recipient: Entity, Call { context, .. }: Call<'_>) {
        abilities::revoke_ability(sim, recipient, self.ability, self.key, context);
    }
}

/// What the two forms of `modify_cooldown` share.
#[derive(Debug)]
enum CooldownChange {
    By(Operation, Formula),
    Refill,
}

impl CooldownChange {
    const KEYS: &[&str] = &["add", "multiply", "override", "at_least", "at_most", "refill"];

    fn compile(
        compiler: &mut Compiler<'_>,
        action: &def::Action,
        usage: fn(Operation) -> Use,
    ) -> Self {
        if action.refill {
            compiler.forbid(
                action,
                OPERATIONS,
                "means nothing beside `refill`, which takes its place",
            );
            return Self::Refill;
        }
        let (operation, magnitude) = compiler.operation(magnitudes(action), usage);
        Self::By(operation, magnitude)
    }

    fn run(&self, sim: &mut Sim<'_>, caster: Entity, cooldowns: &[CooldownId], context: &Context) {
        let change = match self {
            Self::By(operation, magnitude) => Some((*operation, sim.number(magnitude, context))),
            Self::Refill => None,
        };
        for &id in cooldowns {
            match change {
                _ if !sim.state().exists(caster) => return,
                Some((operation, by)) => {
                    abilities::modify_cooldown(sim, caster, id, operation, by, &context.origin)
                }
                None => abilities::refill(sim, caster, id, &context.origin),
            }
        }
    }
}

#[derive(Debug)]
pub(crate) struct ModifyCooldown(CooldownId, CooldownChange);

impl Behaviour for ModifyCooldown {
    type Written = String;
    type Recipient = Entity;
    const TAKES: &'static [&'static str] = CooldownChange::KEYS;

    fn compile(compiler: &mut Compiler<'_>, name: &String, action: &def::Action) -> Self {
        let usage = if compiler.is_counted(name) { |_| Use::COUNT } else { time_use };
        let change = CooldownChange::compile(compiler, action, usage);
        Self(compiler.id("modify_cooldown", name), change)
    }

    fn run(&self, sim: &mut Sim<'_>, recipient: Entity, Call { context, .. }: Call<'_>) {
        self.1.run(sim, recipient, &[self.0], context);
    }
}

#[derive(Debug)]
pub(crate) struct ModifyCooldowns(Box<[TagId]>, CooldownChange);

impl Behaviour for ModifyCooldowns {
    type Written = def::Tagged;
    type Recipient = Entity;
    const TAKES: &'static [&'static str] = CooldownChange::KEYS;

    fn compile(compiler: &mut Compiler<'_>, tagged: &def::Tagged, action: &def::Action) -> Self {
        let usage = if compiler.has_counted_cooldowns() { |_| Use::NUMBER } else { time_use };
        Self(
            super::tags_of(compiler, "modify_cooldown", tagged),
            CooldownChange::compile(compiler, action, usage),
        )
    }

    fn run(&self, sim: &mut Sim<'_>, recipient: Entity, Call { context, .. }: Call<'_>) {
        let held = sim.state().grants(recipient.index()).map(|(ability, _)| ability);
        let tagged =
            held.filter(|&it| sim.rules.any_tag_matches(&self.0, &sim.rules.abilities[it].tags));
        let mut cooldowns: InlineList<CooldownId, 16> = tagged.map(Into::into).collect();
        cooldowns.sort_unstable();
        cooldowns.dedup();
        self.1.run(sim, recipient, &cooldowns, context);
    }
}

#[derive(Debug)]
pub(crate) struct Echo;

impl Behaviour for Echo {
    type Written = ();
    type Recipient = Option<Entity>;

    fn compile(compiler: &mut Compiler<'_>, _: &(), _: &def::Action) -> Self {
        if !compiler.may_echo {
            compiler.meaningless(
                "echo",
                "needs a cast to repeat: it belongs in a trigger on `released`",
            );
        }
        Self
    }

    fn run(&self, sim: &mut Sim<'_>, _: Option<Entity>, Call { context, .. }: Call<'_>) {
        abilities::echo(sim, context);
    }
}

#[derive(Debug)]
pub(crate) struct Activate {
    ability: AbilityId,
    by: Option<EntityRef>,
    keep: bool,
}

impl Behaviour for Activate {
    type Written = String;
    type Recipient = Option<Entity>;
    const TAKES: &'static [&'static str] = &["by", "keep"];

    fn compile(compiler: &mut Compiler<'_>, name: &String, action: &def::Action) -> Self {
        Self {
            ability: compiler.id("activate", name),
            by: compiler.optional("by", &action.by, Compiler::who),
            keep: action.keep,
        }
    }

    fn run(&self, sim: &mut Sim<'_>, recipient: Option<Entity>, Call { context, .. }: Call<'_>) {
        let Self { ability, ref by, keep } = *self;
        let Some(unit) = by.as_ref().map_or(context.me, |by| sim.query().who(by, context)) else {
            return;
        };
        let aim = match sim.rules.abilities[ability].target.kind {
            TargetKind::Caster => Aim::default(),
            TargetKind::Entity => Aim { targets: recipient.into_iter().collect(), point: None },
            TargetKind::Point => Aim {
                targets: SmallList::Empty,
                point: sim.query().position_or_point(recipient, context),
            },
        };
        let activation =
            Activation { ability, aim, keep, lineage: context.origin.lineage.params_only() };
        orders::order_for_next_tick(sim, Order::new(unit, Intent::Activate { activation }));
    }
}

#[derive(Debug)]
pub(crate) struct Interrupt;

impl Behaviour for Interrupt {
    type Written = ();
    type Recipient = Entity;

    fn compile(_: &mut Compiler<'_>, _: &(), _: &def::Action) -> Self {
        Self
    }

    fn run(&self, sim: &mut Sim<'_>, recipient: Entity, call: Call<'_>) {
        abilities::interrupt_by_action(sim, recipient, call.context);
    }
}
