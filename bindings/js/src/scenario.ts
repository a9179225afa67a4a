import { Command, type HeldCommand } from "./commands.js";
import { Resource, call } from "./core.js";
import { type Game, hostOf } from "./game.js";
import { Rules } from "./rules.js";
import type { Entity, Event, Expectation, Failure, Outcome, Player, Tick } from "./types.js";
import type { View, WorldView } from "./view.js";
import { World } from "./world.js";

/**
 * A starting world, a script, and what is expected of them. Take its `world`, and until there is
 * an `outcome`, submit the next tick's `commands`, step, and `check`.
 */
export class Scenario extends Resource {
  #rules: Rules | undefined;

  static fromToml(text: string): Scenario {
    return new Scenario(call("new_scenario", "from_toml", text));
  }

  static fromJson(text: string): Scenario {
    return new Scenario(call("new_scenario", "from_json", text));
  }

  /** The one at `path` among `files`, which are texts by path. Its rules, patches and sheets are found there too. */
  static fromFiles(path: string, files: Record<string, string>): Scenario {
    return new Scenario(call("new_scenario", "from_files", path, files && Object.entries(files)));
  }

  get rules(): Rules {
    return (this.#rules ??= new Rules(call("scenario", "rules", this)));
  }

  /** Its world at tick 0. */
  world(seed: bigint | number = this.seed, game?: Game): World {
    return World.made(call("new_world", "of_scenario", hostOf(game), this, seed), game);
  }

  /** What to submit just before `tick`. */
  commands(tick: Tick): Command[] {
    return call<HeldCommand[]>("scenario", "commands", this, tick).map(Command.held);
  }

  get seed(): bigint {
    return call("scenario", "seed", this);
  }

  /** The last tick, unless its `until` ends it sooner. */
  get ticks(): Tick {
    return call("scenario", "ticks", this);
  }

  /** Whether it has an `until`. */
  get hasEnding(): boolean {
    return call("scenario", "has_ending", this);
  }

  /** The starting entity with this name. */
  entity(name: string): Entity | undefined {
    return call("scenario", "entity", this, name);
  }

  entities(): [name: string, entity: Entity][] {
    return call("scenario", "entities", this);
  }

  /** Those who own a starting entity. */
  players(): Player[] {
    return call("scenario", "players", this);
  }

  /** In the order in which they are checked. */
  expectations(): Expectation[] {
    return call("scenario", "expectations", this);
  }

  /** The expectations that fail on the tick just run. If the run ends there, all that remain are judged. */
  check(world: WorldView): Failure[] {
    return call("scenario", "check", this, world);
  }

  /** How the run ended, if it ends on the tick just run. */
  outcome(world: View): Outcome | undefined {
    return call("scenario", "outcome", this, world);
  }
}

/** What a log calls entities. One with no name goes by its unit and index, as in `Wolf#7`. */
export class Names extends Resource {
  constructor(rules: Rules, entities: readonly (readonly [name: string, entity: Entity])[] = []) {
    super(call("new_scenario", "names", rules, entities));
  }

  static of(scenario: Scenario): Names {
    return new Names(scenario.rules, scenario.entities());
  }

  /** Names those that spawned on the tick just run. Call it after every step. */
  learn(world: View): void {
    call("names", "learn", this, world);
  }

  entity(entity: Entity): string {
    return call("names", "entity", this, entity);
  }

  /** The last tick's lines of a combat log, as `lockcast run` prints them. */
  log(world: View): [event: Event, sentence: string][] {
    return call("names", "log", this, world);
  }
}
