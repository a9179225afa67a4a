// What changes a world. Each of these is immutable, and its names are looked up when it is submitted.

import { Resource, call } from "./core.js";
import { LockcastError } from "./error.js";
import type { Rules } from "./rules.js";
import type { Entities, Entity, Json, Operation, Player, Point, Team, Tick } from "./types.js";

type Step = [name: string, values: unknown[]];

/** Lists are copied, so that a caller may reuse its own. */
function copy(value: unknown, depth = 0): unknown {
  if (value instanceof BigUint64Array || value instanceof Float64Array) return value.slice();
  // What is too long or too deep is left to be refused.
  return Array.isArray(value) && value.length <= 2 ** 22 && depth < 2 ? value.map((item) => copy(item, depth + 1)) : value;
}

const step = (name: string, ...values: unknown[]): Step => [name, values.map((value) => copy(value))];

function jsonOf(action: unknown): string {
  try {
    return JSON.stringify(action);
  } catch (cause) {
    throw new LockcastError({ code: "bad_argument", message: `compile(action): ${cause}`, cause });
  }
}

export type Submittable = Order | Action | Command;

/** @internal */
export interface HeldOrder {
  handle: number;
  unit: Entity;
  ability?: string;
}

/** @internal */
export interface HeldCommand {
  handle: number;
  order?: HeldOrder;
  player?: Player;
}

/** What a player or a bot tells a unit to do. One that cannot be carried out gives a `refused` event. */
export class Order {
  /** Who gets it. */
  readonly unit: Entity;
  /** What it activates, if anything. */
  readonly ability: string | undefined;
  private readonly orderSteps: Step[];

  private constructor(steps: Step[], unit: Entity, ability?: string) {
    this.orderSteps = steps;
    this.unit = unit;
    this.ability = ability;
  }

  /** @internal */
  static held({ handle, unit, ability }: HeldOrder): Order {
    return new Order([step("held", new Resource(handle))], unit, ability);
  }

  private with(next: Step): Order {
    return new Order([...this.orderSteps, next], this.unit, this.ability);
  }

  /** Casts an ability. Aim it with `at`, `atEach` or `atPoint`. */
  static activate(unit: Entity, ability: string): Order {
    return new Order([step("activate", unit, ability)], unit, ability);
  }

  /** Lets go of a held cast. */
  static release(unit: Entity): Order {
    return new Order([step("release", unit)], unit);
  }

  /** Interrupts the cast. */
  static cancel(unit: Entity): Order {
    return new Order([step("cancel", unit)], unit);
  }

  static moveTo(unit: Entity, point: Point): Order {
    return new Order([step("move_to", unit, point)], unit);
  }

  static moveAlong(unit: Entity, waypoints: readonly Point[]): Order {
    return new Order([step("move_along", unit, waypoints)], unit);
  }

  /** Walks this way until told otherwise. `[0, 0]` ends it. */
  static steer(unit: Entity, way: Point): Order {
    return new Order([step("steer", unit, way)], unit);
  }

  static chase(unit: Entity, quarry: Entity, reach: number): Order {
    return new Order([step("chase", unit, quarry, reach)], unit);
  }

  static stop(unit: Entity): Order {
    return new Order([step("stop", unit)], unit);
  }

  at(target: Entity): Order {
    return this.with(step("at", target));
  }

  atEach(targets: Entities): Order {
    return this.with(step("at_each", targets));
  }

  atPoint(point: Point): Order {
    return this.with(step("at_point", point));
  }

  /** Repeats the activation whenever it is ready. */
  keep(): Order {
    return this.with(step("keep"));
  }

  /** Makes a move an attack-move. */
  engage(ability: string): Order {
    return this.with(step("engage", ability));
  }

  /** With `engage`, how far away an enemy is approached. */
  withSight(distance: number): Order {
    return this.with(step("with_sight", distance));
  }

  /** Repeats the waypoints for ever. */
  looped(): Order {
    return this.with(step("looped"));
  }

  /** Waits until the unit's earlier orders are done. */
  queue(): Order {
    return this.with(step("queue"));
  }

  /** Gives it to all of these. A move keeps their formation. */
  group(units: Entities): Order {
    return this.with(step("group", units));
  }

  withParam(name: string, value: number): Order {
    return this.with(step("with_param", name, value));
  }

  /** A number for its events to echo. */
  withRequest(request: number): Order {
    return this.with(step("with_request", request));
  }

  /** As a player's order, which only their own units obey. */
  sentBy(player: Player): Command {
    return new Command(this, player);
  }
}

/** Something that the host does, with none of an order's checks. `to` gives the recipient. */
export class Action {
  private readonly actionSteps: Step[];

  private constructor(steps: Step[]) {
    this.actionSteps = steps;
  }

  private with(next: Step): Action {
    return new Action([...this.actionSteps, next]);
  }

  /** Any action that rules can hold, with formulas and selectors. It can name each of `entities` as a role. */
  static compile(rules: Rules, action: { [key: string]: Json }, entities: Record<string, Entity> = {}): Action {
    const handle = call<number>("new_action", "compile", rules, jsonOf(action), Object.entries(entities ?? {}));
    return new Action([step("held", new Resource(handle))]);
  }

  static apply(effect: string): Action {
    return new Action([step("apply", effect)]);
  }

