//! Running one action: its repeats, its recipients, and lists that run at once.

use super::resolved;
use crate::codec::InlineList;
use crate::command::{ActionRef, Work};
use crate::formula::{Formula, Role};
use crate::rules::tables::{Action, Selector, Shape, To};
use crate::sim::{Sim, budget, search};
use crate::state::rows::{Context, Job};
use crate::verbs::Call;
use crate::vocabulary::{ActionId, Entity, Limit};
use alloc::borrow::Cow;

/// How many lists may run inside one another, whatever `game.limits.depth` is. Each takes room on
/// the stack.
const MAX_NESTING: u32 = 48;

/// An action on its way to its recipients.
#[derive(Clone, Copy)]
pub(crate) struct Running<'a> {
    pub action: &'a ActionRef,
    pub definition: &'a Action,
    /// Whether `index` and `count` belong to its repeats, and not to its recipients.
    repeating: bool,
    /// The context before the recipients are found.
    outer: &'a Context,
}

#[inline]
pub(crate) fn run_job(sim: &mut Sim<'_>, mut job: Job) {
    match &job.work {
        Work::Plain { resolved } => {
            if budget::spend_step(sim) {
                resolved::run_resolved(sim, resolved, &mut job.context);
            }
        }
        Work::Compiled { action } => drop(run_action(sim, action, &job.context, job.is_repeat)),
    }
}

/// Gives false once the tick's steps have run out, like each `run_` below.
fn run_action(sim: &mut Sim<'_>, action: &ActionRef, context: &Context, is_repeat: bool) -> bool {
    let definition = action.get(sim.rules);
    let repeat = definition.repeat.as_ref().filter(|_| !is_repeat);
    each_repeat(sim, repeat, context, |sim, context, repeating| {
        run_once(
            sim,
            Running { action, definition, repeating: repeating || is_repeat, outer: context },
            context,
        )
    })
}

pub(super) fn each_repeat(
    sim: &mut Sim<'_>,
    repeat: Option<&Formula>,
    context: &Context,
    mut visit: impl FnMut(&mut Sim<'_>, &Context, bool) -> bool,
) -> bool {
    let Some(count) = sim.optional(repeat, context) else {
        return visit(sim, context, false);
    };
    let mut context = Context { count: count.count(), ..context.clone() };
    (1..=context.count).all(|index| {
        context.index = index;
        visit(sim, &context, true)
    })
}

fn run_once(sim: &mut Sim<'_>, running: Running<'_>, context: &Context) -> bool {
    match &running.definition.to {
        To::Default if context.recipient.is_some() => {
            run_on(sim, running, context.recipient, context)
        }
        To::Role(who) if !who.is(Role::Target) => match sim.query().who(who, context) {
            None => budget::spend_step(sim),
            recipient => run_on(sim, running, recipient, context),
        },
        To::Default | To::Role(_) => {
            if context.narrowed || context.targets.entities.is_empty() {
                run_on(sim, running, context.target, context)
            } else {
                run_on_targets(sim, running, context)
            }
        }
        To::Named(id) => run_on_selected(sim, running, &sim.rules.selectors[*id], context),
        To::Selector(selector) => run_on_selected(sim, running, selector, context),
    }
}

fn run_on_targets(sim: &mut Sim<'_>, running: Running<'_>, context: &Context) -> bool {
    let targets = &context.targets;
    let present = (0..)
        .zip(targets.entities.iter().copied())
        .filter(|&(_, target)| sim.state().exists(target));
    let present: InlineList<(u32, Entity), 8> = present.collect();
    let mut each = context.clone();
    (1..).zip(&present).all(|(number, &(position, target))| {
        running.number(&mut each, target, number, present.len());
        let credit = targets.credits.iter().find(|credit| credit.0 == position);
        each.source = credit.map(|credit| credit.1).or(context.source);
        run_on(sim, running, Some(target), &each)
    }) && (!present.is_empty() || budget::spend_step(sim))
}

fn run_on_selected(
    sim: &mut Sim<'_>,
    running: Running<'_>,
    selector: &Selector,
    context: &Context,
) -> bool {
    if sim.scratch.budget.steps >= sim.rules.game.limits.steps {
        return budget::spend_step(sim);
    }
    search::with_found(sim, |sim, found| {
        search::select_recipients(sim, selector, context, found);
        let is_chain = matches!(selector.shape, Shape::Chain { .. });
        let mut each = Context { link: None, ..context.clone() };
        (1..).zip(found.iter()).all(|(number, recipient)| {
            running.number(&mut each, recipient.entity, number, found.len());
            let more = run_on(sim, running, Some(recipient.entity), &each);
            each.link = is_chain.then_some(recipient.entity);
            more
        }) && (!found.is_empty() || budget::spend_step(sim))
    })
}

fn run_on(
    sim: &mut Sim<'_>,
    running: Running<'_>,
    recipient: Option<Entity>,
    context: &Context,
) -> bool {
    if !budget::spend_step(sim) {
        return false;
    }
    let definition = running.definition;
    if recipient.is_some_and(|recipient| !sim.state().exists(recipient)) {
        return true;
    }
    let context = match &definition.source {
        Some(role) => {
            Cow::Owned(Context { source: sim.query().who(role, context), ..context.clone() })
        }
        None => Cow::Borrowed(context),
    };
    let wanted = sim.holds(definition.when.as_ref(), &context);
    definition.verb.run(
        sim,
        recipient,
        wanted,
        Call { action: running.action, context: &context, outer: running.outer },
    );
    super::run_urgent(sim);
    true
}

/// Runs a list of `parent`'s program at once. What has an `after` waits.
pub(crate) fn run_list(
    sim: &mut Sim<'_>,
    parent: &ActionRef,
    actions: &[ActionId],
    context: &Context,
) {
    if !budget::check(sim, sim.scratch.budget.nesting < MAX_NESTING, Limit::Depth) {
        return;
    }
    sim.scratch.budget.nesting += 1;
    for &id in actions {
        let action = parent.sibling(id);
        super::each_delay(sim, &action, context, |sim, delay_ticks, context, is_repeat| {
            match delay_ticks {
                0 => run_action(sim, &action, context, is_repeat),
                _ => super::schedule(sim, delay_ticks, Job::compiled(&action, context, is_repeat)),
            }
        });
    }
    sim.scratch.budget.nesting -= 1;
}

/// Runs an intercept's `do`, one cause deeper. Nothing runs while an entity is spawning, so there
/// it is queued.
pub(crate) fn run_at_once(sim: &mut Sim<'_>, actions: &[ActionId], context: &Context) {
    let Some(&first) = actions.first() else { return };
    if !sim.scratch.in_tick || sim.scratch.entities.is_spawning() {
        return super::queue_all(sim, actions, context);
    }
    if budget::check(sim, sim.scratch.budget.depth < sim.rules.game.limits.depth, Limit::Depth) {
        sim.scratch.budget.depth += 1;
        run_list(sim, &ActionRef::in_rules(first), actions, context);
        sim.scratch.budget.depth -= 1;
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
