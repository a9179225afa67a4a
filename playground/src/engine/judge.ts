// Whether some files load, and whether their expectations hold in a run that nobody touches.

import { type Failure, LockcastError, Scenario, type World } from "lockcast";

import type { Check, Compiled, Judgement, Sources } from "../protocol.js";

/** How long one go may take, in milliseconds, so that a newer edit need not wait. */
const SLICE = 100;

export class Judge {
  readonly compiled: Compiled;
  readonly #sources: Sources;
  readonly #failures: Failure[] = [];
  #scenario: Scenario | undefined;
  #world: World | undefined;

  constructor(sources: Sources) {
    this.#sources = sources;
    try {
      this.#scenario = Scenario.fromFiles(sources.main, sources.files);
      this.#world = this.#scenario.world();
      this.#failures = this.#scenario.check(this.#world);
      this.compiled = { diagnostics: this.#scenario.rules.warnings(), loads: true };
    } catch (error) {
      if (!(error instanceof LockcastError)) throw error;
      const whole = { code: error.code, isWarning: false, message: error.message, path: "" };
      this.compiled = { diagnostics: error.diagnostics.length ? error.diagnostics : [whole], loads: false };
    }
  }

  goOn(): Judgement {
    const [scenario, world] = [this.#scenario, this.#world];
    const expectations = scenario?.expectations() ?? [];
    if (!scenario || !world || expectations.length === 0) return { checks: [], isDone: true };
    for (const end = performance.now() + SLICE; !scenario.outcome(world) && performance.now() < end; ) {
      scenario.commands(world.tick + 1).forEach((command) => world.submit(command));
      world.step();
      this.#failures.push(...scenario.check(world));
    }
    const isDone = scenario.outcome(world) !== undefined;
    const failures = new Map(this.#failures.map((failure) => [failure.location?.start, failure]));
    const checks = expectations.map(({ tick, location }): Check => {
      const when = tick === undefined ? "at the end" : `tick ${tick}`;
      const failure = failures.get(location?.start);
      if (failure) return { state: "failed", text: [`${when}: ${failure.message}`, ...failure.actual].join("\n"), location };
      const written = location ? this.#sources.files[location.file].slice(location.start, location.end) : "";
      const text = `${when}: ${written.match(/\bexpect = "(.*)"/)?.[1] ?? written.replace(/^\{ at = [^,]*, | \}$/g, "")}`;
      return { state: isDone || (tick ?? Infinity) <= world.tick ? "passed" : "pending", text, location };
    });
    return { checks, isDone };
  }

  free(): void {
    [this.#world, this.#scenario?.rules, this.#scenario].forEach((resource) => resource?.free());
  }
}
