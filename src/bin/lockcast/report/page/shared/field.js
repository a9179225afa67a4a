// One moment of a match, from above.

import { Camera } from "./camera.js";
import { ACCENT, FAINT, GRID, HEALED, SHORT_NUMBERS, byId, edgedText, freshPen, roundStep } from "./dom.js";
import { strokeLine, teamColour } from "./dom.js";

/** More living units than this in sight are a crowd, whose labels and bars would hide it. */
const MAX_LABELLED = 16;
/** How long a hit's or a heal's line shows, in seconds. */
export const FLASH = 0.3;

/**
 * @template Key
 * @typedef {object} Body
 * @property {Key} key
 * @property {string} name
 * @property {number[]} place
 * @property {number} radius
 * @property {number} team
 * @property {boolean} isAlive
 * @property {boolean} isSummoned
 * @property {number} [life] The share of it that is left.
 * @property {string} [cast] The ability that it is casting.
 * @property {number[]} [wall] The ends of the wall that it is.
 */

/**
 * @template Key
 * @typedef {object} Scene
 * @property {Body<Key>[]} bodies
 * @property {Key | undefined} selected
 * @property {Key} [followed] Whom the camera keeps in sight, if not the selected.
 * @property {number[][]} walls
 * @property {{from: number[], to: number[], team: number, isHeal: boolean, age: number}[]} flashes `age` runs from 0 to 1.
 * @property {{tail: number[], head: number[], team: number}[]} flights
 */

/**
 * @template Key
 * @typedef {Body<Key> & {x: number, y: number, size: number}} Marker
 */

/** @type {(pen: CanvasRenderingContext2D, x: number, y: number, radius: number) => void} */
export const circle = (pen, x, y, radius) => {
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
};

/**
 * It draws on `#map`, and listens to that and to `#zoom-in` and `#zoom-out`.
 * @template Key
 */
export class Field {
  /**
   * @param {() => void} redraw
   * @param {(key: Key | undefined, event: MouseEvent) => void} choose Hears clicks.
   */
  constructor(redraw, choose) {
    this.canvas = byId("map", HTMLCanvasElement);
    this.camera = new Camera(this.canvas);
    /** @type {Marker<Key>[]} */
    this.markers = [];
    /** @type {Key | undefined} */
    this.selected = undefined;
    /** Whether the camera keeps the selected unit in sight. A drag ends that, until the next zoom or choice. */
    this.isFollowing = true;
    new ResizeObserver(redraw).observe(this.canvas);
    this.listen(redraw, choose);
  }

  /**
   * @param {() => void} redraw
   * @param {(key: Key | undefined, event: MouseEvent) => void} choose
   */
  listen(redraw, choose) {
    const { canvas, camera } = this;
    /** @param {number} factor */
    const magnify = (factor) => {
      camera.magnify(factor);
      this.isFollowing = true;
      redraw();
    };
    byId("zoom-in", HTMLElement).onclick = () => magnify(1.6);
    byId("zoom-out", HTMLElement).onclick = () => magnify(1 / 1.6);
    canvas.onwheel = (event) => {
      if (!event.ctrlKey) return;
      event.preventDefault();
      magnify(Math.exp(-event.deltaY / 300));
    };
    let dragged = 0;
    canvas.onpointerdown = () => (dragged = 0);
    canvas.onpointermove = (event) => {
      canvas.title = this.markerAt(event.offsetX, event.offsetY)?.name ?? "";
      if (event.buttons !== 1 || (dragged += Math.hypot(event.movementX, event.movementY)) < 6) return;
      this.isFollowing = false;
      camera.centre[0] -= event.movementX / camera.scale;
      camera.centre[1] += event.movementY / camera.scale;
      redraw();
    };
    canvas.onclick = (event) => dragged < 6 && choose(this.markerAt(event.offsetX, event.offsetY)?.key, event);
  }

  /**
   * The nearest unit under a pixel. The living come before the dead.
   * @param {number} across
   * @param {number} down
   */
  markerAt(across, down) {
    /** @param {Marker<Key>} marker */
    const gap = ({ x, y }) => Math.hypot(x - across, y - down);
    const near = this.markers.filter((marker) => gap(marker) < marker.size + 9);
    return near.sort((a, b) => Number(b.isAlive) - Number(a.isAlive) || gap(a) - gap(b)).at(0);
  }

