// The one way into the WebAssembly, and the objects that live there.

import { LockcastError, type Fault } from "./error.js";
import load, { call as callWasm, free } from "./wasm/lockcast.js";

type Source = string | URL | Response | BufferSource | WebAssembly.Module;

let loading: Promise<unknown> | undefined;
let isLoaded = false;

/**
 * Loads the WebAssembly. Await it before anything else. By default it is the file beside this one,
 * which bundlers such as Vite and webpack find by themselves. Later calls do nothing.
 */
export async function init(source?: Source | Promise<Source>): Promise<void> {
  loading ??= load({ module_or_path: source ?? new URL("./wasm/lockcast_bg.wasm", import.meta.url) });
  try {
    await loading;
    isLoaded = true;
  } catch (cause) {
    loading = undefined;
    throw new LockcastError({ code: "not_loaded", message: `cannot load the WebAssembly: ${cause}`, cause });
  }
}

/** @internal */
export function call<Result>(kind: string, name: string, ...values: unknown[]): Result {
  if (!isLoaded) throw new LockcastError({ code: "not_loaded", message: "await init() first" });
  try {
    return callWasm(kind, name, values);
  } catch (thrown) {
    throw thrown instanceof Error ? thrown : new LockcastError(thrown as Fault);
  }
}

const collected = new FinalizationRegistry(free);

/** Something in the WebAssembly's memory. It is freed once it is garbage, or sooner by `free`. */
export class Resource {
  /** @internal */
  readonly handle: number;

  /** @internal */
  constructor(handle: number) {
    this.handle = handle;
    collected.register(this, handle);
  }

  /** Gives its memory back now. Using it afterwards throws `freed`. */
  free(): void {
    free(this.handle);
  }
}
