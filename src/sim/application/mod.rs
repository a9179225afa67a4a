//! Phase 4: the action queue, and the actions that wait for a later tick.

mod queue;
mod resolved;
mod run;
mod verbs;

use core::ops::Range;

use queue::Entry;
pub(super) use queue::Queue;

use super::Sim;
use crate::command::{ActionRef, Command, Work};
use crate::state::BATCH;
use crate::state::rows::{Context, Job};
use crate::vocabulary::{ActionId, Limit, Tick};

impl Sim<'_> {
    /// Runs the queue until it is empty and the dead have lost their effects.
    #[inline]
    pub(super) fn drain(&mut self) {
        if self.work.queue.len() > 0 || !self.work.fallen.is_empty() {
            self.run_queue();
            self.work.budget.depth = 0;
        }
    }

    fn run_queue(&mut self) {
        loop {
            match self.work.queue.pop() {
                Some(Entry::Job(job, depth)) => {
                    self.work.budget.depth = depth;
                    self.run_job(job);
                }
                Some(Entry::Submitted(run)) => self.run_submitted(run),
                None if self.work.fallen.is_empty() => return,
                None => self.bury(),
            }
        }
    }

    fn run_submitted(&mut self, run: Range<usize>) {
        let submitted = core::mem::take(&mut self.work.queue.submitted);
        self.work.budget.depth = 1;
        for batch in submitted[run].chunks(BATCH) {
            let actions = batch.iter().filter_map(Command::action);
            self.state()
                .read_ahead(actions.clone().filter_map(|action| action.touches(self.rules)));
            for action in actions {
                self.work.queue.start_submitted();
                self.run_plain(action);
            }
        }
        self.work.queue.submitted = submitted;
    }

    /// Queues a run of the host's plain actions that have no delay, as far as the limits allow.
    pub(super) fn queue_submitted(&mut self, run: Range<usize>) {
        if !run.is_empty() && self.may_queue() {
            let room = self.room_in_queue();
            self.within(run.len() <= room, Limit::Steps);
            self.work.queue.push_submitted(run.start..run.start + run.len().min(room));
        }
    }

    #[inline]
    pub(super) fn queue_all(&mut self, actions: &[ActionId], context: &Context) {
        for &id in actions {
            self.queue(&ActionRef::in_rules(id), context);
        }
    }

    pub(super) fn queue(&mut self, action: &ActionRef, context: &Context) {
        self.each_delay(action, context, |sim, delay_ticks, context, is_repeat| {
            sim.schedule(delay_ticks, Job::compiled(action, context, is_repeat))
        });
    }

    /// Reads an action's `after`, once for each repeat, for as long as `visit` gives true. An
    /// action with no `after` is visited once, and repeats when it runs.
    pub(super) fn each_delay(
        &mut self,
        action: &ActionRef,
        context: &Context,
        mut visit: impl FnMut(&mut Self, Tick, &Context, bool) -> bool,
    ) {
        let definition = action.get(self.rules);
        let Some(after) = &definition.after else {
            visit(self, 0, context, false);
            return;
        };
        self.each_repeat(definition.repeat.as_ref(), context, |sim, context, is_repeat| {
            let delay_ticks = sim.number(after, context).ticks();
            visit(sim, delay_ticks, context, is_repeat)
        });
    }

    /// Gives false if a limit dropped it.
    #[inline]
    pub(super) fn schedule(&mut self, delay_ticks: Tick, job: Job) -> bool {
        if delay_ticks > 0 || !self.work.in_tick {
            return self.delay(delay_ticks.max(1), job);
        }
        let allowed = self.may_queue();
        if allowed {
            self.work.queue.push(job, self.work.budget.depth + 1);
        }
        allowed
    }

    #[inline]
    fn may_queue(&mut self) -> bool {
        self.within(self.work.budget.depth < self.rules.game.limits.depth, Limit::Depth)
            && self.within(self.room_in_queue() > 0, Limit::Steps)
    }

    /// Each job takes a step or more, so those past this bound could never run.
    #[inline]
    fn room_in_queue(&self) -> usize {
        let steps_left = self.rules.game.limits.steps.saturating_sub(self.work.budget.steps);
        (steps_left as usize).saturating_sub(self.work.queue.len())
    }

    fn delay(&mut self, delay_ticks: Tick, job: Job) -> bool {
        let allowed = self.may_wait(0);
        if allowed {
            let key = (self.in_ticks(delay_ticks), self.view.state.next_serial());
            self.view.state.put(key, job);
        }
        allowed
    }

    /// Whether one more action or projectile may wait, beside `others` that are not stored yet.
    pub(super) fn may_wait(&mut self, others: usize) -> bool {
        let waiting = self.state().waiting_count() + others;
        self.within(waiting < self.rules.game.limits.waiting as usize, Limit::Waiting)
    }

    /// Moves the delayed actions that are due to the queue, oldest first.
    pub(super) fn queue_delayed(&mut self) {
        while let Some((&key, job)) = self.state().store::<Job>().first_key_value()
            && key.0 <= self.now()
        {
            let job = job.clone();
            self.view.state.remove::<Job>(key);
            self.schedule(0, job);
        }
    }
}

impl Job {
    pub(super) fn compiled(action: &ActionRef, context: &Context, is_repeat: bool) -> Self {
        Self {
            work: Work::Compiled { action: action.clone() },
            context: context.clone(),
            is_repeat,
        }
    }
}
