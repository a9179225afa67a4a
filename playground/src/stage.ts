// The map: the report's field, moving between ticks, with numbers that float.

import type { Entity } from "lockcast";
import { ACCENT, HEALED, NUMBERS, edgedText } from "shared/dom.js";
import { FLASH, Field, circle } from "shared/field.js";

import type { Focus, Frame, Line } from "./protocol.js";

/** In seconds. */
const FLOAT = 0.9;
const MAX_FLOATING = 40;
/** A longer move in one frame is a teleport, which is not smoothed. */
const MAX_GLIDE = 4;

export class Stage {
  readonly field: Field<Entity>;
  #frame: Frame | undefined;
  #before = new Map<Entity | number, readonly number[]>();

  constructor(redraw: () => void, choose: (entity: Entity | undefined, event: MouseEvent) => void) {
    this.field = new Field(redraw, choose);
  }

  /** Puts the units and the walls in sight. */
  frameAll({ bodies, walls }: Frame): void {
    const [xs, ys] = [0, 1].map((axis) => [...bodies.map(({ place }) => place[axis]), ...walls.flatMap((wall) => [wall[axis], wall[axis + 2]])]);
    this.field.camera.frame(xs, ys, { least: 14 });
  }

  show(frame: Frame): void {
    const { bodies = [], flights = [] } = this.#frame ?? {};
    this.#before = new Map<Entity | number, readonly number[]>([
      ...bodies.map(({ key, place }) => [key, place] as const),
      ...flights.map(({ number, place }) => [number, place] as const),
    ]);
    this.#frame = frame;
  }

  /** `fraction` is how far it is from the last frame to this. `recent` are the latest lines of the log. */
  draw(fraction: number, { selected, hero }: Focus, recent: Line[]): void {
    const frame = this.#frame;
    if (!frame) return;
    const glide = (key: Entity | number, [x, y]: readonly number[], share: number) => {
      const [fromX, fromY] = this.#before.get(key) ?? [x, y];
      return Math.hypot(x - fromX, y - fromY) > MAX_GLIDE ? [x, y] : [fromX + share * (x - fromX), fromY + share * (y - fromY)];
    };
    const bodies = frame.bodies.map((body) => ({ ...body, place: glide(body.key, body.place, fraction) }));
    const byKey = new Map<Entity | undefined, (typeof bodies)[number]>(bodies.map((body) => [body.key, body]));
    const age = ({ tick }: Line) => (frame.tick - tick + fraction) / frame.tickRate;
    const hits = recent.filter((line) => (line.kind === "damaged" || line.kind === "healed") && age(line) < FLOAT);
    const flashes = hits.filter((line) => age(line) < FLASH).flatMap((line) => {
      const [from, to] = [byKey.get(line.other), byKey.get(line.entity)];
      return from && to ? [{ from: from.place, to: to.place, team: from.team, isHeal: line.kind === "healed", age: age(line) / FLASH }] : [];
    });
    const flights = frame.flights.map(({ number, place, team }) => ({ tail: glide(number, place, fraction - 0.7), head: glide(number, place, fraction), team }));
    const controlled = byKey.get(hero);
    const pen = this.field.draw({ bodies, selected, followed: hero, walls: frame.walls.map((wall) => [...wall]), flashes, flights });
    const { camera } = this.field;
    if (controlled) {
      const [x, y] = camera.pixel(controlled.place);
      circle(pen, x, y, Math.max(controlled.radius * camera.scale, 4) + 6);
      Object.assign(pen, { strokeStyle: "#fff", lineWidth: 1.5 }).stroke();
    }
    Object.assign(pen, { font: "600 12px system-ui, sans-serif", textAlign: "left" });
    for (const line of hits.slice(-MAX_FLOATING)) {
      const body = byKey.get(line.entity);
      if (!body) continue;
      const [[x, y], share] = [camera.pixel(body.place), age(line) / FLOAT];
      const [text, colour] = line.kind === "healed" ? ["+", HEALED] : ["−", line.crit ? ACCENT : "#ffb4a2"];
      pen.globalAlpha = 1 - share ** 2;
      edgedText(pen, text + NUMBERS.format(line.amount), [x + 12, y - 4 - 28 * share], colour);
    }
    pen.globalAlpha = 1;
  }
}
