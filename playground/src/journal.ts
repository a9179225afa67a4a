// The log of a match that is still being played.

import type { Entity, Tick } from "lockcast";
import { byId, countWhile } from "shared/dom.js";
import { LogView } from "shared/log-view.js";

import type { Frame, Line } from "./protocol.js";

/** Past this, the older half goes. */
const MAX_LINES = 40_000;
const MAX_RECENT = 300;

export class Journal {
  readonly #view: LogView<Entity>;
  #lines: Line[] = [];

  constructor(seek: (tick: Tick) => void) {
    this.#view = new LogView(byId("log-panel", HTMLElement), seek);
  }

  clear(): void {
    this.#keep([]);
  }

  show({ tick, tickRate, lines, branchedAt }: Frame): void {
    this.#view.tickRate = tickRate;
    if (branchedAt !== undefined) this.#keep(this.#lines.filter((line) => line.tick <= branchedAt));
    if (this.#lines.length > MAX_LINES) this.#keep(this.#lines.slice(-MAX_LINES / 2));
    this.#add(lines);
    this.#view.show(tick);
  }

  /** The last lines up to a tick. */
  recent(tick: Tick): Line[] {
    const end = countWhile(this.#lines.length, (at) => this.#lines[at].tick <= tick);
    return this.#lines.slice(Math.max(end - MAX_RECENT, 0), end);
  }

  #keep(lines: Line[]): void {
    this.#lines = [];
    this.#view.open({ ticks: [], kinds: [], entities: [], others: [], texts: [] }, this.#view.tickRate);
    this.#add(lines);
  }

  #add(lines: Line[]): void {
    const { log } = this.#view;
    for (const line of lines) {
      this.#lines.push(line);
      log.ticks.push(line.tick);
      log.kinds.push(line.kind);
      log.entities.push(line.entity ?? null);
      log.others.push(line.other ?? null);
      log.texts.push(line.text);
    }
    if (lines.length > 0) this.#view.extend();
  }
}
