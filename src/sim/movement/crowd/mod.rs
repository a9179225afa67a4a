//! Solid units that can move.
//!
//! They walk one at a time, whoever is in front first, and each slides round the others, into whom
//! it may press a little. Then all that overlap are pushed apart together. So a crowd can shove its
//! way through a door, and yet is never crushed.

mod rest;
mod separate;
mod step;

use alloc::vec::Vec;
use core::cell::Cell;
use core::ops::Range;

pub(super) use rest::{hold_ground, is_beside, note_progress};
pub(super) use separate::separate;
pub(super) use step::step_among_bodies;

use super::walk;
use crate::num::{Num, Point, Vector};
use crate::sim::Sim;
use crate::sim::movement::list_index::ListIndex;
use crate::space::{Bounds, Entry, Exclusions, Nearest, SpatialIndex, TeamFilter};
use crate::state::rows::{Blocker, BotState, Cast, Goal, Progress, WaitingOrder, Walk};
use crate::vocabulary::{Entity, Tick};

/// How many others a body heeds. It bounds the work when many are put down on one spot.
const MAX_NEIGHBOURS: usize = 24;

#[derive(Clone, Debug, Default)]
pub(super) struct Scratch {
    /// In entity order. Everything else names one by its place here.
    members: Vec<Member>,
    places: ListIndex,
    neighbours: Vec<u32>,
    tree: SpatialIndex,
    /// The solid units whose walks wait for [`walk_in_turn`], and whether each was pushed.
    pub walkers: Vec<(Entity, bool)>,
    stack: Vec<u32>,
    pushes: Vec<Vector>,
    /// Those that could not be pushed all the way, with what was left of the push.
    pinned: Vec<(usize, Vector)>,
}

#[derive(Clone, Debug)]
struct Member {
    unit: Entity,
    position: Point,
    radius: Num,
    mass: Num,
    /// How far beyond its body it may get on this tick, as far as neighbours go.
    margin: Num,
    /// Where it means to walk, if it does.
    heading: Option<Vector>,
    /// For how long it has made no headway.
    stalled: Tick,
    pursues: bool,
    ground: Ground,
    turn: Turn,
    neighbours: Range<usize>,
}

/// What a member's place means to a pursuer behind it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Ground {
    /// It is passing through, or idle.
    Open,
    /// It waits behind others.
    Queued,
    /// It is where it wants to be.
    Held,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Turn {
    Due {
        pushed: bool,
    },
    /// Those in front of it are going first.
    Yielding {
        pushed: bool,
    },
    Over,
}

impl Scratch {
    #[inline]
    fn place_of(&self, unit: Entity) -> Option<usize> {
        self.places.find(unit, &self.members, |member| member.unit)
    }

    fn neighbours_of(&self, member: &Member) -> impl Iterator<Item = &Member> {
        self.neighbours[member.neighbours.clone()].iter().map(|&at| &self.members[at as usize])
    }

    /// Lists each one's neighbours in entity order, so that the tree's own order cannot matter.
    fn find_neighbours(&mut self) {
        self.places.fill(&self.members, |member| member.unit);
        for (at, member) in (0..).zip(&self.members) {
            let radius = member.radius + member.margin;
            self.tree.insert(Entry { position: member.position, radius, index: at, team: 0 });
        }
        for (at, member) in (0..).zip(&mut self.members) {
            let first = self.neighbours.len();
            list_near(&self.tree, at, member, &mut self.neighbours);
            member.neighbours = first..self.neighbours.len();
            self.neighbours[first..].sort_unstable();
        }
    }

    fn clear(&mut self) {
        self.members.clear();
        self.neighbours.clear();
        self.pinned.clear();
        self.tree.clear();
    }
}

fn list_near(tree: &SpatialIndex, at: u32, member: &Member, out: &mut Vec<u32>) {
    let (first, centre, reach) = (out.len(), member.position, member.radius + member.margin);
    let (bounds, count) = (Bounds::of(centre).grown(reach), Cell::new(0));
    let may_hold = |centres: Bounds, widest| {
        count.get() <= MAX_NEIGHBOURS && centres.grown(widest).overlaps(bounds)
    };
    tree.each_in(
        bounds.grown(tree.widest()),
        TeamFilter::Any,
        Exclusions::NONE,
        may_hold,
        |other| {
            if other.index != at && centre.within(other.position, reach + other.radius) {
                out.push(other.index);
                count.set(count.get() + 1);
            }
        },
    );
    if count.get() > MAX_NEIGHBOURS {
        let limit = (reach + tree.widest()).settled();
        let search = Nearest { centre, edge: None, limit, teams: TeamFilter::Any };
        let mut nearest = Default::default();
        tree.nearest(&search, Exclusions::NONE, None, MAX_NEIGHBOURS, &mut nearest);
        out.truncate(first);
        out.extend(nearest.iter().map(|found| found.1).filter(|&other| other != at));
    }
}

