//! Read access to a world: formulas, roles, relations and places.

mod gather;
mod lineage;
mod reads;
mod space;
mod walls;

pub(crate) use space::Side;
pub(crate) use walls::Passer;

use crate::codec::Pool;
use crate::command::Lineage;
use crate::formula::{EntityRef, Formula, Hop, Role};
use crate::host::{Game, View};
use crate::num::Num;
use crate::rules::tables::{Gate, Magnitude, Relation, Tables};
use crate::sim::saturation::Saturations;
use crate::sim::{Sim, search};
use crate::state::rows::Context;
use crate::state::{Draws, State};
use crate::vocabulary::{Entity, Reason, Reasons, Tick};

/// The value of a formula that has no roles, on the tick just run.
pub(crate) fn evaluate(formula: &Formula, view: &View, game: &dyn Game) -> Num {
    evaluate_noting(formula, view, game, &mut Saturations::default())
}

/// The same, with a note in `saturations` if it saturates.
pub(crate) fn evaluate_noting(
    formula: &Formula,
    view: &View,
    game: &dyn Game,
    saturations: &mut Saturations,
) -> Num {
    let mut draws = Draws::new(view.seed(), view.tick());
    let query = Query::new(view.rules().tables(), view, game, &mut draws, view.tick());
    query.noting(saturations).number(formula, &Context::new(None, None, None, Default::default()))
}

/// Read access to a world. It can only draw.
pub(crate) struct Query<'r, 's> {
    pub rules: &'r Tables,
    pub view: &'s View,
    pub game: &'s dyn Game,
    /// [`Game::uses_builtin_space`], asked once.
    pub builtin_space: bool,
    pub draws: &'s mut Draws,
    /// The world's tick, or the next in a preview.
    pub now: Tick,
    counting_charges: bool,
    saturations: Option<&'s mut Saturations>,
    lineages: Option<&'s mut Pool<Lineage>>,
    pub(super) search: Option<&'s mut search::Scratch>,
    /// In place of the tick's, for a search that must not count against that.
    own_candidates: Option<search::Candidates>,
}

impl<'r, 's> Query<'r, 's> {
    #[inline]
    pub(crate) fn new(
        rules: &'r Tables,
        view: &'s View,
        game: &'s dyn Game,
        draws: &'s mut Draws,
        now: Tick,
    ) -> Self {
        Self {
            rules,
            view,
            game,
            builtin_space: game.uses_builtin_space(),
            draws,
            now,
            counting_charges: false,
            saturations: None,
            lineages: None,
            search: None,
            own_candidates: None,
        }
    }

    /// One that works in the tick's scratch, and whose selectors count against the tick's limit.
    #[inline]
    pub(super) fn of(sim: &'s mut Sim<'r>) -> Self {
        Self {
            rules: sim.rules,
            now: sim.view.state.tick(),
            view: sim.view,
            game: sim.game,
            builtin_space: sim.builtin_space,
            draws: &mut sim.scratch.draws,
            counting_charges: false,
            saturations: Some(&mut sim.scratch.saturations),
            lineages: Some(&mut sim.scratch.lineages),
            search: Some(&mut sim.scratch.search),
            own_candidates: None,
        }
    }

    /// Has it draw from these instead.
    #[inline]
    pub(super) fn drawing(self, draws: &'s mut Draws) -> Self {
        Self { draws, ..self }
    }

    /// Has it note the formulas that saturate.
    #[inline]
    pub(crate) fn noting(self, saturations: &'s mut Saturations) -> Self {
        Self { saturations: Some(saturations), ..self }
    }

    #[inline]
    pub(crate) fn state(&self) -> &'s State {
        &self.view.state
    }

    #[inline]
    pub(crate) fn optional(&mut self, formula: Option<&Formula>, context: &Context) -> Option<Num> {
        formula.map(|formula| self.number(formula, context))
    }

    #[inline]
    pub(crate) fn magnitude(&mut self, magnitude: &Magnitude, context: &Context) -> Num {
        match magnitude {
            Magnitude::Constant(value) => *value,
            Magnitude::Captured { formula, .. } => self.number(formula, context),
        }
    }

    /// An absent condition holds.
    #[inline]
    pub(crate) fn holds(&mut self, condition: Option<&Formula>, context: &Context) -> bool {
        self.optional(condition, context).is_none_or(Num::is_true)
    }

    /// Only an enemy can be hidden, by `game.visible_when`.
    #[inline]
    pub(crate) fn is_visible(&mut self, looker: Entity, target: Entity) -> bool {
        self.rules.game.visible_when.as_ref().is_none_or(|when| {
            let context =
                Context::new(Some(looker), Some(looker), Some(target), Default::default());
            !self.relates(Side::of(self.state(), Some(looker)), target, Relation::Enemy)
                || self.number(when, &context).is_true()
        })
    }

    /// Whether a condition holds with `target` as the target.
    #[inline]
    pub(crate) fn holds_for(
        &mut self,
        condition: Option<&Formula>,
        context: &Context,
        target: Entity,
    ) -> bool {
        condition.is_none() || self.holds(condition, &context.aimed_at(target))
    }

    /// The entity in a role. It may be stale.
    #[inline]
    pub(crate) fn who(&self, who: &EntityRef, context: &Context) -> Option<Entity> {
        let entity = match who.role {
            Role::Source => context.source?,
            Role::Me => context.me?,
            Role::Target => context.target?,
            Role::Other => context.other?,
            Role::Fixed(entity) => entity,
        };
        match who.hops() {
            [] => Some(entity),
            hops => self.follow(entity, hops),
        }
    }

    #[inline(never)]
    fn follow(&self, entity: Entity, hops: &[Hop]) -> Option<Entity> {
        let state = self.state();
        hops.iter().try_fold(entity, |entity, hop| match *hop {
            Hop::Summoner => state.summoner(entity).or(Some(entity)),
            Hop::AttachedTo => state.host_of(entity),
            Hop::Linked(name) => state.linked(entity, name),
        })
    }

    /// What a gate's tags have against the entity at `index`.
    #[inline]
    pub(crate) fn tag_objections(&self, gate: &Gate, index: u32) -> Reasons {
        let mut reasons = Reasons::NONE;
        reasons.add_if(self.state().has_any(index, &gate.blocked_by), Reason::Blocked);
        reasons.add_if(!self.state().has_all(index, &gate.requires), Reason::MissingTag);
        reasons
    }
}
