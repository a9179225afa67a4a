import type { Diagnostic } from "./types.js";

/** What went wrong. Later versions may add codes. */
export type ErrorCode =
  // Of this package.
  | "bad_argument" | "busy" | "freed" | "not_loaded"
  // Of rules.
  | "load" | "unknown_name"
  // Of a world.
  | "no_such_entity" | "other_rules" | "out_of_bounds" | "derived" | "no_life" | "meaningless"
  | "too_many_entities" | "too_many_values" | "missing_calc" | "out_of_ticks" | "unknown_checkpoint"
  | "malformed" | "game" | "world"
  // Of a snapshot.
  | "not_a_snapshot" | "truncated" | "corrupt" | "newer" | "impossible" | "no_rules" | "snapshot"
  // Of a replay.
  | "not_a_replay" | "no_start" | "other_simulation" | "desync" | "out_of_turn" | "no_such_tick" | "replay"
  // Of a session.
  | "invite" | "misuse" | "mismatch" | "kicked" | "relay_lost" | "other_match" | "replaced" | "no_room"
  | "cannot_catch_up" | "too_large" | "backlog" | "too_late" | "unrepeatable" | "session";

export interface Fault {
  code: ErrorCode;
  message: string;
  diagnostics?: Diagnostic[];
  cause?: unknown;
}

/** Every error of this package. With the code `game`, its `cause` is what your callback threw. */
export class LockcastError extends Error {
  override readonly name = "LockcastError";
  readonly code: ErrorCode;
  /** With the code `load`, all that is wrong with the rules. */
  readonly diagnostics: Diagnostic[];

  constructor({ code, message, diagnostics = [], cause }: Fault) {
    super(message, cause === undefined ? undefined : { cause });
    this.code = code;
    this.diagnostics = diagnostics;
  }
}
