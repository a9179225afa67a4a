//! The action queue, and the actions that wait for a later tick.

mod queue;
mod resolved;
mod run;

pub(super) use queue::Scratch;

use core::ops::Range;

use crate::command::{ActionRef, Command, Work};
use crate::sim::{Sim, budget, entities};
use crate::state::BATCH;
use crate::state::rows::{Context, Job};
use crate::vocabulary::{ActionId, Limit, Tick};
use queue::Entry;
pub(crate) use run::{run_at_once, run_job, run_list};

/// Runs the queue until it is empty and the dead have lost their effects.
#[inline]
pub(crate) fn drain_queue(sim: &mut Sim<'_>) {
    if !is_drained(sim) {
        run_queue(sim);
        sim.scratch.budget.depth = 0;
    }
}

fn run_queue(sim: &mut Sim<'_>) {
    loop {
        match sim.scratch.actions.pop() {
            Some(Entry::Job(job, depth)) => {
                sim.scratch.budget.depth = depth;
                run::run_job(sim, job);
            }
            Some(Entry::Submitted(run)) => run_submitted(sim, run),
            None if !sim.scratch.entities.has_deaths() => return,
            None => entities::end_effects_of_the_dead(sim),
        }
    }
}

fn run_submitted(sim: &mut Sim<'_>, run: Range<usize>) {
    let submitted = core::mem::take(&mut sim.scratch.actions.submitted);
    sim.scratch.budget.depth = 1;
    let mut next = run.start;
    'run: for batch in submitted[run.clone()].chunks(BATCH) {
        let actions = batch.iter().filter_map(Command::action);
        sim.state().prefetch(actions.clone().filter_map(|action| action.touches(sim.rules)));
        for action in actions {
            sim.scratch.actions.start_submitted();
            resolved::run_plain(sim, action);
            next += 1;
            if sim.scratch.actions.requeue_if_overtaken(next..run.end) {
                break 'run;
            }
        }
    }
    sim.scratch.actions.submitted = submitted;
}

/// Queues a run of the host's plain actions that have no delay, as far as the limits allow.
pub(crate) fn queue_submitted(sim: &mut Sim<'_>, run: Range<usize>) {
    if !run.is_empty() && may_queue(sim) {
        let room = room_in_queue(sim);
        budget::check(sim, run.len() <= room, Limit::Steps);
        sim.scratch.actions.push_submitted(run.start..run.start + run.len().min(room));
    }
}

#[inline]
pub(crate) fn queue_all(sim: &mut Sim<'_>, actions: &[ActionId], context: &Context) {
    for &id in actions {
        queue_action(sim, &ActionRef::in_rules(id), context);
    }
}

/// Queues an action with no delay or repeat, for the next [`run_urgent`]: once the verb, the
/// order, the landing or the unit's turn that is under way is done.
pub(crate) fn queue_urgent(sim: &mut Sim<'_>, action: ActionId, context: &Context) {
    let before = sim.scratch.actions.len();
    queue_all(sim, &[action], context);
    if sim.scratch.actions.len() > before {
        sim.scratch.actions.move_last_to_front();
    }
}

#[inline(always)]
pub(crate) fn run_urgent(sim: &mut Sim<'_>) {
    if sim.scratch.actions.has_urgent() {
        run_all_urgent(sim);
    }
}

/// One that these queue in turn is run by the same loop, so that a chain takes no stack.
#[cold]
fn run_all_urgent(sim: &mut Sim<'_>) {
    if core::mem::replace(&mut sim.scratch.actions.is_running_urgent, true) {
        return;
    }
    let outer_depth = sim.scratch.budget.depth;
    while sim.scratch.actions.has_urgent()
        && let Some(Entry::Job(job, depth)) = sim.scratch.actions.pop()
    {
        sim.scratch.budget.depth = depth;
        run::run_job(sim, job);
    }
    (sim.scratch.budget.depth, sim.scratch.actions.is_running_urgent) = (outer_depth, false);
}

