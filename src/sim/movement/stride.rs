//! One unit's walking on one tick: straight, or along its path.

use super::crowd;
use super::target::Target;
use crate::num::{Direction, Num, Point};
use crate::sim::Sim;
use crate::state::rows::{Body, Course, Path};
use crate::vocabulary::Entity;

pub(super) struct Stride {
    pub unit: Entity,
    pub body: Body,
    /// The distance that it may still go.
    pub left: Num,
    /// A wall stopped it, or its path went no further.
    pub blocked: bool,
    /// It slid along a body or a wall, and so is not where it meant to be.
    pub deflected: bool,
}

impl Stride {
    pub(super) fn new(sim: &Sim<'_>, unit: Entity, left: Num) -> Self {
        Self { unit, body: sim.state().body(unit.index()), left, blocked: false, deflected: false }
    }

    /// Stores where it got to. A unit that is turning for a cast keeps its facing.
    pub(super) fn finish(&self, sim: &mut Sim<'_>) {
        let (state, index) = (&mut sim.view.state, self.unit.index());
        match self.body.position {
            Some(position) if state.turning_order(index).is_some() => {
                state.set_position(index, position)
            }
            _ => state.set_body(index, self.body),
        }
    }

    /// Goes straight toward `goal`, and gives whether it got to within `reach` of it.
    pub(super) fn toward(&mut self, sim: &mut Sim<'_>, goal: Point, reach: Num) -> bool {
        let Some(from) = self.body.position else { return true };
        if sim.game.owns_movement() {
            return from.within(goal, reach.max(self.left));
        }
        if from.within(goal, reach) {
            return true;
        }
        if self.left <= Num::ZERO {
            return false;
        }
        let distance = from.distance(goal);
        let needed = distance - reach;
        let arrives = needed.settled() <= self.left.settled();
        let wanted = from.toward_at(goal, distance, if arrives { needed } else { self.left });
        let to = match crowd::step_among_bodies(sim, self.unit, [from, wanted], goal) {
            Some(to) => {
                self.deflected |= to != wanted;
                to
            }
            None => super::short_of_walls(sim, self.unit, from, wanted),
        };
        // Where walks find ways, the next tick finds one round whatever this was.
        self.blocked = to != wanted && !self.deflected && !sim.rules.edition.walks_find_ways;
        self.left =
            if arrives && to == wanted { (self.left - needed).max(Num::ZERO) } else { Num::ZERO };
        super::travel::note_leg(sim, self.unit.index(), from, to);
        self.body = Body {
            position: Some(to),
            facing: Direction::between(from, goal).unwrap_or(self.body.facing),
        };
        arrives && to == wanted
    }

    /// Follows its path, if it has one. Gives whether it is now free to go straight to the target.
    pub(super) fn along_path(&mut self, sim: &mut Sim<'_>, target: Target) -> bool {
        let index = self.unit.index();
        while let Some(path) = sim.state().get::<Path>(index) {
            let (course, is_last) = (path.course, path.corners.len() == 1);
            let Some(&corner) = path.corners.first() else { return course == Course::Given };
            let ends_there = is_last && course == Course::Reaches && corner == target.point;
            let is_within = self.body.position.is_some_and(|at| at.within(corner, target.short));
            let reach = if ends_there && !is_within { target.short } else { Num::ZERO };
            if !self.toward(sim, corner, reach) {
                return false;
            }
            if ends_there {
                sim.view.state.remove::<Path>(index);
            } else if is_last && course == Course::FallsShort {
                self.blocked = true;
                return false;
            } else {
                sim.view.state.update(index, Path::pass_corner);
            }
        }
        true
    }

    /// How far it still has to walk to `goal`.
    pub(super) fn way_left(&self, sim: &Sim<'_>, goal: Point) -> Num {
        let from = self.body.position.unwrap_or(goal);
        let path = sim.state().get::<Path>(self.unit.index());
        path.map_or_else(|| from.distance(goal), |path| path.length_from(from))
    }
}
