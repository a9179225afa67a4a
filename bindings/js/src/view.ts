// Reading a world.

import { type Command, type HeldOrder, Order } from "./commands.js";
import { Resource, call } from "./core.js";
import { Rules } from "./rules.js";
import type {
  AbilityStatus, ActiveCue, ActiveEffect, CastStatus, Description, Difference, Entities, Entity, Event, EventKind, Explanation,
  Player, Point, ProjectileStatus, RayHit, FoundPath, Team, Tick, Timer, Verdict, Wall,
} from "./types.js";

/**
 * A world that can only be read, which is what a callback gets. A stale entity reads as `undefined`,
 * `false` or empty, and a name that the rules lack throws `unknown_name`.
 */
export class View {
  #rules: Rules | undefined;

  /** @internal */
  constructor() {}

  get rules(): Rules {
    return (this.#rules ??= new Rules(call("view", "rules", this)));
  }

  /** The tick that is running, or that ran last. A new world is at 0. */
  get tick(): Tick {
    return call("view", "tick", this);
  }

  get seed(): bigint {
    return call("view", "seed", this);
  }

  get entityCount(): number {
    return call("view", "entity_count", this);
  }

  /** What happened on the last tick, in order: all of it, or only these kinds. */
  events(kinds?: readonly EventKind[]): Event[] {
    return call("view", "events", this, kinds);
  }

  /** Every entity, living or dead, in entity order. */
  entities(): BigUint64Array {
    return call("view", "entities", this);
  }

  /** An x and a y for each of these, or of `entities()`. They are NaN for one with no position. */
  positions(entities?: Entities): Float64Array {
    return call("view", "positions", this, entities);
  }

  /** `facing` in bulk, as `positions` is. */
  facings(entities?: Entities): Float64Array {
    return call("view", "facings", this, entities);
  }

  /** `current` in bulk, as `positions` is. */
  currents(attribute: string, entities?: Entities): Float64Array {
    return call("view", "currents", this, attribute, entities);
  }

  /** `base` in bulk, as `positions` is. */
  bases(attribute: string, entities?: Entities): Float64Array {
    return call("view", "bases", this, attribute, entities);
  }

  exists(entity: Entity): boolean {
    return call("view", "exists", this, entity);
  }

  isAlive(entity: Entity): boolean {
    return call("view", "is_alive", this, entity);
  }

  /** Whether it is alive, with no cast, walk or waiting order. */
  isIdle(entity: Entity): boolean {
    return call("view", "is_idle", this, entity);
  }

  /** Whether it is inside what it is attached to, and so is not to be drawn. */
  isHidden(entity: Entity): boolean {
    return call("view", "is_hidden", this, entity);
  }

  isTargetable(entity: Entity): boolean {
    return call("view", "is_targetable", this, entity);
  }

  isPaused(entity: Entity): boolean {
    return call("view", "is_paused", this, entity);
  }

  team(entity: Entity): Team | undefined {
    return call("view", "team", this, entity);
  }

  player(entity: Entity): Player | undefined {
    return call("view", "player", this, entity);
  }

  /** The kind of unit that it was spawned as. */
  unit(entity: Entity): string | undefined {
    return call("view", "unit", this, entity);
  }

  summoner(entity: Entity): Entity | undefined {
    return call("view", "summoner", this, entity);
  }

  userData(entity: Entity): bigint | undefined {
    return call("view", "user_data", this, entity);
  }

  /** Whom it remembers under this name. */
  linked(entity: Entity, name: string): Entity | undefined {
    return call("view", "linked", this, entity, name);
  }

  attachedTo(entity: Entity): Entity | undefined {
    return call("view", "attached_to", this, entity);
  }

  /** An attribute before held modifiers. */
  base(entity: Entity, attribute: string): number | undefined {
    return call("view", "base", this, entity, attribute);
  }

  /** An attribute after held modifiers. */
  current(entity: Entity, attribute: string): number | undefined {
    return call("view", "current", this, entity, attribute);
  }

  reserved(entity: Entity, attribute: string): number | undefined {
    return call("view", "reserved", this, entity, attribute);
  }

  minimum(entity: Entity, attribute: string): number | undefined {
    return call("view", "minimum", this, entity, attribute);
  }

  maximum(entity: Entity, attribute: string): number | undefined {
    return call("view", "maximum", this, entity, attribute);
  }

  explain(entity: Entity, attribute: string): Explanation | undefined {
    return call("view", "explain", this, entity, attribute);
  }

  /** Whether it has the tag, or one under it. */
  hasTag(entity: Entity, tag: string): boolean {
    return call("view", "has_tag", this, entity, tag);
  }

  tags(entity: Entity): string[] {
    return call("view", "tags", this, entity);
  }

  /** Its instances, oldest first. */
  effects(entity: Entity): ActiveEffect[] {
    return call("view", "effects", this, entity);
  }

  /** A tooltip for each of its instances, in the order of `effects`. */
  describeEffects(entity: Entity): Description[] {
    return call("view", "describe_effects", this, entity);
  }

  stacks(entity: Entity, effect: string): number | undefined {
    return call("view", "stacks", this, entity, effect);
  }

  /** A var, summed over its instances of an effect. */
  var(entity: Entity, effect: string, name: string): number | undefined {
    return call("view", "var", this, entity, effect, name);
  }

  abilities(entity: Entity): [ability: string, level: number][] {
    return call("view", "abilities", this, entity);
  }

  /** That of an ability, or of a shared key. */
  cooldown(entity: Entity, cooldown: string): Timer | undefined {
    return call("view", "cooldown", this, entity, cooldown);
  }

  cast(entity: Entity): CastStatus | undefined {
    return call("view", "cast", this, entity);
  }

  /** The ability of its order that is buffered, kept, or walking into range. */
  waitingAbility(entity: Entity): string | undefined {
    return call("view", "waiting_ability", this, entity);
  }

  position(entity: Entity): Point | undefined {
    return call("view", "position", this, entity);
  }

  /** In degrees, counter-clockwise from +x. */
  facing(entity: Entity): number | undefined {
    return call("view", "facing", this, entity);
  }

  radius(entity: Entity): number | undefined {
    return call("view", "radius", this, entity);
  }

  /** Where it is being pushed to, or else where it is walking next. */
  destination(entity: Entity): Point | undefined {
    return call("view", "destination", this, entity);
  }

  /** The ticks since it was spawned. This and the next three are known only if the rules track them. */
  age(entity: Entity): Tick | undefined {
    return call("view", "age", this, entity);
  }

  isMoving(entity: Entity): boolean | undefined {
    return call("view", "is_moving", this, entity);
  }

  travelled(entity: Entity): number | undefined {
    return call("view", "travelled", this, entity);
  }

  lastReleased(entity: Entity): [ability: string, level: number] | undefined {
    return call("view", "last_released", this, entity);
  }

  /** The wall that a unit is. */
  wall(entity: Entity): Wall | undefined {
    return call("view", "wall", this, entity);
  }

  walls(): Wall[] {
    return call("view", "walls", this);
  }

  projectiles(): ProjectileStatus[] {
    return call("view", "projectiles", this);
  }

  activeCues(): ActiveCue[] {
    return call("view", "active_cues", this);
  }

  /** A shortest way for a body of this radius. */
  path(from: Point, to: Point, radius: number): FoundPath {
    return call("view", "path", this, from, to, radius);
  }

  /** The first wall between two points that blocks `what`. */
  rayCast(from: Point, to: Point, what: "walk" | "projectile" | "sight"): RayHit | undefined {
    return call("view", "ray_cast", this, from, to, what);
  }

  /** The living whom a selector would find there, nearest first. */
  within(centre: Point, radius: number): Entity[] {
    return call("view", "within", this, centre, radius);
  }
}

/** @internal Lends a callback the world that is running. */
export function lend<Result>(callback: (world: View) => Result): Result {
  const view = Object.assign(new View(), { isLent: true, handle: -1 });
  try {
    return callback(view);
  } finally {
    view.isLent = false;
  }
}

/** A world between ticks, which can also be asked about the next. A session and a playback each have one. */
export class WorldView extends View {
  /** @internal */
  readonly owner: Resource;

