// Plain values. A field that does not apply is left out.

/** A handle to an entity. It is the same on every peer, and once stale it names nobody. */
export type Entity = bigint;
/** A moment, or a length of time, in whole ticks. */
export type Tick = number;
/** A player's number, from 0. */
export type Player = number;
/** A team's number. Team 0 is neutral. */
export type Team = number;
export type Point = readonly [x: number, y: number];
export type Wall = readonly [x1: number, y1: number, x2: number, y2: number];
/** Some entities, as a list or as `View.entities` gives them. */
export type Entities = readonly Entity[] | BigUint64Array;
export type Operation = "add" | "multiply" | "override" | "at_least" | "at_most";
export type CuePhase = "applied" | "period" | "active" | "ended";
/** Why an order was refused, a cast cut short or an effect ended, such as `"out_of_range"`. */
export type Reason = string;
export type Json = string | number | boolean | Json[] | { [key: string]: Json };

export type EventKind =
  | "activated" | "refused" | "released" | "completed" | "interrupted" | "recharged"
  | "applied" | "rejected" | "period" | "ended" | "damaged" | "healed"
  | "died" | "revived" | "spawned" | "despawned" | "launched" | "landed"
  | "reached" | "exited" | "arrived" | "stuck" | "tag_gained" | "tag_lost"
  | "changed" | "signal" | "hook" | "cue" | "limit";

/** A place in a rules file. */
export interface Location {
  file: string;
  /** From 1, as is the column. */
  line: number;
  column: number;
  /** `text.slice(start, end)` is what is meant. */
  start: number;
  end: number;
}

/** An error or a warning about some rules. */
export interface Diagnostic {
  /** Stable, such as `"unknown_key"`. */
  code: string;
  isWarning: boolean;
  message: string;
  help?: string;
  /** The name or key that was probably meant. */
  suggestion?: string;
  /** The key at fault, such as `abilities.Fireball.cost`. */
  path: string;
  location?: Location;
  /** A second place, such as the first of two definitions. */
  related?: Location;
}

/** Something that happened on the last tick. Its kind says who `entity`, `other` and `name` are. */
export interface Event {
  kind: EventKind;
  /** Whom it happened to. */
  entity?: Entity;
  /** The second party, such as the source of a hit. */
  other?: Entity;
  name?: string;
  amount: number;
  point?: Point;
  ability?: string;
  effect?: string;
  /** The number given to `withRequest`. */
  request?: number;
  reasons?: Reason[];
  /** A line for the player about the first reason, such as "Not enough Mana". */
  message?: string;
  lacking?: string;
  phase?: CuePhase;
  link?: Entity;
  absorbed?: number;
  overkill?: number;
  overheal?: number;
  crit?: true;
}

/** Something that is running down. */
export interface Timer {
  leftTicks: Tick;
  totalTicks: Tick;
}

/** One instance of an effect. */
export interface ActiveEffect {
  effect: string;
  source?: Entity;
  ability?: string;
  stacks: number;
  /** An infinite one has none. */
  timer?: Timer;
  /** False while its `active_when` is. */
  active: boolean;
  shield?: number;
  key?: string;
  uses?: number;
}

export interface CastStatus {
  ability: string;
  target?: Entity;
  point?: Point;
  phase: "windup" | "hold" | "channel" | "recovery";
  elapsedTicks: Tick;
  /** The time until the phase ends, out of all since the start. */
  timer?: Timer;
}

export interface ProjectileStatus {
  /** Tells it from the others in this world. */
  number: number;
  projectile: string;
  source?: Entity;
  target?: Entity;
  launched: Tick;
  position?: Point;
  /** In degrees, counter-clockwise from +x. */
  heading: number;
}

/** An `active` cue that should be showing. */
export interface ActiveCue {
  name: string;
  source?: Entity;
  target?: Entity;
  ability?: string;
  amount: number;
  point?: Point;
}

/** What the next tick would make of an order. */
export interface Verdict {
  decision: "starts" | "waits" | "approaches" | "refused";
  /** Every reason why it does not start at once. */
  reasons: Reason[];
  lacking?: string;
  /** A line for the player about the reason that takes precedence. */
  message?: string;
}

/** One slot of an action bar. */
export interface AbilityStatus {
  ability: string;
  level: number;
  costs: [attribute: string, amount: number][];
  charges: number;
  maxCharges: number;
  cooldown?: Timer;
  cast?: CastStatus;
  /** It leaves out the reasons about targets. */
  verdict: Verdict;
}

/** What to show of an ability for one caster, or of one instance of an effect. */
export interface Description {
  /** The definition's name in the rules. */
  name: string;
  /** `meta.name`, or else `name`. */
  title: string;
  /** `meta.text`, filled in. */
  text?: string;
  level: number;
  /** Its `meta`, with every string filled in. */
  meta: { [key: string]: Json };
  /** By the names that its text uses, such as `damage`, `cooldown` and `cost.Mana`. */
  numbers: Record<string, Quantity | undefined>;
}

