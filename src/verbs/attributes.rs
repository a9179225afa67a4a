//! The verbs that change attributes.

use alloc::format;
use alloc::string::String;

use super::{Behaviour, Call, OPERATIONS, magnitudes};
use crate::def;
use crate::diagnostic::Reporting;
use crate::formula::Formula;
use crate::rules::{Compiler, Use, magnitude_use};
use crate::sim::combat::HitAmount;
use crate::sim::{Sim, attributes, combat, entities};
use crate::vocabulary::{AttributeId, DamageId, EffectId, Entity, Operation};

#[derive(Debug)]
pub(crate) struct Modify {
    /// Never derived.
    pub attribute: AttributeId,
    pub operation: Operation,
    pub magnitude: Formula,
}

impl Behaviour for Modify {
    type Written = String;
    type Recipient = Entity;
    const TAKES: &'static [&'static str] = OPERATIONS;

    fn compile(compiler: &mut Compiler<'_>, name: &String, action: &def::Action) -> Self {
        let (operation, magnitude) = compiler.operation(magnitudes(action), magnitude_use);
        let attribute = compiler.at("modify", |compiler| compiler.stored_attribute(name));
        Self { attribute, operation, magnitude }
    }

    fn run(&self, sim: &mut Sim<'_>, recipient: Entity, Call { context, .. }: Call<'_>) {
        let magnitude = sim.number(&self.magnitude, context);
        attributes::modify(sim, recipient, (self.attribute, self.operation, magnitude), context);
    }
}

#[derive(Debug)]
pub(crate) struct Damage {
    amount: Formula,
    kind: Option<DamageId>,
    /// The effect whose action it is.
    effect: Option<EffectId>,
}

impl Behaviour for Damage {
    type Written = def::Formula;
    type Recipient = Entity;
    const TAKES: &'static [&'static str] = &["type"];

    fn compile(compiler: &mut Compiler<'_>, amount: &def::Formula, action: &def::Action) -> Self {
        match &action.damage_type {
            Some(name) => Self {
                amount: compiler.formula("damage", amount, Use::AMOUNT),
                kind: Some(compiler.id("type", name)),
                effect: compiler.effect,
            },
            None => Self {
                amount: amount_of_life(compiler, "damage", amount),
                kind: None,
                effect: compiler.effect,
            },
        }
    }

    fn run(&self, sim: &mut Sim<'_>, recipient: Entity, Call { context, .. }: Call<'_>) {
        let amount = sim.number(&self.amount, context);
        combat::deal_damage(
            sim,
            recipient,
            HitAmount { amount, kind: self.kind, effect: self.effect },
            context,
        );
    }
}

#[derive(Debug)]
pub(crate) struct Heal {
    amount: Formula,
    effect: Option<EffectId>,
}

impl Behaviour for Heal {
    type Written = def::Formula;
    type Recipient = Entity;

    fn compile(compiler: &mut Compiler<'_>, amount: &def::Formula, _: &def::Action) -> Self {
        Self { amount: amount_of_life(compiler, "heal", amount), effect: compiler.effect }
    }

    fn run(&self, sim: &mut Sim<'_>, recipient: Entity, Call { context, .. }: Call<'_>) {
        let amount = sim.number(&self.amount, context);
        combat::heal(
            sim,
            recipient,
            HitAmount { amount, kind: None, effect: self.effect },
            context,
        );
    }
}

#[derive(Debug)]
pub(crate) struct Revive(Formula);

impl Behaviour for Revive {
    type Written = def::Formula;
    type Recipient = Entity;

    fn compile(compiler: &mut Compiler<'_>, life: &def::Formula, _: &def::Action) -> Self {
        Self(amount_of_life(compiler, "revive", life))
    }

    fn run(&self, sim: &mut Sim<'_>, recipient: Entity, Call { context, .. }: Call<'_>) {
        let life = sim.number(&self.0, context);
        entities::revive(sim, recipient, life, context);
    }
}

/// Checks that the rules have a `game.life` for it to change.
fn amount_of_life(
    compiler: &mut Compiler<'_>,
    verb: &'static str,
    amount: &def::Formula,
) -> Formula {
    compiler.at(verb, |compiler| compiler.on_key(|compiler| compiler.life(&format!("`{verb}`"))));
    compiler.formula(verb, amount, Use::AMOUNT)
}
