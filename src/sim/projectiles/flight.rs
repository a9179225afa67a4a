//! Projectiles in flight. Each tick's path is swept, so nothing is passed through unseen.

use crate::num::{Direction, Num, Point};
use crate::rules::tables::{Blocks, InterceptKind, Relation};
use crate::sim::listeners::{InterceptOutcome, Occurrence, PendingHit};
use crate::sim::query::{Passer, Query, Side};
use crate::sim::search::Candidate;
use crate::sim::{Sim, actions, listeners, search};
use crate::space::{Strip, sweep};
use crate::state::Event;
use crate::state::rows::{Context, Flight, Projectile, Steering};
use crate::vocabulary::{CuePhase, Entity, EventKind};
use alloc::vec::Vec;

/// One tick of a flight.
struct Leg {
    from: Point,
    /// The flight as this leg leaves it.
    flight: Flight,
    is_last: bool,
    /// Whether it passes its target, and so stops homing.
    passes: bool,
}

pub(crate) fn fly_projectiles(sim: &mut Sim<'_>) {
    let super::Scratch { mut flying, mut struck } = core::mem::take(&mut sim.scratch.projectiles);
    let launched = sim.state().store::<Projectile>().unsorted();
    flying.extend(launched.filter(|(_, it)| it.launched < sim.now()).map(|(serial, _)| serial));
    flying.sort_unstable();
    search::with_found(sim, |sim, hits| {
        for serial in flying.drain(..) {
            hits.clear();
            fly(sim, serial, hits, &mut struck);
        }
    });
    sim.scratch.projectiles = super::Scratch { flying, struck };
}

fn fly(
    sim: &mut Sim<'_>,
    serial: u64,
    hits: &mut Vec<Candidate>,
    struck: &mut Vec<Entity>,
) -> Option<()> {
    let query = &mut sim.query();
    let projectile = query.state().get::<Projectile>(serial)?;
    let leg =
        query.state().get::<Flight>(serial).map(|flight| next_leg(query, projectile, *flight));
    match &leg {
        Some(leg) => sweep_leg(query, projectile, leg, hits, struck),
        // Without positions, it simply arrives.
        None => hits.extend(aimed_victim(query, projectile).map(|entity| Candidate {
            key: Num::ZERO,
            distance: Num::ZERO,
            entity,
        })),
    }
    let passed = pass_by(query, projectile, hits);
    let homes_no_more = pierces(query, projectile)
        && (leg.as_ref().is_some_and(|leg| leg.passes)
            || hits.iter().any(|hit| Some(hit.entity) == projectile.aimed_at))
        && projectile.steering != Steering::Straight;
    let earlier = projectile.struck.len();
    let hits_left = (projectile.pierce as usize).saturating_add(1).saturating_sub(earlier);
    let point_of = |hit: &Candidate| {
        leg.as_ref().map(|leg| leg.from.toward(leg.flight.position, hit.distance))
    };
    hits.truncate(hits_left);
    if !passed.is_empty() {
        sim.view.state.update(serial, |it: &mut Projectile| {
            it.passed = it.passed.iter().chain(&passed).copied().collect()
        });
    }
    for (number, hit) in (earlier + 1..).zip(hits.iter()) {
        strike(sim, serial, hit.entity, number, point_of(hit))?;
    }
    match &leg {
        _ if hits.len() == hits_left => {
            end_flight(sim, serial, hits.last().and_then(point_of), true)
        }
        Some(leg) if !leg.is_last => {
            if homes_no_more || !hits.is_empty() {
                sim.view.state.update(serial, |it: &mut Projectile| {
                    it.struck.extend(hits.iter().map(|hit| hit.entity));
                    if homes_no_more {
                        it.steering = Steering::Straight;
                    }
                });
            }
            sim.view.state.put(serial, leg.flight)
        }
        Some(leg) => end_flight(
            sim,
            serial,
            Some(leg.flight.position),
            leg.flight.is_at_goal() && !hits.is_empty(),
        ),
        None => end_flight(sim, serial, None, !hits.is_empty()),
    }
    Some(())
}

