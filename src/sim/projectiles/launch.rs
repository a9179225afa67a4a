//! Launching a projectile, with all that it captures.

use crate::formula::Formula;
use crate::host::Site;
use crate::num::{Direction, Num, Point};
use crate::rules::tables::Place;
use crate::sim::query::Side;
use crate::sim::{Sim, actions, listeners};
use crate::state::Event;
use crate::state::rows::{Context, Flight, Projectile, Steering};
use crate::vocabulary::{CuePhase, Entity, EventKind, ProjectileId};

/// The `launch` verb, with its `at` and `toward`.
pub(crate) fn launch_projectile(
    sim: &mut Sim<'_>,
    kind: ProjectileId,
    (at, toward): (Option<&Place>, Option<&Place>),
    recipient: Option<Entity>,
    context: &Context,
) {
    if !actions::may_wait(sim, 0) {
        return;
    }
    let query = &mut sim.query();
    let start = match at {
        Some(at) => query.place(at, context),
        None => context.source.and_then(|source| query.site(source)),
    };
    let goal = match (toward, recipient) {
        (Some(toward), _) => query.place(toward, context),
        (None, Some(recipient)) => query.site(recipient),
        (None, None) => context.point.map(Site::from),
    };
    let (definition, aimed_at) = (&sim.rules.projectiles[kind], goal.and_then(|goal| goal.entity));
    let flight = first_flight(sim, start, goal, definition.range.as_ref(), context);
    let mut projectile = capture_projectile(sim, kind, aimed_at, context);
    if flight.is_none() {
        projectile.context.point = goal.and_then(|goal| goal.position);
    }

    let shown = Context {
        target: aimed_at,
        point: flight.map(|flight| flight.position),
        ..projectile.context.clone()
    };
    let serial = sim.view.state.next_serial();
    sim.view.state.put(serial, projectile);
    flight.into_iter().for_each(|flight| sim.view.state.put(serial, flight));
    listeners::emit(
        sim,
        Event::new(EventKind::Launched, shown.source, None).named(kind).at(shown.point),
        &shown.origin,
    );
    listeners::emit_cues(sim, &definition.cues.applied, CuePhase::Applied, Num::ZERO, &shown);
    listeners::emit_cues(sim, &definition.cues.active, CuePhase::Active, Num::ZERO, &shown);
}

/// Sends it from `point` at a new target, as if `by` had launched it.
pub(super) fn redirect(
    sim: &mut Sim<'_>,
    serial: u64,
    by: Entity,
    to: Entity,
    point: Option<Point>,
) -> Option<()> {
    let old = sim.state().get::<Projectile>(serial)?;
    let (kind, context) =
        (old.kind, Context { source: Some(by), me: Some(by), ..old.context.clone() });
    let (launched, lifetime) = (old.launched, old.expires - old.launched);
    let (step, steering, radius, pierce) = (old.step, old.steering, old.radius, old.pierce);
    let goal = sim.query().site(to);
    match first_flight(
        sim,
        point.map(Site::from),
        goal,
        sim.rules.projectiles[kind].range.as_ref(),
        &context,
    ) {
        Some(flight) => sim.view.state.put(serial, flight),
        None => sim.view.state.remove::<Flight>(serial),
    }
    let (team, expires) = (Side::of(sim.state(), Some(by)).team, sim.in_ticks(lifetime));
    let (struck, passed) = Default::default();
    let projectile = Projectile {
        kind,
        context,
        team,
        launched,
        expires,
        step,
        steering,
        radius,
        pierce,
        aimed_at: Some(to),
        struck,
        passed,
        redirected: true,
    };
    sim.view.state.put(serial, projectile);
    Some(())
}

/// `None` where either end has no position.
fn first_flight(
    sim: &mut Sim<'_>,
    start: Option<Site>,
    goal: Option<Site>,
    range: Option<&Formula>,
    context: &Context,
) -> Option<Flight> {
    let (start, goal) = start.zip(goal)?;
    Some(Flight {
        position: start.position?,
        goal: goal.position?,
        heading: sim.query().aim(start, goal.position, context),
        range_left: sim.optional(range, context).unwrap_or(Num::MAX).max(Num::ZERO),
        tracking: goal.entity.is_some(),
    })
}

fn capture_projectile(
    sim: &mut Sim<'_>,
    kind: ProjectileId,
    aimed_at: Option<Entity>,
    context: &Context,
) -> Projectile {
    let definition = &sim.rules.projectiles[kind];
    let speed = sim.number(&definition.speed, context);
    let steering =
        match sim.optional(definition.turn.as_ref(), context).map(|turn| sim.per_tick(turn)) {
            Some(degrees) if degrees == Num::ZERO => Steering::Straight,
            Some(degrees) if degrees < 180.into() => {
                Steering::Turning { most: Direction::from_degrees(degrees) }
            }
            _ => Steering::Homing,
        };
    let lifetime = sim.duration(&definition.lifetime, context).ticks;
    Projectile {
        kind,
        context: Context::new(context.source, context.me, None, context.origin.clone()),
        team: Side::of(sim.state(), context.source).team,
        launched: sim.now(),
        expires: sim.in_ticks(lifetime),
        step: sim.per_tick(speed),
        steering,
        radius: sim
            .optional(definition.radius.as_ref(), context)
            .unwrap_or_default()
            .max(Num::ZERO),
        pierce: sim.optional(definition.pierce.as_ref(), context).map_or(0, Num::count),
        aimed_at,
        struck: Default::default(),
        passed: Default::default(),
        redirected: false,
    }
}
