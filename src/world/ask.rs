//! Questions about the next tick. None of them changes anything.

use alloc::vec::Vec;

use super::World;
use crate::command::{Command, CommandKind, Order};
use crate::error::Error;
use crate::host::Game;
use crate::sim::query::Query;
use crate::sim::{self, AbilityStatus, Verdict};
use crate::state::Draws;
use crate::vocabulary::Entity;

impl World {
    /// What the next tick would make of an order, were it the last one taken.
    ///
    /// It sees what comes first on that tick: cooldowns that end, casts that advance, and what is
    /// already queued. It does not see the game's systems.
    ///
    /// When one of those things could touch the caster or a target, it tries them out: on a copy of
    /// a world of up to 128 entities, and otherwise on an excerpt. That holds the two, whoever is
    /// about to act on them, and whom those name, up to about 100 in all. An excerpt cannot foresee
    /// what reaches further: a selector in an intercept's `do`, a `calc` or other answer of the
    /// game's that reads the same tick's changes, or a limit that the rest of the world uses up.
    /// It also takes in whom each selector that the rules' formulas read would find, so one that
    /// searches the whole world makes it slow.
    /// A large world is copied only while a [compiled](crate::Action::compile) action is queued
    /// that comes ahead of the orders, since that can name anyone.
    ///
    /// # Errors
    /// As for [`submit`](Self::submit) and [`step`](Self::step), or [`Error::Meaningless`] for an
    /// action, which has no verdict.
    pub fn preview(&self, order: impl Into<Command>) -> Result<Verdict, Error> {
        self.preview_with(order, &())
    }

    /// [`preview`](Self::preview), with the game's answers.
    ///
    /// # Errors
    /// As for [`preview`](Self::preview).
    pub fn preview_with(
        &self,
        order: impl Into<Command>,
        game: &impl Game,
    ) -> Result<Verdict, Error> {
        let CommandKind::Order { order, player } = order.into().kind else {
            return Err(Error::Meaningless("only an order can be previewed"));
        };
        self.check_next_tick(game)?;
        order.check(self.rules.tables())?;
        Ok(sim::abilities::preview(&self.view, game, &order, player))
    }

    /// What an action bar draws for each ability that a unit holds, by name.
    ///
    /// Each verdict is a preview of the host's order with no target, less the reasons about targets.
    ///
    /// # Errors
    /// [`Error::NoSuchEntity`], or as for [`step`](Self::step).
    pub fn action_bar(&self, unit: Entity) -> Result<Vec<AbilityStatus>, Error> {
        self.action_bar_with(unit, &())
    }

    /// [`action_bar`](Self::action_bar), with the game's answers.
    ///
    /// # Errors
    /// As for [`action_bar`](Self::action_bar).
    pub fn action_bar_with(
        &self,
        unit: Entity,
        game: &impl Game,
    ) -> Result<Vec<AbilityStatus>, Error> {
        self.check_next_tick(game)?;
        if !self.exists(unit) {
            return Err(Error::NoSuchEntity(unit));
        }
        Ok(sim::abilities::action_bar(&self.view, game, unit))
    }

    /// Whether `target` passes `game.visible_when` for `looker`. All but enemies do, and no stale
    /// handle does.
    ///
    /// # Errors
    /// As for [`step`](Self::step).
    pub fn is_visible(&self, looker: Entity, target: Entity) -> Result<bool, Error> {
        self.is_visible_with(looker, target, &())
    }

    /// [`is_visible`](Self::is_visible), with the game's answers.
    ///
    /// # Errors
    /// As for [`step`](Self::step).
    pub fn is_visible_with(
        &self,
        looker: Entity,
        target: Entity,
        game: &impl Game,
    ) -> Result<bool, Error> {
        self.check_next_tick(game)?;
        let draws = &mut Draws::default();
        let mut query = Query::new(self.rules.tables(), &self.view, game, draws, self.tick());
        Ok(self.exists(looker) && self.exists(target) && query.is_visible(looker, target))
    }

    /// The order that a unit's `bot` would give on the state as it is, whether or not the bot is
    /// driving. A peer can switch its units' bots off and send these as a player's orders.
    ///
    /// # Errors
    /// As for [`step`](Self::step).
    pub fn bot_order(&self, unit: Entity) -> Result<Option<Order>, Error> {
        self.bot_order_with(unit, &())
    }

    /// [`bot_order`](Self::bot_order), with the game's answers.
    ///
    /// # Errors
    /// As for [`step`](Self::step).
    pub fn bot_order_with(&self, unit: Entity, game: &impl Game) -> Result<Option<Order>, Error> {
        self.check_next_tick(game)?;
        Ok(sim::abilities::bot_order(&self.view, game, unit))
    }
}
