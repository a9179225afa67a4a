//! Launching a projectile, with all that it captures.

use alloc::vec::Vec;

use crate::formula::Formula;
use crate::host::Site;
use crate::num::{Direction, Num};
use crate::rules::tables::Place;
use crate::sim::Sim;
use crate::sim::query::Side;
use crate::state::Event;
use crate::state::rows::{Context, Flight, Projectile, Steering};
use crate::vocabulary::{CuePhase, Entity, EventKind, ProjectileId};

impl Sim<'_> {
    /// The `launch` verb, with its `at` and `toward`.
    pub(in crate::sim) fn launch(
        &mut self,
        kind: ProjectileId,
        (at, toward): (Option<&Place>, Option<&Place>),
        recipient: Option<Entity>,
        context: &Context,
    ) {
        if !self.may_wait(0) {
            return;
        }
        let mut query = self.query();
        let start = match at {
            Some(at) => query.place(at, context),
            None => context.source.and_then(|source| query.site(source)),
        };
        let goal = match (toward, recipient) {
            (Some(toward), _) => query.place(toward, context),
            (None, Some(recipient)) => query.site(recipient),
            (None, None) => context.point.map(Site::from),
        };
        let (definition, aimed_at) =
            (&self.rules.projectiles[kind], goal.and_then(|goal| goal.entity));
        let flight = self.first_flight(start, goal, definition.range.as_ref(), context);
        let mut projectile = self.capture_projectile(kind, aimed_at, context);
        if flight.is_none() {
            projectile.context.point = goal.and_then(|goal| goal.position);
        }

        let shown = Context {
            target: aimed_at,
            point: flight.map(|flight| flight.position),
            ..projectile.context.clone()
        };
        let serial = self.view.state.next_serial();
        self.view.state.put(serial, projectile);
        flight.into_iter().for_each(|flight| self.view.state.put(serial, flight));
        self.emit(
            Event::new(EventKind::Launched, shown.source, None).named(kind).at(shown.point),
            &shown.origin,
        );
        self.show(&definition.cues.applied, CuePhase::Applied, Num::ZERO, &shown);
        self.show(&definition.cues.active, CuePhase::Active, Num::ZERO, &shown);
    }

    /// `None` where either end has no position.
    fn first_flight(
        &mut self,
        start: Option<Site>,
        goal: Option<Site>,
        range: Option<&Formula>,
        context: &Context,
    ) -> Option<Flight> {
        let (start, goal) = start.zip(goal)?;
        Some(Flight {
            position: start.position?,
            goal: goal.position?,
            heading: self.query().aim(start, goal.position, context),
            range_left: self.optional(range, context).unwrap_or(Num::MAX).max(Num::ZERO),
            tracking: goal.entity.is_some(),
        })
    }

    fn capture_projectile(
        &mut self,
        kind: ProjectileId,
        aimed_at: Option<Entity>,
        context: &Context,
    ) -> Projectile {
        let definition = &self.rules.projectiles[kind];
        let speed = self.number(&definition.speed, context);
        let steering = match self
            .optional(definition.turn.as_ref(), context)
            .map(|turn| self.per_tick(turn))
        {
            Some(degrees) if degrees == Num::ZERO => Steering::Straight,
            Some(degrees) if degrees < 180.into() => {
                Steering::Turning { most: Direction::from_degrees(degrees) }
            }
            _ => Steering::Homing,
        };
        let lifetime = self.span(&definition.lifetime, context);
        Projectile {
            kind,
            context: Context::new(context.source, context.me, None, context.origin.clone()),
            team: Side::of(self.state(), context.source).team,
            launched: self.now(),
            expires: self.in_ticks(lifetime),
            step: self.per_tick(speed),
            steering,
            radius: self
                .optional(definition.radius.as_ref(), context)
                .unwrap_or_default()
                .max(Num::ZERO),
            pierce: self.optional(definition.pierce.as_ref(), context).map_or(0, Num::count),
            aimed_at,
            struck: Vec::new(),
        }
    }
}