/// Drops the hits that fail its `when`. If that draws, gives whom it must not try again.
fn pass_by(
    query: &mut Query<'_, '_>,
    projectile: &Projectile,
    hits: &mut Vec<Candidate>,
) -> Vec<Entity> {
    let mut passed = Vec::new();
    let Some(when) = &query.rules.projectiles[projectile.kind].when else { return passed };
    let mut wanted = (projectile.pierce as usize).saturating_add(1) - projectile.struck.len();
    hits.retain(|&Candidate { entity, .. }| {
        let is_tried = wanted > 0 && !projectile.passed.contains(&entity);
        let strikes = is_tried && query.holds_for(Some(when), &projectile.context, entity);
        passed.extend((is_tried && !strikes && when.uses_chance()).then_some(entity));
        wanted -= usize::from(strikes);
        strikes
    });
    passed
}

/// `number` counts its hits from 1. Gives `None` if it is turned away, and so flies on elsewhere.
fn strike(
    sim: &mut Sim<'_>,
    serial: u64,
    victim: Entity,
    number: usize,
    point: Option<Point>,
) -> Option<()> {
    let projectile = sim.state().get::<Projectile>(serial)?;
    let (kind, index, count) =
        (projectile.kind, number as u32, projectile.pierce.saturating_add(1));
    let point = point.or(projectile.context.point);
    let context =
        Context { target: Some(victim), point, index, count, ..projectile.context.clone() };
    let mut pending =
        PendingHit { movable: !projectile.redirected, ..PendingHit::new(victim, Num::ZERO) };
    let outcome = listeners::pass_intercepts(sim, InterceptKind::Struck, &mut pending, |to| {
        Occurrence::before(to, Some(kind.into()), &context)
    });
    if outcome == InterceptOutcome::Redirected {
        super::launch::redirect(sim, serial, victim, pending.recipient, point);
        return None;
    }
    let event = Event::new(EventKind::Landed, context.source, Some(victim)).named(kind).at(point);
    listeners::emit(sim, event, &context.origin);
    if outcome == InterceptOutcome::Passed {
        actions::queue_all(sim, &sim.rules.projectiles[kind].on_hit, &context);
    }
    Some(())
}

fn end_flight(sim: &mut Sim<'_>, serial: u64, point: Option<Point>, with_a_hit: bool) {
    let Some(projectile) = sim.state().get::<Projectile>(serial) else { return };
    let (kind, aimed_at) = (projectile.kind, projectile.aimed_at);
    let point = point.or(projectile.context.point);
    let mut context = Context { point, ..projectile.context.clone() };
    sim.view.state.remove::<Projectile>(serial);
    sim.view.state.remove::<Flight>(serial);
    let definition = &sim.rules.projectiles[kind];
    if !with_a_hit {
        listeners::emit(
            sim,
            Event::new(EventKind::Landed, context.source, None).named(kind).at(point),
            &context.origin,
        );
    }
    actions::queue_all(sim, &definition.on_end, &context);
    context.target = aimed_at;
    listeners::emit_cues(sim, &definition.cues.ended, CuePhase::Ended, Num::ZERO, &context);
    listeners::close_cues(sim, &definition.cues.active, Num::ZERO, &context);
}

impl Flight {
    fn is_at_goal(&self) -> bool {
        self.position == self.goal
    }
}

/// Whether it would fly on past its target.
fn pierces(query: &Query<'_, '_>, projectile: &Projectile) -> bool {
    query.rules.edition.homing_pierces && projectile.pierce as usize > projectile.struck.len()
}

