//! The simulation: `tick` runs the phases, and each subject has a folder.
//!
//! A subject is plain functions, and keeps its working memory in a `Scratch` of its own. A
//! function that writes takes a [`Sim`], and one that only reads takes a [`Query`].

pub(crate) mod abilities;
pub(crate) mod actions;
pub(crate) mod attributes;
pub(crate) mod bots;
pub(crate) mod budget;
pub(crate) mod combat;
mod commands;
pub(crate) mod effects;
pub(crate) mod entities;
mod follow_ups;
mod game;
pub(crate) mod listeners;
pub(crate) mod migration;
pub(crate) mod movement;
pub(crate) mod orders;
mod pause;
pub(crate) mod projectiles;
pub(crate) mod query;
mod quick;
pub(crate) mod saturation;
pub(crate) mod search;
pub(crate) mod step;
mod tick;
mod turns;

pub use abilities::{AbilityStatus, Decision, Verdict};
pub use attributes::{Explanation, HeldModifier};
pub use combat::{Hit, HitIntercept};
pub(crate) use query::{evaluate, evaluate_noting};
pub(crate) use tick::tick;

use crate::codec::Pool;
use crate::command::Lineage;
use crate::formula::Formula;
use crate::host::{Game, View};
use crate::num::Num;
use crate::rules::tables::Tables;
use crate::state::rows::Context;
use crate::state::{Draws, State};
use crate::vocabulary::{Tick, TimeSpan};
use query::Query;

/// Write access to a world.
pub(crate) struct Sim<'a> {
    pub rules: &'a Tables,
    pub view: &'a mut View,
    pub scratch: &'a mut Scratch,
    pub game: &'a dyn Game,
    /// [`Game::uses_builtin_space`], asked once.
    builtin_space: bool,
}

/// Working memory. Nothing in it matters after a tick: its lists and pool are kept only to avoid allocating.
#[derive(Clone, Debug, Default)]
pub(crate) struct Scratch {
    in_tick: bool,
    draws: Draws,
    budget: budget::Budget,
    step: step::Scratch,
    follow_ups: follow_ups::Scratch,
    abilities: abilities::Scratch,
    actions: actions::Scratch,
    attributes: attributes::Scratch,
    effects: effects::Scratch,
    entities: entities::Scratch,
    game: game::Scratch,
    movement: movement::Scratch,
    orders: orders::Scratch,
    projectiles: projectiles::Scratch,
    search: search::Scratch,
    turns: turns::Scratch,
    lineages: Pool<Lineage>,
    pub trace: combat::Trace,
    pub saturations: saturation::Saturations,
}

impl Scratch {
    pub(crate) fn reserve(&mut self, steps: usize) {
        self.actions.reserve();
        self.effects.reserve(steps);
        self.step.reserve();
    }
}

impl<'a> Sim<'a> {
    pub(crate) fn new(
        rules: &'a Tables,
        view: &'a mut View,
        scratch: &'a mut Scratch,
        game: &'a dyn Game,
    ) -> Self {
        Self { rules, view, scratch, game, builtin_space: game.uses_builtin_space() }
    }

    #[inline]
    pub(crate) fn state(&self) -> &State {
        &self.view.state
    }

    #[inline]
    pub(crate) fn now(&self) -> Tick {
        self.view.state.tick()
    }

    /// The tick that is `ticks` from now. `NEVER` stays so.
    #[inline]
    pub(crate) fn in_ticks(&self, ticks: Tick) -> Tick {
        self.now().saturating_add(ticks)
    }

    #[inline]
    pub(crate) fn query(&mut self) -> Query<'a, '_> {
        Query::of(self)
    }

    #[inline]
    pub(crate) fn number(&mut self, formula: &Formula, context: &Context) -> Num {
        formula.constant().unwrap_or_else(|| self.query().number(formula, context))
    }

    #[inline]
    pub(crate) fn optional(&mut self, formula: Option<&Formula>, context: &Context) -> Option<Num> {
        formula.map(|formula| self.number(formula, context))
    }

    #[inline]
    pub(crate) fn count(&mut self, formula: Option<&Formula>, context: &Context) -> Option<u32> {
        self.optional(formula, context).map(Num::count)
    }

    /// An absent condition holds.
    #[inline]
    pub(crate) fn holds(&mut self, condition: Option<&Formula>, context: &Context) -> bool {
        self.optional(condition, context).is_none_or(Num::is_true)
    }

    /// A duration, period or lifetime: at least 1 tick, and for ever if it is `"infinite"`.
    #[inline(always)]
    pub(crate) fn duration(&mut self, formula: &Formula, context: &Context) -> TimeSpan {
        match formula.constant() {
            Some(ticks) if ticks == Num::MAX => TimeSpan::FOREVER,
            Some(ticks) if ticks.is_whole() => TimeSpan::whole(ticks.count().max(1)),
            _ => {
                let length = self.number(formula, context);
                self.span(length).at_least_a_tick()
            }
        }
    }

    /// A time, with its fraction of a tick if the edition keeps those.
    #[inline]
    pub(crate) fn span(&self, length: Num) -> TimeSpan {
        TimeSpan::of(length, self.rules.edition.fractional_times)
    }

    /// A speed for each second, as a distance for each tick, to the nearest.
    #[inline]
    pub(crate) fn per_tick(&self, speed: Num) -> Num {
        let (bits, rate) = (speed.to_bits().max(0) as u64, u64::from(self.rules.game.tick_rate));
        Num::from_bits(((bits + rate / 2) / rate) as i64)
    }
}
