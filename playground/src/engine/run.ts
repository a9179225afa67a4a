// A match that can be scrubbed, and whose rules and hero can change on the way.

import { Action, type Entity, LockcastError, Names, type Outcome, Scenario, type Submittable, type Tick, World } from "lockcast";

import type { Focus, Intent, Line, Sources } from "../protocol.js";
import { ordersFor } from "./orders.js";

const KEYFRAME_INTERVAL = 20;
/** Past this, the oldest keyframes go. */
const MAX_HISTORY_BYTES = 64 << 20;
const MAX_LINES_IN_A_TICK = 1000;
/** A match that is too heavy for real time slows down. In milliseconds. */
const MAX_ADVANCE_TIME = 50;

/** What holds from one edit, or change of hero, to the next. */
interface Chapter {
  scenario: Scenario;
  names: Names;
  hero?: Entity;
  /** Whether the hero's bot was driving, and so takes over again. */
  hadBot: boolean;
}

export class Run {
  world: World;
  chapter: Chapter;
  lastTick = 0;
  outcome: Outcome | undefined;
  /** The rules as last edited. The past keeps those that it was played under. */
  #latest: Scenario;
  #keyframes: { tick: Tick; bytes: Uint8Array; chapter: Chapter }[] = [];
  /** What the player ordered for each tick, from the first. */
  readonly #orders: Submittable[][] = [];

  constructor({ main, files }: Sources) {
    const scenario = (this.#latest = Scenario.fromFiles(main, files));
    this.world = scenario.world();
    this.chapter = { scenario, names: Names.of(scenario), hadBot: false };
    this.#mark();
  }

  get firstTick(): Tick {
    return this.#keyframes[0].tick;
  }

  /** Takes up new rules, and says what could not be carried over. With other starting entities it cannot. */
  edit({ main, files }: Sources): string[] | undefined {
    const scenario = Scenario.fromFiles(main, files);
    const start = (each: Scenario) => `${each.seed} ${each.entities()}`;
    if (start(scenario) !== start(this.#latest)) return undefined;
    this.#latest = scenario;
    return this.world.tick === this.lastTick ? this.#branch(this.chapter.hero) : [];
  }

  /** Plays on from the tick that is shown. Whatever had followed it is dropped. */
  advance(ticks: number, intents: Intent[], focus: Focus): { lines: Line[]; branchedAt?: Tick } {
    const branchedAt = this.world.tick < this.lastTick ? this.world.tick : undefined;
    if (branchedAt !== undefined || this.chapter.scenario !== this.#latest || this.chapter.hero !== focus.hero) {
      this.#branch(focus.hero);
    }
    const { world, chapter: { scenario, names } } = this;
    const [lines, end]: [Line[], number] = [[], performance.now() + MAX_ADVANCE_TIME];
    this.#orders[world.tick] = intents.flatMap((intent) => ordersFor(world, intent, focus));
    do {
      this.#step();
      const tick = (this.lastTick = world.tick);
      lines.push(...names.log(world).slice(0, MAX_LINES_IN_A_TICK).map(([event, text]) => ({ ...event, tick, text })));
      if (tick % KEYFRAME_INTERVAL === 0) this.#mark();
      this.outcome ??= scenario.outcome(world);
    } while (--ticks > 0 && this.outcome?.tick !== world.tick && performance.now() < end);
    return { lines, branchedAt };
  }

  seek(tick: Tick): void {
    const goal = Math.min(Math.max(tick, this.firstTick), this.lastTick);
    if (goal === this.world.tick) return;
    const keyframe = this.#keyframes.findLast((each) => each.tick < goal) ?? this.#keyframes[0];
    this.#become(World.fromSnapshot(keyframe.chapter.scenario.rules, keyframe.bytes));
    this.chapter = keyframe.chapter;
    while (this.world.tick < goal) this.#step();
  }

  free(): void {
    this.world.free();
  }

  #step(): void {
    const { world, chapter: { scenario, names, hero } } = this;
    // The script still casts for the hero, but would fight the player over where it walks.
    const script = scenario.commands(world.tick + 1).filter(({ order }) => !order || order.unit !== hero || order.ability);
    [...script, ...(this.#orders[world.tick] ?? [])].forEach((command) => world.submit(command));
    world.step();
    names.learn(world);
  }

  /** Makes the tick that is shown the last, under the latest rules and with this hero. */
  #branch(hero: Entity | undefined): string[] {
    const tick = (this.lastTick = this.world.tick);
    this.#keyframes = this.#keyframes.filter((keyframe) => keyframe.tick < tick);
    this.#orders.length = tick;
    if (this.outcome && this.outcome.tick > tick) this.outcome = undefined;
    const dropped = this.chapter.scenario === this.#latest ? [] : this.#migrate();
    if (hero !== this.chapter.hero) {
      if (this.chapter.hadBot) setBot(this.world, this.chapter.hero, true);
      this.chapter = { ...this.chapter, hero, hadBot: setBot(this.world, hero, false) };
    }
    this.#mark();
    return dropped;
  }

  #migrate(): string[] {
    const [old, scenario] = [this.chapter, this.#latest];
    const { world, changes } = World.migrate(scenario.rules, this.world.snapshot());
    this.#become(world);
    followStart(world, old.scenario, scenario);
    const known = Array.from(world.entities(), (entity) => [old.names.entity(entity), entity] as const);
    this.chapter = { ...old, scenario, names: new Names(scenario.rules, [...known, ...scenario.entities()]) };
    return changes.filter(({ dropped }) => dropped).map(({ what }) => what);
  }

  #become(world: World): void {
    this.world.free();
    this.world = world;
  }

  #mark(): void {
    this.#keyframes.push({ tick: this.world.tick, bytes: this.world.snapshot(), chapter: this.chapter });
    let bytes = this.#keyframes.reduce((sum, keyframe) => sum + keyframe.bytes.length, 0);
    while (bytes > MAX_HISTORY_BYTES && this.#keyframes.length > 1) bytes -= this.#keyframes.splice(0, 1)[0].bytes.length;
  }
}

/** Says whether that changed anything. */
function setBot(world: World, unit: Entity | undefined, driving: boolean): boolean {
  if (unit === undefined || !world.exists(unit)) return false;
  const before = world.checksum();
  try {
    world.setBot(unit, driving);
  } catch (error) {
    // It has no bot.
    if (!(error instanceof LockcastError && error.code === "meaningless")) throw error;
  }
  return world.checksum() !== before;
}

/**
 * A migration keeps the state, in which are the walls and each unit's numbers. An edit to those
 * should show too, so the bases that play has not touched follow it, on the next tick.
 */
function followStart(world: World, old: Scenario, edited: Scenario): void {
  const [before, after] = [old.world(), edited.world()];
  const entities = after.entities();
  if (String(before.walls()) !== String(after.walls())) world.setWalls(after.walls());
  for (const attribute of edited.rules.attributes().filter((name) => old.rules.attributes().includes(name))) {
    const [was, is, wanted] = [before, world, after].map((each) => each.bases(attribute, entities));
    entities.forEach((entity, at) => {
      if (was[at] !== is[at] || was[at] === wanted[at] || world.explain(entity, attribute)?.derived) return;
      world.submit(Action.modify(attribute, "override", wanted[at]).to(entity));
    });
  }
  [before, after].forEach((each) => each.free());
}
