//! What every system works with, and the limits on how much it may do.

use alloc::collections::VecDeque;
use alloc::vec::Vec;

use super::Hit;
use super::application::Queue;
use super::query::{Found, Query};
use super::step::{Chore, Newborn, Step};
use crate::command::{Command, Order};
use crate::formula::Formula;
use crate::host::{Edit, Game, View};
use crate::num::Num;
use crate::rules::tables::Tables;
use crate::state::rows::{Context, Instance, Sender};
use crate::state::{Draws, Due, Event, State, reserve_total};
use crate::vocabulary::{CooldownId, Entity, EventKind, Limit, NEVER, Name, Tick};

pub(crate) struct Sim<'a> {
    pub rules: &'a Tables,
    pub view: &'a mut View,
    pub work: &'a mut Scratch,
    pub game: &'a dyn Game,
}

/// What a tick works with. Every list is empty between ticks, and is kept only for its room.
#[derive(Clone, Debug, Default)]
pub(crate) struct Scratch {
    pub(super) in_tick: bool,
    pub(super) draws: Draws,
    pub(super) budget: Budget,
    pub(super) queue: Queue,
    /// The activation queue. `None` is a player's order past the limit.
    pub(super) orders: VecDeque<(Order, Option<Sender>)>,
    pub(super) hooks: Vec<RaisedHook>,
    pub(super) step: Step,
    pub(super) chores: VecDeque<Chore>,
    pub(super) doing_chores: bool,
    /// Those whose effects end when the queue is next empty, each with the depth of its death.
    pub(super) fallen: VecDeque<(Entity, u32)>,
    pub(super) newborn: Option<Newborn>,
    pub(crate) hits: Option<Vec<Hit>>,
    pub(super) spare: Spare,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Spare {
    /// What hooks and systems submit, until the tick is over.
    pub commands: Vec<Command>,
    pub edits: Vec<Edit>,
    pub due: Vec<Due>,
    pub indices: Vec<u32>,
    pub cooldowns: Vec<(u32, CooldownId)>,
    pub instances: Vec<(Entity, Instance)>,
    pub serials: Vec<u64>,
    pub claims: Vec<super::motion::Claim>,
    /// Selectors nest, so each takes a list of its own.
    pub found: Vec<Vec<Found>>,
}

#[derive(Clone, Debug)]
pub(super) struct RaisedHook {
    pub name: Name,
    pub recipient: Option<Entity>,
    pub amount: Num,
    pub context: Context,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Budget {
    pub steps: u32,
    /// The depth of the action that is running, or 0.
    pub depth: u32,
    /// How many lists of actions are running inside one another.
    pub nesting: u32,
    /// A bit for each limit that has been reported.
    reported: u8,
}

impl Scratch {
    pub(crate) fn reserve(&mut self, steps: usize) {
        self.queue.reserve();
        reserve_total(&mut self.spare.due, steps);
        self.step.reserve();
    }

    pub(crate) fn forget_hits(&mut self) {
        self.hits.iter_mut().for_each(Vec::clear);
    }

    pub(super) fn end_tick(&mut self, view: &mut View) {
        self.in_tick = false;
        view.events.close_tick();
        // Nothing reaches this part of the inbox during a tick, so it can simply have its room back.
        view.state.inbox.from_host = core::mem::take(&mut self.queue.submitted);
        view.state.inbox.from_host.clear();
        self.spare.commands.drain(..).for_each(|command| view.state.inbox.push(command));
    }
}

impl<'a> Sim<'a> {
    pub(super) fn begin_tick(&mut self) {
        let clock = &mut self.view.state.clock;
        clock.tick += 1;
        clock.births = 0;
        self.work.draws.restart(clock.seed, clock.tick);
        self.work.budget = Budget::default();
        self.work.in_tick = true;
        self.work.forget_hits();
        self.view.events.clear();
    }

    #[inline]
    pub(super) fn state(&self) -> &State {
        &self.view.state
    }

    #[inline]
    pub(super) fn now(&self) -> Tick {
        self.view.state.tick()
    }

    /// The tick that is `ticks` from now. [`NEVER`] stays so.
    #[inline]
    pub(super) fn in_ticks(&self, ticks: Tick) -> Tick {
        self.now().saturating_add(ticks)
    }

    #[inline]
    pub(super) fn query(&mut self) -> Query<'a, '_> {
        let now = self.now();
        Query::new(self.rules, self.view, self.game, &mut self.work.draws, now)
    }

    #[inline]
    pub(super) fn number(&mut self, formula: &Formula, context: &Context) -> Num {
        formula.constant().unwrap_or_else(|| self.query().number(formula, context))
    }

    #[inline]
    pub(super) fn optional(&mut self, formula: Option<&Formula>, context: &Context) -> Option<Num> {
        formula.map(|formula| self.number(formula, context))
    }

    /// An absent condition holds.
    #[inline]
    pub(super) fn holds(&mut self, condition: Option<&Formula>, context: &Context) -> bool {
        self.optional(condition, context).is_none_or(Num::is_true)
    }

    /// A duration, period or lifetime: at least 1, and [`NEVER`] for `"infinite"`.
    #[inline]
    pub(super) fn span(&mut self, formula: &Formula, context: &Context) -> Tick {
        match formula.constant() {
            Some(ticks) if ticks == Num::MAX => NEVER,
            _ => self.number(formula, context).ticks().max(1),
        }
    }

    /// A speed for each second, as a distance for each tick.
    pub(super) fn per_tick(&self, speed: Num) -> Num {
        speed.max(Num::ZERO).scaled(Num::ONE, Num::from_count(self.rules.game.tick_rate))
    }

    /// Takes one step from the tick's budget, if there is one left.
    #[inline]
    pub(super) fn spend_step(&mut self) -> bool {
        let allowed = self.work.budget.steps < self.rules.game.limits.steps;
        self.work.budget.steps += u32::from(allowed);
        self.within(allowed, Limit::Steps)
    }

    /// Gives back `allowed`, and reports the limit if it is false.
    #[inline]
    pub(super) fn within(&mut self, allowed: bool, limit: Limit) -> bool {
        if !allowed {
            self.report(limit);
        }
        allowed
    }

    #[cold]
    fn report(&mut self, limit: Limit) {
        if !self.has_reported(limit) {
            self.work.budget.reported |= 1 << limit as u8;
            self.view.events.push(Event::new(EventKind::Limit, None, None).named(limit));
        }
    }

    #[inline]
    pub(super) fn has_reported(&self, limit: Limit) -> bool {
        self.work.budget.reported & 1 << limit as u8 != 0
    }

    /// Lends a list for a search's results.
    pub(super) fn with_found<T>(
        &mut self,
        body: impl FnOnce(&mut Self, &mut Vec<Found>) -> T,
    ) -> T {
        let mut found = self.work.spare.found.pop().unwrap_or_default();
        let result = body(self, &mut found);
        found.clear();
        self.work.spare.found.push(found);
        result
    }
}
