// One unit in words: its effects, its abilities, and how its attributes come about.

import type { AbilityStatus, ActiveEffect, Description, Entity, Explanation, Names, Operation, World } from "lockcast";
import { duration, teamName } from "shared/dom.js";

import type { Details, Focus, Slot } from "../protocol.js";
import { aim } from "./orders.js";

/** Of each kind of thing. */
const MAX_LISTED = 60;
const SIGNS: Record<Operation, string> = { add: "+", multiply: "×", override: "set to ", at_least: "at least ", at_most: "at most " };

export function detailsOf(world: World, names: Names, entity: Entity, focus: Focus): Details {
  const [cast, summoner] = [world.cast(entity), world.summoner(entity)];
  const facts = [
    world.unit(entity),
    teamName(world.team(entity) ?? 0),
    summoner !== undefined && `summoned by ${names.entity(summoner)}`,
    !world.isAlive(entity) && "dead",
    cast && `${cast.ability}: ${cast.phase}`,
    ...world.tags(entity).slice(0, MAX_LISTED),
  ];
  const descriptions = world.describeEffects(entity);
  const spent = world.abilities(entity).flatMap(([ability]) => world.rules.abilityFacts(ability).costs.map(([attribute]) => attribute));
  // Life comes first, then what casts spend, and then what effects are changing.
  const rank = (name: string, { modifiers }: Explanation) => [name === world.rules.life, spent.includes(name), modifiers.length > 0, true].indexOf(true);
  const attributes = world.rules.attributes().slice(0, MAX_LISTED).flatMap((name) => {
    const explanation = world.explain(entity, name);
    return explanation ? [{ name, value: explanation.current, working: working(explanation), rank: rank(name, explanation) }] : [];
  });
  return {
    entity,
    facts: facts.filter((fact) => typeof fact === "string"),
    effects: world.effects(entity).slice(0, MAX_LISTED).map((instance, at) => effectOf(world, instance, descriptions[at])),
    // Somebody else's unit does not aim where the player points.
    slots: slotsOf(world, entity, entity === focus.hero ? focus : {}),
    attributes: attributes.sort((a, b) => a.rank - b.rank),
  };
}

function working({ base, derived, modifiers, inactive, unclamped, minimum, maximum, current }: Explanation): string {
  const steps = modifiers.map(({ instance, operation, magnitude }) => {
    const sign = operation === "add" && magnitude < 0 ? "" : SIGNS[operation];
    return `${sign}${magnitude} ${instance.effect}`;
  });
  const start = derived ? `${base} by formula` : steps.length ? `base ${base}` : "";
  const bound = unclamped !== current ? `held to ${current === minimum ? "its minimum" : "its maximum"}` : maximum === undefined ? "" : `max ${maximum}`;
  return [start, ...steps, ...inactive.map(({ effect }) => `${effect} is inactive`), bound].filter(Boolean).join(", ");
}

function effectOf(world: World, { stacks, timer, shield, active }: ActiveEffect, { title, text = "" }: Description) {
  const notes = [timer && duration(timer.leftTicks, world.rules.tickRate), shield !== undefined && `shield ${shield}`, !active && "inactive"];
  return { name: title, stacks, note: notes.filter(Boolean).join(", "), text };
}

export function slotsOf(world: World, unit: Entity, focus: Focus): Slot[] {
  return world.actionBar(unit).slice(0, MAX_LISTED).map((status) => slotOf(world, unit, status, focus));
}

function slotOf(world: World, unit: Entity, { ability, costs, charges, maxCharges, cooldown, cast }: AbilityStatus, focus: Focus): Slot {
  const seconds = (ticks: number) => duration(ticks, world.rules.tickRate);
  const { title, text = "", numbers } = world.describe(unit, ability);
  const { target, relation, passive, holds } = world.rules.abilityFacts(ability);
  const { verdict } = aim(world, unit, ability, focus);
  const facts = [
    ...costs.map(([attribute, amount]) => `${amount} ${attribute}`),
    ...["windup", "cooldown", "range"].map((name) => numbers[name]?.high && `${name} ${numbers[name].text}`),
    holds && "press again to let go",
    target === "entity" ? `aimed at ${{ ally: "an ally", enemy: "an enemy" }[String(relation)] ?? "a unit"}` : target === "point" && "aimed at a point",
  ];
  const isPassive = passive.length > 0 && verdict.reasons.includes("condition");
  const waiting = [cooldown && seconds(cooldown.leftTicks), maxCharges > 1 && `${charges} of ${maxCharges}`];
  const timer = cast ? cast.timer : cooldown;
  const left = timer ? timer.leftTicks / (timer.totalTicks || 1) : 0;
  return {
    ability,
    name: title,
    text,
    facts: facts.filter((fact) => typeof fact === "string"),
    state: cast?.phase ?? waiting.filter(Boolean).join(", "),
    refusal: isPassive ? "Passive" : verdict.decision === "approaches" ? "Walks into range" : verdict.message,
    isCasting: cast !== undefined,
    share: cast ? 1 - left : left,
  };
}