pub(crate) fn queue_action(sim: &mut Sim<'_>, action: &ActionRef, context: &Context) {
    each_delay(sim, action, context, |sim, delay_ticks, context, is_repeat| {
        schedule(sim, delay_ticks, Job::compiled(action, context, is_repeat))
    });
}

/// Reads an action's `after`, once for each repeat, for as long as `visit` gives true. An
/// action with no `after` is visited once, and repeats when it runs.
pub(crate) fn each_delay(
    sim: &mut Sim<'_>,
    action: &ActionRef,
    context: &Context,
    mut visit: impl FnMut(&mut Sim<'_>, Tick, &Context, bool) -> bool,
) {
    let definition = action.get(sim.rules);
    let Some(after) = &definition.after else {
        visit(sim, 0, context, false);
        return;
    };
    run::each_repeat(sim, definition.repeat.as_ref(), context, |sim, context, is_repeat| {
        let delay_ticks = sim.number(after, context).ticks();
        visit(sim, delay_ticks, context, is_repeat)
    });
}

/// Gives false if a limit dropped it.
#[inline]
pub(crate) fn schedule(sim: &mut Sim<'_>, delay_ticks: Tick, job: Job) -> bool {
    if delay_ticks > 0 || !sim.scratch.in_tick {
        return store_delayed(sim, delay_ticks.max(1), job);
    }
    let allowed = may_queue(sim);
    if allowed {
        sim.scratch.actions.push(job, sim.scratch.budget.depth + 1);
    }
    allowed
}

#[inline]
fn may_queue(sim: &mut Sim<'_>) -> bool {
    budget::check(sim, sim.scratch.budget.depth < sim.rules.game.limits.depth, Limit::Depth)
        && budget::check(sim, room_in_queue(sim) > 0, Limit::Steps)
}

/// Each job takes a step or more, so those past this bound could never run.
#[inline]
fn room_in_queue(sim: &Sim<'_>) -> usize {
    let steps_left = sim.rules.game.limits.steps.saturating_sub(sim.scratch.budget.steps);
    (steps_left as usize).saturating_sub(sim.scratch.actions.len())
}

fn store_delayed(sim: &mut Sim<'_>, delay_ticks: Tick, job: Job) -> bool {
    let allowed = may_wait(sim, 0);
    if allowed {
        let key = (sim.in_ticks(delay_ticks), sim.view.state.next_serial());
        sim.view.state.put(key, job);
    }
    allowed
}

/// Whether one more action or projectile may wait, beside `others` that are not stored yet.
pub(crate) fn may_wait(sim: &mut Sim<'_>, others: usize) -> bool {
    let waiting = sim.state().waiting_count() + others;
    budget::check(sim, waiting < sim.rules.game.limits.waiting as usize, Limit::Waiting)
}

/// Moves the delayed actions that are due to the queue, oldest first.
pub(crate) fn queue_delayed(sim: &mut Sim<'_>) {
    let mut due = core::mem::take(&mut sim.scratch.actions.due);
    sim.view.state.take_due_jobs(&mut due);
    for key in due.drain(..) {
        if let Some(job) = sim.state().get::<Job>(key).cloned() {
            sim.view.state.remove::<Job>(key);
            schedule(sim, 0, job);
        }
    }
    sim.scratch.actions.due = due;
}

impl Job {
    pub(crate) fn compiled(action: &ActionRef, context: &Context, is_repeat: bool) -> Self {
        Self {
            work: Work::Compiled { action: action.clone() },
            context: context.clone(),
            is_repeat,
        }
    }
}

pub(super) fn is_drained(sim: &Sim<'_>) -> bool {
    sim.scratch.actions.len() == 0 && !sim.scratch.entities.has_deaths()
}

/// Gives the inbox its buffer back, to save allocating another. The host submits nothing in a tick.
pub(super) fn return_submitted(sim: &mut Sim<'_>) {
    let from_host = &mut sim.view.state.inbox.from_host;
    debug_assert!(from_host.is_empty());
    *from_host = core::mem::take(&mut sim.scratch.actions.submitted);
    from_host.clear();
}
