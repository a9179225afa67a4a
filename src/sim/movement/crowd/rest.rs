//! When a solid unit has got as far as the others will let it.

use super::{Member, Scratch, patience};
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
        crowd.members[at].holds = true;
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
    let is_stalled = member.stalled >= patience(sim);
    let touched = || crowd.neighbours_of(member).filter(|other| member.touches(other));
    let rests_ahead = || touched().any(|other| other.heading.is_none() && member.has_ahead(other));
    let meets_a_wall =
        !sim.rules.edition.walks_find_ways && stride.deflected && touched().next().is_none();
    stride.blocked |=
        (member.stalled >= 10 * patience(sim) && rests_ahead()) || (is_stalled && meets_a_wall);
    if let Some(path) = sim.state().get::<Path>(stride.unit.index()) {
        let ends_here = path.course == Course::FallsShort && path.corners.len() == 1;
        stride.blocked |=
            ends_here && is_stalled && crowd.is_full(member, path.corners[0], Num::ZERO);
        return false;
    }
    let is_last = walk.passed as usize + 1 == walk.waypoints.len() && !walk.repeats;
    let is_near = member.position.within(target.point, target.short + member.radius * 4.into());
    let occupies = |other: &Member| {
        other.heading.is_none()
            && other
                .position
                .within(target.point, member.radius + other.radius - member.press(other))
    };
    !stride.blocked
        && (touched().any(|other| occupies(other) || (is_near && (is_stalled || !is_last)))
            || (is_stalled && rests_ahead() && crowd.is_full(member, target.point, target.short)))
}

impl Scratch {
    /// Whether those at rest leave it no room anywhere on the line to within `short` of `goal`.
    fn is_full(&self, member: &Member, goal: Point, short: Num) -> bool {
        let (width, length) = (member.radius * 2.into(), member.position.distance(goal));
        let spacing = width.max(length.scaled(Num::ONE, MAX_SPOTS.into()));
        let distances = (0..MAX_SPOTS).map(|spot| short + spacing * spot.into());
        let mut spots = distances.take_while(|&distance| distance + width < length);
        spots.all(|distance| self.is_taken(goal.toward(member.position, distance), width))
    }

    fn is_taken(&self, spot: Point, reach: Num) -> bool {
        let (bounds, mut is_taken) = (Bounds::of(spot).grown(reach), false);
        let may_hold = |centres: Bounds, widest| centres.grown(widest).overlaps(bounds);
        self.tree.each_in(
            bounds.grown(self.tree.widest()),
            TeamFilter::Any,
            Exclusions::NONE,
            may_hold,
            |entry| {
                let other = &self.members[entry.index as usize];
                is_taken |=
                    other.heading.is_none() && entry.position.within(spot, reach + other.radius);
            },
        );
        is_taken
    }
}
