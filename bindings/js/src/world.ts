import type { Spawn, Submittable } from "./commands.js";
import { Resource, call } from "./core.js";
import { type Game, hostOf } from "./game.js";
import type { Rules } from "./rules.js";
import type { Entities, Entity, MigrationChange, Player, Point, Tick, Wall } from "./types.js";
import { WorldView } from "./view.js";

/** A moment that its world can go back to. */
export class Checkpoint extends Resource {
  readonly tick: Tick;
  readonly checksum: bigint;

  /** @internal */
  constructor({ handle, tick, checksum }: { handle: number; tick: Tick; checksum: bigint }) {
    super(handle);
    this.tick = tick;
    this.checksum = checksum;
  }
}

/** One peer's copy of the simulation. Worlds that get the same calls agree bit for bit, with Rust's too. */
export class World extends WorldView {
  readonly game: Game | undefined;

  /** An empty world at tick 0. */
  constructor(rules: Rules, seed: bigint | number, game?: Game);
  /** @internal */
  constructor(owner: Resource, seed: undefined, game: Game | undefined, isMade: true);
  constructor(from: Resource, seed: bigint | number | undefined, game?: Game, isMade?: true) {
    super(isMade ? from : new Resource(call("new_world", "new", hostOf(game), from, seed)));
    this.game = game;
  }

  /** @internal */
  static made(handle: number, game: Game | undefined): World {
    return new World(new Resource(handle), undefined, game, true);
  }

  /** The world that gave a snapshot. The bytes need not be trusted. */
  static fromSnapshot(rules: Rules, bytes: Uint8Array, game?: Game): World {
    return World.made(call("new_world", "from_snapshot", hostOf(game), rules, bytes), game);
  }

  /** The world that gave a `snapshotWithRules`, under those rules. */
  static open(bytes: Uint8Array, game?: Game): World {
    return World.made(call("new_world", "open", hostOf(game), bytes), game);
  }

  /** Opens a snapshot under rules that have changed since, and says what it repaired or dropped. */
  static migrate(rules: Rules, bytes: Uint8Array, game?: Game): { world: World; changes: MigrationChange[] } {
    const [handle, changes] = call<[number, MigrationChange[]]>("new_world", "migrate", hostOf(game), rules, bytes);
    return { world: World.made(handle, game), changes };
  }

  /** Marks this moment. From the first on, the world logs its writes until they are forgotten. */
  checkpoint(): Checkpoint {
    return new Checkpoint(call("world", "checkpoint", this));
  }

  /** Adds an entity at once. */
  spawn(spawn: Spawn): Entity {
    return call("world", "spawn", this, spawn);
  }

  /** Queues an order or an action for the next tick. */
  submit(command: Submittable): void {
    call("world", "submit", this, command);
  }

  /** Runs one tick. If a callback throws, the tick runs to its end, and then this throws. */
  step(): void {
    call("world", "step", this);
  }

  /** Goes back, at a cost that follows what changed since. Later checkpoints are gone. */
  restore(checkpoint: Checkpoint): void {
    call("world", "restore", this, checkpoint);
  }

  /** Drops the checkpoints older than this one, and the log that only they needed. */
  forgetBefore(checkpoint: Checkpoint): void {
    call("world", "forget_before", this, checkpoint);
  }

  forgetCheckpoints(): void {
    call("world", "forget_checkpoints", this);
  }

  /** Becomes the world that gave a snapshot. */
  load(bytes: Uint8Array): void {
    call("world", "load", this, bytes);
  }

  setPlayer(entity: Entity, player: Player | undefined): void {
    call("world", "set_player", this, entity, player);
  }

  setBot(entity: Entity, driving: boolean): void {
    call("world", "set_bot", this, entity, driving);
  }

  setUserData(entity: Entity, data: bigint | number): void {
    call("world", "set_user_data", this, entity, data);
  }

  setLink(entity: Entity, name: string, to: Entity | undefined): void {
    call("world", "set_link", this, entity, name, to);
  }

  setPosition(entity: Entity, position: Point): void {
    call("world", "set_position", this, entity, position);
  }

  /** `positions` has an x and a y for each. */
  setPositions(entities: Entities, positions: Float64Array | readonly number[]): void {
    call("world", "set_positions", this, entities, positions);
  }

  setFacing(entity: Entity, degrees: number): void {
    call("world", "set_facing", this, entity, degrees);
  }

  setWalls(walls: readonly Wall[]): void {
    call("world", "set_walls", this, walls);
  }

  /** Builds the mesh for bodies of this radius ahead of their first walk. It changes no result. */
  preparePaths(radius: number): void {
    call("world", "prepare_paths", this, radius);
  }

  /** Holds back some of an attribute, which casts cannot spend. 0 lets it go. */
  reserve(entity: Entity, key: string, attribute: string, amount: number): void {
    call("world", "reserve", this, entity, key, attribute, amount);
  }

  /** Gives its memory back now, and not once it is garbage. */
  free(): void {
    this.owner.free();
  }
}
