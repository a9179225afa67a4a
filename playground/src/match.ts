// The match as the page has it: its clock, whom the player has chosen, and the panels that follow.

import type { Entity, Tick } from "lockcast";
import { byId, duration, teamName } from "shared/dom.js";

import { ActionBar } from "./action-bar.js";
import { Inspector } from "./inspector.js";
import { Journal } from "./journal.js";
import type { Focus, Frame, Intent, Sources } from "./protocol.js";
import { Remote, messageOf } from "./remote.js";
import { Stage } from "./stage.js";

/** In milliseconds. */
const REMARK_TIME = 4000;
/** A match that falls further behind than this, in seconds, slows down and does not catch up. */
const MAX_LAG = 0.25;

/** What is to be asked of the worker once it is free, in this order. */
type Due = { start?: "fresh" | "again"; edit?: true; seek?: Tick; step?: true; refresh?: true };

export class Match {
  readonly focus: Focus = {};
  readonly stage: Stage;
  readonly bar = new ActionBar((ability, keep) => this.order({ kind: "cast", ability, keep }));
  /** There is none before the first start, or after a failure. */
  frame: Frame | undefined;
  readonly #remote = new Remote();
  readonly #inspector = new Inspector((entity) => this.select(entity));
  readonly #journal = new Journal((tick) => this.seek(tick));
  #sources: Sources | undefined;
  #isPlaying = false;
  #isWaiting = false;
  #due: Due = {};
  #intents: Intent[] = [];
  /** The ticks that the clock has run ahead of the frame. */
  #owed = 0;
  #remark = { text: "", until: 0 };
  #trouble = "";

  constructor(onClick: (entity: Entity | undefined, event: MouseEvent) => void) {
    this.stage = new Stage(() => this.#draw(), onClick);
    const loop = (before: number) => (now: number) => {
      requestAnimationFrame(loop(now));
      if (this.#isPlaying) this.#runClock((now - before) / 1000);
      this.#showStatus(now);
    };
    requestAnimationFrame(loop(performance.now()));
  }

  /** Ends the match. The next rules that are given start another. */
  close(): void {
    this.#sources = undefined;
    this.#due = {};
    this.play(false);
  }

  /** Takes rules that load, or hears that the latest do not. */
  take(sources: Sources | undefined): void {
    this.#trouble = sources ? "" : this.#sources ? "The rules have errors, so the last that loaded play on." : "The rules have errors.";
    if (!sources) return;
    const isOver = this.frame?.outcome && this.focus.hero === undefined;
    const start = !this.#sources ? "fresh" : !this.frame || isOver ? "again" : undefined;
    this.#sources = sources;
    this.#ask(start ? { start: this.#due.start ?? start } : { edit: true });
  }

  restart(): void {
    this.#ask({ start: "again" });
  }

  play(isPlaying = !this.#isPlaying): void {
    this.#isPlaying = isPlaying && this.frame !== undefined;
    this.#owed = 1;
    byId("play", HTMLElement).textContent = this.#isPlaying ? "Pause" : "Play";
    this.#draw();
    this.#refresh();
  }

  seek(tick: Tick): void {
    this.#due.seek = tick;
    this.play(false);
  }

  /** Through the past if there is more of it, and otherwise into a new tick. */
  step(by: 1 | -1): void {
    if (!this.frame) return;
    const tick = (this.#due.seek ?? this.frame.tick) + by;
    Object.assign(this.#due, tick > this.frame.range[1] ? { step: true } : { seek: tick });
    this.play(false);
  }

  select(entity: Entity | undefined): void {
    this.focus.selected = entity;
    this.#refresh();
  }

  /** Takes the selected unit, or hands the hero back. */
  toggleControl(): void {
    this.#intents = [];
    this.focus.hero = this.focus.hero === undefined ? this.focus.selected : undefined;
    if (this.focus.hero !== undefined && !this.#isPlaying) this.play(true);
    this.#refresh();
  }

  /** With no hero, the selected unit becomes one. A paused match keeps the order for its next tick. */
  order(intent: Intent): void {
    if (this.focus.hero === undefined) this.toggleControl();
    if (this.focus.hero === undefined) return;
    if ((intent.kind === "move" || intent.kind === "steer") && !this.frame?.hasWalking) return this.#say("These rules have no `game.speed`, so nobody walks.");
    this.#intents.push(intent);
    if (!this.#isPlaying && intent.kind !== "steer") this.#say("Ordered. Play or step to see it.");
  }

  #refresh(): void {
    this.#ask({ refresh: true });
  }

  #runClock(seconds: number): void {
    const rate = (this.frame?.tickRate ?? 0) * Number(byId("speed", HTMLSelectElement).value);
    this.#owed = Math.min(this.#owed + Math.max(seconds, 0) * rate, 1 + MAX_LAG * rate);
    this.#ask({});
    this.#draw();
  }

  #ask(due: Due): void {
    Object.assign(this.#due, due);
    const request = this.#isWaiting ? undefined : this.#nextRequest();
    if (!request) return;
    this.#isWaiting = true;
    void request.catch((error) => this.#fail(error)).then(() => {
      this.#isWaiting = false;
      this.#ask({});
    });
  }

  #nextRequest(): Promise<void> | undefined {
    const [sources, { start, edit, seek, step, refresh }] = [this.#sources, this.#due];
    this.#due = edit && !start ? { seek, step } : {};
    if (!sources) return undefined;
    if (start || (edit && !this.frame)) return this.#start(sources, start === "fresh");
    if (!this.frame) return undefined;
    if (edit) return this.#edit(sources);
    if (seek !== undefined) return this.#look(seek);
    if (step || (this.#isPlaying && this.#owed >= 1)) return this.#advance(step ? 1 : Math.floor(this.#owed));
    // While it plays, the next tick will do.
    return refresh && !this.#isPlaying ? this.#look(this.frame.tick) : undefined;
  }

  async #look(tick: Tick): Promise<void> {
    this.#show(await this.#remote.call("seek", tick, this.focus));
  }

  async #start(sources: Sources, isFresh: boolean): Promise<void> {
    const frame = await this.#remote.call("start", sources);
    const isThere = (entity?: Entity) => !isFresh && frame.bodies.some(({ key }) => key === entity);
    if (!isThere(this.focus.hero)) this.focus.hero = undefined;
    if (!isThere(this.focus.selected)) this.focus.selected = frame.bodies.at(0)?.key;
    this.#intents = [];
    this.#trouble = this.#remark.text = "";
    this.#journal.clear();
    this.stage.frameAll(frame);
    this.#show(frame);
    this.play(true);
  }

  async #edit(sources: Sources): Promise<void> {
    const dropped = await this.#remote.call("edit", sources);
    if (!dropped) return this.#start(sources, false);
    const lost = dropped.length ? ` It dropped ${dropped[0]}${dropped.length > 1 ? `, and ${dropped.length - 1} more` : ""}.` : "";
    this.#say(`The edit applies from tick ${(this.frame?.tick ?? 0) + 1}.${lost}`);
    this.#refresh();
  }

  async #advance(ticks: number): Promise<void> {
    const frame = await this.#remote.call("advance", ticks, this.#intents.splice(0), this.focus);
    this.#owed = Math.max(this.#owed - ticks, 0);
    const { hero } = this.focus;
    const refusal = frame.lines.findLast(({ kind, entity }) => kind === "refused" && entity === hero);
    if (refusal?.message) this.#say(refusal.message);
    this.#show(frame);
    if (frame.outcome?.tick === frame.tick && (frame.outcome.decided || hero === undefined)) this.play(false);
  }

  #fail(error: unknown): void {
    this.frame = undefined;
    this.play(false);
    this.#trouble = `Stopped: ${messageOf(error)}. Edit the rules, or restart.`;
  }

