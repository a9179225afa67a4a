//! When a solid unit has got as far as the others will let it.

use super::{Ground, Member, Scratch, patience};
use crate::num::{Num, Point};
use crate::sim::Sim;
use crate::sim::movement::stride::Stride;
use crate::sim::movement::target::{Target, target_of};
use crate::space::{Bounds, Exclusions, TeamFilter};
use crate::state::rows::{Course, Path, Progress, Walk};
use crate::vocabulary::Entity;

/// How many spots on the way to its goal a unit looks at for room.
const MAX_SPOTS: i32 = 64;

#[inline]
pub(in crate::sim::movement) fn hold_ground(sim: &mut Sim<'_>, unit: Entity) {
    let crowd = &mut sim.scratch.movement.crowd;
    if let Some(at) = crowd.place_of(unit) {
        crowd.members[at].ground = Ground::Held;
    }
}

/// Headway is getting nearer than before by an eighth of a second's walk.
#[inline]
pub(in crate::sim::movement) fn note_progress(
    sim: &mut Sim<'_>,
    walk: &Walk,
    stride: &Stride,
    step: Num,
) -> Option<()> {
    let (unit, index) = (stride.unit, stride.unit.index());
    sim.scratch.movement.crowd.place_of(unit)?;
    let goal = target_of(&sim.query(), unit, walk)?.point;
    let left = stride.way_left(sim, goal);
    let headway = sim.state().speed(index).scaled(Num::ONE, 8.into());
    let is_stalled = sim.state().get::<Progress>(index).is_some_and(|progress| {
        // A way that has grown much longer is a new one.
        step > Num::ZERO
            && progress.least - headway < left
            && left < progress.least + headway * 3.into()
    });
    let since = sim.now();
    (!is_stalled).then(|| sim.view.state.put(index, Progress { least: left, since }))
}

/// Whether others occupy its waypoint, and it is beside them. If they keep it from getting anywhere
/// for five seconds, its stride is blocked.
#[inline]
pub(in crate::sim::movement) fn is_beside(
    sim: &Sim<'_>,
    stride: &mut Stride,
    walk: &Walk,
    target: Target,
) -> bool {
    let crowd = &sim.scratch.movement.crowd;
    let Some(member) = crowd.place_of(stride.unit).map(|at| &crowd.members[at]) else {
        return false;
    };
    let path = sim.state().get::<Path>(stride.unit.index());
    let touched = || crowd.neighbours_of(member).filter(|other| member.touches(other));
    let is_stalled = member.stalled >= patience(sim);
    let is_kept_out =
        is_stalled && touched().any(|it| it.heading.is_none() && member.has_ahead(it));
    let gives_up = is_kept_out && member.stalled >= 10 * patience(sim);
    let is_full = |goal: Point, short: Num| {
        // Looking costs as much as the crowd is large, so it does not look on every tick.
        let looks = is_kept_out && member.stalled.is_multiple_of(patience(sim));
        (looks && crowd.is_packed(member, goal, short))
            || (gives_up && crowd.is_lined(member, goal, short))
    };
    let is_last = walk.passed as usize + 1 == walk.waypoints.len() && !walk.repeats;
    let is_near = member.position.within(target.point, target.short + member.radius * 4.into());
    let occupies = |other: &Member| {
        let radii = member.radius + other.radius - member.press(other);
        other.heading.is_none() && other.position.within(target.point, radii)
    };
    let is_beside = path.is_none()
        && (touched().any(|other| occupies(other) || (is_near && (is_stalled || !is_last)))
            || is_full(target.point, target.short));
    let end = path.filter(|path| path.course == Course::FallsShort && path.corners.len() == 1);
    // In edition 1 a wall ends a move.
    let meets_a_wall = !sim.rules.edition.walks_find_ways
        && is_stalled
        && stride.deflected
        && touched().next().is_none();
    stride.blocked |= !is_beside
        && (gives_up
            || meets_a_wall
            || end.is_some_and(|path| is_full(path.corners[0], Num::ZERO)));
    is_beside
}

impl Scratch {
    /// Whether those at rest cover most of the ground that is nearer to `goal` than it is, beyond `short`.
    fn is_packed(&self, member: &Member, goal: Point, short: Num) -> bool {
        let (distance, mut covered) = (member.position.distance(goal), 0);
        let square = |length: Num| length.wide().pow(2);
        self.each_at_rest(goal, distance, |other, at| {
            covered += if at.within(goal, distance) { square(other.radius) } else { 0 };
        });
        5 * covered >= 3 * (square(distance) - square(short))
    }

    /// Whether they leave it no room anywhere on the line to within `short` of `goal`.
    fn is_lined(&self, member: &Member, goal: Point, short: Num) -> bool {
        let (width, length) = (member.radius * 2.into(), member.position.distance(goal));
        let spacing = width.max(length.scaled(Num::ONE, MAX_SPOTS.into()));
        let distances = (0..MAX_SPOTS).map(|spot| short + spacing * spot.into());
        let mut spots = distances.take_while(|&distance| distance + width < length);
        spots.all(|distance| self.is_taken(goal.toward(member.position, distance), width))
    }

    fn is_taken(&self, spot: Point, reach: Num) -> bool {
        let mut is_taken = false;
        self.each_at_rest(spot, reach, |other, at| {
            is_taken |= at.within(spot, reach + other.radius)
        });
        is_taken
    }

    /// Visits, in no order, each who is not walking and may be within `reach`, with its position.
    fn each_at_rest(&self, centre: Point, reach: Num, mut visit: impl FnMut(&Member, Point)) {
        let bounds = Bounds::of(centre).grown(reach);
        let may_hold = |centres: Bounds, widest| centres.grown(widest).overlaps(bounds);
        self.tree.each_in(
            bounds.grown(self.tree.widest()),
            TeamFilter::Any,
            Exclusions::NONE,
            may_hold,
            |entry| {
                let other = &self.members[entry.index as usize];
                if other.heading.is_none() {
                    visit(other, entry.position);
                }
            },
        );
    }
}
