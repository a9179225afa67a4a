import type { Submittable } from "./commands.js";
import { LockcastError } from "./error.js";
import type { Calc, Hook, Input } from "./types.js";
import { type View, lend } from "./view.js";

/** Takes commands. They are checked when the callback returns, and dropped if it throws. */
export interface Outbox {
  submit(command: Submittable): void;
}

/**
 * The game's side of the simulation. Every peer's must give the same answers, so use no clock, no
 * `Math.random`, and none of `Math`'s functions that engines round differently, such as `sin`.
 * The `world` that a method gets lasts only until it returns.
 */
export interface Game {
  /** Runs a `hook` action. What it submits runs on the next tick. */
  hook?(hook: Hook, world: View, outbox: Outbox): void;
  /** The value of `calc('Name', ...)`, by name. They are asked an unstated number of times, so they must be pure. */
  calcs?: Record<string, (call: Calc, world: View) => number>;

  /** In a session or a playback, runs before each tick. What it submits runs on that tick. */
  beforeTick?(input: Input, world: View, outbox: Outbox): void;
  /** A session finishes on the first confirmed tick of which this holds. */
  isOver?(world: View): boolean;
  /** All that the game keeps. Sessions and replays hash it, and roll it back through `loadSaved`. */
  save?(): Uint8Array;
  loadSaved?(saved: Uint8Array): void;
}

function submitted(callback: (world: View, outbox: Outbox) => void): Submittable[] {
  const commands: Submittable[] = [];
  lend((world) => callback(world, { submit: (command) => void commands.push(command) }));
  return commands;
}

const CALLBACKS = {
  hook: (game: Game, hook: Hook) => submitted((world, outbox) => game.hook?.(hook, world, outbox)),
  calc: (game: Game, call: Calc) => lend((world) => game.calcs?.[call.name](call, world)),
  beforeTick: (game: Game, input: Input) => submitted((world, outbox) => game.beforeTick?.(input, world, outbox)),
  isOver: (game: Game) => lend((world) => game.isOver?.(world)),
  save: (game: Game) => game.save?.(),
  loadSaved: (game: Game, saved: Uint8Array) => game.loadSaved?.(saved),
};

/** @internal A game as the WebAssembly holds it: weakly, since a game often refers to its world, which must still be collected. */
export function hostOf(game: Game | undefined) {
  if (game === undefined) return undefined;
  if (typeof game !== "object" || !game || !game.save !== !game.loadSaved) {
    throw new LockcastError({ code: "bad_argument", message: "a game is an object, with both `save` and `loadSaved` or neither" });
  }
  const weak = new WeakRef(game);
  return {
    invoke: (method: keyof typeof CALLBACKS, argument: never) => CALLBACKS[method](weak.deref() ?? {}, argument),
    methods: Object.keys(CALLBACKS).filter((method) => method === "calc" || game[method as keyof Game]),
    calcs: Object.keys(game.calcs ?? {}),
  };
}