  #say(text: string): void {
    this.#remark = { text, until: performance.now() + REMARK_TIME };
  }

  #show(frame: Frame): void {
    this.frame = frame;
    const slider = Object.assign(byId("slider", HTMLInputElement), { min: frame.range[0], max: frame.range[1] });
    slider.valueAsNumber = this.#due.seek ?? frame.tick;
    byId("clock", HTMLElement).textContent = `${duration(frame.tick, frame.tickRate)}, tick ${frame.tick}`;
    this.stage.show(frame);
    this.#inspector.show(frame);
    this.#journal.show(frame);
    this.bar.show(frame.slots);
    this.#showControl(frame);
    this.#draw();
  }

  #showControl({ bodies }: Frame): void {
    const { hero, selected } = this.focus;
    const name = bodies.find(({ key }) => key === (hero ?? selected))?.name ?? "a unit";
    const [label, hint] =
      hero === undefined
        ? ["Take control", `Watching ${name}. Click any unit to inspect it, or use its abilities to take over.`]
        : ["Hand back", `You are ${name}. Click the ground or use WASD to walk, and the digits to cast.`];
    const control = byId("control", HTMLButtonElement);
    if (control.textContent !== label) control.textContent = label;
    control.disabled = (hero ?? selected) === undefined;
    byId("hint", HTMLElement).textContent = hint;
    this.stage.field.canvas.classList.toggle("controlled", hero !== undefined);
  }

  #showStatus(now: number): void {
    const outcome = this.frame?.outcome?.tick === this.frame?.tick ? this.frame?.outcome : undefined;
    const result = outcome?.winner ? `${teamName(outcome.winner)} wins` : "The scenario ends";
    const ending = outcome && !this.#isPlaying ? `${result} on tick ${outcome.tick}. Scrub back, restart, or play on.` : "";
    const [status, text] = [byId("status", HTMLElement), this.#trouble || (now < this.#remark.until && this.#remark.text) || ending];
    if (status.textContent !== text) status.textContent = text;
  }

  #draw(): void {
    const recent = this.frame ? this.#journal.recent(this.frame.tick) : [];
    this.stage.draw(this.#isPlaying ? Math.min(this.#owed, 1) : 1, this.focus, recent);
  }
}
