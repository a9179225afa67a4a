//! Where things are, and where they are going.

use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;

use super::Context;
use crate::codec::{Field, InlineList, Malformed, Reader, SmallList, Writer, record, variants};
use crate::command::ActionRef;
use crate::num::{Direction, Num, Point};
use crate::rules::tables::Tables;
use crate::space::{Wall, Walls};
use crate::vocabulary::{Entity, ProjectileId, Team, Tick};

record! {
    #[derive(Copy, Default)]
    pub(crate) struct Body {
        1 => position: Option<Point>,
        2 => facing: Direction = Direction::default(),
    }
}

record! {
    pub(crate) struct Walk {
        1 => goal: Goal,
        /// What to pass through before heading for the goal itself.
        2 => waypoints: SmallList<Point>,
        3 => passed: u32,
        4 => request: Option<u32>,
        5 => repeats: bool,
    }
}

impl Walk {
    pub(crate) fn new(goal: Goal, request: Option<u32>) -> Self {
        Self { goal, waypoints: SmallList::Empty, passed: 0, request, repeats: false }
    }
}

variants! {
    #[derive(Copy)]
    pub(crate) enum Goal {
        /// The last waypoint.
        1 => Arrive,
        2 => Chase { 1 => quarry: Entity, 2 => reach: Num, 3 => within: bool },
        /// Getting within `reach` of the waiting order's target, or else of its point.
        3 => Approach {
            1 => target: Option<Entity>,
            2 => reach: Num,
            /// The distance after the last step.
            3 => gap: Num,
            4 => progressed: Tick,
        },
        4 => Steer { 1 => way: Point },
    }
}

/// A way round cover fits without allocating. One through a maze does not.
pub(crate) type Corners = InlineList<Point, 8>;

record! {
    /// The way to a walk's next waypoint, or to its quarry. A walker with a clear line has none.
    pub(crate) struct Path {
        /// Those still to come.
        1 => corners: Corners,
        /// The length of the way from the first corner on.
        2 => beyond: Num,
        /// Where the goal was when it was found.
        3 => goal: Point,
        4 => course: Course,
        /// A hash of the obstacles that stood then.
        5 => walls: u64,
    }
}

variants! {
    #[derive(Copy)]
    pub(crate) enum Course {
        /// The last corner is the goal.
        1 => Reaches,
        /// The last corner is as near as it can get.
        2 => FallsShort,
        /// There are more corners than are kept.
        3 => Partial,
        /// The game's own route. From its last corner the walker goes straight.
        4 => Given,
        /// It has no corners, and stands until a search is free.
        5 => Awaited,
    }
}

impl Path {
    pub(crate) fn awaited(goal: Point) -> Self {
        Self { corners: Corners::new(), beyond: Num::ZERO, goal, course: Course::Awaited, walls: 0 }
    }

    pub(crate) fn length_from(&self, from: Point) -> Num {
        self.corners
            .first()
            .map_or_else(|| from.distance(self.goal), |&next| from.distance(next) + self.beyond)
    }

    pub(crate) fn pass_corner(&mut self) {
        let passed = self.corners.remove(0);
        let leg = passed.distance(self.corners.first().copied().unwrap_or(self.goal));
        self.beyond = (self.beyond - leg).max(Num::ZERO);
    }
}

record! {
    /// The last headway that a solid walker made.
    #[derive(Copy)]
    pub(crate) struct Progress {
        /// How far it then had to go.
        1 => least: Num,
        2 => since: Tick,
    }
}

record! {
    /// A unit that is in the way, as the last motion phase found it.
    #[derive(Copy)]
    pub(crate) struct Blocker {
        1 => at: Point,
        2 => wall: Option<Wall>,
        /// The radius of a solid body that has no speed.
        3 => body: Option<Num>,
    }
}

record! {
    /// An entity that another carries. The host is alive, and no chain of these is a cycle.
    #[derive(Copy)]
    pub(crate) struct Attachment {
        1 => host: Entity,
        /// Its offset, which can be twice as long as any coordinate.
        2 => x: Num,
        3 => y: Num,
        4 => hidden: bool,
    }
}

record! {
    /// It moved in the latest motion phase. Only in rules that track `moving`.
    pub(crate) struct Moving {}
}

record! {
    /// Only in rules that track `travelled`. Above 0.
    pub(crate) struct Travelled {
        1 => distance: Num,
    }
}

record! {
    pub(crate) struct Push {
        1 => heading: Direction,
        2 => step: Num,
        3 => left: Num,
        /// The `push` action, for its `on_end`.
        4 => action: ActionRef,
        5 => context: Context,
        6 => started: Tick,
    }
}

record! {
    /// What a projectile captured at launch, and whom it has struck. Its [`Flight`] has its key.
    pub(crate) struct Projectile {
        1 => kind: ProjectileId,
        2 => context: Context,
        /// The source's at launch, for when the source is gone.
        3 => team: Team,
        4 => launched: Tick,
        5 => expires: Tick,
        6 => step: Num,
        7 => steering: Steering,
        8 => radius: Num,
        9 => pierce: u32,
        10 => aimed_at: Option<Entity>,
        11 => struck: InlineList<Entity, 4>,
        /// Those who failed a `when` that draws, so that each is tried once.
        12 => passed: SmallList<Entity>,
        /// A `struck` intercept has redirected it.
        13 => redirected: bool,
    }
}

variants! {
    #[derive(Copy)]
    pub(crate) enum Steering {
        1 => Straight,
        2 => Turning { 1 => most: Direction },
        3 => Homing,
    }
}

record! {
    /// What changes about a projectile on every tick. One without positions has no flight.
    #[derive(Copy)]
    pub(crate) struct Flight {
        1 => position: Point,
        2 => heading: Direction,
        3 => goal: Point,
        4 => range_left: Num = Num::MAX,
        /// Whether `goal` still follows whom it was aimed at.
        5 => tracking: bool,
    }
}

/// The world's walls, as one row under the key 0.
#[derive(Clone, Debug)]
pub(crate) struct Terrain(pub Arc<Walls>);

impl Terrain {
    fn list(&self) -> Vec<Wall> {
        self.0.as_slice().to_vec()
    }
}

impl PartialEq for Terrain {
    fn eq(&self, other: &Self) -> bool {
        self.0.as_slice() == other.0.as_slice()
    }
}

impl Field for Terrain {
    fn digest(&self, rules: &Tables) -> u64 {
        self.list().digest(rules)
    }

    fn write(&self, out: &mut Writer<'_>) {
        self.list().write(out);
    }

    fn read(input: &mut Reader<'_>) -> Result<Self, Malformed> {
        Vec::read(input).map(|walls| Self(Arc::new(Walls::new(walls))))
    }

    fn show(&self, rules: &Tables, out: &mut String) {
        self.list().show(rules, out);
    }
}
