//! Which walls are in whose way: the world's, and the units that are walls.

use alloc::vec::Vec;

use super::{Query, Side};
use crate::host::Stance;
use crate::num::{Num, Point};
use crate::rules::tables::{Blocks, Relation};
use crate::space::{Contact, Deflection, Wall, slide, stop_short_of};
use crate::vocabulary::Entity;

/// The least that a sliding body keeps from a wall. A mesh allows a little less.
const LEAST_CLEARANCE: Num = Num::ratio(1, 10_000);

/// Something on its way from one place to another.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Passer {
    pub what: Blocks,
    /// Who walks, looks or shot.
    pub side: Side,
    /// Whom it is bound for, whose own wall is no shield.
    pub toward: Option<Entity>,
}

impl Query<'_, '_> {
    #[inline]
    pub(crate) fn walker(&self, unit: Entity) -> Passer {
        Passer { what: Blocks::Walk, side: Side::of(self.state(), Some(unit)), toward: None }
    }

    /// The wall that the unit at `index` is for a passer, if it is one.
    fn wall_for(&self, index: u32, passer: Passer) -> Option<Wall> {
        let (wall, kind) = self.state().unit_wall(index, passer.what)?;
        let (unit, side) = (self.state().entity_at(index), passer.side);
        let owner = Side::of(self.state(), unit);
        let relates = match (side.entity, kind.relation) {
            (Some(entity), relation) => self.relates(owner, entity, relation),
            (None, Relation::Any | Relation::Others) => true,
            (None, Relation::Ally) => owner.stance_by_team(side.team) == Stance::Ally,
            (None, Relation::Enemy) => owner.stance_by_team(side.team) == Stance::Enemy,
        };
        (relates && unit != side.entity && unit != passer.toward).then_some(wall)
    }

    /// Adds, in entity order, those of `walls` that are walls for some walkers, but not for this one.
    pub(crate) fn list_passable(&self, walker: Passer, walls: &[u32], out: &mut Vec<u32>) {
        out.extend(walls.iter().filter(|&&index| self.wall_for(index, walker).is_none()));
    }

    /// The soonest that any wall is met, as a share of the way, and which unit it is.
    #[inline]
    pub(crate) fn first_wall(
        &self,
        passer: Passer,
        from: Point,
        to: Point,
    ) -> Option<(u64, Option<u32>)> {
        let terrain = self.state().walls().and_then(|walls| walls.first_crossing(from, to));
        let mut first = terrain.map(|(share, _)| (share, None));
        self.state().each_blocker_near([from, to], Num::ZERO, |index, _| {
            let share = self.wall_for(index, passer).and_then(|wall| wall.crossed_by(from, to));
            first = first.into_iter().chain(share.map(|share| (share, Some(index)))).min();
        });
        first
    }

    #[inline]
    pub(crate) fn is_walled(&self, passer: Passer, from: Point, to: Point) -> bool {
        match self.state().has_blockers() {
            true => self.first_wall(passer, from, to).is_some(),
            false => self.state().walls().is_some_and(|walls| walls.blocks(from, to)),
        }
    }

    /// How far toward `to` the walls let a point go.
    #[inline]
    pub(crate) fn short_of_walls(&self, passer: Passer, from: Point, to: Point) -> Point {
        let Some((share, _)) = self.first_wall(passer, from, to) else { return to };
        stop_short_of(from, to, share, |stop| self.is_walled(passer, from, stop))
    }

    /// What a body first meets, of the walls and the bodies that never give way.
    pub(crate) fn first_contact(
        &self,
        walker: Passer,
        radius: Num,
        from: Point,
        to: Point,
    ) -> Option<Contact> {
        let (radius, mut first) = (radius.max(LEAST_CLEARANCE), None);
        let mut meet = |contact: Option<Contact>| first = first.into_iter().chain(contact).min();
        let with_wall = |wall: Wall| Contact::with_segment(from, to, [wall.from, wall.to], radius);
        if let Some(walls) = self.state().walls() {
            walls.each_near([from, to], radius, |wall| meet(with_wall(wall)));
        }
        self.state().each_blocker_near([from, to], radius, |index, row| {
            meet(self.wall_for(index, walker).and_then(with_wall));
            meet(row.body.and_then(|body| Contact::with_circle(from, to, row.at, radius + body)));
        });
        first
    }

    /// Moves a body along whatever it meets: walls, fixed bodies, and what `other` finds.
    pub(crate) fn slide(
        &self,
        unit: Entity,
        [from, wanted]: [Point; 2],
        deflection: Deflection,
        mut other: impl FnMut(Point, Point) -> Option<Contact>,
    ) -> Point {
        let (walker, radius) = (self.walker(unit), self.state().radius(unit.index()));
        let to = slide(from, wanted, deflection, |from, to| {
            self.first_contact(walker, radius, from, to).into_iter().chain(other(from, to)).min()
        });
        // This test is exact, so no rounding and no bend in the slide can take it across a wall.
        self.short_of_walls(walker, from, to)
    }
}
