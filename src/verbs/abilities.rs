//! The verbs about abilities and casts.

use alloc::string::String;

use super::{Behaviour, Call, OPERATIONS, magnitudes};
use crate::codec::SmallList;
use crate::command::{Activation, Aim, Intent, Order};
use crate::def;
use crate::formula::{EntityRef, Formula};
use crate::rules::tables::TargetKind;
use crate::rules::{Compiler, Use};
use crate::sim::{Sim, abilities, orders};
use crate::vocabulary::{AbilityId, CooldownId, Entity, Name, Operation, Reason};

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

#[derive(Debug)]
pub(crate) struct ModifyCooldown {
    cooldown: CooldownId,
    operation: Operation,
    magnitude: Formula,
}

impl Behaviour for ModifyCooldown {
    type Written = String;
    type Recipient = Entity;
    const TAKES: &'static [&'static str] = OPERATIONS;

    fn compile(compiler: &mut Compiler<'_>, name: &String, action: &def::Action) -> Self {
        let usage =
            |operation| if operation == Operation::Multiply { Use::NUMBER } else { Use::SHIFT };
        let (operation, magnitude) = compiler.operation(magnitudes(action), usage);
        Self { cooldown: compiler.id("modify_cooldown", name), operation, magnitude }
    }

    fn run(&self, sim: &mut Sim<'_>, recipient: Entity, Call { context, .. }: Call<'_>) {
        let magnitude = sim.number(&self.magnitude, context);
        abilities::modify_cooldown(
            sim,
            recipient,
            self.cooldown,
            self.operation,
            magnitude,
            &context.origin,
        );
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
        let Self { ability, by, keep } = *self;
        let Some(unit) = by.map_or(context.me, |by| sim.query().who(by, context)) else { return };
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

    fn run(&self, sim: &mut Sim<'_>, recipient: Entity, _: Call<'_>) {
        abilities::interrupt(sim, recipient, Reason::Interrupted);
    }
}
