// What the page shows of the tick that a run is on.

import type { Entity, World } from "lockcast";
import type { Body } from "shared/field.js";

import type { Focus, Frame } from "../protocol.js";
import { detailsOf, slotsOf } from "./details.js";
import type { Run } from "./run.js";

/** More than this cannot be drawn in time. */
const MAX_DRAWN = 10_000;

export function frameOf(run: Run, focus: Focus): Frame {
  const { world, outcome } = run;
  const [hero, chosen] = [focus.hero, focus.selected].map((entity) => (entity !== undefined && world.exists(entity) ? entity : undefined));
  const selected = chosen === undefined ? undefined : detailsOf(world, run.chapter.names, chosen, focus);
  const flights = world.projectiles().slice(0, MAX_DRAWN).flatMap(({ number, position, source }) =>
    position ? [{ number, place: position, team: (source === undefined ? 0 : world.team(source)) ?? 0 }] : [],
  );
  return {
    tick: world.tick,
    range: [run.firstTick, run.lastTick],
    tickRate: world.rules.tickRate,
    hasWalking: world.rules.speed !== undefined,
    bodies: bodiesOf(run),
    walls: world.walls().slice(0, MAX_DRAWN),
    flights,
    outcome: outcome && outcome.tick <= world.tick ? outcome : undefined,
    selected,
    slots: hero === undefined || hero === chosen ? (selected?.slots ?? []) : slotsOf(world, hero, focus),
    lines: [],
  };
}

function bodiesOf({ world, chapter }: Run): Body<Entity>[] {
  const entities = world.entities().slice(0, MAX_DRAWN).filter((entity) => !world.isHidden(entity));
  const [places, life] = [world.positions(entities), world.rules.life];
  const lives = life === undefined ? undefined : world.currents(life, entities);
  return Array.from(entities, (entity, at) => ({
    key: entity,
    name: chapter.names.entity(entity),
    place: isNaN(places[2 * at]) ? standIn(at) : [places[2 * at], places[2 * at + 1]],
    radius: world.radius(entity) || 0.5,
    team: world.team(entity) ?? 0,
    isAlive: world.isAlive(entity),
    isSummoned: world.summoner(entity) !== undefined,
    life: lives && lifeShare(world, entity, lives[at]),
    cast: world.cast(entity)?.ability,
    wall: world.wall(entity)?.slice(),
  }));
}

/** Many recipes have no space, so their units stand in rows. */
const standIn = (at: number) => [5 * (at % 5), -5 * Math.floor(at / 5)];

function lifeShare(world: World, entity: Entity, value: number): number | undefined {
  const full = world.maximum(entity, world.rules.life ?? "");
  return full ? value / full : undefined;
}
