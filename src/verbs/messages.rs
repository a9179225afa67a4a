//! The verbs that only tell somebody: presentation, the game, or triggers.

use alloc::string::String;

use super::{Behaviour, Call};
use crate::def;
use crate::formula::Formula;
use crate::rules::{Compiler, Use};
use crate::sim::{Sim, listeners};
use crate::state::rows::Context;
use crate::vocabulary::{Entity, EventKind, Name};

/// Each verb gives the kind of event of the same name, and they differ in nothing else.
macro_rules! message_verbs {
    ($($verb:ident),*) => {$(
        #[derive(Debug)]
        pub(crate) struct $verb(Message);

        impl Behaviour for $verb {
            type Written = String;
            type Recipient = Option<Entity>;
            const TAKES: &'static [&'static str] = &["amount"];

            fn compile(compiler: &mut Compiler<'_>, name: &String, action: &def::Action) -> Self {
                Self(Message::compile(compiler, name, action))
            }

            fn run(&self, sim: &mut Sim<'_>, recipient: Option<Entity>, call: Call<'_>) {
                self.0.send(sim, EventKind::$verb, recipient, call.context);
            }
        }
    )*};
}

message_verbs!(Cue, Hook, Signal);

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
