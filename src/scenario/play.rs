//! One run of a scenario, and how it ends.

use alloc::vec::Vec;

use super::{Failure, Scenario};
use crate::checker::{Check, CheckError, Checker};
use crate::error::Error;
use crate::formula::Formula;
use crate::host::{Game, View};
use crate::sim::evaluate;
use crate::vocabulary::{Team, Tick};
use crate::world::World;

/// A run of a [`Scenario`]. It goes on past expectations that fail, and gathers them.
#[derive(Debug)]
pub struct Play<'a, G = ()> {
    scenario: &'a Scenario,
    checker: Checker<G>,
    failures: Vec<Failure>,
    outcome: Option<Outcome>,
}

impl<'a, G: Game + Clone> Play<'a, G> {
    pub(super) fn new(
        scenario: &'a Scenario,
        seed: u64,
        game: G,
        checks: &[Check],
    ) -> Result<Self, Error> {
        let mut checker =
            Checker::with_checks(scenario.world_with(seed, &game)?, game.clone(), checks);
        if checks.contains(&Check::Peer) {
            checker = checker.with_peer(scenario.world_with(seed, &game)?, game);
        }
        let mut play = Self { scenario, checker, failures: Vec::new(), outcome: None };
        play.check_tick();
        Ok(play)
    }

    /// Runs the next tick and checks its expectations. Gives `false`, and does nothing, if the run
    /// is over.
    ///
    /// # Errors
    /// As for [`Checker::step`].
    pub fn step(&mut self) -> Result<bool, CheckError> {
        if self.outcome.is_some() {
            return Ok(false);
        }
        let stepped = self.checker.step(self.scenario.commands(self.world().tick() + 1));
        self.check_tick();
        stepped.map(|()| true)
    }

    /// Runs all the ticks that are left.
    ///
    /// # Errors
    /// As for [`step`](Self::step).
    pub fn finish(&mut self) -> Result<Outcome, CheckError> {
        loop {
            match self.outcome {
                Some(outcome) => return Ok(outcome),
                None => self.step()?,
            };
        }
    }

    fn check_tick(&mut self) {
        let (world, game) = (self.checker.world(), self.checker.game());
        self.outcome = self.scenario.outcome_with(world, game);
        self.failures.extend(self.scenario.failures(world, game, self.outcome.is_some()));
    }

    /// The world, after the tick just run.
    pub fn world(&self) -> &World {
        self.checker.world()
    }

    /// The game.
    pub fn game(&self) -> &G {
        self.checker.game()
    }

    /// The expectations that have failed so far, in order of tick and line.
    pub fn failures(&self) -> &[Failure] {
        &self.failures
    }

    /// How it ended, once it has.
    pub fn outcome(&self) -> Option<Outcome> {
        self.outcome
    }
}

/// How a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Outcome {
    /// The last tick that ran.
    pub tick: Tick,
    /// Whether its `until` ended it, rather than its `ticks` running out.
    pub decided: bool,
    /// If it was decided, the only team that has anyone alive. Summons and neutrals do not count.
    pub winner: Option<Team>,
}

impl Outcome {
    pub(super) fn of(world: &View, decided: bool) -> Self {
        let winner = fighting_teams(world).next().filter(|_| decided && is_one_team_left(world));
        Self { tick: world.tick(), decided, winner }
    }
}

/// What ends a run early.
#[derive(Clone, Debug)]
pub(super) enum Until {
    OneTeamLeft,
    Formula(Formula),
}

impl Until {
    pub(super) fn holds(&self, world: &View, game: &impl Game) -> bool {
        match self {
            Self::OneTeamLeft => is_one_team_left(world),
            Self::Formula(formula) => evaluate(formula, world, game).is_true(),
        }
    }
}

/// The team of each living unit, without summons and neutrals.
fn fighting_teams(world: &View) -> impl Iterator<Item = Team> {
    let fighters =
        world.entities().filter(|&it| world.is_alive(it) && world.summoner(it).is_none());
    fighters.filter_map(|it| world.team(it)).filter(|&team| team != 0)
}

/// With nobody left it holds too, and the run is a draw.
fn is_one_team_left(world: &View) -> bool {
    let mut teams = fighting_teams(world);
    teams.next().is_none_or(|first| teams.all(|team| team == first))
}