  /** @internal */
  constructor(owner: Resource) {
    super();
    this.owner = owner;
  }

  /** @internal */
  get handle(): number {
    return this.owner.handle;
  }

  /** A hash of all that the future depends on. Asking costs next to nothing. */
  checksum(): bigint {
    return call("ask", "checksum", this);
  }

  /** Bytes that load on any platform, and in every later version. */
  snapshot(): Uint8Array {
    return call("ask", "snapshot", this);
  }

  /** A snapshot that carries the rules too, for `World.open`. */
  snapshotWithRules(): Uint8Array {
    return call("ask", "snapshot_with_rules", this);
  }

  diff(other: WorldView): Difference[] {
    return call("ask", "diff", this, other);
  }

  /** What the next tick would make of an order. */
  preview(order: Order | Command): Verdict {
    return call("ask", "preview", this, order);
  }

  /** What an action bar draws for each ability that a unit holds, by name. */
  actionBar(unit: Entity): AbilityStatus[] {
    return call("ask", "action_bar", this, unit);
  }

  /** A tooltip: an ability's numbers as `caster` would get them now, and its text with them filled in. */
  describe(caster: Entity, ability: string, level: "held" | "next" | number = "held", target?: Entity): Description {
    return call("ask", "describe", this, caster, ability, level, target);
  }

  isVisible(looker: Entity, target: Entity): boolean {
    return call("ask", "is_visible", this, looker, target);
  }

  /** The order that a unit's bot would give now, whether or not it is driving. */
  botOrder(unit: Entity): Order | undefined {
    const held = call<HeldOrder | undefined>("ask", "bot_order", this, unit);
    return held && Order.held(held);
  }
}