  /**
   * Gives the pen, to draw more with.
   * @param {Scene<Key>} scene
   */
  draw(scene) {
    this.aimCamera(scene);
    const pen = freshPen(this.canvas);
    this.markers = this.findMarkers(scene.bodies);
    const living = this.markers.filter(({ isAlive }) => isAlive);
    const isCrowded = living.filter(({ isSummoned }) => !isSummoned).length > MAX_LABELLED;
    this.drawGround(pen, scene);
    this.drawDead(pen);
    this.drawFlashes(pen, scene, isCrowded);
    // A ground fire or a totem must not hide whoever stands on it.
    living.sort((a, b) => Number(b.isSummoned) - Number(a.isSummoned));
    living.forEach((marker) => this.drawUnit(pen, marker, isCrowded));
    this.drawFlights(pen, scene);
    const chosen = this.markers.filter(({ key }) => key === scene.selected);
    for (const { x, y, size } of chosen) {
      circle(pen, x, y, size + 3);
      Object.assign(pen, { strokeStyle: ACCENT, lineWidth: 2 }).stroke();
    }
    const others = isCrowded ? [] : living.filter(({ key, isSummoned }) => key !== scene.selected && !isSummoned);
    this.drawLabels(pen, [...chosen, ...others]);
    return pen;
  }

  /** @param {Scene<Key>} scene */
  aimCamera({ bodies, selected, followed = selected }) {
    this.camera.measure();
    this.isFollowing ||= selected !== this.selected;
    this.selected = selected;
    const body = this.isFollowing && bodies.find(({ key }) => key === followed);
    if (body) this.camera.keepInSight(body.place, this.camera.zoom > 1.01 ? 0.4 : 0.95);
  }

  /** @param {Body<Key>[]} bodies */
  findMarkers(bodies) {
    const { camera } = this;
    // A few may be drawn larger than life. A crowd is to scale, so that its gaps show.
    const least = bodies.length > 2 * MAX_LABELLED ? 1 : 4;
    return bodies.flatMap((body) => {
      const [x, y] = camera.pixel(body.place);
      const size = Math.max((body.radius || 0.3) * camera.scale, least);
      const isSeen = x > -size && y > -size && x < camera.width + size && y < camera.height + size;
      return isSeen ? [{ ...body, x, y, size }] : [];
    });
  }

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {Scene<Key>} scene
   */
  drawGround(pen, { walls, bodies }) {
    const { camera } = this;
    const step = roundStep(45 / camera.scale);
    const [gap, [left, top]] = [step * camera.scale, camera.pixel([0, 0])];
    for (let x = left % gap; x < camera.width; x += gap) strokeLine(pen, [[x, 0], [x, camera.height]], GRID);
    for (let y = top % gap; y < camera.height; y += gap) strokeLine(pen, [[0, y], [camera.width, y]], GRID);
    /** @type {(wall: number[], colour: string) => void} */
    const drawWall = (wall, colour) => strokeLine(pen, [camera.pixel(wall), camera.pixel(wall.slice(2))], colour, 3);
    pen.lineCap = "round";
    walls.forEach((wall) => drawWall(wall, FAINT));
    bodies.forEach(({ wall, isAlive, team }) => wall && isAlive && drawWall(wall, teamColour(team)));
    Object.assign(pen, { lineCap: "butt", fillStyle: FAINT, textAlign: "left" });
    const axes = camera.isTurned ? "x ↓, y →" : "x →, y ↑";
    pen.fillText(`${axes}, squares of ${SHORT_NUMBERS.format(step)}`, 8, camera.height - 8);
  }

  /** @param {CanvasRenderingContext2D} pen */
  drawDead(pen) {
    for (const { key, isAlive, team, x, y, size } of this.markers) {
      if (isAlive) continue;
      const arm = 0.7 * size;
      const cross = [[x - arm, y - arm], [x + arm, y + arm], [x, y], [x + arm, y - arm], [x - arm, y + arm]];
      pen.globalAlpha = key === this.selected ? 1 : 0.35;
      strokeLine(pen, cross, teamColour(team), Math.min(size / 2, 2));
    }
    pen.globalAlpha = 1;
  }

