// The match from above.

/** With more units than this in sight, only the selected one has a label. */
const MOST_LABELS = 30;
/** How long a hit's or a heal's line shows, in seconds. */
const FLASH = 0.3;

/** @typedef {{unit: Unit, x: number, y: number, size: number}} Marker */

/** Turns places in the match into pixels. It starts with every route and wall in sight. */
class Camera {
  /**
   * @param {Match} match
   * @param {HTMLCanvasElement} canvas
   */
  constructor(match, canvas) {
    const extents = [0, 1].map((axis) => {
      const ofUnits = match.units.flatMap((unit) => unit.path[axis].filter((_, at) => at % 2 === 1));
      const all = ofUnits.concat(match.walls.flatMap((wall) => [wall[axis], wall[axis + 2]]));
      return [all.reduce((a, b) => Math.min(a, b), Infinity), all.reduce((a, b) => Math.max(a, b), -Infinity)];
    });
    this.canvas = canvas;
    const extent = extents.map(([low, high]) => Math.max(high - low, 8));
    /** A field that is far taller than wide is turned a quarter, to fill the panel. */
    this.isTurned = extent[1] > 2 * extent[0];
    this.extent = this.turned(extent).map(Math.abs);
    this.home = this.turned(extents.map(([low, high]) => (low + high) / 2));
    this.centre = [...this.home];
    this.zoom = this.scale = this.width = this.height = 1;
  }

  measure() {
    [this.width, this.height] = [this.canvas.clientWidth, this.canvas.clientHeight];
    const fits = [this.width, this.height].map((side, axis) => Math.max(side - 70, 1) / this.extent[axis]);
    this.scale = this.zoom * Math.min(...fits);
  }

  /** @param {number} factor */
  magnify(factor) {
    this.zoom = Math.min(Math.max(this.zoom * factor, 1), 4096);
    if (this.zoom === 1) this.centre = [...this.home];
  }

  /** @param {number[]} place */
  turned([x, y]) {
    return this.isTurned ? [y, -x] : [x, y];
  }

  /** @param {number[]} place */
  pixel(place) {
    const [x, y] = this.turned(place);
    const [across, up] = [(x - this.centre[0]) * this.scale, (y - this.centre[1]) * this.scale];
    return [this.width / 2 + across, this.height / 2 - up];
  }
}

/** @implements {Panel} */
class MapPanel {
  /**
   * @param {Match} match
   * @param {Controls} controls
   */
  constructor(match, controls) {
    this.match = match;
    this.teams = teamsOf(match);
    this.canvas = byId("map", HTMLCanvasElement);
    this.camera = new Camera(match, this.canvas);
    this.tick = match.first_tick;
    /** @type {Unit | undefined} */
    this.selected = undefined;
    /** @type {Marker[]} */
    this.markers = [];
    byId("map-panel", HTMLElement).hidden = !match.units.some((unit) => unit.path[0].length > 0);
    new ResizeObserver(() => this.show(this.tick)).observe(this.canvas);
    this.listen(controls);
  }

  /** @param {Controls} controls */
  listen(controls) {
    const { canvas, camera } = this;
    /** @param {number} factor */
    const magnify = (factor) => {
      camera.magnify(factor);
      this.show(this.tick);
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
      canvas.title = this.unitAt(event)?.name ?? "";
      if (event.buttons !== 1) return;
      dragged += Math.hypot(event.movementX, event.movementY);
      camera.centre[0] -= event.movementX / camera.scale;
      camera.centre[1] += event.movementY / camera.scale;
      this.show(this.tick);
    };
    canvas.onclick = (event) => dragged < 4 && controls.select(this.unitAt(event));
  }

  /** @param {MouseEvent} event */
  unitAt({ offsetX, offsetY }) {
    /** @param {Marker} marker */
    const gap = ({ x, y, size }) => Math.hypot(x - offsetX, y - offsetY) - size;
    return this.markers.filter((marker) => gap(marker) < 5).sort((a, b) => gap(a) - gap(b))[0]?.unit;
  }

