//! The verbs that move units.

use alloc::boxed::Box;

use super::{Behaviour, Call};
use crate::codec::SmallList;
use crate::command::{Intent, Order};
use crate::def;
use crate::diagnostic::Reporting;
use crate::formula::{EntityRef, Formula};
use crate::num::{Direction, Num};
use crate::rules::tables::{Actions, Place};
use crate::rules::{Compiler, Use};
use crate::sim::{Sim, movement, orders};
use crate::vocabulary::{AbilityId, Entity};

#[derive(Debug)]
pub(crate) struct Move {
    /// From 1 to [`Order::MAX_ITEMS`].
    waypoints: Box<[Place]>,
    engage: Option<AbilityId>,
    sight: Option<Formula>,
    repeats: bool,
}

impl Behaviour for Move {
    type Written = def::Route;
    type Recipient = Entity;

    const TAKES: &'static [&'static str] = &["engage", "sight", "loop"];

    fn compile(compiler: &mut Compiler<'_>, route: &def::Route, action: &def::Action) -> Self {
        if action.sight.is_some() && action.engage.is_none() {
            compiler.meaningless("sight", "means nothing without `engage`");
        }
        Self {
            waypoints: compiler.route(route),
            engage: compiler.optional("engage", &action.engage, |it, name| it.find(name)).flatten(),
            sight: compiler.maybe("sight", &action.sight, Use::SIZE),
            repeats: action.repeats,
        }
    }

    fn run(&self, sim: &mut Sim<'_>, recipient: Entity, Call { context, .. }: Call<'_>) {
        let waypoints: SmallList<_> =
            self.waypoints.iter().filter_map(|place| sim.query().point(place, context)).collect();
        if !waypoints.is_empty() {
            let (engage, repeats) = (self.engage, self.repeats);
            let sight = sim.optional(self.sight.as_ref(), context);
            let intent = Intent::Move { waypoints, engage, sight, repeats };
            orders::order_for_next_tick(sim, Order::new(recipient, intent));
        }
    }
}

#[derive(Debug)]
pub(crate) struct Chase {
    quarry: EntityRef,
    reach: Option<Formula>,
}

impl Behaviour for Chase {
    type Written = def::Role;
    type Recipient = Entity;
    const TAKES: &'static [&'static str] = &["reach"];

    fn compile(compiler: &mut Compiler<'_>, quarry: &def::Role, action: &def::Action) -> Self {
        Self {
            quarry: compiler.at("chase", |compiler| compiler.who(quarry)),
            reach: compiler.maybe("reach", &action.reach, Use::SIZE),
        }
    }

    fn run(&self, sim: &mut Sim<'_>, recipient: Entity, Call { context, .. }: Call<'_>) {
        let reach = sim.optional(self.reach.as_ref(), context).unwrap_or_default();
        if let Some(quarry) = sim.query().who(&self.quarry, context) {
            orders::order_for_next_tick(sim, Order::chase(recipient, quarry, reach));
        }
    }
}

#[derive(Debug)]
pub(crate) struct Stop;

impl Behaviour for Stop {
    type Written = ();
    type Recipient = Entity;

    fn compile(_: &mut Compiler<'_>, _: &(), _: &def::Action) -> Self {
        Self
    }

    fn run(&self, sim: &mut Sim<'_>, recipient: Entity, _: Call<'_>) {
        orders::order_for_next_tick(sim, Order::stop(recipient));
    }
}

#[derive(Debug)]
pub(crate) struct Teleport {
    place: Place,
    stops_at_walls: bool,
}

impl Behaviour for Teleport {
    type Written = def::Place;
    type Recipient = Entity;
    const TAKES: &'static [&'static str] = &["stop_at_walls"];
    const IMMEDIATE: bool = true;

    fn compile(compiler: &mut Compiler<'_>, place: &def::Place, action: &def::Action) -> Self {
        let place = compiler.at("teleport", |compiler| compiler.place(place));
        Self { place, stops_at_walls: action.stop_at_walls }
    }

    fn run(&self, sim: &mut Sim<'_>, recipient: Entity, Call { context, .. }: Call<'_>) {
        if let Some(to) = sim.query().point(&self.place, context) {
            let from = sim.state().position(recipient).filter(|_| self.stops_at_walls);
            let to = from.map_or(to, |from| movement::short_of_walls(sim, recipient, from, to));
            movement::teleport(sim, recipient, to, context);
        }
    }
}

#[derive(Debug)]
pub(crate) struct Push {
    aim: PushAim,
    speed: Formula,
    /// Always there for a push away.
    distance: Option<Formula>,
    pub on_end: Actions,
}

impl Behaviour for Push {
    type Written = Box<def::Push>;
    type Recipient = Entity;

    fn compile(compiler: &mut Compiler<'_>, push: &Box<def::Push>, _: &def::Action) -> Self {
        compiler.at("push", |compiler| Self {
            aim: PushAim::compile(compiler, push),
            speed: compiler.formula("speed", &push.speed, Use::SIZE),
            distance: compiler.maybe("distance", &push.distance, Use::SIZE),
            on_end: compiler.actions("on_end", &push.on_end),
        })
    }

    fn run(&self, sim: &mut Sim<'_>, recipient: Entity, call: Call<'_>) {
        if !movement::may_push(sim, recipient, call.context) {
            return;
        }
        let (PushAim::Toward(place) | PushAim::Away(place)) = &self.aim;
        let context = call.context;
        let site = sim.query().place(place, context);
        let ends = sim.state().position(recipient).zip(site.and_then(|site| site.position));
        let speed = sim.number(&self.speed, context);
        let distance =
            sim.optional(self.distance.as_ref(), context).unwrap_or(Num::MAX).max(Num::ZERO);
        let line = match (&self.aim, ends, site) {
            (PushAim::Toward(_), Some((from, to)), _) => {
                (Direction::between(from, to).unwrap_or_default(), distance.min(from.distance(to)))
            }
            (PushAim::Away(_), Some((from, _)), Some(site)) => {
                (sim.query().aim(site, Some(from), context), distance)
            }
            // With no line to follow it ends at once, so that `on_end` is not lost.
            _ => (Direction::default(), Num::ZERO),
        };
        movement::start_push(sim, recipient, line, speed, call);
    }
}

#[derive(Debug)]
pub(crate) struct StopPush;

impl Behaviour for StopPush {
    type Written = ();
    type Recipient = Entity;

    fn compile(_: &mut Compiler<'_>, _: &(), _: &def::Action) -> Self {
        Self
    }

    fn run(&self, sim: &mut Sim<'_>, recipient: Entity, _: Call<'_>) {
        movement::stop_push(sim, recipient);
    }
}

#[derive(Debug)]
enum PushAim {
    Toward(Place),
    Away(Place),
}

impl PushAim {
    fn compile(compiler: &mut Compiler<'_>, push: &def::Push) -> Self {
        let toward = compiler.optional("toward", &push.toward, Compiler::place).map(Self::Toward);
        let away = compiler.optional("away", &push.away, Compiler::place).map(Self::Away);
        match (&toward, &away) {
            (None, None) => compiler.missing("a push needs `toward` or `away`"),
            (Some(_), Some(_)) => compiler.meaningless("away", "means nothing beside `toward`"),
            (None, Some(_)) if push.distance.is_none() => {
                compiler.missing("a push `away` needs a `distance`")
            }
            _ => {}
        }
        toward.or(away).unwrap_or(Self::Toward(Place::Point))
    }
}
