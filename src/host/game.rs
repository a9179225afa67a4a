//! The trait through which a game comes into the simulation.

use alloc::vec::Vec;

use super::{Situation, Systems, View};
use crate::command::Command;
use crate::error::Error;
use crate::num::{Num, Point};
use crate::rules::tables::Tables;
use crate::vocabulary::{Entity, Name, Tick};

/// The game's side of the simulation. Every method has a default, and `()` is the game that
/// supplies nothing.
///
/// Every method must give the same answer on every peer. Those that take `&self` are asked an
/// unstated number of times, by previews too, so they must be pure. Whatever state the game keeps
/// and reads here, it must also roll back.
#[allow(unused_variables, reason = "the names document the defaults' parameters")]
pub trait Game {
    /// Whether [`calc`](Self::calc) answers to this name. A world refuses to spawn or step with a
    /// game that lacks one that its rules call.
    fn supplies(&self, calc: &str) -> bool {
        false
    }

    /// The value of `calc('Name', ...)` in a formula.
    fn calc(&self, call: &Calc<'_>, world: &View) -> Num {
        Num::ZERO
    }

    /// Runs a `hook` action. What it submits runs on the next tick.
    ///
    /// # Errors
    /// If it fails, what it submitted is dropped, the tick runs on, and
    /// [`World::step_with`](crate::World::step_with) gives the error.
    fn hook(
        &mut self,
        hook: &Hook<'_>,
        world: &View,
        outbox: &mut Outbox<'_>,
    ) -> Result<(), Error> {
        Ok(())
    }

    /// The game's own systems. It is called on every tick, so build them once and clone them.
    fn systems(&self) -> Systems<Self>
    where
        Self: Sized,
    {
        Systems::default()
    }

    /// Whether the game moves units itself. If so, walks and pushes keep their goals and their
    /// events, but change no position: read [`View::destination`], and set positions each tick.
    fn owns_movement(&self) -> bool {
        false
    }

    /// Say `true` if [`distance`](Self::distance), [`stance`](Self::stance) and
    /// [`nearby`](Self::nearby) always give `None`. Searches can then skip allies and the far away
    /// without asking about each, which in a crowd is many times as fast. It changes no result.
    fn uses_builtin_space(&self) -> bool {
        false
    }

    /// The distance between two sites, or `None` for the straight line. If it can be less than the
    /// straight line, supply [`nearby`](Self::nearby) too.
    fn distance(&self, from: Site, to: Site, world: &View) -> Option<Num> {
        None
    }

    /// Whether one site can see another, or `None` to go by the world's walls.
    fn sees(&self, from: Site, to: Site, world: &View) -> Option<bool> {
        None
    }

    /// How `from` regards `to`, or `None` to go by their teams. An entity is always its own ally.
    fn stance(&self, from: Entity, to: Entity, world: &View) -> Option<Stance> {
        None
    }

    /// Everyone who may be within `radius` of `centre`, or `None` to use the world's index. The
    /// order does not matter, and repeats, stale handles and those too far away are dropped.
    fn nearby(&self, centre: Site, radius: Num, world: &View) -> Option<Vec<Entity>> {
        None
    }

    /// The waypoints by which `walker` should go to `goal`, or `None` to leave that to the world. In
    /// edition 1 only an approach asks. In edition 2 every walk does: on each tick until it is given
    /// a route, and again for the next waypoint, when the walls change, or when its quarry moves on.
    fn route(&self, walker: Entity, goal: Site, world: &View) -> Option<Vec<Point>> {
        None
    }
}

impl Game for () {
    fn uses_builtin_space(&self) -> bool {
        true
    }
}

/// One end of a question about space: an entity, a point, or an entity at its position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Site {
    /// Who is there, unless it is only a point.
    pub entity: Option<Entity>,
    /// Where it is, unless it is an entity with no position.
    pub position: Option<Point>,
}

impl From<Point> for Site {
    fn from(point: Point) -> Self {
        Self { entity: None, position: Some(point) }
    }
}

/// How one entity regards another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Stance {
    /// It passes `relation = "ally"`.
    Ally,
    /// It passes `relation = "enemy"`.
    Enemy,
    /// It passes neither.
    Neutral,
}

/// One call of `calc('Name', ...)`.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Calc<'a> {
    /// Which function. Compare it with text: `call.name == "Falloff"`.
    pub name: Name,
    /// The arguments after the name.
    pub arguments: &'a [Num],
    /// What the formula is about.
    pub situation: Situation<'a>,
    /// The tick that it is asked for, which in a preview may be ahead of the world's.
    pub tick: Tick,
}

/// One `hook` action.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Hook<'a> {
    /// Which hook. Compare it with text: `hook.name == "Loose"`.
    pub name: Name,
    /// Whom the action ran on, unless it ran at a point.
    pub recipient: Option<Entity>,
    /// Its `amount`, or 0.
    pub amount: Num,
    /// The cast, effect or command that raised it.
    pub situation: Situation<'a>,
}

/// Where a hook puts commands for the next tick.
#[derive(Debug)]
pub struct Outbox<'a> {
    pub(crate) rules: &'a Tables,
    pub(crate) commands: &'a mut Vec<Command>,
}

impl Outbox<'_> {
    /// Queues a command for the next tick.
    ///
    /// # Errors
    /// As for [`World::submit`](crate::World::submit).
    pub fn submit(&mut self, command: impl Into<Command>) -> Result<(), Error> {
        let command = command.into();
        command.check(self.rules)?;
        self.commands.push(command);
        Ok(())
    }
}
