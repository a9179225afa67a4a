//! The verbs that only tell somebody: presentation, the game, or triggers.

use alloc::string::String;

use super::{Behaviour, Call};
use crate::def;
use crate::formula::Formula;
use crate::rules::{Compiler, Use};
use crate::sim::{Sim, listeners};
use crate::state::rows::Context;
use crate::vocabulary::{Entity, EventKind, Name};

#[derive(Debug)]
pub(crate) struct Cue(Message);

impl Behaviour for Cue {
    type Written = String;
    type Recipient = Option<Entity>;
    const TAKES: &'static [&'static str] = &["amount"];

    fn compile(compiler: &mut Compiler<'_>, name: &String, action: &def::Action) -> Self {
        Self(Message::compile(compiler, name, action))
    }

    fn run(&self, sim: &mut Sim<'_>, recipient: Option<Entity>, Call { context, .. }: Call<'_>) {
        self.0.send(sim, EventKind::Cue, recipient, context);
    }
}

#[derive(Debug)]
pub(crate) struct Hook(Message);

impl Behaviour for Hook {
    type Written = String;
    type Recipient = Option<Entity>;
    const TAKES: &'static [&'static str] = &["amount"];

    fn compile(compiler: &mut Compiler<'_>, name: &String, action: &def::Action) -> Self {
        Self(Message::compile(compiler, name, action))
    }

    fn run(&self, sim: &mut Sim<'_>, recipient: Option<Entity>, Call { context, .. }: Call<'_>) {
        self.0.send(sim, EventKind::Hook, recipient, context);
    }
}

#[derive(Debug)]
pub(crate) struct Signal(Message);

impl Behaviour for Signal {
    type Written = String;
    type Recipient = Option<Entity>;
    const TAKES: &'static [&'static str] = &["amount"];

    fn compile(compiler: &mut Compiler<'_>, name: &String, action: &def::Action) -> Self {
        Self(Message::compile(compiler, name, action))
    }

    fn run(&self, sim: &mut Sim<'_>, recipient: Option<Entity>, Call { context, .. }: Call<'_>) {
        self.0.send(sim, EventKind::Signal, recipient, context);
    }
}

#[derive(Debug)]
struct Message {
    name: Name,
    amount: Option<Formula>,
}

impl Message {
    fn compile(compiler: &mut Compiler<'_>, name: &str, action: &def::Action) -> Self {
        Self {
            name: compiler.word(name),
            amount: compiler.maybe("amount", &action.amount, Use::NUMBER),
        }
    }

    fn send(
        &self,
        sim: &mut Sim<'_>,
        kind: EventKind,
        recipient: Option<Entity>,
        context: &Context,
    ) {
        let amount = sim.optional(self.amount.as_ref(), context).unwrap_or_default();
        listeners::send_message(sim, kind, self.name, amount, recipient, context);
    }
}
