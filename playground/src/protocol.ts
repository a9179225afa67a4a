// What the page and its workers say to each other.

import type { Diagnostic, Entity, EventKind, Location, Outcome, Point, Tick, Wall } from "lockcast";
import type { Body } from "shared/field.js";

/** A scenario, and the files that it reads, by path. */
export interface Sources {
  main: string;
  files: Record<string, string>;
}

/** Who is inspected and aimed at, who is controlled, and where the pointer is. */
export interface Focus {
  selected?: Entity;
  hero?: Entity;
  pointer?: Point;
  pointed?: Entity;
}

/** What the player has asked of the hero. */
export type Intent =
  | { kind: "cast"; ability: string; keep: boolean }
  | { kind: "attack"; target: Entity }
  | { kind: "move" | "steer"; to: Point }
  | { kind: "stop" };

export interface Line {
  tick: Tick;
  kind: EventKind;
  entity?: Entity;
  other?: Entity;
  text: string;
  amount: number;
  crit?: boolean;
  /** For a refusal, what to tell the player. */
  message?: string;
}

/** An ability as a unit holds it now. */
export interface Slot {
  ability: string;
  name: string;
  text: string;
  /** Its costs, cooldown, range and so on, in words. */
  facts: string[];
  /** Its cooldown or charges, in a word or two. */
  state: string;
  /** Why it would not start, at the target that a key would choose. */
  refusal?: string;
  isCasting: boolean;
  /** How much of its cooldown is left, or of its cast is done. */
  share: number;
}

export interface Details {
  entity: Entity;
  facts: string[];
  effects: { name: string; stacks: number; note: string; text: string }[];
  slots: Slot[];
  attributes: { name: string; value: number; working: string }[];
}

/** All that the page shows of one tick. */
export interface Frame {
  tick: Tick;
  /** The ticks that can be scrubbed to. */
  range: [Tick, Tick];
  tickRate: number;
  hasWalking: boolean;
  bodies: Body<Entity>[];
  walls: Wall[];
  flights: { number: number; place: Point; team: number }[];
  /** How the scenario ended, if it has by this tick. */
  outcome?: Outcome;
  selected?: Details;
  /** The hero's, or else the selected unit's. */
  slots: Slot[];
  /** The log is to drop what it has after this tick, and then take the `lines`. */
  branchedAt?: Tick;
  lines: Line[];
}

export interface Check {
  state: "error" | "warning" | "failed" | "passed" | "pending";
  text: string;
  location?: Location;
}

export interface Compiled {
  diagnostics: Diagnostic[];
  loads: boolean;
}

export interface Judgement {
  checks: Check[];
  isDone: boolean;
}
