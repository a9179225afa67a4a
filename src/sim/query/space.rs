//! Relations, distance, sight and places. The game may answer the first three itself.

use super::{Passer, Query};
use crate::host::{Game, Site, Stance};
use crate::num::{Direction, Num, Point};
use crate::rules::tables::{Blocks, Place, Relation};
use crate::state::State;
use crate::state::rows::Context;
use crate::vocabulary::{Entity, Team};

/// Whom a relation is judged from.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Side {
    /// `None` if it is absent or gone.
    pub entity: Option<Entity>,
    pub team: Team,
}

impl Side {
    #[inline]
    pub(crate) fn of(state: &State, entity: Option<Entity>) -> Self {
        match entity.and_then(|entity| state.identity(entity)) {
            Some(identity) => Self { entity, team: identity.team },
            None => {
                let owner = entity.and_then(|gone| state.owner(gone));
                Self { entity: None, team: owner.map_or(0, |(team, _)| team) }
            }
        }
    }

    #[inline]
    pub(crate) fn stance_by_team(self, theirs: Team) -> Stance {
        match (self.team, theirs) {
            (0, _) | (_, 0) => Stance::Neutral,
            (ours, theirs) if ours == theirs => Stance::Ally,
            _ => Stance::Enemy,
        }
    }
}

impl Query<'_, '_> {
    /// The game, if it may have its own distance and stance.
    #[inline(always)]
    fn own_space(&self) -> Option<&dyn Game> {
        (!self.builtin_space).then_some(self.game)
    }

    #[inline(always)]
    fn supplied_distance(&self, from: Site, to: Site) -> Option<Num> {
        self.own_space()?.distance(from, to, self.view)
    }

    #[inline]
    pub(crate) fn relates(&self, side: Side, entity: Entity, relation: Relation) -> bool {
        match relation {
            Relation::Any => true,
            Relation::Others => side.entity != Some(entity),
            Relation::Ally => self.stance(side, entity) == Stance::Ally,
            Relation::Enemy => self.stance(side, entity) == Stance::Enemy,
        }
    }

    #[inline]
    fn stance(&self, side: Side, entity: Entity) -> Stance {
        if side.entity == Some(entity) {
            return Stance::Ally;
        }
        let supplied =
            side.entity.and_then(|from| self.own_space()?.stance(from, entity, self.view));
        supplied.unwrap_or_else(|| side.stance_by_team(Side::of(self.state(), Some(entity)).team))
    }

    /// `None` for a stale handle.
    #[inline]
    pub(crate) fn site(&self, entity: Entity) -> Option<Site> {
        let index = self.state().index_of(entity)?;
        Some(Site { entity: Some(entity), position: self.state().body(index).position })
    }

    /// `None` where either has no position.
    #[inline]
    pub(crate) fn distance(&self, from: Site, to: Site) -> Option<Num> {
        self.supplied_distance(from, to).or_else(|| Some(from.position?.distance(to.position?)))
    }

    /// How much of a distance from this site is inside its body, if ranges are between edges.
    #[inline]
    pub(crate) fn edge(&self, site: Site) -> Num {
        site.entity
            .filter(|_| self.rules.game.measures_edges)
            .map_or(Num::ZERO, |entity| self.state().radius(entity.index()))
    }

    /// The distance that ranges are compared with.
    #[inline]
    pub(crate) fn gap(&self, from: Site, to: Site) -> Option<Num> {
        let distance = self.distance(from, to)?;
        Some(if self.rules.game.measures_edges {
            (distance - self.edge(from) - self.edge(to)).max(Num::ZERO)
        } else {
            distance
        })
    }

    /// Range is not tested where either has no position.
    #[inline(always)]
    pub(crate) fn in_range(&self, from: Site, to: Site, range: Num) -> bool {
        let range = match self.rules.game.measures_edges {
            true => range + self.edge(from) + self.edge(to),
            false => range,
        };
        match self.supplied_distance(from, to) {
            Some(distance) => distance.settled() <= range.settled(),
            None => from.position.zip(to.position).is_none_or(|(from, to)| from.within(to, range)),
        }
    }

    /// Sight is not tested where either has no position.
    pub(crate) fn sees(&self, from: Site, to: Site) -> bool {
        self.game.sees(from, to, self.view).unwrap_or_else(|| match (from.position, to.position) {
            (Some(start), Some(end)) => {
                let side = Side::of(self.state(), from.entity);
                !self.is_walled(Passer { what: Blocks::Sight, side, toward: to.entity }, start, end)
            }
            _ => true,
        })
    }

    /// `None` if its role is absent or gone, or there is no point.
    pub(crate) fn place(&mut self, place: &Place, context: &Context) -> Option<Site> {
        match place {
            Place::Entity(who) => self.site(self.who(who, context)?),
            Place::Point => context.point.map(Site::from),
            Place::Coordinates(parts) => {
                let (x, y) = (self.number(&parts[0], context), self.number(&parts[1], context));
                Some(Point { x, y }.clamped().into())
            }
            Place::Offset { at, toward, distance, angle } => {
                let start = self.place(at, context)?;
                let goal = toward.as_ref().and_then(|toward| self.point(toward, context));
                let (origin, line) = (start.position?, self.aim(start, goal, context));
                let as_far_as_goal = || goal.map_or(Num::ZERO, |goal| origin.distance(goal));
                let distance =
                    self.optional(distance.as_ref(), context).unwrap_or_else(as_far_as_goal);
                let turn = self.optional(angle.as_ref(), context).map(Direction::from_degrees);
                Some(origin.offset(turn.map_or(line, |turn| line.rotated(turn)), distance).into())
            }
        }
    }

    pub(crate) fn point(&mut self, place: &Place, context: &Context) -> Option<Point> {
        self.place(place, context)?.position
    }

    /// The line from `start` to `goal`. Failing that, its facing, or else the source's.
    pub(crate) fn aim(&self, start: Site, goal: Option<Point>, context: &Context) -> Direction {
        let line = start.position.zip(goal).and_then(|(from, to)| Direction::between(from, to));
        line.unwrap_or_else(|| {
            let index =
                start.entity.or(context.source).and_then(|entity| self.state().index_of(entity));
            index.map_or_else(Direction::default, |index| self.state().body(index).facing)
        })
    }

    /// The turn from an entity's facing to a point: above -180, and up to 180.
    pub(crate) fn bearing(&self, index: u32, to: Point) -> Option<Num> {
        let body = self.state().body(index);
        let turn =
            Direction::between(body.position?, to)?.rotated(body.facing.mirrored()).degrees();
        Some(if turn > 180.into() { turn - 360.into() } else { turn })
    }

    /// Where `entity` is, or else the context's point.
    pub(crate) fn position_or_point(
        &self,
        entity: Option<Entity>,
        context: &Context,
    ) -> Option<Point> {
        entity.and_then(|entity| self.state().position(entity)).or(context.point)
    }
}
