//! Running one action: its repeats, its recipients, and lists that run at once.

use alloc::borrow::Cow;
use alloc::vec::Vec;

use crate::command::{ActionRef, Work};
use crate::formula::{Formula, Role, Who};
use crate::rules::tables::{Action, Selector, Shape, To, Verb};
use crate::sim::Sim;
use crate::state::rows::{Context, Job};
use crate::vocabulary::{ActionId, Entity, Limit};

/// How many lists may run inside one another, whatever `game.limits.depth` is. Each takes room on
/// the stack.
const MAX_NESTING: u32 = 48;

/// An action on its way to its recipients.
#[derive(Clone, Copy)]
pub(super) struct Running<'a> {
    pub action: &'a ActionRef,
    pub definition: &'a Action,
    /// Whether `index` and `count` belong to its repeats, and not to its recipients.
    repeating: bool,
}

impl Sim<'_> {
    #[inline]
    pub(in crate::sim) fn run_job(&mut self, mut job: Job) {
        match &job.work {
            Work::Plain { deed } => {
                if self.spend_step() {
                    self.do_deed(*deed, &mut job.context);
                }
            }
            Work::Compiled { action } => drop(self.run_action(action, &job.context, job.is_repeat)),
        }
    }

    /// Gives false once the tick's steps have run out, like each `run_` below.
    fn run_action(&mut self, action: &ActionRef, context: &Context, is_repeat: bool) -> bool {
        let definition = action.get(self.rules);
        let repeat = definition.repeat.as_ref().filter(|_| !is_repeat);
        self.each_repeat(repeat, context, |sim, context, repeating| {
            sim.run_once(Running { action, definition, repeating: repeating || is_repeat }, context)
        })
    }

    pub(super) fn each_repeat(
        &mut self,
        repeat: Option<&Formula>,
        context: &Context,
        mut visit: impl FnMut(&mut Self, &Context, bool) -> bool,
    ) -> bool {
        let Some(count) = self.optional(repeat, context) else {
            return visit(self, context, false);
        };
        let mut context = Context { count: count.count(), ..context.clone() };
        (1..=context.count).all(|index| {
            context.index = index;
            visit(self, &context, true)
        })
    }

    fn run_once(&mut self, running: Running<'_>, context: &Context) -> bool {
        match &running.definition.to {
            To::Default if context.recipient.is_some() => {
                self.run_on(running, context.recipient, context)
            }
            To::Default | To::Role(Who { role: Role::Target, summoners: 0 }) => {
                if context.narrowed || context.targets.entities.is_empty() {
                    self.run_on(running, context.target, context)
                } else {
                    self.run_on_targets(running, context)
                }
            }
            To::Role(who) => match self.query().who(*who, context) {
                None => self.spend_step(),
                recipient => self.run_on(running, recipient, context),
            },
            To::Selector(selector) => self.run_on_selected(running, selector, context),
        }
    }

    fn run_on_targets(&mut self, running: Running<'_>, context: &Context) -> bool {
        let targets = &context.targets;
        let present = (0..)
            .zip(targets.entities.iter().copied())
            .filter(|&(_, target)| self.state().exists(target));
        let present: Vec<(u32, Entity)> = present.collect();
        let mut each = context.clone();
        (1..).zip(&present).all(|(number, &(position, target))| {
            running.number(&mut each, target, number, present.len());
            let credit = targets.credits.iter().find(|credit| credit.0 == position);
            each.source = credit.map(|credit| credit.1).or(context.source);
            self.run_on(running, Some(target), &each)
        }) && (!present.is_empty() || self.spend_step())
    }

    fn run_on_selected(
        &mut self,
        running: Running<'_>,
        selector: &Selector,
        context: &Context,
    ) -> bool {
        if self.work.budget.steps >= self.rules.game.limits.steps {
            return self.spend_step();
        }
        self.with_found(|sim, found| {
            sim.query().select(selector, context, found);
            let is_chain = matches!(selector.shape, Shape::Chain { .. });
            let mut each = Context { link: None, ..context.clone() };
            (1..).zip(found.iter()).all(|(number, recipient)| {
                running.number(&mut each, recipient.entity, number, found.len());
                let more = sim.run_on(running, Some(recipient.entity), &each);
                each.link = is_chain.then_some(recipient.entity);
                more
            }) && (!found.is_empty() || sim.spend_step())
        })
    }

    fn run_on(
        &mut self,
        running: Running<'_>,
        recipient: Option<Entity>,
        context: &Context,
    ) -> bool {
        if !self.spend_step() {
            return false;
        }
        let definition = running.definition;
        if recipient.is_some_and(|recipient| !self.state().exists(recipient)) {
            return true;
        }
        let context = match definition.source {
            Some(role) => {
                Cow::Owned(Context { source: self.query().who(role, context), ..context.clone() })
            }
            None => Cow::Borrowed(context),
        };
        let wanted = self.holds(definition.when.as_ref(), &context);
        match &definition.verb {
            Verb::Do { actions, lets, otherwise } if wanted || !otherwise.is_empty() => {
                let mut inner = Context { recipient, ..context.into_owned() };
                inner.origin.lineage = self.query().bind(lets, &inner);
                self.run_list(running.action, if wanted { actions } else { otherwise }, &inner);
            }
            _ if wanted => self.do_verb(running, recipient, &context),
            _ => {}
        }
        true
    }

    /// Runs a list of `parent`'s program at once. What has an `after` waits.
    fn run_list(&mut self, parent: &ActionRef, actions: &[ActionId], context: &Context) {
        if !self.within(self.work.budget.nesting < MAX_NESTING, Limit::Depth) {
            return;
        }
        self.work.budget.nesting += 1;
        for &id in actions {
            let action = parent.sibling(id);
            self.each_delay(&action, context, |sim, delay_ticks, context, is_repeat| {
                match delay_ticks {
                    0 => sim.run_action(&action, context, is_repeat),
                    _ => sim.schedule(delay_ticks, Job::compiled(&action, context, is_repeat)),
                }
            });
        }
        self.work.budget.nesting -= 1;
    }

    /// Runs an intercept's `do`, one cause deeper. Nothing runs in the midst of a birth, so there
    /// it is queued.
    pub(in crate::sim) fn react(&mut self, actions: &[ActionId], context: &Context) {
        let Some(&first) = actions.first() else { return };
        if !self.work.in_tick || self.work.newborn.is_some() {
            return self.queue_all(actions, context);
        }
        if self.within(self.work.budget.depth < self.rules.game.limits.depth, Limit::Depth) {
            self.work.budget.depth += 1;
            self.run_list(&ActionRef::in_rules(first), actions, context);
            self.work.budget.depth -= 1;
        }
    }
}

impl Running<'_> {
    /// Aims `context` at the `number`th of `count` recipients.
    fn number(self, context: &mut Context, recipient: Entity, number: u32, count: usize) {
        context.aim_at(recipient);
        if !self.repeating {
            (context.index, context.count) = (number, count as u32);
        }
    }
}