fn next_leg(query: &Query<'_, '_>, projectile: &Projectile, mut flight: Flight) -> Leg {
    let (state, from) = (query.state(), flight.position);
    if flight.tracking {
        let quarry = projectile
            .aimed_at
            .filter(|&quarry| state.is_alive(quarry) && !state.is_out_of_reach(quarry.index()));
        let goal = quarry.and_then(|quarry| state.position(quarry));
        (flight.tracking, flight.goal) = (goal.is_some(), goal.unwrap_or(flight.goal));
    }
    let length = projectile.step.min(flight.range_left);
    let steers = projectile.steering != Steering::Straight;
    let direct = steers.then(|| Direction::between(from, flight.goal)).flatten();
    let direct = direct.unwrap_or(flight.heading);
    flight.heading = match projectile.steering {
        Steering::Straight => flight.heading,
        Steering::Turning { most } => flight.heading.turned_toward(direct, most),
        Steering::Homing => direct,
    };
    let arrives = steers && from.within(flight.goal, length);
    let passes = arrives && flight.tracking && pierces(query, projectile);
    if passes {
        flight.heading = direct;
    }
    let arrives = arrives && !passes;
    let wanted = if arrives { flight.goal } else { from.offset(flight.heading, length) };
    flight.position = match query.game.sees(from.into(), wanted.into(), query.view) {
        Some(clear) => {
            if clear {
                wanted
            } else {
                from
            }
        }
        None if !state.has_obstacles() => wanted,
        None => query.short_of_walls(passer(query, projectile, projectile.aimed_at), from, wanted),
    };
    if flight.range_left != Num::MAX {
        flight.range_left -= length;
    }
    let is_spent = flight.range_left.settled() <= Num::ZERO || query.now >= projectile.expires;
    Leg { from, passes, is_last: arrives || is_spent || flight.position != wanted, flight }
}

fn side_of(query: &Query<'_, '_>, projectile: &Projectile) -> Side {
    let source = projectile.context.source;
    let side = Side::of(query.state(), source);
    let is_known =
        side.entity.is_some() || source.is_some_and(|source| query.state().owner(source).is_some());
    if is_known { side } else { Side { team: projectile.team, ..side } }
}

fn passer(query: &Query<'_, '_>, projectile: &Projectile, toward: Option<Entity>) -> Passer {
    Passer { what: Blocks::Projectile, side: side_of(query, projectile), toward }
}

impl Projectile {
    /// It passes through its source, unless it was aimed there.
    fn spares(&self, victim: Entity) -> bool {
        self.context.source == Some(victim) && self.aimed_at != Some(victim)
    }
}

/// Fills an empty list with all whom the leg touches, in the order in which it does.
fn sweep_leg(
    query: &Query<'_, '_>,
    projectile: &Projectile,
    leg: &Leg,
    hits: &mut Vec<Candidate>,
    struck: &mut Vec<Entity>,
) {
    let (from, to) = (leg.from, leg.flight.position);
    let definition = &query.rules.projectiles[projectile.kind];
    let strip = Strip { from, to, reach: projectile.radius };
    struck.clear();
    let mut touch = |entity: Entity, centre: Point, radius: Num| {
        if struck.len() < projectile.struck.len() {
            struck.extend(&projectile.struck);
            struck.sort_unstable();
        }
        if projectile.spares(entity) || struck.binary_search(&entity).is_ok() {
            return;
        }
        let exposed = |&along: &Num| {
            !query.state().has_obstacles()
                || !query.is_walled(
                    passer(query, projectile, Some(entity)),
                    from.toward(to, along),
                    centre,
                )
        };
        let along =
            sweep(from, to, centre, projectile.radius + radius).filter(exposed).map(Num::settled);
        hits.extend(along.map(|distance| Candidate { key: distance, distance, entity }));
    };
    if !definition.hits_only_target {
        search::each_along(query, strip, side_of(query, projectile), definition.relation, touch);
    } else if let Some(target) = aimed_victim(query, projectile)
        && let Some(centre) = query.state().position(target)
    {
        touch(target, centre, query.state().radius(target.index()));
    }
    hits.sort_unstable();
}

/// Whom it was aimed at, if it may still strike them.
fn aimed_victim(query: &Query<'_, '_>, projectile: &Projectile) -> Option<Entity> {
    let definition = &query.rules.projectiles[projectile.kind];
    let relation = if definition.hits_only_target { Relation::Any } else { definition.relation };
    projectile.aimed_at.filter(|victim| {
        search::qualifies(query, *victim, side_of(query, projectile), relation, false)
            && !projectile.struck.contains(victim)
    })
}
