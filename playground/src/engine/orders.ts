// From a key or a click to an order.

import { type Entity, Order, type Point, type Verdict, type World } from "lockcast";

import type { Focus, Intent } from "../protocol.js";

/** How many of the nearest are tried as a target. */
const MAX_CANDIDATES = 12;

export function ordersFor(world: World, intent: Intent, focus: Focus): Order[] {
  const { hero } = focus;
  if (hero === undefined || !world.exists(hero)) return [];
  switch (intent.kind) {
    case "move":
      return [Order.moveTo(hero, intent.to)];
    case "steer":
      return [Order.steer(hero, intent.to)];
    case "stop":
      return world.cast(hero) ? [Order.cancel(hero), Order.stop(hero)] : [Order.stop(hero)];
    case "attack": {
      const attack = attackOf(world, hero);
      return [attack ? Order.activate(hero, attack).at(intent.target).keep() : Order.chase(hero, intent.target, 1)];
    }
    case "cast": {
      // An edit may have taken it away since the key was pressed.
      if (!world.abilities(hero).some(([ability]) => ability === intent.ability)) return [];
      const cast = world.cast(hero);
      if (cast?.ability === intent.ability && (cast.phase === "hold" || cast.phase === "channel")) return [Order.release(hero)];
      const { order } = aim(world, hero, intent.ability, focus);
      return [intent.keep ? order.keep() : order];
    }
  }
}

/** The free ability for enemies that comes back soonest. */
function attackOf(world: World, hero: Entity): string | undefined {
  const free = world.actionBar(hero).filter(({ ability, costs }) => {
    const { target, relation } = world.rules.abilityFacts(ability);
    return costs.length === 0 && target === "entity" && relation !== "ally";
  });
  const wait = (ability: string) => world.describe(hero, ability).numbers.cooldown?.low ?? 0;
  return free.map(({ ability }) => ability).sort((a, b) => wait(a) - wait(b)).at(0);
}

/** An activation at what is pointed at, or else at what is selected, or else at the nearest that will do. */
export function aim(world: World, unit: Entity, ability: string, focus: Focus): { order: Order; verdict: Verdict } {
  const order = Order.activate(unit, ability);
  const judged = (aimed: Order) => ({ order: aimed, verdict: world.preview(aimed) });
  const { target, relation } = world.rules.abilityFacts(ability);
  if (target === "self") return judged(order);

  const isFit = (other: Entity) => {
    const isAlly = other === unit || (world.team(other) === world.team(unit) && world.team(unit) !== 0);
    return relation === "ally" ? isAlly : relation === "enemy" || target === "point" ? !isAlly : other !== unit;
  };
  const from = focus.pointer ?? world.position(unit);
  const chosen = [focus.pointed, focus.selected].filter((other) => other !== undefined).filter((other) => other !== unit && world.exists(other));
  const near = nearest(world, from).filter((other) => world.isAlive(other) && isFit(other)).slice(0, MAX_CANDIDATES);
  if (target === "point") {
    const other = [...chosen, ...near].at(0);
    return judged(order.atPoint(focus.pointer ?? (other ? world.position(other) : undefined) ?? from ?? [0, 0]));
  }
  // One that is only too far is still meant, but a corpse or an ally may merely be in the way.
  const meant = chosen.filter(isFit).map((other) => judged(order.at(other))).find(({ verdict }) => !verdict.reasons.includes("invalid_target"));
  if (meant) return meant;
  const tries = near.map((other) => judged(order.at(other)));
  return tries.sort((a, b) => a.verdict.reasons.length - b.verdict.reasons.length).at(0) ?? judged(order);
}

function nearest(world: World, [x, y]: Point = [0, 0]): Entity[] {
  const places = world.positions();
  const distances = Array.from(world.entities(), (entity, at) => ({ entity, distance: Math.hypot(places[2 * at] - x, places[2 * at + 1] - y) || 0 }));
  return distances.sort((a, b) => a.distance - b.distance).map(({ entity }) => entity);
}