  /** @param {Unit | undefined} unit */
  select(unit) {
    this.selected = unit;
  }

  /** @param {number} tick */
  show(tick) {
    this.tick = tick;
    const keys = this.teams.map(([team, units]) => {
      const alive = units.filter((unit) => stateAt(unit, tick) === ALIVE).length;
      return legendKey(`${teamName(team)}: ${alive} of ${units.length} alive`, teamColour(team));
    });
    byId("teams", HTMLElement).replaceChildren(...keys);
    if (this.canvas.clientWidth === 0) return;
    this.camera.measure();
    const pen = freshPen(this.canvas);
    this.markers = this.findMarkers();
    const living = this.markers.filter(({ unit }) => stateAt(unit, tick) === ALIVE);
    const isCrowded = living.length > MOST_LABELS;
    this.drawGround(pen);
    this.drawDead(pen);
    this.drawFlashes(pen);
    // A ground fire or a totem must not hide whoever stands on it.
    living.sort((a, b) => Number(b.unit.summoned) - Number(a.unit.summoned));
    living.forEach((marker) => this.drawUnit(pen, marker, isCrowded));
    this.drawFlights(pen);
    this.drawLabels(pen, living.filter(({ unit }) => unit === this.selected || !(isCrowded || unit.summoned)));
  }

  findMarkers() {
    const { match, camera, tick } = this;
    const least = match.units.length > 10 * MOST_LABELS ? 1.7 : 5;
    return match.units.flatMap((unit) => {
      const place = stateAt(unit, tick) === GONE ? undefined : positionAt(unit.path, tick);
      if (!place) return [];
      const [x, y] = camera.pixel(place);
      const size = Math.max((unit.radius || 0.3) * camera.scale, least);
      const isSeen = x > -size && y > -size && x < camera.width + size && y < camera.height + size;
      return isSeen ? [{ unit, x, y, size }] : [];
    });
  }

  /** @param {CanvasRenderingContext2D} pen */
  drawGround(pen) {
    const { camera } = this;
    const step = roundStep(45 / camera.scale);
    const [gap, [left, top]] = [step * camera.scale, camera.pixel([0, 0])];
    for (let x = left % gap; x < camera.width; x += gap) strokeLine(pen, [[x, 0], [x, camera.height]], GRID);
    for (let y = top % gap; y < camera.height; y += gap) strokeLine(pen, [[0, y], [camera.width, y]], GRID);
    for (const wall of this.match.walls) {
      strokeLine(pen, [camera.pixel(wall), camera.pixel(wall.slice(2))], FAINT, 4);
    }
    pen.fillStyle = FAINT;
    pen.textAlign = "left";
    const axes = camera.isTurned ? "x ↓, y →" : "x →, y ↑";
    pen.fillText(`${axes}, squares of ${SHORT_NUMBERS.format(step)}`, 8, camera.height - 8);
  }

  /** @param {CanvasRenderingContext2D} pen */
  drawDead(pen) {
    pen.globalAlpha = 0.35;
    for (const { unit, x, y, size } of this.markers) {
      if (stateAt(unit, this.tick) === ALIVE) continue;
      const arm = 0.7 * size;
      const cross = [[x - arm, y - arm], [x + arm, y + arm], [x, y], [x + arm, y - arm], [x - arm, y + arm]];
      strokeLine(pen, cross, teamColour(teamAt(unit, this.tick)), Math.min(size / 2, 2));
    }
    pen.globalAlpha = 1;
  }