fn member_at(sim: &Sim<'_>, index: u32) -> Option<Member> {
    let state = sim.state();
    let unit = state.entity_at(index).filter(|&unit| state.is_solid(unit))?;
    state.get::<Blocker>(index).is_none_or(|blocker| blocker.body.is_none()).then_some(())?;
    let (kind, position, walk) =
        (state.unit(index)?, state.body(index).position?, state.get::<Walk>(index));
    let heading = walk.and_then(|_| sim.view.destination(unit)).map(|to| position.to(to));
    let step = heading.map_or(Num::ZERO, |_| sim.per_tick(state.speed(index)));
    let is_busy = || {
        state.get::<Cast>(index).is_some()
            || state.get::<WaitingOrder>(index).is_some()
            || state.get::<BotState>(index).is_some()
    };
    Some(Member {
        unit,
        position,
        radius: kind.radius,
        mass: kind.mass,
        margin: step.min(kind.radius * 4.into()) + kind.radius.scaled(Num::ONE, 8.into()),
        heading,
        stalled: state.get::<Progress>(index).map_or(0, |it| sim.now().saturating_sub(it.since)),
        pursues: walk
            .is_some_and(|it| matches!(it.goal, Goal::Chase { .. } | Goal::Approach { .. })),
        ground: if walk.is_none() && is_busy() { Ground::Held } else { Ground::Open },
        turn: Turn::Over,
        neighbours: 0..0,
    })
}

/// Gathers the crowd, and has those in it walk.
pub(super) fn walk_in_turn(sim: &mut Sim<'_>) {
    let mut crowd = core::mem::take(&mut sim.scratch.movement.crowd);
    if !sim.game.owns_movement() {
        crowd
            .members
            .extend(sim.state().solid_or_wall().iter().filter_map(|index| member_at(sim, index)));
    }
    crowd.find_neighbours();
    let mut walkers = core::mem::take(&mut crowd.walkers);
    sim.scratch.movement.crowd = crowd;
    for (unit, pushed) in walkers.drain(..) {
        let crowd = &mut sim.scratch.movement.crowd;
        match crowd.place_of(unit) {
            Some(at) => crowd.members[at].turn = Turn::Due { pushed },
            None => walk::advance_walk(sim, unit, pushed),
        }
    }
    sim.scratch.movement.crowd.walkers = walkers;
    for first in 0..sim.scratch.movement.crowd.members.len() {
        sim.scratch.movement.crowd.stack.push(first as u32);
        while let Some((unit, pushed)) = sim.scratch.movement.crowd.next_to_walk() {
            walk::advance_walk(sim, unit, pushed);
        }
    }
}

impl Scratch {
    /// Goes depth first through those who are in each other's way, so that a column moves as one.
    fn next_to_walk(&mut self) -> Option<(Entity, bool)> {
        loop {
            let at = self.stack.pop()?;
            let member = &self.members[at as usize];
            match member.turn {
                Turn::Over => {}
                Turn::Yielding { pushed } => {
                    let unit = member.unit;
                    self.members[at as usize].turn = Turn::Over;
                    return Some((unit, pushed));
                }
                Turn::Due { pushed } => {
                    self.stack.push(at);
                    let goes_first = |&&other: &&u32| {
                        let other = &self.members[other as usize];
                        matches!(other.turn, Turn::Due { .. }) && member.has_ahead(other)
                    };
                    self.stack.extend(
                        self.neighbours[member.neighbours.clone()].iter().filter(goes_first),
                    );
                    self.members[at as usize].turn = Turn::Yielding { pushed };
                }
            }
        }
    }
}

impl Member {
    /// Whether the other is the nearer to where this one is going. Among those with one goal, that
    /// makes no cycle.
    #[inline]
    fn has_ahead(&self, other: &Self) -> bool {
        self.heading.is_some_and(|heading| {
            other.position.to(self.position.plus(heading)).squared() < heading.squared()
        })
    }

    fn touches(&self, other: &Self) -> bool {
        self.position.within(other.position, super::target::touching(self.radius + other.radius))
    }

    /// Its part in giving way to another, as a share of `amount`.
    fn share(&self, other: &Self, amount: Num) -> Num {
        amount.scaled(other.mass, self.mass + other.mass)
    }

    /// How far it may press into another: further if it is the heavier.
    fn press(&self, other: &Self) -> Num {
        other.share(self, (self.radius + other.radius).scaled(3.into(), 10.into()))
    }

    /// Those who find no way round squeeze past, or a corridor would jam: past one who walks the
    /// other way, and on a move past an idle one who is no heavier.
    fn squeezes_past(&self, other: &Self, patience: Tick) -> bool {
        let is_deep = || {
            let radii = self.radius + other.radius;
            self.position.within(other.position, radii - self.press(other) - other.press(self))
        };
        match (self.heading, other.heading) {
            (Some(ours), Some(theirs)) => {
                !(self.pursues && other.pursues)
                    && ours.dot(theirs) < 0
                    && (self.stalled.max(other.stalled) >= patience || is_deep())
            }
            (Some(_), None) => {
                !self.pursues
                    && other.ground == Ground::Open
                    && other.mass <= self.mass
                    && self.stalled >= 2 * patience
            }
            (None, _) => false,
        }
    }
}

/// How long a unit makes no headway before it tries something else: half a second.
fn patience(sim: &Sim<'_>) -> Tick {
    sim.rules.game.tick_rate.div_ceil(2)
}
