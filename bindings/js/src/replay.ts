import { Command, type HeldCommand, type Submittable } from "./commands.js";
import { Resource, call } from "./core.js";
import { type Game, hostOf } from "./game.js";
import type { Tick } from "./types.js";
import { WorldView } from "./view.js";

/** Writes a replay, which `lockcast replay` can verify. */
export class Recorder extends Resource {
  /** Starts from the world as it is. */
  constructor(world: WorldView) {
    super(call("new_replay", "recorder", world));
  }

  /** Records the tick that `world` has just run, and what was submitted for it. */
  ran(world: WorldView, commands: readonly Submittable[]): void {
    call("recorder", "ran", this, world, commands);
  }

  /** Records a direct edit between ticks, such as a spawn. */
  edit(world: WorldView): void {
    call("recorder", "edit", this, world);
  }

  note(bytes: Uint8Array): void {
    call("recorder", "note", this, bytes);
  }

  /** What has been written since the last call, to append to a file. */
  takeBytes(): Uint8Array {
    return call("recorder", "take_bytes", this);
  }

  /** The rest of the bytes, with the mark of a complete replay. */
  finish(): Uint8Array {
    return call("recorder", "finish", this);
  }
}

/** A recorded match, with its rules. */
export class Replay extends Resource {
  /** The bytes need not be trusted, and may be cut short. */
  static fromBytes(bytes: Uint8Array): Replay {
    return new Replay(call("new_replay", "from_bytes", bytes));
  }

  play(game?: Game): Playback {
    return new Playback(call("replay", "play", this, hostOf(game)), game);
  }

  /** What was submitted for a tick. */
  commands(tick: Tick): Command[] | undefined {
    return call<HeldCommand[] | undefined>("replay", "commands", this, tick)?.map(Command.held);
  }

  get firstTick(): Tick {
    return call("replay", "first_tick", this);
  }

  get lastTick(): Tick {
    return call("replay", "last_tick", this);
  }

  /** Whether its recorder finished. */
  get isComplete(): boolean {
    return call("replay", "is_complete", this);
  }

  checksum(tick: Tick): bigint | undefined {
    return call("replay", "checksum", this, tick);
  }

  notes(): [Tick, Uint8Array][] {
    return call("replay", "notes", this);
  }
}

/** A replay being played. It throws `desync` on the first tick that comes out differently. */
export class Playback extends Resource {
  readonly world = new WorldView(this);
  readonly game: Game | undefined;

  /** @internal */
  constructor(handle: number, game: Game | undefined) {
    super(handle);
    this.game = game;
  }

  /** Runs the next tick, or gives `false` at the end. */
  step(): boolean {
    return call("playback", "step", this);
  }

  runTo(tick: Tick): void {
    call("playback", "run_to", this, tick);
  }

  /** Goes to any tick, backwards too. */
  seek(tick: Tick): void {
    call("playback", "seek", this, tick);
  }
}
