// Presentation that survives rollback. Times are in milliseconds.

import { Resource, call } from "./core.js";
import type { CueChange, Entities, Entity, Pose, ProjectileStatus, Tick } from "./types.js";
import type { View } from "./view.js";

/** Plays each cue once, and cancels it if it was mispredicted. `record` every tick, and `update` and `drain` every frame. */
export class CueFeed extends Resource {
  constructor() {
    super(call("new_presentation", "cue_feed"));
  }

  /** Takes the cues of the tick just run. A tick that was recorded before is a rollback. */
  record(world: View): void {
    call("cue_feed", "record", this, world);
  }

  /** Says that this tick will not be run again. */
  confirm(tick: Tick): void {
    call("cue_feed", "confirm", this, tick);
  }

  update(frameTime: number): void {
    call("cue_feed", "update", this, frameTime);
  }

  /** Takes the changes so far, in order. */
  drain(): CueChange[] {
    return call("cue_feed", "drain", this);
  }

  /** Says that a cue has played out. */
  finish(id: number): void {
    call("cue_feed", "finish", this, id);
  }

  /** Ends every cue, as a game should when it loads a save or seeks. */
  clear(): void {
    call("cue_feed", "clear", this);
  }

  /** Bounds the summed `cost` of the cues that play at once. */
  setBudget(budget: number | undefined): void {
    call("cue_feed", "set_budget", this, budget);
  }

  /** How long a cue plays if it is never finished. */
  setLifetime(lifetime: number): void {
    call("cue_feed", "set_lifetime", this, lifetime);
  }
}

/** Poses between ticks, with a rollback's correction smoothed and a teleport not. `record` every tick, and `update` every frame. */
export class Motion extends Resource {
  constructor() {
    super(call("new_presentation", "motion"));
  }

  record(world: View): void {
    call("motion", "record", this, world);
  }

  /** `fraction` is how much of a tick has passed since the last. */
  update(frameTime: number, fraction: number): void {
    call("motion", "update", this, frameTime, fraction);
  }

  entity(entity: Entity): Pose | undefined {
    return call("motion", "entity", this, entity);
  }

  /** An x, a y and a facing for each, or NaN. */
  entities(entities: Entities): Float64Array {
    return call("motion", "entities", this, entities);
  }

  /** Those of the world that fly through space. */
  projectiles(world: View): [ProjectileStatus, Pose][] {
    return call("motion", "projectiles", this, world);
  }

  /** Shows an entity where it is, with no glide, as after `setPosition`. */
  snap(entity: Entity): void {
    call("motion", "snap", this, entity);
  }

  clear(): void {
    call("motion", "clear", this);
  }

  /** The time over which a correction is spread. */
  setSmoothing(time: number): void {
    call("motion", "set_smoothing", this, time);
  }
}