/** A number, or the range of one that is rolled. */
export interface Quantity {
  low: number;
  high: number;
  /** Whether it is a time, in seconds. */
  isTime: boolean;
  /** Such as `20`, `18 to 22` or `1.5s`. */
  text: string;
}

/** One of a definition's numbers. A time is in seconds, and may be `Infinity`. `describe` gives one that varies. */
export type Fact = number | "varies";

export interface AbilityFacts {
  tags: string[];
  target: "self" | "entity" | "point";
  relation: "any" | "ally" | "enemy" | "others";
  range?: Fact;
  maxTargets: Fact;
  stages: ("windup" | "channel" | "recovery")[];
  /** Whether its windup waits for a `release` order. */
  holds: boolean;
  windup?: Fact;
  /** That of its channel. */
  duration?: Fact;
  recovery?: Fact;
  cooldown?: Fact;
  charges: Fact;
  costs: [attribute: string, amount: Fact][];
  /** The effects that it holds as passives. */
  passive: string[];
}

export interface EffectFacts {
  tags: string[];
  grantsTags: string[];
  /** An instant one has none. */
  duration?: Fact;
  period?: Fact;
  stacking?: { by: string; max: Fact; refresh: string; expire: string };
}

/** How an attribute comes to its current value. */
export interface Explanation {
  base: number;
  derived: boolean;
  /** In the order in which they apply. */
  modifiers: HeldModifier[];
  inactive: ActiveEffect[];
  unclamped: number;
  minimum?: number;
  maximum?: number;
  current: number;
}

export interface HeldModifier {
  instance: ActiveEffect;
  operation: Operation;
  magnitude: number;
  priority: number;
  /** The attribute once this has applied. */
  value: number;
}

export interface FoundPath {
  /** Where it turns, and last where it ends. */
  points: Point[];
  length: number;
  /** False if it only gets as near as it can. */
  reaches: boolean;
}

export interface RayHit {
  point: Point;
  /** The unit that the wall is, if it is one. */
  unit?: Entity;
}

/** Something that a migration repaired or dropped. */
export interface MigrationChange {
  entity?: Entity;
  what: string;
  dropped: boolean;
  reason: string;
}

/** A row in which two worlds differ. */
export interface Difference {
  entity?: Entity;
  what: string;
  left?: string;
  right?: string;
}

/** The roles and numbers that a formula in the same place could read. */
export interface Situation {
  source?: Entity;
  /** `self`. */
  owner?: Entity;
  target?: Entity;
  targets: Entity[];
  other?: Entity;
  point?: Point;
  ability?: string;
  request?: number;
  level: number;
  params: [name: string, value: number][];
  stacks: number;
  index: number;
  count: number;
  elapsedTicks: Tick;
  eventAmount: number;
}

/** One `hook` action. */
export interface Hook {
  name: string;
  recipient?: Entity;
  amount: number;
  situation: Situation;
}

/** One call of `calc('Name', ...)`. */
export interface Calc {
  name: string;
  arguments: number[];
  situation: Situation;
  tick: Tick;
}

/** What the players gave for one tick, besides their orders. */
export interface Input {
  /** From `Session.sendMessage`. They are not to be trusted. */
  messages: [Player, Uint8Array][];
  departed: Player[];
  returned: Player[];
}

/** How a scenario ended. */
export interface Outcome {
  tick: Tick;
  /** Whether its `until` ended it, and not its `ticks`. */
  decided: boolean;
  winner?: Team;
}

export interface Expectation {
  /** One at `"end"` has none. */
  tick?: Tick;
  location?: Location;
}

/** An expectation that was not met. */
export interface Failure {
  tick: Tick;
  message: string;
  /** What there was instead, such as `hero.Mana = 30`. */
  actual: string[];
  location?: Location;
}

/** The facts of a cue. */
export interface Dispatch {
  tick: Tick;
  name: string;
  phase?: CuePhase;
  source?: Entity;
  target?: Entity;
  amount: number;
  point?: Point;
  ability?: string;
  crit: boolean;
  /** How long ago it should have started, as after a rollback. */
  lateTicks: Tick;
  resumed: boolean;
}

/** One step in the life of a cue. Each is `started` first and `ended` last, exactly once. */
export interface CueChange {
  id: number;
  step: "started" | "revised" | "fading" | "ended";
  ending?: "finished" | "cancelled" | "evicted" | "cleared";
  dispatch: Dispatch;
}

export interface Pose {
  x: number;
  y: number;
  /** In degrees, counter-clockwise from +x. */
  facing: number;
}

export type Progress = "connecting" | "advanced" | "stalled" | "paused" | "finished";

export interface Seat {
  player: Player;
  presence: "missing" | "present" | "quiet" | "gone" | "kicked";
  /** In milliseconds. */
  ping?: number;
}

export interface Statistics {
  rollbacks: number;
  resimulatedTicks: number;
  stalls: number;
}
