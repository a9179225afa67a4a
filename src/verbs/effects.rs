//! The verbs that start and end effects.

use alloc::boxed::Box;
use alloc::collections::BTreeSet;
use alloc::format;
use alloc::string::String;

use super::{Behaviour, Call, saturated};
use crate::def;
use crate::diagnostic::Reporting;
use crate::formula::Formula;
use crate::num::Num;
use crate::rules::tables::Bindings;
use crate::rules::{Compiler, Use};
use crate::sim::effects::{Application, Ownership};
use crate::sim::{Sim, effects};
use crate::state::rows::{Cast, Context, Holder};
use crate::vocabulary::{EffectId, Entity, Name, TagId};

#[derive(Debug)]
pub(crate) struct Apply {
    pub effect: EffectId,
    stacks: Option<Formula>,
    pub params: Bindings,
    pub level: Option<Formula>,
    /// Never for an instant effect. `"infinite"` is the constant `Num::MAX`.
    pub duration: Option<Formula>,
    while_casting: bool,
    key: Option<Name>,
}

impl Behaviour for Apply {
    type Written = String;
    type Recipient = Entity;
    const TAKES: &'static [&'static str] =
        &["stacks", "params", "level", "duration", "while_casting", "key"];

    fn compile(compiler: &mut Compiler<'_>, name: &String, action: &def::Action) -> Self {
        let (effect, is_instant) = compiler.effect_named("apply", name);
        if is_instant {
            compiler.forbid(action, &["duration", "while_casting", "key"], &for_instant(name));
        }
        Self {
            effect,
            stacks: compiler.maybe("stacks", &action.stacks, Use::between(0, u16::MAX.into())),
            params: compiler.bindings("params", &action.params),
            level: compiler.maybe("level", &action.level, Use::NUMBER),
            duration: action
                .duration
                .as_ref()
                .map(|text| compiler.duration(text).unwrap_or(Formula::Constant(Num::MAX))),
            while_casting: action.while_casting,
            key: key_of(compiler, action),
        }
    }

    fn run(&self, sim: &mut Sim<'_>, recipient: Entity, Call { context, .. }: Call<'_>) {
        if self.while_casting && running_cast(sim, context).is_none() {
            return;
        }
        let application = Application {
            effect: self.effect,
            stacks: sim.count(self.stacks.as_ref(), context).map_or(1, saturated),
            duration: self.duration.as_ref().map(|duration| sim.duration(duration, context)),
            key: self.key,
            ownership: match self.while_casting {
                true => Ownership::By(Holder::Cast { serial: context.cast }),
                false => Ownership::Free,
            },
        };
        let mut inner = context.clone();
        inner.origin.lineage = sim.query().bind(&self.params, context);
        if let Some(level) = sim.optional(self.level.as_ref(), context) {
            sim.query().set_level(&mut inner.origin.lineage, level);
        }
        let carrier = effects::apply_effect(sim, recipient, application, &mut inner);
        if let Some(carrier) = carrier.filter(|_| self.while_casting) {
            end_with_cast(sim, carrier, context);
        }
    }
}

/// The index of the caster, if the cast that the context belongs to is still running.
fn running_cast(sim: &Sim<'_>, context: &Context) -> Option<u32> {
    let index = sim.state().index_of(context.me?)?;
    (sim.state().get::<Cast>(index)?.serial == context.cast).then_some(index)
}

fn end_with_cast(sim: &mut Sim<'_>, carrier: Entity, context: &Context) {
    let Some(index) = running_cast(sim, context) else {
        // Applying the effect ended the cast.
        return effects::end_cast_effects(sim, carrier, context.cast);
    };
    sim.view.state.update(index, |cast: &mut Cast| {
        if !cast.carriers.contains(&carrier) {
            cast.carriers.push(carrier);
        }
    });
}

#[derive(Debug)]
pub(crate) struct Remove {
    effect: EffectId,
    stacks: Option<Formula>,
    own: bool,
    key: Option<Name>,
}

impl Behaviour for Remove {
    type Written = String;
    type Recipient = Entity;
    const TAKES: &'static [&'static str] = &["stacks", "own", "key"];

    fn compile(compiler: &mut Compiler<'_>, name: &String, action: &def::Action) -> Self {
        let (effect, is_instant) = compiler.effect_named("remove", name);
        if is_instant {
            compiler.meaningless("remove", &for_instant(name));
        }
        Self {
            effect,
            stacks: compiler.maybe("stacks", &action.stacks, Use::SIZE),
            own: action.own,
            key: key_of(compiler, action),
        }
    }

    fn run(&self, sim: &mut Sim<'_>, recipient: Entity, Call { context, .. }: Call<'_>) {
        let stacks = sim.count(self.stacks.as_ref(), context);
        effects::remove_effect(sim, recipient, self.effect, stacks, (self.own, self.key), context);
    }
}

#[derive(Debug)]
pub(crate) struct Dispel {
    tags: Box<[TagId]>,
    count: Option<Formula>,
}

impl Behaviour for Dispel {
    type Written = BTreeSet<String>;
    type Recipient = Entity;
    const TAKES: &'static [&'static str] = &["count"];

    fn compile(compiler: &mut Compiler<'_>, tags: &BTreeSet<String>, action: &def::Action) -> Self {
        Self {
            tags: compiler.ids("dispel", tags),
            count: compiler.maybe("count", &action.count, Use::SIZE),
        }
    }

    fn run(&self, sim: &mut Sim<'_>, recipient: Entity, Call { context, .. }: Call<'_>) {
        let count = sim.count(self.count.as_ref(), context);
        effects::dispel(sim, recipient, &self.tags, count, context);
    }
}

/// `None` for the default key.
fn key_of(compiler: &mut Compiler<'_>, action: &def::Action) -> Option<Name> {
    Some(compiler.word(&action.key)).filter(|&key| key != Name::DEFAULT_KEY)
}

pub(super) fn for_instant(effect: &str) -> String {
    format!("means nothing for `{effect}`, which is instant")
}