  /**
   * A fading line from the source of each recent hit or heal.
   * @param {CanvasRenderingContext2D} pen
   */
  drawFlashes(pen) {
    const { log, units, tick_rate } = this.match;
    const span = Math.max(FLASH * tick_rate, 1);
    const first = countWhile(log.ticks.length, (line) => log.ticks[line] <= this.tick - span);
    for (let line = first; log.ticks[line] <= this.tick; line++) {
      const [kind, entity, other] = [log.kinds[line], log.entities[line], log.others[line]];
      if (entity === null || other === null || (kind !== "damaged" && kind !== "healed")) continue;
      const [from, to] = [other, entity].map((index) => positionAt(units[index].path, this.tick));
      if (!from || !to) continue;
      pen.globalAlpha = (this.markers.length > MOST_LABELS ? 0.25 : 0.7) * (1 - (this.tick - log.ticks[line]) / span);
      const colour = kind === "healed" ? "#8fe3a9" : teamColour(teamAt(units[other], this.tick));
      strokeLine(pen, [this.camera.pixel(from), this.camera.pixel(to)], colour, 1.5);
    }
    pen.globalAlpha = 1;
  }

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {Marker} marker
   * @param {boolean} isCrowded
   */
  drawUnit(pen, { unit, x, y, size }, isCrowded) {
    pen.globalAlpha = unit.summoned ? 0.45 : 1;
    pen.beginPath();
    pen.arc(x, y, size, 0, 2 * Math.PI);
    pen.fillStyle = teamColour(teamAt(unit, this.tick));
    pen.fill();
    pen.globalAlpha = 1;
    if (unit === this.selected) {
      pen.beginPath();
      pen.arc(x, y, size + 3, 0, 2 * Math.PI);
      Object.assign(pen, { strokeStyle: ACCENT, lineWidth: 2 }).stroke();
    }
    if (this.match.life === null || (isCrowded && size < 5)) return;
    const life = unit.values[this.match.life];
    const full = valueAt(unit.full_life, this.tick) ?? life[1];
    const share = Math.min((valueAt(life, this.tick) ?? 0) / full, 1);
    if (unit.summoned && share === 1) return;
    const [width, top] = [Math.max(2 * size, isCrowded ? 0 : 26), y - size - 6];
    strokeLine(pen, [[x - width / 2, top], [x + width / 2, top]], "#3a4358", 3);
    strokeLine(pen, [[x - width / 2, top], [x + width * (share - 0.5), top]], share > 0.3 ? "#6fd98f" : ACCENT, 3);
  }

  /** @param {CanvasRenderingContext2D} pen */
  drawFlights(pen) {
    const { tick, camera } = this;
    for (const { team, from, last, path } of this.match.flights) {
      if (tick < from || tick >= last + 1) continue;
      const [tail, head] = [Math.max(tick - 1, from), tick].map((at) => camera.pixel(positionAt(path, at) ?? []));
      const size = Math.min(Math.max(camera.scale / 6, 1), 3);
      strokeLine(pen, [tail, head], teamColour(team, 1), size / 1.5);
      pen.fillStyle = "#fff";
      pen.fillRect(head[0] - size / 2, head[1] - size / 2, size, size);
    }
  }

  /**
   * Each unit's name and cast, in the nearest place above or below it that is clear.
   * @param {CanvasRenderingContext2D} pen
   * @param {Marker[]} markers
   */
  drawLabels(pen, markers) {
    const taken = markers.map(({ x, y, size }) => ({ x, y: y - 3, wide: Math.max(size, 13), tall: size + 4 }));
    pen.textAlign = "center";
    for (const { unit, x, y, size } of markers) {
      const cast = unit.casts.find(({ from, to }) => from <= this.tick && this.tick < (to ?? Infinity));
      const text = cast ? `${unit.name}: ${this.match.abilities[cast.id]}` : unit.name;
      const wide = pen.measureText(text).width / 2 + 2;
      /** @param {number} drop */
      const isClear = (drop) =>
        taken.every((box) => Math.abs(box.y - y - drop) >= box.tall + 6 || Math.abs(box.x - x) >= box.wide + wide);
      let drop = size + 8;
      while (!isClear(drop)) drop = drop > 0 ? -drop : 3 - drop;
      taken.push({ x, y: y + drop, wide, tall: 6 });
      const colour = teamColour(teamAt(unit, this.tick), 0.2);
      if (Math.abs(drop) > size + 18) strokeLine(pen, [[x, y], [x, y + drop - 6 * Math.sign(drop)]], colour, 0.5);
      edgedText(pen, text, [x, y + drop + 4], cast ? "#fff" : colour);
    }
  }
}