  /**
   * A fading line from the source of each recent hit or heal.
   * @param {CanvasRenderingContext2D} pen
   * @param {Scene<Key>} scene
   * @param {boolean} isCrowded
   */
  drawFlashes(pen, { flashes }, isCrowded) {
    for (const { from, to, team, isHeal, age } of flashes) {
      pen.globalAlpha = (isCrowded ? 0.25 : 0.7) * (1 - age);
      strokeLine(pen, [this.camera.pixel(from), this.camera.pixel(to)], isHeal ? HEALED : teamColour(team), 1.5);
    }
    pen.globalAlpha = 1;
  }

  /**
   * In a crowd, life is the bright part of the body. Otherwise it is a bar.
   * @param {CanvasRenderingContext2D} pen
   * @param {Marker<Key>} marker
   * @param {boolean} isCrowded
   */
  drawUnit(pen, { team, isSummoned, life, x, y, size }, isCrowded) {
    const share = Math.min(Math.max(life ?? 1, 0), 1);
    Object.assign(pen, { fillStyle: teamColour(team), globalAlpha: isSummoned || isCrowded ? 0.45 : 1 });
    circle(pen, x, y, size);
    pen.fill();
    pen.globalAlpha = 1;
    if (isCrowded && !isSummoned) {
      circle(pen, x, y, size * Math.sqrt(share));
      pen.fill();
    }
    if (life === undefined || isCrowded || (isSummoned && share === 1)) return;
    const [width, top] = [Math.max(2 * size, 20), y - size - 6];
    strokeLine(pen, [[x - width / 2, top], [x + width / 2, top]], "#3a4358", 3);
    strokeLine(pen, [[x - width / 2, top], [x + width * (share - 0.5), top]], share > 0.3 ? "#6fd98f" : ACCENT, 3);
  }

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {Scene<Key>} scene
   */
  drawFlights(pen, { flights }) {
    const size = Math.min(Math.max(this.camera.scale / 4, 1), 4);
    for (const flight of flights) {
      const [tail, head] = [flight.tail, flight.head].map((place) => this.camera.pixel(place));
      strokeLine(pen, [tail, head], teamColour(flight.team, 1), size / 1.5);
      pen.fillStyle = "#fff";
      pen.fillRect(head[0] - size / 2, head[1] - size / 2, size, size);
    }
  }

  /**
   * Each unit's name and cast, in the nearest place above or below it that hides nobody. With no
   * such place near, only the selected unit has one.
   * @param {CanvasRenderingContext2D} pen
   * @param {Marker<Key>[]} labelled
   */
  drawLabels(pen, labelled) {
    const solid = this.markers.filter(({ isAlive, isSummoned }) => isAlive && !isSummoned);
    const taken = solid.map(({ x, y, size }) => ({ x, y: y - 3, wide: Math.max(size, 10), tall: size + 4 }));
    pen.textAlign = "center";
    for (const { key, name, cast, isAlive, team, x: middle, y, size } of labelled) {
      const text = isAlive ? (cast ? `${name}: ${cast}` : name) : `${name} (dead)`;
      const wide = pen.measureText(text).width / 2 + 2;
      const x = Math.max(Math.min(middle, this.camera.width - wide), wide);
      /** @param {number} drop */
      const isClear = (drop) =>
        taken.every((box) => Math.abs(box.y - y - drop) >= box.tall + 6 || Math.abs(box.x - x) >= box.wide + wide);
      const drops = [11, 15, 24, 28, 37, 41].flatMap((gap) => [size + gap, -size - gap]);
      const drop = drops.find(isClear) ?? (key === this.selected ? drops[0] : undefined);
      if (drop === undefined) continue;
      taken.push({ x, y: y + drop, wide, tall: 6 });
      const colour = teamColour(team, 0.2);
      if (Math.abs(drop) > size + 18) strokeLine(pen, [[middle, y], [middle, y + drop - 6 * Math.sign(drop)]], colour, 0.5);
      edgedText(pen, text, [x, y + drop + 4], cast ? "#fff" : colour);
    }
  }
}
