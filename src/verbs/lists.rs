//! The verb that runs other actions.

use alloc::vec::Vec;

use super::{Behaviour, Call};
use crate::def;
use crate::rules::Compiler;
use crate::rules::tables::{Actions, Bindings};
use crate::sim::{Sim, actions};
use crate::state::rows::Context;
use crate::vocabulary::{ActionId, Entity};

#[derive(Debug)]
pub(crate) struct Do {
    pub actions: Actions,
    pub lets: Bindings,
    otherwise: Actions,
}

impl Behaviour for Do {
    type Written = Vec<def::Action>;
    type Recipient = Option<Entity>;
    const TAKES: &'static [&'static str] = &["let", "else"];

    fn compile(compiler: &mut Compiler<'_>, list: &Vec<def::Action>, action: &def::Action) -> Self {
        Self {
            actions: compiler.actions("do", list),
            lets: compiler.bindings("let", &action.lets),
            otherwise: compiler.actions("else", &action.otherwise),
        }
    }

    fn run(&self, sim: &mut Sim<'_>, recipient: Option<Entity>, call: Call<'_>) {
        self.run_list(sim, &self.actions, recipient, call);
    }

    fn otherwise(&self, sim: &mut Sim<'_>, recipient: Option<Entity>, call: Call<'_>) {
        if !self.otherwise.is_empty() {
            self.run_list(sim, &self.otherwise, recipient, call);
        }
    }
}

impl Do {
    fn run_list(
        &self,
        sim: &mut Sim<'_>,
        list: &[ActionId],
        recipient: Option<Entity>,
        call: Call<'_>,
    ) {
        let mut inner = Context { recipient, ..call.context.clone() };
        inner.origin.lineage = sim.query().bind(&self.lets, &inner);
        actions::run_list(sim, call.action, list, &inner);
    }
}