  static applyStacks(effect: string, stacks: number): Action {
    return new Action([step("apply_stacks", effect, stacks)]);
  }

  static applyFor(effect: string, durationTicks: Tick): Action {
    return new Action([step("apply_for", effect, durationTicks)]);
  }

  static remove(effect: string): Action {
    return new Action([step("remove", effect)]);
  }

  static removeStacks(effect: string, stacks: number): Action {
    return new Action([step("remove_stacks", effect, stacks)]);
  }

  static dispel(tag: string, count?: number): Action {
    return new Action([step("dispel", tag, count)]);
  }

  /** Changes a base. */
  static modify(attribute: string, operation: Operation, magnitude: number): Action {
    return new Action([step("modify", attribute, operation, magnitude)]);
  }

  static damage(amount: number): Action {
    return new Action([step("damage", amount)]);
  }

  static typedDamage(kind: string, amount: number): Action {
    return new Action([step("typed_damage", kind, amount)]);
  }

  static heal(amount: number): Action {
    return new Action([step("heal", amount)]);
  }

  static addTag(tag: string): Action {
    return new Action([step("add_tag", tag)]);
  }

  static removeTag(tag: string): Action {
    return new Action([step("remove_tag", tag)]);
  }

  static grantAbility(ability: string, key: string): Action {
    return new Action([step("grant_ability", ability, key)]);
  }

  static revokeAbility(ability: string, key: string): Action {
    return new Action([step("revoke_ability", ability, key)]);
  }

  static revokeAll(key: string): Action {
    return new Action([step("revoke_all", key)]);
  }

  static modifyCooldown(cooldown: string, operation: Operation, magnitude: number): Action {
    return new Action([step("modify_cooldown", cooldown, operation, magnitude)]);
  }

  static interrupt(): Action {
    return new Action([step("interrupt")]);
  }

  static revive(life: number): Action {
    return new Action([step("revive", life)]);
  }

  static despawn(): Action {
    return new Action([step("despawn")]);
  }

  static team(team: Team): Action {
    return new Action([step("team", team)]);
  }

  static handOver(player: Player | undefined): Action {
    return new Action([step("hand_over", player)]);
  }

  static reserve(key: string, attribute: string, amount: number): Action {
    return new Action([step("reserve", key, attribute, amount)]);
  }

  static launch(projectile: string): Action {
    return new Action([step("launch", projectile)]);
  }

  static spawn(unit: string, at: Point): Action {
    return new Action([step("spawn", unit, at)]);
  }

  static teleport(to: Point): Action {
    return new Action([step("teleport", to)]);
  }

  static cue(name: string, amount = 0): Action {
    return new Action([step("cue", name, amount)]);
  }

  static hook(name: string, amount = 0): Action {
    return new Action([step("hook", name, amount)]);
  }

  static signal(name: string, amount = 0): Action {
    return new Action([step("signal", name, amount)]);
  }

  to(recipient: Entity): Action {
    return this.with(step("to", recipient));
  }

  by(source: Entity): Action {
    return this.with(step("by", source));
  }

  withLevel(level: number): Action {
    return this.with(step("with_level", level));
  }

  withParam(name: string, value: number): Action {
    return this.with(step("with_param", name, value));
  }

  withRequest(request: number): Action {
    return this.with(step("with_request", request));
  }

  after(delayTicks: Tick): Action {
    return this.with(step("after", delayTicks));
  }
}

/** A player's order, or a line of a scenario or a replay. */
export class Command {
  /** Unless it is an action. */
  readonly order: Order | undefined;
  /** Unless it is the host's. */
  readonly player: Player | undefined;
  private readonly held: Resource | undefined;

  /** @internal */
  constructor(order: Order | undefined, player: Player | undefined, held?: Resource) {
    this.order = order;
    this.player = player;
    this.held = held;
  }

  /** @internal */
  static held({ handle, order, player }: HeldCommand): Command {
    return new Command(order && Order.held(order), player, new Resource(handle));
  }
}

/** A new entity. `new Spawn()` is one of no unit. */
export class Spawn {
  private spawnSteps: Step[] = [step("new")];

  static unit(unit: string): Spawn {
    const spawn = new Spawn();
    spawn.spawnSteps = [step("unit", unit)];
    return spawn;
  }

  private with(next: Step): Spawn {
    const spawn = new Spawn();
    spawn.spawnSteps = [...this.spawnSteps, next];
    return spawn;
  }

  team(team: Team): Spawn {
    return this.with(step("team", team));
  }

  player(player: Player): Spawn {
    return this.with(step("player", player));
  }

  at(position: Point): Spawn {
    return this.with(step("at", position));
  }

  facing(degrees: number): Spawn {
    return this.with(step("facing", degrees));
  }

  attribute(attribute: string, value: number): Spawn {
    return this.with(step("attribute", attribute, value));
  }

  tag(tag: string): Spawn {
    return this.with(step("tag", tag));
  }

  ability(ability: string): Spawn {
    return this.with(step("ability", ability));
  }

  abilityAt(ability: string, level: number): Spawn {
    return this.with(step("ability_at", ability, level));
  }

  effect(effect: string): Spawn {
    return this.with(step("effect", effect));
  }

  /** 64 bits of the game's own. */
  userData(data: bigint | number): Spawn {
    return this.with(step("user_data", data));
  }

  bot(driving: boolean): Spawn {
    return this.with(step("bot", driving));
  }
}
