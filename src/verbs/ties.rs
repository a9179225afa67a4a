//! The verbs that tie one entity to another.

use alloc::string::String;

use super::{Behaviour, Call};
use crate::def;
use crate::diagnostic::Reporting;
use crate::formula::EntityRef;
use crate::rules::Compiler;
use crate::sim::{Sim, movement};
use crate::vocabulary::{Entity, Name};

#[derive(Debug)]
pub(crate) struct Link(Name);

impl Behaviour for Link {
    type Written = String;
    type Recipient = Entity;

    fn compile(compiler: &mut Compiler<'_>, name: &String, _: &def::Action) -> Self {
        Self(compiler.word(name))
    }

    fn run(&self, sim: &mut Sim<'_>, recipient: Entity, Call { context, .. }: Call<'_>) {
        if let Some(source) = context.source {
            sim.view.state.set_link(source, self.0, Some(recipient));
        }
    }
}

#[derive(Debug)]
pub(crate) struct Unlink(Name);

impl Behaviour for Unlink {
    type Written = String;
    type Recipient = Option<Entity>;

    fn compile(compiler: &mut Compiler<'_>, name: &String, _: &def::Action) -> Self {
        Self(compiler.word(name))
    }

    fn run(&self, sim: &mut Sim<'_>, _: Option<Entity>, Call { context, .. }: Call<'_>) {
        if let Some(source) = context.source {
            sim.view.state.set_link(source, self.0, None);
        }
    }
}

#[derive(Debug)]
pub(crate) struct Attach {
    host: EntityRef,
    hidden: bool,
}

impl Behaviour for Attach {
    type Written = def::Role;
    type Recipient = Entity;
    const TAKES: &'static [&'static str] = &["hidden"];

    fn compile(compiler: &mut Compiler<'_>, host: &def::Role, action: &def::Action) -> Self {
        Self { host: compiler.at("attach", |compiler| compiler.who(host)), hidden: action.hidden }
    }

    fn run(&self, sim: &mut Sim<'_>, recipient: Entity, Call { context, .. }: Call<'_>) {
        if let Some(host) = sim.query().who(&self.host, context) {
            movement::attach(sim, recipient, host, self.hidden);
        }
    }
}

#[derive(Debug)]
pub(crate) struct Detach;

impl Behaviour for Detach {
    type Written = ();
    type Recipient = Entity;

    fn compile(_: &mut Compiler<'_>, _: &(), _: &def::Action) -> Self {
        Self
    }

    fn run(&self, sim: &mut Sim<'_>, recipient: Entity, _: Call<'_>) {
        movement::detach(sim, recipient);
    }
}
