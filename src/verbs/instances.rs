//! The verbs that change or copy the instances that are there.

use alloc::boxed::Box;
use alloc::collections::BTreeSet;
use alloc::string::String;

use super::effects::for_instant;
use super::{Behaviour, Call, magnitudes, time_use};
use crate::def;
use crate::diagnostic::Reporting;
use crate::formula::{EntityRef, Formula, Role};
use crate::rules::tables::Effect;
use crate::rules::{Compiler, Use, magnitude_use};
use crate::sim::{Sim, effects};
use crate::state::rows::{Context, Instance};
use crate::vocabulary::{EffectId, Entity, Name, Operation, TagId};

const OPERATIONS_AND_OWN: &[&str] = &["add", "multiply", "override", "at_least", "at_most", "own"];

#[derive(Debug)]
pub(crate) struct CopyInstances {
    tags: Box<[TagId]>,
    from: EntityRef,
    count: Option<Formula>,
    take: bool,
}

impl Behaviour for CopyInstances {
    type Written = BTreeSet<String>;
    type Recipient = Entity;
    const TAKES: &'static [&'static str] = &["from", "count", "take"];

    fn compile(compiler: &mut Compiler<'_>, tags: &BTreeSet<String>, action: &def::Action) -> Self {
        if action.from.is_none() {
            compiler.missing("`copy` needs `from`, the role whose instances it copies");
        }
        Self {
            tags: compiler.ids("copy", tags),
            from: compiler
                .optional("from", &action.from, Compiler::who)
                .unwrap_or(Role::Target.into()),
            count: compiler.maybe("count", &action.count, Use::SIZE),
            take: action.take,
        }
    }

    fn run(&self, sim: &mut Sim<'_>, recipient: Entity, Call { context, outer, .. }: Call<'_>) {
        let Some(from) = sim.query().who(&self.from, outer).filter(|&from| from != recipient)
        else {
            return;
        };
        let count = sim.count(self.count.as_ref(), context).unwrap_or(u32::MAX);
        let copying = effects::Copying { from, tags: &self.tags, count, take: self.take };
        effects::copy_instances(sim, recipient, &copying, context);
    }
}

/// What the two forms of `modify_duration` share.
#[derive(Debug)]
struct TimeChange {
    operation: Operation,
    magnitude: Formula,
    own: bool,
}

impl TimeChange {
    fn compile(compiler: &mut Compiler<'_>, action: &def::Action) -> Self {
        let (operation, magnitude) = compiler.operation(magnitudes(action), time_use);
        Self { operation, magnitude, own: action.own }
    }

    fn run(
        &self,
        sim: &mut Sim<'_>,
        recipient: Entity,
        context: &Context,
        test: impl Fn(&Instance, &Effect) -> bool,
    ) {
        let change = (self.operation, sim.number(&self.magnitude, context));
        effects::modify_duration(sim, recipient, change, |held, effect| {
            test(held, effect) && (!self.own || held.source == context.source)
        });
    }
}

#[derive(Debug)]
pub(crate) struct ModifyDuration(EffectId, TimeChange);

impl Behaviour for ModifyDuration {
    type Written = String;
    type Recipient = Entity;
    const TAKES: &'static [&'static str] = OPERATIONS_AND_OWN;

    fn compile(compiler: &mut Compiler<'_>, name: &String, action: &def::Action) -> Self {
        let (effect, is_instant) = compiler.effect_named("modify_duration", name);
        if is_instant {
            compiler.meaningless("modify_duration", &for_instant(name));
        }
        Self(effect, TimeChange::compile(compiler, action))
    }

    fn run(&self, sim: &mut Sim<'_>, recipient: Entity, Call { context, .. }: Call<'_>) {
        self.1.run(sim, recipient, context, |held, _| held.effect == self.0);
    }
}

#[derive(Debug)]
pub(crate) struct ModifyDurations(Box<[TagId]>, TimeChange);

impl Behaviour for ModifyDurations {
    type Written = def::Tagged;
    type Recipient = Entity;
    const TAKES: &'static [&'static str] = OPERATIONS_AND_OWN;

    fn compile(compiler: &mut Compiler<'_>, tagged: &def::Tagged, action: &def::Action) -> Self {
        Self(
            super::tags_of(compiler, "modify_duration", tagged),
            TimeChange::compile(compiler, action),
        )
    }

    fn run(&self, sim: &mut Sim<'_>, recipient: Entity, Call { context, .. }: Call<'_>) {
        let rules = sim.rules;
        self.1
            .run(sim, recipient, context, |_, effect| rules.any_tag_matches(&self.0, &effect.tags));
    }
}

#[derive(Debug)]
pub(crate) struct SetVar {
    var: Name,
    operation: Operation,
    magnitude: Formula,
    /// Without one, the var is that of the action's own instance.
    effect: Option<EffectId>,
    own: bool,
}

impl Behaviour for SetVar {
    type Written = String;
    type Recipient = Option<Entity>;
    const TAKES: &'static [&'static str] =
        &["add", "multiply", "override", "at_least", "at_most", "effect", "own"];

    fn compile(compiler: &mut Compiler<'_>, name: &String, action: &def::Action) -> Self {
        if action.own && action.effect.is_none() {
            compiler.meaningless("own", "means nothing without `effect`");
        }
        let (operation, magnitude) = compiler.operation(magnitudes(action), magnitude_use);
        let (effect, var) =
            match compiler.optional("effect", &action.effect, |it, name| it.find(name)) {
                // The unknown effect has been reported.
                Some(None) => (None, name.as_str().into()),
                effect => (effect.flatten(), compiler.var_at("set", effect.flatten(), name)),
            };
        Self { var, operation, magnitude, effect, own: action.own }
    }

    fn run(&self, sim: &mut Sim<'_>, recipient: Option<Entity>, Call { context, .. }: Call<'_>) {
        let change = (self.var, self.operation, sim.number(&self.magnitude, context));
        match (self.effect, recipient) {
            (None, _) => effects::set_own_var(sim, change, context),
            (Some(effect), Some(carrier)) => effects::set_vars(sim, carrier, change, |held, _| {
                held.effect == effect && (!self.own || held.source == context.source)
            }),
            (Some(_), None) => {}
        }
    }
}
