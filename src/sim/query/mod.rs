//! Read access to a world: formulas, roles, relations and places.

mod lineage;
mod reads;
mod space;
mod walls;

pub(crate) use space::Side;
pub(crate) use walls::Passer;

use crate::codec::Pool;
use crate::command::Lineage;
use crate::formula::{EntityRef, Formula, Role};
use crate::host::{Game, View};
use crate::num::Num;
use crate::rules::tables::{Gate, Magnitude, Tables};
use crate::sim::saturation::Saturations;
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
    pub draws: &'s mut Draws,
    /// The world's tick, or the next in a preview.
    pub now: Tick,
    counting_charges: bool,
    saturations: Option<&'s mut Saturations>,
    lineages: Option<&'s mut Pool<Lineage>>,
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
            draws,
            now,
            counting_charges: false,
            saturations: None,
            lineages: None,
        }
    }

    /// Has it note the formulas that saturate.
    #[inline]
    pub(crate) fn noting(self, saturations: &'s mut Saturations) -> Self {
        Self { saturations: Some(saturations), ..self }
    }

    /// Has it take the lineages that it makes from a pool.
    #[inline]
    pub(crate) fn recycling(self, lineages: &'s mut Pool<Lineage>) -> Self {
        Self { lineages: Some(lineages), ..self }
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
    pub(crate) fn who(&self, who: EntityRef, context: &Context) -> Option<Entity> {
        let entity = match who.role {
            Role::Source => context.source?,
            Role::Me => context.me?,
            Role::Target => context.target?,
            Role::Other => context.other?,
            Role::Fixed(entity) => entity,
        };
        Some(
            (0..who.summoners)
                .fold(entity, |entity, _| self.state().summoner(entity).unwrap_or(entity)),
        )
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
