//! Projectiles in flight. Each tick's path is swept, so nothing is passed through unseen.

use alloc::vec::Vec;

use crate::host::Site;
use crate::num::{Direction, Num, Point, sweep};
use crate::sim::Sim;
use crate::sim::query::{Found, Query, Side};
use crate::state::Event;
use crate::state::rows::{Context, Flight, Projectile, Steering};
use crate::vocabulary::{CuePhase, Entity, EventKind};

/// One tick of a flight.
struct Leg {
    from: Point,
    /// The flight as this leg leaves it.
    flight: Flight,
    is_last: bool,
}

impl Sim<'_> {
    pub(super) fn fly_projectiles(&mut self) {
        let mut serials = core::mem::take(&mut self.work.spare.serials);
        let flying =
            self.state().store::<Projectile>().iter().filter(|(_, it)| it.launched < self.now());
        serials.extend(flying.map(|(&serial, _)| serial));
        self.with_found(|sim, hits| {
            for serial in serials.drain(..) {
                hits.clear();
                sim.fly(serial, hits);
            }
        });
        self.work.spare.serials = serials;
    }

    fn fly(&mut self, serial: u64, hits: &mut Vec<Found>) -> Option<()> {
        let query = self.query();
        let projectile = query.state().get::<Projectile>(serial)?;
        let leg =
            query.state().get::<Flight>(serial).map(|flight| query.next_leg(projectile, *flight));
        match &leg {
            Some(leg) => query.sweep_leg(projectile, leg, hits),
            None => hits.extend(query.unplaced_hit(projectile)),
        }
        let hits_left =
            (projectile.pierce as usize).saturating_add(1).saturating_sub(projectile.struck.len());
        let point_of = |hit: &Found| {
            leg.as_ref().map(|leg| leg.from.toward(leg.flight.position, hit.distance))
        };
        hits.truncate(hits_left);
        for hit in hits.iter() {
            self.strike(serial, hit.entity, point_of(hit));
        }
        match &leg {
            _ if hits.len() == hits_left => {
                self.end_flight(serial, hits.last().and_then(point_of), true)
            }
            Some(leg) if !leg.is_last => self.view.state.put(serial, leg.flight),
            Some(leg) => self.end_flight(
                serial,
                Some(leg.flight.position),
                leg.flight.is_at_goal() && !hits.is_empty(),
            ),
            None => self.end_flight(serial, None, !hits.is_empty()),
        }
        Some(())
    }

    fn strike(&mut self, serial: u64, victim: Entity, point: Option<Point>) -> Option<()> {
        self.view
            .state
            .update(serial, |projectile: &mut Projectile| projectile.struck.push(victim));
        let projectile = self.state().get::<Projectile>(serial)?;
        let (kind, index, count) =
            (projectile.kind, projectile.struck.len() as u32, projectile.pierce.saturating_add(1));
        let point = point.or(projectile.context.point);
        let context =
            Context { target: Some(victim), point, index, count, ..projectile.context.clone() };
        self.emit(
            Event::new(EventKind::Landed, context.source, Some(victim)).named(kind).at(point),
            &context.origin,
        );
        self.queue_all(&self.rules.projectiles[kind].on_hit, &context);
        Some(())
    }

    fn end_flight(&mut self, serial: u64, point: Option<Point>, with_a_hit: bool) {
        let Some(projectile) = self.state().get::<Projectile>(serial) else { return };
        let (kind, aimed_at) = (projectile.kind, projectile.aimed_at);
        let point = point.or(projectile.context.point);
        let mut context = Context { point, ..projectile.context.clone() };
        self.view.state.remove::<Projectile>(serial);
        self.view.state.remove::<Flight>(serial);
        let definition = &self.rules.projectiles[kind];
        if !with_a_hit {
            self.emit(
                Event::new(EventKind::Landed, context.source, None).named(kind).at(point),
                &context.origin,
            );
        }
        self.queue_all(&definition.on_end, &context);
        context.target = aimed_at;
        self.show(&definition.cues.ended, CuePhase::Ended, Num::ZERO, &context);
        self.close_cues(&definition.cues.active, Num::ZERO, &context);
    }
}

impl Flight {
    fn is_at_goal(&self) -> bool {
        self.position == self.goal
    }
}

impl Query<'_, '_> {
    fn next_leg(&self, projectile: &Projectile, mut flight: Flight) -> Leg {
        let (state, from) = (self.state(), flight.position);
        if flight.tracking {
            let quarry = projectile.aimed_at.filter(|&quarry| state.is_alive(quarry));
            let goal = quarry.and_then(|quarry| state.position(quarry));
            (flight.tracking, flight.goal) = (goal.is_some(), goal.unwrap_or(flight.goal));
        }
        let length = projectile.step.min(flight.range_left);
        let direct = Direction::between(from, flight.goal).unwrap_or(flight.heading);
        flight.heading = match projectile.steering {
            Steering::Straight => flight.heading,
            Steering::Turning { most } => flight.heading.turned_toward(direct, most),
            Steering::Homing => direct,
        };
        let arrives = projectile.steering != Steering::Straight && from.within(flight.goal, length);
        let wanted = if arrives { flight.goal } else { from.offset(flight.heading, length) };
        flight.position = match self.game.sees(from.into(), wanted.into(), self.view) {
            Some(clear) => {
                if clear {
                    wanted
                } else {
                    from
                }
            }
            None => state.walls().map_or(wanted, |walls| walls.stop_short(from, wanted)),
        };
        if flight.range_left != Num::MAX {
            flight.range_left -= length;
        }
        let is_spent = flight.range_left.settled() <= Num::ZERO || self.now >= projectile.expires;
        Leg { from, is_last: arrives || is_spent || flight.position != wanted, flight }
    }

    fn may_strike(&self, projectile: &Projectile, victim: Entity) -> bool {
        let source = projectile.context.source;
        let side = Side::of(self.state(), source);
        let side =
            if side.entity.is_some() { side } else { Side { team: projectile.team, ..side } };
        (source != Some(victim) || projectile.aimed_at == source)
            && self.qualifies(victim, side, self.rules.projectiles[projectile.kind].relation, false)
            && !projectile.struck.contains(&victim)
    }

    /// Fills an empty list with all whom the leg touches, in the order in which it does.
    fn sweep_leg(&self, projectile: &Projectile, leg: &Leg, hits: &mut Vec<Found>) {
        let (from, to, two) = (leg.from, leg.flight.position, Num::from_int(2));
        let middle = Point::new((from.x + to.x) / two, (from.y + to.y) / two);
        let reach = from.distance(middle) + projectile.radius + self.rules.widest_radius;
        self.each_near(Site::from(middle), reach, |entity, centre| {
            let Some(centre) = centre.filter(|_| self.may_strike(projectile, entity)) else {
                return;
            };
            let radius = projectile.radius
                + self.state().unit(entity.index()).map_or(Num::ZERO, |unit| unit.radius);
            let exposed = |&along: &Num| {
                self.state()
                    .walls()
                    .is_none_or(|walls| !walls.blocks(from.toward(to, along), centre))
            };
            let along = sweep(from, to, centre, radius).filter(exposed);
            hits.extend(along.map(|distance| Found {
                key: distance.settled(),
                distance: distance.settled(),
                entity,
            }));
        });
        hits.sort_unstable();
    }

    /// Without positions, a projectile simply arrives.
    fn unplaced_hit(&self, projectile: &Projectile) -> Option<Found> {
        let entity = projectile.aimed_at.filter(|&victim| self.may_strike(projectile, victim))?;
        Some(Found { key: Num::ZERO, distance: Num::ZERO, entity })
    }
}
